//! Which of the objects that the ray passes are worth a verdict.

use std::collections::BTreeSet;

use super::judge::Judge;
use super::near_miss::measurable;
use crate::bvh::GO_ON;
use crate::camera::{Camera, PickFrustum};
use crate::query::ScreenGap;
use crate::scene::{Handle, InstanceRef, Pass};

/// How many objects beside the ray get a finding.
const NEARBY: usize = 8;

/// How many are measured to find those. Past that, their boxes are taken at their word.
const MEASURED: usize = 256;

impl<'a> Judge<'a> {
    /// The objects that come nearest to the pointer on screen, other than those under it.
    pub fn nearest_others(&self, under: &BTreeSet<Handle>) -> Vec<Handle> {
        let (scene, camera) = (self.query.scene, &self.unclipped_camera());
        let others = || scene.instances().map(|instance| instance.handle).filter(|handle| !under.contains(handle));
        if scene.len() <= NEARBY + under.len() && others().count() <= NEARBY {
            return others().collect();
        }
        let mut nearest = Vec::<(f64, Handle)>::new();
        let worst = |nearest: &[(f64, Handle)]| nearest.get(NEARBY - 1).map_or(GO_ON, |&(worst, _)| worst);
        for count in [3 * NEARBY, MEASURED] {
            let (boxes, limit) = self.nearest_boxes(camera, under, count);
            for (least, instance) in boxes {
                if least < worst(&nearest) && nearest.iter().all(|&(_, other)| other != instance.handle) {
                    let (whole, _) = measurable(instance.object);
                    let point = self.nearest_point(camera, InstanceRef { object: &whole, ..instance }, worst(&nearest));
                    let pixels = point.map_or(f64::INFINITY, |hit| hit.pixels);
                    nearest.insert(nearest.partition_point(|&(other, _)| other <= pixels), (pixels, instance.handle));
                }
            }
            if worst(&nearest) <= limit {
                break;
            }
        }
        // Those that are behind the eye, or have nothing to draw, fill what places are left.
        let mut nearest: Vec<_> = nearest
            .into_iter()
            .take_while(|(pixels, _)| pixels.is_finite())
            .map(|(_, handle)| handle)
            .take(NEARBY)
            .collect();
        let rest: Vec<_> = others().filter(|handle| !nearest.contains(handle)).take(NEARBY - nearest.len()).collect();
        nearest.extend(rest);
        nearest
    }

    /// Up to `count` objects whose boxes appear nearest, in order; and how near all the others are at least.
    fn nearest_boxes(
        &self,
        camera: &Camera,
        under: &BTreeSet<Handle>,
        count: usize,
    ) -> (Vec<(f64, InstanceRef<'a>)>, f64) {
        let (scene, frustum) = (self.query.scene, PickFrustum::new(camera, self.question.pointer));
        let mut boxes = Vec::<(f64, InstanceRef)>::new();
        let test = ScreenGap::new(&frustum, scene.paddings().widest());
        let limit = scene.traverse(&Pass::IN_ORDER, &test, GO_ON, &mut |instance, _| {
            if !under.contains(&instance.handle) {
                let least = self.least_pixels(instance);
                let place = boxes.partition_point(|(other, it)| (*other, it.handle) < (least, instance.handle));
                boxes.insert(place, (least, instance));
                boxes.truncate(count);
            }
            boxes.get(count - 1).map_or(GO_ON, |&(least, _)| least)
        });
        (boxes, limit)
    }

    /// No point of an object appears nearer to the pointer than this. It is infinite if all are behind the eye.
    pub fn least_pixels(&self, instance: InstanceRef) -> f64 {
        let (bounds, padding) = (instance.bounds(), instance.object.geometry.form().padding().unwrap_or_default());
        if !bounds.is_finite() || padding.world > 0.0 {
            return if bounds.is_empty() { f64::INFINITY } else { 0.0 };
        }
        let corners = bounds.corners().map(|corner| self.camera.project(corner));
        if corners.contains(&None) {
            return if corners.iter().all(Option::is_none) { f64::INFINITY } else { 0.0 };
        }
        let pointer = self.camera.viewport().logical(self.question.pointer);
        let [x, y] = [0, 1].map(|axis| {
            let offsets = corners.iter().flatten().map(|corner| corner.logical[axis] - pointer[axis]);
            let (least, most) = (offsets.clone().fold(f64::INFINITY, f64::min), offsets.fold(f64::MIN, f64::max));
            (least.max(-most) - padding.pixels).max(0.0)
        });
        (x * x + y * y).sqrt()
    }
}
