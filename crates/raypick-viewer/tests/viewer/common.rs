//! Devices, cameras and small models for the tests.

use std::sync::{Arc, LazyLock};

use raypick::{Aabb, Angle, Camera, Lens, Vec3, Viewport};
use raypick_io::{Mesh, Model, Node, Part};
use raypick_viewer::render::{Gpu, Shot, View};

pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());
    &GPU
}

/// From `eye` down -z, 200 by 100 pixels, at 90 degrees: 4 units away, a unit spans 12.5 pixels.
pub fn shot_from(eye: Vec3) -> Shot<'static> {
    let lens = Lens::perspective(Angle::degrees(90.0));
    let camera = Camera::look_at(eye, eye - Vec3::Z, Vec3::Y, lens, Viewport::new(200, 100)).unwrap();
    Shot::new(View::of(&camera, Aabb::new([-10.0; 3], [10.0; 3]).translated(eye)))
}

/// A square that faces +z, cut into `cells` by `cells` pairs of triangles.
pub fn sheet(half: f32, z: f32, cells: u32) -> Part {
    let along = |step: u32| half * (2.0 * step as f32 / cells as f32 - 1.0);
    let positions = (0..=cells).flat_map(|y| (0..=cells).map(move |x| [along(x), along(y), z])).collect();
    let corners = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
    let indices = corners.flat_map(|at| [at, at + 1, at + cells + 2, at, at + cells + 2, at + cells + 1]).collect();
    Part { positions: Arc::new(positions), indices: Some(Arc::new(indices)), ..Part::default() }
}

/// One object for each part.
pub fn model_of(parts: impl IntoIterator<Item = Part>) -> Model {
    let mut model = Model::default();
    for (index, part) in parts.into_iter().enumerate() {
        model.meshes.push(Mesh { name: String::new(), parts: vec![part] });
        model.nodes.push(Node { name: format!("Object {index}"), mesh: Some(index), ..Node::default() });
        model.roots.push(index);
    }
    model
}
