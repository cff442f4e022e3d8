//! The editor: all that a real program would have, but for its window and its renderer.

use std::collections::HashMap;
use std::time::Duration;

use raypick::interact::*;
use raypick::*;

/// The window's four quarters, in reading order. The flat ones show 20 pixels to a unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View {
    Free,
    Top,
    Front,
    Side,
}

/// The place of an object that has a parent.
#[derive(Clone, Copy)]
pub struct Node {
    pub world_from_parent: Matrix4,
    pub local: Trs,
}

/// Where some objects stood when a drag began.
struct Start {
    carried: Carried,
    nodes: Vec<(Handle, Node)>,
}

/// What it takes to undo one change.
enum Undo {
    Move(Start),
    Delete(Vec<Handle>),
    Sculpt(Heightfield),
}

pub struct Editor {
    pub scene: Scene,
    pub nodes: HashMap<Handle, Node>,
    pub selection: Vec<Handle>,
    /// Its steps serve the drags over surfaces too.
    pub gizmo: Gizmo,
    /// Whether a click on the ground raises it.
    pub sculpting: bool,
    /// The free camera's eye, what it looks at, and what it orbits and zooms around.
    pub eye: Vec3,
    target: Vec3,
    pub pivot: Vec3,
    ground: Handle,
    pointers: [Pointers; 4],
    drags: HashMap<PointerId, (Start, SurfaceDrag)>,
    gizmo_start: Option<Start>,
    history: Vec<Undo>,
}

impl Editor {
    pub fn new(scene: Scene, ground: Handle, nodes: HashMap<Handle, Node>) -> Self {
        let mut pointers: [Pointers; 4] = Default::default();
        pointers.iter_mut().for_each(|pointers| pointers.touch_radius = 12.0);
        pointers[View::Free as usize].gestures = true;
        Self {
            scene,
            nodes,
            selection: Vec::new(),
            gizmo: Gizmo::new(),
            sculpting: false,
            eye: Vec3::new(0.0, 12.0, 16.0),
            target: Vec3::ZERO,
            pivot: Vec3::ZERO,
            ground,
            pointers,
            drags: HashMap::new(),
            gizmo_start: None,
            history: Vec::new(),
        }
    }

    pub fn camera(&self, view: View) -> Result<Camera> {
        let (deep, flat) = (Lens::perspective(Angle::degrees(60)), Lens::orthographic(30));
        let quarter = |x, y| Viewport::new(800, 600).at(Pixel::physical(x, y));
        match view {
            View::Free => Camera::look_at(self.eye, self.target, Vec3::Y, deep, quarter(0, 0)),
            View::Top => Camera::look_at(Vec3::Y * 50.0, Vec3::ZERO, -Vec3::Z, flat, quarter(800, 0)),
            View::Front => Camera::look_at(Vec3::Z * 50.0, Vec3::ZERO, Vec3::Y, flat, quarter(0, 600)),
            View::Side => Camera::look_at(Vec3::X * -50.0, Vec3::ZERO, Vec3::Y, flat, quarter(800, 600)),
        }
    }

    /// Queues input. Pens are VR controllers here, and the headset shows the free view.
    pub fn push(&mut self, input: Input, time: Duration) {
        let views = if let Some(PointerId::Pen(_)) = input.pointer() { 1 } else { 4 };
        self.pointers[..views].iter_mut().for_each(|pointers| pointers.push(input, time));
    }

    /// Runs one frame, and gives its events for the rest of the user interface.
    pub fn update(&mut self) -> Result<Vec<Event>> {
        if let Some(&first) = self.selection.first() {
            match (self.nodes.get(&first), self.scene.transform(first)) {
                (Some(node), _) => self.gizmo.attach_in_parent(node.world_from_parent, node.local)?,
                (None, Some(world_from_local)) => self.gizmo.attach(world_from_local)?,
                (None, None) => self.gizmo.detach(),
            }
        }
        let mut all = Vec::new();
        for view in [View::Free, View::Top, View::Front, View::Side] {
            let camera = self.camera(view)?;
            let events = self.pointers[view as usize].update_with(&self.gizmo, &self.scene, &camera);
            for event in &events {
                self.use_gizmo(event, &camera)?;
                self.carry(event, &camera)?;
                self.choose(event, &camera)?;
                if view == View::Free {
                    self.navigate(event, &camera);
                }
            }
            all.extend(events);
        }
        Ok(all)
    }

    /// Deletes the selection, with the rest of its groups.
    pub fn delete(&mut self) -> Result<()> {
        self.cancel_drags()?;
        let doomed: Vec<_> = self.selection.iter().flat_map(|&handle| self.scene.members(handle)).collect();
        doomed.iter().try_for_each(|&handle| self.scene.shelve(handle))?;
        self.history.push(Undo::Delete(doomed));
        self.select(Vec::new());
        Ok(())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.cancel_drags()?;
        match self.history.pop() {
            Some(Undo::Move(start)) => self.apply(&start, Motion::NONE),
            Some(Undo::Delete(handles)) => handles.into_iter().try_for_each(|handle| self.scene.restore(handle)),
            Some(Undo::Sculpt(field)) => self.scene.modify(self.ground, |object| object.geometry = field.into()),
            None => Ok(()),
        }
    }

    /// Puts back what is being dragged. Once an object is shelved, it is too late for that.
    fn cancel_drags(&mut self) -> Result<()> {
        self.push(Input::CancelAll, Duration::ZERO);
        self.update().map(drop)
    }

    fn select(&mut self, selection: Vec<Handle>) {
        self.selection = selection;
        self.gizmo.detach();
    }

    fn movable(&self, target: Target) -> Option<Handle> {
        target.object().filter(|&handle| handle != self.ground)
    }

    /// A click selects or sculpts, and a drag from the ground or the sky selects what its box contains.
    fn choose(&mut self, event: &Event, camera: &Camera) -> Result<()> {
        match (event.kind, event.hit) {
            _ if matches!(event.target, Target::Gizmo(_)) => {}
            (EventKind::Click(Button::Primary), Some(hit)) if self.sculpting => self.raise(hit.point)?,
            (EventKind::Click(Button::Primary), _) => self.select(Vec::from_iter(self.movable(event.target))),
            (EventKind::DragEnd(grab), _) if grab.button == Button::Primary && self.movable(grab.target).is_none() => {
                let region = Region::rectangle(grab.pixel, event.pixel)?.with_coverage(Coverage::Contained);
                self.select(self.scene.query(Options::new().excluding(&[self.ground])).select(camera, &region));
            }
            _ => {}
        }
        Ok(())
    }

    /// Lifts the ground's vertices by one unit, within a brush around a point.
    fn raise(&mut self, center: Vec3) -> Result<()> {
        let before = self.scene.heightfield(self.ground)?.clone();
        let touched = self.scene.overlapping_vertices(&Volume::sphere(center, 1.2)?);
        for Selected { indices, .. } in touched.iter().filter(|found| found.object == self.ground) {
            let heights: Vec<_> = indices.iter().map(|&vertex| before.heights()[vertex as usize] + 1.0).collect();
            self.scene.set_heights_at(self.ground, indices, heights)?;
        }
        self.history.push(Undo::Sculpt(before));
        Ok(())
    }

    /// A dragged object slides over what is drawn, and keeps clear of it. Only one hand holds it at a time.
    fn carry(&mut self, event: &Event, camera: &Camera) -> Result<()> {
        if let (EventKind::DragStart(grab), Some(handle)) = (event.kind, self.movable(event.target))
            && grab.button == Button::Primary
            && !self.drags.values().any(|(start, _)| start.carried.objects().contains(&handle))
        {
            let start = self.remember(&[handle]);
            let drag = SurfaceDrag::new(start.carried.objects(), camera, grab.aim, start.carried.foot(Vec3::Y)?)?;
            let drag = drag.with_steps(self.gizmo.steps).with_grid().keeping_clear(&self.scene)?;
            self.drags.insert(event.pointer, (start, drag));
        }
        let Some((start, mut drag)) = self.drags.remove(&event.pointer) else { return Ok(()) };
        if let EventKind::Drag(_) = event.kind {
            self.apply(&start, drag.follow(&self.scene, camera, event.aim))?;
        }
        match event.kind {
            EventKind::DragEnd(_) => self.history.push(Undo::Move(start)),
            EventKind::Cancel(_) => self.apply(&start, Motion::NONE)?,
            _ => _ = self.drags.insert(event.pointer, (start, drag)),
        }
        Ok(())
    }

    fn use_gizmo(&mut self, event: &Event, camera: &Camera) -> Result<()> {
        let Some(edit) = self.gizmo.respond(event, camera) else { return Ok(()) };
        let start = self.gizmo_start.take().unwrap_or_else(|| self.remember(&self.selection));
        self.apply(&start, edit.motion)?;
        match edit.phase {
            Phase::Start | Phase::Change => self.gizmo_start = Some(start),
            Phase::Finish => self.history.push(Undo::Move(start)),
            Phase::Cancel => {}
        }
        Ok(())
    }

    /// The secondary button and a pair of fingers set the pivot, and a pinch zooms toward it.
    fn navigate(&mut self, event: &Event, camera: &Camera) {
        let starts = match event.kind {
            EventKind::Gesture(gesture) => gesture.phase == Phase::Start,
            kind => kind == EventKind::Press(Button::Secondary),
        };
        if starts && let Some(hit) = self.scene.pick_drawn(camera, event.pixel) {
            self.pivot = hit.point;
        }
        if let EventKind::Gesture(gesture) = event.kind {
            self.move_camera(Motion::scaling(self.pivot, 1.0 / gesture.since_last.pinch));
        }
    }

    pub fn orbit(&mut self, angle: Angle) {
        self.move_camera(Motion::turning(self.pivot, Vec3::Y, angle));
    }

    fn move_camera(&mut self, motion: Motion) {
        (self.eye, self.target) = (motion.apply_to_point(self.eye), motion.apply_to_point(self.target));
    }

    fn remember(&self, handles: &[Handle]) -> Start {
        let carried = Carried::new(&self.scene, handles);
        let nodes = carried.objects().iter().filter_map(|handle| Some((*handle, *self.nodes.get(handle)?))).collect();
        Start { carried, nodes }
    }

    /// Puts objects where a motion takes them from their start. Children move within their parents, with no shear.
    fn apply(&mut self, start: &Start, motion: Motion) -> Result<()> {
        self.scene.set_transforms(&start.carried.moved_by(motion, &self.scene))?;
        for &(handle, node) in &start.nodes {
            let local = motion.apply_to_trs(node.world_from_parent, node.local)?;
            self.scene.set_transform(handle, node.world_from_parent * local.to_matrix())?;
            self.nodes.insert(handle, Node { local, ..node });
        }
        Ok(())
    }
}
