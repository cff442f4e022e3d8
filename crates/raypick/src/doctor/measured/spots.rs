//! How landmarks and sightings differ from where the set-up puts them.

use super::pattern::{region, threshold};
use super::screen::ScreenFit;
use super::{Measured, MovedObject, ScreenMap, gap, list, numbers, oddities, of_camera, transform};
use crate::doctor::fit::{mean, minimize, rms, rotation};
use crate::doctor::rig::Rig;
use crate::doctor::{Cause, Doctor, Mistake};
use crate::math::{Matrix4, Vec3};

/// Something that the user saw at a pixel.
#[derive(Clone, Copy)]
pub(in crate::doctor) struct Spot {
    pub id: u64,
    pub pixel: [f64; 2],
    /// The landmark, or the middle of the object.
    pub point: Vec3,
    /// How many pixels from that point's the pixel may rightly be.
    pub radius: f64,
    pub is_right: bool,
}

pub(in crate::doctor) struct Spots {
    rig: Rig,
    noun: &'static str,
    spots: Vec<Spot>,
    /// What moves all the wrong ones to where they were seen.
    motion: Option<Matrix4>,
    pub measured: Measured,
}

impl Spots {
    pub fn new(doctor: &Doctor, rig: Rig, noun: &'static str, spots: Vec<Spot>) -> Self {
        let mut spots = Self { rig, noun, spots, motion: None, measured: Measured::default() };
        let wrong = spots.those(false);
        // With few right, they may be right by chance, and the whole world be what has moved.
        let moved = if spots.spots.len() - wrong.len() >= 3 { &wrong } else { &spots.spots };
        spots.motion = if wrong.is_empty() { None } else { motion(&rig, moved) };
        spots.measured = spots.measure(doctor);
        spots
    }

    fn those(&self, is_right: bool) -> Vec<Spot> {
        self.spots.iter().copied().filter(|spot| spot.is_right == is_right).collect()
    }

    /// How many pixels from where the set-up puts it a spot was seen. One that it puts nowhere is a picture away.
    fn miss(&self, spot: &Spot) -> f64 {
        self.rig.pixel_of(spot.point).map_or(self.rig.size[0], |pixel| gap(pixel, spot.pixel))
    }

    fn measure(&self, doctor: &Doctor) -> Measured {
        let (rig, noun, wrong, right) = (&self.rig, self.noun, self.those(false), self.those(true));
        let pairs = self.spots.iter().filter_map(|spot| Some([rig.pixel_of(spot.point)?, spot.pixel])).collect();
        // A pixel is typically well inside its radius. If one is known to be wrong, the identity will not do.
        let misses = rms(self.spots.iter().map(|spot| self.miss(spot)));
        let typical = 0.55 * rms(self.spots.iter().map(|spot| spot.radius));
        let fit = ScreenFit {
            rig,
            pairs,
            tolerance: if wrong.is_empty() { typical.max(misses) } else { typical.min(0.5 * misses) },
        };
        let mut measured =
            Measured { samples: self.spots.len(), differing: wrong.len(), screen: fit.map(), ..Measured::default() };
        if wrong.is_empty() {
            return measured;
        }
        let findings = &mut measured.findings;
        let map = measured.screen.filter(|map| fit.pairs.len() > 1 && (map.fits || self.motion.is_none()));
        findings.extend(map.map(|map| fit.finding(&map, "the pixels that you saw", doctor.viewport.scale())));
        if !right.is_empty() {
            let [wrong_ones, right_ones] = [&wrong, &right].map(|spots| list(noun, spots.iter().map(|spot| spot.id)));
            findings.push(format!("The set-up is wrong for {wrong_ones}, and right for {right_ones}."));
            let [wrong_pixels, right_pixels] =
                [&wrong, &right].map(|spots| Vec::from_iter(spots.iter().map(|it| it.pixel)));
            let depth = |spot: &Spot| Some(rig.view_from_world().transform_point(spot.point).length());
            findings.extend(
                region(rig, &wrong_pixels, &right_pixels)
                    .or_else(|| threshold(&wrong, &right, &[("the distance", &depth)])),
            );
        }
        let is_simple = map.is_some_and(|map| map.fits) && self.spots.len() >= 4;
        // Objects that are large on screen fit many motions, so one that fits far worse than the map is luck.
        let is_outdone = |motion: &Matrix4, map: ScreenMap| {
            let moved = |spot: &Spot| match spot.is_right && right.len() >= 3 {
                true => *spot,
                false => Spot { point: motion.transform_point(spot.point), ..*spot },
            };
            let error = rms(self.spots.iter().map(|spot| self.miss(&moved(spot))));
            map.fits && (map.swaps_axes() || error > 3.0 * map.error + 2.0)
        };
        if let Some(transform) =
            self.motion.filter(|motion| self.spots.len() > 1 && !map.is_some_and(|map| is_outdone(motion, map)))
        {
            let words = transform::words(transform);
            if right.len() >= 3 {
                measured.moved = wrong.iter().map(|spot| MovedObject { id: spot.id, transform }).collect();
                findings.push(format!("In the world, {words} takes the wrong ones to where you saw them."));
            } else {
                measured.transform = Some(transform);
                findings.push(format!("In the world, {words} takes them all to where you saw them; so does the opposite change to the camera."));
            }
        } else if !is_simple {
            findings.extend(wrong.iter().take(4).map(|spot| {
                let ours = rig
                    .pixel_of(spot.point)
                    .map_or("behind the camera".into(), |pixel| format!("at {}", numbers(pixel)));
                let is_there = |other: &&Spot| {
                    other.id != spot.id
                        && rig.pixel_of(other.point).is_some_and(|at| gap(at, spot.pixel) < 0.4 * other.radius)
                };
                let other = self
                    .spots
                    .iter()
                    .find(is_there)
                    .map(|other| format!(" It puts {noun} {} at your pixel.", other.id));
                format!(
                    "You saw {noun} {} at {}, and the set-up puts it {ours}.{}",
                    spot.id,
                    numbers(spot.pixel),
                    other.unwrap_or_default()
                )
            }));
        }
        if !is_simple && right.len() < 3 {
            findings.extend(of_camera(rig, doctor.camera().ok().as_ref()).findings);
        } else {
            findings.extend(oddities(rig));
        }
        measured
    }

    /// The chance that a wrong cause would put every spot right. To mend one, it must hit a disc of the spot's radius
    /// within one as wide as the miss; but each two fitted numbers mend one for nothing.
    pub fn luck(&self, unknowns: usize) -> f64 {
        let chance = |spot: &Spot| (spot.radius / (spot.radius + self.miss(spot))).powi(2);
        let mut chances: Vec<_> = self.those(false).iter().map(chance).collect();
        chances.sort_by(f64::total_cmp);
        chances.iter().skip(unknowns.div_ceil(2)).product()
    }

    /// Blames the objects if several are right, and the rest are far off by one motion.
    pub fn causes(&self) -> Vec<Cause> {
        let (wrong, right) = (self.those(false), self.those(true));
        // A mistake that grows toward the edges would leave only the middle right.
        let outward = |spots: &[Spot]| super::extent(spots.iter().map(|spot| gap(spot.pixel, self.rig.centre())));
        let is_among_them = outward(&wrong)[0] < 1.25 * outward(&right)[1];
        let is_far_off = wrong.iter().all(|spot| self.miss(spot) > spot.radius + 10.0);
        if self.measured.moved.is_empty() || !is_among_them || !is_far_off {
            return Vec::new();
        }
        let detail = list(self.noun, wrong.iter().map(|spot| spot.id));
        let mistakes = [Mistake::StaleObjects, Mistake::ForgottenParent, Mistake::DrawnElsewhere];
        mistakes.map(|mistake| Cause::new(vec![(mistake, detail.clone())], 0.0)).into()
    }
}

/// The simplest transform of the world that puts each spot at its pixel, if there are enough spots to tell.
fn motion(rig: &Rig, spots: &[Spot]) -> Option<Matrix4> {
    let (unprojector, middle) = (rig.unprojector(), mean(spots.iter().map(|spot| spot.point)));
    let offsets = |matrix: Matrix4| -> Vec<Vec3> {
        let offset =
            |spot: &Spot| Some(unprojector.offset(spot.pixel, matrix.transform_point(spot.point))? / spot.radius);
        spots.iter().map(|spot| offset(spot).unwrap_or(Vec3::splat(1e9))).collect()
    };
    let fits = |matrix: &Matrix4| rms(offsets(*matrix).iter().map(|offset| offset.length())) <= 0.55;
    let fitted = |count: usize, matrix_of: &dyn Fn(&[f64]) -> Matrix4| {
        let mut unknowns = vec![0.0; count];
        minimize(&mut unknowns, |values| {
            offsets(matrix_of(values)).iter().flat_map(|it| (*it * 10.0).to_array()).collect()
        });
        Some(matrix_of(&unknowns)).filter(fits)
    };
    let shift = |values: &[f64]| Matrix4::from_translation(Vec3::new(values[0], values[1], values[2]) * rig.length);
    let rigid = |values: &[f64]| {
        shift(values)
            * Matrix4::from_translation(middle)
            * rotation([values[3], values[4], values[5]])
            * Matrix4::from_translation(-middle)
    };
    let scaling = |values: &[f64]| Matrix4::from_scale([libm::exp(values[0]); 3]);
    if let [spot] = spots {
        // Its depth is unknown, so it goes the shortest way to its ray.
        let line = unprojector.line(spot.pixel)?;
        let to_origin = line.origin - spot.point;
        return Some(Matrix4::from_translation(to_origin - line.direction * to_origin.dot(line.direction)));
    }
    let units = [100.0, 0.01, 1000.0, 0.001].map(|factor| Matrix4::from_scale([factor; 3]));
    let exact = || transform::axis_changes().chain(units).find(fits).or_else(|| fitted(1, &scaling));
    let stretch = |values: &[f64]| Matrix4::from_scale([0, 1, 2].map(|axis| libm::exp(values[axis])));
    // Four objects that are large on screen fit almost any turn.
    let can_turn = spots.len() >= if spots.iter().all(|spot| spot.radius < 10.0) { 4 } else { 5 };
    (spots.len() >= 4)
        .then(exact)
        .flatten()
        .or_else(|| fitted(3, &shift))
        .or_else(|| can_turn.then(|| fitted(6, &rigid).or_else(|| fitted(3, &stretch)))?)
}
