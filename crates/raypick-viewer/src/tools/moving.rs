//! Moving the selection, by dragging one of its objects or the gizmo.

use raypick::draw::Drawing;
use raypick::interact::{
    Constraint, Drag, Edit, Event, EventKind, Gizmo, GizmoMode, GizmoPart, GizmoSpace, Grab, Motion, Phase, Steps,
};
use raypick::{Angle, Camera, Handle, Matrix4, Options, Pixel, Snap, SnapKind, Snapping, Vec3};

use super::{Stage, Tool, marker};
use crate::document::Combine;
use crate::math::dmat4;

/// A step of the gizmo is the power of ten that is at least this many logical pixels long.
const LEAST_STEP: f64 = 6.0;

#[derive(Default)]
pub struct Moving {
    pub gizmo: Gizmo,
    pub snaps: bool,
    /// Where the gizmo stood before its present drag.
    stand: Matrix4,
    /// The drag of an object itself, and the point of it that snaps.
    free: Option<(Drag, Vec3)>,
    /// What moves, and so is not snapped to.
    carried: Vec<Handle>,
    snapped: Option<Snap>,
}

impl Moving {
    /// Stands the gizmo in the middle of the selection, with the axes of its first object.
    pub fn place_gizmo(&mut self, stage: &Stage<'_>, tool: Tool, space: GizmoSpace) {
        let distance = 10f64.powf((LEAST_STEP * stage.camera.pixel_size_at(self.stand.translation())).log10().ceil());
        let steps = Steps { distance, angle: Angle::degrees(15.0), factor: 0.1 };
        self.gizmo.steps = if stage.modifiers.command { steps } else { Steps::NONE };
        if self.gizmo.held().is_some() {
            return;
        }
        self.gizmo.detach();
        self.gizmo.space = space;
        self.gizmo.mode = match tool {
            Tool::Move => GizmoMode::Move,
            Tool::Rotate => GizmoMode::Rotate,
            Tool::Scale => GizmoMode::Scale,
            Tool::Box | Tool::Lasso | Tool::Measure(_) => return,
        };
        if let Some(&first) = stage.document.selection().first().filter(|_| self.free.is_none()) {
            let (mut columns, Vec3 { x, y, z }) =
                (stage.document.pose().world_from_node[first].to_columns(), stage.document.selection_bounds().center());
            columns[3] = [x, y, z, 1.0];
            self.stand = Matrix4::from_columns(columns);
            // A selection with no vertices has no middle, and gets no gizmo.
            self.gizmo.attach(self.stand).ok();
        }
    }

    /// Starts to drag the pressed object, with the rest of the selection if it is selected.
    pub fn take_object(&mut self, grab: Grab, stage: &mut Stage<'_>) {
        let Some(hit) = grab.hit else { return };
        let Ok(drag) = Drag::new(Constraint::ViewPlane, stage.camera, grab.pixel, hit.point) else { return };
        if !stage.document.selection().contains(&(hit.id as usize)) {
            stage.document.select([hit.id as usize], Combine::of_click(stage.modifiers));
        }
        let own = self.snaps.then(|| stage.document.scene().snap(stage.camera, grab.pixel, Snapping::new())).flatten();
        let own = own.filter(|snap| stage.document.selection().contains(&(snap.id as usize)));
        self.free = Some((drag, own.map_or(hit.point, |snap| snap.point)));
        self.hold(stage);
    }

    pub fn respond(&mut self, event: &Event, stage: &mut Stage<'_>) {
        let edit = self.gizmo.respond(event, stage.camera);
        let motion = match (event.kind, edit, self.free) {
            (_, Some(Edit { phase: Phase::Start, .. }), _) => return self.hold(stage),
            (EventKind::Drag(_), Some(edit), _) => self.align(edit, event.pixel, stage).unwrap_or(edit.motion),
            (EventKind::Drag(_), _, Some((mut drag, anchor))) => {
                let motion = drag.follow(stage.camera, event.pixel);
                self.free = Some((drag, anchor));
                self.snap(event.pixel, Snapping::new(), stage).map_or(motion, |point| Motion::moving(point - anchor))
            }
            (EventKind::DragEnd(_) | EventKind::Cancel(_), ..) => {
                (self.free, self.snapped) = (None, None);
                if stage.document.layout().is_holding() {
                    let is_kept = matches!(event.kind, EventKind::DragEnd(_));
                    stage.document.edit(|layout| if is_kept { layout.release() } else { layout.cancel() });
                }
                return;
            }
            _ => return,
        };
        stage.document.carry(dmat4(motion.apply(Matrix4::IDENTITY)));
    }

    pub fn drawing(&self, camera: &Camera) -> Drawing {
        let mut drawing = self.gizmo.draw(camera);
        drawing.append(marker(self.snapped, camera));
        drawing
    }

    fn hold(&mut self, stage: &mut Stage<'_>) {
        self.carried = stage.document.hold_selection();
    }

    /// The point under the pointer, on something that stands still.
    fn snap(&mut self, pixel: Pixel, snapping: Snapping, stage: &Stage<'_>) -> Option<Vec3> {
        let still = stage.document.scene().query(Options::new().excluding(&self.carried));
        self.snapped = self.snaps.then(|| still.snap(stage.camera, pixel, snapping)).flatten();
        self.snapped.map(|snap| snap.point)
    }

    /// Brings the gizmo level with a corner or midpoint under the pointer, as far as its handle lets it move.
    fn align(&mut self, edit: Edit, pixel: Pixel, stage: &Stage<'_>) -> Option<Motion> {
        let axis = match edit.part {
            GizmoPart::Move(axis) | GizmoPart::MoveAcross(axis) => [Vec3::X, Vec3::Y, Vec3::Z][axis as usize],
            GizmoPart::MoveInView => Vec3::ZERO,
            _ => return None,
        };
        let axis = if self.gizmo.space == GizmoSpace::Local {
            self.stand.transform_vector(axis).normalized().unwrap_or(axis)
        } else {
            axis
        };
        let corners = Snapping::new().with_kinds(&[SnapKind::Vertex, SnapKind::Midpoint]);
        let offset = self.snap(pixel, corners, stage)? - self.stand.translation();
        let along = axis * offset.dot(axis);
        let motion = Motion::moving(if matches!(edit.part, GizmoPart::Move(_)) { along } else { offset - along });
        self.gizmo.attach(motion.apply(self.stand)).ok().map(|()| motion)
    }
}
