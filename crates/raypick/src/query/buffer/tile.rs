//! A rectangle of pixels, and how the contests for them are settled.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::pixels::{NONE, Pixels, Winner};
use super::space::{Allowance, View};
use super::{Canvas, Content};
use crate::camera::{Camera, PickFrustum, Pixel};
use crate::math::Ray;
use crate::query::ranking::winner;
use crate::query::ray::WorldHit;
use crate::query::region::grid::{Cell, Cells, Grid};
use crate::query::{Hit, Listener, Query};
use crate::scene::{InstanceRef, Pass};

/// Once a tile has this many rivals for each of its pixels, their pixels are left to rays.
const MOST_RIVALS: usize = 8;

pub(in crate::query) struct Tile {
    pub number: usize,
    /// Its pixels, and those among them that are not its apron.
    pub grid: Grid,
    pub inner: Cells,
    pub(super) view: View,
    pub(super) surfaces: RefCell<Pixels>,
    /// The lines and points of a pick, apart from the surfaces that they may be drawn over.
    pub(super) strokes: RefCell<Pixels>,
    /// Where lines and points cover, the far depths of the surfaces alone.
    pub(super) uncovered: Vec<f32>,
    /// The pixels that only a ray through the whole scene can settle.
    pub(super) left_to_rays: RefCell<Vec<u32>>,
    /// Whether a proxy has taken part.
    pub(super) has_proxies: std::cell::Cell<bool>,
    /// The pixels that an overlay has won, with their depths.
    pub(super) overlaid: Vec<(usize, [f32; 2])>,
}

impl Tile {
    pub(super) fn new(camera: &Camera, number: usize, grid: Grid, inner: Cells) -> Self {
        let (view, surfaces, strokes, left_to_rays) =
            (View::new(camera, &grid), <_>::default(), <_>::default(), <_>::default());
        Self {
            number,
            grid,
            inner,
            view,
            surfaces,
            strokes,
            uncovered: Vec::new(),
            left_to_rays,
            has_proxies: false.into(),
            overlaid: Vec::new(),
        }
    }

    /// One that only lends its view to a test.
    pub fn blank(camera: &Camera, grid: Grid) -> Self {
        Self::new(camera, 0, grid, [0..0, 0..0])
    }

    #[inline]
    pub(super) fn count(&self) -> usize {
        self.grid.size[0] * self.grid.size[1]
    }

    #[inline]
    pub fn index(&self, [column, row]: Cell) -> usize {
        row * self.grid.size[0] + column
    }

    #[inline]
    pub(super) fn pixel(&self, index: usize) -> Pixel {
        let (index, width) = (index as u32, self.grid.size[0] as u32);
        self.grid.pixel([(index % width) as usize, (index / width) as usize])
    }

    pub(super) fn is_inner(&self, index: usize) -> bool {
        self.inner[0].contains(&(index % self.grid.size[0])) && self.inner[1].contains(&(index / self.grid.size[0]))
    }

    /// Whether nothing at all was drawn.
    pub fn is_blank(&self) -> bool {
        self.surfaces.borrow().far.is_empty()
    }

    /// Visits each of its inner pixels that something has won.
    #[inline]
    pub fn each_winner(&self, mut each: impl FnMut(Cell, Winner)) {
        let pixels = self.surfaces.borrow();
        for row in self.inner[1].clone().filter(|_| !pixels.far.is_empty()) {
            for column in self.inner[0].clone() {
                pixels.winner(self.index([column, row])).into_iter().for_each(|winner| each([column, row], winner));
            }
        }
    }

    /// A depth that the surface at a pixel is not behind; or the least there is, under an overlay.
    pub fn far_at(&self, cell: Cell) -> f32 {
        self.surfaces.borrow().far.get(self.index(cell)).copied().unwrap_or(f32::INFINITY)
    }

    /// A depth before which nothing of an object can win.
    pub fn least_depth(&self, instance: InstanceRef) -> f32 {
        let (bounds, world_from_local) = (instance.object.geometry.bounds(), instance.world_from_local());
        let depths = bounds.corners().map(|corner| self.view.depth(world_from_local.point(corner)));
        let is_known = bounds.is_finite() && instance.placement.pass == Pass::World;
        if is_known {
            self.view.pixels(2.0).around(depths.into_iter().fold(f64::INFINITY, f64::min))[0]
        } else {
            f32::NEG_INFINITY
        }
    }

    /// For each pixel, row by row: the slot, the primitive and the distance. A miss has [`u32::MAX`] for a slot.
    pub fn into_image(self, camera: &Camera) -> (Vec<u32>, Vec<u32>, Vec<f32>) {
        let Pixels { mut near, mut far, slots, primitives, .. } = self.surfaces.into_inner();
        for &(pixel, depths) in &self.overlaid {
            [near[pixel], far[pixel]] = depths;
        }
        self.view.distances(camera, &self.grid, &mut near, &far);
        (slots, primitives, near)
    }

    /// A hit on a pixel's ray, as the buffer holds it.
    #[inline]
    pub(super) fn fragment(
        &self,
        ray: &Ray,
        (instance, primitive, distance): Found,
        ties: Allowance,
    ) -> ([f32; 2], Winner) {
        let depths = ties.around(self.view.depth_along(ray, distance));
        (depths, Winner { slot: instance.handle.slot() as u32, primitive: primitive.unwrap_or(NONE) })
    }

    /// Keeps the list of rivals short.
    #[inline]
    pub(super) fn limit_rivals(&self, pixels: &mut Pixels) {
        if pixels.rivals.len() > MOST_RIVALS * self.count() + 1024 {
            self.leave_to_rays(pixels.take_rivals().iter().map(|rival| rival.pixel));
        }
    }

    #[cold]
    pub(super) fn leave_to_rays(&self, more: impl Iterator<Item = u32>) {
        let mut pixels = self.left_to_rays.borrow_mut();
        pixels.extend(more);
        pixels.sort_unstable();
        pixels.dedup();
    }
}

impl<'a> Canvas<'a, '_> {
    /// Draws all of a tile.
    pub fn draw(&self, tile: &mut Tile) {
        let has_pixels = tile.count() > 0;
        for pass in Pass::IN_ORDER.into_iter().filter(|&pass| has_pixels && self.query.scene.has_any(pass)) {
            self.draw_surfaces(tile, pass);
            self.settle(tile, pass);
            match self.content {
                _ if !self.query.scene.paddings().has_strokes() => {}
                Content::Picks => self.pick_strokes(tile, pass),
                Content::Drawn => self.cover_with_strokes(tile, pass),
                Content::Surfaces => {}
            }
            // Nothing of the world can win a pixel from an overlay.
            let Pixels { near, far, .. } = tile.surfaces.get_mut();
            for pixel in (0..far.len()).filter(|_| pass == Pass::Overlay) {
                if far[pixel] < f32::INFINITY || near[pixel] < f32::INFINITY {
                    tile.overlaid.push((pixel, [near[pixel], far[pixel]]));
                    (near[pixel], far[pixel]) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
                }
            }
        }
    }

    /// Decides each pixel that has rivals, as a pick decides among the same objects.
    fn settle(&self, tile: &Tile, pass: Pass) {
        let pixels = &mut *tile.surfaces.borrow_mut();
        let (rivals, mut with_sprites) = (pixels.take_rivals(), Vec::new());
        for rivals in rivals.chunk_by(|a, b| a.pixel == b.pixel) {
            let (pixel, mut nearest) = (rivals[0].pixel as usize, SmallVec::<[WorldHit; 2]>::new());
            let Some(ray) = &self.ray(tile.pixel(pixel)) else { continue };
            for fragment in rivals.iter().map(|rival| rival.fragment).chain(pixels.winner(pixel)) {
                let Some(instance) = self.query.scene.in_slot(fragment.slot) else { continue };
                with_sprites.extend(instance.form().billboards().map(|_| rivals[0].pixel));
                let Some(hit) = self.query.hit_on(instance, fragment.number(), ray) else { continue };
                match nearest.iter_mut().find(|other| other.instance.handle == instance.handle) {
                    Some(other) if hit.local.precedes(&other.local) => *other = hit,
                    Some(_) => {}
                    None => nearest.push(hit),
                }
            }
            let best = match nearest[..] {
                [only] => Some(only),
                _ => winner(|_, enter| nearest.iter().for_each(|hit| _ = enter(hit, &hit.rank(ray))), |_| true),
            };
            self.put(tile, pixels, pixel, best.map(|hit| (hit.instance, hit.number(), hit.local.distance)));
        }
        tile.leave_to_rays(with_sprites.into_iter());
        let left = tile.left_to_rays.take();
        self.prepare_for(&left, |&pixel| Some(tile.pixel(pixel as usize)));
        for (pixel, center) in left.into_iter().map(|pixel| (pixel as usize, tile.pixel(pixel as usize))) {
            let Some(ray) = &self.ray(center) else { continue };
            let frustum = &PickFrustum::new(self.camera, center);
            let find = |query: Query| query.surface_under(pass, ray, frustum, Listener::NOBODY).map(|(_, hit)| hit);
            let hit = if self.content == Content::Picks { find(self.query) } else { self.query.without_proxies(find) };
            self.put(tile, pixels, pixel, hit.and_then(|hit| self.found(&hit)));
        }
    }

    pub(super) fn found(&self, hit: &Hit) -> Option<Found<'a>> {
        Some((self.query.scene.instance(hit.object)?, hit.primitive(), hit.distance))
    }

    /// Makes a hit the winner of a pixel, whatever was there.
    pub(super) fn put(&self, tile: &Tile, pixels: &mut Pixels, pixel: usize, found: Option<Found>) {
        match found.zip(self.ray(tile.pixel(pixel))) {
            Some((found, ray)) => {
                let (depths, winner) = tile.fragment(&ray, found, Allowance::NONE);
                pixels.set(pixel, depths, winner);
            }
            None => pixels.clear(pixel),
        }
    }

    #[inline]
    pub(super) fn ray(&self, pixel: Pixel) -> Option<Ray> {
        Some(self.query.options.limit(&self.camera.ray(pixel).ok()?))
    }
}

/// An object, its primitive, and the distance of a hit on that.
pub(super) type Found<'a> = (InstanceRef<'a>, Option<u32>, f64);

impl<'a> Query<'a> {
    /// The hit that a pick at a pixel has on one primitive, or on an object that has none.
    pub(in crate::query) fn hit_at_pixel(
        &self,
        camera: &Camera,
        pixel: Pixel,
        instance: InstanceRef<'a>,
        primitive: Option<u32>,
    ) -> Option<Hit> {
        if instance.form().is_surface() {
            let ray = &self.options.limit(&camera.ray(pixel).ok()?);
            return Some(self.hit_on(instance, primitive, ray)?.hit(ray));
        }
        let (index, frustum) = (primitive?, PickFrustum::new(camera, pixel).widened(instance.form().half_width()));
        Some(self.examine(instance, &frustum, 0.0, (index, &instance.primitives().corners(index)))?.hit)
    }
}
