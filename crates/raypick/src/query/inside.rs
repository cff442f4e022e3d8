//! Whether an object or a scene encloses a point. `enclosure.rs` has the rules.

use std::collections::BTreeMap;

use super::enclosure::{Crossings, DIRECTIONS, FEW_LINES, Tally, Verdict, decide, lines_through};
use super::{Faces, Listener, Options, Query};
use crate::bvh::GO_ON;
use crate::geometry::List;
use crate::math::{Cone, LocalRay, Ray, Scalar, Vec3, power_of_two};
use crate::scene::{Handle, InstanceRef, Pass};

/// Surfaces that are tried as one solid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Object(Handle),
    Id(u64),
    All,
}

impl<'a> Query<'a> {
    /// Whether a point is inside something solid. Which faces are drawn, and which way they are wound, does not matter.
    ///
    /// A small hole seldom matters, and open sheets such as floors and walls neither enclose a point nor hollow a solid that
    /// they touch. Objects that are closed only together count as one, as the materials of a model do. A point that a
    /// section has cut away is outside, and one on a surface may count as either.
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
        let crossings_of = |instance: InstanceRef<'a>, line: &Ray| {
            let is_kept = self.sections_of(instance.object).all(|plane| plane.signed_distance(point) >= 0.0);
            let (crossings, is_accepted) =
                (is_kept && self.takes_part(instance)).then(|| self.list_crossings(instance, line, 0.0))?;
            is_accepted.then_some(crossings)
        };
        // An only object is all three groups at once.
        if let Some(instance) = self.scene.only_object() {
            let mut tally = Tally::default();
            return decide(point, Cone::USUAL, |line, lines| {
                tally.add(Some(crossings_of(instance, line).unwrap_or_default()).filter(|it| !it.is_doubtful)?);
                Some(tally.verdict(lines))
            });
        }
        let mut tallies = BTreeMap::<Group, Tally>::new();
        decide(point, Cone::USUAL, |line, lines| {
            let (mut groups, mut is_doubtful) = (BTreeMap::<Group, Crossings>::new(), false);
            self.each_along(&Pass::IN_ORDER, line, |instance| {
                let Some(crossings) = crossings_of(instance, line) else { return };
                is_doubtful |= crossings.is_doubtful;
                // What the line enters and leaves again on one side is closed by itself, and would only confuse the rest.
                if crossings.windings() != [0; 2] {
                    for group in [Group::Id(instance.object.id), Group::All] {
                        groups.entry(group).or_default().list.extend_from_slice(&crossings.list);
                    }
                }
                groups.insert(Group::Object(instance.handle), crossings);
            });
            if is_doubtful {
                return None;
            }
            groups.into_iter().for_each(|(group, crossings)| tallies.entry(group).or_default().add(crossings));
            Some(tallies.values().map(|tally| tally.verdict(lines)).max().unwrap_or_default())
        })
    }

    /// [`contains`](Self::contains), for one core's run of points. At an only mesh their first lines fly together, and
    /// settle nearly all of them.
    pub(super) fn contains_run(&self, points: &[Vec3]) -> Vec<bool> {
        let mesh =
            self.only_prepared_mesh().filter(|(it, triangles)| self.takes_part(*it) && triangles.is_known_closed());
        let answers = mesh.map_or_else(|| self.by_first_lines(points), |mesh| by_winding(mesh, points));
        answers.into_iter().zip(points).map(|(answer, &point)| answer.unwrap_or_else(|| self.contains(point))).collect()
    }

    /// What the first lines through each point say of an only mesh, if they leave no doubt.
    fn by_first_lines(&self, points: &[Vec3]) -> Vec<Option<bool>> {
        let is_plain = self.scene.only_object().is_some_and(|it| {
            let is_mesh = it.object.geometry.stored_triangles().is_some() && it.placement.pass == Pass::World;
            is_mesh && self.takes_part(it) && self.only_culls(it.object)
        });
        let (few, mut tallies) =
            (FEW_LINES as usize, Vec::from_iter(points.iter().map(|_| is_plain.then(Tally::default))));
        if is_plain {
            let first_lines = |&point| lines_through(point).chain(std::iter::repeat(Ray::EMPTY)).take(few);
            let lines: Vec<_> = points.iter().flat_map(first_lines).collect();
            let options = Options { faces: Faces::Both, range: Options::new().range, ..self.options };
            self.scene.query(options).cross_each(&lines, |place, crossings| match &mut tallies[place / few] {
                Some(tally) if !crossings.is_doubtful => tally.add(crossings),
                spoilt => *spoilt = None,
            });
        }
        let verdicts = tallies.into_iter().map(|tally| Some(tally?.verdict(FEW_LINES)).filter(|it| it.is_sure()));
        verdicts.map(|verdict| Some(verdict? == Verdict::SurelyInside)).collect()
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
        match self.list_crossings(instance, &ray.whole_line(), distance).0 {
            crossings if !crossings.is_doubtful => crossings.surround_the_point(),
            _ => self.encloses_point(instance, ray.at(distance), ray.pixel_size_at(distance)),
        }
    }

    /// The same, for any point. What is within rounding of it, and within `pixel_size`, is taken to be at it.
    pub(crate) fn encloses_point(&self, instance: InstanceRef<'a>, point: Vec3, pixel_size: f64) -> bool {
        let mut tally = Tally::default();
        decide(point, Cone { width: pixel_size as f32, spread: 0.0 }, |line, lines| {
            tally.add(Some(self.list_crossings(instance, line, 0.0).0).filter(|it| !it.is_doubtful)?);
            Some(tally.verdict(lines))
        })
    }

    /// The crossings around the point at `distance`, and whether the filter accepts any.
    fn list_crossings(&self, instance: InstanceRef<'a>, line: &Ray, distance: f64) -> (Crossings, bool) {
        let (mut crossings, mut is_accepted) = (Crossings::default(), false);
        self.crossings(instance, line, line.end, Listener::NOBODY, &mut |hit| {
            if crossings.add(hit, line, distance) {
                is_accepted = is_accepted || self.accept_hit(|| hit.hit(line)).is_ok();
            }
            GO_ON
        });
        (crossings, is_accepted)
    }
}

/// Whether a closed mesh winds around each point. Every line would say the same, so one ray is enough: the shortest way out of
/// the mesh's box. There is no answer where that meets an edge, or for a point on the surface.
fn by_winding((instance, triangles): (InstanceRef, &List<3>), points: &[Vec3]) -> Vec<Option<bool>> {
    let (bounds, world_from_local) = (triangles.bounds(), instance.world_from_local());
    let (mut windings, margin) = (vec![Some(0i64); points.len()], bounds.size().reach() * power_of_two(-20));
    triangles.fly(
        points.len(),
        #[inline(always)]
        |place| {
            let origin = world_from_local.localize_solid(&Ray { origin: points[place], ..Ray::EMPTY })?.origin;
            let offset = origin - bounds.center();
            let axis = (offset.abs() + Vec3::splat(bounds.size().reach()) - bounds.size() * 0.5).dominant_axis();
            let direction = DIRECTIONS[axis] * 1f64.copysign(offset.to_array()[axis]);
            Some((LocalRay { origin, direction, flat_at: None }, [-margin, f64::INFINITY]))
        },
        #[inline(always)]
        |place, hit| {
            let is_doubtful = hit.distance < margin || hit.triangle.is_some_and(|on| on.weights.contains(&0.0));
            windings[place] = windings[place].filter(|_| !is_doubtful).map(|it| it + 1 - 2 * i64::from(hit.front_face));
            GO_ON
        },
    );
    windings.into_iter().map(|winding| Some(winding? != 0)).collect()
}
