//! A model file, loaded, posed and ready to be asked.

use std::path::{Path, PathBuf};

use raypick::Aabb;
use raypick_io::{Format, Model, ModelScene, Pose};

use crate::failure::Result;
use crate::flags::{PointFlags, PoseFlags};
use crate::output::{Progress, warn};

pub struct Opened {
    pub path: PathBuf,
    pub model: Model,
    pub pose: Pose,
    /// The id of each of its objects is an index into the model's nodes.
    pub placed: ModelScene,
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
        Ok(Self { path: path.to_owned(), model, pose, placed })
    }

    /// The file's name for the object with this id.
    pub fn name(&self, id: u64) -> &str {
        &self.model.nodes[id as usize].name
    }

    /// The glTF node of the object with this id; `None` in other formats.
    pub fn node(&self, id: u64) -> Option<u64> {
        (self.model.format == Format::Gltf).then_some(id)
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
