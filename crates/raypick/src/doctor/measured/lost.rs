//! Which parts of its objects the user's picker loses, when it finds the rest of them.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::{PI, TAU};

use super::pattern::mostly;
use super::picks::{Comparison, Row};
use super::{Field, list};
use crate::query::Hit;

/// The outline of what is lost is described only if `has_no_pattern` that says more.
pub(super) fn describe(comparison: &Comparison, has_no_pattern: bool) -> Option<String> {
    let mut found = BTreeMap::<u64, Vec<(&Row, Hit)>>::new();
    for (row, hit) in comparison.rows.iter().filter_map(|row| Some((row, row.agreed()?))) {
        found.entry(hit.id).or_default().push((row, hit));
    }
    let is_lost = |row: &Row, ours: &Hit| {
        let is_behind = |distance: f64| distance > ours.distance + 20.0 * comparison.tolerance(ours.point);
        !row.fields.is_empty() && row.their_distance().is_none_or(is_behind) && found.contains_key(&ours.id)
    };
    let lost = comparison.rows.iter().filter_map(|row| Some((row, row.ours.filter(|ours| is_lost(row, ours))?)));
    let lost = Vec::from_iter(lost);
    if lost.len() < 3 {
        return None;
    }
    let objects = list("object", lost.iter().map(|(_, hit)| hit.id));
    let triangle = |(_, hit): &(&Row, Hit)| (hit.id, hit.primitive());
    let kept = BTreeSet::from_iter(found.values().flatten().map(triangle));
    let triangles = BTreeSet::from_iter(lost.iter().map(triangle));
    // A triangle that only one pixel meets is lost whole, whatever the reason.
    if 2 * triangles.len() <= lost.len() && mostly(&lost, |it| !kept.contains(&triangle(it))) {
        let numbers = list("triangle", triangles.iter().filter_map(|it| it.1).map(u64::from));
        return Some(format!("It loses whole triangles of {objects}, and finds others. In view, it loses {numbers}."));
    }
    let is_rim = |(row, hit): &(&Row, Hit)| {
        !row.fields.contains(&Field::Point) && is_outside(row.pixel, found[&hit.id].iter().map(|it| it.0.pixel))
    };
    has_no_pattern.then(|| if mostly(&lost, is_rim) {
        format!(
            "It finds one solid part of {objects}, and loses what lies outside that, across the triangles. So look at any bounding box or sphere that is tested first: it may be too small, or out of place."
        )
    } else {
        format!("It finds a triangle of {objects} at some pixels, and loses the same triangle at others.")
    })
}

/// Whether a pixel is outside the convex hull of others, which then all lie to one side of it.
fn is_outside([x, y]: [f64; 2], others: impl Iterator<Item = [f64; 2]>) -> bool {
    let mut angles = Vec::from_iter(others.map(|other| libm::atan2(other[1] - y, other[0] - x)));
    angles.sort_by(f64::total_cmp);
    angles.extend(angles.first().map(|first| first + TAU));
    angles.windows(2).any(|pair| pair[1] - pair[0] > PI)
}
