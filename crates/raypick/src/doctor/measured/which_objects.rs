//! What the objects that the user's picker gets wrong have in common.

use std::collections::{BTreeMap, BTreeSet};

use super::list;
use super::pattern::{telling, thresholds};
use super::picks::Comparison;
use super::transform::{self, axes};
use crate::geometry::{Geometry, Indices, Mesh};
use crate::math::{Aabb, Matrix4, Vec3};
use crate::scene::{Object, Presence, Sides, Winding};

struct Placed<'a> {
    object: &'a Object,
    model: Matrix4,
    bounds: Aabb,
    /// How many of the scene's objects were inserted before it.
    place: usize,
    /// Whether one of those has the same geometry.
    is_copy: bool,
}

impl Placed<'_> {
    fn mesh(&self) -> Option<&Mesh> {
        self.object.geometry.attributes()
    }
}

/// In a small scene much sets two groups apart by chance. So this says less if the fault `has_rule` that has been found,
/// and guesses only if it `is_alone`, with no pattern in the hits to go by.
pub(super) fn describe(comparison: &Comparison, has_rule: bool, is_alone: bool) -> Vec<String> {
    let wrong_ids = comparison.culprits();
    let mut agreements = BTreeMap::<u64, usize>::new();
    for id in comparison.rows.iter().filter_map(|row| Some(row.agreed()?.id)).filter(|id| !wrong_ids.contains(id)) {
        *agreements.entry(id).or_default() += 1;
    }
    agreements.retain(|_, count| *count >= 3);

    let mut instances = Vec::from_iter(comparison.scene.instances());
    instances.sort_by_key(|instance| instance.order);
    let (mut wrong, mut right, mut geometries) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (place, instance) in instances.iter().enumerate() {
        let (object, model) = (instance.object, instance.placement.world_from_local.to_matrix());
        let is_copy = !geometries.insert(std::ptr::from_ref(instance.primitives()).addr());
        let bounds = comparison.scene.bounds(instance.handle).unwrap_or(Aabb::EMPTY);
        if wrong_ids.contains(&object.id) {
            wrong.push(Placed { object, model, bounds, place, is_copy });
        } else if agreements.contains_key(&object.id) {
            right.push(Placed { object, model, bounds, place, is_copy });
        }
    }
    if wrong.is_empty() || right.is_empty() {
        return Vec::new();
    }
    let mut findings = vec![format!("It is right on {}.", list("object", agreements.into_keys()))];
    findings.extend(traits(comparison, &wrong, &right).into_iter().take(if is_alone && !has_rule { 3 } else { 1 }));
    if has_rule || !is_alone {
        return findings;
    }
    findings.extend(places(&wrong, &right, instances.len()));
    let [masks, right_masks] = [&wrong, &right].map(|all| BTreeSet::from_iter(all.iter().map(|it| it.object.layers)));
    if masks.is_disjoint(&right_masks) {
        let [masks, right_masks] = [masks, right_masks]
            .map(|masks| Vec::from_iter(masks.iter().take(6).map(|it| format!("{it:#b}"))).join(", "));
        findings
            .push(format!("It is wrong on objects whose layers are {masks}, and right on those with {right_masks}."));
    }
    let sure = quantities(comparison, &wrong, &right, 0.05);
    findings.extend(sure.iter().take(3).map(|words| format!("It is {words}.")));
    if sure.is_empty() {
        let unsure = quantities(comparison, &wrong, &right, 0.5);
        findings.extend(unsure.iter().take(3).map(|words| format!("It may be chance, but it is {words}.")));
    }
    findings
}

fn traits(comparison: &Comparison, wrong: &[Placed], right: &[Placed]) -> Vec<String> {
    let camera = comparison.camera;
    let is_square = |a: Vec3, b: Vec3| a.dot(b).abs() <= 1e-3 * a.length() * b.length();
    let is_in_view = |point: Vec3| camera.project(point).is_some_and(|at| at.in_view);
    let is_behind = |point: &Vec3| (*point - camera.position()).dot(camera.forward()) < 0.0;
    let is_flat = |bounds: Aabb| bounds.size().to_array().contains(&0.0);
    let has_more_vertices = |it: &Placed, than: usize| it.mesh().is_some_and(|mesh| mesh.positions().len() > than);
    telling(
        wrong,
        right,
        &[
            ("on skinned or morphed meshes", &|it| matches!(it.object.geometry, Geometry::Posed(_))),
            ("on objects that are not meshes", &|it| it.mesh().is_none()),
            ("on objects with a cut-out", &|it| it.object.cutout.is_some()),
            ("on overlays", &|it| it.object.overlay),
            ("on objects with a priority", &|it| it.object.priority != 0),
            ("on objects that are picked but not drawn", &|it| it.object.presence == Presence::PickOnly),
            ("on objects that are wound clockwise", &|it| it.object.winding == Winding::Clockwise),
            ("on objects whose back faces are drawn", &|it| it.object.sides != Sides::Front),
            ("on mirrored objects", &|it| it.model.is_mirrored()),
            ("on flat objects, whose boxes have no thickness", &|it| is_flat(it.object.geometry.bounds())),
            ("on objects whose boxes hold the camera", &|it| {
                it.bounds.union(Aabb::around([camera.position()])) == it.bounds
            }),
            ("on objects that are sheared, as under an unevenly scaled parent", &|it| {
                let [x, y, z] = axes(it.model);
                !(is_square(x, y) && is_square(y, z) && is_square(z, x))
            }),
            ("on objects that are scaled unevenly", &|it| transform::uniform_scale(it.model).is_none()),
            ("on objects that are scaled", &|it| axes(it.model).iter().any(|axis| (axis.length() - 1.0).abs() > 1e-3)),
            ("on objects that are turned", &|it| {
                axes(it.model).iter().zip(0..).any(|(axis, place)| axis[place] < 0.9999 * axis.length())
            }),
            ("on objects away from the origin", &|it| it.model.translation() != Vec3::ZERO),
            ("on objects whose origins are not at their middles", &|it| {
                it.model.translation().distance(it.bounds.center()) > 0.05 * it.bounds.size().length()
            }),
            ("on objects whose middles are out of view", &|it| !is_in_view(it.bounds.center())),
            ("on objects that reach behind the camera", &|it| it.bounds.corners().iter().any(is_behind)),
            ("on objects that are partly out of view", &|it| !it.bounds.corners().into_iter().all(is_in_view)),
            ("on meshes with too many vertices for 16-bit indices", &|it| has_more_vertices(it, 1 << 16)),
            ("on meshes with too many vertices for 8-bit indices", &|it| has_more_vertices(it, 1 << 8)),
            ("on meshes with no indices", &|it| it.mesh().is_some_and(|it| matches!(it.indices(), Indices::None))),
            ("on meshes with 16-bit indices", &|it| {
                it.mesh().is_some_and(|it| matches!(it.indices(), Indices::U16(_)))
            }),
            ("on objects that share their geometry with an earlier one", &|it| it.is_copy),
        ],
    )
}

/// What their places among the scene's `count` objects have in common.
fn places(wrong: &[Placed], right: &[Placed], count: usize) -> Vec<String> {
    let are_several = wrong.len().min(right.len()) >= 2 && wrong.len() + right.len() >= 6;
    telling(
        wrong,
        right,
        &[
            ("on the object whose id is 0", &|it| it.object.id == 0),
            ("on the first object of the scene", &|it| it.place == 0),
            ("on the last object of the scene", &|it| it.place + 1 == count),
            ("after the first object, as when one object's test changes the ray or the state of the next", &|it| {
                it.place > 0
            }),
            ("on every second object, from the first", &|it| are_several && it.place % 2 == 0),
            ("on every second object, from the second", &|it| are_several && it.place % 2 == 1),
        ],
    )
}

fn quantities(comparison: &Comparison, wrong: &[Placed], right: &[Placed], luck: f64) -> Vec<String> {
    let away = |it: &Placed| it.bounds.center().distance(comparison.camera.position());
    thresholds(
        wrong,
        right,
        luck,
        &[
            ("the object's place in the scene, from 0,", &|it| Some(it.place as f64)),
            ("the id", &|it| Some(it.object.id as f64)),
            ("the object's size", &|it| Some(it.bounds.size().length())),
            ("the object's largest scale", &|it| Some(Vec3::of(axes(it.model).map(Vec3::length)).max_element())),
            ("the count of its triangles", &|it| Some(it.mesh()?.triangle_count() as f64)),
            ("the distance to the object's middle", &|it| Some(away(it))),
            ("the object's distance from the world's origin", &|it| Some(it.model.translation().length())),
        ],
    )
}
