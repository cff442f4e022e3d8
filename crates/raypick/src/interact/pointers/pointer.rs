//! One pointer's state machine.
//!
//! Moves only take note. [`Pointer::settle`] picks and reports, before each change of a button and at the end of an
//! update, so a burst of moves costs one pick.

use super::clicks::Stamp;
use super::stage::{Sight, Stage};
use super::{Button, Event, EventKind, Grab, PointerId, Target, Thresholds};
use crate::camera::Pixel;
use crate::query::Hit;

#[derive(Clone, Debug)]
pub(super) struct Pointer {
    id: PointerId,
    pixel: Pixel,
    in_window: bool,
    pub over_ui: bool,
    /// Whether `pixel` has changed since the last report.
    moved: bool,
    gesture: Gesture,
    /// When the button of its [`grab`](Self::grab) went down.
    pub pressed: Stamp,
    /// The target of the `Enter` that has had no `Leave`.
    pub hovered: Option<Target>,
    pub hit: Option<Hit>,
    drop_hit: Option<Hit>,
}

#[derive(Clone, Copy, Debug)]
enum Gesture {
    Idle,
    /// A button went down elsewhere, as on a slider. Nothing is hovered until it comes up.
    Blocked(Button),
    Pressed(Grab),
    /// It has gone too far for a click, and its drag has yet to be reported.
    Strayed(Grab),
    Dragging(Grab),
}

/// One update's surroundings, and its events so far.
pub(super) struct Round<'a> {
    pub stage: Stage<'a>,
    pub events: Vec<Event>,
}

impl Pointer {
    pub fn new(id: PointerId) -> Self {
        let (pixel, gesture) = (Pixel::Physical([0.0; 2]), Gesture::Idle);
        let (pressed, hovered, hit, drop_hit) = (Stamp::default(), None, None, None);
        Self { id, pixel, in_window: false, over_ui: false, moved: false, gesture, pressed, hovered, hit, drop_hit }
    }

    /// The press that has captured it.
    pub fn grab(&self) -> Option<Grab> {
        match self.gesture {
            Gesture::Idle | Gesture::Blocked(_) => None,
            Gesture::Pressed(grab) | Gesture::Strayed(grab) | Gesture::Dragging(grab) => Some(grab),
        }
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture, Gesture::Dragging(_))
    }

    /// Whether a settled pointer has nothing to remember.
    pub fn is_gone(&self) -> bool {
        !self.in_window && !self.over_ui && matches!(self.gesture, Gesture::Idle)
    }

    pub fn move_to(&mut self, pixel: Pixel, stage: &Stage, thresholds: &Thresholds) {
        if !stage.camera.viewport().physical(pixel).iter().all(|coordinate| coordinate.is_finite()) {
            return;
        }
        self.moved |= pixel != self.pixel || !self.in_window;
        (self.pixel, self.in_window) = (pixel, true);
        if let Gesture::Pressed(grab) = self.gesture
            && stage.gap(grab.pixel, pixel) > thresholds.slack(self.id, grab.target)
        {
            self.gesture = Gesture::Strayed(grab);
        }
    }

    /// A drag follows a camera that moves under a still pointer, and a drag of the gizmo follows its steps.
    pub fn see_changes(&mut self, of_camera: bool, of_steps: bool) {
        if let Gesture::Dragging(grab) = self.gesture {
            self.moved |= of_camera || (of_steps && matches!(grab.target, Target::Gizmo(_)));
        }
    }

    pub fn leave(&mut self) {
        (self.in_window, self.over_ui) = (false, false);
        // A mouse or a pen takes its button along, but a finger that has lifted holds nothing.
        if let (PointerId::Touch(_), Gesture::Blocked(_)) = (self.id, self.gesture) {
            self.gesture = Gesture::Idle;
        }
    }

    pub fn press(&mut self, button: Button, stamp: Stamp, round: &mut Round) {
        if matches!(self.gesture, Gesture::Blocked(held) if held != button) {
            return self.report(EventKind::Blocked(button), Target::Background, round);
        }
        // The same button again means that its release was lost. Another button aborts, and does nothing else.
        let held = self.grab();
        self.cancel(round);
        if held.is_some_and(|grab| grab.button != button) {
            return;
        }
        if let Some(Sight { target, hit, point }) = self.settle(round) {
            self.gesture = Gesture::Pressed(Grab { button, target, pixel: self.pixel, hit, point });
            self.pressed = stamp;
            self.report(EventKind::Press(button), target, round);
        } else if self.in_window {
            self.gesture = Gesture::Blocked(button);
            self.report(EventKind::Blocked(button), Target::Background, round);
        }
    }

    /// Returns the `Click` event and its press, if this release makes one.
    pub fn release(&mut self, button: Button, round: &mut Round) -> Option<(Event, Grab)> {
        if matches!(self.gesture, Gesture::Blocked(held) if held == button) {
            self.gesture = Gesture::Idle;
        }
        self.grab().filter(|grab| grab.button == button)?;
        let sight = self.settle(round);
        // Settling cancels a press whose target has gone.
        let (grab, dragged) = (self.grab()?, self.is_dragging());
        self.gesture = Gesture::Idle;
        self.report(EventKind::Release(button), grab.target, round);
        if dragged {
            if let Some(hit) = self.drop_hit {
                round.events.push(Event { hit: Some(hit), ..self.event(EventKind::Drop(grab), hit.into()) });
            }
            self.report(EventKind::DragEnd(grab), grab.target, round);
            return None;
        }
        let mut click = self.event(EventKind::Click(button), grab.target);
        if sight.is_none_or(|sight| sight.target != grab.target) {
            (click.pixel, click.hit) = (grab.pixel, grab.hit);
        }
        round.events.push(click);
        Some((click, grab))
    }

    pub fn cancel(&mut self, round: &mut Round) {
        if let Some(grab) = self.grab() {
            self.look(&round.stage);
            self.report(EventKind::Cancel(grab), grab.target, round);
        }
        self.gesture = Gesture::Idle;
    }

    /// Picks, and reports what has changed. `None` if the scene does not have the pointer.
    pub fn settle(&mut self, round: &mut Round) -> Option<Sight> {
        if self.grab().is_some_and(|grab| !round.stage.has(grab.target)) {
            self.cancel(round);
        }
        let (last_hit, moved) = (self.hit, std::mem::take(&mut self.moved));
        let sight = self.look(&round.stage);
        match self.gesture {
            Gesture::Idle | Gesture::Blocked(_) => {
                self.hover(sight.map(|sight| sight.target).filter(|&target| target != Target::Background), round);
                if let Some(sight) = sight.filter(|_| moved || self.hit != last_hit) {
                    self.report(EventKind::Move, sight.target, round);
                }
            }
            Gesture::Strayed(grab) => {
                self.gesture = Gesture::Dragging(grab);
                self.report(EventKind::DragStart(grab), grab.target, round);
                self.report(EventKind::Drag(grab), grab.target, round);
            }
            Gesture::Dragging(grab) if moved => self.report(EventKind::Drag(grab), grab.target, round),
            Gesture::Pressed(_) | Gesture::Dragging(_) => {}
        }
        sight
    }

    /// Brings `hit` and `drop_hit` up to date.
    fn look(&mut self, stage: &Stage) -> Option<Sight> {
        let free = self.in_window && !self.over_ui && !matches!(self.gesture, Gesture::Blocked(_));
        let sight = free.then(|| stage.look(self.pixel)).flatten();
        let dragged = match self.gesture {
            Gesture::Strayed(grab) | Gesture::Dragging(grab) => grab.target.object(),
            _ => None,
        };
        self.hit = sight.and_then(|sight| sight.hit);
        self.drop_hit = sight.zip(dragged).and_then(|(sight, dragged)| {
            sight.hit.filter(|hit| hit.object != dragged).or_else(|| stage.look_through(dragged, self.pixel))
        });
        sight
    }

    fn hover(&mut self, target: Option<Target>, round: &mut Round) {
        let previous = std::mem::replace(&mut self.hovered, target);
        if previous != target {
            round.events.extend(previous.map(|previous| self.event(EventKind::Leave, previous)));
            round.events.extend(target.map(|target| self.event(EventKind::Enter, target)));
        }
    }

    fn report(&self, kind: EventKind, target: Target, round: &mut Round) {
        round.events.push(self.event(kind, target));
    }

    fn event(&self, kind: EventKind, target: Target) -> Event {
        Event { kind, pointer: self.id, target, pixel: self.pixel, hit: self.hit, drop_hit: self.drop_hit }
    }
}
