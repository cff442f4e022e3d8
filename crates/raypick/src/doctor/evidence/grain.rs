//! How exact the user's function is, measured by asking it at pixels that are close together.

use crate::math::Vec3;

/// The most noise that a function is allowed, in pixels. It is enough for one that rounds its pixel.
pub(super) const NOISE: f64 = 0.5;
/// The least, which covers matrices in `f32`.
const LEAST_NOISE: f64 = 0.03;
/// The gap between the pixels that are compared. It is no simple fraction, so that they straddle any rounding.
const GAP: f64 = 0.37;

type Function<'a> = &'a mut dyn FnMut([f64; 2]) -> Option<Vec3>;

#[derive(Clone, Copy)]
pub(in crate::doctor) struct Grain {
    /// How far an answer typically is from the line between its neighbours, in pixels.
    roughness: f64,
    /// The width of the steps in which its answers change, in physical pixels, if they do.
    step: Option<f64>,
    /// Whether it gives the same answer when it is asked again.
    repeats: bool,
}

impl Grain {
    pub fn probe(pixels: impl Iterator<Item = [f64; 2]>, point_at: Function) -> Self {
        let (mut bends, mut repeats, mut flat) = (Vec::new(), true, None);
        for [x, y] in pixels {
            let points = [0.0, 0.0, -GAP, GAP].map(|by| point_at([x + by, y + by]).filter(|point| point.is_finite()));
            repeats &= points[0] == points[1];
            let [_, Some(middle), Some(before), Some(after)] = points else { continue };
            // Dividing by how far the answer moves turns the bend into pixels, whatever space the answer is in.
            let bend = 2.0 * GAP * (before + after - middle * 2.0).length() / before.distance(after);
            bends.push(bend.min(1.0));
            flat = flat.or((middle == before || middle == after).then_some([x, y]));
        }
        bends.sort_by(f64::total_cmp);
        let roughness = bends.get(bends.len() / 2).copied().unwrap_or(1.0);
        Self { roughness, step: flat.filter(|_| repeats).and_then(|pixel| step_at(pixel, point_at)), repeats }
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

    pub fn finding(&self) -> Option<String> {
        if !self.repeats {
            return Some(
                "Asked twice at one pixel, it gives two answers: it depends on an earlier call, or on time.".into(),
            );
        }
        Some(format!("Its answer changes only in steps of about {:.1} px: something is rounded.", self.step?))
    }
}

/// The distance between two changes of the answer, along a row.
fn step_at([x, y]: [f64; 2], point_at: Function) -> Option<f64> {
    const STRIDE: f64 = 0.125;
    let mut last = point_at([x, y]);
    let mut changes = (1..600).map(|count| f64::from(count) * STRIDE).filter(|by| {
        let point = point_at([x + by, y]);
        std::mem::replace(&mut last, point) != point
    });
    let first = changes.next()?;
    Some(changes.next()? - first).filter(|&step| step > 3.0 * STRIDE)
}
