//! The rays that every side is given.

use glam::{DVec3, Mat4, Vec3};
use raypick::{Angle, Camera, ClipSpace, Lens, Matrix4, Pixel, Viewport};

use crate::meshes::Arrays;

/// A ray as a caller holds it. The direction has unit length.
#[derive(Clone, Copy)]
pub struct Shot {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Shot {
    pub fn toward(origin: Vec3, target: Vec3) -> Self {
        Self { origin, direction: (target - origin).normalize() }
    }

    pub fn through(camera: &Camera, pixel: Pixel) -> Self {
        let ray = camera.ray(pixel).unwrap();
        Self { origin: ray.origin().to(), direction: ray.direction().to() }
    }

    #[inline]
    pub fn to_ray(self) -> raypick::Ray {
        raypick::Ray::new(self.origin, self.direction).unwrap()
    }
}

/// A square view that a box fills, from this many of its diagonals away.
pub fn camera(bounds: [Vec3; 2], pixels: u32, diagonals: f64) -> Camera {
    let (eye, target, lens) = framing(bounds, diagonals);
    Camera::look_at(eye, target, Vec3::Y, lens, Viewport::new(pixels, pixels)).unwrap()
}

/// The eye, target and lens of that view.
fn framing([min, max]: [Vec3; 2], diagonals: f64) -> (DVec3, DVec3, Lens) {
    let (center, diagonal) = (min.midpoint(max).as_dvec3(), f64::from(min.distance(max)));
    let eye = center + glam::dvec3(0.3, 0.25, 1.0).normalize() * diagonal * diagonals;
    let lens = Lens::perspective(Angle::radians(2.0 * (0.33 / diagonals).atan())).with_near(diagonal * 1e-3);
    (eye, center, lens)
}

/// The view of [`camera`], widened to 1920 by 1080.
pub struct FullHd {
    pub camera: Camera,
    /// The same view for a peer: it gives a pixel's x and y, after the divide.
    pub pixel_from_world: Mat4,
}

impl FullHd {
    pub fn of(bounds: [Vec3; 2]) -> Self {
        let (eye, target, lens) = framing(bounds, 1.2);
        let clip_from_view = lens.matrix(16.0 / 9.0, ClipSpace::VULKAN).unwrap();
        let clip_from_world = clip_from_view * Matrix4::look_at(eye, target, Vec3::Y).unwrap();
        let pixel_from_clip =
            Mat4::from_scale(Vec3::new(960.0, 540.0, 1.0)) * Mat4::from_translation(Vec3::new(1.0, 1.0, 0.0));
        Self {
            camera: Camera::look_at(eye, target, Vec3::Y, lens, Viewport::new(1920, 1080)).unwrap(),
            pixel_from_world: pixel_from_clip * Mat4::from_cols_array_2d(&clip_from_world.to_columns()),
        }
    }
}

/// The centres of a camera's pixels, row by row.
pub fn pixels(camera: &Camera) -> impl Iterator<Item = Pixel> + use<> {
    let [width, height] = camera.viewport().resolution();
    (0..height).flat_map(move |y| (0..width).map(move |x| Pixel::physical(f64::from(x) + 0.5, f64::from(y) + 0.5)))
}

/// A ray for each pixel of a square view of a box, row by row.
pub fn from_camera(bounds: [Vec3; 2], side: u32) -> Vec<Shot> {
    let camera = camera(bounds, side, 1.2);
    pixels(&camera).map(|pixel| Shot::through(&camera, pixel)).collect()
}

/// Rays from all around a box, at random points in it.
pub fn incoherent([min, max]: [Vec3; 2], count: usize) -> Vec<Shot> {
    let mut random = fastrand::Rng::with_seed(2);
    let mut shot = || {
        let origin = min.midpoint(max) + random_direction(&mut random) * min.distance(max);
        Shot::toward(origin, min + (max - min) * random_point(&mut random))
    };
    (0..count).map(|_| shot()).collect()
}

/// Pixels at which a camera sees the mesh, in random order.
pub fn pixels_on(mesh: &Arrays, camera: &Camera, count: usize) -> Vec<Pixel> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut pixel = || {
        let [a, b, c] = mesh.corners(mesh.triangles()[random.usize(..mesh.triangles().len())]);
        camera.project((a + b + c) / 3.0).map(|point| point.pixel()).filter(|&pixel| camera.viewport().contains(pixel))
    };
    std::iter::repeat_with(&mut pixel).flatten().take(count).collect()
}

/// The path of a hand that sweeps about the picture by some pixels a frame, where that is over something.
pub fn hand_over(scene: &raypick::Scene, camera: &Camera, count: usize) -> Vec<Pixel> {
    let [width, height] = camera.viewport().resolution().map(f64::from);
    let at = |frame: u32| {
        let time = f64::from(frame) / 60.0;
        Pixel::physical(
            0.5 * width + 0.4 * height * (0.9 * time).sin(),
            height * (0.5 + 0.3 * (0.7 * time + 1.0).sin()),
        )
    };
    (0..).map(at).filter(|&pixel| scene.pick(camera, pixel).is_some()).take(count).collect()
}

/// A point in the unit cube.
pub fn random_point(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

pub fn random_direction(random: &mut fastrand::Rng) -> Vec3 {
    let mut in_cube = std::iter::repeat_with(|| random_point(random) * 2.0 - 1.0);
    in_cube.find(|point| (0.01..1.0).contains(&point.length_squared())).unwrap().normalize()
}
