//! The primitives, corners and rims that have something to snap to.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::SnapKind;
use crate::bvh::{ConvexRegion, GO_ON, SpatialTest, Wanted};
use crate::camera::Camera;
use crate::geometry::{Analytic, Corners, Demand, Rim, Surface};
use crate::math::{Angle, HalfSpace, Vec3};
use crate::query::Query;
use crate::query::buffer::Culled;
use crate::query::primitive::{Facing, Primitive};
use crate::query::visibility::Visibility;
use crate::scene::{InstanceRef, Pass, Presence};

/// A rim is searched as this many chords. The point that is found is then moved onto the circle.
const CHORDS: u32 = 256;

impl Rim {
    #[inline]
    pub(super) fn point_at(&self, angle: Angle) -> Vec3 {
        let (across, (sin, cos)) = (self.axis.any_perpendicular() * self.radius, angle.sin_cos());
        self.center + across * cos + self.axis.cross(across) * sin
    }
}

impl Primitive<'_> {
    /// The rim that it is a chord of.
    pub(super) fn rim(&self) -> Option<Rim> {
        self.instance.form().analytic().filter(|_| self.corners.len() == 2)?.rims().get(self.index as usize).copied()
    }

    pub(super) fn is_chord(&self) -> bool {
        self.rim().is_some()
    }

    /// The world point a share of the way along one of its edges, or along the arc over a chord.
    pub(super) fn along(&self, [from, to]: [usize; 2], share: f64) -> Vec3 {
        let Some(Rim { center, radius, .. }) = self.rim() else {
            return self.corners[from].lerp(self.corners[to], share);
        };
        let outward = (self.stored[from].lerp(self.stored[to], share) - center).normalized().unwrap_or_default();
        self.instance.world_from_local().point(center + outward * radius)
    }
}

impl<'a> Query<'a> {
    /// Visits the primitives of drawn objects that may touch the volume within `half_spaces`, culled ones too. For
    /// vertices, it may leave out those that add no vertex in the ring to the rest, and it mostly leaves out what is buried.
    /// It returns those of the objects that have sections.
    pub(super) fn features(
        &self,
        camera: &Camera,
        (half_spaces, visibility): (&[HalfSpace; 6], &Visibility),
        is_in_ring: &dyn Fn(Vec3) -> bool,
        kind: SnapKind,
        each: &mut dyn FnMut(&Primitive<'a>),
    ) -> Vec<InstanceRef<'a>> {
        let (mut sectioned, region) = (Vec::new(), &ConvexRegion::within(half_spaces));
        // The near and far planes would rule out too few corners to pay for their tests.
        let corners = &ConvexRegion { wanted: Wanted::Corners, ..ConvexRegion::within(&half_spaces[..4]) };
        for pass in Pass::IN_ORDER.into_iter().filter(|&pass| self.scene.has_any(pass)) {
            let [region, corners] =
                [region, corners].map(|other| Culled { other, window: visibility.culler(pass), half_width: 0.0 });
            self.scene.traverse(&[pass], &region, GO_ON, &mut |instance, _| {
                if self.admit(instance).is_err() || instance.object.presence != Presence::Visible {
                    return GO_ON;
                }
                let differ = instance.object.has_cutout() || self.options.filter.is_some();
                match instance.form().analytic() {
                    Some(surface) => self.analytic_features(camera, instance, surface, each),
                    None if kind == SnapKind::Vertex && !differ => {
                        self.one_at_each_vertex(camera, instance, (&corners, is_in_ring), each)
                    }
                    None => {
                        _ = self.primitives_in(
                            (instance, instance.primitives()),
                            &region,
                            Demand::All,
                            &mut |primitive, _| {
                                each(primitive);
                                ControlFlow::Continue(())
                            },
                        );
                    }
                }
                sectioned.extend(self.has_sections(instance.object).then_some(instance));
                GO_ON
            });
        }
        sectioned
    }

    /// Visits the lowest drawn primitive at each vertex in the volume, which is a sixth of the triangles there. That is
    /// enough where no cut-out or filter could tell them apart.
    fn one_at_each_vertex(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        (region, is_in_ring): (&dyn SpatialTest, &dyn Fn(Vec3) -> bool),
        each: &mut dyn FnMut(&Primitive<'a>),
    ) {
        let (mut found, world_from_stored) = (Vec::with_capacity(48), instance.world_from_stored());
        let mut take = |index, corners: &[[f32; 3]], corner: usize| {
            if !is_in_ring(world_from_stored.point(Vec3::of(corners[corner]))) {
                return;
            }
            // One number orders by vertex and then by primitive.
            let vertex = corners[corner].iter().fold(0, |key, value| (key | u128::from(value.to_bits())) << 32);
            found.push((vertex | u128::from(index), corners.iter().copied().collect::<ArrayVec<_, 3>>()));
        };
        let demand = (GO_ON, Demand::Corners(&mut take));
        instance.traverse_among(
            instance.primitives(),
            region,
            demand,
            self.scene.indexing(),
            &mut |index, stored, _| {
                Primitive::new(instance, index, stored).iter().for_each(&mut *each);
                GO_ON
            },
        );
        found.sort_unstable_by_key(|&(key, _)| key);
        for fan in found.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
            let mut primitives = fan.iter().filter_map(|(key, stored)| {
                Primitive::new(instance, *key as u32, &stored.iter().map(|&at| Vec3::of(at)).collect::<Corners>())
            });
            primitives.find(|primitive| self.facing(primitive, camera) == Facing::Drawn).iter().for_each(&mut *each);
        }
    }

    /// Visits the exact facets of a surface, the chords of its rims that are drawn, and its tip.
    pub(super) fn analytic_features(
        &self,
        camera: &Camera,
        instance: InstanceRef<'a>,
        surface: &dyn Analytic,
        each: &mut dyn FnMut(&Primitive<'a>),
    ) {
        let mut offer = |index, stored: &[Vec3]| Primitive::new(instance, index, stored).iter().for_each(&mut *each);
        let is_drawn = |normal, point| {
            self.facing_of(instance, normal, instance.world_from_local().point(point), camera) == Facing::Drawn
        };
        if instance.has_collapsed() {
            return;
        } else if matches!(surface.surface(), Surface::OneTriangle | Surface::Polyhedral) {
            instance.flat_facets_in_view(surface, camera).iter().for_each(|corners| offer(0, corners));
        }
        for (rim @ Rim { center, axis, end_faces_back, taper, tip, .. }, index) in surface.rims().into_iter().zip(0..) {
            let at = |step: u32| rim.point_at(Angle::degrees(360.0 * f64::from(step) / f64::from(CHORDS)));
            let (shows_end, mut shows_side) = (is_drawn(if end_faces_back { -axis } else { axis }, center), false);
            (1..=CHORDS).map(at).fold(at(0), |from, to| {
                // A rim shows where one of the two faces beside it does.
                let is_side_drawn = taper.is_some_and(|taper| {
                    !self.culls_any(instance.object) || is_drawn(from - center + axis * taper, from)
                });
                shows_side |= is_side_drawn;
                if shows_end || is_side_drawn {
                    offer(index, &[from, to]);
                }
                to
            });
            tip.filter(|_| shows_side).into_iter().for_each(|tip| offer(0, &[tip]));
        }
    }
}
