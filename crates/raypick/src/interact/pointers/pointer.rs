//! One pointer's state machine.
//!
//! Moves only take note. [`Pointer::settle`] picks and reports, before each change of a button and at the end of an
//! update, so a burst of moves costs one pick.

use super::clicks::Stamp;
use super::stage::{Sight, Stage};
use super::{Button, Event, EventKind, Grab, PointerId, Target, Thresholds};
use crate::camera::Pixel;
use crate::interact::Aim;
use crate::query::Hit;

#[derive(Clone, Debug)]
pub(super) struct Pointer {
    id: PointerId,
    aim: Aim,
    /// Where the camera shows its aim.
    pub pixel: Pixel,
    in_window: bool,
    pub over_ui: bool,
    /// Whether `aim` has changed since the last report.
    moved: bool,
    state: State,
    /// When the button of its [`grab`](Self::grab) went down.
    pub pressed: Stamp,
    /// The target of the `Enter` that has had no `Leave`.
    pub hovered: Option<Target>,
    pub hit: Option<Hit>,
    drop_hit: Option<Hit>,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Idle,
    /// A button went down elsewhere, as on a slider. Nothing is hovered until it comes up.
    Blocked(Button),
    /// A finger that a gesture has taken. It hovers nothing until it lifts, even if the gesture has ended.
    Gesturing,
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
        let pixel = Pixel::Physical([0.0; 2]);
        let (aim, state, pressed) = (Aim::Pixel(pixel), State::Idle, Stamp::default());
        let (in_window, over_ui, moved, hovered, hit, drop_hit) = (false, false, false, None, None, None);
        Self { id, aim, pixel, in_window, over_ui, moved, state, pressed, hovered, hit, drop_hit }
    }

    /// The press that has captured it.
    pub fn grab(&self) -> Option<Grab> {
        match self.state {
            State::Idle | State::Blocked(_) | State::Gesturing => None,
            State::Pressed(grab) | State::Strayed(grab) | State::Dragging(grab) => Some(grab),
        }
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.state, State::Dragging(_))
    }

    /// Whether a settled pointer has nothing to remember.
    pub fn is_gone(&self) -> bool {
        !self.in_window && !self.over_ui && matches!(self.state, State::Idle)
    }

    /// The button that is down without having pressed anything.
    fn idle_button(&self) -> Option<Button> {
        match self.state {
            State::Blocked(button) => Some(button),
            State::Gesturing => Some(Button::Primary),
            _ => None,
        }
    }

    fn is_finger(&self) -> bool {
        matches!(self.id, PointerId::Touch(_)) && self.in_window && !self.aim.is_ray()
    }

    /// Whether it is a finger that has landed in the scene, and is still down.
    pub fn is_touching(&self) -> bool {
        let is_pressed = self.grab().is_some_and(|grab| grab.button == Button::Primary);
        self.is_finger() && (is_pressed || matches!(self.state, State::Gesturing))
    }

    /// Whether it is a finger that would land in the scene.
    pub fn can_touch(&self, stage: &Stage) -> bool {
        self.is_finger() && !self.over_ui && self.aim.is_in(stage.camera)
    }

    /// Cancels its press and ends its hover.
    pub fn give_to_gesture(&mut self, round: &mut Round) {
        self.cancel(round);
        self.state = State::Gesturing;
        self.settle(round);
    }

    pub fn move_to(&mut self, aim: Aim, thresholds: &Thresholds, round: &mut Round) {
        let camera = round.stage.camera;
        let pixel = aim.pixel(None, camera);
        if !aim.is_ray() && !camera.viewport().physical(pixel).iter().all(|coordinate| coordinate.is_finite()) {
            return;
        }
        if self.grab().is_some_and(|grab| grab.aim.is_ray() != aim.is_ray()) {
            self.cancel(round);
        }
        self.moved |= aim != self.aim || !self.in_window;
        (self.aim, self.pixel, self.in_window) = (aim, pixel, true);
        if let State::Pressed(grab) = self.state
            && thresholds.has_strayed(self.id, &grab, aim, camera.viewport())
        {
            self.state = State::Strayed(grab);
        }
    }

    /// A drag follows a camera that moves under a still pointer, and a drag of the gizmo follows its steps.
    pub fn see_changes(&mut self, of_camera: bool, of_steps: bool) {
        if let State::Dragging(grab) = self.state {
            self.moved |= of_camera || (of_steps && matches!(grab.target, Target::Gizmo(_)));
        }
    }

    pub fn leave(&mut self) {
        (self.in_window, self.over_ui) = (false, false);
        // A mouse or a pen takes its button along, but a finger that has lifted holds nothing.
        if let (PointerId::Touch(_), State::Blocked(_) | State::Gesturing) = (self.id, self.state) {
            self.state = State::Idle;
        }
    }

    pub fn press(&mut self, button: Button, stamp: Stamp, round: &mut Round) {
        if self.idle_button().is_some_and(|held| held != button) {
            if matches!(self.state, State::Blocked(_)) {
                self.report(EventKind::Blocked(button), Target::Background, round);
            }
            return;
        }
        // The same button again means that its release was lost. Another button aborts, and does nothing else.
        let held = self.grab();
        self.cancel(round);
        if held.is_some_and(|grab| grab.button != button) {
            return;
        }
        if let Some(Sight { target, hit, point }) = self.settle(round) {
            self.state = State::Pressed(Grab { button, target, aim: self.aim, pixel: self.pixel, hit, point });
            self.pressed = stamp;
            self.report(EventKind::Press(button), target, round);
        } else if self.in_window {
            self.state = State::Blocked(button);
            self.report(EventKind::Blocked(button), Target::Background, round);
        }
    }

    /// Returns the `Click` event and its press, if this release makes one.
    pub fn release(&mut self, button: Button, round: &mut Round) -> Option<(Event, Grab)> {
        if self.idle_button() == Some(button) {
            self.state = State::Idle;
        }
        self.grab().filter(|grab| grab.button == button)?;
        let sight = self.settle(round);
        // Settling cancels a press whose target has gone.
        let (grab, dragged) = (self.grab()?, self.is_dragging());
        self.state = State::Idle;
        self.report(EventKind::Release(button), grab.target, round);
        if dragged {
            if let Some(hit) = self.drop_hit {
                let drop = self.event(EventKind::Drop(grab), round.stage.target_of(hit));
                round.events.push(Event { hit: Some(hit), ..drop });
            }
            self.report(EventKind::DragEnd(grab), grab.target, round);
            return None;
        }
        let mut click = self.event(EventKind::Click(button), grab.target);
        if sight.is_none_or(|sight| sight.target != grab.target) {
            (click.aim, click.pixel, click.hit) = (grab.aim, grab.pixel, grab.hit);
        }
        round.events.push(click);
        Some((click, grab))
    }

    pub fn cancel(&mut self, round: &mut Round) {
        if let Some(grab) = self.grab() {
            self.look(&round.stage);
            self.report(EventKind::Cancel(grab), grab.target, round);
        }
        self.state = State::Idle;
    }

    /// Picks, and reports what has changed. `None` if the scene does not have the pointer.
    pub fn settle(&mut self, round: &mut Round) -> Option<Sight> {
        if self.grab().is_some_and(|grab| !round.stage.has(grab.target)) {
            self.cancel(round);
        }
        let (last_hit, moved) = (self.hit, std::mem::take(&mut self.moved));
        let sight = self.look(&round.stage);
        match self.state {
            State::Idle | State::Blocked(_) | State::Gesturing => {
                self.hover(sight.map(|sight| sight.target).filter(|&target| target != Target::Background), round);
                if let Some(sight) = sight.filter(|_| moved || self.hit != last_hit) {
                    self.report(EventKind::Move, sight.target, round);
                }
            }
            State::Strayed(grab) => {
                self.state = State::Dragging(grab);
                self.report(EventKind::DragStart(grab), grab.target, round);
                self.report(EventKind::Drag(grab), grab.target, round);
            }
            State::Dragging(grab) if moved => self.report(EventKind::Drag(grab), grab.target, round),
            State::Pressed(_) | State::Dragging(_) => {}
        }
        sight
    }

    /// Brings `pixel`, `hit` and `drop_hit` up to date.
    fn look(&mut self, stage: &Stage) -> Option<Sight> {
        let free = self.in_window && !self.over_ui && self.idle_button().is_none();
        let sight = free.then(|| stage.look(self.id, self.aim)).flatten();
        let dragged = match self.state {
            State::Strayed(grab) | State::Dragging(grab) => grab.target.object(),
            _ => None,
        };
        self.pixel = self.aim.pixel(sight.and_then(|sight| sight.point), stage.camera);
        self.hit = sight.and_then(|sight| sight.hit);
        self.drop_hit = sight.zip(dragged).and_then(|(sight, dragged)| {
            sight
                .hit
                .filter(|hit| !stage.is_on(hit, dragged))
                .or_else(|| stage.look_through(dragged, self.id, self.aim))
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
        let Self { id: pointer, aim, pixel, hit, drop_hit, .. } = *self;
        Event { kind, pointer, target, aim, pixel, hit, drop_hit }
    }
}
