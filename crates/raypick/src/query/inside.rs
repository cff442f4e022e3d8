//! Whether a surface encloses a point, told from where a line through the point crosses it.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;

use super::{Listener, Query};
use crate::bvh::GO_ON;
use crate::math::{Cone, Ray, Scalar, Vec3};
use crate::scene::{InstanceRef, Pass};

/// Directions that follow no axis or diagonal, so that they seldom meet an edge.
const ASKEW: [Vec3; 7] = [
    Vec3::new(0.871_3, 0.412_9, 0.265_1),
    Vec3::new(-0.482_7, 0.818_3, 0.311_9),
    Vec3::new(-0.088_1, -0.399_7, 0.912_4),
    Vec3::new(0.351_7, -0.730_9, -0.584_8),
    Vec3::new(0.620_3, 0.193_1, -0.760_1),
    Vec3::new(0.153_7, 0.947_1, 0.281_3),
    Vec3::new(-0.790_9, 0.537_7, -0.292_3),
];

/// The crossings of a line, behind a point and ahead of it.
#[derive(Clone, Copy, Default)]
struct Crossings {
    /// Front faces less back faces.
    windings: [i64; 2],
    /// How far the nearest is, and whether it faces the point.
    nearest: [Option<(f64, bool)>; 2],
    /// Whether one was on an edge or vertex, where it cannot be counted surely.
    is_doubtful: bool,
}

/// What one line says of a point on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Vote {
    Outside,
    /// The surface winds around it on both sides, as where shells overlap. Triangles that are wound at random can seem to.
    Wound {
        is_inside_out: bool,
    },
    /// As a rule, the surface is crossed an odd number of times on both sides, so its winding does not matter.
    Inside,
}

impl Crossings {
    fn vote(self) -> Vote {
        let sees_only_backs = self.nearest.iter().all(|nearest| matches!(nearest, Some((_, false))));
        match self.windings {
            [behind, ahead] if behind & ahead & 1 == 1 => Vote::Inside,
            // An odd total shows an open sheet, such as a floor. It spoils the count, so the nearest faces decide.
            [behind, ahead] if (behind ^ ahead) & 1 == 1 && sees_only_backs => Vote::Inside,
            [behind, ahead] if behind * ahead < 0 => Vote::Wound { is_inside_out: behind < 0 },
            _ => Vote::Outside,
        }
    }

    fn sure_vote(self) -> Option<Vote> {
        (!self.is_doubtful).then(|| self.vote())
    }

    fn add(&mut self, other: Self) {
        [0, 1].into_iter().for_each(|side| self.add_on(side, other.windings[side], other.nearest[side]));
    }

    fn add_on(&mut self, side: usize, winding: i64, nearest: Option<(f64, bool)>) {
        self.windings[side] += winding;
        self.nearest[side] = self.nearest[side].into_iter().chain(nearest).min_by(|a, b| a.0.total_cmp(&b.0));
    }
}

/// What two out of three askew lines through a point say. A line for which `vote` has no answer is replaced by another.
///
/// If that leaves it to the winding, five out of seven must agree, which chance hardly ever makes them do.
fn majority(point: Vec3, cone: Cone, mut vote: impl FnMut(&Ray) -> Option<Vote>) -> bool {
    let lines = ASKEW.into_iter().filter_map(|direction| Ray::new(point, direction).ok());
    let mut votes = ArrayVec::<Vote, { ASKEW.len() }>::new();
    let count = |votes: &[Vote], kind| votes.iter().filter(|&&vote| vote == kind).count();
    for vote in lines.filter_map(|line| vote(&Ray { cone, ..line }.whole_line())) {
        votes.push(vote);
        if matches!(vote, Vote::Inside | Vote::Outside) && votes.len() <= 3 && count(&votes, vote) == 2 {
            return vote == Vote::Inside;
        }
    }
    let wound = [false, true].map(|is_inside_out| count(&votes, Vote::Wound { is_inside_out }));
    !votes.is_empty() && 7 * (count(&votes, Vote::Inside) + wound[0].max(wound[1])) >= 5 * votes.len()
}

impl<'a> Query<'a> {
    /// Whether a point is inside something solid. Which faces are drawn, and which way they are wound, does not matter.
    ///
    /// An open surface encloses a point if it lies on both sides of it along at least two of three askew lines. So a small
    /// hole seldom matters, and a lone sheet encloses nothing. Objects that are closed only together count as one, as the
    /// materials of a model do. A point that a section has cut away is outside, and one on a surface may count as either.
    ///
    /// ```
    /// # use raypick::{Matrix4, Scene, Shape};
    /// let mut scene = Scene::new();
    /// scene.insert(Shape::cuboid([-1.0; 3], [1.0; 3]), Matrix4::IDENTITY)?;
    /// assert!(scene.contains([0.5, 0.0, 0.0]) && !scene.contains([1.5, 0.0, 0.0]));
    /// assert_eq!(scene.signed_distance([0.75, 0.0, 0.0]), Some(-0.25));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "inside")]
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        let point = Vec3::of(point);
        majority(point, Cone::USUAL, |line| {
            let (mut vote, mut is_doubtful, mut by_id) = (Vote::Outside, false, BTreeMap::<_, Crossings>::new());
            self.each_along(&Pass::IN_ORDER, line, |instance| {
                let is_kept = self.sections_of(instance.object).all(|plane| plane.signed_distance(point) >= 0.0);
                let counted = (is_kept && self.takes_part(instance)).then(|| self.count_crossings(instance, line, 0.0));
                let Some((crossings, true)) = counted else { return };
                (vote, is_doubtful) = (vote.max(crossings.vote()), is_doubtful || crossings.is_doubtful);
                if crossings.windings != [0; 2] {
                    by_id.entry(instance.object.id).or_default().add(crossings);
                }
            });
            let mut all = Crossings::default();
            by_id.values().for_each(|&crossings| all.add(crossings));
            (!is_doubtful).then(|| by_id.values().chain([&all]).map(|it| it.vote()).fold(vote, Vote::max))
        })
    }

    /// The distance to the [closest point](Self::closest_point), which is negative if the scene
    /// [contains](Self::contains) the point.
    #[doc(alias = "sdf")]
    pub fn signed_distance<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<f64> {
        let point = Vec3::of(point);
        let distance = self.closest_point(point)?.distance;
        Some(if distance > 0.0 && self.contains(point) { -distance } else { distance })
    }

    /// Whether one object encloses the point at `distance` along a ray, as it must where a section caps it.
    pub(super) fn is_enclosed(&self, instance: InstanceRef<'a>, ray: &Ray, distance: f64) -> bool {
        match self.count_crossings(instance, &ray.whole_line(), distance).0.sure_vote() {
            Some(vote) => vote != Vote::Outside,
            None => self.encloses_point(instance, ray.at(distance), ray.pixel_size_at(distance)),
        }
    }

    /// The same, for any point. What is within rounding of it, and within `pixel_size`, is taken to be at it.
    pub(super) fn encloses_point(&self, instance: InstanceRef<'a>, point: Vec3, pixel_size: f64) -> bool {
        let cone = Cone { width: pixel_size as f32, spread: 0.0 };
        majority(point, cone, |line| self.count_crossings(instance, line, 0.0).0.sure_vote())
    }

    /// The crossings around the point at `distance`, and whether the filter accepts any. One at the point itself counts for
    /// neither side, so an outer face that lies in a section plane stays a face.
    fn count_crossings(&self, instance: InstanceRef<'a>, line: &Ray, distance: f64) -> (Crossings, bool) {
        let (mut crossings, mut is_accepted) = (Crossings::default(), false);
        self.crossings(instance, line, line.end, Listener::NOBODY, &mut |hit| {
            let (along, error, front_face) =
                (hit.local.distance - distance, hit.distance_error(line), hit.local.front_face);
            if along.abs() > error {
                crossings.is_doubtful |= hit.local.seam().is_some();
                // Where a solid rests on a sheet, the solid's back face counts as the nearer.
                let faces_point = front_face == (along > 0.0);
                let nearest = (along.abs() + if faces_point { error } else { -error }, faces_point);
                crossings.add_on(usize::from(along > 0.0), if front_face { 1 } else { -1 }, Some(nearest));
                is_accepted = is_accepted || self.accept_hit(|| hit.hit(line)).is_ok();
            }
            GO_ON
        });
        (crossings, is_accepted)
    }
}
