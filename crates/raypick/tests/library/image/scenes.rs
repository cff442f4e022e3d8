//! Random scenes and cameras, with everything that bears on what is drawn.

use fastrand::Rng;
use raypick::*;

use crate::support::{ball, cube, new_scene, quad_corners, random_point, random_transform};

/// The same scene each time for a seed, around `center`. Its meshes are new, and nothing is built by itself.
pub fn random_scene(seed: u64, center: Vec3, has_marks: bool) -> Scene {
    let (random, mut scene) = (&mut Rng::with_seed(seed), new_scene());
    scene.set_indexing(Indexing::Manual);
    for id in 0..[1, 3, 12, 25][random.usize(..4)] {
        let object = dressed(geometry(random, has_marks), center, random).with_id(id);
        let flatten = Matrix4::from_scale([1.0, 1.0, if random.u8(..25) == 0 { 0.0 } else { 1.0 }]);
        let place = Matrix4::from_translation(center) * random_transform(random, 1.5) * flatten;
        // A copy ties with it everywhere.
        if random.u8(..6) == 0 {
            scene.insert(object.clone().with_id(100 + id).with_priority(random.i32(-1..=1)), place).unwrap();
        }
        scene.insert(object, place).unwrap();
    }
    scene.set_sections((random.u8(..6) == 0).then(|| plane(center, random)));
    scene
}

fn plane(center: Vec3, random: &mut Rng) -> Plane {
    Plane::new(center + random_point(random, 0.5), random_point(random, 1.0)).unwrap()
}

fn dust(count: usize, half: f64, random: &mut Rng) -> Vec<[f32; 3]> {
    (0..count).map(|_| random_point(random, half).to()).collect()
}

fn geometry(random: &mut Rng, has_marks: bool) -> Object {
    let bumpy = |rings, random: &mut Rng| {
        let (positions, indices) = ball(rings, random);
        Mesh::new(positions, indices).unwrap()
    };
    match random.u8(..if has_marks { 17 } else { 13 }) {
        0 | 1 => bumpy(random.u32(3..14), random).into(),
        2 => bumpy(40, random).into(),
        3 => cube(1.0).into(),
        4 => Mesh::new(dust(18, 4.0, random), Indices::None).unwrap().into(),
        5 => {
            let sheet = Mesh::new(quad_corners(1.5, 0.0), [0, 1, 2, 0, 2, 3, 0, 2, 1]).unwrap();
            Object::new(sheet.with_alphas([0.0, 1.0, 0.1, 0.9]).unwrap()).with_cutout(Cutout::below(0.5))
        }
        6 => {
            let mesh = bumpy(12, random);
            let weights = (0..mesh.positions().len()).map(|vertex| [(0u16, 1.0), (1, vertex as f32 / 100.0)]);
            let rig = Rig::new(mesh.clone()).with_skin(Skin::from_vertices(weights).unwrap()).unwrap();
            rig.posed(Pose::new([Matrix4::IDENTITY, random_transform(random, 0.3)]).unwrap()).unwrap().into()
        }
        7 => Shape::cuboid([-0.5, -0.7, -0.2], [0.5, 0.7, 0.2]).into(),
        8 => Shape::sphere([0.0; 3], 0.7).into(),
        9 => Shape::cone(-Vec3::X, Vec3::X, 0.6).into(),
        10 => Shape::triangle([(); 3].map(|()| random_point(random, 2.0))).into(),
        11 if random.bool() => Shape::Plane(plane(Vec3::Z * 2.0, random)).into(),
        11 | 12 => Mesh::new(quad_corners(30.0, -1.0), [0, 1, 2, 0, 2, 3]).unwrap().into(),
        13 => Lines::new(dust(20, 3.0, random), Indices::None).unwrap().with_width(4.0 * random.f64()).into(),
        14 => Points::new(dust(300, 1.0, random)).unwrap().with_size(6.0 * random.f64()).into(),
        15 => Sprites::new(dust(6, 1.0, random), SpriteSize::pixels(9, 6)).unwrap().into(),
        _ => Sprites::new(dust(6, 1.0, random), SpriteSize::World([0.5, 0.3])).unwrap().into(),
    }
}

fn dressed(mut object: Object, center: Vec3, random: &mut Rng) -> Object {
    object.sides = [Sides::Both, Sides::Both, Sides::Front, Sides::Back][random.usize(..4)];
    object.winding = if random.u8(..5) == 0 { Winding::Clockwise } else { Winding::CounterClockwise };
    object.presence = *[Presence::Hidden, Presence::PickOnly, Presence::Blocker]
        .get(random.usize(..20))
        .unwrap_or(&Presence::Visible);
    object.overlay = random.u8(..25) == 0;
    object.sections.extend((random.u8(..6) == 0).then(|| plane(center, random)));
    object.capped = random.bool();
    object
}

/// One that looks at `center`, sometimes from among the objects. Its picture spans two tiles.
pub fn random_camera(center: Vec3, random: &mut Rng) -> Camera {
    let [width, height] = if random.bool() { [140, 36] } else { [33, 134] };
    let viewport = match random.u8(..4) {
        0 => Viewport::new(width, height).at(Pixel::physical(17, 5)).with_scale(1.5),
        1 => Viewport::new(width, height)
            .shown_in(Pixel::logical(3, 2), Pixel::logical(f64::from(width) * 1.3, f64::from(height) * 0.9)),
        _ => Viewport::new(width, height),
    };
    let distance = [0.5, 2.0, 5.0, 5.0, 4000.0][random.usize(..5)];
    let eye = center + random_point(random, 1.0).normalized().unwrap() * distance;
    let lens = match random.u8(..3) {
        0 => Lens::orthographic(3.0),
        _ => Lens::perspective(Angle::radians(2.0 * (1.2 / distance).min(0.7))),
    };
    let lens =
        lens.with_near([0.01, 0.8][random.usize(..2)] * distance).with_far(distance + [0.7, 100.0][random.usize(..2)]);
    let (view, space) = (
        Matrix4::look_at(eye, center, Vec3::Y).unwrap(),
        [ClipSpace::OPENGL, ClipSpace::VULKAN, ClipSpace::WEBGPU][random.usize(..3)],
    );
    let space = ClipSpace { reversed_depth: random.bool(), ..space };
    let mut projection = lens.matrix(viewport.aspect(), space).unwrap();
    match random.u8(..8) {
        0 => projection = projection * Matrix4::from_scale([-1.0, 1.0, 1.0]),
        // Off centre and sheared, with an oblique near plane.
        1 => {
            projection = Matrix4::from_columns([
                [1.0, 0.1, 0.01, 0.0],
                [0.0, 1.0, 0.0, 0.0],
                [0.0, 0.0, 1.0, 0.0],
                [0.3, -0.2, 0.0, 1.0],
            ]) * projection
        }
        _ => {}
    }
    Camera::from_matrices(view, projection, space, viewport).unwrap()
}
