//! Adding, reading, changing and pickling a scene's objects.

use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use raypick::{Aabb, Error, Geometry, Indices, Matrix4, Mesh, Object, Points, Presence, Sides, Splats, Vec3};

use crate::arrays::{MatrixRows, Vectors, rows, table};
use crate::model::Model;
use crate::refused;
use crate::world::{Entry, Numbering, Scene, World};

#[derive(FromPyObject)]
enum Faces<'py> {
    Wide(PyReadonlyArray2<'py, i64>),
    Narrow(PyReadonlyArray2<'py, i32>),
}

/// The next id; each object's id, name and node; and the numbering of each piece, in the order of their insertion.
type Ledger<'py> = (u64, Vec<(u64, Option<String>, Option<usize>)>, Vec<(u32, Option<Bound<'py, PyArray1<u32>>>)>);

#[pymethods]
impl Scene {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn add_mesh(
        &self,
        py: Python,
        vertices: Vectors,
        faces: Faces,
        transform: MatrixRows,
        name: Option<String>,
        cull: bool,
    ) -> PyResult<u64> {
        let vertices = vertices.rows()?;
        let make = |indices| Mesh::new(vertices.positions(0..vertices.len()), indices);
        let mesh = match &faces {
            Faces::Wide(faces) => rows::<_, 3>(faces).map(|faces| py.detach(|| make(Indices::from(faces))))?,
            Faces::Narrow(faces) => rows::<_, 3>(faces).map(|faces| py.detach(|| make(Indices::from(faces))))?,
        };
        let mesh = mesh.map_err(|error| match error {
            Error::IndexOutOfRange { position, vertices, .. } => {
                refused(format!("faces[{}, {}] names none of the {vertices} vertices", position / 3, position % 3))
            }
            other => refused(other),
        })?;
        let piece = Object::new(mesh).with_sides(if cull { Sides::Front } else { Sides::Both });
        self.write(py).insert(vec![(piece, Numbering::default())], Matrix4::from_rows(transform), name, None)
    }

    fn add_points(
        &self,
        py: Python,
        points: Vectors,
        transform: MatrixRows,
        name: Option<String>,
        size: f64,
    ) -> PyResult<u64> {
        let points = points.rows()?;
        let points = py.detach(|| Points::new(points.positions(0..points.len()))).map_err(refused)?.with_size(size);
        self.write(py).insert(vec![(points.into(), Numbering::default())], Matrix4::from_rows(transform), name, None)
    }

    fn add_splats(
        &self,
        py: Python,
        centers: Vectors,
        shapes: (PyReadonlyArray2<f32>, PyReadonlyArray2<f32>, PyReadonlyArray2<f32>),
        transform: MatrixRows,
        name: Option<String>,
    ) -> PyResult<u64> {
        let (centers, scales, rotations) = (centers.rows()?, rows::<_, 3>(&shapes.0)?, rows::<_, 4>(&shapes.1)?);
        let opacities = rows::<_, 1>(&shapes.2)?.as_flattened();
        let make = || {
            Splats::new(centers.positions(0..centers.len()), scales.to_vec(), rotations.to_vec(), opacities.to_vec())
        };
        let piece = Object::new(py.detach(make).map_err(refused)?);
        self.write(py).insert(vec![(piece, Numbering::default())], Matrix4::from_rows(transform), name, None)
    }

    fn add_instance(&self, py: Python, id: u64, transform: MatrixRows, name: Option<String>) -> PyResult<u64> {
        let mut world = self.write(py);
        let Entry { pieces, node, .. } = world.entry(id)?;
        let copy = |&piece| (world.piece(piece).clone().with_presence(Presence::Visible), world.numbering(piece));
        let (pieces, node) = (pieces.iter().map(copy).collect(), *node);
        world.insert(pieces, Matrix4::from_rows(transform), name, node)
    }

    fn add_model(&self, py: Python, model: &Model, transform: MatrixRows) -> PyResult<Vec<u64>> {
        let (mut world, transform) = (self.write(py), Matrix4::from_rows(transform));
        let ids = model.objects.iter().map(|object| {
            world.insert(
                object.pieces.clone(),
                transform * object.transform,
                Some(object.name.clone()),
                Some(object.node),
            )
        });
        ids.collect()
    }

    fn remove(&self, py: Python, id: u64) -> PyResult<()> {
        let mut world = self.write(py);
        for piece in world.entry(id)?.pieces.clone() {
            world.scene.remove(piece);
            world.numberings.remove(&piece);
        }
        if let Some(name) = world.objects.remove(&id).and_then(|entry| entry.name) {
            world.names.remove(&(name, id));
        }
        Ok(())
    }

    fn count(&self, py: Python) -> usize {
        self.read(py).objects.len()
    }

    fn has(&self, py: Python, id: u64) -> bool {
        self.read(py).objects.contains_key(&id)
    }

    fn ids(&self, py: Python) -> Vec<u64> {
        self.read(py).objects.keys().copied().collect()
    }

    fn find(&self, py: Python, name: &str) -> Option<u64> {
        self.read(py).names.range((name.to_owned(), 0)..=(name.to_owned(), u64::MAX)).next().map(|&(_, id)| id)
    }

    fn name(&self, py: Python, id: u64) -> PyResult<Option<String>> {
        Ok(self.read(py).entry(id)?.name.clone())
    }

    fn node(&self, py: Python, id: u64) -> PyResult<Option<usize>> {
        Ok(self.read(py).entry(id)?.node)
    }

    fn kind(&self, py: Python, id: u64) -> PyResult<&'static str> {
        let world = self.read(py);
        Ok(match world.piece(world.entry(id)?.pieces[0]).geometry {
            Geometry::Lines(_) => "lines",
            Geometry::Points(_) => "points",
            Geometry::Splats(_) => "splats",
            _ => "mesh",
        })
    }

    fn transform(&self, py: Python, id: u64) -> PyResult<MatrixRows> {
        let world = self.read(py);
        Ok(world.scene.transform(world.entry(id)?.pieces[0]).unwrap_or_default().to_rows())
    }

    fn set_transform(&self, py: Python, id: u64, transform: MatrixRows) -> PyResult<()> {
        let mut world = self.write(py);
        let pieces = world.entry(id)?.pieces.clone();
        pieces
            .iter()
            .try_for_each(|&piece| world.scene.set_transform(piece, Matrix4::from_rows(transform)))
            .map_err(refused)
    }

    fn is_visible(&self, py: Python, id: u64) -> PyResult<bool> {
        let world = self.read(py);
        Ok(world.entry(id)?.pieces.iter().any(|&piece| world.piece(piece).presence != Presence::Hidden))
    }

    fn set_visible(&self, py: Python, id: u64, is_visible: bool) -> PyResult<()> {
        let (mut world, presence) = (self.write(py), if is_visible { Presence::Visible } else { Presence::Hidden });
        let pieces = world.entry(id)?.pieces.clone();
        pieces.iter().try_for_each(|&piece| world.scene.modify(piece, |it| it.presence = presence)).map_err(refused)
    }

    fn vertices(&self, py: Python, id: u64) -> PyResult<Py<PyArray2<f64>>> {
        let world = self.read(py);
        let pieces = world.buffers(id)?;
        let mut vertices = vec![[0.0; 3]; pieces.iter().map(|piece| piece.positions.len()).sum()];
        for piece in pieces {
            for (own, &offset) in piece.positions.offsets().iter().enumerate() {
                vertices[piece.vertex(own)] = (piece.positions.origin() + Vec3::of(offset)).to_array();
            }
        }
        table(py, vertices.into_flattened(), 3)
    }

    fn set_vertices(&self, py: Python, id: u64, vertices: Vectors) -> PyResult<()> {
        let (mut world, vertices) = (self.write(py), vertices.rows()?);
        let pieces = world.buffers(id)?;
        let count: usize = pieces.iter().map(|piece| piece.positions.len()).sum();
        if vertices.len() != count {
            return Err(refused(format!("vertices must have the shape ({count}, 3); got ({}, 3)", vertices.len())));
        }
        let moves = Vec::from_iter(pieces.into_iter().map(|it| match it.rows {
            Some(rows) => (it.piece, vertices.positions_among(rows)),
            None => (it.piece, vertices.positions(it.first_vertex..it.first_vertex + it.positions.len())),
        }));
        moves.into_iter().try_for_each(|(piece, moved)| world.scene.set_positions(piece, moved)).map_err(refused)
    }

    fn faces(&self, py: Python, id: u64) -> PyResult<Py<PyArray2<i64>>> {
        let world = self.read(py);
        let (pieces, mut faces) = (world.buffers(id)?, Vec::new());
        let corners = pieces[0].corners;
        for piece in pieces {
            let indices: Vec<usize> = match piece.indices {
                Indices::None => (0..piece.positions.len()).collect(),
                Indices::U16(indices) => indices.iter().map(|&index| index.into()).collect(),
                Indices::U32(indices) => indices.iter().map(|&index| index as usize).collect(),
            };
            for (own, vertices) in (0..).zip(indices.chunks_exact(corners)) {
                let start = world.number(piece.piece, Some(own)) as usize * corners;
                faces.resize(faces.len().max(start + corners), 0);
                faces[start..].iter_mut().zip(vertices).for_each(|(to, from)| *to = piece.vertex(*from) as i64);
            }
        }
        table(py, faces, corners)
    }

    /// Around all that is visible.
    fn bounds(&self, py: Python) -> Option<[[f64; 3]; 2]> {
        let scene = &self.read(py).scene;
        let shown = scene.iter().filter(|(_, piece)| piece.presence != Presence::Hidden);
        let bounds = shown.filter_map(|(piece, _)| scene.bounds(piece)).fold(Aabb::EMPTY, Aabb::union);
        (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()])
    }

    fn save<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyBytes>, Ledger<'py>)> {
        let world = &*self.read(py);
        let bytes = py.detach(|| world.scene.to_bytes()).map_err(refused)?;
        let objects = world.objects.iter().map(|(&id, entry)| (id, entry.name.clone(), entry.node));
        let numberings = world.objects.values().flat_map(|entry| &entry.pieces).map(|&piece| {
            let Numbering { first, table } = world.numbering(piece);
            (first, table.map(|table| PyArray1::from_slice(py, &table)))
        });
        Ok((PyBytes::new(py, &bytes), (world.next_id, objects.collect(), numberings.collect())))
    }

    fn restore(&self, py: Python, bytes: &[u8], ledger: Ledger) -> PyResult<()> {
        let ((scene, handles), (next_id, objects, numberings)) =
            (py.detach(|| raypick::Scene::from_bytes(bytes)).map_err(refused)?, ledger);
        let objects = objects.into_iter().map(|(id, name, node)| (id, Entry { name, node, pieces: Vec::new() }));
        let mut world = World { scene, next_id, objects: objects.collect(), ..World::default() };
        for (piece, (first, table)) in handles.into_iter().zip(numberings) {
            let table = table.map(|table| table.to_vec()).transpose()?.map(Arc::new);
            world.set_numbering(piece, Numbering { first, table });
            let id = world.piece(piece).id;
            world.objects.entry(id).and_modify(|entry| entry.pieces.push(piece));
        }
        world.names = world.objects.iter().filter_map(|(&id, entry)| Some((entry.name.clone()?, id))).collect();
        *self.write(py) = world;
        Ok(())
    }
}
