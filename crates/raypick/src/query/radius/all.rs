//! Every hit at a pixel, where some are measured on screen.

use std::collections::BTreeSet;

use super::thin::stands_before;
use super::{ObjectHit, ScreenHit, Sought};
use crate::bvh::{GO_ON, STOP};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::geometry::Detail;
use crate::math::Vec3;
use crate::query::{Hit, Listener, Query, pointer_ray};
use crate::scene::{Pass, Presence};

impl<'a> Query<'a> {
    /// [`pick_all`](Self::pick_all), where the ray is not enough.
    pub(in crate::query) fn pick_all_within_radius(
        &self,
        camera: &Camera,
        pixel: Pixel,
        limit: usize,
    ) -> Option<Vec<Hit>> {
        let Some(ray) = pointer_ray(camera, pixel) else { return Some(Vec::new()) };
        let (ray, frustum, mut found) = (self.options.limit(&ray), &PickFrustum::new(camera, pixel), Vec::new());
        // The objects that have their one hit within the surface radius.
        let mut reached = BTreeSet::new();
        for pass in Pass::IN_ORDER {
            // Segments that meet are often both nearest at the joint.
            let mut joints = BTreeSet::new();
            found.extend(self.ranked(pass, Sought::Strokes, frustum, limit - found.len())?.into_iter().filter(
                |(_, hit)| {
                    !matches!(hit.detail, Detail::Segment(_))
                        || joints.insert((hit.object, (hit.point + Vec3::ZERO).to_array().map(f64::to_bits)))
                },
            ));
            let mut under = self.ranked(pass, Sought::Billboards, frustum, limit - found.len())?;
            let world_hits = self.all_hits(pass, &ray, limit - found.len() - under.len())?;
            under.extend(world_hits.iter().map(|world_hit| (world_hit.instance, world_hit.hit(&ray))));
            under.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
            if self.reach(Sought::Thin).is_some() {
                let front = self.surface_under(pass, &ray, frustum, Listener::NOBODY);
                let crossed: BTreeSet<_> = under.iter().map(|(_, hit)| hit.object).collect();
                let thin = self.ranked(pass, Sought::Thin, frustum, limit - found.len() - under.len())?;
                found.extend(thin.into_iter().filter(|thin @ (_, hit)| {
                    !crossed.contains(&hit.object)
                        && front.is_none_or(|front| stands_before(thin, &front, camera))
                        && reached.insert(hit.object)
                }));
            }
            found.extend(under);
        }
        let Some(first) = self.pick_within_radius(camera, pixel, Listener::NOBODY) else { return Some(Vec::new()) };
        if found.len() == reached.len() {
            reached.insert(first.object);
            for pass in Pass::IN_ORDER {
                let all = self.ranked(pass, Sought::Surfaces, frustum, limit - found.len())?;
                found.extend(all.into_iter().filter(|(_, hit)| reached.insert(hit.object)));
            }
        }
        // A tie may have gone to one that the sorting did not put first.
        let place = |hit: &Hit| (hit.object, hit.primitive(), hit.point, hit.normal, hit.front_face);
        let is_first =
            |hit: &Hit| place(hit) == place(&first) || hit.object == first.object && reached.contains(&hit.object);
        let rest = found.into_iter().filter(|(_, hit)| !is_first(hit));
        let open = rest.take_while(|(instance, _)| instance.object.presence != Presence::Blocker);
        Some([first].into_iter().chain(open.map(|(_, hit)| hit)).collect())
    }

    /// All that a search finds, nearest on screen first; `None` if that is more than `limit`. Sprites are listed even if
    /// hidden, as surfaces are.
    fn ranked(&self, pass: Pass, sought: Sought, frustum: &PickFrustum, limit: usize) -> Option<Vec<ObjectHit<'a>>> {
        let (mut found, visibility) = (Vec::new(), self.visibility(sought, frustum));
        let window = visibility.culler(pass).filter(|_| sought == Sought::Strokes);
        self.search_screen(pass, sought, frustum, [GO_ON; 2], (Listener::NOBODY, window), &mut |hit| {
            found.extend(
                (sought == Sought::Billboards || visibility.sees(hit, frustum, Listener::NOBODY)).then_some(*hit),
            );
            [if found.len() > limit { STOP } else { GO_ON }; 2]
        });
        (found.len() <= limit).then(|| {
            found.sort_by(|a, b| a.order(b, frustum));
            found.into_iter().map(ScreenHit::found).collect()
        })
    }
}
