//! Geometry that has no index is sorted into the tiles once, so that each need not scan all of it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use fearless_simd::{Level, dispatch, i32x8, prelude::*};

use super::Canvas;
use super::cull::{BoxTest, Rectangles};
use super::space::Space;
use super::tile::Tile;
use crate::bvh::{AnyNodeTest, GO_ON, MAX_COORDINATE, PADDING, bounds_of_corners, set_bits};
use crate::geometry::{Demand, Traversal, Visit};
use crate::scene::{Handle, InstanceRef};

/// So few primitives are quicker to scan in each tile.
const FEW: usize = 256;

/// For each tile, the primitives that may matter to it. `None` if they cannot be sorted.
type Bins = Option<Vec<Vec<u32>>>;

#[derive(Default)]
pub(super) struct AllBins(Mutex<BTreeMap<Handle, Arc<OnceLock<Bins>>>>);

impl<'a> Canvas<'a, '_> {
    /// Offers an object's primitives that may matter to a tile, under a test in the object's stored coordinates.
    pub fn each_in_tile(
        &self,
        tile: &Tile,
        instance: InstanceRef<'a>,
        test: &dyn AnyNodeTest,
        demand: Demand,
        visit: &mut Visit,
    ) {
        let (primitives, bounds) = (instance.primitives(), instance.primitives().stored_bounds());
        let mut traversal = Traversal::new(test, bounds.reach(), GO_ON, self.query.scene.indexing(), visit);
        let mut demand = demand;
        traversal.demand = demand.reborrow();
        let spans_tiles = || {
            let cells = self.grid.within(self.screen.footprint(instance));
            self.tile_counts() != [1; 2] && cells[0].len().max(cells[1].len()) > self.side
        };
        if !primitives.is_indexed() && primitives.count() > FEW && spans_tiles() {
            if !traversal.may_reach(bounds) {
                return;
            }
            let shared =
                self.bins.0.lock().map(|mut all| all.entry(instance.handle).or_default().clone()).unwrap_or_default();
            if let Some(bins) = shared.get_or_init(|| self.sort_into_bins(instance)) {
                return primitives.offer(&bins[tile.number], &mut traversal);
            }
        }
        primitives.traverse(&mut traversal);
    }

    fn sort_into_bins(&self, instance: InstanceRef<'a>) -> Bins {
        let (whole, [across, down]) = (Tile::blank(self.camera, self.grid), self.tile_counts());
        let (reach, padding) =
            (instance.primitives().stored_bounds().reach(), instance.form().padding().unwrap_or_default());
        let mut space = Space::new(self.camera, &whole.view, &instance.world_from_stored(), reach);
        (space.fits_f32() && reach <= MAX_COORDINATE).then(|| space.cuts.clear())?;
        // With an apron, queries also ask about what lies between the pixel centres.
        let test = BoxTest::new(&whole, &space, padding, self.apron.min(1) as f32, &[]);
        let (mut bins, mut are_all_sorted) = (vec![Vec::new(); across * down], true);
        let first = [0, 1].map(|axis| self.window[axis].start as f32 - whole.view.middle[axis]);
        let (last_tile, apron, per_pixel) =
            ([across, down].map(|count| count as f32 - 1.0), self.apron as f32, (self.side as f32).recip());
        let mut sort = |corners: &[_], primitives: &[u32; 8], mask| {
            dispatch!(Level::new(), simd => {
                let Rectangles { mask: shows, min, max, .. } = test.in_tile(bounds_of_corners(simd, corners, PADDING as f32));
                let mut tiles = [[[0; 8]; 2]; 2];
                for axis in 0..2 {
                    for (end, cell) in [min[axis] - apron, max[axis] + apron].into_iter().enumerate() {
                        let tile: i32x8<_> = ((cell - first[axis]) * per_pixel).max(0.0).min(last_tile[axis]).to_int();
                        tiles[axis][end] = tile.to_array();
                    }
                }
                let [[left, right], [top, bottom]] = tiles;
                for lane in set_bits(mask & shows.to_bitmask() as u32) {
                    bins[top[lane] as usize * across + left[lane] as usize].push(primitives[lane]);
                    if (left[lane], top[lane]) != (right[lane], bottom[lane]) {
                        let all = (top[lane]..=bottom[lane]).flat_map(|row| (left[lane]..=right[lane]).map(move |column| row as usize * across + column as usize));
                        all.skip(1).for_each(|tile| bins[tile].push(primitives[lane]));
                    }
                }
            })
        };
        let mut unsorted = |_, _: &[_], _| {
            are_all_sorted = false;
            crate::bvh::STOP
        };
        let mut traversal = Traversal::new(&test, reach, GO_ON, self.query.scene.indexing(), &mut unsorted);
        traversal.demand = Demand::Blocks(&mut sort);
        instance.primitives().traverse(&mut traversal);
        are_all_sorted.then_some(bins)
    }
}
