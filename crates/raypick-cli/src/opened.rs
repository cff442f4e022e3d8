//! A model file, loaded, posed and ready to be asked.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use raypick::Aabb;
use raypick_io::{Format, Model, ModelScene, Pose};

use crate::failure::Result;
use crate::flags::{PointFlags, PoseFlags};
use crate::output::{Progress, warn};

/// This many queries that scan a model take several times as long as building its indexes.
const WORTH_INDEXING: usize = 256;

pub struct Opened {
    pub path: PathBuf,
    pub model: Model,
    pub pose: Pose,
    /// The id of each of its objects is an index into the model's nodes.
    pub placed: ModelScene,
    /// The sum of all that [`prepare_for`](Self::prepare_for) has been given.
    queries: AtomicUsize,
}

impl Opened {
    /// Shows progress and warnings on standard error.
    pub fn new(path: &Path, pose: &PoseFlags) -> Result<Self> {
        Self::with_points(path, pose, &PointFlags::default())
    }

    /// The same for a command with a camera, to which points have a size.
    pub fn with_points(path: &Path, pose: &PoseFlags, points: &PointFlags) -> Result<Self> {
        let progress = Progress::of_loading(path);
        let mut model = raypick_io::load_with_progress(path, |done| progress.set_share(done.fraction))?;
        if let Some(pixels) = points.point_size {
            model.set_point_size(pixels);
        }
        let pose = model.pose(pose.moment(&model)?);
        let placed = ModelScene::new(&model, &pose)?;
        drop(progress);
        for warning in model.warnings.iter().chain(&placed.warnings) {
            warn(&format!("{}: {warning}", path.display()));
        }
        Ok(Self { path: path.to_owned(), model, pose, placed, queries: AtomicUsize::new(0) })
    }

    /// For queries of which the library has no batch: builds every index, on every core, once there have been enough.
    pub fn prepare_for(&self, queries: usize) {
        let before = self.queries.fetch_add(queries, Ordering::Relaxed);
        if before < WORTH_INDEXING && before + queries >= WORTH_INDEXING {
            self.placed.scene.prepare();
        }
    }

    /// The file's name for the object with this id.
    pub fn name(&self, id: u64) -> &str {
        &self.model.nodes[id as usize].name
    }

    /// The glTF node of the object with this id; `None` in other formats.
    pub fn node(&self, id: u64) -> Option<u64> {
        (self.model.format == Format::Gltf).then_some(id)
    }

    /// The names of the properties that a hit may have. It has all of them or none, as a file with any is one object.
    pub fn property_names(&self) -> Vec<&str> {
        let first = self.model.meshes.iter().flat_map(|mesh| &mesh.parts).next();
        first.iter().flat_map(|part| part.properties_of(0)).map(|(name, _)| name).collect()
    }

    /// The box around all that is drawn, as posed. It may visit every vertex.
    pub fn bounds(&self) -> Aabb {
        self.around_drawn(&self.placed.bounds(&self.model, &self.pose))
    }

    /// From a box for each node, the box around those that are drawn.
    pub fn around_drawn(&self, bounds: &[Aabb]) -> Aabb {
        let drawn = bounds.iter().enumerate().filter(|(node, _)| !self.pose.hidden.contains(node));
        drawn.fold(Aabb::EMPTY, |all, (_, &own)| all.union(own))
    }
}
