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

/// The test of a ray against one triangle.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub cube: u64,
    pub triangle: usize,
    /// With `offset`, the plane n·x + d = 0.
    pub normal: DVec3,
    pub offset: f64,
    pub distance: f64,
    pub point: DVec3,
    pub weights: [f64; 3],
    pub is_hit: bool,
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

    pub fn misplaces_cubes(&self) -> bool {
        self.makes(TransformTwice) || self.makes(TransformLeftOut)
    }

    pub fn mirrors_planes(&self) -> bool {
        self.makes(PlaneOffsetSign)
    }

    /// The right value, unless it makes this mistake.
    fn unless<T>(&self, mistake: Mistake, right: T, wrong: T) -> T {
        if self.makes(mistake) { wrong } else { right }
    }

    fn stored(&self, point: DVec3) -> DVec3 {
        self.unless(F32FarFromOrigin, point, point.as_vec3().as_dvec3())
    }

    /// A physical pixel of the window, from the picture's corner.
    pub fn pixel(&self, pointer: [f64; 2]) -> [f64; 2] {
        let Frame { corner, scale, .. } = self.frame;
        let position = self.unless(LogicalForPhysical, pointer, pointer.map(|at| at / scale));
        let position = self.unless(PhysicalForLogical, position, position.map(|at| at * scale));
        let corners = self.unless(CornerLeftOut, 1.0, 0.0) + self.unless(CornerTakenOffTwice, 0.0, 1.0);
        [0, 1].map(|axis| position[axis] - corners * corner[axis])
    }

    /// The same from -1 to 1 across the picture, y up.
    pub fn device(&self, pointer: [f64; 2]) -> [f64; 2] {
        let pixel = self.pixel(pointer);
        let [x, y] = [0, 1].map(|axis| 2.0 * pixel[axis] / self.frame.size[axis] - 1.0);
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
        let hit = self.nearest(self.ray(pointer)?)?;
        Some(TheirHit::new(hit.cube, hit.point).with_normal(hit.normal))
    }

    pub fn nearest(&self, ray: [DVec3; 2]) -> Option<Crossing> {
        let triangles = self.cubes.iter().flat_map(|cube| (0..cube.triangles.len()).map(move |number| (cube, number)));
        let crossings = triangles.filter_map(|(cube, number)| self.cross(cube, number, ray));
        crossings.filter(|crossing| crossing.is_hit).min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Takes a corner of a cube to the world.
    pub fn place(&self, cube: &Cube, corner: DVec3) -> DVec3 {
        let model = self.unless(TransformLeftOut, cube.world_from_local, DMat4::IDENTITY);
        let in_world = model.transform_point3(corner);
        self.stored(self.unless(TransformTwice, in_world, cube.world_from_local.transform_point3(in_world)))
    }

    /// The normal n and the offset d of a triangle's plane, n·x + d = 0.
    pub fn plane(&self, [a, b, c]: [DVec3; 3]) -> Option<(DVec3, f64)> {
        let normal = (b - a).cross(c - a).try_normalize()?;
        Some((normal, self.unless(PlaneOffsetSign, -normal.dot(a), normal.dot(a))))
    }

    /// Meets the triangle's plane, and then sees whether the point is on the inner side of each edge.
    pub fn cross(&self, cube: &Cube, triangle: usize, [origin, direction]: [DVec3; 2]) -> Option<Crossing> {
        let [a, b, c] = cube.triangles.get(triangle)?.map(|corner| self.place(cube, corner));
        let (normal, offset) = self.plane([a, b, c])?;
        let distance = Some(-(normal.dot(origin) + offset) / normal.dot(direction)).filter(|it| it.is_finite())?;
        let point = origin + direction * distance;
        let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).cross(point - from).dot(normal));
        let weights = areas.map(|area| area / areas.iter().sum::<f64>());
        let is_culled = self.makes(ReversedWinding) && normal.dot(direction) < 0.0;
        let is_hit = areas.iter().all(|&area| area >= 0.0) && distance > 0.0 && !is_culled;
        let point = self.stored(point);
        Some(Crossing { cube: cube.id, triangle, normal, offset, distance, point, weights, is_hit })
    }
}
