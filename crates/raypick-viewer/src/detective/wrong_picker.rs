//! A cube picker as people first write it, with a switch for each mistake that they make.
//!
//! It shares no code with raypick's picking or with the doctor, which sees only its answers.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3, DVec4, dvec3};
use raypick::doctor::Mistake::{self, *};
use raypick::doctor::TheirHit;

/// What the frame was drawn with.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub view_from_world: DMat4,
    /// The field of view in radians, or the height of an orthographic view.
    pub opening: f64,
    pub is_orthographic: bool,
    pub near: f64,
    pub far: f64,
    /// In physical pixels, as is `size`.
    pub corner: [f64; 2],
    pub size: [f64; 2],
    pub scale: f64,
}

/// Its size is in its vertices, so that the cube at the origin has the identity for its model matrix.
#[derive(Clone, PartialEq)]
pub struct Cube {
    pub id: u64,
    pub world_from_local: DMat4,
    pub triangles: Vec<[DVec3; 3]>,
}

#[derive(Clone, PartialEq)]
pub struct WrongPicker {
    pub mistakes: BTreeSet<Mistake>,
    pub frame: Frame,
    pub cubes: Vec<Cube>,
}

impl Frame {
    /// Right-handed, with depths from 0 to 1.
    pub fn projection(&self, opening: f64, aspect: f64) -> DMat4 {
        let (near, span) = (self.near, self.near - self.far);
        let (zoom, z, w) = match self.is_orthographic {
            true => (2.0 / opening, DVec4::new(0.0, 0.0, 1.0 / span, near / span), DVec4::W),
            false => (1.0 / (opening / 2.0).tan(), DVec4::new(0.0, 0.0, 1.0, near) * (self.far / span), -DVec4::Z),
        };
        DMat4::from_cols(DVec4::X * (zoom / aspect), DVec4::Y * zoom, z, w).transpose()
    }
}

impl WrongPicker {
    fn makes(&self, mistake: Mistake) -> bool {
        self.mistakes.contains(&mistake)
    }

    /// The right value, unless it makes this mistake.
    fn unless<T>(&self, mistake: Mistake, right: T, wrong: T) -> T {
        if self.makes(mistake) { wrong } else { right }
    }

    fn stored(&self, point: DVec3) -> DVec3 {
        self.unless(F32FarFromOrigin, point, point.as_vec3().as_dvec3())
    }

    /// A physical pixel, from -1 to 1 across the picture, y up.
    fn device(&self, pointer: [f64; 2]) -> [f64; 2] {
        let Frame { corner, size, scale, .. } = self.frame;
        let position = self.unless(LogicalForPhysical, pointer, pointer.map(|at| at / scale));
        let position = self.unless(PhysicalForLogical, position, position.map(|at| at * scale));
        let corners = self.unless(CornerLeftOut, 1.0, 0.0) + self.unless(CornerTakenOffTwice, 0.0, 1.0);
        let [x, y] = [0, 1].map(|axis| 2.0 * (position[axis] - corners * corner[axis]) / size[axis] - 1.0);
        [x, self.unless(FlippedY, -y, y)]
    }

    fn matrices(&self) -> [DMat4; 2] {
        let Frame { view_from_world: view, opening, size: [width, height], .. } = self.frame;
        let view = self.unless(StalePose, view, view * DMat4::from_rotation_y(0.12));
        let view = self.unless(PoseNotInverted, view, view.inverse());
        let opening = self.unless(WrongFov, opening, opening * 4.0 / 3.0);
        let opening = self.unless(DegreesForRadians, opening, opening.to_degrees());
        let projection = self.frame.projection(opening, width / height * self.unless(StaleAspect, 1.0, 0.7));
        [view, self.unless(Transposed, projection, projection.transpose())]
    }

    /// The origin and the unit direction; `None` if its mistakes leave it without a ray.
    pub fn ray(&self, pointer: [f64; 2]) -> Option<[DVec3; 2]> {
        let ([x, y], [view, projection]) = (self.device(pointer), self.matrices());
        let world_from_clip = self.unless(WrongOrder, projection * view, view * projection).inverse();
        let [near, far] = self.unless(WrongDepthConvention, [0.0, 1.0], [1.0, 0.0]).map(|depth| {
            let point = world_from_clip * dvec3(x, y, depth).extend(1.0);
            self.stored(point.truncate() / self.unless(NoDivideByW, point.w, 1.0))
        });
        let eye = view.inverse().w_axis.truncate();
        let origin = self.unless(PerspectiveOnOrthographic, near, eye);
        origin.is_finite().then_some([origin, (far - origin).try_normalize()?])
    }

    pub fn pick(&self, pointer: [f64; 2]) -> Option<TheirHit> {
        let [origin, direction] = self.ray(pointer)?;
        let faces = self.cubes.iter().flat_map(|cube| cube.triangles.iter().map(move |corners| (cube, corners)));
        let hits = faces.filter_map(|(cube, corners)| Some((cube.id, self.cross(cube, corners, origin, direction)?)));
        let (id, (distance, normal)) = hits.min_by(|(_, (a, _)), (_, (b, _))| a.total_cmp(b))?;
        Some(TheirHit::new(id, self.stored(origin + direction * distance)).with_normal(normal))
    }

    /// Meets the triangle's plane, and then sees whether the point is on the inner side of each edge.
    fn cross(&self, cube: &Cube, corners: &[DVec3; 3], origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let model = self.unless(TransformLeftOut, cube.world_from_local, DMat4::IDENTITY);
        let [a, b, c] = corners.map(|corner| {
            let in_world = model.transform_point3(corner);
            self.stored(self.unless(TransformTwice, in_world, cube.world_from_local.transform_point3(in_world)))
        });
        let normal = (b - a).cross(c - a).try_normalize()?;
        let offset = self.unless(PlaneOffsetSign, -normal.dot(a), normal.dot(a));
        let distance = -(normal.dot(origin) + offset) / normal.dot(direction);
        let point = origin + direction * distance;
        let inside =
            [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
        let is_culled = self.makes(ReversedWinding) && normal.dot(direction) < 0.0;
        (inside && distance > 0.0 && distance.is_finite() && !is_culled).then_some((distance, normal))
    }
}
