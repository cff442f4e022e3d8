//! Lines and points in a tile: as a pick finds them, or as covers for what lies behind them.

use super::Canvas;
use super::cull::{BoxTest, Hider, Showing};
use super::pixels::{Pixels, Rival, Winner};
use super::space::Space;
use super::tile::Tile;
use crate::bvh::GO_ON;
use crate::camera::{PickFrustum, Pixel};
use crate::geometry::{Demand, Form, ScreenPadding};
use crate::math::{HalfSpace, Vec3, clip};
use crate::query::primitive::Primitive;
use crate::query::radius::Sought;
use crate::query::region::convex::{self, Spot, distance_squared, lerp, nearest_share};
use crate::query::{Listener, Query};
use crate::scene::Pass;
use crate::tolerance::{BURIED, MOST_ROUNDING, SAME_PIXEL, VANISHING, WIDEST_BURIED};

/// A pixel that a line or a point may cover.
struct Fragment {
    pixel: usize,
    /// Where the point of the stroke that is nearest to it appears, and how deep that is.
    middle: Spot,
    depth: f64,
    /// How many logical pixels its centre is within the stroke's outline. It is negative just outside.
    clearance: f64,
    /// Whether that point is so near a cut that only a pick can tell if it is kept.
    is_at_cut: bool,
}

impl<'a> Canvas<'a, '_> {
    /// Gives each pixel to the line or point that a pick with no radius would find there.
    pub(super) fn pick_strokes(&self, tile: &mut Tile, pass: Pass) {
        let (ties, buried) = (tile.view.pixels(4.0 * MOST_ROUNDING), tile.view.pixels(BURIED));
        let hiders: [Hider; 2] = [(&tile.strokes, ties), (&tile.surfaces, buried)];
        // Proxies and an overlay's lines take pixels, but bury nothing.
        let can_be_buried = |half_width| {
            pass == Pass::World
                && tile.overlaid.is_empty()
                && !tile.has_proxies.get()
                && half_width <= WIDEST_BURIED
                && self.has_apron_for(half_width)
        };
        self.each_stroke(
            tile,
            pass,
            |half_width| &hiders[..1 + usize::from(can_be_buried(half_width))],
            &mut |stroke| {
                let (instance, surfaces, strokes) =
                    (stroke.instance, &*tile.surfaces.borrow(), &mut *tile.strokes.borrow_mut());
                let has_rules = self.query.options.filter.is_some() || !self.is_in_range(instance);
                let (half_width, error) = (instance.form().half_width(), 2.0 * stroke.rounding(self.camera).length());
                let fragment = Winner { slot: instance.handle.slot() as u32, primitive: stroke.index };
                strokes.allocate(tile.count());
                self.each_fragment(tile, stroke, &mut |Fragment { pixel, middle, depth, clearance, is_at_cut }| {
                    let depths = [((depth - error) as f32).next_down(), ((depth + error) as f32).next_up()];
                    let is_in_front = ties.around(depth)[1] < surfaces.near[pixel];
                    if depths[0] > strokes.far[pixel] || surfaces.far[pixel] == f32::NEG_INFINITY {
                    } else if is_in_front && clearance > SAME_PIXEL && !is_at_cut && !has_rules {
                        strokes.insert(pixel, depths, fragment);
                    } else if is_in_front
                        || !(can_be_buried(half_width) && tile.is_surely_buried(surfaces, middle, half_width, depth))
                    {
                        strokes.rivals.push(Rival { pixel: pixel as u32, near: depths[0], fragment });
                    }
                });
                tile.limit_rivals(strokes);
            },
        );
        let (mut strokes, surfaces) = (tile.strokes.take(), &mut *tile.surfaces.borrow_mut());
        tile.leave_to_rays(strokes.take_rivals().iter().map(|rival| rival.pixel));
        let mut left = tile.left_to_rays.take();
        left.retain(|&pixel| tile.is_inner(pixel as usize));
        left.iter().for_each(|&pixel| strokes.clear(pixel as usize));
        for pixel in 0..strokes.far.len() {
            strokes
                .winner(pixel)
                .into_iter()
                .for_each(|it| surfaces.set(pixel, [strokes.near[pixel], strokes.far[pixel]], it));
        }
        self.prepare_for(&left, |&pixel| Some(tile.pixel(pixel as usize)));
        let query = Query { options: self.query.options.with_radius(0.0), ..self.query };
        for pixel in left.into_iter().map(|pixel| pixel as usize) {
            let frustum = &PickFrustum::new(self.camera, tile.pixel(pixel));
            if let Some(found) = query.screen_winner(pass, Sought::Strokes, frustum, Listener::NOBODY) {
                self.put(tile, surfaces, pixel, self.found(&found.hit));
            }
        }
    }

    /// Brings each pixel's far depth in to the nearest line or point, and takes it from a surface that is well behind that.
    pub(super) fn cover_with_strokes(&self, tile: &mut Tile, pass: Pass) {
        let (hiders, mut before) = ([(&tile.surfaces, tile.view.pixels(0.0))], None);
        self.each_stroke(tile, pass, |_| &hiders, &mut |stroke| {
            let Pixels { far, .. } = &mut *tile.surfaces.borrow_mut();
            before.get_or_insert_with(|| far.clone());
            let counts = |middle: Spot| {
                let frustum = &PickFrustum::new(self.camera, Pixel::Logical(middle));
                self.query.examine(stroke.instance, frustum, f64::INFINITY, (stroke.index, &stroke.stored)).is_some()
            };
            let has_rules = self.query.options.filter.is_some() || !self.is_in_range(stroke.instance);
            self.each_fragment(tile, stroke, &mut |Fragment { pixel, middle, depth, clearance, .. }| {
                if clearance >= 0.0 && (depth as f32) < far[pixel] && (!has_rules || counts(middle)) {
                    far[pixel] = depth as f32;
                }
            });
        });
        let Some(before) = before else { return };
        for (pixel, &uncovered) in before.iter().enumerate().take(tile.count()) {
            let cover = tile.surfaces.borrow().far[pixel];
            if cover < uncovered
                && (pass == Pass::Overlay
                    || !self.is_winner_before(tile, pixel, uncovered, tile.view.burial_behind(cover.into())))
            {
                let surfaces = tile.surfaces.get_mut();
                surfaces.clear(pixel);
                surfaces.far[pixel] = cover;
            }
        }
        tile.uncovered = if pass == Pass::World { before } else { Vec::new() };
    }

    /// Visits the lines and points that may show, front ones first. `hiders` is given half of their width.
    fn each_stroke<'t>(
        &self,
        tile: &'t Tile,
        pass: Pass,
        hiders: impl Fn(f64) -> &'t [Hider<'t>],
        each: &mut dyn FnMut(&Primitive<'a>),
    ) {
        let padding = ScreenPadding { world: 0.0, ..self.query.scene.paddings().widest() };
        let around = if hiders(padding.pixels).len() > 1 { 1.0 } else { 0.0 };
        let test = Showing { camera: self.camera, tile, padding, around, hiders: hiders(padding.pixels) };
        self.query.scene.traverse(&[pass], &test, GO_ON, &mut |instance, _| {
            if instance.form().is_strokes()
                && self.draws(instance)
                && self.query.accept_alpha(instance.object, [0.0; 2]).is_ok()
            {
                tile.surfaces.borrow_mut().allocate(tile.count());
                self.note_index(instance);
                let (half_width, reach) = (instance.form().half_width(), instance.primitives().stored_bounds().reach());
                let space = Space::new(self.camera, &tile.view, &instance.world_from_stored(), reach);
                let (padding, hiders) = (ScreenPadding { pixels: half_width, world: 0.0 }, hiders(half_width));
                let test = BoxTest::new(tile, &space, padding, if hiders.len() > 1 { 1.0 } else { 0.0 }, hiders);
                self.each_in_tile(tile, instance, &test, Demand::Some, &mut |index, stored, _| {
                    Primitive::new(instance, index, stored).iter().for_each(&mut *each);
                    GO_ON
                });
            }
            GO_ON
        });
    }

    fn each_fragment(&self, tile: &Tile, stroke: &Primitive<'a>, each: &mut dyn FnMut(Fragment)) {
        let Form::Strokes { half_width, is_square } = stroke.instance.form() else { return };
        let (camera, screen, reach) = (self.camera, &self.screen, half_width + SAME_PIXEL);
        let nearness = VANISHING
            * (stroke.corners[0].reach() + stroke.corners[stroke.corners.len() - 1].reach() + camera.position.reach());
        let sections =
            self.query.sections_of(stroke.instance.object).map(|plane| plane.keeping(stroke.rounding(camera)));
        let cuts =
            [camera.rows.near, camera.rows.far].map(|plane| plane.about(-camera.position)).into_iter().chain(sections);
        let is_at_cut = |point: Vec3| {
            cuts.clone().any(|cut| cut.at(point) <= nearness * cut.gradient.reach() && cut.gradient != Vec3::ZERO)
        };
        let widened =
            cuts.clone().map(|cut| HalfSpace { constant: cut.constant + nearness * cut.gradient.reach(), ..cut });
        let least =
            VANISHING * stroke.corners.iter().fold(f64::MIN_POSITIVE, |most, &corner| most.max(screen.w(corner).abs()));
        let part = clip(&stroke.corners, widened.chain([screen.beyond(0.5 * least)]));
        let (Some(&from), Some(&to)) = (part.first(), part.last()) else { return };
        if is_square {
            let (middle, depth, is_at_cut) = (screen.project(from), tile.view.depth(from), is_at_cut(from));
            let [columns, rows] = tile.grid.within(convex::grown([middle; 2], reach));
            for cell in rows.flat_map(|row| columns.clone().map(move |column| [column, row])) {
                let [x, y] = tile.grid.center(cell);
                let clearance = half_width - (x - middle[0]).abs().max((y - middle[1]).abs());
                each(Fragment { pixel: tile.index(cell), middle, depth, clearance, is_at_cut });
            }
            return;
        }
        let [min, max] = convex::grown(tile.grid.bounds(), reach + 1.0);
        let is_short = distance_squared(screen.project(from), screen.project(to)) < SAME_PIXEL;
        let part = clip(&part, camera.half_spaces(min, max).into_iter().take(4));
        let (Some(&from), Some(&to)) = (part.first(), part.last()) else { return };
        let (ends @ [start, end], ws) = ([screen.project(from), screen.project(to)], [screen.w(from), screen.w(to)]);
        let may_be_cut = is_at_cut(from) || is_at_cut(to) || ws[0].min(ws[1]) < 2.0 * least;
        for row in tile.grid.within(convex::grown(convex::bounds(&ends), reach))[1].clone() {
            // The part of the segment that is within reach of this row.
            let y = tile.grid.center([0, row])[1];
            let x_at = |y: f64, level: f64| {
                lerp(
                    ends,
                    if start[1] == end[1] { level } else { ((y - start[1]) / (end[1] - start[1])).clamp(0.0, 1.0) },
                )[0]
            };
            let span = convex::bounds(&[[x_at(y - reach, 0.0), y], [x_at(y + reach, 1.0), y]]);
            for column in tile.grid.within(convex::grown(span, reach))[0].clone() {
                let (center, pixel) = (tile.grid.center([column, row]), tile.index([column, row]));
                let share = nearest_share(ends, center);
                let (middle, point) =
                    (lerp(ends, share), from.lerp(to, share * ws[0] / (share * ws[0] + (1.0 - share) * ws[1])));
                let clearance = half_width - distance_squared(middle, center).sqrt();
                // Seen end on, it is drawn at its nearer end.
                let depth =
                    if is_short { tile.view.depth(from).min(tile.view.depth(to)) } else { tile.view.depth(point) };
                if clearance >= -SAME_PIXEL {
                    let is_at_cut = is_short || may_be_cut && (is_at_cut(point) || screen.w(point) < 2.0 * least);
                    each(Fragment { pixel, middle, depth, clearance, is_at_cut });
                }
            }
        }
    }
}
