//! The answers of the user's own pick function.
//!
//! However wrongly a picker tests the objects, the point that it reports lies on its ray. So those points show what is
//! wrong with the rays, and fit any unknowns; replaying every pick then shows what is wrong with the test.

use std::collections::{BTreeMap, BTreeSet};

use super::rays::NOISE;
use super::{Evidence, Pointer, f32_error_bound, f32_spacing, footprint, grid, off_their_rays};
use crate::camera::{Camera, Pixel};
use crate::doctor::Doctor;
use crate::doctor::fault::{Effect, Fault, applied, flaws, ray_faults};
use crate::doctor::naive::{Culling, Flaw, NaivePicker, Stage};
use crate::doctor::rig::{Rig, Unprojector};
use crate::math::{Matrix4, Ray, Scalar, Vec3};
use crate::scene::Scene;

/// How many hit points the rays are fitted to.
const FITTED_POINTS: usize = 12;

/// What your own picker found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TheirHit {
    /// The object's [`id`](crate::Object::id).
    pub id: u64,
    /// The point, in world space.
    pub point: Vec3,
    /// The normal, in world space and of any length.
    pub normal: Option<Vec3>,
}

impl TheirHit {
    /// A hit with no normal.
    pub fn new<S: Scalar>(id: u64, point: impl Into<[S; 3]>) -> Self {
        Self { id, point: Vec3::of(point), normal: None }
    }

    /// Adds the normal, which can give away a mistake that the point hides.
    #[must_use]
    pub fn with_normal<S: Scalar>(self, normal: impl Into<[S; 3]>) -> Self {
        Self { normal: Some(Vec3::of(normal)), ..self }
    }
}

type Sample = ([f64; 2], Option<TheirHit>);

pub(in crate::doctor) struct Picks<'a> {
    doctor: &'a Doctor,
    camera: &'a Camera,
    rig: Rig,
    picker: NaivePicker<'a>,
    /// At physical pixels. The hits come first, since they are the quickest to rule a cause out.
    samples: Vec<Sample>,
    fitted: Vec<([f64; 2], TheirHit)>,
    /// By id.
    local_from_world: BTreeMap<u64, Matrix4>,
}

impl<'a> Picks<'a> {
    pub fn gather(
        doctor: &'a Doctor,
        camera: &'a Camera,
        scene: &'a Scene,
        pick_at: &mut dyn FnMut(Pointer) -> Option<TheirHit>,
    ) -> Result<Self, String> {
        let viewport = &doctor.viewport;
        // A hit on a line, a point or a sprite lies beside the ray, and hides what the ray met.
        let marks = scene.iter().filter(|(_, object)| object.geometry.form().padding().is_some());
        let marks: BTreeSet<_> = marks.map(|(_, object)| object.id).collect();
        let mut ask = |pixel| {
            let hit = pick_at(Pointer::new(pixel, viewport));
            hit.is_none_or(|hit| !marks.contains(&hit.id)).then_some((pixel, hit))
        };
        let middles = scene.iter().filter_map(|(handle, _)| camera.project(scene.bounds(handle)?.center()));
        let on_objects =
            middles.filter(|at| at.in_view).take(64).map(|at| [at.physical[0] + 0.31, at.physical[1] - 0.17]);
        let pixels = on_objects.chain(grid(viewport.corner(), viewport.size(), [20, 14]));
        let mut samples: Vec<Sample> = pixels.filter_map(&mut ask).collect();
        let missing = (2 * FITTED_POINTS).saturating_sub(samples.iter().filter(|sample| sample.1.is_some()).count());
        if missing > 0 {
            let finer =
                grid(viewport.corner(), viewport.size(), [60, 42]).filter_map(ask).filter(|sample| sample.1.is_some());
            samples.extend(spread(finer.collect(), missing));
        }
        samples.sort_by_key(|sample| sample.1.is_none());
        let meets = |pixel| camera.ray(Pixel::Physical(pixel)).is_ok_and(|ray| scene.hits_anything(&ray));
        if !samples.iter().any(|&(pixel, theirs)| theirs.is_some() || meets(pixel)) {
            return Err("neither picker hits a surface in this view, so there is nothing to go by".into());
        }

        let fitted = spread(samples.iter().filter_map(|&(pixel, hit)| Some((pixel, hit?))).collect(), FITTED_POINTS);
        let distances = fitted.iter().map(|(_, hit)| hit.point.distance(camera.position()));
        let length = distances.filter(|distance| distance.is_normal()).reduce(f64::min).unwrap_or(1.0);
        let inverses =
            scene.iter().filter_map(|(handle, object)| Some((object.id, scene.transform(handle)?.inverse()?)));
        let (rig, picker) = (doctor.rig(length), NaivePicker::new(scene));
        Ok(Self { doctor, camera, rig, picker, samples, fitted, local_from_world: inverses.collect() })
    }

    /// The point that the picker found on its ray.
    fn on_ray(&self, hit: &TheirHit, flaws: &[Flaw]) -> Vec3 {
        let undo = self.local_from_world.get(&hit.id).filter(|_| flaws.contains(&Flaw::Twice(Stage::ReportedPoint)));
        undo.map_or(hit.point, |matrix| matrix.transform_point(hit.point))
    }

    /// Runs `judge` on the replays of a picker that culls and of one that does not.
    fn replays<T>(&self, faults: &[Fault], blur: f64, judge: impl Fn(&Replay) -> T) -> impl Iterator<Item = T> {
        let (unprojector, flaws) = (applied(self.rig, faults).map(Rig::unprojector), flaws_of(faults));
        [Culling::AsDrawn, Culling::Always].into_iter().filter_map(move |culling| {
            Some(judge(&Replay { picks: self, unprojector: unprojector.as_ref()?, flaws: &flaws, culling, blur }))
        })
    }
}

/// A picker with some faults, asked what the user's was asked.
struct Replay<'a> {
    picks: &'a Picks<'a>,
    unprojector: &'a Unprojector,
    flaws: &'a [Flaw],
    culling: Culling,
    /// How far rounding may have moved a point.
    blur: f64,
}

impl Replay<'_> {
    /// Whether it could have given this answer: at the pixel or just beside it, and with or without clipping.
    fn allows(&self, &([x, y], theirs): &Sample) -> bool {
        let beside = [[0.0, 0.0], [0.75, 0.75], [-0.75, 0.75], [0.75, -0.75], [-0.75, -0.75]];
        beside.iter().any(|[right, down]| {
            let Some(line) = self.unprojector.line([x + right, y + down]) else { return theirs.is_none() };
            let ranges = [(0.0, f64::INFINITY), (0.0, line.far), (line.eye, f64::INFINITY)];
            ranges.iter().any(|&(start, end)| self.gives(&line.ray(start, end), theirs))
        })
    }

    fn gives_exactly(&self, &(pixel, theirs): &Sample) -> bool {
        self.unprojector.line(pixel).map_or(theirs.is_none(), |line| self.gives(&line.ray(0.0, f64::INFINITY), theirs))
    }

    fn gives(&self, ray: &Ray, theirs: Option<TheirHit>) -> bool {
        let ours = self.picks.picker.cast(ray, self.flaws, self.culling);
        let (Some(ours), Some(theirs)) = (ours, theirs) else { return ours.is_none() && theirs.is_none() };
        let (point, slant) = (ray.at(ours.distance), ours.normal.dot(ray.direction));
        let width = footprint(self.picks.camera, point.distance(self.picks.camera.position()));
        let is_close =
            |normal: Vec3| theirs.normal.is_none_or(|it| it.normalized().is_some_and(|it| it.distance(normal) < 0.05));
        // Either side's normal will do on a back face.
        let is_normal = |normal: Vec3| is_close(normal) || (slant > 0.0 && is_close(-normal));
        ours.id == theirs.id
            && point.distance(self.picks.on_ray(&theirs, self.flaws))
                <= (2.0 * width + self.blur) / slant.abs().max(0.05)
            && (is_normal(ours.normal) || ours.smooth_normal.is_some_and(is_normal))
    }
}

impl Evidence for Picks<'_> {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn faults(&self) -> Vec<Fault> {
        let tried = flaws().filter(|&fault| self.picker.can_try(&flaws_of(&[fault])));
        ray_faults(self.doctor).into_iter().chain(tried).collect()
    }

    fn noise(&self) -> f64 {
        NOISE
    }

    fn measurements(&self) -> usize {
        2 * self.fitted.len()
    }

    fn residuals(&self, faults: &[Fault]) -> Vec<f64> {
        let flaws = flaws_of(faults);
        off_their_rays(
            &self.rig,
            faults,
            self.fitted.iter().map(|(pixel, hit)| (*pixel, self.on_ray(hit, &flaws), NOISE)),
        )
    }

    fn confirms(&self, faults: &[Fault]) -> bool {
        self.replays(faults, 0.0, |replay| self.samples.iter().all(|sample| replay.allows(sample))).any(|all| all)
    }

    fn symptom(&self, _: f64) -> String {
        let count = |replay: &Replay| self.samples.iter().filter(|sample| !replay.allows(sample)).count();
        let differences = self.replays(&[], 0.0, count).next().unwrap_or_default();
        format!("your picker differs from raypick at {differences} of {} pixels", self.samples.len())
    }

    fn f32_error_bound(&self) -> Option<f64> {
        f32_error_bound(self.camera, self.samples.iter().filter_map(|sample| Some(sample.1?.point)))
    }

    fn rough_error(&self, faults: &[Fault]) -> f64 {
        let count = |replay: &Replay| self.samples.iter().filter(|sample| !replay.gives_exactly(sample)).count();
        1.0 + self.replays(faults, 8.0 * f32_spacing(self.camera), count).min().unwrap_or(self.samples.len()) as f64
    }
}

fn flaws_of(faults: &[Fault]) -> Vec<Flaw> {
    faults.iter().filter_map(|fault| if let Effect::Flaw(flaw) = fault.effect { Some(flaw) } else { None }).collect()
}

/// At most `count` of the items, evenly spaced.
fn spread<T: Copy>(items: Vec<T>, count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|place| items[place * items.len() / count]).collect()
}
