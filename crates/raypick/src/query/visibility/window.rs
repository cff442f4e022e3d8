//! What is hidden near the pointer, for a search that may find many points there.

use std::cell::{Cell, OnceCell};

use super::Target;
use crate::camera::{Camera, PickFrustum, Pixel, Sightline};
use crate::math::{Ray, Vec3};
use crate::query::buffer::{Canvas, Content, LazyTile, Tile};
use crate::query::observer::Step;
use crate::query::radius::ScreenHit;
use crate::query::region::convex::{self, Bounds, Spot};
use crate::query::region::grid::Grid;
use crate::query::{Hit, Listener, Query, Rejection};
use crate::scene::{Handle, InstanceRef, Pass};
use crate::tolerance::{BURIED, WIDEST_BURIED};

/// A window of more pixels than this is not drawn whole.
const MOST_PIXELS: usize = 1 << 16;

/// Drawing a window takes about as long as this many tests of boxes, or a few rays.
const TESTS_TO_EARN: usize = 96;
const TESTS_PER_RAY: usize = 16;

pub(in crate::query) struct Visibility<'a, 'c> {
    query: Query<'a>,
    camera: &'c Camera,
    content: Content,
    /// It holds all the points that will be asked about, and what is drawn for them.
    window: Bounds,
    tests: Cell<usize>,
    drawn: OnceCell<Option<(Canvas<'a, 'c>, Tile)>>,
}

impl<'a, 'c> Visibility<'a, 'c> {
    /// For what is drawn within `reach` of a pointer. Nothing is drawn yet.
    pub fn new(query: &Query<'a>, frustum: &PickFrustum<'c>, reach: f64, content: Content) -> Self {
        let window = convex::grown([frustum.pointer(); 2], reach + 1.0 / 16.0);
        Self { query: *query, camera: frustum.camera, content, window, tests: Cell::new(0), drawn: OnceCell::new() }
    }

    /// The same for a longer reach. The work so far counts toward drawing it.
    pub fn widened(&self, frustum: &PickFrustum<'c>, reach: f64) -> Self {
        Self { tests: self.tests.clone(), ..Self::new(&self.query, frustum, reach, self.content) }
    }

    /// Counts some work, and draws the whole window if that has earned it, unless it is too large.
    fn earn(&self, tests: usize) {
        self.tests.set(self.tests.get() + tests);
        if self.tests.get() >= TESTS_TO_EARN {
            self.drawn.get_or_init(|| self.draw_around(self.window));
        }
    }

    /// What a search of one pass may cull by.
    pub fn culler(&self, pass: Pass) -> Option<&dyn LazyTile> {
        (pass == Pass::World && !self.is_empty()).then_some(self)
    }

    /// Whether the scene has nothing that it would draw.
    fn is_empty(&self) -> bool {
        self.content == Content::Surfaces && self.query.scene.paddings().strokes() == self.query.scene.len()
    }

    /// Whether the window has been drawn, and something in it has no index.
    pub fn has_scanned(&self) -> bool {
        matches!(self.drawn.get(), Some(Some((canvas, _))) if canvas.lacks_index())
    }

    /// The whole window, if that has been drawn.
    fn tile(&self) -> Option<&Tile> {
        self.drawn.get()?.as_ref().map(|(_, tile)| tile)
    }

    fn draw_around(&self, bounds: Bounds) -> Option<(Canvas<'a, 'c>, Tile)> {
        let picture = self.picture();
        let grid = Some(picture.part(&picture.around(bounds)))
            .filter(|it| it.size[0].saturating_mul(it.size[1]) <= MOST_PIXELS)?;
        let canvas = Canvas::whole(self.query, self.camera, grid, self.content);
        let mut tile = canvas.tile(0);
        canvas.draw(&mut tile);
        Some((canvas, tile))
    }

    /// Whether nothing hides what a pick has found. The observer hears the verdict.
    pub fn sees(&self, found: &ScreenHit<'a>, frustum: &PickFrustum, listener: Listener) -> bool {
        // The facets that stand for a curved surface lie just inside it.
        let (spared, form) = (found.instance.form().analytic().map(|_| found.instance.handle), found.instance.form());
        let (camera, pixel, target) = (self.camera, Pixel::Logical(frustum.pointer()), found.target());
        let by_rays = || {
            let occluder = self.on_ray(&target, spared)?;
            // A line or point that covers the pointer may show there, although its middle is hidden.
            let Some(ray) = camera.ray(pixel).ok().filter(|_| found.gap == 0.0 && found.hit.pixels > 0.0) else {
                return Some(occluder);
            };
            let distance = (found.hit.point - ray.origin).dot(camera.forward()) / ray.direction.dot(camera.forward());
            self.on_ray(&Target { line: Sightline { pixel, ray, distance }, ..target }, spared).and(Some(occluder))
        };
        let occluder = if form.is_strokes() {
            self.or_burier(found.instance, found.hit.point, form.half_width(), by_rays)
        } else {
            by_rays()
        };
        listener.tell(Step::Judged(&found.hit, occluder.map_or(Ok(()), |by| Err(Rejection::Behind(by)))));
        occluder.is_none()
    }

    /// What hides a point of the primitive with these stored corners, where it is drawn `half_width` to each side.
    pub fn occluder(&self, instance: InstanceRef<'a>, stored: &[Vec3], point: Vec3, half_width: f64) -> Option<Handle> {
        self.or_burier(instance, point, half_width, || {
            self.on_ray(&Target::new(self.camera, instance, stored, point)?, None)
        })
    }

    /// Whether a point lies well behind what is drawn at all the pixels around it.
    pub fn buries(&self, instance: InstanceRef, point: Vec3) -> bool {
        self.or_burier(instance, point, 0.0, || None).is_some()
    }

    /// What is drawn beside a point most often hides it, and trying that takes no index.
    fn on_ray(&self, target: &Target<'a>, spared: Option<Handle>) -> Option<Handle> {
        if target.instance.is_splats() && !self.query.stops_at(self.camera, target) {
            return Some(target.instance.handle);
        }
        let suspects = self.tile().map(|tile| tile.winners_around(self.camera.viewport().logical(target.line.pixel)));
        let beside = self.query.occluder_in(self.camera, target, suspects.as_deref().unwrap_or_default());
        beside.filter(|&beside| Some(beside) != spared).or_else(|| self.query.occluder_of(self.camera, target, spared))
    }

    /// What `by_rays` finds, or something that buries the point; whichever is quicker to ask is asked first.
    fn or_burier(
        &self,
        instance: InstanceRef,
        point: Vec3,
        half_width: f64,
        by_rays: impl FnOnce() -> Option<Handle>,
    ) -> Option<Handle> {
        if self.is_empty() {
            return None;
        }
        self.earn(TESTS_PER_RAY);
        let spot = self
            .camera
            .project(point)
            .filter(|_| instance.placement.pass == Pass::World && half_width <= WIDEST_BURIED);
        let Some(spot) = spot.map(|it| it.logical) else { return by_rays() };
        let burier = |(canvas, tile): &(Canvas, Tile)| {
            let winner = || self.query.scene.in_slot(tile.winners_around(spot).first()?.slot);
            canvas.is_buried(tile, point, spot, half_width).then(|| winner().unwrap_or(instance).handle)
        };
        let bounds = convex::grown([spot; 2], half_width);
        match self.drawn.get() {
            Some(Some(drawn)) if convex::common(bounds, self.window) == bounds => burier(drawn).or_else(by_rays),
            _ => by_rays().or_else(|| self.may_be_buried(point, spot).then(|| burier(&self.draw_around(bounds)?))?),
        }
    }

    /// Where only the world's surfaces could bury a point, a ray at one of its pixels mostly shows that they do not.
    fn may_be_buried(&self, point: Vec3, spot: Spot) -> bool {
        let (camera, paddings) = (self.camera, self.query.scene.paddings());
        let has_more = self.query.scene.has_any(Pass::Overlay)
            || paddings.has_billboards()
            || self.content == Content::Drawn && paddings.has_strokes();
        let [columns, rows] = self.picture().around([spot; 2]);
        let Some(ray) = camera.ray(self.picture().pixel([columns.start, rows.start])).ok().filter(|_| !has_more) else {
            return true;
        };
        let depth = (point - ray.origin).dot(camera.forward()) - 0.5 * BURIED * camera.pixel_size_at(point);
        self.query.hits_anything(&Ray { end: ray.end.min(depth / ray.direction.dot(camera.forward())), ..ray })
    }

    fn picture(&self) -> Grid {
        Grid::of_pixels(self.camera.viewport(), [0; 2], self.camera.viewport().resolution())
    }
}

impl LazyTile for Visibility<'_, '_> {
    fn after_a_test(&self) -> Option<(&Camera, &Tile)> {
        self.earn(1);
        Some((self.camera, self.tile().filter(|tile| !tile.is_blank())?))
    }
}

impl<'a> Query<'a> {
    /// What hides a hit that was measured on screen, by the rules of a pick.
    pub(crate) fn occluder_of_hit(
        &self,
        frustum: &PickFrustum,
        instance: InstanceRef<'a>,
        hit: &Hit,
    ) -> Option<Handle> {
        let (stored, form) = (hit.stored_corners(instance), instance.form());
        let half_width = if form.is_strokes() { form.half_width() } else { f64::INFINITY };
        Visibility::new(self, frustum, 0.0, Content::Surfaces).occluder(instance, &stored, hit.point, half_width)
    }
}
