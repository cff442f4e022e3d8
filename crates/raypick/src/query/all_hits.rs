//! Every hit along a ray.

use std::collections::BTreeSet;

use super::nearest::tie_rank;
use super::world_hit::WorldHit;
use super::{Hit, Query};
use crate::math::Ray;
use crate::scene::{InstanceRef, Pass, Presence};

impl<'a> Query<'a> {
    /// Every hit of a ray, nearest first, up to the first blocker. Overlays come before all else, and the first hit is
    /// the one that [`cast`](Self::cast) gives.
    ///
    /// A crossing on an edge or vertex that triangles of one object share counts once, on the lowest of them.
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        self.cast_all_at_most(ray, usize::MAX).unwrap_or_default()
    }

    /// [`cast_all`](Self::cast_all), for scenes that you do not control. It gives up at once, with `None`, when the ray
    /// has crossed more than `limit` triangles and shapes.
    pub fn cast_all_at_most(&self, ray: &Ray, limit: usize) -> Option<Vec<Hit>> {
        let (ray, mut world_hits) = (self.options.limit(ray), Vec::new());
        for pass in Pass::IN_ORDER {
            world_hits.extend(self.all_world_hits(pass, &ray, limit - world_hits.len())?);
        }
        let open = world_hits.iter().take_while(|world_hit| world_hit.instance.object.presence != Presence::Blocker);
        Some(open.map(|world_hit| world_hit.hit(&ray)).collect())
    }

    /// The contacts with one pass's surfaces, in order, blockers included. `None` if there are more than `limit`.
    pub(crate) fn all_world_hits(&self, pass: Pass, ray: &Ray, limit: usize) -> Option<Vec<WorldHit<'a>>> {
        let mut world_hits = Vec::new();
        let onward = |count: usize| if count > limit { f64::NEG_INFINITY } else { f64::INFINITY };
        self.scene.along(pass, ray, &mut |instance: InstanceRef<'a>| {
            self.world_hits(instance, ray, ray.end, &mut (), |world_hit| {
                world_hits.push(*world_hit);
                onward(world_hits.len())
            });
            onward(world_hits.len())
        });
        if world_hits.len() > limit {
            return None;
        }
        world_hits.sort_by(|a, b| {
            let key = |it: &WorldHit| (tie_rank(it.instance), !it.crossing.front_face, it.crossing.primitive);
            let distance = |it: &WorldHit| it.crossing.biased_distance() + 0.0;
            distance(a).total_cmp(&distance(b)).then_with(|| key(a).cmp(&key(b)))
        });
        let mut seams = BTreeSet::new();
        world_hits.retain(|world_hit| {
            world_hit.crossing.seam().is_none_or(|seam| seams.insert((world_hit.instance.handle, seam)))
        });
        promote_winner(&mut world_hits, ray);
        Some(world_hits)
    }
}

/// Moves the contact that wins the nearest tie to the front.
fn promote_winner(world_hits: &mut [WorldHit], ray: &Ray) {
    let mut seen = BTreeSet::new();
    let firsts: Vec<_> =
        world_hits.iter().enumerate().filter(|(_, world_hit)| seen.insert(world_hit.instance.handle)).collect();
    let far_ends = firsts.iter().map(|(_, world_hit)| world_hit.crossing.distance + world_hit.slack(ray));
    let horizon = far_ends.fold(f64::INFINITY, f64::min);
    let tied = firsts.iter().filter(|(_, world_hit)| world_hit.crossing.distance - world_hit.slack(ray) <= horizon);
    if let Some(&(winner, _)) = tied.min_by_key(|(_, world_hit)| tie_rank(world_hit.instance)) {
        world_hits[..=winner].rotate_right(1);
    }
}
