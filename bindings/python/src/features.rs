//! glTF's feature ids: the things, such as buildings, that were merged into one primitive.

use std::collections::HashMap;
use std::sync::Arc;

use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyType;
use raypick_io::{FeatureIds, FeatureSource, ImageDecoder, Model, Part, Pixels, Texture, Topology, Wrap};

use crate::arrays::rows;

const TOPOLOGIES: [Topology; 3] = [Topology::Points, Topology::Lines, Topology::Triangles];
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::MirroredRepeat, Wrap::ClampToEdge];

/// For a pickle: the corners of a primitive, the indices, and each vertex's number in the file.
type SavedPart = (usize, Option<Vec<u32>>, Option<Vec<u32>>);
/// The coordinates, the wrapping, the transform, the channels, and the image's size and bytes.
type SavedTexture = (Vec<[f32; 2]>, [usize; 2], [[f32; 2]; 3], Vec<u8>, [u32; 2], Vec<u8>);
/// The arguments of [`FeatureMap::new`].
type Saved = ([u32; 2], SavedPart, Option<u32>, Option<Vec<[f32; 1]>>, Option<SavedTexture>);

/// A model's images of ids, each decoded once. The model's warnings tell of any that cannot be.
pub struct FeatureImages<'a>(ImageDecoder<'a>, HashMap<usize, Option<Arc<Pixels>>>);

impl<'a> FeatureImages<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self(ImageDecoder::new(model), HashMap::new())
    }

    fn get(&mut self, image: usize) -> Option<Arc<Pixels>> {
        self.1.entry(image).or_insert_with(|| self.0.decode(image).ok().map(Arc::new)).clone()
    }
}

/// The ids of one piece of an object.
#[pyclass(frozen, module = "raypick._native")]
#[derive(Clone)]
pub struct FeatureMap {
    /// The number that its first primitive has in the object, and how many it has.
    span: [u32; 2],
    part: Part,
    pixels: Option<Arc<Pixels>>,
}

impl FeatureMap {
    pub fn of(part: &Part, first: u32, images: &mut FeatureImages) -> Option<Self> {
        let pixels = match part.feature_ids.as_ref()?.source {
            FeatureSource::Texture { texture, .. } => Some(images.get(texture.image)?),
            _ => None,
        };
        Some(Self { span: [first, part.primitive_count() as u32], part: part.clone(), pixels })
    }
}

#[pymethods]
impl FeatureMap {
    #[new]
    fn new(
        span: [u32; 2],
        part: SavedPart,
        null: Option<u32>,
        attribute: Option<Vec<[f32; 1]>>,
        texture: Option<SavedTexture>,
    ) -> Self {
        let (corners, indices, vertex_ids) = part;
        let (indices, vertex_ids) = (indices.map(Arc::new), vertex_ids.map(Arc::new));
        let mut part = Part { topology: TOPOLOGIES[corners - 1], indices, vertex_ids, ..Part::default() };
        let (source, pixels) = match texture {
            Some((uvs, wrap, uv_transform, channels, [width, height], rgba)) => {
                part.uv_sets.push(Arc::new(uvs));
                let texture = Texture { wrap: wrap.map(|wrap| WRAPS[wrap]), uv_transform, ..Texture::new(0) };
                (FeatureSource::Texture { texture, channels }, Some(Arc::new(Pixels { width, height, rgba })))
            }
            None => (attribute.map_or(FeatureSource::Implicit, |ids| FeatureSource::Attribute(Arc::new(ids))), None),
        };
        part.feature_ids = Some(FeatureIds { source, null });
        Self { span, part, pixels }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Saved) {
        let (part, ids) = (&self.part, self.part.feature_ids.as_ref());
        let (attribute, texture) = match (ids.map(|ids| &ids.source), self.pixels.as_deref().cloned()) {
            (Some(FeatureSource::Attribute(ids)), _) => (Some(ids.to_vec()), None),
            (Some(FeatureSource::Texture { texture, channels }), Some(Pixels { width, height, rgba })) => {
                let uvs = part.uv_sets.get(texture.uv_set).map_or_else(Vec::new, |uvs| uvs.to_vec());
                let wrap = texture.wrap.map(|wrap| WRAPS.iter().position(|&it| it == wrap).unwrap_or_default());
                (None, Some((uvs, wrap, texture.uv_transform, channels.clone(), [width, height], rgba)))
            }
            _ => (None, None),
        };
        let lists = (part.topology.corners(), part.indices.as_deref().cloned(), part.vertex_ids.as_deref().cloned());
        (py.get_type::<Self>(), (self.span, lists, ids.and_then(|ids| ids.null), attribute, texture))
    }

    /// The id at each place on the object; -1 where there is none, and on other pieces.
    fn at<'py>(
        &self,
        py: Python<'py>,
        primitives: PyReadonlyArray1<i64>,
        weights: PyReadonlyArray2<f64>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let ([first, count], primitives, weights) = (self.span, primitives.as_slice()?, rows::<_, 3>(&weights)?);
        let id = |(&primitive, &weights): (&i64, &[f64; 3])| {
            let own = u32::try_from(primitive - i64::from(first)).ok().filter(|&own| own < count);
            own.and_then(|own| self.part.feature_at(own, weights, self.pixels.as_deref())).map_or(-1, i64::from)
        };
        Ok(PyArray1::from_vec(py, py.detach(|| primitives.iter().zip(weights).map(id).collect())))
    }
}
