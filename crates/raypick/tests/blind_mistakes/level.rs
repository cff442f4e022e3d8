//! The engine's meshes and its one level: a yard with a truck in it.

use glam_old::{Mat4, Vec3, vec3};

use crate::bug::Bug;

#[derive(Clone, PartialEq)]
pub struct Model {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub struct Entity {
    pub id: u64,
    pub model: Model,
    pub world: Mat4,
    pub visible: bool,
}

pub fn cube(bug: Bug) -> Model {
    let vertices = (0..8).map(|i| vec3((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5).collect();
    let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let split = |[a, b, c, d]: [u32; 4]| [[a, b, c], if bug == Bug::QuadSplit { [b, c, d] } else { [a, c, d] }];
    Model { vertices, triangles: quads.into_iter().flat_map(split).collect() }
}

/// A prism whose wall is a triangle strip, and whose caps are fans.
pub fn prism(bug: Bug, sides: u32) -> Model {
    let count = 2 * sides;
    let vertex = |i: u32| {
        let (sin, cos) = ((i / 2) as f32 / sides as f32 * std::f32::consts::TAU).sin_cos();
        vec3(sin, if i & 1 == 0 { 1.0 } else { -1.0 }, cos) / 2.0
    };
    let wall = (0..count).map(|i| {
        let [a, b, c] = [i, (i + 1) % count, (i + 2) % count];
        if i & 1 == 1 && bug != Bug::StripWinding { [b, a, c] } else { [a, b, c] }
    });
    let caps = (1..sides - 1).flat_map(|i| [[0, 2 * i, 2 * i + 2], [1, 2 * i + 3, 2 * i + 1]]);
    Model { vertices: (0..count).map(vertex).collect(), triangles: wall.chain(caps).collect() }
}

fn octahedron() -> Model {
    let vertices = [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z, Vec3::Y, -Vec3::Y].map(|v| v / 2.0).to_vec();
    Model { vertices, triangles: (0..4).flat_map(|i| [[i, 4, (i + 1) % 4], [i, (i + 1) % 4, 5]]).collect() }
}

pub fn level(bug: Bug) -> Vec<Entity> {
    let place = |position: [f32; 3], degrees: f32, scale: [f32; 3]| {
        let turn = Mat4::from_rotation_y(if bug == Bug::RotationInDegrees { degrees } else { degrees.to_radians() });
        let scale = Mat4::from_scale(scale.into());
        Mat4::from_translation(position.into())
            * if bug == Bug::ScaleAfterRotation { scale * turn } else { turn * scale }
    };
    let (truck, mount) =
        (place([-1.0, 0.7, -2.0], 20.0, [3.5, 1.4, 2.0]), place([0.2, 0.85, 0.0], 0.0, [0.4, 0.7, 0.6]));
    let turret = if bug == Bug::ChildBeforeParent { mount * truck } else { truck * mount };
    let entity = |id, model, world| Entity { id, model, world, visible: true };
    vec![
        entity(10, cube(bug), place([0.0, -0.1, 0.0], 0.0, [16.0, 0.2, 12.0])),
        entity(11, cube(bug), place([3.0, 0.75, 2.5], 30.0, [1.5; 3])),
        entity(12, cube(bug), truck),
        entity(13, prism(bug, 8), turret),
        entity(14, prism(bug, 3), place([-3.5, 0.5, 3.0], 65.0, [4.0, 1.0, 2.5])),
        entity(15, octahedron(), place([4.5, 0.9, -2.5], -40.0, [3.2, 1.8, 2.0])),
        entity(16, prism(bug, 8), place([-6.0, 2.0, -1.0], 0.0, [1.2, 4.0, 1.2])),
        // A lamp behind the camera, and a trigger volume that is not drawn.
        entity(17, cube(bug), place([10.5, 8.0, 11.5], 0.0, [1.2; 3])),
        Entity { visible: false, ..entity(18, cube(bug), place([0.0, 1.05, 2.5], 0.0, [2.0; 3])) },
    ]
}
