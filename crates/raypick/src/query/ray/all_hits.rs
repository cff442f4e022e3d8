//! Every hit along a ray.

use std::collections::BTreeSet;

use super::WorldHit;
use crate::math::Ray;
use crate::query::ranking::winner;
use crate::query::{Hit, Query};
use crate::scene::Pass;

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
        let (ray, mut hits) = (self.options.limit(ray), Vec::new());
        for pass in Pass::IN_ORDER {
            hits.extend(self.all_hits(pass, &ray, limit - hits.len())?);
        }
        Some(up_to_a_blocker(&hits, &ray))
    }

    /// The hits on one pass's surfaces, in order, blockers included. `None` if there are more than `limit`.
    pub(crate) fn all_hits(&self, pass: Pass, ray: &Ray, limit: usize) -> Option<Vec<WorldHit<'a>>> {
        let mut hits = Vec::new();
        let is_past_limit = self.any_hit_along(pass, ray, None, &mut |hit| {
            hits.push(*hit);
            hits.len() > limit
        });
        if is_past_limit {
            return None;
        }
        put_in_order(&mut hits, ray);
        Some(hits)
    }
}

/// Sorts the hits of one pass, and keeps one of those on each seam.
pub(super) fn put_in_order(hits: &mut Vec<WorldHit>, ray: &Ray) {
    if hits.len() < 2 {
        return;
    }
    let distance = |hit: &WorldHit| hit.local.biased_distance() + 0.0;
    hits.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then_with(|| a.rank(ray).break_tie(&b.rank(ray)).0));
    let (mut seams, mut objects) = (BTreeSet::new(), BTreeSet::new());
    hits.retain(|hit| hit.local.seam().is_none_or(|seam| seams.insert((hit.instance.handle, seam))));
    if hits.iter().all(|hit| hit.instance.handle == hits[0].instance.handle) {
        return;
    }
    // The one that wins the nearest tie goes to the front.
    let firsts: Vec<_> = (0..hits.len()).filter(|&place| objects.insert(hits[place].instance.handle)).collect();
    let first = winner(|_, enter| firsts.iter().for_each(|place| _ = enter(place, &hits[*place].rank(ray))), |_| true);
    first.into_iter().for_each(|first| hits[..=first].rotate_right(1));
}

/// Those that come before the first blocker.
pub(super) fn up_to_a_blocker(hits: &[WorldHit], ray: &Ray) -> Vec<Hit> {
    hits.iter().map_while(|hit| hit.answer(ray)).collect()
}
