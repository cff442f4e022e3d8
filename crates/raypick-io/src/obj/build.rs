//! From an OBJ file's shared lists to objects, whose parts hold only the vertices that they use.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Document, NONE, Object, Run};
use crate::geometry::{Source, Sourced, Triangulator, add_objects, narrow, origin_for};
use crate::source::Context;
use crate::{Error, Part, Place, Topology};

pub(super) fn objects(document: &Document, context: &mut Context) -> Result<(), Error> {
    let mut builder = Builder {
        document,
        latest: vec![0; document.positions.len()],
        triangulator: Triangulator::for_file(context.length),
    };
    let objects = document.objects.iter().map(|object| Ok((&object.name[..], builder.parts(object)?)));
    add_objects(&document.positions, objects.collect::<Result<_, Error>>()?, context);
    Ok(())
}

struct Builder<'a> {
    document: &'a Document,
    /// For each position, the vertex last made of it, in whichever part. A corner that this does
    /// not fit gets a new vertex: that repeats a few along seams, and needs no hashing.
    latest: Vec<u32>,
    triangulator: Triangulator,
}

/// A part in the making.
#[derive(Default)]
struct Draft {
    topology: Topology,
    material: Option<usize>,
    /// For each vertex, its place in the file's three lists.
    vertices: Vec<[u32; 3]>,
    indices: Vec<u32>,
    face_ids: Vec<u32>,
    primitive_ids: Vec<u32>,
}

impl Builder<'_> {
    fn parts(&mut self, object: &Object) -> Result<Vec<Sourced>, Error> {
        let Some(first) = object.runs.first() else {
            return Ok(Vec::new());
        };
        let has_polygons = object.runs.iter().any(|run| run.size > 3);
        let is_split = object.runs.iter().any(|run| run.material != first.material);
        let mut drafts = Vec::new();
        let mut draft_of = HashMap::new();
        let mut faces = 0;
        let mut primitives = [0; 3];

        for run in &object.runs {
            let (topology, material) = (run.topology(), run.material);
            let index = *draft_of.entry((topology, material)).or_insert_with(|| {
                drafts.push(Draft { topology, material, ..Draft::default() });
                drafts.len() - 1
            });
            let draft = &mut drafts[index];
            let before = draft.indices.len();
            let count = (run.corners.len() / run.size) as u32;
            if run.size > 3 {
                self.add_polygons(draft, run, faces).map_err(|x| Place::Line(run.line).error(x))?;
            } else {
                draft.indices.reserve(run.corners.len());
                run.corners.clone().for_each(|corner| self.add_corner(draft, corner));
            }
            if run.size == 3 && has_polygons {
                draft.face_ids.extend(faces..faces + count);
            }
            faces += if run.size >= 3 { count } else { 0 };

            let added = ((draft.indices.len() - before) / topology.corners()) as u32;
            let next = &mut primitives[topology.corners() - 1];
            if is_split {
                draft.primitive_ids.extend(*next..*next + added);
            }
            *next += added;
        }

        // One origin for all the parts, so that they meet exactly.
        let largest = drafts.iter().map(|draft| &draft.vertices[..]).max_by_key(|used| used.len()).unwrap_or_default();
        let origin = origin_for(largest.len(), |vertex| self.document.positions[largest[vertex][0] as usize]);
        let parts = drafts.into_iter().map(|draft| draft.finish(self.document, origin));
        parts.collect::<Result<_, _>>().map_err(|cause| Place::Line(first.line).error(cause))
    }

    fn add_polygons(&mut self, draft: &mut Draft, run: &Run, first_face: u32) -> Result<(), String> {
        let Document { corners, positions, .. } = self.document;
        let mut triangulator = std::mem::take(&mut self.triangulator);
        for (start, face) in run.corners.clone().step_by(run.size).zip(first_face..) {
            let polygon = corners[0][start..][..run.size].iter();
            let triangles = triangulator.triangulate(polygon.map(|&at| positions[at as usize]))?;
            triangles.iter().for_each(|&corner| self.add_corner(draft, start + corner as usize));
            draft.face_ids.extend(std::iter::repeat_n(face, triangles.len() / 3));
        }
        self.triangulator = triangulator;
        Ok(())
    }

    #[inline]
    fn add_corner(&mut self, draft: &mut Draft, corner: usize) {
        let [positions, uvs, normals] = &self.document.corners;
        let optional = |list: &[u32]| list.get(corner).copied().unwrap_or(NONE);
        let vertex = [positions[corner], optional(uvs), optional(normals)];
        let latest = &mut self.latest[vertex[0] as usize];
        if draft.vertices.get(*latest as usize) != Some(&vertex) {
            *latest = draft.vertices.len() as u32;
            draft.vertices.push(vertex);
        }
        draft.indices.push(*latest);
    }
}

impl Draft {
    fn finish(self, document: &Document, origin: [f64; 3]) -> Result<Sourced, String> {
        let mut positions = Vec::with_capacity(self.vertices.len());
        for vertex in &self.vertices {
            positions.push(narrow(document.positions[vertex[0] as usize], origin)?);
        }
        let unless_empty = |ids: Vec<u32>| (!ids.is_empty()).then(|| Arc::new(ids));
        let part = Part {
            topology: self.topology,
            material: self.material,
            origin,
            positions: Arc::new(positions),
            colors: self.attribute(0, &document.colors, [1.0; 4]),
            uv_sets: self.attribute(1, &document.uvs, [0.0; 2]).into_iter().collect(),
            normals: self.attribute(2, &document.normals, [0.0; 3]),
            // Where no vertex was used twice, the indices only count up.
            indices: (self.indices.len() != self.vertices.len()).then(|| Arc::new(self.indices)),
            face_ids: unless_empty(self.face_ids),
            primitive_ids: unless_empty(self.primitive_ids),
            ..Part::default()
        };
        let in_file = self.vertices.iter().map(|vertex| vertex[0]).collect();
        Ok(Sourced { part, source: Source::Listed(Arc::new(in_file)) })
    }

    /// Each vertex's entry in one of the file's lists, if any vertex has one.
    fn attribute<T: Copy>(&self, list: usize, values: &[T], absent: T) -> Option<Arc<Vec<T>>> {
        let entries = || self.vertices.iter().map(|vertex| values.get(vertex[list] as usize));
        (!values.is_empty() && entries().any(|entry| entry.is_some()))
            .then(|| Arc::new(entries().map(|entry| *entry.unwrap_or(&absent)).collect()))
    }
}
