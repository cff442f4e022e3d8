//! Which of the objects that the ray passes are worth a verdict.

use std::collections::BTreeSet;

use super::judge::Judge;
use super::near_miss::measurable;
use crate::scene::{Handle, InstanceRef};

/// How many objects beside the ray get a finding.
const NEARBY: usize = 8;

/// How many are measured to find those. Past that, their boxes are taken at their word.
const MEASURED: usize = 256;

impl Judge<'_> {
    /// The objects that come nearest to the pointer on screen, other than those under it.
    pub fn nearest_others(&self, under: &BTreeSet<Handle>) -> Vec<Handle> {
        let others = self.query.scene.instances().filter(|instance| !under.contains(&instance.handle));
        let mut candidates: Vec<_> = others.map(|instance| (self.least_pixels(instance), instance)).collect();
        if candidates.len() <= NEARBY {
            return candidates.into_iter().map(|(_, instance)| instance.handle).collect();
        }
        candidates.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let (camera, mut nearest) = (self.unclipped_camera(), Vec::<(f64, Handle)>::new());
        for (least, instance) in candidates.into_iter().take(MEASURED) {
            if nearest.get(NEARBY - 1).is_some_and(|&(worst, _)| least >= worst) {
                break;
            }
            let (whole, _) = measurable(instance.object);
            let point = self.nearest_point(&camera, InstanceRef { object: &whole, ..instance });
            let pixels = point.map_or(f64::INFINITY, |hit| hit.pixels);
            nearest.insert(nearest.partition_point(|&(other, _)| other <= pixels), (pixels, instance.handle));
        }
        nearest.into_iter().take(NEARBY).map(|(_, handle)| handle).collect()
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
