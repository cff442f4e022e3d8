//! The objects that a ray or a convex region may touch.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch, prelude::*};

use super::box_index::{BoxIndex, View};
use super::sites::Sites;
use super::top_level::TopLevel;
use super::{InstanceRef, Pass, Scene};
use crate::bvh::{
    ConvexVolume, LeafRef, Node, Overlap, RayVisitor, SlabTest, TraversalRay, address_of, prefetch, prefetch_ahead,
    set_bits,
};
use crate::math::{Affine, HalfSpace, Ray, Vec3};

/// What a ray's search does with the objects that it finds.
pub(crate) trait ObjectVisitor<'a> {
    /// Tests an object, and returns the distance beyond which no more are wanted.
    fn object(&mut self, instance: InstanceRef<'a>) -> f64;

    /// Hears of boxes that were tested, which are measured from `anchor`, and of the lanes that the ray met.
    #[inline(always)]
    fn boxes(&mut self, _node: &Node, _met: u32, _anchor: Vec3) {}
}

impl<'a, F: FnMut(InstanceRef<'a>) -> f64> ObjectVisitor<'a> for F {
    #[inline]
    fn object(&mut self, instance: InstanceRef<'a>) -> f64 {
        self(instance)
    }
}

impl Scene {
    /// The scene's object, if it has just one.
    #[inline(always)]
    pub(crate) fn only_object(&self) -> Option<InstanceRef<'_>> {
        if self.len() == 1 { self.in_slot(self.occupied) } else { None }
    }

    /// Visits each object of a pass whose box the ray may meet, roughly nearest first.
    #[inline]
    pub(crate) fn along<'a>(&'a self, pass: Pass, ray: &Ray, visitor: &mut impl ObjectVisitor<'a>) {
        let top = &self.top_levels[pass as usize];
        if !top.objects.is_unused() {
            self.along_level(top, None, ray, ray.end, visitor);
        }
    }

    fn along_level<'a>(
        &'a self,
        level: &TopLevel,
        slots: Slots,
        ray: &Ray,
        mut end: f64,
        visitor: &mut impl ObjectVisitor<'a>,
    ) -> f64 {
        for instance in level.objects.endless.iter().filter_map(|&id| self.in_slot(slot_of(slots, id))) {
            end = end.min(visitor.object(instance));
        }
        let anchor = level.anchor();
        let Some(probe) = TraversalRay::new(ray.origin - anchor, ray.direction) else { return end };
        for (top, sites) in level.indexes() {
            let view = top.view();
            dispatch!(Level::new(), simd => {
                let (slabs, probe, view) = (&SlabTest::new(simd, &probe, ray.start), &probe, &view);
                let mut walk = Walk { scene: self, top, sites, slots, ray, end, view, anchor, probe, slabs, visitor };
                let mut limit = view.generation.settled.tree.trace(slabs, probe.depth_after(end), &mut walk);
                for node in view.log {
                    prefetch_ahead(std::slice::from_ref(node));
                    limit = walk.test(node, limit, |_| true);
                }
                end = walk.end;
            });
            top.note_scan(&view, self.indexing);
        }
        end
    }

    /// Visits each object of a pass whose box may touch the region where all of `half_spaces` are not negative, in no
    /// set order, until `visit` breaks.
    pub(crate) fn within<'a>(
        &'a self,
        pass: Pass,
        half_spaces: &[HalfSpace],
        visit: &mut dyn FnMut(InstanceRef<'a>, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let visit = |slot, overlap| self.in_slot(slot).map_or(ControlFlow::Continue(()), |at| visit(at, overlap));
        self.slots_within(pass, half_spaces, visit)
    }

    /// What [`within`](Self::within) visits in both passes, in the order of memory, which is quicker for many objects.
    pub(crate) fn all_within<'a>(
        &'a self,
        half_spaces: &[HalfSpace],
    ) -> impl Iterator<Item = (InstanceRef<'a>, Overlap)> + use<'a> {
        let mut slots = Vec::new();
        for pass in Pass::IN_ORDER {
            _ = self.slots_within(pass, half_spaces, |slot, overlap| {
                slots.push((slot, overlap));
                ControlFlow::Continue(())
            });
        }
        slots.sort_unstable_by_key(|&(slot, _)| slot);
        slots.into_iter().filter_map(|(slot, overlap)| Some((self.in_slot(slot)?, overlap)))
    }

    fn slots_within(
        &self,
        pass: Pass,
        half_spaces: &[HalfSpace],
        mut visit: impl FnMut(u32, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.ids_within(&self.top_levels[pass as usize], half_spaces, &mut visit)
    }

    fn ids_within(
        &self,
        level: &TopLevel,
        half_spaces: &[HalfSpace],
        visit: &mut dyn FnMut(u32, Overlap) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if level.objects.is_unused() {
            return ControlFlow::Continue(());
        }
        level.objects.endless.iter().try_for_each(|&slot| visit(slot, Overlap::Partial))?;
        let volume = ConvexVolume::new(half_spaces, &Affine { translation: level.anchor(), ..Affine::IDENTITY });
        for (top, sites) in level.indexes() {
            let view = top.view();
            top.note_scan(&view, self.indexing);
            let mut visit = |id, overlap| match sites.map(|sites| sites.get(id)) {
                Some(site) => {
                    self.ids_within(&site.top, half_spaces, &mut |id, it| visit(site.members[id as usize], it))
                }
                None => visit(id, overlap),
            };
            let mut visit_node = |node: &Node, is_current: &dyn Fn(u32) -> bool| {
                let (touching, inside) = dispatch!(Level::new(), simd => volume.classify(simd, node));
                set_bits(touching).filter(|&lane| is_current(node.children[lane])).try_for_each(|lane| {
                    visit(node.children[lane], if inside >> lane & 1 == 1 { Overlap::Inside } else { Overlap::Partial })
                })
            };
            let settled = &view.generation.settled;
            let is_settled = |slot| top.is_settled(&view, slot);
            settled.tree.visit(&volume, &mut |leaf, _| visit_node(&settled.blocks[leaf.index()], &is_settled))?;
            view.log.iter().try_for_each(|node| visit_node(node, &|_| true))?;
        }
        ControlFlow::Continue(())
    }
}

/// Turns the ids of a site into the scene's slots. Outside a site they are the same.
type Slots<'s> = Option<&'s dyn Fn(u32) -> u32>;

#[inline(always)]
fn slot_of(slots: Slots, id: u32) -> u32 {
    slots.map_or(id, |slots| slots(id))
}

struct Walk<'a, 'w, S: Simd, V> {
    scene: &'a Scene,
    top: &'w BoxIndex,
    /// Set if the boxes are those of sites.
    sites: Option<&'w Sites>,
    slots: Slots<'w>,
    ray: &'w Ray,
    end: f64,
    view: &'w View<'w>,
    anchor: Vec3,
    probe: &'w TraversalRay,
    slabs: &'w SlabTest<S>,
    visitor: &'w mut V,
}

impl<'a, S: Simd, V: ObjectVisitor<'a>> Walk<'a, '_, S, V> {
    /// Visits the objects of one node that the ray meets, nearest box first.
    #[inline(always)]
    fn test(&mut self, node: &Node, mut limit: f32, is_current: impl Fn(u32) -> bool) -> f32 {
        let (mut met, depths) = self.slabs.meet(node, limit);
        self.visitor.boxes(node, met, self.anchor);
        let depths = depths.as_array();
        for slot in set_bits(met).map(|lane| node.children[lane] as usize) {
            prefetch(&self.scene.placements, slot);
            prefetch(&self.scene.entries, slot);
        }
        while let Some(lane) = set_bits(met).reduce(|a, b| if depths[b] < depths[a] { b } else { a }) {
            met &= !(1 << lane);
            let id = node.children[lane];
            if depths[lane] > limit || !is_current(id) {
                continue;
            }
            if let Some(site) = self.sites.map(|sites| sites.get(id)) {
                let slots = |id: u32| slot_of(self.slots, site.members[id as usize]);
                self.end = self.scene.along_level(&site.top, Some(&slots), self.ray, self.end, self.visitor);
            } else if let Some(instance) = self.scene.in_slot(slot_of(self.slots, id)) {
                self.end = self.end.min(self.visitor.object(instance));
            }
            limit = self.probe.depth_after(self.end);
        }
        limit
    }
}

impl<'a, S: Simd, V: ObjectVisitor<'a>> RayVisitor for Walk<'a, '_, S, V> {
    #[inline(always)]
    fn leaf(&mut self, leaf: LeafRef, limit: f32) -> f32 {
        let (top, view) = (self.top, self.view);
        self.test(&view.generation.settled.blocks[leaf.index()], limit, |slot| top.is_settled(view, slot))
    }

    #[inline(always)]
    fn address(&self, leaf: usize) -> *const u8 {
        address_of(&self.view.generation.settled.blocks, leaf)
    }

    #[inline(always)]
    fn node(&mut self, node: &Node, met: u32) {
        self.visitor.boxes(node, met, self.anchor);
    }
}
