//! From the objects in a region to the things that they make up: groups, and objects that share an id.

use std::collections::BTreeSet;

use super::frustum::RegionFrustum;
use crate::query::Coverage;
use crate::scene::{Handle, InstanceRef};

impl<'a> RegionFrustum<'a, '_> {
    /// The leaders of the selected objects, in the order of their insertion.
    pub fn leaders(&self) -> Vec<Handle> {
        let (scene, selected) = (self.query.scene, self.objects());
        let mut leaders: Vec<_> =
            selected.iter().map(|it| scene.leader_of(it.instance)).map(|it| (it.order, it.handle)).collect();
        leaders.sort_unstable_by_key(|&(order, _)| order);
        leaders.dedup();
        if self.region.coverage == Coverage::Contained && leaders.iter().any(|&(_, it)| scene.has_followers(it)) {
            let inside = selected.iter().map(|it| it.instance.handle).collect();
            let is_whole = |leader| {
                let mut members = scene.members(leader).into_iter().filter_map(|member| scene.instance(member));
                !members.any(|member| self.is_left_out(member, &inside))
            };
            leaders.retain(|&(_, leader)| !scene.has_followers(leader) || is_whole(leader));
        }
        leaders.into_iter().map(|(_, handle)| handle).collect()
    }

    /// The ids of those leaders, from the lowest up.
    pub fn ids(&self) -> Vec<u64> {
        let (scene, selected) = (self.query.scene, self.objects());
        let id_of = |instance| scene.leader_of(instance).object.id;
        let mut ids: BTreeSet<_> = selected.iter().map(|it| id_of(it.instance)).collect();
        if self.region.coverage == Coverage::Contained {
            let inside = selected.iter().map(|it| it.instance.handle).collect();
            for instance in scene.instances() {
                if ids.contains(&id_of(instance)) && self.is_left_out(instance, &inside) {
                    ids.remove(&id_of(instance));
                }
            }
        }
        ids.into_iter().collect()
    }

    /// Whether an object keeps what it belongs to from being contained. Those in `inside` are known not to.
    fn is_left_out(&self, instance: InstanceRef<'a>, inside: &BTreeSet<Handle>) -> bool {
        self.query.takes_part(instance) && !inside.contains(&instance.handle) && self.sticks_out(instance)
    }
}
