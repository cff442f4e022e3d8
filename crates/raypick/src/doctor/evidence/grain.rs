//! How exact the user's function is, measured by asking it at pixels that are close together.

use super::memory;
use crate::doctor::rig::Rig;
use crate::math::Vec3;

/// The most noise that a function is allowed, in pixels. It is enough for one that rounds its pixel.
pub(super) const NOISE: f64 = 0.5;
/// The least, which covers matrices in `f32`.
const LEAST_NOISE: f64 = 0.03;
/// The gap between the pixels that are compared. It is no simple fraction, so that they straddle any rounding.
const GAP: f64 = 0.37;

/// The user's function, reduced to one finite point for each pixel.
pub(super) type Function<'a> = &'a mut dyn FnMut([f64; 2]) -> Option<Vec3>;

#[derive(Clone, Copy)]
pub(in crate::doctor) struct Grain {
    /// How far an answer typically is from the line between its neighbours, in pixels.
    roughness: f64,
    /// The width and the height of the steps in which its answers change, in physical pixels, if they do.
    steps: [Option<f64>; 2],
    /// The size of the picture.
    size: [f64; 2],
    /// How its answers depend on earlier calls, if they do.
    memory: Option<&'static str>,
}

impl Grain {
    /// It is probed around `pixels`. `earlier` has answers that it has already given.
    pub fn probe(rig: &Rig, pixels: &[[f64; 2]], earlier: &[([f64; 2], Option<Vec3>)], function: Function) -> Self {
        let point_at = &mut |pixel| function(pixel).filter(|point| point.is_finite());
        let memory = memory::find(earlier, point_at);
        let mut bends = Vec::new();
        for [x, y] in pixels {
            let points = [0.0, -GAP, GAP].map(|by| point_at([x + by, y + by]));
            let [Some(middle), Some(before), Some(after)] = points else { continue };
            // Dividing by how far the answer moves turns the bend into pixels, whatever space the answer is in.
            let bend = 2.0 * GAP * (before + after - middle * 2.0).length() / before.distance(after);
            bends.push(bend.min(1.0));
        }
        let steps = [0, 1].map(|axis| {
            let widths = pixels.iter().filter(|_| memory.is_none());
            let widths = Vec::from_iter(widths.filter_map(|&pixel| step_at(rig, pixel, axis, point_at)));
            let usual = median(widths.clone())?;
            (2 * widths.iter().filter(|&width| (width / usual - 1.0).abs() < 0.1).count() > pixels.len())
                .then_some(usual)
        });
        Self { roughness: median(bends).unwrap_or(1.0), steps, size: rig.size, memory }
    }

    /// The standard deviation of an answer, in pixels.
    pub fn noise(&self) -> f64 {
        (3.0 * self.roughness).clamp(LEAST_NOISE, NOISE)
    }

    /// How far from the right answer one may be, in pixels, before that is worth saying.
    pub fn tolerance(&self) -> f64 {
        3.0 * self.noise()
    }

    pub fn is_rough(&self) -> bool {
        self.noise() > LEAST_NOISE
    }

    /// Whether the answer at a pixel is the same, whatever was asked before.
    pub fn repeats(&self) -> bool {
        self.memory.is_none()
    }

    pub fn finding(&self) -> Option<String> {
        if let Some(memory) = self.memory {
            return Some(format!(
                "Asked again at a pixel, it gives two answers: it depends on an earlier call. {memory}"
            ));
        }
        let steps = match self.steps {
            [None, None] => return None,
            [Some(x), Some(y)] if (x / y - 1.0).abs() < 0.02 => format!("{x:.1} px"),
            [Some(x), Some(y)] => format!("{x:.1} px across and {y:.1} px down"),
            [Some(x), None] => format!("{x:.1} px across"),
            [None, Some(y)] => format!("{y:.1} px down"),
        };
        let is_huge = (0..2).any(|axis| self.steps[axis].is_some_and(|step| 4.0 * step > self.size[axis]));
        let example = if is_huge { ", as when device coordinates are worked out in integers" } else { "" };
        Some(format!("Its answer changes only in steps of about {steps}: something is rounded{example}."))
    }
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// How far the answer at a pixel stays the same along an axis; `None` if it changes at once, or never in the picture.
fn step_at(rig: &Rig, pixel: [f64; 2], axis: usize, point_at: Function) -> Option<f64> {
    let answer = point_at(pixel)?;
    let mut is_same = |at: f64| point_at(if axis == 0 { [at, pixel[1]] } else { [pixel[0], at] }) == Some(answer);
    if !is_same(pixel[axis] - GAP) && !is_same(pixel[axis] + GAP) {
        return None;
    }
    let [start, end] = [rig.corner[axis], rig.corner[axis] + rig.size[axis]].map(|mut other| {
        let mut same = pixel[axis];
        while (other - same).abs() > 0.01 {
            let middle = 0.5 * (same + other);
            *if is_same(middle) { &mut same } else { &mut other } = middle;
        }
        same
    });
    Some(end - start).filter(|&step| step < rig.size[axis] - 1.0)
}
