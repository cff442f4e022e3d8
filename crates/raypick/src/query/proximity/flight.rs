//! The closest points to a run of points. At a scene's only mesh, they are in [flight](Flight) together.

use fearless_simd::{Level, Simd, dispatch};

use super::closest::Distance;
use super::lanes::nearest_lane;
use super::{Contact, Part, Subject, Touch};
use crate::bvh::{Boarding, Bvh8, FLIGHT, Flight, NodeTest, Queue, SphereTest, Strided};
use crate::geometry::{Block, Geometry, Triangle};
use crate::math::{Affine, Vec3};
use crate::query::{Hit, Query};
use crate::scene::InstanceRef;

/// A triangle's block and lane, and where it is closest.
type Nearest<'a> = ((&'a Block<3>, usize), Touch);

impl<'a> Query<'a> {
    /// Tells `each` of the place and the closest point of every point of one core's run.
    pub(in crate::query) fn closest_run(&self, points: &[Vec3], mut each: impl FnMut(usize, Option<Hit>)) {
        for (place, contact) in self.closest_contacts(points).iter().enumerate() {
            each(place, contact.as_ref().and_then(|contact| contact.hit(&Distance::from(points[place]))));
        }
    }

    /// Only their distances.
    pub(in crate::query) fn distances_run(&self, points: &[Vec3]) -> impl Iterator<Item = Option<f64>> {
        self.closest_contacts(points).into_iter().map(|contact| Some(contact?.touch.distance))
    }

    fn closest_contacts(&self, points: &[Vec3]) -> Vec<Option<Contact<'a>>> {
        // A posed mesh's contacts are stored about another origin than its triangles.
        let is_still = |instance: InstanceRef| matches!(instance.object.geometry, Geometry::Mesh(_));
        let mesh = self.only_prepared_mesh().filter(|&(instance, _)| is_still(instance) && self.takes_part(instance));
        match mesh.and_then(|(instance, triangles)| Some((instance, triangles.prepared()?))) {
            Some((instance, tree)) if points.iter().all(|&at| Subject::new(self, instance, at).suits_lanes()) => {
                dispatch!(Level::new(), simd => self.fly_points(simd, instance, tree, points))
            }
            _ => points.iter().map(|&point| self.closest_contact(point, f64::INFINITY)).collect(),
        }
    }

    #[inline(always)]
    fn fly_points<S: Simd>(
        &self,
        simd: S,
        instance: InstanceRef<'a>,
        (tree, blocks): (&Bvh8, &[Block<3>]),
        points: &[Vec3],
    ) -> Vec<Option<Contact<'a>>> {
        let (placed, reach) = (instance.world_from_stored(), instance.primitives().stored_bounds().reach());
        let (mut flight, mut boarding, limit) = (Flight::new(), Boarding::new(points.len()), self.options.range[1]);
        let (mut tests, mut nearest) = ([SphereTest::default(); FLIGHT], vec![None::<Nearest>; points.len()]);
        while boarding.refill(
            flight.landed.drain(),
            #[inline(always)]
            |seat, place| {
                tests[seat] = Distance::from(points[place]).0.test_in(&placed, reach);
                let is_point = points[place].is_finite();
                if is_point {
                    flight.start(seat, tests[seat].bound(limit), &tree.nodes, Strided::of(blocks));
                }
                is_point
            },
        ) {
            // Whether a leaf has candidates cannot be predicted, so those that do are set aside. So are those that improve.
            let (mut candidates, mut close, mut improved) = ([0; FLIGHT], Queue::EMPTY, Queue::EMPTY);
            for seat in flight.at_leaves.drain() {
                let leaf = flight.leaf(seat);
                let without_area = u32::from(tree.flags.get(leaf.index()).copied().unwrap_or(0));
                let lanes = tests[seat].primitives(simd, &blocks[leaf.index()].corners, flight.bound(seat));
                candidates[seat] = lanes.mask & leaf.lanes() & !without_area;
                close.push_if(seat, candidates[seat] != 0);
                flight.resume(seat);
            }
            let mut found = [None::<Nearest>; FLIGHT];
            for seat in close {
                let (place, block) = (boarding.numbers[seat], &blocks[flight.leaf(seat).index()]);
                let around = Affine { translation: placed.translation - points[place], ..placed };
                if let Some((lane, touch)) =
                    nearest_lane(simd, &around, &block.corners, &block.primitives, candidates[seat])
                {
                    let key = |((block, lane), touch): &Nearest| (touch.distance, block.primitives[*lane]);
                    let (new, old) = (
                        key(found[seat].insert(((block, lane), touch))),
                        nearest[place].as_ref().map_or((limit, u32::MAX), key),
                    );
                    improved.push_if(seat, (new.0 < old.0) | (new.0 == old.0) & (new.1 < old.1));
                }
            }
            for seat in improved {
                if let Some((_, touch)) = &found[seat] {
                    nearest[boarding.numbers[seat]] = found[seat];
                    flight.tighten(simd, seat, tests[seat].bound(touch.distance));
                }
            }
            flight.step(
                simd,
                #[inline(always)]
                |seat, node, bound| tests[seat].boxes(simd, node, bound),
            );
        }
        let contact = |(triangle @ (block, lane), touch): Nearest| {
            let corners = [triangle.corner(0), triangle.corner(1), triangle.corner(2)];
            Contact { instance, part: Part::Primitive(block.primitives[lane], 3, corners), touch }
        };
        nearest.into_iter().map(|nearest| nearest.map(contact)).collect()
    }
}
