//! Where a measure touches one object, under the rules: on its primitives, its analytic surface and its caps.

use std::ops::ControlFlow;

use super::{Contact, Measure, Part, Touch};
use crate::bvh::GO_ON;
use crate::geometry::{Analytic, Corners, Surface, halves, is_sound};
use crate::math::{Aabb, Affine, Cone, HalfSpace, Polygon, Ray, Vec3, clip};
use crate::query::facets::{Facet, MAX_HALVINGS, Refinement};
use crate::query::{Listener, Query};
use crate::scene::{InstanceRef, Winding};
use crate::tolerance::{F64_ERROR, SEARCHED_FACET_ERROR};

/// A surface that only rays can find is sampled by this many across each side of its box.
const SAMPLES: u32 = 64;

/// One object, as one query sees it.
pub(super) struct Subject<'a, 's> {
    query: &'s Query<'a>,
    instance: InstanceRef<'a>,
    origin: Vec3,
    /// From its stored coordinates to the world's, measured from the query's origin.
    placement: Affine,
}

impl<'a, 's> Subject<'a, 's> {
    pub fn new(query: &'s Query<'a>, instance: InstanceRef<'a>, origin: Vec3) -> Self {
        let world_from_stored = instance.world_from_stored();
        Self {
            query,
            instance,
            origin,
            placement: Affine { translation: world_from_stored.translation - origin, ..world_from_stored },
        }
    }

    #[inline]
    pub fn place(&self, stored: &[Vec3]) -> Corners {
        stored.iter().map(|&corner| self.placement.point(corner)).collect()
    }

    /// Visits the triangles, segment or point that its sections leave of some placed corners, with the planes moved out by
    /// `margin`. What lies in a plane to within rounding is left whole.
    #[inline]
    pub fn pieces(&self, corners: &[Vec3], margin: f64, mut each: impl FnMut(&[Vec3])) {
        if !self.query.has_sections(self.instance.object) {
            return each(corners);
        }
        match &self.clipped(corners, margin)[..] {
            [] => {}
            [first, rest @ ..] if rest.len() > 1 => rest.windows(2).for_each(|pair| each(&[*first, pair[0], pair[1]])),
            short => each(short),
        }
    }

    fn clipped(&self, corners: &[Vec3], margin: f64) -> Polygon {
        let distance = corners.iter().map(|corner| corner.length()).fold(f64::INFINITY, f64::min);
        let cuts = self.query.sections_of(self.instance.object).filter_map(|plane| {
            let cut = HalfSpace::beyond(plane.point() - self.origin, plane.normal());
            let across =
                Ray { origin: self.origin, direction: plane.normal(), start: 0.0, end: 0.0, cone: Cone::USUAL };
            let rounding = self.instance.distance_error(&[], plane.normal(), &across, distance);
            corners.iter().any(|&corner| cut.at(corner) < -rounding).then(|| cut.grown(margin))
        });
        clip(corners, cuts)
    }

    /// The least touch on what is left of some placed corners.
    #[inline]
    pub fn touch(&self, measure: &dyn Measure, corners: &[Vec3], margin: f64, limit: f64) -> Option<Touch> {
        let mut least: Option<Touch> = None;
        self.pieces(corners, margin, |piece| {
            let is_less =
                |touch: &Touch| touch.distance <= limit && least.is_none_or(|least| touch.distance < least.distance);
            least = measure.touch(piece, margin, limit).filter(is_less).or(least);
        });
        least
    }

    /// Whether the range and the filter let a contact count. A face that the transform has collapsed never does.
    pub fn accepts(&self, measure: &dyn Measure, contact: &Contact) -> bool {
        let options = &self.query.options;
        let has_collapsed =
            || matches!(contact.part, Part::Primitive(_, 3, corners) if !is_sound(&self.place(&corners)));
        options.is_in_range(contact.touch.distance)
            && !has_collapsed()
            && options.filter.is_none_or(|filter| contact.hit(measure).is_some_and(|hit| filter(&hit)))
    }

    /// Whether a moving measure would meet a culled side of these stored corners. A capped solid has no open side.
    fn is_culled(&self, measure: &dyn Measure, stored: &[Vec3]) -> bool {
        let (Some(direction), &[a, b, c]) = (self.culling(measure), stored) else { return false };
        let is_turned = self.instance.object.winding == Winding::Clockwise && self.instance.form().has_own_triangles();
        let slant = self.placement.normal((b - a).cross(c - a)).dot(direction);
        slant != 0.0 && self.query.culls(self.instance.object, (slant < 0.0) != is_turned)
    }

    fn culling(&self, measure: &dyn Measure) -> Option<Vec3> {
        let object = self.instance.object;
        measure
            .direction()
            .filter(|_| self.query.culls_any(object) && !(object.capped && self.query.has_sections(object)))
    }

    /// The least touch on an analytic surface. It owes nothing to other objects, so that it is the same on every path.
    fn on_surface(&self, measure: &dyn Measure, surface: &dyn Analytic) -> Option<(Part<'a>, Touch)> {
        if let Some([point, normal]) = self.by_formula(measure, surface) {
            return Some((Part::Surface(normal), measure.touch(&[point], 0.0, GO_ON)?));
        }
        let mut best: Option<(Part, Touch)> = None;
        let offer = |best: &mut Option<(Part, Touch)>, stored: &[Vec3], part| {
            let limit = best.map_or(GO_ON, |(_, touch)| touch.distance);
            if is_sound(stored) && !self.is_culled(measure, stored) {
                let touch = self.touch(measure, &self.place(stored), 0.0, limit).filter(|touch| touch.distance < limit);
                *best = touch.map(|touch| (part, touch)).or(*best);
            }
        };
        let part_of = |&[a, b, c]: &[Vec3; 3]| match surface.surface() {
            Surface::OneTriangle => Part::primitive(0, &[a, b, c]),
            _ => Part::Surface((b - a).cross(c - a)),
        };
        for corners in self.flat_facets(surface, measure.size()) {
            offer(&mut best, &corners, part_of(&corners));
        }
        self.sample(surface, &mut |point, normal| offer(&mut best, &[point], Part::Surface(normal)));
        let ray = self
            .culling(measure)
            .and_then(|direction| self.placement.localize_solid(&Ray::new(Vec3::ZERO, direction).ok()?));
        // No point of a patch is touched sooner than its hull.
        let cost = &|facet: &Facet| {
            let (corners, margin) = facet.patch.hull();
            let margin = if margin > 0.0 { facet.bulge } else { 0.0 };
            let touches = halves(corners).map(|half| self.touch(measure, &self.place(&half), margin, GO_ON));
            touches.iter().flatten().map(|touch| touch.distance).fold(f64::INFINITY, f64::min)
        };
        let visit = &mut |facet: &Facet| {
            let facing = ray.and_then(|ray| facet.patch.faces(|_| ray.direction, 0.0));
            let is_hopeless = |best: Option<(Part, Touch)>| {
                best.map_or(GO_ON, |(_, it)| it.distance - 4.0 * F64_ERROR * it.distance.abs()) <= facet.cost
            };
            if is_hopeless(best) || facing.is_some_and(|front_face| self.query.culls(self.instance.object, front_face))
            {
                return ControlFlow::Continue(None);
            }
            // The facets of a flat patch lie on it, however coarse they are.
            let is_fine = facet.coarseness <= SEARCHED_FACET_ERROR;
            if is_fine || facet.patch.hull().1 == 0.0 {
                facet.triangles().iter().for_each(|corners| offer(&mut best, corners, part_of(corners)));
            }
            ControlFlow::Continue((!is_fine && !is_hopeless(best)).then(|| facet.patch.halves()))
        };
        for quarters in surface.patches() {
            _ = Refinement { instance: self.instance, halvings: MAX_HALVINGS, cost, visit }.run(quarters);
        }
        best
    }

    /// The flat facets of a surface, as a query of this size needs them.
    pub fn flat_facets(&self, surface: &dyn Analytic, size: f64) -> impl Iterator<Item = [Vec3; 3]> + use<> {
        let size = size + F64_ERROR * (1.0 + self.origin.length());
        surface.flat_facets(self.instance.world_from_local(), self.origin, size).into_iter()
    }

    /// The placed closest point and the surface's own normal there, if no section or uneven scale is in a formula's way.
    fn by_formula(&self, measure: &dyn Measure, surface: &dyn Analytic) -> Option<[Vec3; 2]> {
        let is_plain = measure.is_closest_point()
            && !self.query.has_sections(self.instance.object)
            && self.placement.is_similarity();
        let local = self.placement.localize_solid(&Ray::new(Vec3::ZERO, Vec3::X).ok().filter(|_| is_plain)?)?;
        surface.closest_point(local.origin).map(|[point, normal]| [self.placement.point(point), normal])
    }

    /// Visits points of a surface that only rays can find, in its own space, each with its normal.
    pub fn sample(&self, surface: &dyn Analytic, each: &mut dyn FnMut(Vec3, Vec3)) {
        let bounds @ Aabb { min, .. } = self.instance.object.geometry.bounds();
        if surface.surface() != Surface::RaysOnly || !bounds.is_finite() {
            return;
        }
        let unmoved = self.instance.placement.unmoved();
        for (axis, cell) in (0..3).flat_map(|axis| (0..SAMPLES * SAMPLES).map(move |cell| (axis, cell))) {
            let (mut start, mut direction) = (min, Vec3::ZERO);
            for (across, step) in [((axis + 1) % 3, cell % SAMPLES), ((axis + 2) % 3, cell / SAMPLES)] {
                start[across] += bounds.size()[across] * (f64::from(step) + 0.5) / f64::from(SAMPLES);
            }
            direction[axis] = 1.0;
            let Ok(line) = Ray::new(start, direction).map(|ray| ray.whole_line()) else { continue };
            self.query.crossings(
                InstanceRef { placement: &unmoved, ..self.instance },
                &line,
                GO_ON,
                Listener::NOBODY,
                &mut |hit| {
                    each(line.at(hit.local.distance), hit.normal);
                    GO_ON
                },
            );
        }
    }
}

impl<'a> Query<'a> {
    /// Passes on the contacts with an object that count, up to `limit`: one for each primitive, surface and cap. `each`
    /// returns the new limit.
    pub(super) fn contacts(
        &self,
        instance: InstanceRef<'a>,
        measure: &dyn Measure,
        mut limit: f64,
        each: &mut dyn FnMut(&Contact<'a>) -> f64,
    ) {
        let subject = Subject::new(self, instance, measure.origin());
        let mut offer = |part, touch: Touch, limit: f64| {
            let contact = &Contact { instance, part, touch };
            if touch.distance <= limit && subject.accepts(measure, contact) { limit.min(each(contact)) } else { limit }
        };
        if let Some(surface) = instance.form().analytic() {
            limit = subject.on_surface(measure, surface).map_or(limit, |(part, touch)| offer(part, touch, limit));
        } else {
            instance.traverse(measure, limit, self.scene.indexing(), &mut |index, stored, _| {
                if !subject.is_culled(measure, stored)
                    && let Some(touch) = subject.touch(measure, &subject.place(stored), 0.0, limit)
                {
                    limit = offer(Part::primitive(index, stored), touch, limit);
                }
                limit
            });
        }
        // A cap's rim is on the surface, so all that is left is a touch on its plane that lies inside the solid.
        for plane in self.sections_of(instance.object).filter(|_| instance.object.capped) {
            for corners in instance.cap_facets(plane).into_iter().flatten() {
                if let Some(touch) = subject.touch(measure, &corners.map(|at| at - subject.origin), 0.0, limit)
                    && self.encloses_point(instance, subject.origin + touch.point, touch.point.length())
                {
                    limit = offer(Part::Cap(plane), touch, limit);
                }
            }
        }
    }
}
