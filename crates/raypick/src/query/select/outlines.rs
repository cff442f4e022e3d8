//! Any geometry as flat polygons in the world.

use std::ops::ControlFlow;

use super::frustum::RegionFrustum;
use crate::bvh::{Overlap, SpatialTest};
use crate::camera::PickFrustum;
use crate::geometry::Demand;
use crate::math::{HalfSpace, Polygon, Vec3};
use crate::query::facets::Facet;
use crate::query::primitive::{Each, Primitive};
use crate::scene::InstanceRef;
use crate::tolerance::SELECTION_FACET_ERROR;

impl<'a> RegionFrustum<'a, '_> {
    /// Visits the primitives or the facets of an object that may touch the volume within `half_spaces`, and pass a test.
    pub fn pieces(
        &self,
        instance: InstanceRef<'a>,
        (half_spaces, test): (&[HalfSpace], &dyn SpatialTest),
        each: &mut Each<'a, '_>,
    ) -> ControlFlow<()> {
        let Some(surface) = instance.form().analytic() else {
            return self.query.primitives_in((instance, instance.primitives()), test, Demand::Some, each);
        };
        let mut each = |corners: &[Vec3; 3]| {
            Primitive::new(instance, 0, corners).iter().try_for_each(|it| each(it, Overlap::Partial))
        };
        let tolerance = |facet: &Facet| {
            let pixel = facet.corners.iter().map(|&at| self.camera.pixel_size_at(at)).fold(f64::INFINITY, f64::min);
            (!half_spaces.iter().any(|&side| facet.is_outside(side))).then_some(SELECTION_FACET_ERROR * pixel)
        };
        instance.flat_facets_in_view(surface, self.camera).iter().try_for_each(&mut each)?;
        instance.round_facets(surface, &tolerance, &mut each)
    }

    /// The polygon that a piece covers: its own corners, or a sprite's rectangle.
    #[inline]
    pub fn outline(&self, piece: &Primitive) -> Polygon {
        let Some(billboards) = piece.instance.form().billboards() else { return Polygon::from_slice(&piece.corners) };
        let corners =
            billboards.rectangle(piece.corners[0], &PickFrustum::new(self.camera, self.camera.viewport().center()));
        Polygon::from_slice(&[0, 1, 3, 2].map(|corner| corners[corner]))
    }
}
