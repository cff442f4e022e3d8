//! What the user's picker hits, when its rays are right and it does not hit what raypick does.

use super::pattern::{first_true, mostly};
use super::picks::Comparison;
use super::{Alone, Field, extent, list, range};
use crate::doctor::TheirHit;
use crate::math::{Aabb, Matrix4, Ray, Vec3};
use crate::query::{Faces, Options};
use crate::scene::{Object, Presence};

/// A hit of theirs that raypick does not give.
struct Other<'a> {
    ray: Ray,
    hit: TheirHit,
    object: &'a Object,
    alone: &'a Alone,
    /// Along the ray, to their point and to raypick's.
    distance: f64,
    ours: f64,
    tolerance: f64,
}

/// How far the findings go toward the fault.
pub(super) enum Account {
    /// They say what is hit, or why it should not be.
    Given,
    /// The picker's hits are real, but it passes over nearer ones.
    PassedOver,
    /// Its hits are off the objects' surfaces, and on no simpler shape.
    OffSurface,
}

pub(super) fn describe(comparison: &Comparison, findings: &mut Vec<String>) -> Account {
    let (scene, lost) = (comparison.scene, comparison.never_found());
    findings.extend((!lost.is_empty()).then(|| format!("It never finds {}.", list("object", lost))));
    let unknown =
        Vec::from_iter(comparison.objects.iter().filter(|(_, alone)| alone.scene.is_empty()).map(|(&id, _)| id));
    findings.extend((!unknown.is_empty()).then(|| format!("The scene has no {}.", list("object", unknown))));

    let objects = std::collections::BTreeMap::from_iter(scene.iter().map(|(_, object)| (object.id, object)));
    let others = comparison.rows_with(&[Field::Extra, Field::Id, Field::Point]).into_iter().filter_map(|row| {
        let (ray, hit) = (row.ray, row.theirs?);
        let (distance, tolerance) = ((hit.point - ray.origin).dot(ray.direction), comparison.tolerance(hit.point));
        let ours = row.ours.map_or(f64::INFINITY, |ours| ours.distance);
        let (object, alone) = (*objects.get(&hit.id)?, comparison.objects.get(&hit.id)?);
        // At the right point, only the id is wrong.
        ((distance - ours).abs() > tolerance).then_some(Other { ray, hit, object, alone, distance, ours, tolerance })
    });
    let (on, off): (Vec<_>, Vec<_>) = others.partition(|other| comparison.is_on_surface(&other.hit));
    let reason = reason_to_pass_over(comparison, &on);
    // An object that is out of place uncovers what is behind it, which says nothing more.
    if on.len() > 3 * off.len() || reason.is_some() {
        let objects = list("object", on.iter().map(|it| it.hit.id));
        let words = reason.or_else(|| behind(&on)).unwrap_or("raypick does not choose them");
        findings.push(format!("{} of its hits are really on {objects}, but {words}.", on.len()));
    }
    match proxies(comparison, &off) {
        Some(proxy) => findings.push(proxy),
        None if !off.is_empty() => return Account::OffSurface,
        None if reason.is_none() => return Account::PassedOver,
        None => {}
    }
    Account::Given
}

fn behind(all: &[Other]) -> Option<&'static str> {
    let is_back = |it: &Other| {
        it.alone.scene.closest_point(it.hit.point).is_some_and(|hit| hit.normal.dot(it.ray.direction) > 0.0)
    };
    first_true(
        all,
        &[
            ("on back faces, behind the nearest hit", &|it| it.distance > it.ours && is_back(it)),
            ("behind the nearest hit: that one is skipped, or loses the comparison", &|it| it.distance > it.ours),
        ],
    )
}

/// Why raypick passes over surfaces that are really there.
fn reason_to_pass_over(comparison: &Comparison, all: &[Other]) -> Option<&'static str> {
    let crossings = |it: &Other| comparison.scene.query(Options::new().with_faces(Faces::Both)).cast_all(&it.ray);
    let is_counted = |it: &Other| {
        crossings(it).iter().any(|hit| hit.id == it.hit.id && hit.point.distance(it.hit.point) <= 20.0 * it.tolerance)
    };
    let is_cut = |it: &Other| {
        comparison
            .scene
            .sections()
            .iter()
            .chain(&it.object.sections)
            .any(|plane| plane.signed_distance(it.hit.point) < 0.0)
    };
    let blockers = comparison.scene.iter().filter(|(_, object)| object.presence == Presence::Blocker);
    let blockers = Vec::from_iter(blockers.map(|(_, object)| Alone::new(comparison.scene, object.id, |model| model)));
    let is_blocked = |it: &Other| {
        blockers.iter().any(|blocker| blocker.scene.cast(&it.ray).is_some_and(|hit| hit.distance < it.distance))
    };
    let is_under_overlay = |it: &Other| {
        let ours = comparison.scene.cast(&it.ray).and_then(|hit| comparison.scene.instance(hit.object));
        ours.is_some_and(|ours| ours.object.overlay && !it.object.overlay)
    };
    first_true(
        all,
        &[
            ("behind the camera: a negative t is let through", &|it| it.distance < 0.0),
            ("nearer than the near plane", &|it| it.distance < it.ray.start),
            ("beyond the far plane", &|it| it.distance > it.ray.end),
            ("on objects that are hidden, or not to be picked", &|it| {
                matches!(it.object.presence, Presence::Hidden | Presence::Blocker)
            }),
            ("behind a blocker, which should hide them", &is_blocked),
            ("under an overlay, which should win however far away it is", &is_under_overlay),
            ("on parts that a section plane cuts away", &is_cut),
            ("on parts that a cut-out makes clear", &|it| it.object.cutout.is_some() && !is_counted(it)),
            ("on faces that are culled", &|it| it.distance < it.ours && is_counted(it)),
        ],
    )
}

/// The simpler shape that is hit in place of the objects.
fn proxies(comparison: &Comparison, all: &[Other]) -> Option<String> {
    let is_on_box = |bounds: Aabb, point: Vec3, tolerance: f64| {
        ((point - bounds.center()).abs() - bounds.size() * 0.5).max_element().abs() <= tolerance
    };
    let ids = std::collections::BTreeSet::from_iter(all.iter().map(|it| it.hit.id));
    let local_box = |id| (id, Alone::new(comparison.scene, id, |_| Matrix4::IDENTITY).bounds);
    let local_boxes = std::collections::BTreeMap::from_iter(ids.iter().copied().map(local_box));
    let is_on_own_box = |it: &Other| {
        it.alone.model.inverse().is_some_and(|inverse| {
            is_on_box(local_boxes[&it.hit.id], inverse.transform_point(it.hit.point), it.tolerance)
        })
    };
    // A box in the world is made around the object's own box, or more tightly around its vertices.
    let tight_box = |&id: &u64| (id, Aabb::around(comparison.objects[&id].triangles().flatten()));
    let tight_boxes = std::collections::BTreeMap::from_iter(ids.iter().map(tight_box));
    let is_on_world_box = |it: &Other| {
        [it.alone.bounds, tight_boxes[&it.hit.id]]
            .into_iter()
            .any(|bounds| !bounds.is_empty() && is_on_box(bounds, it.hit.point, it.tolerance))
    };
    let radius = |it: &Other| it.hit.point.distance(it.alone.bounds.center());
    let is_on_sphere = |it: &Other| {
        let same: Vec<_> = all.iter().filter(|other| other.hit.id == it.hit.id).map(radius).collect();
        let [low, high] = extent(same);
        all.len() >= ids.len() + 3 && high - low <= it.tolerance
    };
    let shape = first_true(
        all,
        &[
            ("the objects' boxes along the world's axes", &is_on_world_box),
            ("the objects' own boxes", &is_on_own_box),
            ("spheres around the objects", &is_on_sphere),
        ],
    );
    if let Some(shape) = shape {
        return Some(format!("{} of its hits are on {shape}, and not on their surfaces.", all.len()));
    }
    let is_in_a_plane = |it: &Other| {
        let Some(nearest) = it.alone.scene.closest_point(it.hit.point) else { return false };
        let normals = [Some(nearest.normal), it.hit.normal.and_then(Vec3::normalized)];
        normals.iter().flatten().any(|normal| (it.hit.point - nearest.point).dot(*normal).abs() <= it.tolerance)
    };
    let beyond = range(all.iter().filter_map(|it| Some(it.alone.offset_of(it.hit.point)?.length())));
    // An object that has slid along one of its faces gives such hits too, but is then missed on its other side.
    let is_never_missed = comparison.rows_with(&[Field::Missed]).is_empty();
    if is_never_missed && are_in_planes_of_triangles(all) {
        return Some(format!(
            "{} of its hits are in the planes of the objects' triangles, but {beyond} units outside them, so look at the inside test.",
            all.len()
        ));
    }
    (is_never_missed && mostly(all, is_in_a_plane))
        .then(|| format!("{} of its hits are in the plane of a face, but {beyond} units past its edge.", all.len()))
}

/// Whether each hit is in the plane of one of its object's triangles, which need not be the nearest.
fn are_in_planes_of_triangles(all: &[Other]) -> bool {
    let is_in_one = |it: &Other, point: Vec3| {
        it.alone.triangles().any(|[a, b, c]| {
            (b - a).cross(c - a).normalized().is_some_and(|normal| (point - a).dot(normal).abs() <= it.tolerance)
        })
    };
    // A fine mesh has a plane through almost any point, such as one a little further along the ray.
    let by_luck = |it: &&Other| is_in_one(it, it.hit.point + it.ray.direction * (20.0 * it.tolerance));
    mostly(all, |it| is_in_one(it, it.hit.point)) && 2 * all.iter().filter(by_luck).count() < all.len()
}
