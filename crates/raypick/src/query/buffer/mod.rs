//! The visibility buffer: what is drawn at each pixel centre of a window, exactly as a pick would find it.
//!
//! The window is drawn in [tiles](tile), each by its own traversal of the scene, front to back. Boxes that lie behind what
//! is already drawn are [culled](cull): Greene, Kass and Miller, "Hierarchical Z-Buffer Visibility", 1993.
//!
//! Triangles are rasterised in `f32`, [small](small) ones eight at a time and [large](large) ones singly. That settles a
//! pixel only where its margins leave no doubt. Otherwise the pixel's ray goes to the deciding test, and the
//! [ranking](super::ranking) has the last word.

mod bins;
mod by_rays;
mod cull;
mod gap;
mod large;
mod narrowed;
mod pixels;
mod sight;
mod small;
mod space;
mod strokes;
mod surfaces;
mod tile;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::bins::AllBins;
pub(crate) use self::gap::ScreenGap;
pub(super) use self::narrowed::{Culled, InFigure, LazyTile, Unburied};
pub(super) use self::pixels::Winner;
pub(super) use self::tile::Tile;
use super::Query;
use super::region::Screen;
use super::region::grid::{Cells, Grid};
use crate::camera::{Camera, Pixel};
use crate::parallel;
use crate::scene::InstanceRef;
use crate::tolerance::WIDEST_BURIED;

/// The side of a tile, in pixels. Its buffers then fit in a core's own cache.
pub(super) const TILE: usize = 128;

/// What a buffer holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    /// What a pick with no radius finds.
    Picks,
    /// The surfaces and sprites that are drawn, so no proxies.
    Surfaces,
    /// The same, and lines and points cover what lies well behind them.
    Drawn,
}

/// A window, and what its tiles share.
pub(super) struct Canvas<'a, 'c> {
    pub query: Query<'a>,
    pub camera: &'c Camera,
    pub screen: Screen,
    content: Content,
    /// The window with its apron, and the window's own cells in that.
    grid: Grid,
    window: Cells,
    /// How many pixels a tile overlaps its neighbours by, where the picture has them.
    apron: usize,
    /// The side of a tile without its apron.
    side: usize,
    bins: AllBins,
    /// Whether it has met something that rays would have to scan.
    lacks_index: AtomicBool,
}

impl<'a, 'c> Canvas<'a, 'c> {
    pub fn new(query: Query<'a>, camera: &'c Camera, window: Grid, content: Content, apron: usize) -> Self {
        let (grid, window) = window.grown(apron);
        let (screen, bins, lacks_index) = (Screen::new(camera), AllBins::default(), false.into());
        Self { query, camera, screen, content, grid, window, apron, side: TILE, bins, lacks_index }
    }

    /// The same as a single tile, with no apron.
    pub fn whole(query: Query<'a>, camera: &'c Camera, window: Grid, content: Content) -> Self {
        Self { side: window.size[0].max(window.size[1]).max(1), ..Self::new(query, camera, window, content, 0) }
    }

    /// An apron that holds the pixels around every line and point that touches a tile.
    pub fn apron_for_strokes(query: &Query, window: &Grid) -> usize {
        let cells = window.cells_in(query.scene.paddings().widest().pixels.min(WIDEST_BURIED));
        (2.0 * cells).ceil().min(TILE as f64) as usize + 2
    }

    /// Whether its apron is wide enough for a stroke of this half width.
    pub fn has_apron_for(&self, half_width: f64) -> bool {
        2.0 * self.grid.cells_in(half_width) + 2.0 <= self.apron as f64
    }

    pub fn lacks_index(&self) -> bool {
        self.lacks_index.load(Relaxed)
    }

    /// How many tiles it has across and down.
    pub fn tile_counts(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.window[axis].len().div_ceil(self.side))
    }

    /// A tile, with nothing drawn yet. They are numbered row by row.
    pub fn tile(&self, number: usize) -> Tile {
        let across = self.tile_counts()[0].max(1);
        let inner = [(0, number % across), (1, number / across)].map(|(axis, place)| {
            let first = self.window[axis].start + place * self.side;
            first..self.window[axis].end.min(first + self.side)
        });
        let outer = [0, 1].map(|axis| {
            inner[axis].start.saturating_sub(self.apron)..self.grid.size[axis].min(inner[axis].end + self.apron)
        });
        let inner = [0, 1].map(|axis| inner[axis].start - outer[axis].start..inner[axis].end - outer[axis].start);
        Tile::new(self.camera, number, self.grid.part(&outer), inner)
    }

    /// What `each` makes of every tile, on every core.
    pub fn map_tiles<T: Send>(&self, each: impl Fn(Tile) -> T + Send + Sync) -> Vec<T> {
        let [across, down] = self.tile_counts();
        self.query.scene.prepare_objects_for(if self.query.may_build() { across * down } else { 0 });
        self.prepare_splats();
        parallel::tabulate(across * down, 1, |number| each(self.tile(number)))
    }

    /// Every pixel of splats takes a ray, so their index is built once, before tiles race to build it.
    fn prepare_splats(&self) {
        let objects = self.query.scene.instances().take_while(|_| self.query.scene.splat_objects() > 0);
        for instance in objects.filter(|&it| it.is_splats() && self.draws(it)) {
            let [columns, rows] = self.grid.within(self.screen.footprint(instance));
            self.query.prepare_object_for(instance, columns.len() * rows.len());
        }
    }

    fn note_index(&self, instance: InstanceRef) {
        if !instance.primitives().has_tree() {
            self.lacks_index.store(true, Relaxed);
        }
    }

    /// Builds the indexes that rays through some pixels would pay for.
    pub fn prepare_for<T>(&self, items: &[T], pixel_of: impl Fn(&T) -> Option<Pixel>) {
        if self.lacks_index() {
            self.query.prepare_for(items, |item| self.camera.ray(pixel_of(item)?).ok());
        }
    }
}
