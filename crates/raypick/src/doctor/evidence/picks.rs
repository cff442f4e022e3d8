//! The answers of the user's own pick function.
//!
//! However wrongly a picker tests the objects, the point that it reports lies on its ray. So those points show what is
//! wrong with the rays, and fit any unknowns; replaying every pick then shows what is wrong with the test.

use std::collections::{BTreeMap, BTreeSet};

use super::closer_look::closer_look;
use super::grain::NOISE;
use super::replay::Replay;
use super::{
    Evidence, Grain, Pointer, Setting, f32_error_bound, f32_spacing, footprint, grid, off_their_rays, placed_objects,
};
use crate::camera::{Camera, Pixel};
use crate::doctor::catalogue::{flaws, ray_faults};
use crate::doctor::fault::{Effect, Fault, applied};
use crate::doctor::fit::rms;
use crate::doctor::measured::{Comparison, Sample, spread};
use crate::doctor::naive::{Culling, Flaw, NaivePicker, Stage};
use crate::doctor::rig::Rig;
use crate::doctor::{Cause, Doctor, Measured};
use crate::math::{Matrix4, Scalar, Vec3};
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
    /// The distance along the ray in world units, from the eye or from the near plane.
    pub distance: Option<f64>,
}

impl TheirHit {
    /// A hit with no normal.
    pub fn new<S: Scalar>(id: u64, point: impl Into<[S; 3]>) -> Self {
        Self { id, point: Vec3::of(point), normal: None, distance: None }
    }

    /// Adds the normal, which can give away a mistake that the point hides.
    #[must_use]
    pub fn with_normal<S: Scalar>(self, normal: impl Into<[S; 3]>) -> Self {
        Self { normal: Some(Vec3::of(normal)), ..self }
    }

    /// Adds the distance along the ray.
    #[must_use]
    pub fn with_distance(self, distance: impl Into<f64>) -> Self {
        Self { distance: Some(distance.into()), ..self }
    }
}

pub(in crate::doctor) struct Picks<'a> {
    doctor: &'a Doctor,
    pub(super) camera: &'a Camera,
    rig: Rig,
    pub(super) picker: NaivePicker<'a>,
    /// At physical pixels. The hits come first, since they are the quickest to rule a cause out.
    samples: Vec<Sample>,
    fitted: Vec<([f64; 2], TheirHit)>,
    /// The model matrices, by id.
    models: BTreeMap<u64, Matrix4>,
    grain: Grain,
    setting: Setting,
    measured: Measured,
    scene_causes: Vec<Cause>,
    /// Whether any answer is not what is drawn.
    differs: bool,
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
            let finer = grid(viewport.corner(), viewport.size(), [60, 42])
                .filter_map(&mut ask)
                .filter(|sample| sample.1.is_some());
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
        let models = scene.iter().filter_map(|(handle, object)| Some((object.id, scene.transform(handle)?))).collect();
        let (rig, picker) = (doctor.rig(length), NaivePicker::new(scene));
        let earlier = Vec::from_iter(samples.iter().map(|&(pixel, hit)| (pixel, hit.map(|hit| hit.point))));
        let pixels = Vec::from_iter(fitted.iter().map(|hit| hit.0));
        let grain = Grain::probe(&rig, &pixels, &earlier, &mut |pixel| Some(ask(pixel)?.1?.point));
        let (setting, measured, scene_causes, differs) = Default::default();
        let mut picks = Self {
            doctor,
            camera,
            rig,
            picker,
            samples,
            fitted,
            models,
            grain,
            setting,
            measured,
            scene_causes,
            differs,
        };
        picks.measure(scene, &mut ask);
        Ok(picks)
    }

    /// Compares the samples with raypick's hits. If the rays are right, what is left may show only here and there, so
    /// many more pixels are asked.
    fn measure(&mut self, scene: &Scene, ask: &mut dyn FnMut([f64; 2]) -> Option<Sample>) {
        /// How many of the further pixels that differ a cause must account for.
        const MOST_ADDED: usize = 24;
        let judged = |samples: &[Sample]| {
            let verdicts = |replay: &Replay| Vec::from_iter(samples.iter().map(|it| replay.allows_as_drawn(it)));
            self.replays(&[], 0.0, verdicts).next().unwrap_or_default()
        };
        let mut comparison = Comparison::new(self.rig, self.camera, scene, self.grain);
        let allowed = judged(&self.samples);
        comparison.add(&self.samples, &allowed);
        let mut added = Vec::new();
        if comparison.has_right_rays() && self.grain.repeats() {
            let further = Vec::from_iter(closer_look(&self.rig, scene).filter_map(&mut *ask));
            let allowed = judged(&further);
            comparison.add(&further, &allowed);
            added.extend(further.into_iter().zip(allowed).filter(|(_, is_allowed)| !is_allowed).map(|it| it.0));
        }
        self.differs = allowed.contains(&false) || !added.is_empty() || comparison.is_mostly_off();
        self.samples.extend(spread(added, MOST_ADDED));
        (self.measured, self.scene_causes) = comparison.measure(ask);
        self.setting =
            Setting { placed_objects: placed_objects(scene), may_skip_objects: comparison.may_skip_objects() };
    }

    /// The point that the picker found on its ray.
    pub(super) fn on_ray(&self, hit: &TheirHit, flaws: &[Flaw]) -> Vec3 {
        let undo = match self.models.get(&hit.id) {
            Some(model) if flaws.contains(&Flaw::Twice(Stage::ReportedPoint)) => model.inverse(),
            Some(model) if flaws.contains(&Flaw::LocalPoint) => Some(*model),
            _ => None,
        };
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

impl Evidence for Picks<'_> {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn faults(&self) -> Vec<Fault> {
        let has_normals = self.fitted.iter().any(|(_, hit)| hit.normal.is_some());
        let could_show = flaws().filter(|fault| has_normals || fault.effect != Effect::Flaw(Flaw::NegatedNormal));
        let tried = could_show.filter(|&fault| self.picker.can_try(&flaws_of(&[fault])));
        ray_faults(self.doctor).into_iter().chain(tried).collect()
    }

    fn noise(&self) -> f64 {
        NOISE
    }

    fn precision(&self) -> f64 {
        self.grain.noise() / NOISE
    }

    fn observations(&self) -> usize {
        self.fitted.len()
    }

    fn repeats(&self) -> bool {
        self.grain.repeats()
    }

    fn differs_from_the_picture(&self) -> bool {
        self.differs
    }

    fn measured(&self) -> Measured {
        self.measured.clone()
    }

    fn scene_causes(&self) -> Vec<Cause> {
        self.scene_causes.clone()
    }

    fn setting(&self) -> Setting {
        self.setting
    }

    fn admits(&self, faults: &[Fault]) -> bool {
        self.picker.can_try(&flaws_of(faults))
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
        self.replays(faults, 0.0, |replay| replay.allows_all(&self.samples)).any(|all| all)
    }

    /// A ray that is turned round, with a wrong choice among its hits, imitates a test that lets a negative t through.
    fn has_simpler_account(&self, faults: &[Fault]) -> bool {
        let rest: Vec<_> = faults.iter().copied().filter(|fault| !fault.effect.only_reorders_hits()).collect();
        let distances = self.samples.iter().filter_map(|sample| Some(sample.1?.point.distance(self.camera.position())));
        let reach = 2.0 * distances.filter(|distance| distance.is_finite()).fold(self.rig.length, f64::max);
        rest.len() + 2 <= faults.len()
            && self.replays(&rest, 0.0, |replay| replay.allows_all_from(-reach, &self.samples)).any(|all| all)
    }

    fn symptom(&self, _: f64) -> String {
        format!("your picker differs from raypick at {} of {} pixels", self.measured.differing, self.measured.samples)
    }

    fn f32_error_bound(&self) -> Option<f64> {
        f32_error_bound(self.camera, self.samples.iter().filter_map(|sample| Some(sample.1?.point)))
            .filter(|_| self.grain.is_rough())
    }

    /// Rounding moves points. It leaves most of them on the right surface, with the right normal.
    fn may_be_blurred(&self, faults: &[Fault]) -> bool {
        let hits = self.samples.iter().filter(|sample| sample.1.is_some()).count();
        let error = self.noise() * rms(self.residuals(faults)) * footprint(self.camera, self.rig.length);
        let count = |replay: &Replay| self.samples.iter().filter(|sample| !replay.allows(sample)).count();
        self.replays(faults, 8.0 * (f32_spacing(self.camera) + error), count).any(|count| 2 * count <= hits)
    }

    fn rough_error(&self, faults: &[Fault]) -> f64 {
        let count = |replay: &Replay| self.samples.iter().filter(|sample| !replay.gives_exactly(sample)).count();
        1.0 + self.replays(faults, 8.0 * f32_spacing(self.camera), count).min().unwrap_or(self.samples.len()) as f64
    }
}

fn flaws_of(faults: &[Fault]) -> Vec<Flaw> {
    faults.iter().filter_map(|fault| if let Effect::Flaw(flaw) = fault.effect { Some(flaw) } else { None }).collect()
}
