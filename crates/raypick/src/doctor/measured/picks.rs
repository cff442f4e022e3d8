//! The user's picks beside raypick's: which fields differ, for which objects, and where.

use std::collections::{BTreeMap, BTreeSet};

use super::pattern::mostly;
use super::screen::ScreenFit;
use super::surfaces::{self, Account};
use super::transform::degrees_between;
use super::{Alone, Difference, Field, Measured, choice, fields, list, placement, where_wrong};
use crate::camera::{Camera, Pixel};
use crate::doctor::evidence::{Grain, footprint};
use crate::doctor::rig::Rig;
use crate::doctor::{Cause, TheirHit};
use crate::math::{Matrix4, Ray, Vec3};
use crate::query::Hit;
use crate::scene::Scene;

/// A physical pixel, and what the user's picker found there.
pub(in crate::doctor) type Sample = ([f64; 2], Option<TheirHit>);

/// Both answers at one pixel.
#[derive(Clone)]
pub(super) struct Row {
    pub pixel: [f64; 2],
    pub ray: Ray,
    pub ours: Option<Hit>,
    pub theirs: Option<TheirHit>,
    /// The fields that differ.
    pub fields: Vec<Field>,
}

impl Row {
    /// raypick's hit, if the user's is the same. At an outline the two may name different objects and both be right.
    pub fn agreed(&self) -> Option<Hit> {
        self.ours.filter(|ours| self.fields.is_empty() && self.theirs.is_some_and(|theirs| theirs.id == ours.id))
    }

    /// How far along the right ray the user's point is.
    pub fn their_distance(&self) -> Option<f64> {
        Some((self.theirs?.point - self.ray.origin).dot(self.ray.direction))
    }
}

pub(in crate::doctor) struct Comparison<'a> {
    pub(super) rig: Rig,
    pub(super) camera: &'a Camera,
    pub(super) scene: &'a Scene,
    pub(super) rows: Vec<Row>,
    /// Each object that either picker names at a pixel where they differ, by id.
    pub(super) objects: BTreeMap<u64, Alone>,
    grain: Grain,
}

impl<'a> Comparison<'a> {
    pub fn new(rig: Rig, camera: &'a Camera, scene: &'a Scene, grain: Grain) -> Self {
        Self { rig, camera, scene, rows: Vec::new(), objects: BTreeMap::new(), grain }
    }

    /// `allowed` says of each sample whether a right picker could have given it.
    pub fn add(&mut self, samples: &[Sample], allowed: &[bool]) {
        let (camera, scene) = (self.camera, self.scene);
        for (&(pixel, theirs), &is_allowed) in samples.iter().zip(allowed) {
            let Ok(ray) = camera.ray(Pixel::Physical(pixel)) else { continue };
            let ours = scene.cast(&ray);
            let fields = match (ours, theirs) {
                (Some(ours), Some(theirs)) if ours.id == theirs.id => {
                    self.fields_that_differ(&ray, &ours, &theirs, is_allowed)
                }
                _ if is_allowed => vec![],
                (_, None) => vec![Field::Missed],
                (None, _) => vec![Field::Extra],
                _ => vec![Field::Id],
            };
            for id in ours.map(|hit| hit.id).into_iter().chain(theirs.map(|hit| hit.id)).filter(|_| !fields.is_empty())
            {
                self.objects.entry(id).or_insert_with(|| Alone::new(scene, id, |model| model));
            }
            self.rows.push(Row { pixel, ray, ours, theirs, fields });
        }
    }

    fn fields_that_differ(&self, ray: &Ray, ours: &Hit, theirs: &TheirHit, is_allowed: bool) -> Vec<Field> {
        let tolerance = self.tolerance(ours.point) / ours.normal.dot(ray.direction).abs().max(0.05);
        let is_near = |error: f64| error.abs() <= tolerance;
        // An answer that is allowed may still be slightly off the surface, which is worth saying.
        let is_point = if is_allowed {
            self.grain.is_rough()
                || is_near((theirs.point - ours.point).dot(ours.normal))
                || theirs.point.distance(ours.point) > 50.0 * tolerance
        } else {
            is_near(theirs.point.distance(ours.point))
        };
        let normals = [Some(ours.normal), Some(ours.facing_normal()), ours.triangle().and_then(|it| it.smooth_normal)];
        let is_normal = |theirs: Vec3| {
            theirs != Vec3::ZERO && normals.iter().flatten().any(|&ours| degrees_between(ours, theirs) < 2.8)
        };
        let is_distance = |theirs: f64| is_near(theirs - ours.distance) || is_near(theirs + ray.start - ours.distance);
        let agreements = [
            (Field::Point, is_point),
            (Field::Normal, is_allowed || theirs.normal.is_none_or(is_normal)),
            (Field::Distance, is_allowed || theirs.distance.is_none_or(is_distance)),
        ];
        agreements.into_iter().filter(|(_, agrees)| !agrees).map(|(field, _)| field).collect()
    }

    /// How far noise may have moved a point, in world units.
    pub(super) fn tolerance(&self, point: Vec3) -> f64 {
        self.grain.tolerance() * self.width(point)
    }

    /// The width of a pixel at a point's distance.
    fn width(&self, point: Vec3) -> f64 {
        footprint(self.camera, point.distance(self.camera.position()))
    }

    /// Whether their point is on the right ray, or on one that is half a pixel off on each axis.
    fn is_on_ray(&self, row: &Row) -> bool {
        row.theirs.is_some_and(|hit| {
            (hit.point - row.ray.origin).cross(row.ray.direction).length()
                <= self.width(hit.point) * self.grain.tolerance().max(0.8)
        })
    }

    /// Whether all the user's points lie on the right rays.
    pub fn has_right_rays(&self) -> bool {
        self.rows.iter().all(|row| row.theirs.is_none() || self.is_on_ray(row))
    }

    /// Whether most of the hits differ, however slightly.
    pub fn is_mostly_off(&self) -> bool {
        2 * self.rows_with(&[Field::Point]).len() > self.rows.iter().filter(|row| row.theirs.is_some()).count()
    }

    /// The object to blame in a row that differs: the one that is wrongly in front, or else the one that raypick finds.
    pub(super) fn culprit(&self, row: &Row) -> Option<u64> {
        let is_passed = |ours: &Hit| {
            row.their_distance().is_some_and(|theirs| theirs < ours.distance - 20.0 * self.tolerance(ours.point))
        };
        let ours = row.ours.filter(|ours| !is_passed(ours)).map(|ours| ours.id);
        ours.or(row.theirs.map(|theirs| theirs.id)).filter(|_| !row.fields.is_empty())
    }

    pub(super) fn culprits(&self) -> BTreeSet<u64> {
        self.rows.iter().filter_map(|row| self.culprit(row)).collect()
    }

    /// The corners of the triangle that is hit, in the world.
    pub(super) fn corners(&self, hit: &Hit) -> Option<[Vec3; 3]> {
        let instance = self.scene.instance(hit.object)?;
        let corners: [Vec3; 3] = hit.stored_corners(instance)[..].try_into().ok()?;
        Some(corners.map(|corner| instance.world_from_stored().to_matrix().transform_point(corner)))
    }

    /// Whether a hit lies on the object that it names.
    pub(super) fn is_on_surface(&self, hit: &TheirHit) -> bool {
        self.objects.get(&hit.id).is_none_or(|object| object.touches(hit.point, self.tolerance(hit.point)))
    }

    pub(super) fn model(&self, hit: &Hit) -> Matrix4 {
        self.scene.transform(hit.object).unwrap_or_default()
    }

    /// The rows in which any of these fields differs.
    pub(super) fn rows_with(&self, fields: &[Field]) -> Vec<&Row> {
        self.rows.iter().filter(|row| fields.iter().any(|field| row.fields.contains(field))).collect()
    }

    /// The objects that raypick finds and the user's picker never does.
    pub fn never_found(&self) -> BTreeSet<u64> {
        let found: BTreeSet<_> = self.rows.iter().filter_map(|row| Some(row.theirs?.id)).collect();
        let lost = self.rows_with(&[Field::Missed, Field::Id]).into_iter().filter_map(|row| Some(row.ours?.id));
        lost.filter(|id| !found.contains(id)).collect()
    }

    /// Whether leaving out the objects that it never finds could account for every pixel that differs.
    pub fn may_skip_objects(&self) -> bool {
        let lost = self.never_found();
        let is_covered = |row: &Row| row.fields.is_empty() || row.ours.is_some_and(|ours| lost.contains(&ours.id));
        !lost.is_empty() && self.rows.iter().all(is_covered)
    }

    /// What was measured, and the causes that fit if objects are out of place. `ask` calls the user's picker.
    pub fn measure(&self, ask: &mut dyn FnMut([f64; 2]) -> Option<Sample>) -> (Measured, Vec<Cause>) {
        let hits: Vec<_> = self.rows.iter().filter(|row| row.theirs.is_some()).collect();
        let pairs = hits.iter().filter_map(|row| Some([row.pixel, self.rig.pixel_of(row.theirs?.point)?])).collect();
        let fit = ScreenFit { rig: &self.rig, pairs, tolerance: self.grain.tolerance() };
        let differing = self.rows.iter().filter(|row| !row.fields.is_empty()).count();
        let mut measured = Measured {
            samples: self.rows.len(),
            differing,
            screen: fit.map(),
            differences: self.differences(),
            ..Measured::default()
        };
        measured.findings.extend(self.grain.finding());
        let map = measured.screen.filter(|map| !map.is_identity());
        let on_screen = map.map(|map| fit.finding(&map, "your points", self.camera.viewport().scale()));
        if !self.grain.repeats() {
            return (measured, Vec::new());
        }
        if differing == 0 {
            measured.findings.extend(on_screen.filter(|_| map.is_some_and(|map| map.fits)));
            return (measured, Vec::new());
        }
        measured.findings.extend(measured.differences.iter().map(Difference::words));
        if hits.is_empty() {
            measured.findings.push("Your picker hits nothing. Check its rays; if they are right, look at its masks, its range and where it has the objects.".into());
            if self.camera.is_orthographic() && self.camera.forward().to_array().iter().any(|part| part.abs() < 1e-9) {
                measured.findings.push("The rays' direction has a zero in it, which a box test may divide by.".into());
            }
            return (measured, Vec::new());
        }
        let on_rays = self.has_right_rays();
        let on_surfaces = mostly(&hits, |row| row.theirs.is_some_and(|hit| self.is_on_surface(&hit)));
        let has_other_objects = !self.rows_with(&[Field::Missed, Field::Extra, Field::Id]).is_empty();
        if on_rays {
            measured
                .findings
                .push("Your points lie on the right rays, so the fault comes after the ray is made.".into());
            measured.findings.extend(on_screen.filter(|_| map.is_some_and(|map| map.fits)));
        } else if on_surfaces && (has_other_objects || map.is_some_and(|map| map.fits)) {
            let is_mapped = map.is_some_and(|map| map.fits);
            let stage = if is_mapped { "" } else { ", and how it goes into each object's space" };
            measured.findings.push(format!(
                "Your points lie on the objects but off the right rays, so look at how the ray is made{stage}."
            ));
            measured.findings.extend(on_screen.into_iter().chain(where_wrong::describe(self, is_mapped)));
            return (measured, Vec::new());
        } else if has_other_objects {
            measured.findings.extend(on_screen);
        }
        let (mut has_rule, mut causes) = (fields::describe(self, &mut measured), Vec::new());
        if on_rays && !has_rule {
            has_rule = match surfaces::describe(self, &mut measured.findings) {
                Account::Given => true,
                Account::PassedOver => {
                    let choice = choice::describe(self);
                    measured.findings.extend(choice.clone());
                    choice.is_some()
                }
                Account::OffSurface => {
                    causes = placement::describe(self, ask, &mut measured);
                    2 * measured.moved.len() >= self.culprits().len().min(6)
                }
            };
        }
        measured.findings.extend(where_wrong::describe(self, has_rule));
        (measured, causes)
    }

    fn differences(&self) -> Vec<Difference> {
        let difference = |field| {
            let rows = self.rows_with(&[field]);
            let ids = BTreeSet::from_iter(
                rows.iter().filter_map(|row| row.ours.map(|hit| hit.id).or(row.theirs.map(|hit| hit.id))),
            );
            (!rows.is_empty()).then(|| Difference { field, count: rows.len(), ids: ids.into_iter().collect() })
        };
        [Field::Missed, Field::Extra, Field::Id, Field::Point, Field::Normal, Field::Distance]
            .into_iter()
            .filter_map(difference)
            .collect()
    }
}

impl Difference {
    fn words(&self) -> String {
        let (objects, pixels) = (
            list("object", self.ids.iter().copied()),
            format!("{} pixel{}", self.count, if self.count == 1 { "" } else { "s" }),
        );
        match self.field {
            Field::Missed => format!("At {pixels} it finds nothing, where raypick finds {objects}."),
            Field::Extra => format!("At {pixels} it finds {objects}, where raypick finds nothing."),
            Field::Id => format!("At {pixels} it names another object, where raypick finds {objects}."),
            Field::Point => format!("At {pixels} the point differs, on {objects}."),
            Field::Normal => format!("At {pixels} the normal differs, on {objects}."),
            Field::Distance => format!("At {pixels} the distance differs, on {objects}."),
        }
    }
}
