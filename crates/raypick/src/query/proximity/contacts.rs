//! Where a measure touches one object, under the rules: on its primitives, its analytic surface and its caps.

use std::cell::Cell;

use fearless_simd::{Level, dispatch};

use super::lanes::nearest_lane;
use super::{Bulge, Contact, Measure, Part, Touch};
use crate::bvh::{STOP, WIDTH};
use crate::geometry::{Corners, Demand};
use crate::math::{Affine, Cone, HalfSpace, LocalRay, Polygon, Ray, Vec3, clip, power_of_two};
use crate::query::Query;
use crate::scene::InstanceRef;

/// One object, as one query sees it.
pub(super) struct Subject<'a, 's> {
    pub query: &'s Query<'a>,
    pub instance: InstanceRef<'a>,
    pub origin: Vec3,
    /// Where the zero of its stored coordinates is, measured from the query's origin.
    offset: Vec3,
    pub has_sections: bool,
    is_flat: bool,
}

impl<'a, 's> Subject<'a, 's> {
    #[inline(always)]
    pub fn new(query: &'s Query<'a>, instance: InstanceRef<'a>, origin: Vec3) -> Self {
        let (offset, is_flat) = (instance.world_from_stored().translation - origin, instance.placement.is_flat());
        Self { query, instance, origin, offset, has_sections: query.has_sections(instance.object), is_flat }
    }

    /// From its stored coordinates to the world's, measured from the query's origin.
    #[inline(always)]
    pub fn placement(&self) -> Affine {
        Affine { translation: self.offset, ..*self.instance.world_from_local() }
    }

    #[inline]
    pub fn place(&self, stored: &[Vec3]) -> Corners {
        stored.iter().map(|&corner| self.placement().point(corner)).collect()
    }

    #[inline(always)]
    fn place_triangle(&self, [a, b, c]: [Vec3; 3]) -> [Vec3; 3] {
        [self.placement().point(a), self.placement().point(b), self.placement().point(c)]
    }

    /// Visits the triangles, segment or point that its sections leave of some placed corners, with the planes moved out by
    /// a bulge. What lies in a plane to within rounding is left whole.
    #[inline]
    pub fn pieces(&self, corners: &[Vec3], bulge: &Bulge, mut each: impl FnMut(&[Vec3])) {
        if !self.has_sections {
            return each(corners);
        }
        match &self.clipped(corners, bulge)[..] {
            [] => {}
            [first, rest @ ..] if rest.len() > 1 => rest.windows(2).for_each(|pair| each(&[*first, pair[0], pair[1]])),
            short => each(short),
        }
    }

    fn clipped(&self, corners: &[Vec3], bulge: &Bulge) -> Polygon {
        let distance = corners.iter().map(|corner| corner.length_of_any_size()).fold(f64::INFINITY, f64::min);
        let cuts = self.query.sections_of(self.instance.object).filter_map(|plane| {
            let cut = HalfSpace::beyond(plane.point() - self.origin, plane.normal());
            let across =
                Ray { origin: self.origin, direction: plane.normal(), start: 0.0, end: 0.0, cone: Cone::USUAL };
            let rounding = self.instance.distance_error(&[], plane.normal(), &across, distance);
            corners.iter().any(|&corner| cut.at(corner) < -rounding).then(|| cut.grown(bulge.along(plane.normal())))
        });
        clip(corners, cuts)
    }

    /// The first touch on what is left of some placed corners.
    #[inline]
    pub fn touch(&self, measure: &dyn Measure, corners: &[Vec3], limit: f64) -> Option<Touch> {
        if !self.has_sections {
            return measure.touch(corners, limit).filter(|touch| touch.distance <= limit);
        }
        let mut first: Option<Touch> = None;
        self.pieces(corners, &Bulge::NONE, |piece| {
            let leads = |touch: &Touch| {
                touch.distance <= limit && first.is_none_or(|first| touch.order(measure) < first.order(measure))
            };
            first = measure.touch(piece, limit).filter(leads).or(first);
        });
        first
    }

    /// Whether the range and the filter let a contact count. A face that the transform has collapsed never does.
    #[inline]
    pub fn accepts(&self, measure: &dyn Measure, contact: &Contact) -> bool {
        let options = &self.query.options;
        options.is_in_range(contact.touch.distance)
            && !self.has_collapsed(&contact.part)
            && options.filter.is_none_or(|filter| contact.hit(measure).is_some_and(|hit| filter(&hit)))
    }

    /// Whether all of it counts, so that a query need ask only whether a primitive touches.
    #[inline]
    pub fn counts_whole(&self) -> bool {
        !self.has_sections && !self.is_flat && self.query.options.filter.is_none()
    }

    /// Whether [`nearest_lane`] can choose among its triangles. That compares squares, which overflow from very far away.
    #[inline]
    pub fn suits_lanes(&self) -> bool {
        self.counts_whole() && self.query.options.range[0] <= 0.0 && self.offset.reach() < power_of_two(500)
    }

    #[inline]
    pub fn has_collapsed(&self, part: &Part) -> bool {
        self.is_flat && part.normal().is_some_and(|normal| self.placement().normal(normal) == Vec3::ZERO)
    }

    /// Whether a moving measure starts on a culled side of a part, which is flat and holds a stored point.
    pub fn is_culled(&self, measure: &dyn Measure, part: &Part, stored: Vec3) -> bool {
        let Some((path, normal)) = self.culling(measure).and_then(|it| Some((it, part.normal()?))) else {
            return false;
        };
        let slant = self.placement().normal(normal).dot(self.sight(path, stored));
        let sides = self.instance.object.sides_at(Some(part.index()));
        slant != 0.0 && self.query.culls_side(sides, (slant < 0.0) != self.instance.is_clockwise())
    }

    /// The direction in which a stored point lies from the start of a path.
    fn sight(&self, path: &Ray, stored: Vec3) -> Vec3 {
        if path.start.is_finite() {
            self.placement().point(stored) - path.direction * path.start
        } else {
            path.direction
        }
    }

    /// The path of a measure that some of its faces let through. A capped solid has no open side.
    #[inline]
    pub fn culling<'m>(&self, measure: &'m (impl Measure + ?Sized)) -> Option<&'m Ray> {
        let object = self.instance.object;
        measure.path().filter(|_| self.query.culls_any(object) && !(object.capped && self.has_sections))
    }

    /// A ray in its own space, from a point that is measured from the query's origin.
    pub fn local_ray(&self, from: Vec3, direction: Vec3) -> Option<LocalRay> {
        self.placement().localize(&Ray::new(from, direction).ok()?)
    }
}

impl<'a> Subject<'a, '_> {
    /// The first of its contacts that count, up to `limit`. Any that is no farther than `enough` will do.
    #[inline]
    pub fn nearest(&self, measure: &impl Measure, limit: f64, enough: f64) -> Option<Contact<'a>> {
        let nearest = match self.instance.form().analytic() {
            Some(surface) => self.on_shape(measure, surface, limit).filter(|it| it.touch.distance <= limit),
            None => self.on_primitives(measure, limit, enough),
        };
        if self.instance.object.capped { self.or_on_caps(nearest, measure, limit) } else { nearest }
    }

    #[inline]
    fn on_primitives(&self, measure: &impl Measure, mut limit: f64, enough: f64) -> Option<Contact<'a>> {
        let Self { instance, query, .. } = *self;
        let (may_cull, is_plain) = (self.culling(measure).is_some(), self.counts_whole());
        let (mut nearest, least) = (None, Cell::new(([f64::INFINITY; 2], u32::MAX)));
        // The touch of the one triangle that a block was narrowed down to.
        let known = Cell::new(None);
        let narrow = |corners: &_, primitives: &[u32; WIDTH], mask| {
            let ([distance, _], index) = least.get();
            let nearest =
                dispatch!(Level::new(), simd => nearest_lane(simd, &self.placement(), corners, primitives, mask));
            let nearest = nearest.filter(|&(lane, touch)| (touch.distance, primitives[lane]) < (distance, index));
            known.set(nearest.map(|(_, touch)| touch));
            nearest.map_or(0, |(lane, _)| 1 << lane)
        };
        let is_quick = measure.is_round() && measure.path().is_none() && self.suits_lanes();
        let demand = if is_quick { Demand::Best(&narrow) } else { Demand::Some };
        instance.traverse_among(
            instance.primitives(),
            measure,
            (limit, demand),
            query.scene.indexing(),
            &mut |index, stored, _| {
                let touch = match *stored {
                    _ if may_cull && self.is_culled(measure, &Part::primitive(index, stored), stored[0]) => None,
                    _ if known.get().is_some() => known.take(),
                    [a, b, c] if is_plain => measure.rough_touch(&self.place_triangle([a, b, c]), limit),
                    _ => self.touch(measure, &self.place(stored), limit),
                };
                let Some(touch) = touch.filter(|it| it.distance <= limit && (it.order(measure), index) < least.get())
                else {
                    return limit;
                };
                let contact = || Contact { instance, part: Part::primitive(index, stored), touch };
                if if is_plain { query.options.is_in_range(touch.distance) } else { self.accepts(measure, &contact()) }
                {
                    nearest = Some(contact());
                    least.set((touch.order(measure), index));
                    limit = if touch.distance <= enough { STOP } else { touch.distance };
                }
                limit
            },
        );
        if let Some(Contact { part: Part::Primitive(_, 3, [a, b, c]), touch, .. }) =
            nearest.as_mut().filter(|_| is_plain)
        {
            *touch = measure.locate(&self.place_triangle([*a, *b, *c]), *touch);
        }
        nearest
    }

    /// A cap's rim is on the surface, so all that is left is a touch on its plane that lies inside the solid.
    fn or_on_caps(&self, mut nearest: Option<Contact<'a>>, measure: &dyn Measure, limit: f64) -> Option<Contact<'a>> {
        let (instance, key) = (self.instance, |it: &Contact| (it.touch.order(measure), it.part.index()));
        for plane in self.query.sections_of(instance.object) {
            for corners in instance.cap_facets(plane).into_iter().flatten() {
                if let Some(touch) = self.touch(measure, &corners.map(|at| at - self.origin), limit)
                    && let contact = (Contact { instance, part: Part::Cap(plane), touch })
                    && nearest.is_none_or(|nearest| key(&contact) < key(&nearest))
                    && self.query.encloses_point(instance, self.origin + touch.point, touch.point.length_of_any_size())
                    && self.accepts(measure, &contact)
                {
                    nearest = Some(contact);
                }
            }
        }
        nearest
    }
}
