//! The elements that join vertices: `face`, `tristrips` and `edge`.

use std::sync::Arc;

use super::header::{Element, Encoding, Scalar};
use super::rows::Rows;
use crate::geometry::{Source, Sourced, Triangulator};
use crate::limits::room_for;
use crate::source::Context;
use crate::{Column, Error, Part, Per, Place};

const INDEX_LISTS: &[&str] = &["vertex_indices", "vertex_index"];

/// Polygons, kept whole until the vertices are known, since those may come last.
#[derive(Default)]
pub(super) struct Faces {
    corners: Vec<u32>,
    /// Runs of polygons of one size: that size, and how many.
    runs: Vec<(usize, usize)>,
    /// One for each corner, if every corner has one.
    uvs: Vec<[f32; 2]>,
    properties: Vec<Column>,
}

impl Faces {
    pub(super) fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    /// How many polygons have too few corners, and how many there are.
    pub(super) fn short_and_all(&self) -> (usize, usize) {
        let below = |limit| self.runs.iter().filter(|&&(size, _)| size < limit).map(|&(_, count)| count).sum();
        (below(3), below(usize::MAX))
    }

    pub(super) fn read(
        &mut self,
        rows: &mut Rows,
        element: &Element,
        vertices: usize,
        context: &mut Context,
    ) -> Result<(), Error> {
        let list = index_list(element)?;
        let uv_list = element.list(&["texcoord"]);
        if self.corners.is_empty() {
            self.corners = room_for(3 * element.count).map_err(|cause| Place::Line(element.line).error(cause))?;
        }
        let done = self.read_bare_triangles(rows, element, vertices)?;
        let mut further = element.further(&[], context);
        rows.read(element, element.count - done, |row| {
            further.each().for_each(|(&index, values)| values.push(row.values[index]));
            for &index in &row.lists[list] {
                self.corners.push(vertex_index(index, vertices)?);
            }
            self.count(row.lists[list].len(), 1);
            if let Some(uv_list) = uv_list {
                let (uvs, _) = row.lists[uv_list].as_chunks();
                self.uvs.extend(uvs.iter().map(|&[u, v]| [u as f32, (1.0 - v) as f32]));
            }
            Ok(())
        })?;
        self.properties = further.finish(Per::Face);
        Ok(())
    }

    /// The commonest layout, many rows at a time, for as long as the rows are sound triangles.
    /// Says how many it read.
    fn read_bare_triangles(&mut self, rows: &mut Rows, element: &Element, vertices: usize) -> Result<usize, Error> {
        const ROW: usize = 13;
        let is_bare = rows.encoding == Encoding::LittleEndian
            && vertices <= i32::MAX as usize
            && matches!(&element.properties[..], [only]
                if only.length == Some(Scalar::U8) && matches!(only.scalar, Scalar::I32 | Scalar::U32));
        let mut done = 0;
        while is_bare && done < element.count {
            let wanted = (element.count - done).min(4096);
            let (batch, _) = rows.input.peek(wanted * ROW)?.as_chunks::<ROW>();
            let before = self.corners.len();
            for row in batch.iter().take(wanted) {
                let (indices, _) = row[1..].as_chunks();
                let triangle = [0, 1, 2].map(|corner| u32::from_le_bytes(indices[corner]));
                if row[0] != 3 || triangle.iter().any(|&index| index as usize >= vertices) {
                    break;
                }
                self.corners.extend_from_slice(&triangle);
            }
            let taken = (self.corners.len() - before) / 3;
            rows.input.advance(taken * ROW);
            self.count(3, taken);
            done += taken;
            if taken < wanted {
                break;
            }
        }
        Ok(done)
    }

    /// Strips, each ended by -1 or by the end of its row.
    pub(super) fn read_strips(&mut self, rows: &mut Rows, element: &Element, vertices: usize) -> Result<(), Error> {
        let list = index_list(element)?;
        rows.read(element, element.count, |row| {
            for strip in row.lists[list].split(|&index| index == -1.0) {
                for (step, window) in strip.windows(3).enumerate() {
                    for corner in [step % 2, 1 - step % 2, 2] {
                        self.corners.push(vertex_index(window[corner], vertices)?);
                    }
                    self.count(3, 1);
                }
            }
            Ok(())
        })
    }

    #[inline]
    fn count(&mut self, size: usize, polygons: usize) {
        match self.runs.last_mut() {
            Some((last, count)) if *last == size => *count += polygons,
            _ => self.runs.push((size, polygons)),
        }
    }

    /// The faces as triangles on these vertices. `doubles` are their exact positions, if floats are not.
    pub(super) fn into_part(
        mut self,
        mut vertices: Part,
        doubles: &[[f64; 3]],
        file_bytes: u64,
    ) -> Result<Sourced, String> {
        // Values go by the number of their face, which strips or a second list of faces would shift.
        let (_, faces) = self.short_and_all();
        vertices.properties.extend(self.properties.drain(..).filter(|column| column.values.len() == faces));
        if self.uvs.len() != self.corners.len() {
            self.uvs = Vec::new();
        }
        let mut face_ids = None;
        if self.runs.iter().any(|&(size, _)| size != 3) {
            let position =
                |at: usize| doubles.get(at).copied().unwrap_or_else(|| vertices.positions[at].map(f64::from));
            face_ids = Some(Arc::new(self.triangulate(position, Triangulator::for_file(file_bytes))?));
        }
        let corners = Arc::new(self.corners);
        let part = Part { indices: Some(corners.clone()), face_ids, ..vertices };
        if self.uvs.is_empty() {
            return Ok(Sourced { part, source: Source::From(0) });
        }
        let part = Part { uv_sets: vec![Arc::new(self.uvs)], ..part.unindexed() };
        Ok(Sourced { part, source: Source::Listed(corners) })
    }

    /// Replaces the polygons' corners with their triangles', and gives each triangle's polygon.
    fn triangulate(
        &mut self,
        position: impl Fn(usize) -> [f64; 3],
        mut triangulator: Triangulator,
    ) -> Result<Vec<u32>, String> {
        let (corners, uvs) = (std::mem::take(&mut self.corners), std::mem::take(&mut self.uvs));
        let mut face_ids = Vec::new();
        let mut start = 0;
        let sizes = self.runs.iter().flat_map(|&(size, count)| std::iter::repeat_n(size, count));
        for (face, size) in sizes.enumerate() {
            let points = corners[start..][..size].iter();
            let triangles = triangulator
                .triangulate(points.map(|&index| position(index as usize)))
                .map_err(|cause| format!("face {face}: {cause}"))?;
            let used = triangles.iter().map(|&corner| start + corner as usize);
            self.corners.extend(used.clone().map(|corner| corners[corner]));
            self.uvs.extend(used.filter_map(|corner| uvs.get(corner)));
            face_ids.extend(std::iter::repeat_n(face as u32, triangles.len() / 3));
            start += size;
        }
        Ok(face_ids)
    }
}

/// Two indices for each segment. A row names its two ends, or lists the vertices of a polyline.
pub(super) fn read_edges(
    rows: &mut Rows,
    element: &Element,
    vertices: usize,
    context: &mut Context,
) -> Result<Vec<u32>, Error> {
    let ends = element.scalar(&["vertex1", "vertex_1", "v1"]).zip(element.scalar(&["vertex2", "vertex_2", "v2"]));
    let list = element.list(INDEX_LISTS).filter(|_| ends.is_none());
    if ends.is_none() && list.is_none() {
        let cause = "the edges are left out: they need `vertex1` and `vertex2`, or the list `vertex_indices`";
        context.warn(Place::Line(element.line).error(cause).to_string());
    }
    let mut indices = Vec::new();
    rows.read(element, element.count, |row| {
        let named = ends.into_iter().flat_map(|(from, to)| [row.values[from], row.values[to]]);
        let listed = list.into_iter().flat_map(|list| row.lists[list].windows(2).flatten().copied());
        for end in named.chain(listed) {
            indices.push(vertex_index(end, vertices)?);
        }
        Ok(())
    })?;
    Ok(indices)
}

fn index_list(element: &Element) -> Result<usize, Error> {
    let list = element.list(INDEX_LISTS);
    list.ok_or_else(|| Place::Line(element.line).error("a face needs the list `vertex_indices`"))
}

#[inline]
fn vertex_index(value: f64, vertices: usize) -> Result<u32, String> {
    let index = value as u32;
    if f64::from(index) != value || index as usize >= vertices {
        return Err(format!("vertex {value} is out of range: the file has {vertices}, from 0"));
    }
    Ok(index)
}
