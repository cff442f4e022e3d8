//! Many rays in [flight](Flight) through the top level of the world's pass.

use fearless_simd::Simd;

use super::box_index::View;
use super::top_level::TopLevel;
use super::{InstanceRef, Pass, Scene};
use crate::bvh::{FLIGHT, Flight, GO_ON, Queue, RayTest, STOP, SlabTest, Strided, TraversalRay, WorldRay, prefetch};
use crate::bvh::{LeafRef, NodeTest, set_bits};
use crate::math::Ray;

#[derive(Default)]
struct Seat {
    ray: Option<TraversalRay>,
    slabs: SlabTest,
    range: [f64; 2],
    /// The slots outside the tree that it has yet to visit, each with the depth at which it may enter. The nearest is last.
    listed: Vec<(f32, u32)>,
    is_in_tree: bool,
}

/// Where a ray has come to.
pub(crate) enum Stop<'a> {
    /// It waits there until it is [resumed](ObjectFlight::resume).
    Object(InstanceRef<'a>),
    End,
}

/// Its methods must be inlined into a `dispatch!`.
pub(crate) struct ObjectFlight<'a> {
    scene: &'a Scene,
    top: &'a TopLevel,
    /// Taken once, since a new tree may arrive at any time.
    view: View<'a>,
    flight: Flight<'a>,
    seats: [Seat; FLIGHT],
    /// Those that go on with their lists; and those at a leaf of the tree, whose object is on its way from memory.
    listing: Queue,
    arriving: Queue,
}

impl<'a> ObjectFlight<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (top, seats) = (&scene.top_levels[Pass::World as usize], std::array::from_fn(|_| Seat::default()));
        Self {
            scene,
            top,
            view: top.objects.view(),
            flight: Flight::new(),
            seats,
            listing: Queue::EMPTY,
            arriving: Queue::EMPTY,
        }
    }

    /// Starts a ray. The few objects that are not in the tree come first.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, simd: S, seat: usize, world: &Ray) {
        let Seat { ray, range, listed, is_in_tree, .. } = &mut self.seats[seat];
        (*ray, *range, *is_in_tree) =
            (TraversalRay::new(world.origin - self.top.anchor(), world.direction), [world.start, world.end], false);
        listed.clear();
        if let Some(ray) = ray.as_ref().filter(|_| !self.view.log.is_empty() || self.top.has_sites()) {
            let test = RayTest::new(ray, world.start, 0.0, None);
            for node in self.view.log {
                let lanes = test.boxes(simd, node, test.bound(world.end));
                listed.extend(
                    set_bits(lanes.mask).map(|lane| (lanes.costs[lane], LeafRef::index_in(node.children[lane]) as u32)),
                );
            }
            listed.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            self.top.traverse_sites(
                (&WorldRay(world, None), &test),
                world.end,
                self.scene.hints(false),
                &mut |slot, _| {
                    listed.push((f32::NEG_INFINITY, slot));
                    GO_ON
                },
            );
        }
        listed.extend(self.top.objects.endless().map(|slot| (f32::NEG_INFINITY, slot)));
        self.listing.push_if(seat, true);
    }

    /// Takes each ray a step, and adds those that have come to a stop to a list.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, stops: &mut Vec<(usize, Stop<'a>)>) {
        for seat in self.listing.drain() {
            let Seat { ray, slabs, range, listed, is_in_tree } = &mut self.seats[seat];
            let bound = ray.as_ref().map_or(f32::INFINITY, |ray| ray.depth_after(range[1]));
            let next = listed.pop().filter(|&(depth, _)| depth <= bound && range[1] != STOP);
            match (next.map(|(_, slot)| self.scene.in_slot(slot)), ray) {
                (Some(Some(instance)), _) => stops.push((seat, Stop::Object(instance))),
                (Some(None), _) => self.listing.push_if(seat, true),
                (None, Some(ray)) if !self.view.tree().is_empty() => {
                    (*is_in_tree, *slabs) = (true, SlabTest::new(ray, range[0]));
                    self.flight.start(seat, bound, self.view.tree(), Strided::of(&self.scene.placements));
                }
                (None, _) => stops.push((seat, Stop::End)),
            }
        }
        for seat in self.arriving.drain() {
            let slot = self.flight.leaf(seat).index();
            match self.scene.in_slot(slot as u32).filter(|_| self.view.is_in_tree(slot)) {
                Some(instance) => stops.push((seat, Stop::Object(instance))),
                None => self.flight.resume(seat),
            }
        }
        self.flight.step(
            simd,
            #[inline(always)]
            |seat, node, bound| self.seats[seat].slabs.boxes(simd, &node.planes, bound),
        );
        for seat in self.flight.at_leaves.drain() {
            prefetch(&self.scene.entries, self.flight.leaf(seat).index());
            self.arriving.push_if(seat, true);
        }
        stops.extend(self.flight.landed.drain().map(|seat| (seat, Stop::End)));
    }

    /// Sends a ray on from its object, up to a distance.
    #[inline(always)]
    pub fn resume<S: Simd>(&mut self, simd: S, seat: usize, limit: f64) {
        let Seat { ray, range: [_, end], is_in_tree, .. } = &mut self.seats[seat];
        let is_nearer = limit < *end;
        *end = if is_nearer { limit } else { *end };
        let Some(ray) = ray.as_ref().filter(|_| *is_in_tree) else { return self.listing.push_if(seat, true) };
        if is_nearer {
            self.flight.tighten(simd, seat, ray.depth_after(limit));
        }
        self.flight.resume(seat);
    }
}
