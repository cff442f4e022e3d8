//! Fitting a moved copy of an object to the points that the user's picker found on it.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::picks::{Comparison, Sample};
use super::{Alone, MovedObject, extent, range, spread, transform};
use crate::camera::Pixel;
use crate::doctor::evidence::grid;
use crate::doctor::fit::{mean, minimize, rms, rotation};
use crate::doctor::naive::rearranged;
use crate::math::{Aabb, Matrix4, Vec3};

/// An object whose hits are off its surface.
pub(super) struct Stray<'a> {
    pub id: u64,
    alone: &'a Alone,
    pub points: Vec<Vec3>,
    tolerance: f64,
    toward_camera: Vec3,
}

impl<'a> Stray<'a> {
    /// Asks at more pixels around its hits, and adds those to the samples.
    pub fn study(
        comparison: &'a Comparison,
        id: u64,
        ask: &mut dyn FnMut([f64; 2]) -> Option<Sample>,
        samples: &mut Vec<Sample>,
    ) -> Option<Self> {
        let alone = comparison.objects.get(&id).filter(|alone| alone.bounds.is_finite())?;
        let hits = |samples: &[Sample]| {
            Vec::from_iter(
                samples.iter().filter_map(|&(pixel, hit)| Some((pixel, hit.filter(|hit| hit.id == id)?.point))),
            )
        };
        let (known, margin) = (hits(samples), comparison.rig.size.map(|size| size / 20.0));
        let sides = [0, 1].map(|axis| extent(known.iter().map(|hit| hit.0[axis])));
        let (corner, size) = (
            [0, 1].map(|axis| sides[axis][0] - margin[axis]),
            [0, 1].map(|axis| sides[axis][1] - sides[axis][0] + 2.0 * margin[axis]),
        );
        let is_in_view = |&pixel: &[f64; 2]| comparison.camera.viewport().contains(Pixel::Physical(pixel));
        samples.extend(grid(corner, size, [16, 16]).filter(is_in_view).filter_map(ask));
        let points = spread(hits(samples).into_iter().map(|hit| hit.1).collect(), 60);
        let middle = mean(points.iter().copied());
        let toward_camera = -comparison.camera.sightline(middle)?.ray.direction;
        Some(Self { id, alone, points, tolerance: comparison.tolerance(middle), toward_camera })
    }

    /// How far at most `count` of the points are from the surface, in tolerances, once a motion is undone.
    fn residuals(&self, undo: Matrix4, count: usize) -> impl Iterator<Item = Vec3> {
        spread(self.points.clone(), count).into_iter().map(move |point| {
            self.alone.offset_of(undo.transform_point(point)).unwrap_or(Vec3::splat(1e9)) / self.tolerance
        })
    }

    pub fn is_at(&self, motion: Matrix4) -> bool {
        motion.inverse().is_some_and(|undo| self.residuals(undo, usize::MAX).all(|offset| offset.length() <= 3.0))
    }

    /// Whether the picker finds it wherever the moved copy would show. The points on a small box also fit the corner of
    /// a large one, and only the outline tells the two apart.
    pub fn fills_outline(&self, comparison: &Comparison, samples: &[Sample], motion: Matrix4) -> bool {
        let copy = rearranged(&self.alone.scene, |_, model| motion * model);
        let is_found = |&(pixel, theirs): &Sample| {
            let ray = comparison.camera.ray(Pixel::Physical(pixel)).ok()?;
            let distance = copy.cast(&ray)?.distance;
            match theirs {
                Some(hit) if hit.id == self.id => Some(true),
                // Another object hides it here.
                Some(hit) if (hit.point - ray.origin).dot(ray.direction) <= distance => None,
                _ => Some(false),
            }
        };
        let found: Vec<bool> = samples.iter().filter_map(is_found).collect();
        4 * found.iter().filter(|&&is_found| !is_found).count() <= found.len()
    }

    /// The motion that gives it another model matrix, which is made from its own.
    pub fn motion_to(&self, model: impl Fn(Matrix4) -> Matrix4) -> Matrix4 {
        model(self.alone.model) * self.alone.model.inverse().unwrap_or_default()
    }

    /// Whether its points are close enough together to be on a copy of it, even one that is somewhat larger.
    fn could_be_a_copy(&self) -> bool {
        Aabb::around(self.points.iter().copied()).size().max_element() <= 1.5 * self.alone.bounds.size().length()
    }

    /// The factors along its own axes that fit, if any do: one for all of them if `count` is 1, or else three.
    pub fn resized(&self, count: usize) -> Option<([f64; 3], MovedObject)> {
        let factors = |values: &[f64]| [0, 1, 2].map(|axis| libm::exp(values[axis % count]));
        let motion = |values: &[f64]| self.motion_to(|model| model * Matrix4::from_scale(factors(values)));
        let mut unknowns = vec![0.0; count];
        minimize(&mut unknowns, |values| {
            self.residuals(motion(values).inverse().unwrap_or_default(), 12 * count).flat_map(Vec3::to_array).collect()
        });
        let transform = motion(&unknowns);
        self.is_at(transform).then(|| (factors(&unknowns), MovedObject { id: self.id, transform }))
    }

    pub fn words(&self, motion: Option<Matrix4>) -> String {
        let off = range(self.points.iter().filter_map(|&point| Some(self.alone.offset_of(point)?.length())));
        match motion {
            Some(motion) => {
                format!("Its points on object {} fit the scene's after {}.", self.id, transform::words(motion))
            }
            None => format!(
                "Its points on object {} are {off} units off the surface, and fit no moved copy of it, so its size or its shape differs.",
                self.id
            ),
        }
    }
}

/// A move, or failing that a turn and a move, and then a scaling too, that puts every stray under its points.
pub(super) fn shared_motion(strays: &[Stray]) -> Option<Matrix4> {
    if !strays.iter().all(Stray::could_be_a_copy) {
        return None;
    }
    let middles: Vec<_> = strays.iter().map(|it| [mean(it.points.iter().copied()), it.alone.bounds.center()]).collect();
    let [theirs, ours] = [0, 1].map(|side| mean(middles.iter().map(|pair| pair[side])));
    let size = rms(strays.iter().map(|stray| stray.alone.bounds.size().length()));
    // The unknowns undo the motion: a move in units of the objects' size, a rotation vector, and a logarithm of scale.
    let undo = |values: &[f64]| {
        let value = |place: usize| values.get(place).copied().unwrap_or(0.0);
        let shift = ours + Vec3::of([0, 1, 2].map(value)) * size;
        Matrix4::from_translation(shift)
            * rotation([3, 4, 5].map(value))
            * Matrix4::from_scale([libm::exp(value(6)); 3])
            * Matrix4::from_translation(-theirs)
    };
    // The points are on the side of each object that faces the camera, so a fit starts with them on that side.
    let facing = mean(strays.iter().map(|stray| stray.toward_camera)) * 0.25;
    let start = |rest: &[f64]| [&facing.to_array(), rest].concat();
    let turns = [0.0, FRAC_PI_4, -FRAC_PI_4, FRAC_PI_2, -FRAC_PI_2, PI].map(|angle| start(&[0.0, angle, 0.0]));
    let scaled = (strays.len() > 1).then(|| start(&[0.0; 4]));
    // One object alone fits some turn from most starts, if it fits any.
    let turns = turns.into_iter().take(if strays.len() > 1 { 6 } else { 3 });
    [start(&[])].into_iter().chain(turns).chain(scaled).find_map(|mut unknowns| {
        if strays.len() > 2 && unknowns.len() > 3 {
            let gaps = |values: &[f64]| {
                middles
                    .iter()
                    .flat_map(|&[from, to]| {
                        ((undo(values).transform_point(from) - to) * (100.0 / size) - facing * 100.0).to_array()
                    })
                    .collect()
            };
            minimize(&mut unknowns, gaps);
        }
        // A few points show whether a start leads anywhere, and many then fix the outlines.
        for count in [14, 60] {
            let residuals = |values: &[f64]| -> Vec<f64> {
                let undo = undo(values);
                let offsets =
                    strays.iter().flat_map(|stray| stray.residuals(undo, (count / strays.len()).max(count / 4)));
                offsets.flat_map(Vec3::to_array).collect()
            };
            minimize(&mut unknowns, residuals);
            if rms(residuals(&unknowns)) > 3.0 {
                return None;
            }
        }
        undo(&unknowns).inverse().filter(|&motion| strays.iter().all(|stray| stray.is_at(motion)))
    })
}
