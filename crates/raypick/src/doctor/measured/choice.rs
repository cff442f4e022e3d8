//! The rule by which the user's picker chooses among the hits on a ray, when it is not "the nearest".

use std::collections::BTreeSet;

use super::pattern::mostly;
use super::picks::{Comparison, Row};
use super::{Field, number};
use crate::doctor::fit::mean;
use crate::math::{Aabb, Ray, Vec3};
use crate::query::Hit;

/// A ray with several hits to choose from, nearest first.
struct Contest<'a> {
    row: &'a Row,
    hits: Vec<Hit>,
    /// The place among them of the one that the picker took.
    taken: usize,
}

/// The words for the hit that wins, and a key that is least for that hit.
type Rule<'a> = (&'static str, &'a dyn Fn(&Ray, &Hit) -> f64);

pub(super) fn describe(comparison: &Comparison) -> Option<String> {
    // A picker that only chooses wrongly finds something wherever there is something to find.
    if comparison.rows_with(&[Field::Missed]).len() > 1 {
        return None;
    }
    let among_objects = contests(comparison, |hits, _| {
        let mut seen = BTreeSet::new();
        hits.retain(|hit| seen.insert(hit.id));
    });
    let within_one = || contests(comparison, |hits, id| hits.retain(|hit| hit.id == id));
    between_objects(comparison, &among_objects).or_else(|| between_triangles(comparison, &within_one()))
}

/// `narrow` leaves the hits that compete, given the id that the picker names.
fn contests<'a>(comparison: &'a Comparison, narrow: impl Fn(&mut Vec<Hit>, u64)) -> Vec<Contest<'a>> {
    let contest = |row: &'a Row| {
        let (theirs, mut hits) = (row.theirs?, comparison.scene.cast_all(&row.ray));
        narrow(&mut hits, theirs.id);
        let same_object = hits.iter().enumerate().filter(|(_, hit)| hit.id == theirs.id);
        let gap = |hit: &Hit| hit.point.distance(theirs.point);
        let (taken, _) = same_object.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))?;
        (hits.len() > 1 && (row.agreed().is_some() || !row.fields.is_empty())).then_some(Contest { row, hits, taken })
    };
    comparison.rows.iter().filter_map(contest).collect()
}

/// The rules that give the picker's choices, both the wrong ones and the right ones.
fn matching(contests: &[Contest], rules: &[Rule]) -> Option<String> {
    let (wrong, right): (Vec<_>, Vec<_>) = contests.iter().partition(|contest| contest.taken > 0);
    let holds = |(_, key): &&Rule| {
        let wins = |it: &&Contest| {
            let keys = Vec::from_iter(it.hits.iter().map(|hit| key(&it.row.ray, hit)));
            keys.iter().all(|&other| keys[it.taken] <= other) && keys.iter().all(|key| key.is_finite())
        };
        wrong.len() >= 3 && mostly(&wrong, wins) && 30 * right.iter().filter(|it| !wins(it)).count() <= right.len()
    };
    let names = Vec::from_iter(rules.iter().filter(holds).take(3).map(|rule| rule.0));
    (!names.is_empty()).then(|| names.join("; or "))
}

fn between_objects(comparison: &Comparison, contests: &[Contest]) -> Option<String> {
    let (scene, camera) = (comparison.scene, comparison.camera);
    let order = |hit: &Hit| scene.instance(hit.object).map_or(0.0, |instance| instance.order as f64);
    let bounds = |hit: &Hit| scene.bounds(hit.object).unwrap_or(Aabb::EMPTY);
    let to_middle = |ray: &Ray, hit: &Hit| bounds(hit).center() - ray.origin;
    let sphere_entry = |ray: &Ray, hit: &Hit| {
        let (radius, beside) = (0.5 * bounds(hit).size().length(), to_middle(ray, hit).cross(ray.direction));
        to_middle(ray, hit).dot(ray.direction) - (radius * radius - beside.dot(beside)).sqrt()
    };
    let local_length = |ray: &Ray, hit: &Hit| {
        comparison.model(hit).inverse().map_or(f64::NAN, |inverse| inverse.transform_vector(ray.direction).length())
    };
    let rules: &[Rule] = &[
        ("the farthest hit", &|_, hit| -hit.distance),
        ("the object that is first in the scene", &|_, hit| order(hit)),
        ("the object that is last in the scene", &|_, hit| -order(hit)),
        ("the object whose middle is nearest", &|ray, hit| to_middle(ray, hit).length()),
        ("the object whose origin is nearest", &|ray, hit| comparison.model(hit).translation().distance(ray.origin)),
        ("the object whose box the ray enters first", &|ray, hit| entry(ray, bounds(hit))),
        ("the least distance in the objects' own units", &|ray, hit| hit.distance * local_length(ray, hit)),
        ("the object whose middle has the least depth", &|ray, hit| to_middle(ray, hit).dot(camera.forward())),
        ("the object whose bounding sphere the ray enters first", &sphere_entry),
        ("the object whose middle is nearest to the ray", &|ray, hit| {
            to_middle(ray, hit).cross(ray.direction).length()
        }),
        ("the point nearest to the world's origin", &|_, hit| hit.point.length()),
        ("the lowest id", &|_, hit| hit.id as f64),
        ("the highest id", &|_, hit| -(hit.id as f64)),
        ("the smallest object", &|_, hit| bounds(hit).size().length()),
        ("the largest object", &|_, hit| -bounds(hit).size().length()),
        ("the least z in the world", &|_, hit| hit.point.z),
        ("the greatest z in the world", &|_, hit| -hit.point.z),
        ("the greatest y in the world", &|_, hit| -hit.point.y),
    ];
    let wrong = Vec::from_iter(contests.iter().filter(|contest| contest.taken > 0));
    let second = (wrong.len() >= 3 && mostly(contests, |it| it.taken == 1)).then(|| "the second nearest".to_owned());
    if let Some(rule) = matching(contests, rules).or(second) {
        return Some(format!("Where a ray meets several objects, it takes {rule}."));
    }
    // A picker that loses hits also loses some that are far ahead of the next.
    let behind = |it: &Contest| it.hits[it.taken.max(1)].distance - it.hits[0].distance;
    let widest = wrong.iter().map(|it| behind(it)).fold(0.0, f64::max);
    let is_only_ties = wrong.len() >= 3 && 3 * contests.iter().filter(|it| behind(it) > widest).count() > wrong.len();
    let is_often = 4 * wrong.len() > contests.iter().filter(|it| behind(it) <= widest).count();
    (is_only_ties && is_often).then(|| {
        format!(
            "It takes the wrong object only where that is at most {} units behind the nearest, as when distances are rounded, or compared with a margin.",
            number(widest)
        )
    })
}

fn between_triangles(comparison: &Comparison, contests: &[Contest]) -> Option<String> {
    let index = |hit: &Hit| hit.primitive().map_or(f64::NAN, f64::from);
    let to_middle =
        |ray: &Ray, hit: &Hit| comparison.corners(hit).map_or(f64::NAN, |corners| mean(corners).distance(ray.origin));
    let rules: &[Rule] = &[
        ("the farthest", &|_, hit| -hit.distance),
        ("the first triangle that is hit, by number", &|_, hit| index(hit)),
        ("the last triangle that is hit, by number", &|_, hit| -index(hit)),
        ("the triangle whose middle is nearest", &to_middle),
    ];
    Some(format!("Where a ray meets one object several times, it takes {}.", matching(contests, rules)?))
}

/// The distance at which a ray that meets a box enters it.
pub(super) fn entry(ray: &Ray, bounds: Aabb) -> f64 {
    let [low, high] = [bounds.min, bounds.max].map(|corner| corner - ray.origin);
    let slabs = [0, 1, 2].map(|axis| (low[axis] / ray.direction[axis]).min(high[axis] / ray.direction[axis]));
    Vec3::of(slabs).max_element()
}
