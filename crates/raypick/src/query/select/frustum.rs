//! The volume behind a region, and how polygons in the world lie to it.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::shell::Shell;
use crate::bvh::{ConvexRegion, GO_ON, Overlap};
use crate::camera::Camera;
use crate::geometry::ScreenPadding;
use crate::math::{HalfSpace, Polygon, Vec3, clip};
use crate::query::primitive::Primitive;
use crate::query::region::convex::{self, Bounds, Spot};
use crate::query::region::grid::Grid;
use crate::query::region::{Figure, Screen};
use crate::query::{Query, Region};
use crate::scene::InstanceRef;
use crate::tolerance::VANISHING;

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
        let (scene, has_billboards) = (self.query.scene, self.query.scene.paddings().has_billboards());
        let sides =
            self.sides_around(if has_billboards { scene.paddings().widest() } else { ScreenPadding::default() });
        let found = scene.all_within(&ConvexRegion::within(&sides), GO_ON);
        let candidate = |(instance, overlap)| Candidate {
            instance,
            overlap: if has_billboards { Overlap::Partial } else { overlap },
        };
        found.map(candidate).filter(|candidate| self.query.takes_part(candidate.instance) && keep(candidate)).collect()
    }

    /// The half-spaces around the positions of sprites of this size that may touch the window.
    pub fn sides_around(&self, padding: ScreenPadding) -> [HalfSpace; 6] {
        if padding == ScreenPadding::default() {
            return self.sides;
        }
        let [min, max] = convex::grown(self.window, padding.pixels);
        let mut sides = self.camera.half_spaces(min, max);
        sides.iter_mut().take(4).for_each(|side| *side = side.grown(padding.world));
        sides
    }

    /// Whether all of an object that is in the window is also in the region, and not cut away.
    pub fn is_plain(&self, instance: InstanceRef<'a>) -> bool {
        matches!(self.figure, Figure::Rectangle(_))
            && self.shell.is_none()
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
        let touches = |part: &[Vec3]| self.on_screen(part, Figure::touches);
        self.any_part(&self.in_view(primitive, polygon), &touches, &|part| self.passes_filter(primitive, part))
    }

    /// Whether some of such a polygon is neither clipped nor in the region.
    pub fn leaves(&self, primitive: &Primitive<'a>, polygon: &[Vec3]) -> bool {
        let leaves = |part: &[Vec3]| !self.on_screen(part, Figure::contains);
        self.any_part(&self.clipped(primitive, polygon, &self.sides[4..]), &leaves, &|_| true)
    }

    /// The part of such a polygon that appears in the window or within a pixel of it.
    pub fn in_view(&self, primitive: &Primitive<'a>, polygon: &[Vec3]) -> Polygon {
        self.clipped(primitive, polygon, &self.loose_sides)
    }

    fn clipped(&self, primitive: &Primitive<'a>, polygon: &[Vec3], sides: &[HalfSpace]) -> Polygon {
        let mut polygon = clip(polygon, sides.iter().chain(&self.range_planes).copied());
        if !polygon.is_empty() && self.query.has_sections(primitive.instance.object) {
            let sections = self.query.sections_of(primitive.instance.object);
            polygon = clip(&polygon, sections.map(|plane| plane.keeping(primitive.rounding(self.camera))));
        }
        // With no near plane, a polygon through the eye would touch every region there.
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
    fn on_screen(&self, polygon: &[Vec3], test: impl Fn(&Figure, &[Spot]) -> bool) -> bool {
        test(&self.figure, &polygon.iter().map(|&corner| self.screen.project(corner)).collect::<SmallVec<[_; 8]>>())
    }
}
