//! The scene that the viewer starts with: coloured cubes over a grid.

use std::sync::Arc;

use glam::{DQuat, DVec3, EulerRot};
use raypick::draw::{Color, Drawing};
use raypick::{Aabb, Matrix4, Vec3};
use raypick_io::{LocalTransform, Material, Mesh, Model, Node, Part, Pose};

use crate::Orbit;
use crate::math::dmat4;

/// The height of the ground. The first cube is at the origin, just above it.
const GROUND: f64 = -1.0;

/// The factor by which the cube under the pointer is drawn larger.
pub(crate) const GROWTH: f32 = 1.08;

struct Cube {
    name: &'static str,
    srgb: [u8; 3],
    centre: [f64; 3],
    side: f64,
    /// Degrees about y, x and z.
    turn: [f64; 3],
}

/// Pearl floats just above Sky. If their faces shared a plane, rounding would choose between their mirror images.
#[rustfmt::skip]
const CUBES: [Cube; 9] = [
    Cube { name: "Coral",  srgb: [245, 106, 92],  centre: [0.0, 0.0, 0.0],     side: 2.0, turn: [0.0, 0.0, 0.0] },
    Cube { name: "Sky",    srgb: [80, 160, 250],  centre: [3.6, -0.25, -1.4],  side: 1.5, turn: [-25.0, 0.0, 0.0] },
    Cube { name: "Lime",   srgb: [140, 210, 90],  centre: [-3.3, -0.4, 1.4],   side: 1.2, turn: [62.0, 0.0, 0.0] },
    Cube { name: "Amber",  srgb: [255, 190, 70],  centre: [-3.0, 1.3, -2.2],   side: 1.3, turn: [20.0, 35.0, 20.0] },
    Cube { name: "Violet", srgb: [165, 120, 245], centre: [0.9, 1.7, -3.6],    side: 1.1, turn: [-15.0, 25.0, 40.0] },
    Cube { name: "Mint",   srgb: [70, 215, 185],  centre: [3.1, -0.55, 2.0],   side: 0.9, turn: [12.0, 0.0, 0.0] },
    Cube { name: "Rose",   srgb: [250, 140, 195], centre: [-0.3, -0.65, 3.4],  side: 0.7, turn: [-20.0, 0.0, 0.0] },
    Cube { name: "Pearl",  srgb: [235, 235, 240], centre: [3.6, 0.81, -1.4],   side: 0.6, turn: [15.0, 0.0, 0.0] },
    Cube { name: "Slate",  srgb: [110, 130, 175], centre: [-3.2, -0.1, -6.0],  side: 1.8, turn: [-10.0, 0.0, 0.0] },
];

/// Counter-clockwise from outside, as indices into [`Aabb::corners`].
const FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// Each cube in its own space.
const UNIT: Aabb = Aabb { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

/// The cubes: one node, with twelve triangles, for each.
pub fn model() -> Model {
    let positions = Arc::new(UNIT.corners().map(Vec3::to).to_vec());
    let indices = Arc::new(FACES.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]).collect::<Vec<_>>());
    let mut model = Model::default();
    for (index, cube) in CUBES.iter().enumerate() {
        let name = format!("{} cube", cube.name);
        let [red, green, blue] = cube.srgb.map(egui::ecolor::linear_f32_from_gamma_u8);
        let material = Material { base_color: [red, green, blue, 1.0], roughness: 0.55, ..Material::default() };
        let (positions, indices) = (positions.clone(), Some(indices.clone()));
        let part = Part { positions, indices, material: Some(index), ..Part::default() };
        let [yaw, pitch, roll] = cube.turn.map(f64::to_radians);
        let rotation = DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll).to_array();
        let transform = LocalTransform::Parts { translation: cube.centre, rotation, scale: [cube.side; 3] };
        model.materials.push(Material { name: cube.name.to_owned(), ..material });
        model.meshes.push(Mesh { name: name.clone(), parts: vec![part] });
        model.nodes.push(Node { name, transform, mesh: Some(index), ..Node::default() });
        model.roots.push(index);
    }
    model
}

/// A view with the first cube in its middle.
pub(crate) fn orbit() -> Orbit {
    Orbit { distance: 13.5, yaw: 0.55, pitch: 0.42, ..Orbit::default() }
}

/// The short name and the colour of the cube with this number.
pub(crate) fn name_and_color(cube: usize) -> (&'static str, Color) {
    let Cube { name, srgb: [red, green, blue], .. } = CUBES[cube];
    (name, Color::rgb(red, green, blue))
}

/// The edges of a cube, as it is drawn when it has grown by a factor.
pub(crate) fn edges(world_from_cube: Matrix4, growth: f32) -> Drawing {
    let mut drawing = Drawing::default();
    drawing.wire_box(UNIT, world_from_cube * Matrix4::from_scale([growth; 3]), Color::WHITE);
    drawing
}

/// The shadows of cubes on the ground, which show how high each one is.
pub(crate) fn shadows(pose: &Pose, cubes: impl Iterator<Item = usize>) -> Drawing {
    let light = DVec3::new(-0.45, 1.0, 0.3);
    let mut drawing = Drawing::default();
    for world_from_cube in cubes.map(|cube| dmat4(pose.world_from_node[cube])) {
        let corners = UNIT.corners().map(|corner| world_from_cube.transform_point3(corner.to()));
        // The lit faces of a convex body cover its shadow exactly once.
        for face in FACES.map(|face| face.map(|corner| corners[corner as usize])) {
            if (face[1] - face[0]).cross(face[2] - face[0]).dot(light) > 0.0 && world_from_cube.w_axis.y > GROUND {
                let [a, b, c, d] = face.map(|corner| Vec3::of(corner - light * (corner.y - GROUND)));
                drawing.triangle([a, b, c], Color([4, 6, 14, 80]));
                drawing.triangle([a, c, d], Color([4, 6, 14, 80]));
            }
        }
    }
    drawing
}
