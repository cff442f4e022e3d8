//! Drawing what has no triangles to rasterise, by a ray at each pixel where it could win.

use smallvec::SmallVec;

use super::pixels::NONE;
use super::surfaces::Subject;
use crate::math::Plane;
use crate::query::region::grid::Cells;

impl Subject<'_, '_> {
    /// Casts a ray at each pixel where a cap would win.
    pub fn caps(&self) {
        let (Self { canvas, tile, instance, .. }, eye) = (*self, self.canvas.camera.position);
        let bounds = instance.bounds().grown(instance.placement.tie_limit());
        let bounds = bounds.grown(1e-6 * (bounds.reach() + eye.length()));
        let crosses = |plane: &&Plane| {
            !bounds.is_finite()
                || plane.signed_distance(bounds.center()).abs() <= 0.5 * plane.normal().abs().dot(bounds.size())
        };
        let planes: SmallVec<[_; 4]> = canvas.query.sections_of(instance.object).filter(crosses).collect();
        if planes.is_empty() {
            return;
        }
        self.cast_where(|pixel| {
            let ray = canvas.ray(tile.pixel(pixel))?;
            let is_in_box = |&distance: &f64| ray.at(distance).max(bounds.min).min(bounds.max) == ray.at(distance);
            let distance =
                planes.iter().filter_map(|plane| plane.distance_along(&ray)).filter(is_in_box).reduce(f64::min)?;
            Some(tile.view.depth_along(&ray, distance))
        });
    }

    /// Casts a ray at each pixel where its box would win.
    pub fn by_rays(&self) {
        let nearest = self.tile.least_depth(self.instance).into();
        self.cast_where(|_| Some(nearest));
    }

    /// Splats blend with those of other objects, so each pixel where they could win takes one ray through the whole scene.
    pub fn splats(&self) {
        let nearest = self.tile.least_depth(self.instance).into();
        self.tile.leave_to_rays(self.open_pixels(|_| Some(nearest)).into_iter().map(|pixel| pixel as u32));
    }

    fn cast_where(&self, nearest: impl Fn(usize) -> Option<f64>) {
        let (open, pixels) = (self.open_pixels(nearest), &mut *self.tile.surfaces.borrow_mut());
        open.into_iter().for_each(|pixel| self.insert_exactly(pixels, pixel, NONE, None));
    }

    /// The pixels that it could win, with its index ready for their rays. `nearest` gives the least depth that a hit at a
    /// pixel can have.
    fn open_pixels(&self, nearest: impl Fn(usize) -> Option<f64>) -> Vec<usize> {
        let (Self { canvas, tile, instance, .. }, pixels) = (*self, self.tile.surfaces.borrow());
        let [columns, rows]: Cells = tile.grid.within(canvas.screen.footprint(instance));
        let all = rows.flat_map(|row| columns.clone().map(move |column| tile.index([column, row])));
        let may_win = |&pixel: &usize| {
            nearest(pixel).is_some_and(|depth| {
                let is_behind = tile.view.pixels(1.0).around(depth)[0] > pixels.far[pixel];
                pixels.far[pixel] > f32::NEG_INFINITY && !is_behind
            })
        };
        let open: Vec<_> = all.filter(may_win).collect();
        if !instance.primitives().has_tree() {
            canvas.query.prepare_object_for(instance, open.len());
        }
        open
    }
}
