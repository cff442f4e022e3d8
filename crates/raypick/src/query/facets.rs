//! Cutting an analytic surface into flat facets, finely only where a query looks.
//!
//! A round face starts as four patches. Each is halved for as long as the query asks, which it decides from the patch's
//! corners and from its *bulge*: how far the true surface can be from them.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use crate::camera::Camera;
use crate::geometry::{Analytic, Patch, halves, quad_corners};
use crate::math::{HalfSpace, Plane, Vec3};
use crate::scene::InstanceRef;
use crate::tolerance::LISTED_FACET_ERROR;

/// No patch is halved more often than this. Only a surface that touches the eye, where a pixel has no size, gets so far.
pub(super) const MAX_DEPTH: u32 = 64;

/// A search for one point halves no more of a face's patches. It gets so far only where a whole circle is equally good.
pub(super) const MAX_HALVINGS: u32 = 1 << 14;

/// A patch in world space.
pub(super) struct Facet {
    pub patch: Patch,
    pub corners: [Vec3; 4],
    pub bulge: f64,
    /// Its bulge, as a share of that of a whole quarter.
    pub coarseness: f64,
    /// What the query makes of it. Of two halves, the cheaper comes first.
    pub cost: f64,
    /// Whether it may not be halved again.
    pub is_last: bool,
}

impl Facet {
    /// The two triangles that stand for it, in the object's own space.
    pub fn triangles(&self) -> [[Vec3; 3]; 2] {
        halves(self.patch.corners())
    }

    /// Whether all of its patch lies outside a half-space.
    pub fn is_outside(&self, half_space: HalfSpace) -> bool {
        half_space.grown(self.bulge).excludes(&self.corners)
    }
}

/// Cuts one round face.
pub(super) struct Refinement<'r> {
    pub instance: InstanceRef<'r>,
    /// How many more patches may be halved.
    pub halvings: u32,
    pub cost: &'r dyn Fn(&Facet) -> f64,
    /// Hears of each facet, and returns the halves to go on with, if any.
    pub visit: &'r mut dyn FnMut(&Facet) -> ControlFlow<(), Halves>,
}

type Halves = Option<[Patch; 2]>;

impl Refinement<'_> {
    pub fn run(mut self, quarters: [Patch; 4]) -> ControlFlow<()> {
        self.descend(&quarters, 0, quarters[0].bulge())
    }

    fn descend(&mut self, patches: &[Patch], depth: u32, coarsest: f64) -> ControlFlow<()> {
        let world_from_local = self.instance.world_from_local();
        let facet = |&patch: &Patch| {
            let (corners, bulge) = (patch.corners().map(|corner| world_from_local.point(corner)), patch.bulge());
            let (bulge, coarseness) = (world_from_local.spread(Vec3::splat(bulge)).length(), bulge / coarsest);
            let facet = Facet { patch, corners, bulge, coarseness, cost: 0.0, is_last: false };
            Facet { cost: (self.cost)(&facet), ..facet }
        };
        let mut facets: SmallVec<[_; 4]> = patches.iter().map(facet).collect();
        facets.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        for facet in &mut facets {
            facet.is_last = depth == MAX_DEPTH || self.halvings == 0;
            if let Some(halves) = (self.visit)(facet)?.filter(|_| !facet.is_last) {
                self.halvings -= 1;
                self.descend(&halves, depth + 1, coarsest)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl InstanceRef<'_> {
    /// The flat facets of a surface, as a camera needs them.
    pub(super) fn flat_facets_in_view(&self, surface: &dyn Analytic, camera: &Camera) -> SmallVec<[[Vec3; 3]; 12]> {
        // An orthographic view has a width of its own.
        let view = camera.pixel_size_at(camera.position) * camera.viewport().size()[1];
        surface.flat_facets(self.world_from_local(), camera.position, view)
    }

    /// Two world triangles in a section plane, which hold all of its cap there.
    pub(super) fn cap_facets(&self, plane: &Plane) -> Option<[[Vec3; 3]; 2]> {
        let bounds = Some(self.bounds()).filter(|bounds| bounds.is_finite())?;
        let center = bounds.center() - plane.normal() * plane.signed_distance(bounds.center());
        let across = plane.normal().any_perpendicular() * bounds.size().length();
        Some(halves(quad_corners(center, [across, plane.normal().cross(across)])))
    }

    /// Visits triangles, in its own space, for the round parts of a surface that are wanted. `tolerance` says how large a
    /// facet's bulge may be, or that the facet is not wanted.
    pub(super) fn round_facets(
        self,
        surface: &dyn Analytic,
        tolerance: &dyn Fn(&Facet) -> Option<f64>,
        each: &mut dyn FnMut(&[Vec3; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut visit = |facet: &Facet| match tolerance(facet) {
            Some(most) if facet.bulge > most && facet.coarseness > LISTED_FACET_ERROR => {
                ControlFlow::Continue(Some(facet.patch.halves()))
            }
            Some(_) => facet.triangles().iter().try_for_each(&mut *each).map_continue(|()| None),
            None => ControlFlow::Continue(None),
        };
        surface.patches().into_iter().try_for_each(|quarters| {
            Refinement { instance: self, halvings: u32::MAX, cost: &|_| 0.0, visit: &mut visit }.run(quarters)
        })
    }
}
