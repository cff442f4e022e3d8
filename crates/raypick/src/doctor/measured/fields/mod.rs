//! How a hit's id, point, normal and distance are related to raypick's.

mod distances;
mod normals;
mod points;

use std::collections::BTreeSet;

use super::pattern::{first_true, mostly};
use super::picks::Comparison;
use super::{Field, Measured, range};
use crate::doctor::TheirHit;
use crate::math::{Matrix4, Ray};
use crate::query::{Faces, Hit, Options};

/// Both hits at a pixel.
struct Both {
    ray: Ray,
    ours: Hit,
    theirs: TheirHit,
    /// The ray's further hits, on either side of a face.
    behind: Vec<Hit>,
    model: Matrix4,
    inverse: Matrix4,
    tolerance: f64,
}

impl Both {
    fn is_in_place(&self) -> bool {
        self.theirs.point.distance(self.ours.point) <= 20.0 * self.tolerance
    }

    fn other_objects(&self) -> impl Iterator<Item = &Hit> {
        self.behind.iter().filter(|hit| hit.id != self.ours.id)
    }
}

/// Adds a finding for each field that differs, and returns whether that is the whole difference, or follows a rule.
pub(super) fn describe(comparison: &Comparison, measured: &mut Measured) -> bool {
    let having = |field| -> Vec<Both> {
        let both = comparison.rows_with(&[field]).into_iter().filter_map(|row| {
            let (ray, ours, theirs) = (row.ray, row.ours?, row.theirs?);
            let (model, tolerance) = (comparison.model(&ours), comparison.tolerance(ours.point));
            let mut behind = comparison.scene.query(Options::new().with_faces(Faces::Both)).cast_all(&ray);
            behind.retain(|hit| hit.distance > ours.distance);
            Some(Both { ray, ours, theirs, behind, model, inverse: model.inverse().unwrap_or_default(), tolerance })
        });
        both.collect()
    };
    let moved = having(Field::Point);
    let rule = points::describe(comparison, &moved, measured);
    // At another point, another normal and distance are to be expected.
    let [ids_alone, normals_alone, distances_alone] = [Field::Id, Field::Normal, Field::Distance].map(|field| {
        let all = having(field);
        if (rule.is_some() && field != Field::Id) || mostly(&all, Both::is_in_place) { all } else { Vec::new() }
    });
    let is_elsewhere = !comparison.rows_with(&[Field::Point, Field::Missed, Field::Extra]).is_empty()
        || comparison.rows_with(&[Field::Id]).len() > ids_alone.len();
    let has_rule = rule.is_some() || !is_elsewhere;
    let sizes = (!moved.is_empty()).then(|| {
        let along = range(moved.iter().map(|it| (it.theirs.point - it.ours.point).dot(it.ray.direction)));
        format!(
            "Those points are {} units from raypick's, and {along} further along the ray.",
            range(moved.iter().map(|it| it.theirs.point.distance(it.ours.point)))
        )
    });
    let findings = [
        rule.or(sizes),
        ids(comparison, &ids_alone),
        normals::describe(comparison, &normals_alone),
        distances::describe(comparison, &distances_alone),
    ];
    measured.findings.extend(findings.into_iter().flatten());
    has_rule
}

fn ids(comparison: &Comparison, all: &[Both]) -> Option<String> {
    let pairs = BTreeSet::from_iter(all.iter().map(|both| (both.ours.id, both.theirs.id)));
    let step = |&(ours, theirs): &(u64, u64)| theirs.wrapping_sub(ours) as i64;
    let first = pairs.first()?;
    let shown = Vec::from_iter(pairs.iter().take(6).map(|(ours, theirs)| format!("{theirs} for {ours}"))).join(", ");
    let order = |both: &Both| comparison.scene.instance(both.ours.object).map(|instance| instance.order);
    let relation = first_true(
        all,
        &[
            ("the number of the triangle", &|it| it.ours.primitive().map(u64::from) == Some(it.theirs.id)),
            ("the object's place in the scene", &|it| order(it) == Some(it.theirs.id)),
            ("the id's lowest bits, as in too small an integer", &|it| {
                [8, 16, 24, 32].iter().any(|bits| it.ours.id % (1 << bits) == it.theirs.id)
            }),
            ("the id rounded to an `f32`", &|it| it.ours.id as f32 as u64 == it.theirs.id),
            ("the id with its bytes in another order, as from a colour", &|it| {
                (2..=8).any(|bytes| it.ours.id.swap_bytes() >> (64 - 8 * bytes) == it.theirs.id)
            }),
            ("that of another object on the same ray", &|it| it.other_objects().any(|hit| hit.id == it.theirs.id)),
            ("the same", &|it| pairs.len() > 1 && it.theirs.id == first.1),
        ],
    );
    let offset = (pairs.len() > 1 && pairs.iter().all(|pair| step(pair) == step(first)))
        .then(|| format!("off by {}", step(first)));
    let rules = Vec::from_iter(offset.into_iter().chain(relation.map(str::to_owned)));
    let rule = if rules.is_empty() { String::new() } else { format!(" Each is {}.", rules.join(", and is ")) };
    Some(format!("The points there are right, and only the id is wrong: it gives {shown}.{rule}"))
}
