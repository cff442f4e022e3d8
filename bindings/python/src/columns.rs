//! Many hits, in a column for each field.

use std::sync::atomic::{AtomicI32, AtomicU8, AtomicU32, AtomicU64, Ordering::Relaxed};

use numpy::{Element, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use raypick::Hit;
use zerocopy::{FromBytes, IntoBytes};

use crate::refused;
use crate::world::World;

/// The arrays of a `raypick.Hits`, in its order, which are yet to be filled. The last has its booleans as bytes.
#[derive(FromPyObject)]
pub struct Blank<'py>(
    PyReadwriteArrayDyn<'py, f64>,
    PyReadwriteArrayDyn<'py, f64>,
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, i32>,
    PyReadwriteArrayDyn<'py, i32>,
    PyReadwriteArrayDyn<'py, f32>,
    PyReadwriteArrayDyn<'py, u8>,
);

/// The same as atomics, so that every core can write its hits straight into them.
pub struct Columns<'a> {
    distance: &'a [AtomicU64],
    point: &'a [[AtomicU64; 3]],
    normal: &'a [[AtomicU32; 3]],
    object: &'a [AtomicI32],
    primitive: &'a [AtomicI32],
    barycentric: &'a [[AtomicU32; 3]],
    front_face: &'a [AtomicU8],
}

/// An array's memory, as atomics of the same size.
pub fn shared<'a, T: Element + FromBytes + IntoBytes, A: FromBytes + IntoBytes>(
    array: &'a mut PyReadwriteArrayDyn<T>,
) -> PyResult<&'a [A]> {
    Ok(<[A]>::mut_from_bytes(array.as_slice_mut()?.as_mut_bytes()).map_err(refused)?)
}

impl Blank<'_> {
    pub fn columns(&mut self) -> PyResult<Columns<'_>> {
        Ok(Columns {
            distance: shared(&mut self.0)?,
            point: shared(&mut self.1)?,
            normal: shared(&mut self.2)?,
            object: shared(&mut self.3)?,
            primitive: shared(&mut self.4)?,
            barycentric: shared(&mut self.5)?,
            front_face: shared(&mut self.6)?,
        })
    }
}

impl Columns<'_> {
    #[inline(always)]
    pub fn write(&self, world: &World, row: usize, hit: Option<Hit>) {
        const NOWHERE: [f64; 3] = [f64::NAN; 3];
        let (distance, point, normal, weights) = match &hit {
            Some(hit) => (hit.distance, hit.point.to_array(), hit.normal.to_array(), hit.corner_weights()),
            None => (f64::INFINITY, NOWHERE, NOWHERE, NOWHERE),
        };
        let (object, primitive, front_face) = match &hit {
            Some(hit) => (hit.id as i32, world.number(hit.object, hit.primitive()), hit.front_face),
            None => (-1, -1, false),
        };
        self.distance[row].store(distance.to_bits(), Relaxed);
        for axis in 0..3 {
            self.point[row][axis].store(point[axis].to_bits(), Relaxed);
            self.normal[row][axis].store((normal[axis] as f32).to_bits(), Relaxed);
            self.barycentric[row][axis].store((weights[axis] as f32).to_bits(), Relaxed);
        }
        self.object[row].store(object, Relaxed);
        self.primitive[row].store(primitive, Relaxed);
        self.front_face[row].store(front_face.into(), Relaxed);
    }
}
