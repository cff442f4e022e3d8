//! The picking backend: pointers in, `PointerHits` out.

use bevy_ecs::prelude::*;
use bevy_picking::backend::{HitData, PointerHits};
use raypick::Hit;

use crate::mirror::entity_of;
use crate::ray_cast::hits_until;
use crate::rules::Rules;
use crate::views::Views;
use crate::{RayHit, RaypickScene};

pub fn write_hits(mirror: Res<RaypickScene>, views: Views, rules: Rules, mut writer: MessageWriter<PointerHits>) {
    for view in views.iter().filter(|view| rules.check_camera(view.camera).is_ok()) {
        let admitted = |hit: &Hit| rules.check(entity_of(hit.id), view.camera).is_ok();
        let blocks = |entity| rules.pickable(entity).should_block_lower;
        let hits = view.eye.ask(mirror.scene(), &[], Some(&admitted), |query| {
            hits_until((&mirror, query), (&view.ray, view.source.as_ref()), &|_| true, &blocks)
        });
        let data =
            |hit: RayHit| HitData::new_with_extra(view.camera, hit.distance, Some(hit.point), Some(hit.normal), hit);
        if !hits.is_empty() {
            let picks = hits.into_iter().map(|hit| (hit.entity, data(hit))).collect();
            writer.write(PointerHits::new(view.pointer, picks, view.order as f32));
        }
    }
}
