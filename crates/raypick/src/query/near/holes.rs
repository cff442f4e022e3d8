//! The nearest drawn point of a triangle or sprite whose own nearest point is in a cut-out's hole.
//!
//! A hole has no outline to measure to: a renderer tests alpha at each pixel's centre, and so does this.

use arrayvec::ArrayVec;

use super::Near;
use super::primitives::Approach;
use crate::camera::{Aim, Pixel};
use crate::geometry::{Geometry, Mesh};
use crate::math::Vec3;
use crate::query::{Hit, Observer, Options, Query};

/// The search goes no more than this many of the picture's pixels each way, which bounds its cost under any radius.
const MOST_PIXELS: usize = 128;

impl<O: Observer> Approach<'_, '_, '_, O> {
    /// Passes on the nearest pixel centre within reach at which the primitive with these stored corners counts.
    #[cold]
    pub(super) fn beyond_hole(&mut self, index: u32, stored: &[Vec3]) {
        let object = self.placed.object;
        let has_mask = object.cutout.as_ref().is_some_and(|cutout| cutout.mask.is_some());
        if self.reach <= 0.0 || !has_mask && object.geometry.mesh().and_then(Mesh::alphas).is_none() {
            return;
        }
        let (camera, [x, y]) = (self.aim.camera, self.aim.pointer());
        let (viewport, mut nearest) = (camera.viewport(), None::<Near>);
        // The filter is asked here, once the hit has its distance from the pointer.
        let unfiltered = Query { options: Options { filter: None, ..self.query.options }, ..*self.query };
        let [columns, rows] = [0, 1].map(|axis| self.centres(stored, axis));
        for centre in
            rows.into_iter().flat_map(|row| columns.iter().map(move |&column| viewport.pixel_at([column, row])))
        {
            let [right, down] = viewport.logical(centre);
            let pixels = libm::hypot(right - x, down - y);
            if nearest.map_or(pixels <= self.reach, |nearest| pixels < nearest.gap)
                && let Some(near) = unfiltered.probe(self.placed, &Aim::new(camera, centre), 0.0, index, stored)
                && let hit = (Hit { pixels, ..near.hit })
                && self.query.accept_hit(|| hit).is_ok()
            {
                nearest = Some(Near { hit, gap: pixels, ..near });
            }
        }
        nearest.iter().for_each(|near| self.pass_on(near));
    }

    /// Along one axis of the picture, from -1 to 1, the pixel centres that are in reach and in the primitive's box.
    /// The nearest come first, so that an early find spares the rest their test.
    fn centres(&self, stored: &[Vec3], axis: usize) -> ArrayVec<f64, { 2 * MOST_PIXELS + 1 }> {
        let (camera, world) = (self.aim.camera, self.placed.world_corners(stored));
        let (viewport, count) = (camera.viewport(), f64::from(camera.viewport().resolution()[axis]));
        let in_picture = |pixel: Pixel| 0.5 * (viewport.normalized(pixel)[axis] + 1.0) * count - 0.5;
        let corners = match &self.placed.object.geometry {
            Geometry::Sprites(sprites) => sprites.corners(world[0], &self.aim),
            _ => [0, 1, 2, 2].map(|corner| world[corner]),
        };
        // A corner behind the eye may stretch the primitive to either side.
        let places = corners.map(|corner| camera.project(corner).map(|at| in_picture(at.pixel())));
        let least = places.iter().fold(f64::INFINITY, |least, place| least.min(place.unwrap_or(0.0)));
        let most = places.iter().fold(f64::NEG_INFINITY, |most, place| most.max(place.unwrap_or(count)));

        let pointer = in_picture(Pixel::Logical(self.aim.pointer()));
        let reach = (self.reach * viewport.scale() * count / viewport.size()[axis] + 1.0).min(MOST_PIXELS as f64);
        let [first, last] =
            [least.floor().max(pointer - reach).max(0.0), most.ceil().min(pointer + reach).min(count - 1.0)];
        let mut centres: ArrayVec<_, _> =
            (first.ceil() as i64..=last.floor() as i64).take(2 * MOST_PIXELS + 1).map(|pixel| pixel as f64).collect();
        centres.sort_unstable_by(|a, b| (a - pointer).abs().total_cmp(&(b - pointer).abs()).then(a.total_cmp(b)));
        centres.iter_mut().for_each(|pixel| *pixel = (2.0 * *pixel + 1.0) / count - 1.0);
        centres
    }
}
