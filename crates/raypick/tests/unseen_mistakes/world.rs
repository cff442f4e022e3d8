//! The camera, the meshes and a small scene graph, as the engine draws them.

use glam::{DMat4, DQuat, DVec2, DVec3, DVec4, dvec2, dvec3};

pub const WINDOW: DVec2 = dvec2(1600.0, 1000.0);
pub const CORNER: DVec2 = dvec2(240.0, 60.0);
pub const SIZE: DVec2 = dvec2(1280.0, 720.0);
pub const SCALE: f64 = 1.5;
pub const EYE: DVec3 = dvec3(4.0, 4.5, 10.0);
pub const TARGET: DVec3 = dvec3(0.5, 0.8, 0.0);
pub const FOV: f64 = 50.0;
pub const NEAR: f64 = 0.1;
pub const FAR: f64 = 100.0;

/// A view from `EYE` whose z axis is `z`.
pub fn view_along(z: DVec3) -> DMat4 {
    let z = z.normalize();
    let x = DVec3::Y.cross(z).normalize();
    DMat4::from_cols(x.extend(0.0), z.cross(x).extend(0.0), z.extend(0.0), EYE.extend(1.0)).inverse()
}

pub fn view() -> DMat4 {
    view_along(EYE - TARGET)
}

/// OpenGL's projection.
pub fn perspective(degrees: f64, aspect: f64, near: f64) -> DMat4 {
    let f = 1.0 / (degrees.to_radians() / 2.0).tan();
    let z = DVec4::new(0.0, 0.0, (FAR + near) / (near - FAR), -1.0);
    DMat4::from_cols(DVec4::X * f / aspect, DVec4::Y * f, z, DVec4::Z * 2.0 * FAR * near / (near - FAR))
}

pub fn projection() -> DMat4 {
    perspective(FOV, SIZE.x / SIZE.y, NEAR)
}

/// The physical pixel at which a point is drawn.
pub fn drawn_at(point: DVec3) -> DVec2 {
    let device = (projection() * view()).project_point3(point);
    CORNER + SIZE * dvec2(device.x + 1.0, 1.0 - device.y) / 2.0
}

pub type Triangles = Vec<[DVec3; 3]>;

pub fn cube() -> Triangles {
    let mut triangles = Vec::new();
    for axis in 0..3 {
        for sign in [1.0, -1.0] {
            let (n, u, v) = (DVec3::AXES[axis] * sign, DVec3::AXES[(axis + 1) % 3] * sign, DVec3::AXES[(axis + 2) % 3]);
            let [a, b, c, d] = [n - u - v, n + u - v, n + u + v, n - u + v].map(|corner| corner / 2.0);
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// Two pyramids on a hexagon.
pub fn gem() -> Triangles {
    let rim = |i: u32| DQuat::from_rotation_y(f64::from(i % 6 * 60).to_radians()) * DVec3::X * 0.6;
    (0..6).flat_map(|i| [[rim(i), rim(i + 1), DVec3::Y * 0.6], [rim(i + 1), rim(i), DVec3::Y * -0.6]]).collect()
}

pub struct Node {
    pub id: u64,
    pub parent: Option<usize>,
    pub local: DMat4,
    pub triangles: Triangles,
    pub hidden: bool,
}

/// Ids count from 1, in the order of the list.
pub fn nodes() -> Vec<Node> {
    let rows = [
        // A floor and a wall.
        (cube(), None, [0.0, -0.2, 0.0], 0.0, [16.0, 0.4, 12.0]),
        (cube(), None, [-1.0, 1.8, -5.0], 10.0, [9.0, 3.5, 0.4]),
        // A cart, its load, and a gem on the load.
        (cube(), None, [-3.0, 1.05, 1.0], 30.0, [2.0, 2.0, 2.0]),
        (cube(), Some(2), [0.1, 0.8, 0.1], 25.0, [0.6, 0.55, 0.6]),
        (gem(), Some(3), [0.0, 1.1, 0.0], 15.0, [1.4, 1.0, 1.0]),
        // A big gem, and a tall one that orbits it.
        (gem(), None, [3.0, 1.4, 0.5], -40.0, [2.2, 2.2, 2.2]),
        (gem(), Some(5), [0.9, 0.2, -0.8], 20.0, [0.6, 1.3, 0.6]),
        // A crate, a hidden trigger, and a cliff behind the camera.
        (cube(), None, [0.8, 0.8, 3.5], -20.0, [1.8, 1.5, 1.2]),
        (cube(), None, [0.0, 1.6, -1.5], 45.0, [2.0, 3.0, 2.0]),
        (cube(), None, [7.0, 6.0, 16.0], 5.0, [4.0, 5.0, 2.0]),
    ];
    (1..)
        .zip(rows)
        .map(|(id, (triangles, parent, at, yaw, scale))| {
            let turn = DQuat::from_rotation_y(f64::to_radians(yaw));
            let local = DMat4::from_scale_rotation_translation(scale.into(), turn, at.into());
            Node { id, parent, local, triangles, hidden: id == 9 }
        })
        .collect()
}

pub fn world_of(nodes: &[Node], index: usize) -> DMat4 {
    let node = &nodes[index];
    node.parent.map_or(node.local, |parent| world_of(nodes, parent) * node.local)
}
