//! Whether a picker with some faults could have given the user's answers.

use super::picks::Picks;
use super::{TheirHit, footprint};
use crate::doctor::measured::Sample;
use crate::doctor::naive::{Culling, Flaw};
use crate::doctor::rig::{Line, Unprojector};
use crate::math::Vec3;

/// The part of a ray that a picker tests.
type Clipping = fn(&Line) -> [f64; 2];

/// It may start at the near plane or at the eye, and stop at the far plane or never.
const CLIPPINGS: [Clipping; 4] =
    [|_| [0.0, f64::INFINITY], |line| [0.0, line.far], |line| [line.eye, f64::INFINITY], |line| [line.eye, line.far]];

/// A picker with some faults, asked what the user's was asked.
pub(super) struct Replay<'a> {
    pub picks: &'a Picks<'a>,
    pub unprojector: &'a Unprojector,
    pub flaws: &'a [Flaw],
    pub culling: Culling,
    /// How far rounding may have moved a point.
    pub blur: f64,
}

impl Replay<'_> {
    /// Whether it could have given this answer: at the pixel or just beside it, and with or without clipping.
    pub fn allows(&self, sample: &Sample) -> bool {
        self.allows_with(sample, &CLIPPINGS[..3])
    }

    /// The same, for a picker that keeps between the near and far planes, as the picture does.
    pub fn allows_as_drawn(&self, sample: &Sample) -> bool {
        self.allows_with(sample, &CLIPPINGS[1..2])
    }

    /// Whether it could have given all these answers, and clipped its rays in one way throughout.
    pub fn allows_all(&self, samples: &[Sample]) -> bool {
        CLIPPINGS.chunks(1).any(|clipping| samples.iter().all(|sample| self.allows_with(sample, clipping)))
    }

    /// Whether it could have given all these answers by testing each ray from `start` on, even behind the camera.
    pub fn allows_all_from(&self, start: f64, samples: &[Sample]) -> bool {
        let ends: [fn(&Line) -> f64; 2] = [|_| f64::INFINITY, |line| line.far];
        ends.iter()
            .any(|end| samples.iter().all(|sample| self.allows_with(sample, &[|line: &Line| [start, end(line)]])))
    }

    fn allows_with(&self, &([x, y], theirs): &Sample, clippings: &[impl Fn(&Line) -> [f64; 2]]) -> bool {
        let beside = [[0.0, 0.0], [0.75, 0.75], [-0.75, 0.75], [0.75, -0.75], [-0.75, -0.75]];
        beside.iter().any(|[right, down]| {
            let Some(line) = self.unprojector.line([x + right, y + down]) else { return theirs.is_none() };
            clippings.iter().any(|range| self.gives(&line, range(&line), theirs))
        })
    }

    pub fn gives_exactly(&self, &(pixel, theirs): &Sample) -> bool {
        self.unprojector.line(pixel).map_or(theirs.is_none(), |line| self.gives(&line, [0.0, f64::INFINITY], theirs))
    }

    fn gives(&self, line: &Line, [start, end]: [f64; 2], theirs: Option<TheirHit>) -> bool {
        let ray = &line.ray(start, end);
        let ours = self.picks.picker.cast(ray, self.flaws, self.culling);
        let (Some(ours), Some(theirs)) = (ours, theirs) else { return ours.is_none() && theirs.is_none() };
        let (point, slant) = (ray.at(ours.distance), ours.normal.dot(ray.direction));
        let width = footprint(self.picks.camera, point.distance(self.picks.camera.position()));
        let sign = if self.flaws.contains(&Flaw::NegatedNormal) { -1.0 } else { 1.0 };
        let is_close = |normal: Vec3| {
            theirs.normal.is_none_or(|it| it.normalized().is_some_and(|it| it.distance(normal * sign) < 0.05))
        };
        // Either side's normal will do on a back face.
        let is_normal = |normal: Vec3| is_close(normal) || (slant > 0.0 && is_close(-normal));
        let tolerance = (2.0 * width + self.blur) / slant.abs().max(0.05);
        // It may be measured from the near plane or from the eye.
        let is_distance =
            |distance: f64| [0.0, line.eye].iter().any(|from| (ours.distance - from - distance).abs() <= tolerance);
        ours.id == theirs.id
            && point.distance(self.picks.on_ray(&theirs, self.flaws)) <= tolerance
            && theirs.distance.is_none_or(is_distance)
            && (is_normal(ours.normal) || ours.smooth_normal.is_some_and(is_normal))
    }
}
