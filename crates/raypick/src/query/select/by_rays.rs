//! How a surface that gives no facets lies to a region. Only rays can tell, so this is as exact as the pixels.

use super::frustum::RegionFrustum;
use crate::camera::Pixel;
use crate::query::region::convex::{self, Bounds, Spot};
use crate::query::region::grid::Grid;
use crate::query::{Faces, Options};
use crate::scene::{InstanceRef, Object};

/// A box is first sampled this often each way. That soon finds most shapes, and also those that are smaller than a pixel
/// or outside the viewport.
const EVEN_SAMPLES: usize = 32;

impl<'a> RegionFrustum<'a, '_> {
    /// Whether a ray in view and in the region hits it.
    pub fn a_ray_touches(&self, instance: InstanceRef<'a>) -> bool {
        let anchors = self.figure.anchors().into_iter().filter(|&spot| convex::overlap(self.window, [spot; 2]));
        let samples = self.samples(instance, self.window).filter(|&spot| self.figure.holds(spot));
        self.any_hits(instance, self.query.options, anchors.chain(samples))
    }

    /// Whether a ray outside the region hits it, on either face.
    pub fn a_ray_leaves(&self, instance: InstanceRef<'a>) -> bool {
        let [min, max] = Grid::picture(self.camera.viewport());
        // Its box on screen may be endless. What reaches this far beyond the region has left it somewhere nearer.
        let around = convex::grown(self.figure.bounds(), (max[0] - min[0]).max(max[1] - min[1]));
        let options = Options { faces: Faces::Both, filter: None, ..self.query.options };
        self.any_hits(instance, options, self.samples(instance, around).filter(|&spot| !self.figure.holds(spot)))
    }

    /// Spots where an object's box appears within some bounds: a few evenly, and then the centres of the picture's pixels
    /// and of those next to it.
    fn samples(&self, instance: InstanceRef, bounds: Bounds) -> impl Iterator<Item = Spot> + use<> {
        let (viewport, bounds) = (self.camera.viewport(), convex::common(bounds, self.screen.footprint(instance)));
        let [width, height] = Grid::pitch(viewport);
        let pixels = convex::common(bounds, convex::grown(Grid::picture(viewport), width.max(height)));
        let grids = [Grid::even(bounds, EVEN_SAMPLES), Grid::new(viewport, pixels)];
        convex::overlap(bounds, bounds).then_some(grids).into_iter().flatten().flat_map(Grid::centers)
    }

    fn any_hits(&self, instance: InstanceRef, options: Options, spots: impl Iterator<Item = Spot>) -> bool {
        let (query, whole) = (self.query.scene.query(options), Object { cutout: None, ..instance.object.clone() });
        let instance = InstanceRef { object: &whole, ..instance };
        let mut rays = spots.filter_map(|spot| Some(options.limit(&self.camera.ray(Pixel::Logical(spot)).ok()?)));
        rays.any(|ray| query.any_hit_on(instance, &ray, ray.end))
    }
}
