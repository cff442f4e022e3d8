//! How opacity accumulated along the pointer's ray, and the verdict on splats that did not stop it.

use super::judge::Judge;
use super::{Collision, Verdict};
use crate::bvh::Indexing;
use crate::math::Ray;
use crate::query::{Blend, Hit, Listener, Options, SharedBlend, WorldHit};
use crate::scene::{Handle, InstanceRef, Object, Scene};

/// One splat on the pointer's ray.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplatLayer {
    /// The object that it is in.
    pub object: Handle,
    /// Your own [`id`](crate::Object::id) for that.
    pub id: u64,
    /// Its number there.
    pub index: u32,
    /// The distance of its peak.
    pub distance: f64,
    /// Its own alpha there.
    pub alpha: f64,
    /// The opacity of it and all before it.
    pub accumulated: f64,
}

impl<'a> Judge<'a> {
    /// Splats accumulate only where the pick's own ray runs, and not along its whole line.
    fn blend_for(&self, instance: InstanceRef<'a>) -> Blend<'a> {
        let ray = &self.query.options.limit(&self.ray);
        self.query.blend_for(instance, (ray, ray.end), Listener::NOBODY, &self.blend)
    }

    /// The one collision of an object of splats.
    pub fn stop_in_splats(&self, instance: InstanceRef<'a>) -> Option<Collision> {
        let hit = self.blend_for(instance).hit()?.hit(&self.ray);
        Some(Collision {
            hit,
            verdict: self.exclusion(instance).unwrap_or_else(|| self.against_winner(instance, &hit)),
        })
    }

    /// The splats that decide an object's hit, front first; none if it is of another kind.
    pub fn splat_layers(&self, instance: InstanceRef<'a>) -> Vec<SplatLayer> {
        let blend = if instance.is_splats() { self.blend_for(instance) } else { Blend::default() };
        let layer = |(&(WorldHit { instance, local, .. }, alpha), passing): (&(WorldHit, f64), f64)| SplatLayer {
            object: instance.handle,
            id: instance.object.id,
            index: local.primitive,
            distance: local.distance,
            alpha,
            accumulated: 1.0 - passing,
        };
        blend.layers.iter().zip(blend.transmittances()).map(layer).collect()
    }

    /// The verdict on an object of splats that has no hit.
    pub fn through_splats(&self, instance: InstanceRef<'a>) -> (Verdict, Option<Hit>) {
        let faint =
            || self.splat_layers(instance).last().map(|last| (Verdict::Faint { opacity: last.accumulated }, None));
        self.removed_splat(instance).or_else(faint).unwrap_or_else(|| self.miss(instance))
    }

    /// The splat that would stop the ray if no rule applied, and the rule that removes it, if one does.
    fn removed_splat(&self, instance: InstanceRef<'a>) -> Option<(Verdict, Option<Hit>)> {
        let (mut nowhere, whole) = (Scene::new(), Object { sections: Vec::new(), ..instance.object.clone() });
        nowhere.set_indexing(Indexing::Manual);
        let ray = &Ray { start: -self.camera.setback, end: f64::INFINITY, ..self.ray };
        let unruled = InstanceRef { object: &whole, ..instance };
        let blend =
            nowhere.query(Options::new()).blend_for(unruled, (ray, ray.end), Listener::NOBODY, &SharedBlend::new());
        let stop = WorldHit::new(instance, blend.hit()?.local)?;
        let (hit, reason) = (stop.hit(ray), self.query.accept_splat(&stop, ray).err());
        let verdict = self.clipping(&hit).or_else(|| Some(self.rejection(instance, &hit, reason?)))?;
        Some((verdict, Some(hit)))
    }
}
