//! Random cubes and cameras, and the matrices that a program would build for them with glam.

use fastrand::Rng;
use glam_old::{DMat4, DQuat, DVec2, DVec3, EulerRot, dvec2, dvec3};
use raypick::doctor::{Doctor, Mistake};
use raypick::{ClipSpace, DepthRange, Object, Pixel, Scene, Sides, Viewport};

use crate::support::cube;

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

pub fn within(random: &mut Rng, half: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| between(random, -half, half)))
}

/// A camera as a program holds it.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub world_from_view: DMat4,
    /// In radians.
    pub fov: f64,
    pub orthographic: bool,
    pub aspect: f64,
    pub depths: [f64; 2],
    pub clip_space: ClipSpace,
    pub corner: DVec2,
    pub size: DVec2,
    pub scale: f64,
}

impl View {
    pub fn projection(&self) -> DMat4 {
        let [near, far] = if self.clip_space.reversed_depth { [self.depths[1], self.depths[0]] } else { self.depths };
        let half = dvec2(self.aspect, 1.0) * 8.0 * (self.fov / 2.0).tan();
        let matrix = match (self.orthographic, self.clip_space.depth) {
            (true, DepthRange::ZeroToOne) => DMat4::orthographic_rh(-half.x, half.x, -half.y, half.y, near, far),
            (true, _) => DMat4::orthographic_rh_gl(-half.x, half.x, -half.y, half.y, near, far),
            (false, DepthRange::ZeroToOne) => DMat4::perspective_rh(self.fov, self.aspect, near, far),
            (false, _) => DMat4::perspective_rh_gl(self.fov, self.aspect, near, far),
        };
        DMat4::from_scale(dvec3(1.0, if self.clip_space.y_down { -1.0 } else { 1.0 }, 1.0)) * matrix
    }

    pub fn viewport(&self) -> Viewport {
        Viewport::new(self.size.x as u32, self.size.y as u32)
            .at(Pixel::Physical(self.corner.into()))
            .with_scale(self.scale)
    }

    pub fn doctor(&self) -> Doctor {
        Doctor::new(self.world_from_view.inverse(), self.projection(), self.clip_space, self.viewport())
    }

    /// The physical pixel at which a point is drawn.
    pub fn pixel_of(&self, point: DVec3) -> DVec2 {
        let device = (self.projection() * self.world_from_view.inverse()).project_point3(point);
        self.corner
            + (dvec2(device.x, if self.clip_space.y_down { device.y } else { -device.y }) + 1.0) / 2.0 * self.size
    }

    /// A random point in the picture, from 3 to 15 units away.
    pub fn point_in_view(&self, random: &mut Rng) -> DVec3 {
        let depth = between(random, 3.0, 15.0);
        let half = dvec2(self.aspect, 1.0) * (self.fov / 2.0).tan() * if self.orthographic { 8.0 } else { depth };
        self.world_from_view.transform_point3((within(random, 0.9).truncate() * half).extend(-depth))
    }
}

pub struct World {
    pub view: View,
    /// The model matrices of cubes of side 1. A cube's id is its place here.
    pub cubes: Vec<DMat4>,
}

impl World {
    /// A camera among cubes, of a kind on which the mistakes can be made: with a corner to leave out, and so on.
    pub fn random(random: &mut Rng, mistakes: &[Mistake]) -> Self {
        use Mistake::*;
        let any = |these: &[Mistake]| these.iter().any(|mistake| mistakes.contains(mistake));
        let middle = if any(&[F32FarFromOrigin]) {
            within(random, 1.0).normalize() * between(random, 5e4, 3e5)
        } else {
            DVec3::ZERO
        };
        let eye = middle + within(random, 1.0).normalize() * between(random, 4.0, 10.0);
        let size = dvec2(random.u32(600..1900).into(), random.u32(400..1100).into());
        let has_corner = any(&[CornerLeftOut, CornerTakenOffTwice]) || random.bool();
        let is_dense = any(&[LogicalForPhysical, PhysicalForLogical]) || random.bool();
        let view = View {
            world_from_view: DMat4::look_at_rh(eye, middle + within(random, 1.5), DVec3::Y).inverse(),
            fov: f64::from(random.u32(30..=90)).to_radians(),
            orthographic: any(&[PerspectiveOnOrthographic])
                || (!any(&[DegreesForRadians, NoDivideByW]) && random.u8(..6) == 0),
            aspect: size.x / size.y,
            depths: [between(random, 0.1, 0.5), between(random, 50.0, 500.0)],
            clip_space: ClipSpace::all()[random.usize(..8)],
            corner: if has_corner { dvec2(random.u32(20..400).into(), random.u32(0..120).into()) } else { DVec2::ZERO },
            size,
            scale: if is_dense { [1.25, 1.5, 2.0][random.usize(..3)] } else { 1.0 },
        };
        let cubes = (0..random.usize(8..14)).map(|number| {
            let place = if number < 4 { view.point_in_view(random) } else { middle + within(random, 8.0) };
            let angles = within(random, 3.0);
            let turn = DQuat::from_euler(EulerRot::XYZ, angles.x, angles.y, angles.z);
            DMat4::from_scale_rotation_translation(within(random, 0.6) + 1.6, turn, place)
        });
        Self { view, cubes: cubes.collect() }
    }

    pub fn scene(&self) -> Scene {
        self.scene_with(Sides::Both)
    }

    pub fn scene_with(&self, sides: Sides) -> Scene {
        let (mut scene, mesh) = (Scene::new(), cube(1.0));
        for (&model, id) in self.cubes.iter().zip(0..) {
            scene.insert(Object::new(mesh.clone()).with_id(id).with_sides(sides), model).unwrap();
        }
        scene
    }
}
