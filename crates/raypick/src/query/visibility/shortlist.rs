//! The triangles near the pointer, of meshes that have no index yet.
//!
//! Each hidden point takes a ray to find out, and a cloud behind a wall has thousands within the radius. Without this,
//! each of those rays would scan the whole wall.

use std::collections::BTreeMap;

use crate::bvh::{ConvexRegion, GO_ON, STOP};
use crate::geometry::{LocalCast, LocalHit, TriangleIntersector};
use crate::math::{HalfSpace, Ray, Vec3};
use crate::query::ray::WorldHit;
use crate::query::{Listener, Query};
use crate::scene::{Handle, InstanceRef};

/// Making a list costs about as much as this many scans.
const SCANS_PER_LIST: usize = 4;

/// A list is given up if it holds more than one in this many of the mesh's triangles, since a scan is then as quick.
const LEAST_GAIN: usize = 16;

#[derive(Default)]
pub(super) struct Shortlists {
    /// It holds every ray that will be asked about. With none, no list is made.
    region: Option<[HalfSpace; 6]>,
    by_object: BTreeMap<Handle, Shortlist>,
}

#[derive(Default)]
struct Shortlist {
    rays: usize,
    triangles: Option<Vec<(u32, [Vec3; 3])>>,
}

impl Shortlists {
    pub fn within(region: [HalfSpace; 6]) -> Self {
        Self { region: Some(region), by_object: BTreeMap::new() }
    }

    /// Whether `test` holds for any of the hits that count, of a ray on an object.
    pub fn any_hit<'a>(
        &mut self,
        query: &Query<'a>,
        instance: InstanceRef<'a>,
        ray: &Ray,
        test: &mut dyn FnMut(&WorldHit<'a>) -> bool,
    ) -> bool {
        let mut found = false;
        let mut each = |hit: &WorldHit<'a>| {
            found = found || test(hit);
            if found { STOP } else { GO_ON }
        };
        if let Some(triangles) = self.list(query, instance)
            && let Some(local) = instance.world_from_local().localize_solid(ray)
            && let Some(cast) = LocalCast::new(&local, [ray.start, ray.end], query.scene.indexing())
        {
            let mut sink = |&local: &LocalHit| {
                WorldHit::new(instance, local)
                    .filter(|hit| query.accept(hit, ray).is_ok())
                    .map_or(GO_ON, |hit| each(&hit))
            };
            let mut intersector = TriangleIntersector::new(&cast.about(instance.primitives().origin()), &mut sink);
            _ = triangles.iter().any(|&(index, corners)| intersector.intersect(index, corners) == STOP);
        } else {
            query.hits_on(instance, ray, ray.end, Listener::NOBODY, &mut each);
        }
        found
    }

    fn list(&mut self, query: &Query, instance: InstanceRef) -> Option<&[(u32, [Vec3; 3])]> {
        let (region, primitives) = (self.region.as_ref()?, instance.primitives());
        if primitives.is_indexed()
            || !instance.form().is_surface()
            || instance.object.capped
            || query.admit(instance).is_err()
        {
            return None;
        }
        let list = self.by_object.entry(instance.handle).or_default();
        list.rays += 1;
        if list.rays == SCANS_PER_LIST {
            let (mut triangles, most) = (Vec::new(), primitives.count() / LEAST_GAIN);
            instance.traverse(
                &ConvexRegion::within(region),
                GO_ON,
                query.scene.indexing(),
                &mut |index, corners, _| {
                    triangles.extend(corners.try_into().map(|corners| (index, corners)));
                    if triangles.len() > most { STOP } else { GO_ON }
                },
            );
            list.triangles = (triangles.len() <= most).then_some(triangles);
        }
        list.triangles.as_deref()
    }
}
