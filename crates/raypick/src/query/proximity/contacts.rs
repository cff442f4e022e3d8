//! Where a measure touches one object, under the rules: on its primitives, its analytic surface and its caps.

use super::{Bulge, Contact, Measure, Part, Touch};
use crate::geometry::Corners;
use crate::math::{Affine, Cone, HalfSpace, LocalRay, Polygon, Ray, Vec3, clip};
use crate::query::Query;
use crate::scene::InstanceRef;

/// One object, as one query sees it.
pub(super) struct Subject<'a, 's> {
    pub query: &'s Query<'a>,
    pub instance: InstanceRef<'a>,
    pub origin: Vec3,
    /// From its stored coordinates to the world's, measured from the query's origin.
    pub placement: Affine,
    pub has_sections: bool,
    is_flat: bool,
}

impl<'a, 's> Subject<'a, 's> {
    #[inline]
    pub fn new(query: &'s Query<'a>, instance: InstanceRef<'a>, origin: Vec3) -> Self {
        let world_from_stored = instance.world_from_stored();
        Self {
            query,
            instance,
            origin,
            placement: Affine { translation: world_from_stored.translation - origin, ..world_from_stored },
            has_sections: query.has_sections(instance.object),
            is_flat: world_from_stored.is_flat(),
        }
    }

    #[inline]
    pub fn place(&self, stored: &[Vec3]) -> Corners {
        stored.iter().map(|&corner| self.placement.point(corner)).collect()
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
        let distance = corners.iter().map(|corner| corner.length()).fold(f64::INFINITY, f64::min);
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
    pub fn counts_whole(&self) -> bool {
        !self.has_sections && !self.is_flat && self.query.options.filter.is_none()
    }

    #[inline]
    pub fn has_collapsed(&self, part: &Part) -> bool {
        self.is_flat && part.normal().is_some_and(|normal| self.placement.normal(normal) == Vec3::ZERO)
    }

    /// Whether a moving measure starts on a culled side of a part, which is flat and holds a stored point.
    pub fn is_culled(&self, measure: &dyn Measure, part: &Part, stored: Vec3) -> bool {
        let Some((path, normal)) = self.culling(measure).and_then(|it| Some((it, part.normal()?))) else {
            return false;
        };
        let slant = self.placement.normal(normal).dot(self.sight(path, stored));
        slant != 0.0 && self.query.culls(self.instance.object, (slant < 0.0) != self.instance.is_clockwise())
    }

    /// The direction in which a stored point lies from the start of a path.
    fn sight(&self, path: &Ray, stored: Vec3) -> Vec3 {
        if path.start.is_finite() { self.placement.point(stored) - path.direction * path.start } else { path.direction }
    }

    /// The path of a measure that some of its faces let through. A capped solid has no open side.
    pub fn culling<'m>(&self, measure: &'m dyn Measure) -> Option<&'m Ray> {
        let object = self.instance.object;
        measure.path().filter(|_| self.query.culls_any(object) && !(object.capped && self.has_sections))
    }

    /// A ray in its own space, from a point that is measured from the query's origin.
    pub fn local_ray(&self, from: Vec3, direction: Vec3) -> Option<LocalRay> {
        self.placement.localize(&Ray::new(from, direction).ok()?)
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
        if let Some(surface) = instance.form().analytic()
            && let Some(contact) = subject.on_shape(measure, surface, limit).filter(|it| it.touch.distance <= limit)
        {
            limit = limit.min(each(&contact));
        }
        let mut offer = |part, touch: Touch, limit: f64| {
            let contact = &Contact { instance, part, touch };
            if subject.accepts(measure, contact) { limit.min(each(contact)) } else { limit }
        };
        if instance.form().analytic().is_none() {
            let may_cull = subject.culling(measure).is_some();
            instance.traverse(measure, limit, self.scene.indexing(), &mut |index, stored, _| {
                let part = || Part::primitive(index, stored);
                if !(may_cull && subject.is_culled(measure, &part(), stored[0]))
                    && let Some(touch) = subject.touch(measure, &subject.place(stored), limit)
                {
                    limit = offer(part(), touch, limit);
                }
                limit
            });
        }
        // A cap's rim is on the surface, so all that is left is a touch on its plane that lies inside the solid.
        for plane in self.sections_of(instance.object).filter(|_| instance.object.capped) {
            for corners in instance.cap_facets(plane).into_iter().flatten() {
                if let Some(touch) = subject.touch(measure, &corners.map(|at| at - subject.origin), limit)
                    && self.encloses_point(instance, subject.origin + touch.point, touch.point.length())
                {
                    limit = offer(Part::Cap(plane), touch, limit);
                }
            }
        }
    }
}
