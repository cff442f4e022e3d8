//! Splats to ask about.

use glam::{DMat3, DMat4, DQuat, DVec3, Quat};
use raypick::*;

#[derive(Clone, Copy)]
pub struct Splat {
    pub center: [f32; 3],
    pub scales: [f32; 3],
    pub rotation: [f32; 4],
    pub opacity: f32,
}

/// A round splat that lies flat in a plane of constant z.
pub fn disc(center: [f32; 3], scale: f32, opacity: f32) -> Splat {
    Splat { center, scales: [scale, scale, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], opacity }
}

pub fn splats(list: &[Splat]) -> Splats {
    let [centers, scales] =
        [|it: &Splat| it.center, |it: &Splat| it.scales].map(|field| Vec::from_iter(list.iter().map(field)));
    let rotations = Vec::from_iter(list.iter().map(|it| it.rotation));
    Splats::new(centers, scales, rotations, Vec::from_iter(list.iter().map(|it| it.opacity))).unwrap()
}

/// An object for each list, with the ids 0, 1 and so on.
pub fn scene_of(lists: &[&[Splat]]) -> (Scene, Vec<Handle>) {
    let mut scene = Scene::new();
    let insert = |(list, id): (&&[Splat], u64)| scene.insert(Object::new(splats(list)).with_id(id), Matrix4::IDENTITY);
    let handles = lists.iter().zip(0..).map(insert).collect::<Result<_>>().unwrap();
    (scene, handles)
}

/// It looks down -z from z = 10, and a unit is 100 pixels.
pub fn from_above() -> Camera {
    Camera::look_at([0.0, 0.0, 10.0], Vec3::ZERO, Vec3::Y, Lens::orthographic(6.0), Viewport::new(800, 600)).unwrap()
}

pub const MIDDLE: Pixel = Pixel::Physical([400.0, 300.0]);

pub fn down_at(x: f64, y: f64) -> Ray {
    Ray::new([x, y, 10.0], -Vec3::Z).unwrap()
}

pub fn wall_at(z: f64) -> Object {
    Object::new(Shape::cuboid([-9.0, -9.0, z - 1.0], [9.0, 9.0, z])).with_id(99)
}

/// Overlapping objects of splats of every shape, under transforms that turn, stretch and mirror.
pub struct World {
    pub objects: Vec<(Vec<Splat>, DMat4)>,
    pub scene: Scene,
    pub camera: Camera,
    pub random: fastrand::Rng,
}

pub const SIZE: [u32; 2] = [40, 30];

impl World {
    pub fn new(seed: u64) -> Self {
        let (mut random, mut scene) = (fastrand::Rng::with_seed(seed), Scene::new());
        scene.set_indexing(Indexing::Manual);
        let home = DVec3::splat(if seed.is_multiple_of(5) { 5e6 } else { 0.0 });
        let objects: Vec<_> = (0..1 + seed % 3).map(|_| random_object(&mut random, home)).collect();
        for ((list, world_from_local), id) in objects.iter().zip(0..) {
            let matrix = Matrix4::from_columns(world_from_local.to_cols_array_2d());
            scene.insert(Object::new(splats(list)).with_id(id), matrix).unwrap();
        }
        // Some eyes are among the splats.
        let eye = home + direction(&mut random) * if seed.is_multiple_of(4) { 0.7 } else { 4.0 };
        let lens = if seed % 7 == 1 { Lens::orthographic(3.0) } else { Lens::perspective(Angle::degrees(45.0)) };
        let camera = Camera::look_at(eye, home, Vec3::Y, lens, Viewport::new(SIZE[0], SIZE[1])).unwrap();
        Self { objects, scene, camera, random }
    }

    pub fn pixel(&mut self) -> Pixel {
        Pixel::Physical(SIZE.map(|side| f64::from(side) * self.random.f64()))
    }

    /// A point near the middle.
    pub fn point(&mut self) -> Vec3 {
        Vec3::of(self.objects[0].1.w_axis.truncate() + direction(&mut self.random) * 0.5)
    }
}

pub fn direction(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.f64() - 0.5)).normalize()
}

fn random_object(random: &mut fastrand::Rng, home: DVec3) -> (Vec<Splat>, DMat4) {
    let count = [20, 150, 400][random.usize(..3)];
    let list = Vec::from_iter((0..count).map(|_| {
        let mut scales = [(); 3].map(|()| 0.25 * (-3.0 * random.f32()).exp());
        scales[random.usize(..3)] *= [1.0, 0.01, 0.0][random.usize(..3)];
        let (center, rotation) = ([(); 3].map(|()| 2.0 * random.f32() - 1.0), [(); 4].map(|()| random.f32() - 0.5));
        Splat { center, scales, rotation, opacity: random.f32().powi(2) }
    }));
    let scale = DVec3::from([(); 3].map(|()| (0.6 + random.f64()) * if random.bool() { 1.0 } else { -1.0 }));
    let turn = DQuat::from_axis_angle(direction(random), 6.0 * random.f64());
    (list, DMat4::from_scale_rotation_translation(scale, turn, home + direction(random) * 0.3))
}

impl Splat {
    /// Its centre and its covariance, under a transform.
    pub fn in_world(&self, world_from_local: DMat4) -> (DVec3, DMat3) {
        let turn = DMat3::from_quat(Quat::from_array(self.rotation).as_dquat().normalize());
        let spread =
            DMat3::from_mat4(world_from_local) * turn * DMat3::from_diagonal(self.scales.map(f64::from).into());
        (world_from_local.transform_point3(self.center.map(f64::from).into()), spread * spread.transpose())
    }
}
