//! A captured pick, run again.

use super::answers::TOLERANCE;
use crate::detective::{Explanation, Subject};
use crate::math::Vec3;

/// A captured pick, run again: see [`Capture::replay`](super::Capture::replay).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// The pick as it comes out now. Its handles are those of the capture's [`scene`](super::Capture::scene).
    pub explanation: Explanation,
    /// The answer at the time.
    pub recorded: Option<RecordedHit>,
}

/// The hit that a capture recorded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RecordedHit {
    /// The object.
    pub subject: Subject,
    /// The number of its triangle, segment or point.
    pub primitive: Option<u32>,
    /// The point, in world space.
    pub point: Vec3,
    /// The geometric normal.
    pub normal: Vec3,
    /// The distance along the ray.
    pub distance: f64,
    /// Whether the ray met the front face.
    pub front_face: bool,
}

impl Replay {
    /// Whether the answer is still the recorded one: the same object, primitive and side, and the same point, normal and
    /// distance to within a billionth.
    pub fn agrees(&self) -> bool {
        let (Some(now), Some(then)) = (&self.explanation.hit, &self.recorded) else {
            return self.explanation.hit.is_none() && self.recorded.is_none();
        };
        let allowed = TOLERANCE * now.distance.abs() + 4.0 * f64::EPSILON * now.point.length();
        (Some(now.object), now.primitive(), now.front_face) == (then.subject.handle, then.primitive, then.front_face)
            && (now.distance - then.distance).abs() <= allowed
            && now.point.distance(then.point) <= allowed
            && now.normal.distance(then.normal) <= TOLERANCE
    }
}
