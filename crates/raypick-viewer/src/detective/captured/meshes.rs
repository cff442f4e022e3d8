//! A capture's geometry as meshes. What its objects share, these share too.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use raypick::detective::CaptureError;
use raypick::{Diagonal, Geometry, Heightfield, Indices, IntoPositions, Object, Positions};
use raypick_io::limits::expansion;
use raypick_io::{Mesh, Model, Part, Splats, Topology};

use super::arrays::Arrays;
use super::finishes::Finishes;

/// About what a primitive takes, here and on the GPU.
const PRIMITIVE_BYTES: u64 = 64;

/// Everything is known by its address in the capture, which outlives this.
#[derive(Default)]
pub struct Meshes {
    /// How many straight pieces stand for a circle.
    segments: usize,
    /// For sprites, and for points of no size.
    point_size: Option<f64>,
    arrays: Arrays,
    finishes: Finishes,
    /// The triangles of heightfields, which the capture does not hold.
    terrains: HashMap<TerrainKey, Part>,
    /// By all that went into each.
    meshes: HashMap<String, usize>,
    primitives: usize,
    most_primitives: usize,
}

/// All that a heightfield's triangles depend on. Two that share their heights may differ in the rest.
#[derive(PartialEq, Eq, Hash)]
struct TerrainKey {
    heights_address: usize,
    size: [u32; 2],
    spacing_bits: [u32; 2],
    diagonal: Diagonal,
    /// A bit for each cell.
    holes: Vec<u8>,
}

impl Meshes {
    pub fn new(objects: usize, file_bytes: u64, point_size: Option<f64>) -> Self {
        let most_primitives = (expansion(file_bytes) / PRIMITIVE_BYTES) as usize;
        Self { segments: if objects > 1000 { 8 } else { 48 }, point_size, most_primitives, ..Self::default() }
    }

    /// The mesh of the object with this number, which is added to the model unless it is there.
    pub fn add(&mut self, object: &Object, number: usize, model: &mut Model) -> Result<usize, CaptureError> {
        let whole = self.whole(object)?;
        let finishes = self.finishes.of(object, number, whole.primitive_count() as u32, &mut model.images);
        let arrays = [
            address(Some(&whole.positions)),
            address(whole.indices.as_ref()),
            address(whole.normals.as_ref()),
            address(whole.uv_sets.first()),
            address(whole.colors.as_ref()),
            address(whole.splats.as_ref().map(|splats| &splats.scales)),
            address(whole.splats.as_ref().map(|splats| &splats.rotations)),
            address(whole.splats.as_ref().map(|splats| &splats.opacities)),
        ];
        let key = format!("{:?}", (arrays, whole.topology, whole.origin, whole.size, &finishes));
        if let Some(&mesh) = self.meshes.get(&key) {
            return Ok(mesh);
        }
        self.require_room(whole.primitive_count())?;
        self.primitives += whole.primitive_count();
        let (is_split, mut parts) = (finishes.len() > 1, Vec::new());
        for finish in finishes {
            let mut part = if is_split { excerpt(&whole, &finish.ranges) } else { whole.clone() };
            if finish.is_reversed && part.topology == Topology::Triangles {
                let make = || reversed(&part);
                part.indices = Some(match &part.indices {
                    // An excerpt's own indices are dropped here, so their address must not be remembered.
                    _ if is_split => Arc::new(make()),
                    Some(indices) => self.arrays.once(indices, "reversed", make),
                    None => self.arrays.once(&part.positions, "reversed", make),
                });
            }
            parts.push(Part { material: Some(model.materials.len()), ..part });
            model.materials.push(finish.material);
        }
        model.meshes.push(Mesh { name: String::new(), parts });
        self.meshes.insert(key, model.meshes.len() - 1);
        Ok(model.meshes.len() - 1)
    }

    fn require_room(&self, primitives: usize) -> Result<(), CaptureError> {
        if self.primitives.saturating_add(primitives) > self.most_primitives {
            let what = "primitives that are not instances, for a file of this size to be drawn";
            return Err(CaptureError::TooLarge { what, limit: self.most_primitives });
        }
        Ok(())
    }

    /// All of an object's primitives. Sprites are shown as points, and an endless plane not at all.
    fn whole(&mut self, object: &Object) -> Result<Part, CaptureError> {
        let mut part = match &object.geometry {
            Geometry::Mesh(mesh) => Part {
                normals: mesh.normals().map(|normals| self.arrays.copy(normals)),
                uv_sets: mesh.uvs().map(|uvs| self.arrays.copy(uvs)).into_iter().collect(),
                colors: mesh.alphas().map(|alphas| {
                    self.arrays.once(alphas, "colours", || alphas.iter().map(|&alpha| [1.0, 1.0, 1.0, alpha]).collect())
                }),
                ..self.plain(Topology::Triangles, mesh.positions(), mesh.indices())
            },
            Geometry::Heightfield(field) => self.terrain(field)?,
            Geometry::Lines(lines) => self.plain(Topology::Lines, lines.positions(), lines.indices()),
            Geometry::Points(points) => self.plain(Topology::Points, points.positions(), points.indices()),
            Geometry::Sprites(sprites) => self.plain(Topology::Points, sprites.positions(), &Indices::None),
            Geometry::Splats(splats) => Part {
                splats: Some(Splats {
                    scales: self.arrays.copy(splats.scales()),
                    rotations: self.arrays.copy(splats.rotations()),
                    opacities: self.arrays.copy(splats.opacities()),
                    has_harmonics: false,
                }),
                ..self.plain(Topology::Points, splats.positions(), &Indices::None)
            },
            Geometry::Shape(shape) => {
                let corners = IntoPositions::<f64>::into_positions(shape.triangles(self.segments).into_flattened());
                Part {
                    origin: corners.origin().into(),
                    positions: corners.offsets().to_vec().into(),
                    ..Part::default()
                }
            }
            _ => Part::default(),
        };
        // A size of zero would draw nothing.
        part.size = match &object.geometry {
            Geometry::Lines(lines) => Some(lines.width()).filter(|&width| width > 0.0),
            Geometry::Points(points) if points.size() > 0.0 => Some(points.size()),
            _ => self.point_size.filter(|_| part.topology == Topology::Points),
        };
        Ok(part)
    }

    fn plain(&mut self, topology: Topology, positions: &Positions, indices: &Indices) -> Part {
        let indices = if let Indices::U32(indices) = indices { Some(self.arrays.copy(indices)) } else { None };
        let (origin, positions) = (positions.origin().into(), self.arrays.copy(positions.offsets()));
        Part { topology, origin, positions, indices, ..Part::default() }
    }

    fn terrain(&mut self, field: &Heightfield) -> Result<Part, CaptureError> {
        let [columns, rows] = field.cells();
        let eight_holes = |first: u32| {
            let cells = (first..columns * rows).take(8).map(|cell| [cell % columns, cell / columns]);
            cells.fold(0, |bits, cell| bits << 1 | u8::from(field.is_hole(cell)))
        };
        let key = TerrainKey {
            heights_address: field.heights().as_ptr().addr(),
            size: field.size(),
            spacing_bits: field.spacing().map(f32::to_bits),
            diagonal: field.diagonal(),
            holes: (0..columns * rows).step_by(8).map(eight_holes).collect(),
        };
        if let Some(part) = self.terrains.get(&key) {
            return Ok(part.clone());
        }
        self.require_room(field.triangle_count())?;
        // This mesh is dropped below, so its arrays cannot be known by their addresses.
        let mesh = field.to_mesh()?;
        let part = Part {
            origin: mesh.positions().origin().into(),
            positions: mesh.positions().offsets().to_vec().into(),
            indices: if let Indices::U32(indices) = mesh.indices() { Some(indices.to_vec().into()) } else { None },
            uv_sets: mesh.uvs().map(|uvs| uvs.to_vec().into()).into_iter().collect(),
            ..Part::default()
        };
        Ok(self.terrains.entry(key).or_insert(part).clone())
    }
}

fn address<T>(array: Option<&Arc<T>>) -> usize {
    array.map_or(0, |array| Arc::as_ptr(array).addr())
}

fn vertices_of(part: &Part, triangle: u32) -> [u32; 3] {
    let corners = [0, 1, 2].map(|corner| 3 * triangle + corner);
    part.indices.as_ref().map_or(corners, |indices| corners.map(|corner| indices[corner as usize]))
}

/// The indices of a part's triangles, each turned over.
fn reversed(part: &Part) -> Vec<u32> {
    (0..part.primitive_count() as u32).flat_map(|triangle| vertices_of(part, triangle).into_iter().rev()).collect()
}

/// Some of a part's triangles, which keep their numbers. It has only their vertices, so that many excerpts of a large mesh
/// cost about as much as the mesh does.
fn excerpt(whole: &Part, ranges: &[Range<u32>]) -> Part {
    fn gather<T: Copy>(values: &[T], vertices: &[u32]) -> Arc<Vec<T>> {
        Arc::new(vertices.iter().map(|&vertex| values[vertex as usize]).collect())
    }
    let triangles: Vec<u32> = ranges.iter().cloned().flatten().collect();
    let corners = || triangles.iter().flat_map(|&triangle| vertices_of(whole, triangle));
    let mut used: Vec<u32> = corners().collect();
    used.sort_unstable();
    used.dedup();
    let indices = corners().map(|vertex| used.partition_point(|&other| other < vertex) as u32).collect();
    Part {
        positions: gather(&whole.positions, &used),
        normals: whole.normals.as_ref().map(|normals| gather(normals, &used)),
        uv_sets: whole.uv_sets.iter().map(|uvs| gather(uvs, &used)).collect(),
        colors: whole.colors.as_ref().map(|colors| gather(colors, &used)),
        indices: Some(Arc::new(indices)),
        primitive_ids: Some(Arc::new(triangles)),
        ..whole.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_heightfield_past_the_limit_is_refused_before_its_triangles_are_made() {
        // 2 × 1,449² is 4,199,202 triangles, and an empty file may draw 256 MiB / 64, which is 4,194,304.
        let field = Heightfield::new([1450, 1450], vec![0.0; 1450 * 1450]).unwrap();
        let mut meshes = Meshes::new(1, 0, None);
        let result = meshes.add(&Object::new(field), 0, &mut Model::default());
        assert!(matches!(result, Err(CaptureError::TooLarge { limit: 4_194_304, .. })), "{result:?}");
        assert!(meshes.terrains.is_empty());
    }
}
