//! A file, posed and cut into objects.

use std::mem::discriminant;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use raypick::{Geometry, Matrix4, Object, Sides};
use raypick_io::{ModelScene, Moment, Part};

use crate::features::{FeatureImages, FeatureMap};
use crate::properties::Property;
use crate::refused;
use crate::world::Numbering;

#[pyclass(frozen, module = "raypick._native")]
pub struct Model {
    pub objects: Vec<ModelObject>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

/// The pieces of one instance of a node that have the same kind of geometry and the same transform.
pub struct ModelObject {
    pub name: String,
    pub node: usize,
    pub transform: Matrix4,
    pub pieces: Vec<(Object, Numbering)>,
    /// The parts of those pieces that have properties.
    tabled: Vec<(Part, Numbering)>,
    features: Vec<FeatureMap>,
    instance: Option<usize>,
    primitives: u32,
}

#[derive(FromPyObject)]
enum Clip {
    Index(i64),
    Name(String),
}

#[pymethods]
impl Model {
    #[new]
    fn new(py: Python, path: PathBuf, clip: Option<Clip>, seconds: f64, cull: bool) -> PyResult<Self> {
        // A reader may use rayon, whose global pool has no threads in a forked child. So it gets a pool of its own.
        py.detach(|| {
            let pool = rayon::ThreadPoolBuilder::new().build().map_err(refused)?;
            pool.install(|| Self::load(&path, clip, seconds, cull))
        })
    }

    /// The properties and the feature ids of the objects that have any, by their places among the objects.
    fn annotations(&self) -> Vec<(usize, Vec<Property>, Vec<FeatureMap>)> {
        let annotated = self.objects.iter().enumerate().filter(|(_, it)| it.tabled.len() + it.features.len() > 0);
        annotated.map(|(place, it)| (place, Property::all_of(&it.tabled), it.features.clone())).collect()
    }
}

impl Model {
    fn load(path: &Path, clip: Option<Clip>, seconds: f64, cull: bool) -> PyResult<Self> {
        let model = raypick_io::load(path).map_err(refused)?;
        let moment = clip.map(|clip| find_clip(&model, &clip)).transpose()?.map(|clip| Moment { clip, seconds });
        let placed = ModelScene::new(&model, &model.pose(moment)).map_err(refused)?;
        let (mut objects, mut images) = (Vec::new(), FeatureImages::new(&model));
        for node in model.objects() {
            let mut pieces: Vec<_> = placed.handles(node).filter_map(|at| Some((at, placed.piece(at)?))).collect();
            pieces.sort_by_key(|(_, piece)| piece.instance);
            for (handle, piece) in pieces {
                let (Some(object), Some(transform)) = (placed.scene.get(handle), placed.scene.transform(handle)) else {
                    continue;
                };
                let (object, instance) = (plain(object, cull), piece.instance);
                let own =
                    objects.iter().rev().take_while(|it: &&ModelObject| (it.node, it.instance) == (node, instance));
                let fits = |it: &ModelObject| {
                    it.transform == transform
                        && discriminant(&it.pieces[0].0.geometry) == discriminant(&object.geometry)
                };
                let from_end = own.map(fits).position(|fits| fits).unwrap_or_else(|| {
                    let name = model.nodes[node].name.clone();
                    objects.push(ModelObject {
                        name,
                        node,
                        transform,
                        pieces: Vec::new(),
                        tabled: Vec::new(),
                        features: Vec::new(),
                        instance,
                        primitives: 0,
                    });
                    0
                });
                let (place, part) = (objects.len() - 1 - from_end, &model.parts_of(node)[piece.part]);
                let whole = &mut objects[place];
                let numbering = Numbering { first: whole.primitives, table: part.primitive_ids.clone() };
                whole.tabled.extend((!part.properties.is_empty()).then(|| (part.clone(), numbering.clone())));
                whole.features.extend(FeatureMap::of(part, whole.primitives, &mut images));
                whole.pieces.push((object, numbering));
                whole.primitives += part.primitive_count() as u32;
            }
        }
        let warnings = model.warnings.iter().chain(&placed.warnings).map(|text| raypick_io::printable(text));
        Ok(Self { objects, warnings: warnings.collect() })
    }
}

/// An object whose pose is in its vertices, so that those can be read and moved like any others. One that
/// the file calls unselectable is drawn, so it must be in depth images and stop rays.
fn plain(object: &Object, cull: bool) -> Object {
    let mut object = object.clone().with_layers(1);
    if let Geometry::Posed(posed) = &object.geometry {
        object.geometry = posed.to_mesh().into();
    }
    if cull { object } else { object.with_sides(Sides::Both) }
}

fn find_clip(model: &raypick_io::Model, wanted: &Clip) -> PyResult<usize> {
    let names: Vec<_> = model.clips.iter().map(|clip| &clip.name).collect();
    let (found, wanted) = match wanted {
        Clip::Index(index) => (usize::try_from(*index).ok().filter(|&index| index < names.len()), index.to_string()),
        Clip::Name(name) => (names.iter().position(|&own| own == name), format!("{name:?}")),
    };
    found.ok_or_else(|| refused(format!("there is no animation {wanted}; the file has {:.400}", format!("{names:?}"))))
}
