//! "I see this object at this pixel."

use super::{Evidence, HOPELESS, Setting, placed_objects};
use crate::camera::Pixel;
use crate::doctor::catalogue::repairs;
use crate::doctor::fault::{Effect, Fault, applied, is_sound_repair};
use crate::doctor::measured::{Alone, Spot, Spots, gap};
use crate::doctor::naive::Flaw;
use crate::doctor::rig::{Rig, Unprojector};
use crate::doctor::{Doctor, Measured, Mistake};
use crate::math::{Aabb, Matrix4, Vec3};
use crate::query::{Faces, Options};
use crate::scene::Scene;

/// An object, and a pixel at which you see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// The object's [`id`](crate::Object::id).
    pub id: u64,
    /// What you would pass to `pick` with the pointer on it.
    pub pixel: Pixel,
}

pub(in crate::doctor) struct Sightings<'a> {
    doctor: &'a Doctor,
    rig: Rig,
    /// The physical pixel; the objects as placed; and as they would be if their vertices were in world space already.
    seen: Vec<([f64; 2], [Alone; 2])>,
    spots: Spots,
    setting: Setting,
}

impl Alone {
    fn is_hit(&self, unprojector: &Unprojector, pixel: [f64; 2]) -> bool {
        // Where the planes are is the detective's question: it can say that an object is clipped.
        let ray = unprojector.line(pixel).map(|line| line.ray(line.eye.min(0.0), f64::INFINITY));
        ray.is_some_and(|ray| self.scene.query(Options::new().with_faces(Faces::Both)).hits_anything(&ray))
    }

    /// How far the ray passes from their middle, in units of their size.
    fn offset(&self, unprojector: &Unprojector, pixel: [f64; 2]) -> Option<Vec3> {
        if !self.bounds.is_finite() {
            return Some(Vec3::ZERO);
        }
        let line = unprojector.line(pixel)?;
        let to_middle = self.bounds.center() - line.origin;
        Some(
            (to_middle - line.direction * to_middle.dot(line.direction).max(0.0)) / (0.5 * self.bounds.size().length()),
        )
    }
}

impl<'a> Sightings<'a> {
    pub fn new(doctor: &'a Doctor, scene: &Scene, sightings: &[Sighting]) -> Result<Self, String> {
        let mut seen = Vec::new();
        for (place, &Sighting { id, pixel }) in sightings.iter().enumerate() {
            if !doctor.viewport.physical(pixel).iter().all(|at| at.is_finite()) {
                return Err(format!("sighting {place} is not finite"));
            }
            let alone = [Alone::new(scene, id, |matrix| matrix), Alone::new(scene, id, |_| Matrix4::IDENTITY)];
            if alone[0].bounds.is_empty() {
                return Err(format!("nothing in the scene has id {id} and any geometry"));
            }
            if alone[0].scene.iter().any(|(_, object)| object.geometry.form().padding().is_some()) {
                return Err(format!("id {id} has lines, points or sprites, which no ray meets; give a landmark on it"));
            }
            seen.push((doctor.viewport.physical(pixel), alone));
        }
        let all = seen
            .iter()
            .map(|(_, alone)| alone[0].bounds)
            .reduce(Aabb::union)
            .ok_or("there are no sightings to go by")?;
        let distance = doctor.view_from_world.transform_point(all.center()).length();
        let rig = doctor.rig(if distance.is_normal() { distance } else { 1.0 });
        let unprojector = rig.unprojector();
        let spot = |(sighting, (pixel, [alone, _])): (&Sighting, &([f64; 2], [Alone; 2]))| {
            let point = alone.bounds.center();
            let reach = |corner| Some(gap(rig.pixel_of(corner)?, rig.pixel_of(point)?));
            let radius = alone.bounds.corners().into_iter().filter_map(reach).fold(1.0, f64::max);
            Spot { id: sighting.id, pixel: *pixel, point, radius, is_right: alone.is_hit(&unprojector, *pixel) }
        };
        let all = Vec::from_iter(sightings.iter().zip(&seen).map(spot));
        let mut spots = Spots::new(doctor, rig, "object", all.clone());
        if all.iter().filter(|spot| spot.is_right).count() >= 2 && spots.measured.screen.is_none_or(|map| !map.fits) {
            let wrong = all.iter().filter(|spot| !spot.is_right).take(4);
            let parents = wrong.filter_map(|spot| forgotten_parent(scene, &unprojector, spot));
            spots.measured.findings.extend(parents);
        }
        let setting = Setting { placed_objects: placed_objects(scene), may_skip_objects: false };
        Ok(Self { doctor, rig, seen, spots, setting })
    }

    fn each<T>(&self, faults: &[Fault], test: impl Fn(&Alone, &Unprojector, [f64; 2]) -> T) -> Option<Vec<T>> {
        let unprojector = applied(self.rig, faults)?.unprojector();
        let which = usize::from(faults.iter().any(|fault| fault.mistake == Mistake::TransformTwice));
        Some(self.seen.iter().map(|(pixel, alone)| test(&alone[which], &unprojector, *pixel)).collect())
    }
}

/// Another object under whose transform this one would be where it was seen.
fn forgotten_parent(scene: &Scene, unprojector: &Unprojector, spot: &Spot) -> Option<String> {
    let mut others = scene.instances().filter(|other| other.object.id != spot.id).take(64);
    let parent = others.find(|other| {
        let parent = other.placement.world_from_local.to_matrix();
        let moved = Alone::new(scene, spot.id, |model| parent * model);
        // A parent that is large would make it cover any pixel.
        moved.is_hit(unprojector, spot.pixel)
            && unprojector.offset(spot.pixel, moved.bounds.center()).is_some_and(|off| off.length() < spot.radius)
    })?;
    Some(format!(
        "Object {} would be at your pixel as a child of object {}: is a parent left out?",
        spot.id, parent.object.id
    ))
}

impl Evidence for Sightings<'_> {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn faults(&self) -> Vec<Fault> {
        let already_in_world_space =
            Fault { mistake: Mistake::TransformTwice, effect: Effect::Flaw(Flaw::Untransformed) };
        // Vertices around their own origin were not baked.
        let looks_baked = |bounds: Aabb| bounds.center().length() > 0.5 * bounds.size().length();
        let any_baked = self.seen.iter().any(|(_, alone)| looks_baked(alone[1].bounds));
        repairs(self.doctor).into_iter().chain(any_baked.then_some(already_in_world_space)).collect()
    }

    /// A cause either puts the pixel on the object or it does not, so it leaves no error in pixels.
    fn noise(&self) -> f64 {
        0.0
    }

    fn observations(&self) -> usize {
        self.seen.len()
    }

    fn spots(&self) -> Option<&Spots> {
        Some(&self.spots)
    }

    fn measured(&self) -> Measured {
        self.spots.measured.clone()
    }

    fn setting(&self) -> Setting {
        self.setting
    }

    fn admits(&self, faults: &[Fault]) -> bool {
        is_sound_repair(self.rig, faults)
    }

    fn residuals(&self, faults: &[Fault]) -> Vec<f64> {
        let offsets = self.each(faults, Alone::offset).unwrap_or_else(|| vec![None; self.seen.len()]);
        offsets
            .iter()
            .flat_map(|offset| offset.filter(|it| it.is_finite()).unwrap_or(Vec3::splat(HOPELESS)).to_array())
            .collect()
    }

    fn confirms(&self, faults: &[Fault]) -> bool {
        self.each(faults, Alone::is_hit).is_some_and(|hits| !hits.contains(&false))
    }

    fn symptom(&self, _: f64) -> String {
        let hits = self.each(&[], Alone::is_hit).unwrap_or_default().into_iter().filter(|&hit| hit).count();
        format!("the ray meets the object in {hits} of {} sightings", self.seen.len())
    }
}
