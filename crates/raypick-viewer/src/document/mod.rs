//! The open model, with all that the user has done to it.
//!
//! Every change goes through [`Document`], which keeps the scene that is picked and the model that is drawn in step.

mod anchor;
mod carrying;
mod display;
mod export;
mod extent;
mod figure;
mod layout;
mod markup;
mod masking;
mod merge;
mod notes;
mod open;
mod outputs;
mod primitives;
mod selection;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use raypick::detective::Replay;
use raypick::{Aabb, Handle, Hit, Plane, Scene, Sides};
use raypick_io::{Location, Model, ModelScene, Moment, Original, Pose};

pub(crate) use self::anchor::Anchor;
pub(crate) use self::extent::Census;
pub use self::figure::Figure;
pub(crate) use self::figure::Gauge;
pub(crate) use self::layout::Layout;
use self::markup::Markup;
pub(crate) use self::notes::Note;
pub(crate) use self::outputs::{Output, Saver};
use self::primitives::Primitives;
pub(crate) use self::selection::Combine;
use crate::render::{Cut, Gpu, GpuModel};
use crate::{Error, playground, text};

const MOST_WARNINGS: usize = 100;

/// The open model. An object is named by the index of its node, which is also the id of its hits.
pub struct Document {
    name: String,
    model: Arc<Model>,
    /// The same without its hidden points and faces, which is what is picked and drawn.
    masked: Arc<Model>,
    /// The file that a save patches, if the model is one glTF file.
    original: Option<Arc<Original>>,
    scene_file: Option<PathBuf>,
    notes_file: Option<PathBuf>,
    saved_notes: Vec<Note>,
    is_playground: bool,
    /// The pick of a capture, until the detective takes it.
    pub(crate) replay: Option<Replay>,
    objects: Vec<usize>,
    /// How many primitives it has of each kind.
    pub(crate) census: Census,
    gpu: Gpu,
    cuts: Vec<Cut>,

    layout: Layout,
    moment: Option<Moment>,
    markup: Markup,
    selection: BTreeSet<usize>,
    selected_primitives: Primitives,
    /// Goes up whenever the selected or the hidden objects may have changed.
    pub(crate) revision: u64,
    /// The tight box around the selection, once it has been asked for.
    selection_box: OnceLock<Aabb>,

    /// What is two-sided only while back faces are drawn.
    one_sided: Option<Vec<Handle>>,
    /// Whether the scene's closed objects have been capped.
    knows_solids: bool,

    pose: Pose,
    placed: ModelScene,
    on_gpu: GpuModel,
    bounds: Aabb,
    /// Why the last pose could not be picked, until that has been shown.
    pub(crate) problem: Option<Error>,
}

impl Document {
    pub(crate) fn new(gpu: &Gpu, name: String, model: Model) -> Result<Self, Error> {
        Self::cut(gpu, name, model, &[])
    }

    /// A document whose first nodes have section planes of their own.
    pub(crate) fn cut(gpu: &Gpu, name: String, model: Model, cuts: &[Cut]) -> Result<Self, Error> {
        let (pose, objects) = (model.pose(None), model.objects());
        let (placed, model) = (place(&model, &pose, cuts)?, Arc::new(model));
        Ok(Self {
            name,
            original: None,
            scene_file: None,
            notes_file: None,
            saved_notes: Vec::new(),
            is_playground: false,
            replay: None,
            census: extent::census_of(&model, &objects),
            gpu: gpu.clone(),
            cuts: cuts.to_vec(),
            objects,
            layout: Layout::default(),
            moment: None,
            markup: Markup::default(),
            selected_primitives: Primitives::default(),
            revision: 0,
            selection: BTreeSet::new(),
            selection_box: OnceLock::new(),
            one_sided: None,
            // A capture says for itself what is capped.
            knows_solids: !cuts.is_empty(),
            on_gpu: GpuModel::cut(gpu, &model, &pose, cuts)?,
            bounds: bounds_of(&placed.scene, placed.scene.iter().map(|(handle, _)| handle)),
            placed,
            pose,
            masked: model.clone(),
            model,
            problem: None,
        })
    }

    pub(crate) fn playground(gpu: &Gpu) -> Result<Self, Error> {
        Ok(Self { is_playground: true, ..Self::new(gpu, "Playground".to_owned(), playground::model())? })
    }

    /// What the title bar calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is the cube playground.
    pub fn is_playground(&self) -> bool {
        self.is_playground
    }

    /// The model as it was loaded.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Where its nodes are now. Those that the user hid are hidden in it too.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// What is picked.
    pub fn scene(&self) -> &Scene {
        &self.placed.scene
    }

    /// The objects, in rising order.
    pub fn objects(&self) -> &[usize] {
        &self.objects
    }

    /// The selected objects.
    pub fn selection(&self) -> &BTreeSet<usize> {
        &self.selection
    }

    /// The objects that the user hid, which are neither drawn nor picked.
    pub fn hidden(&self) -> &BTreeSet<usize> {
        &self.markup.hidden
    }

    /// The time in a clip that is shown; none for the file's own pose.
    pub fn moment(&self) -> Option<Moment> {
        self.moment
    }

    /// A box around everything, which may be loose.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The objects that neither the user nor the file hides.
    pub(crate) fn shown(&self) -> impl Iterator<Item = usize> {
        self.objects.iter().copied().filter(|object| !self.pose.hidden.contains(object))
    }

    pub(crate) fn name_of(&self, object: usize) -> &str {
        &self.model.nodes[object].name
    }

    pub(crate) fn placed(&self) -> &ModelScene {
        &self.placed
    }

    pub(crate) fn on_gpu(&self) -> &GpuModel {
        &self.on_gpu
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn locate(&self, hit: &Hit) -> Option<Location> {
        self.placed.locate(&self.model, hit)
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.model.warnings.iter().chain(self.on_gpu.warnings()).take(MOST_WARNINGS).cloned().collect()
    }

    pub(crate) fn set_section(&mut self, plane: Option<Plane>) {
        self.placed.scene.set_sections(plane);
    }

    /// Makes every object two-sided for as long as back faces are drawn.
    pub(crate) fn pick_back_faces(&mut self, are_drawn: bool) {
        if are_drawn == self.one_sided.is_some() {
            return;
        }
        let scene = &mut self.placed.scene;
        let handles = self.one_sided.take().unwrap_or_else(|| {
            scene.iter().filter(|(_, object)| object.sides == Sides::Front).map(|(handle, _)| handle).collect()
        });
        let sides = if are_drawn { Sides::Both } else { Sides::Front };
        let changed = handles.iter().try_for_each(|&handle| scene.modify(handle, |object| object.sides = sides));
        self.problem = changed.err().map(Error::from);
        self.one_sided = are_drawn.then_some(handles);
    }

    pub(crate) fn set_moment(&mut self, moment: Option<Moment>) {
        if std::mem::replace(&mut self.moment, moment) != moment {
            self.follow_layout();
        }
    }

    /// Starts a move of the selection, which [`carry`](Self::carry) carries on. It gives all that will move.
    pub(crate) fn hold_selection(&mut self) -> Vec<Handle> {
        let (carried, stuck) = self.layout.hold(&self.model, &self.pose, &self.selection);
        self.problem = stuck.map(|node| Error::Immovable(text::name(self.name_of(node))));
        carried.into_iter().flat_map(|node| self.placed.handles(node)).collect()
    }

    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Layout)) {
        change(&mut self.layout);
        self.follow_layout();
    }

    fn follow_layout(&mut self) {
        self.selection_box.take();
        self.pose = self.model.moved_pose(self.moment, self.layout.moves());
        self.pose.hidden.extend(&*self.markup.hidden);
        self.problem = self.placed.set_pose(&self.masked, &self.pose).err().map(Error::from).or(self.problem.take());
        self.on_gpu.set_pose(&self.model, &self.pose, &self.markup.hidden);
        self.bounds = bounds_of(self.scene(), self.scene().iter().map(|(handle, _)| handle));
    }
}

/// The scene to pick in, whose first nodes have these cuts.
fn place(model: &Model, pose: &Pose, cuts: &[Cut]) -> Result<ModelScene, Error> {
    let mut placed = ModelScene::new(model, pose)?;
    for (node, Cut { planes, capped }) in cuts.iter().enumerate() {
        for handle in placed.handles(node).collect::<Vec<_>>() {
            placed.scene.modify(handle, |object| (object.sections, object.capped) = (planes.clone(), *capped))?;
        }
    }
    Ok(placed)
}

fn bounds_of(scene: &Scene, handles: impl Iterator<Item = Handle>) -> Aabb {
    handles.filter_map(|handle| scene.bounds(handle)).fold(Aabb::EMPTY, Aabb::union)
}
