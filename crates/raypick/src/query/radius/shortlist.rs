//! The triangles near the pointer, of meshes that have no index yet.
//!
//! Each hidden point takes a ray to find out, and a cloud behind a wall has thousands within the radius. Without this,
//! each of those rays would scan the whole wall.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::geometry::{Geometry, LocalCast, LocalHit, trace_among};
use crate::math::{HalfSpace, Ray, Vec3};
use crate::query::Query;
use crate::query::world_hit::WorldHit;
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

    /// [`Query::world_hits`], for the whole of the ray's range.
    pub fn world_hits<'a>(
        &mut self,
        query: &Query<'a>,
        instance: InstanceRef<'a>,
        ray: &Ray,
        mut each: impl FnMut(&WorldHit<'a>) -> f64,
    ) {
        if let Some(triangles) = self.list(query, instance)
            && let Some(local) =
                instance.placement.world_from_local.localize(ray).filter(|local| local.flat_at.is_none())
            && let Some(cast) = LocalCast::new(&local, [ray.start, ray.end], query.scene.indexing())
        {
            return trace_among(
                triangles,
                &cast.about(instance.object.geometry.origin()),
                &mut |crossing: &LocalHit| {
                    let world_hit =
                        WorldHit::new(instance, *crossing).filter(|world_hit| query.accept(world_hit, ray).is_ok());
                    world_hit.map_or(f64::INFINITY, |world_hit| each(&world_hit))
                },
            );
        }
        query.world_hits(instance, ray, ray.end, &mut (), each);
    }

    fn list(&mut self, query: &Query, instance: InstanceRef) -> Option<&[(u32, [Vec3; 3])]> {
        let (geometry @ Geometry::Mesh(mesh), Some(region)) = (&instance.object.geometry, &self.region) else {
            return None;
        };
        if mesh.is_indexed() || instance.object.capped || query.admit(instance).is_err() {
            return None;
        }
        let list = self.by_object.entry(instance.handle).or_default();
        list.rays += 1;
        if list.rays == SCANS_PER_LIST {
            let (mut triangles, most) = (Vec::new(), mesh.triangle_count() / LEAST_GAIN);
            let outcome = geometry.visit(&instance.volume(region), query.scene.indexing(), &mut |index, corners, _| {
                triangles.extend(corners.try_into().map(|corners| (index, corners)));
                if triangles.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            list.triangles = outcome.is_continue().then_some(triangles);
        }
        list.triangles.as_deref()
    }
}
