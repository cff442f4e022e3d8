//! The volume behind a region, and how polygons in the world lie to it.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::shell::Shell;
use crate::bvh::{ConvexRegion, GO_ON, Overlap, SpatialTest};
use crate::camera::Camera;
use crate::geometry::{Form, ScreenPadding};
use crate::math::{HalfSpace, Polygon, Vec3, clip};
use crate::query::buffer::{InFigure, Tile};
use crate::query::primitive::Primitive;
use crate::query::region::convex::{self, Bounds, Spot};
use crate::query::region::grid::Grid;
use crate::query::region::{Figure, Screen};
use crate::query::{Query, Region};
use crate::scene::InstanceRef;
use crate::tolerance::{TOUCH, VANISHING};

/// A query, a camera and a region. All its pixels are logical.
pub(super) struct RegionFrustum<'a, 'c> {
    pub query: Query<'a>,
    pub camera: &'c Camera,
    pub region: &'c Region,
    pub figure: Figure,
    /// The part of the figure's box that the viewport shows. It may be turned inside out.
    pub window: Bounds,
    /// The half-spaces of `window`: its four sides, then the near and far planes.
    pub sides: [HalfSpace; 6],
    /// The same with a pixel to spare, so that rounding cannot clip a window of no size away.
    loose_sides: [HalfSpace; 6],
    pub screen: Screen,
    /// The pixels of `window`, or a line through it if it is too narrow to hold any.
    pub grid: Grid,
    /// The options' range: as planes if the camera's rays are parallel, and otherwise as a shell.
    range_planes: ArrayVec<HalfSpace, 2>,
    shell: Option<Shell>,
}

/// An object that may be selected.
#[derive(Clone, Copy)]
pub(super) struct Candidate<'a> {
    pub instance: InstanceRef<'a>,
    /// How its box lies to the window.
    pub overlap: Overlap,
}

impl<'a, 'c> RegionFrustum<'a, 'c> {
    pub fn new(query: Query<'a>, camera: &'c Camera, region: &'c Region) -> Self {
        let (figure, shown) = (region.figure(camera), Grid::picture(camera.viewport()));
        let [window, loose] = [0.0, 1.0].map(|spare| convex::common(convex::grown(figure.bounds(), spare), shown));
        let range @ [least, most] = query.options.range;
        let (mut range_planes, mut shell) = (ArrayVec::new(), None);
        if camera.is_orthographic() {
            let near = camera.rows.near.about(-camera.position);
            let distance = near * near.gradient.dot(camera.forward()).recip();
            let beyond = |limit: f64| HalfSpace { constant: distance.constant - limit, ..distance };
            range_planes.extend((least > 0.0).then(|| beyond(least)));
            range_planes.extend((most < f64::INFINITY).then(|| beyond(most) * -1.0));
        } else if least > 0.0 || most < f64::INFINITY {
            shell = Some(Shell { eye: camera.position, range });
        }
        let [sides, loose_sides] = [window, loose].map(|[min, max]| camera.half_spaces(min, max));
        Self {
            query,
            camera,
            region,
            figure,
            window,
            sides,
            loose_sides,
            screen: Screen::new(camera),
            grid: Grid::at_least_one(camera.viewport(), window),
            range_planes,
            shell,
        }
    }

    /// The objects whose boxes may touch the window, in no set order.
    pub fn candidates(&self) -> Vec<Candidate<'a>> {
        self.candidates_that(|_| true)
    }

    pub fn candidates_that(&self, keep: impl Fn(&Candidate<'a>) -> bool) -> Vec<Candidate<'a>> {
        if !convex::overlap(self.window, self.window) {
            return Vec::new();
        }
        let scene = self.query.scene;
        let found = self.with_test(scene.paddings().widest(), |test| scene.all_within(test, GO_ON));
        let candidates = found.map(|(instance, overlap)| Candidate { instance, overlap });
        candidates.filter(|candidate| self.query.takes_part(candidate.instance) && keep(candidate)).collect()
    }

    /// Calls `run` with the test for what is drawn this far beyond its vertices, and may touch the region. What it finds to be
    /// inside lies wholly in the region and in view.
    pub fn with_test<T>(&self, padding: ScreenPadding, run: impl FnOnce(&dyn SpatialTest) -> T) -> T {
        let (sides, camera) = (self.camera.half_spaces_around(self.window, padding), self.camera);
        let region = ConvexRegion::within(&sides);
        if matches!(self.figure, Figure::Rectangle(_)) && padding == ScreenPadding::default() {
            return run(&region);
        }
        let is_shown = |bounds| convex::common(bounds, self.window) == bounds;
        let holds = &|bounds| self.figure.holds_box(bounds).filter(|&is_inside| !is_inside || is_shown(bounds));
        run(&InFigure { camera, tile: &Tile::blank(camera, self.grid), region, padding, holds })
    }

    /// Whether all of an object that a test finds to be inside counts, since nothing cuts it away.
    pub fn is_plain(&self, instance: InstanceRef<'a>) -> bool {
        self.shell.is_none()
            && self.range_planes.is_empty()
            && !self.query.has_sections(instance.object)
            && instance.form().billboards().is_none()
    }

    /// Whether an object's box alone shows that all of it lies in the region.
    pub fn is_all_in(&self, candidate: &Candidate<'a>) -> bool {
        candidate.overlap == Overlap::Inside && self.is_plain(candidate.instance)
    }

    /// Whether some of a polygon that stands for a primitive is in view and in the region, and passes the filter.
    pub fn meets(&self, primitive: &Primitive<'a>, polygon: &[Vec3]) -> bool {
        self.meets_as(primitive.instance.form(), primitive, polygon)
    }

    /// The same for one of its corners, however large that is drawn.
    pub fn holds_corner(&self, primitive: &Primitive<'a>, corner: Vec3) -> bool {
        self.meets_as(Form::Triangles, primitive, &[corner])
    }

    #[inline]
    fn meets_as(&self, form: Form, primitive: &Primitive<'a>, polygon: &[Vec3]) -> bool {
        // Most single points need no clipping.
        if let &[point] = polygon
            && self.query.options.filter.is_none()
            && self.is_plain(primitive.instance)
            && self.sides.iter().all(|side| side.at(point) > 0.0)
            && primitive.corners.iter().all(|&corner| VANISHING * self.screen.w(corner).abs() < self.screen.w(point))
            && self.figure.holds(self.screen.project(point))
        {
            return true;
        }
        let touches = |part: &[Vec3]| self.on_screen(form, part, Figure::touches);
        self.any_part(&self.in_view(form, primitive, polygon), &touches, &|part| self.passes_filter(primitive, part))
    }

    /// Whether some of such a polygon is neither clipped nor in the region.
    pub fn leaves(&self, primitive: &Primitive<'a>, polygon: &[Vec3]) -> bool {
        let leaves = |part: &[Vec3]| !self.on_screen(primitive.instance.form(), part, Figure::contains);
        self.any_part(&self.clipped(primitive, polygon, &self.sides[4..]), &leaves, &|_| true)
    }

    /// The part of such a polygon that is drawn in the window or within a pixel of it.
    pub fn in_view(&self, form: Form, primitive: &Primitive<'a>, polygon: &[Vec3]) -> Polygon {
        if form.half_width() == 0.0 {
            return self.clipped(primitive, polygon, &self.loose_sides);
        }
        let [min, max] = convex::grown(self.window, form.half_width() + TOUCH);
        self.clipped(primitive, polygon, &self.camera.half_spaces(min, max))
    }

    fn clipped(&self, primitive: &Primitive<'a>, polygon: &[Vec3], sides: &[HalfSpace]) -> Polygon {
        let mut polygon = clip(polygon, sides.iter().chain(&self.range_planes).copied());
        if !polygon.is_empty() && self.query.has_sections(primitive.instance.object) {
            let sections = self.query.sections_of(primitive.instance.object);
            polygon = clip(&polygon, sections.map(|plane| plane.keeping(primitive.rounding(self.camera))));
        }
        // The eye itself has no place on screen: see `is_at_the_eye`.
        let least = VANISHING
            * primitive.corners.iter().fold(f64::MIN_POSITIVE, |most, &corner| most.max(self.screen.w(corner).abs()));
        if polygon.iter().any(|&corner| self.screen.w(corner) < least) {
            polygon = clip(&polygon, [self.screen.beyond(least)]);
        }
        polygon
    }

    #[inline]
    fn any_part(&self, polygon: &[Vec3], test: &dyn Fn(&[Vec3]) -> bool, confirm: &dyn Fn(&[Vec3]) -> bool) -> bool {
        !polygon.is_empty()
            && self
                .shell
                .as_ref()
                .map_or_else(|| test(polygon) && confirm(polygon), |shell| shell.any_part(polygon, test, confirm))
    }

    #[inline]
    fn on_screen(&self, form: Form, polygon: &[Vec3], test: impl Fn(&Figure, &[Spot]) -> bool) -> bool {
        let spots: SmallVec<[_; 8]> = polygon.iter().map(|&corner| self.screen.project(corner)).collect();
        match form {
            Form::Strokes { half_width, is_square } if half_width > 0.0 => {
                test(&self.figure, &convex::stroke_outline([spots[0], spots[spots.len() - 1]], half_width, is_square))
            }
            _ => test(&self.figure, &spots),
        }
    }
}
