//! The nearest drawn point of what has no outline to measure to: a triangle or sprite whose own nearest point is in a
//! cut-out's hole, or a surface that only rays can find.
//!
//! A renderer would find it at each pixel's centre, and so does this.

use arrayvec::ArrayVec;

use super::ScreenHit;
use super::primitives::RadiusSearch;
use crate::camera::{PickFrustum, Pixel, Sightline};
use crate::math::Vec3;
use crate::query::ranking::GAP;
use crate::query::region::Screen;
use crate::query::region::convex::{self, Bounds};
use crate::query::region::grid::Grid;
use crate::query::{Hit, Listener, Options, Query};

/// The search goes no more than this many of the picture's pixels each way, which bounds its cost under any radius.
const MOST_PIXELS: usize = 128;

impl<'a> RadiusSearch<'a, '_> {
    /// Passes on the nearest pixel centre within reach at which the primitive with these stored corners counts.
    #[cold]
    pub(super) fn beyond_hole(&mut self, index: u32, stored: &[Vec3]) {
        let (instance, camera) = (self.instance, self.frustum.camera);
        let has_mask = instance.object.cutout_at(Some(index)).is_some_and(|cutout| cutout.mask.is_some());
        if self.limits[GAP] <= 0.0
            || !has_mask && instance.object.geometry.attributes().and_then(|mesh| mesh.alphas()).is_none()
        {
            return;
        }
        let world = instance.world_corners(stored);
        let corners = match instance.form().billboards() {
            Some(billboards) => billboards.rectangle(world[0], self.frustum),
            None => [0, 1, 2, 2].map(|corner| world[corner]),
        };
        // The filter is asked once the hit has its distance from the pointer.
        let query = self.query;
        let unfiltered = Query { options: Options { filter: None, ..query.options }, ..*query };
        self.nearest_center(Screen::new(camera).bounds(corners), |center, pixels| {
            let near = unfiltered.examine(instance, &PickFrustum::new(camera, center), 0.0, (index, stored))?;
            let hit = Hit { pixels, ..near.hit };
            query.accept_hit(|| hit).is_ok().then_some(ScreenHit { hit, gap: pixels, ..near })
        });
    }

    /// Passes on the nearest pixel centre within reach whose ray hits the object. That finds its caps too.
    #[cold]
    pub(super) fn by_rays(&mut self) {
        if self.rim.is_some() {
            return;
        }
        let (query, instance, camera) = (self.query, self.instance, self.frustum.camera);
        self.nearest_center(Screen::new(camera).footprint(instance), |pixel, pixels| {
            let ray = query.options.limit(&camera.ray(pixel).ok()?);
            let filter = |hit: &Hit| query.accept_hit(|| Hit { pixels, ..*hit }).is_ok();
            let filtered = query.scene.query(query.options.with_filter(&filter));
            let world_hit = filtered.nearest_on(instance, &ray, ray.end, Listener::NOBODY)?;
            let hit = Hit { pixels, ..world_hit.hit(&ray) };
            let rounding = instance.position_error(world_hit.corners(), hit.point, camera.position);
            Some(ScreenHit {
                instance,
                hit,
                gap: pixels,
                line: Sightline { pixel, ray, distance: hit.distance },
                rounding,
            })
        });
    }

    /// Passes on what `find` gives at the nearest pixel centre in `bounds` and within reach. It is told how far that is.
    fn nearest_center(&mut self, bounds: Bounds, find: impl Fn(Pixel, f64) -> Option<ScreenHit<'a>>) {
        let (viewport, pointer) = (self.frustum.camera.viewport(), self.frustum.pointer());
        let reach = Grid::pitch(viewport).map(|pitch| (self.limits[GAP] + pitch).min(pitch * MOST_PIXELS as f64));
        let around = [-1.0, 1.0].map(|side| [0, 1].map(|axis| pointer[axis] + side * reach[axis]));
        let grid = Grid::new(viewport, convex::common(convex::common(around, bounds), Grid::picture(viewport)));
        // The nearest come first, so that an early find spares the rest their test.
        let [columns, rows] = [0, 1].map(|axis| {
            let centers = (0..grid.size[axis]).map(|cell| grid.center([cell; 2])[axis]);
            let mut centers: ArrayVec<_, { 2 * MOST_PIXELS + 1 }> = centers.take(2 * MOST_PIXELS + 1).collect();
            let gap = |center: &f64| (center - pointer[axis]).abs();
            centers.sort_unstable_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.total_cmp(b)));
            centers
        });
        let mut nearest = None::<ScreenHit>;
        for [x, y] in rows.into_iter().flat_map(|y| columns.iter().map(move |&x| [x, y])) {
            let pixels = libm::hypot(x - pointer[0], y - pointer[1]);
            if nearest.map_or(pixels <= self.limits[GAP], |nearest| pixels < nearest.gap) {
                nearest = find(Pixel::Logical([x, y]), pixels).or(nearest);
            }
        }
        nearest.iter().for_each(|near| self.pass_on(near));
    }
}
