//! Drawing each object's surface or sprites into a tile, in the way that suits it.

use fearless_simd::{Level, dispatch};

use super::cull::{BoxTest, Showing};
use super::large::Stands;
use super::pixels::{NONE, Pixels};
use super::small::{Fragments, SmallTriangles, triangle_in};
use super::space::{Allowance, Space};
use super::tile::Tile;
use super::{Canvas, Content};
use crate::bvh::{GO_ON, MAX_COORDINATE, WIDTH, set_bits};
use crate::camera::PickFrustum;
use crate::geometry::{Analytic, Billboards, Demand, Form, ScreenPadding, Surface, is_sound};
use crate::math::{Affine, Vec3};
use crate::scene::{Finish, InstanceRef, Object, Pass, Presence};
use crate::tolerance::MOST_ROUNDING;

/// One object, as one tile draws it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a, 's> {
    pub canvas: &'s Canvas<'a, 's>,
    pub tile: &'s Tile,
    pub instance: InstanceRef<'a>,
    pub slot: u32,
    ties: Allowance,
    pub ties_f32: [f32; 3],
    /// The sign of a back face's area on screen.
    back_sign: f32,
    /// Whether the query's filter or range may turn a fragment down.
    is_filtered: bool,
    /// The sign of a culled triangle's area on screen, or zero if none is culled.
    pub culled_sign: f32,
    /// Whether a rule must be asked about each fragment that would win.
    pub has_rules: bool,
}

impl<'a> Canvas<'a, '_> {
    pub(super) fn draw_surfaces(&self, tile: &Tile, pass: Pass) {
        let (scene, mut fragments) = (self.query.scene, None);
        let padding =
            if scene.paddings().has_billboards() { scene.paddings().widest() } else { ScreenPadding::default() };
        // An object's box has room for the ties of a surface, but not for those of a sprite.
        let ties = tile.view.pixels(if scene.paddings().has_billboards() { 4.0 * MOST_ROUNDING } else { 0.0 });
        let test = Showing { camera: self.camera, tile, padding, around: 0.0, hiders: &[(&tile.surfaces, ties)] };
        scene.traverse(&[pass], &test, GO_ON, &mut |instance, _| {
            if !instance.form().is_strokes() && self.draws(instance) {
                tile.surfaces.borrow_mut().allocate(tile.count());
                tile.has_proxies.set(tile.has_proxies.get() || instance.object.presence == Presence::PickOnly);
                self.draw_object(tile, instance, &mut fragments);
                tile.limit_rivals(&mut tile.surfaces.borrow_mut());
            }
            GO_ON
        });
    }

    pub(super) fn draws(&self, instance: InstanceRef) -> bool {
        self.query.admit(instance).is_ok()
            && (self.content == Content::Picks || instance.object.presence != Presence::PickOnly)
    }

    fn draw_object(&self, tile: &Tile, instance: InstanceRef<'a>, fragments: &mut Option<Box<Fragments>>) {
        let (query, object, bounds) = (&self.query, instance.object, instance.primitives().stored_bounds());
        let world_from_stored = instance.world_from_stored();
        let reach = if bounds.is_finite() { bounds.reach() } else { 0.0 };
        let mut space = Space::new(self.camera, &tile.view, &world_from_stored, reach);
        self.add_sections(&mut space, instance, &world_from_stored);
        self.note_index(instance);
        // Triangles face the eye where their area on screen has the opposite sign to the volume of the three rows.
        let [x, y, depth] = space.rows.map(|row| row.gradient);
        let back_sign = if (x.cross(y).dot(depth) < 0.0) != instance.is_clockwise() { -1.0 } else { 1.0 };
        let is_filtered = query.options.filter.is_some() || !self.is_in_range(instance);
        // An only object has no rival to tie with.
        let ties = if query.scene.len() == 1 && instance.form().is_surface() {
            Allowance::NONE
        } else {
            tile.view.ties(instance, &space)
        };
        let slot = instance.handle.slot() as u32;
        let (ties_f32, culled_sign, has_rules) = (ties.narrowed(), 0.0, true);
        let subject = Subject {
            canvas: self,
            tile,
            instance,
            slot,
            ties,
            ties_f32,
            back_sign,
            is_filtered,
            culled_sign,
            has_rules,
        };
        let subject = subject.with_finish(object.common_finish().unwrap_or(object.finish_at(None)));
        let is_ordinary = !instance.placement.is_flat() && space.fits_f32() && reach <= MAX_COORDINATE;
        match instance.form() {
            Form::Billboards(billboards) => return subject.sprites(billboards, space),
            Form::Splats => return subject.splats(),
            Form::Triangles if is_ordinary => subject.triangles(space, fragments),
            Form::Analytic(surface) if is_ordinary && surface.surface().is_flat() => subject.facets(surface),
            _ => return subject.by_rays(),
        }
        if object.capped && query.has_sections(object) {
            subject.caps();
        }
    }

    /// Whether the options' range surely holds all of an object.
    pub(super) fn is_in_range(&self, instance: InstanceRef) -> bool {
        let [least, most] = self.query.options.range;
        if least <= 0.0 && most == f64::INFINITY {
            return true;
        }
        let (bounds, eye) = (instance.bounds(), self.camera.position);
        let (nearest, farthest) =
            (eye.max(bounds.min).min(bounds.max), (bounds.min - eye).abs().max((bounds.max - eye).abs()));
        !self.camera.is_orthographic()
            && instance.form().billboards().is_none()
            && 1.001 * least < nearest.distance(eye)
            && 1.001 * farthest.length() < most
    }
}

impl<'a> Subject<'a, '_> {
    /// Puts a fragment that `f32` was not sure of to the deciding test, and to the rules. A triangle may bring its corners.
    #[inline(never)]
    pub fn insert_exactly(&self, pixels: &mut Pixels, pixel: usize, primitive: u32, corners: Option<&[Vec3; 3]>) {
        let Self { canvas, tile, instance, ties, .. } = *self;
        let (center, primitive) = (tile.pixel(pixel), (primitive != NONE).then_some(primitive));
        let Some(ray) = &canvas.ray(center) else { return };
        let found = match primitive.zip(corners) {
            Some((triangle, corners)) => canvas
                .query
                .hit_on_triangle(instance, triangle, corners, ray)
                .map(|hit| (instance, primitive, hit.local.distance)),
            None if instance.form().is_surface() => {
                canvas.query.hit_on(instance, primitive, ray).map(|hit| (instance, hit.number(), hit.local.distance))
            }
            None => {
                canvas.query.hit_at_pixel(canvas.camera, center, instance, primitive).and_then(|hit| canvas.found(&hit))
            }
        };
        if let Some((depths, fragment)) = found.map(|found| tile.fragment(ray, found, ties)) {
            pixels.insert(pixel, depths, fragment);
        }
    }

    /// The same object, for those of its triangles that have a finish.
    fn with_finish(&self, Finish { sides, has_cutout }: Finish) -> Self {
        let culls = |front_face| f32::from(self.canvas.query.culls_side(sides, front_face));
        let culled_sign = self.back_sign * (culls(false) - culls(true));
        Self { culled_sign, has_rules: has_cutout || self.is_filtered, ..*self }
    }

    pub fn is_mesh(&self) -> bool {
        matches!(self.instance.form(), Form::Triangles)
    }

    fn triangles(&self, mut space: Space, fragments: &mut Option<Box<Fragments>>) {
        let (tile, bounds) = (self.tile, self.instance.primitives().stored_bounds());
        let (center, half) = (bounds.center(), bounds.size() * 0.5);
        space.cuts.retain(|(cut, tolerance)| cut.at(center) - cut.gradient.abs().dot(half) <= 2.0 * *tolerance);
        let test = BoxTest::new(tile, &space, ScreenPadding::default(), 0.0, &[(&tile.surfaces, self.ties)]);
        let (small, fragments) =
            (SmallTriangles::new(&tile.view, &space, bounds), fragments.get_or_insert_with(Fragments::new));
        let (object, is_mixed) = (self.instance.object, self.instance.object.common_finish().is_none());
        let mut draw = |subject: &Self, corners: &_, primitives: &[u32; WIDTH], mut mask| {
            if let Some(small) = &small {
                mask =
                    dispatch!(Level::new(), simd => small.draw(simd, subject, (corners, primitives, mask), fragments));
            }
            for lane in set_bits(mask) {
                let corners = triangle_in(corners, lane);
                is_sound(&corners).then(|| subject.draw_large(&space, corners, primitives[lane], Stands::ForItself));
            }
        };
        let demand = Demand::Blocks(&mut |corners, primitives, mask| {
            if is_mixed {
                by_finish(object, primitives, mask, |finish, mask| {
                    draw(&self.with_finish(finish), corners, primitives, mask)
                });
            } else {
                draw(self, corners, primitives, mask);
            }
            tile.limit_rivals(&mut tile.surfaces.borrow_mut());
        });
        self.canvas.each_in_tile(tile, self.instance, &test, demand, &mut |primitive, corners, _| {
            if let Ok(corners) = corners.try_into() {
                self.with_finish(object.finish_at(Some(primitive))).draw_large(
                    &space,
                    corners,
                    primitive,
                    Stands::ForItself,
                );
            }
            GO_ON
        });
    }

    /// A shape whose facets are exact.
    fn facets(&self, surface: &dyn Analytic) {
        let (Self { canvas, instance, .. }, kind) = (*self, surface.surface());
        let facets = instance.flat_facets_in_view(surface, canvas.camera);
        let reach = facets.iter().flatten().map(|corner| corner.reach()).fold(0.0, f64::max);
        let mut space = Space::new(canvas.camera, &self.tile.view, instance.world_from_local(), reach);
        canvas.add_sections(&mut space, instance, instance.world_from_local());
        match kind {
            _ if !facets.iter().flatten().all(|corner| corner.is_finite()) => self.by_rays(),
            Surface::Plane => self.draw_large(&space, facets[0], NONE, Stands::ForItsPlane),
            Surface::OneTriangle => {
                facets.iter().for_each(|&corners| self.draw_large(&space, corners, 0, Stands::ForItself))
            }
            _ => facets.iter().for_each(|&corners| self.draw_large(&space, corners, NONE, Stands::ForItself)),
        }
    }

    fn sprites(&self, billboards: &dyn Billboards, mut space: Space) {
        let (Self { canvas, tile, instance, .. }, camera) = (*self, self.canvas.camera);
        // A sprite reaches beyond its position, so only its own rectangle can be cut.
        space.cuts.clear();
        let test = BoxTest::new(tile, &space, billboards.padding(), 0.0, &[(&tile.surfaces, self.ties)]);
        let (frustum, world_from_stored) =
            (PickFrustum::new(camera, camera.viewport().center()), instance.world_from_stored());
        let uncut = Subject { culled_sign: 0.0, ..*self };
        canvas.each_in_tile(tile, instance, &test, Demand::Some, &mut |primitive, stored, _| {
            let position = world_from_stored.point(stored[0]);
            let corners @ [a, b, c, d] = billboards.rectangle(position, &frustum);
            let space = Space::new(
                camera,
                &tile.view,
                &Affine::IDENTITY,
                corners.iter().fold(position.reach(), |most, at| most.max(at.reach())),
            );
            let is_whole = !canvas.query.has_sections(instance.object)
                && space.cuts.iter().all(|(cut, tolerance)| cut.at(position) > *tolerance);
            for half in [[a, b, c], [d, c, b]].into_iter().filter(|half| is_sound(half)) {
                uncut.draw_large(&space, half, primitive, if is_whole { Stands::ForItself } else { Stands::Around });
            }
            tile.limit_rivals(&mut tile.surfaces.borrow_mut());
            GO_ON
        });
    }
}

/// Splits the lanes of a block into those whose triangles are drawn alike.
fn by_finish(object: &Object, triangles: &[u32; WIDTH], mut mask: u32, mut each: impl FnMut(Finish, u32)) {
    let finishes = triangles.map(|triangle| object.finish_at(Some(triangle)));
    while let Some(first) = set_bits(mask).next() {
        let alike = set_bits(mask).filter(|&lane| finishes[lane] == finishes[first]).map(|lane| 1 << lane).sum();
        each(finishes[first], alike);
        mask &= !alike;
    }
}
