//! One hit. Its fields become Python's objects only when they are read, since that would take longer than the ray.

use pyo3::prelude::*;
use pyo3::types::PyType;
use raypick::Vec3;

use crate::world::World;

pub type Triple = (f64, f64, f64);

pub fn triple(vector: Vec3) -> Triple {
    vector.to_array().into()
}

type Fields = (f64, Triple, Triple, u64, i32, Triple, bool);

/// What one ray or pick found. Points and normals are in world space.
#[pyclass(frozen, eq, get_all, module = "raypick")]
#[derive(PartialEq)]
pub struct Hit {
    /// In world units, whatever the length of the ray's direction.
    distance: f64,
    /// Where it is.
    point: Triple,
    /// The triangle's own, of unit length, out of its front face.
    normal: Triple,
    /// The object's id: `scene[hit.object]` is the object.
    object: u64,
    /// The row of the object's `faces`.
    primitive: i32,
    /// The weights of the primitive's corners. A segment has two and a point one, so the rest are zero.
    barycentric: Triple,
    /// Whether the side that was met is the one from which the corners run counter-clockwise.
    front_face: bool,
}

impl Hit {
    #[inline]
    pub fn of(world: &World, hit: &raypick::Hit) -> Self {
        let (primitive, weights) = (world.number(hit.object, hit.primitive()), hit.corner_weights().into());
        Self::new(hit.distance, triple(hit.point), triple(hit.normal), hit.id, primitive, weights, hit.front_face)
    }
}

#[pymethods]
impl Hit {
    #[new]
    fn new(
        distance: f64,
        point: Triple,
        normal: Triple,
        object: u64,
        primitive: i32,
        barycentric: Triple,
        front_face: bool,
    ) -> Self {
        Self { distance, point, normal, object, primitive, barycentric, front_face }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Fields) {
        let Self { distance, point, normal, object, primitive, barycentric, front_face } = *self;
        (py.get_type::<Self>(), (distance, point, normal, object, primitive, barycentric, front_face))
    }

    fn __repr__(&self) -> String {
        let Self { distance, point, object, primitive, .. } = self;
        format!("<raypick.Hit on primitive {primitive} of object {object}, at {point:?}, {distance:?} away>")
    }
}
