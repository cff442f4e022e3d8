//! Whether vertices, triangles that win no pixel, lines and points can be seen, each judged at single points.
//!
//! A drawn tile settles most of them. A point that is buried is hidden. One that stands clear of every surface is seen, and
//! so is one whose own triangle or its neighbour wins a pixel beside it. Only the rest take a ray.

use super::frustum::RegionFrustum;
use super::seen::{Goal, Numbers, Seen};
use crate::bvh::{ConvexRegion, GO_ON, STOP, SpatialTest};
use crate::camera::{PickFrustum, Pixel};
use crate::geometry::{Demand, ScreenPadding};
use crate::math::{Vec3, clip, closest_to_origin, mean};
use crate::query::buffer::{Canvas, Tile, Unburied};
use crate::query::primitive::{Facing, Primitive};
use crate::query::region::convex::{self, Bounds, Spot, distance_squared};
use crate::scene::{InstanceRef, Pass};
use crate::tolerance::WIDEST_BURIED;

pub(super) struct Samples<'a, 's> {
    frustum: &'s RegionFrustum<'a, 's>,
    canvas: &'s Canvas<'a, 's>,
    tile: &'s Tile,
    seen: &'s Seen,
    /// The width and the height of a pixel, whichever is larger.
    pixel: f64,
}

/// One object in one tile.
struct Subject<'a, 's> {
    instance: InstanceRef<'a>,
    numbers: &'s Numbers,
    /// The part of the window in which this tile judges its points.
    bounds: Bounds,
    /// Half of the width by which it may be buried, if it can be.
    half_width: Option<f64>,
    /// The points that need a ray: the number that each stands for, its primitive, and where it is.
    waiting: Vec<(u32, u32, Vec3)>,
}

impl<'a, 's> Samples<'a, 's> {
    pub fn new(frustum: &'s RegionFrustum<'a, 's>, canvas: &'s Canvas<'a, 's>, tile: &'s Tile, seen: &'s Seen) -> Self {
        Self { frustum, canvas, tile, seen, pixel: tile.grid.spacing()[0].max(tile.grid.spacing()[1]) }
    }

    pub fn look(&self) {
        let scene = self.frustum.query.scene;
        for pass in Pass::IN_ORDER.into_iter().filter(|&pass| scene.has_any(pass)) {
            self.with_test(pass, scene.paddings().widest().pixels, |test| {
                scene.traverse(&[pass], test, GO_ON, &mut |instance, _| {
                    let has_samples = match self.seen.goal {
                        Goal::Objects => instance.form().is_strokes(),
                        Goal::Primitives => instance.form().billboards().is_none(),
                        Goal::Vertices => true,
                    };
                    self.seen
                        .wanted(instance.handle.slot())
                        .filter(|_| has_samples)
                        .inspect(|it| self.look_at(instance, it));
                    GO_ON
                })
            });
        }
    }

    /// The part of the window in which the tile judges what is drawn this far to each side.
    fn bounds(&self, half_width: f64) -> Bounds {
        convex::grown(self.tile.grid.part(&self.tile.inner).bounds(), half_width + self.pixel)
    }

    /// Whether the tile has all the pixels that could bury such a thing.
    fn can_bury(&self, pass: Pass, half_width: f64) -> bool {
        pass == Pass::World && half_width <= WIDEST_BURIED && self.canvas.has_apron_for(half_width)
    }

    fn with_test<T>(&self, pass: Pass, half_width: f64, run: impl FnOnce(&dyn SpatialTest) -> T) -> T {
        let camera = self.frustum.camera;
        if self.can_bury(pass, half_width) {
            return run(&Unburied { camera, tile: self.tile, half_width });
        }
        run(&ConvexRegion::within(
            &camera.half_spaces_around(self.bounds(0.0), ScreenPadding { pixels: half_width, world: 0.0 }),
        ))
    }

    fn look_at(&self, instance: InstanceRef<'a>, numbers: &'s Numbers) {
        let (pass, own_width, primitives) =
            (instance.placement.pass, instance.form().half_width(), instance.primitives());
        let half_width = self.can_bury(pass, own_width).then_some(own_width);
        let subject =
            &mut Subject { instance, numbers, bounds: self.bounds(own_width), half_width, waiting: Vec::new() };
        // Batches start small, since the first few rays often settle an object.
        let (world_from_stored, mut batch) = (instance.world_from_stored(), 4);
        let mut visit = |index, stored: &[Vec3], _| {
            if self.seen.goal == Goal::Vertices {
                for (corner, vertex) in
                    primitives.vertices(index).into_iter().enumerate().filter(|it| !numbers.contains(it.1))
                {
                    self.vertex(subject, (index, stored), (vertex, corner), world_from_stored.point(stored[corner]));
                }
                return GO_ON;
            } else if numbers.contains(self.seen.number_of(index)) {
            } else if stored.len() == 2 {
                Primitive::new(instance, index, stored).inspect(|segment| self.segment(subject, segment));
            } else {
                self.centroid(subject, (index, stored), world_from_stored.point(mean(stored)));
            }
            if subject.waiting.len() >= batch {
                self.cast(subject);
                batch = (4 * batch).min(1 << 14);
            }
            if self.seen.wanted(instance.handle.slot()).is_some() { GO_ON } else { STOP }
        };
        self.with_test(pass, own_width, |test| {
            test.in_space(&world_from_stored, primitives.stored_bounds().reach(), &mut |test| {
                self.canvas.each_in_tile(self.tile, instance, test, Demand::Some, &mut visit)
            })
        });
        if self.seen.goal == Goal::Vertices {
            // A vertex is looked at from just inside its lowest drawn primitive.
            subject.waiting.sort_unstable_by_key(|&(vertex, primitive, _)| (vertex, primitive));
            subject.waiting.dedup_by_key(|&mut (vertex, ..)| vertex);
        }
        self.cast(subject);
    }

    /// Where a point appears, if it is this tile's to judge and is not buried.
    #[inline]
    fn unburied(&self, subject: &Subject, point: Vec3) -> Option<Spot> {
        let screen = &self.canvas.screen;
        let spot = Some(screen.project(point))
            .filter(|&spot| screen.w(point) > 0.0 && convex::overlap(subject.bounds, [spot; 2]))?;
        subject
            .half_width
            .is_none_or(|half_width| !self.canvas.is_buried(self.tile, point, spot, half_width))
            .then_some(spot)
    }

    fn vertex(
        &self,
        subject: &mut Subject<'a, '_>,
        (index, stored): (u32, &[Vec3]),
        (vertex, corner): (u32, usize),
        point: Vec3,
    ) {
        let (frustum, Some(spot)) = (self.frustum, self.unburied(subject, point)) else { return };
        let Some(primitive) = self.drawn(subject, index, stored).filter(|it| frustum.holds_corner(it, point)) else {
            return;
        };
        let is_seen = self.shows_beside(subject, point, spot, |corners| corners.contains(&stored[corner]));
        self.note(subject, is_seen, (vertex, index, primitive.just_inside(point, frustum.camera)));
    }

    /// A triangle's, or a point itself.
    fn centroid(&self, subject: &mut Subject<'a, '_>, (index, stored): (u32, &[Vec3]), point: Vec3) {
        let Some(spot) = self.unburied(subject, point) else { return };
        let Some(own) = self.drawn(subject, index, stored).filter(|it| self.counts(it, &[point], point)) else {
            return;
        };
        let is_near = |corner: usize| {
            convex::overlap(convex::grown([spot; 2], self.pixel), [self.canvas.screen.project(own.corners[corner]); 2])
        };
        // The corners of a sliver are far off, but its neighbours' sides pass close by.
        let passes_near = |corner: usize, others: &[Vec3]| {
            let reach = self.pixel * self.frustum.camera.pixel_size_at(point);
            others.iter().any(|&end| {
                let side = [own.corners[corner], subject.instance.world_from_stored().point(end)];
                closest_to_origin(&side.map(|end| end - point)).length() <= reach
            })
        };
        // A neighbour that faces the other way is beyond a fold.
        let is_neighbor = |corners: &[Vec3]| match (stored, corners) {
            (&[a, b, c], &[d, e, f]) => {
                (0..3).any(|corner| {
                    corners.contains(&stored[corner]) && (is_near(corner) || passes_near(corner, corners))
                }) && self.turn(subject, [a, b, c], point) == self.turn(subject, [d, e, f], point)
            }
            _ => false,
        };
        let is_seen = self.shows_beside(subject, point, spot, is_neighbor);
        self.note(subject, is_seen, (self.seen.number_of(index), index, point));
    }

    /// Whether a stored triangle near a point shows its counter-clockwise side.
    fn turn(&self, subject: &Subject, [a, b, c]: [Vec3; 3], point: Vec3) -> bool {
        let camera = self.frustum.camera;
        let sight = if camera.is_orthographic() { camera.forward() } else { point - camera.position };
        subject.instance.world_from_local().normal((b - a).cross(c - a)).dot(sight) < 0.0
    }

    /// A segment is followed in steps of a pixel on screen, which are not even in the world.
    fn segment(&self, subject: &mut Subject<'a, '_>, segment: &Primitive<'a>) {
        let (frustum, screen, [min, max]) = (self.frustum, &self.canvas.screen, subject.bounds);
        let part = frustum.in_view(subject.instance.form(), segment, &segment.corners);
        let part = clip(&part, frustum.camera.half_spaces(min, max).into_iter().take(4));
        let (Some(&from), Some(&to), number) = (part.first(), part.last(), self.seen.number_of(segment.index)) else {
            return;
        };
        let steps = self
            .tile
            .grid
            .cells_in(distance_squared(screen.project(from), screen.project(to)).sqrt())
            .ceil()
            .clamp(1.0, 1024.0);
        let at =
            |step: f64| from.lerp(to, step * screen.w(from) / (step * screen.w(from) + (steps - step) * screen.w(to)));
        // Seen end on, its whole length is in one pixel, and the end in front is what is drawn there.
        let front = (steps == 1.0).then(|| if (to - from).dot(frustum.camera.forward()) < 0.0 { to } else { from });
        let samples = (0..steps as u32).map(f64::from).map(|step| [at(step), at(step + 0.5), at(step + 1.0)]);
        for [start, point, end] in
            samples.chain(front.map(|front| [front; 3])).take_while(|_| !subject.numbers.contains(number))
        {
            if let Some(spot) = self.unburied(subject, point).filter(|_| self.counts(segment, &[start, end], point)) {
                self.note(subject, self.shows_beside(subject, point, spot, |_| false), (number, segment.index, point));
            }
        }
    }

    fn drawn(&self, subject: &Subject<'a, '_>, index: u32, stored: &[Vec3]) -> Option<Primitive<'a>> {
        let (query, camera) = (&self.frustum.query, self.frustum.camera);
        Primitive::new(subject.instance, index, stored)
            .filter(|primitive| query.facing(primitive, camera) == Facing::Drawn)
    }

    /// Whether a part of a primitive is in the region, and a point of that is not cut out.
    fn counts(&self, primitive: &Primitive<'a>, part: &[Vec3], point: Vec3) -> bool {
        let (query, Primitive { instance, index, stored, .. }) = (&self.frustum.query, primitive);
        let frustum = || PickFrustum::new(self.frustum.camera, Pixel::Logical(self.canvas.screen.project(point)));
        self.frustum.meets(primitive, part)
            && (instance.object.cutout_at(Some(*index)).is_none()
                || query.examine(*instance, &frustum(), f64::INFINITY, (*index, stored)).is_some())
    }

    /// Whether a point needs no ray: it stands clear, or a pixel beside it is won by a triangle whose stored corners pass a test.
    fn shows_beside(&self, subject: &Subject, point: Vec3, spot: Spot, is_its_own: impl Fn(&[Vec3]) -> bool) -> bool {
        let (instance, winners) = (subject.instance, self.tile.winners_around(spot));
        let own =
            winners.iter().filter(|winner| winner.slot as usize == instance.handle.slot()).filter_map(|it| it.number());
        subject.half_width.is_some()
            && (own.into_iter().any(|triangle| is_its_own(&instance.primitives().corners(triangle)))
                || self.canvas.stands_clear(self.tile, point, spot))
    }

    fn note(&self, subject: &mut Subject, is_seen: bool, sample @ (number, ..): (u32, u32, Vec3)) {
        if is_seen { subject.numbers.insert(number) } else { subject.waiting.push(sample) }
    }

    fn cast(&self, subject: &mut Subject<'a, '_>) {
        let (Self { canvas, tile, .. }, Subject { instance, numbers, waiting, half_width, .. }) = (self, subject);
        let (query, camera, primitives) = (&canvas.query, canvas.camera, instance.primitives());
        let is_covered = |&(_, primitive, point): &(u32, u32, Vec3)| {
            let suspects = tile.winners_around(canvas.screen.project(point));
            query.occluder_among(camera, *instance, &primitives.corners(primitive), point, &suspects).is_some()
        };
        waiting.retain(|sample| !(numbers.contains(sample.0) || (canvas.lacks_index() && is_covered(sample))));
        canvas.prepare_for(waiting, |&(.., point)| Some(Pixel::Logical(canvas.screen.project(point))));
        for (number, primitive, point) in waiting.drain(..).filter(|sample| !numbers.contains(sample.0)) {
            let is_alone =
                half_width.is_some() && canvas.is_alone(tile, *instance, point, canvas.screen.project(point));
            if !query.is_hidden(camera, *instance, &primitives.corners(primitive), point, is_alone) {
                numbers.insert(number);
            }
        }
    }
}
