//! Two fingers that pinch, twist and pan.

use std::f64::consts::TAU;

use super::pointer::Round;
use super::{Event, EventKind, PointerId, Target};
use crate::camera::Pixel;
use crate::interact::drag::snap;
use crate::interact::{Aim, Phase};
use crate::math::Angle;

/// Fingers that are nearer than this many logical pixels count as this far apart, and do not twist.
const LEAST_SPAN: f64 = 1.0;

/// What two fingers are doing: see [`Pointers::gestures`](super::Pointers::gestures). The event's pixel is midway between
/// them, and its hit is what lies there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gesture {
    /// How far it has come. Each `Start` gets one `Finish` or `Cancel`.
    pub phase: Phase,
    /// The finger that landed first, which is the event's pointer, and the other.
    pub fingers: [PointerId; 2],
    /// The change since the start. In a `Cancel` it is none.
    pub since_start: FingerMotion,
    /// The change since its last event. In a `Cancel` it undoes all the others.
    pub since_last: FingerMotion,
}

/// How a pair of fingers has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FingerMotion {
    /// How many times as far apart they are. It is always positive.
    pub pinch: f64,
    /// How far they have turned, counter-clockwise on screen, with every whole turn.
    pub twist: Angle,
    /// How far their midpoint has gone right and down, in logical pixels.
    pub pan: [f64; 2],
}

impl FingerMotion {
    /// No change.
    pub const NONE: Self = Self { pinch: 1.0, twist: Angle::ZERO, pan: [0.0; 2] };
}

/// Where two fingers are, in logical pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Stance {
    middle: [f64; 2],
    span: f64,
    /// Of the line between them, in radians with whole turns. `None` until they have been apart.
    heading: Option<f64>,
}

impl Stance {
    fn new([[x0, y0], [x1, y1]]: [[f64; 2]; 2], previous_heading: Option<f64>) -> Self {
        let (span, angle) = (libm::hypot(x1 - x0, y1 - y0), libm::atan2(y0 - y1, x1 - x0));
        let heading = angle + previous_heading.map_or(0.0, |previous| snap(previous - angle, TAU));
        Self {
            middle: [x0.midpoint(x1), y0.midpoint(y1)],
            span: span.clamp(LEAST_SPAN, f64::MAX),
            heading: if span >= LEAST_SPAN { Some(heading) } else { previous_heading },
        }
    }

    fn since(&self, earlier: &Self) -> FingerMotion {
        FingerMotion {
            pinch: self.span / earlier.span,
            twist: Angle::radians(self.heading.zip(earlier.heading).map_or(0.0, |(now, then)| now - then)),
            pan: [0, 1].map(|axis| self.middle[axis] - earlier.middle[axis]),
        }
    }
}

/// A gesture that has started and not ended.
#[derive(Clone, Debug)]
pub(super) struct TwoFingers {
    pub fingers: [PointerId; 2],
    start: Stance,
    reported: Stance,
    now: Stance,
}

impl TwoFingers {
    pub fn start(fingers: [PointerId; 2], places: [[f64; 2]; 2], round: &mut Round) -> Self {
        let start = Stance::new(places, None);
        let mut gesture = Self { fingers, start, reported: start, now: start };
        gesture.report(Phase::Start, round);
        gesture
    }

    /// Takes note of each move, so that no turn is missed between two reports.
    pub fn move_to(&mut self, places: [[f64; 2]; 2]) {
        self.now = Stance::new(places, self.now.heading);
        self.start.heading = self.start.heading.or(self.now.heading);
        self.reported.heading = self.reported.heading.or(self.now.heading);
    }

    /// Reports a change, if there has been one.
    pub fn settle(&mut self, round: &mut Round) {
        if self.now != self.reported {
            self.report(Phase::Change, round);
        }
    }

    pub fn finish(mut self, round: &mut Round) {
        self.settle(round);
        self.report(Phase::Finish, round);
    }

    pub fn cancel(mut self, round: &mut Round) {
        self.now = self.start;
        self.report(Phase::Cancel, round);
    }

    fn report(&mut self, phase: Phase, round: &mut Round) {
        let (since_start, since_last) = (self.now.since(&self.start), self.now.since(&self.reported));
        self.reported = self.now;
        let pixel = Pixel::Logical(self.now.middle);
        round.events.push(Event {
            kind: EventKind::Gesture(Gesture { phase, fingers: self.fingers, since_start, since_last }),
            pointer: self.fingers[0],
            target: Target::Background,
            aim: Aim::Pixel(pixel),
            pixel,
            hit: round.stage.query.pick(round.stage.camera, pixel),
            drop_hit: None,
        });
    }
}
