//! The library's scene, and how its objects make up those that Python sees.
//!
//! A file's object may have several materials. Each is a *piece* here: an object of the library's, with the id and the
//! transform of the whole. Python sees one list of vertices and one of faces, running through all the pieces.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::sync::RwLockExt;
use raypick::{Geometry, Handle, Indices, Matrix4, Object, Positions};

use crate::refused;

/// Queries share the lock, and release the GIL. An edit waits for those that are under way.
#[pyclass(frozen, module = "raypick._native")]
#[derive(Default)]
pub struct Scene(RwLock<World>);

impl Scene {
    pub fn read(&self, py: Python) -> RwLockReadGuard<'_, World> {
        self.0.read_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, py: Python) -> RwLockWriteGuard<'_, World> {
        self.0.write_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks the world something, without the GIL.
    pub fn ask<T: Send>(&self, py: Python, question: impl FnOnce(&World) -> T + Send) -> T {
        py.detach(|| question(&self.0.read().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[derive(Default)]
pub struct World {
    pub scene: raypick::Scene,
    /// By id.
    pub objects: BTreeMap<u64, Entry>,
    /// The name and the id of each that has a name.
    pub names: BTreeSet<(String, u64)>,
    pub next_id: u64,
    /// Only for pieces that do not number their primitives as their objects do.
    pub numberings: HashMap<Handle, Numbering>,
}

pub struct Entry {
    pub name: Option<String>,
    /// The index of its node in its file.
    pub node: Option<usize>,
    /// There is at least one.
    pub pieces: Vec<Handle>,
}

/// From a piece's own primitives to those of its object: through the table if there is one, or else counting from `first`.
#[derive(Clone, Default)]
pub struct Numbering {
    pub first: u32,
    pub table: Option<Arc<Vec<u32>>>,
}

impl Numbering {
    #[inline(always)]
    pub fn of(&self, own: u32) -> u32 {
        self.table.as_ref().map_or(self.first + own, |table| table[own as usize])
    }
}

impl World {
    /// Adds an object, and returns its id. If it is refused, nothing changes.
    pub fn insert(
        &mut self,
        pieces: Vec<(Object, Numbering)>,
        transform: Matrix4,
        name: Option<String>,
        node: Option<usize>,
    ) -> PyResult<u64> {
        let (id, mut handles) = (self.next_id, Vec::new());
        // Pieces are checked when they are made, so only the first can be refused, for its transform.
        for (piece, numbering) in pieces {
            handles.push(self.scene.insert(piece.with_id(id), transform).map_err(refused)?);
            self.set_numbering(handles[handles.len() - 1], numbering);
        }
        self.names.extend(name.clone().map(|name| (name, id)));
        self.objects.insert(id, Entry { name, node, pieces: handles });
        self.next_id += 1;
        Ok(id)
    }

    pub fn set_numbering(&mut self, piece: Handle, numbering: Numbering) {
        if numbering.first > 0 || numbering.table.is_some() {
            self.numberings.insert(piece, numbering);
        }
    }

    pub fn numbering(&self, piece: Handle) -> Numbering {
        self.numberings.get(&piece).cloned().unwrap_or_default()
    }

    pub fn entry(&self, id: u64) -> PyResult<&Entry> {
        self.objects.get(&id).ok_or_else(|| PyKeyError::new_err(format!("object {id} is not in the scene")))
    }

    pub fn piece(&self, handle: Handle) -> &Object {
        self.scene.get(handle).expect("an object's pieces leave the scene with it")
    }

    /// The number that a primitive of a piece has in its object; -1 for none.
    #[inline(always)]
    pub fn number(&self, piece: Handle, primitive: Option<u32>) -> i32 {
        primitive.map_or(-1, |own| self.numberings.get(&piece).map_or(own, |numbering| numbering.of(own)) as i32)
    }

    /// The arrays of each of an object's pieces.
    pub fn buffers(&self, id: u64) -> PyResult<Vec<Buffers<'_>>> {
        const IN_ORDER: &Indices = &Indices::None;
        let (mut all, mut first_vertex) = (Vec::new(), 0);
        for &piece in &self.entry(id)?.pieces {
            let (positions, indices, corners) = match &self.piece(piece).geometry {
                Geometry::Mesh(mesh) => (mesh.positions(), mesh.indices(), 3),
                Geometry::Lines(lines) => (lines.positions(), lines.indices(), 2),
                Geometry::Points(points) => (points.positions(), points.indices(), 1),
                Geometry::Splats(splats) => (splats.positions(), IN_ORDER, 1),
                other => return Err(refused(format!("object {id} has no vertices: it is {other:?}"))),
            };
            let table = self.numberings.get(&piece).and_then(|numbering| numbering.table.as_deref());
            let rows = table.filter(|_| corners == 1 && matches!(indices, Indices::None)).map(Vec::as_slice);
            all.push(Buffers { piece, positions, indices, corners, first_vertex, rows });
            first_vertex += positions.len();
        }
        if all.iter().any(|it| it.rows.is_none_or(|rows| rows.iter().any(|&row| row as usize >= first_vertex))) {
            all.iter_mut().for_each(|it| it.rows = None);
        }
        Ok(all)
    }
}

pub struct Buffers<'a> {
    pub piece: Handle,
    pub positions: &'a Positions,
    pub indices: &'a Indices,
    /// How many each primitive has.
    pub corners: usize,
    /// The number that its first vertex has in its object.
    pub first_vertex: usize,
    /// In place of that, the number of each. A cloud that was cut up to keep its precision thus keeps its file's order.
    pub rows: Option<&'a [u32]>,
}

impl Buffers<'_> {
    /// The number that one of its vertices has in its object.
    #[inline]
    pub fn vertex(&self, own: usize) -> usize {
        self.rows.map_or(self.first_vertex + own, |rows| rows[own] as usize)
    }
}
