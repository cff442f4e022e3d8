//! What overlaps a sphere or a box in the world.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::closest::Distance;
use super::contacts::Subject;
use super::cuboid::Cuboid;
use super::{Contact, Measure, Part};
use crate::bvh::{GO_ON, Overlap, STOP, Wanted};
use crate::error::{Result, require};
use crate::geometry::{Demand, Primitives};
use crate::math::{IntoMatrix, Scalar, Vec3};
use crate::query::number_set::sorted;
use crate::query::{Options, Query, Selected};
use crate::scene::{Handle, InstanceRef};

/// A solid sphere or box in world space, such as a brush: see [`Query::overlapping`].
///
/// ```
/// # use raypick::{Matrix4, Mesh, Scene, Volume};
/// let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
/// let mut scene = Scene::new();
/// let square = scene.insert(Mesh::new(corners, [0, 1, 2, 0, 2, 3])?, Matrix4::IDENTITY)?;
///
/// let brush = Volume::sphere([1.0, 0.0, 0.0], 0.5)?;
/// assert_eq!(scene.overlapping(&brush), [square]);
/// assert_eq!(scene.overlapping_primitives(&brush)[0].indices, [0]);
/// assert_eq!(scene.overlapping_vertices(&brush)[0].indices, [1]);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Volume(Solid);

#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a query must not allocate")]
enum Solid {
    Sphere(Vec3, f64),
    Cuboid(Cuboid),
}

impl Volume {
    /// All that is within `radius` of a point.
    pub fn sphere<S: Scalar>(center: impl Into<[S; 3]>, radius: impl Into<f64>) -> Result<Self> {
        let (center, radius) = (Vec3::of(center).finite("the sphere's center")?, radius.into());
        require(radius >= 0.0 && radius.is_finite(), "the sphere's radius", "is negative or not finite", radius)?;
        Ok(Self(Solid::Sphere(center, radius)))
    }

    /// The box from `-half_size` to `half_size`, placed by a transform.
    pub fn cuboid<S: Scalar, M>(half_size: impl Into<[S; 3]>, world_from_box: impl IntoMatrix<M>) -> Result<Self> {
        Ok(Self(Solid::Cuboid(Cuboid::new(Vec3::of(half_size), world_from_box.into_matrix(), None)?)))
    }
}

impl<'a> Query<'a> {
    /// The objects whose surfaces, lines or points reach into a volume, in the order of their insertion.
    ///
    /// One that only surrounds the volume does not; [`contains`](Self::contains) tells that. Culled faces count, blockers
    /// do not, and the options' range does not apply.
    pub fn overlapping(&self, volume: &Volume) -> Vec<Handle> {
        match volume.0 {
            Solid::Sphere(center, radius) => {
                self.objects_touching(&Distance::within(center, radius, Wanted::Touches), radius)
            }
            Solid::Cuboid(ref cuboid) => self.objects_touching(cuboid, 0.0),
        }
    }

    /// The triangles, segments, points and sprites that reach into a volume, by object. Triangles with no area are left
    /// out. Of shapes, only one that [answers by box](crate::CustomShape::open_box) has any.
    pub fn overlapping_primitives(&self, volume: &Volume) -> Vec<Selected> {
        self.parts_overlapping(volume, Wanted::Touches)
    }

    /// The vertices that lie in a volume, by object. Shapes have none.
    pub fn overlapping_vertices(&self, volume: &Volume) -> Vec<Selected> {
        self.parts_overlapping(volume, Wanted::Corners)
    }

    fn objects_touching(&self, measure: &impl Measure, limit: f64) -> Vec<Handle> {
        self.for_each_near(measure, limit, |query, instance, overlap| {
            query.touches(instance, overlap, measure, limit).then_some(instance.handle)
        })
    }

    fn parts_overlapping(&self, volume: &Volume, wanted: Wanted) -> Vec<Selected> {
        let find = |measure: &dyn Measure, limit| {
            self.for_each_near(measure, limit, |query, instance, _| {
                query.parts_in(instance, measure, limit, wanted == Wanted::Corners)
            })
        };
        match volume.0 {
            Solid::Sphere(center, radius) => find(&Distance::within(center, radius, wanted), radius),
            Solid::Cuboid(ref cuboid) => find(&cuboid.wanting(wanted), 0.0),
        }
    }

    /// What `find` gives for each object whose box a measure may touch within `limit`, in the order of insertion.
    fn for_each_near<T>(
        &self,
        measure: &dyn Measure,
        limit: f64,
        find: impl Fn(&Self, InstanceRef<'a>, Overlap) -> Option<T>,
    ) -> Vec<T> {
        let query = Self { options: Options { range: Options::new().range, ..self.options }, ..*self };
        let mut found = SmallVec::<[_; 8]>::new();
        self.scene.traverse_all(measure, limit, &mut |instance, overlap| {
            if self.takes_part(instance)
                && let Some(answer) = find(&query, instance, overlap)
            {
                found.push((instance.order, answer));
            }
        });
        found.sort_unstable_by_key(|&(order, _)| order);
        found.drain(..).map(|(_, answer)| answer).collect()
    }

    #[inline]
    fn touches(&self, instance: InstanceRef<'a>, overlap: Overlap, measure: &impl Measure, limit: f64) -> bool {
        let (subject, surface) = (Subject::new(self, instance, measure.origin()), instance.form().analytic());
        let stop_at = |stored: &[Vec3], overlap| {
            if overlap == Overlap::Inside || measure.touches(&subject.place(stored), limit) { STOP } else { GO_ON }
        };
        // One point of it often settles the matter.
        let is_settled = || match surface {
            None => instance.primitives().sample_vertices().is_some_and(|vertices| {
                let touches = |&vertex| measure.touches(&[subject.placement().point(vertex)], limit);
                overlap == Overlap::Inside || vertices.iter().fold(false, |any, vertex| any | touches(vertex))
            }),
            Some(surface) => {
                subject.closest_in_own_space(surface, Vec3::ZERO).is_some_and(|[at, _]| measure.touches(&[at], limit))
            }
        };
        if subject.counts_whole() && is_settled() {
            return true;
        } else if subject.counts_whole() && surface.is_none() {
            return instance.traverse(measure, limit, self.scene.indexing(), &mut |_, at, it| stop_at(at, it)) == STOP;
        }
        subject.nearest(measure, limit, GO_ON).is_some()
    }

    fn parts_in(
        &self,
        instance: InstanceRef<'a>,
        measure: &dyn Measure,
        limit: f64,
        by_vertex: bool,
    ) -> Option<Selected> {
        let subject = Subject::new(self, instance, measure.origin());
        if !(by_vertex && subject.counts_whole()) {
            return self.parts_among(&subject, instance.primitives(), (measure, limit), by_vertex);
        }
        // Vertices that have an index of their own are found as points are.
        let mut found = None;
        instance.primitives().with_indexed_vertices(self.scene.indexing(), &mut |points| {
            found =
                self.parts_among(&subject, points.unwrap_or(instance.primitives()), (measure, limit), points.is_none());
            found.as_ref().map_or(0, |found| found.indices.len())
        });
        found
    }

    fn parts_among(
        &self,
        subject: &Subject<'a, '_>,
        primitives: &dyn Primitives,
        (measure, limit): (&dyn Measure, f64),
        by_vertex: bool,
    ) -> Option<Selected> {
        let (instance, takes_all) = (subject.instance, subject.counts_whole());
        let found = RefCell::new(Vec::with_capacity(128));
        let take = &mut |indices: &[u32]| match by_vertex {
            true => found.borrow_mut().extend(indices.iter().flat_map(|&index| primitives.vertices(index))),
            false => found.borrow_mut().extend_from_slice(indices),
        };
        let demand = if takes_all { Demand::Numbers(take) } else { Demand::All };
        instance.traverse_among(
            primitives,
            measure,
            (limit, demand),
            self.scene.indexing(),
            &mut |index, stored, _| {
                let counts = |corners: &[Vec3]| {
                    let contact = |touch| Contact { instance, part: Part::primitive(index, stored), touch };
                    match takes_all {
                        true => measure.touches(corners, limit),
                        false => subject
                            .touch(measure, corners, limit)
                            .is_some_and(|it| subject.accepts(measure, &contact(it))),
                    }
                };
                let corners = subject.place(stored);
                if by_vertex {
                    let vertices = primitives.vertices(index).into_iter().zip(corners);
                    found
                        .borrow_mut()
                        .extend(vertices.filter(|&(_, corner)| counts(&[corner])).map(|(vertex, _)| vertex));
                } else if counts(&corners) {
                    found.borrow_mut().push(index);
                }
                GO_ON
            },
        );
        let indices = Some(sorted(found.into_inner())).filter(|indices| !indices.is_empty())?;
        Some(Selected { object: instance.handle, id: instance.object.id, indices })
    }
}
