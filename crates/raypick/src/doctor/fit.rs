//! Least squares for a handful of unknowns: Levenberg and Marquardt's method, with numerical derivatives.

use crate::math::{Angle, Matrix4, Vec3};

const MAX_STEPS: usize = 60;
/// The unknowns are all of a size near 1.
const NUDGE: f64 = 1e-6;

pub(super) fn sum_of_squares(residuals: &[f64]) -> f64 {
    dot(residuals, residuals)
}

/// Moves `unknowns` to where the residuals are least, or near enough.
pub(super) fn minimize(unknowns: &mut Vec<f64>, residuals: impl Fn(&[f64]) -> Vec<f64>) {
    let (mut current, mut damping) = (residuals(unknowns), 1e-3);
    for _ in 0..MAX_STEPS {
        let slope = |unknown: usize| -> Vec<f64> {
            let mut nudged = unknowns.clone();
            nudged[unknown] += NUDGE;
            residuals(&nudged).iter().zip(&current).map(|(after, before)| (after - before) / NUDGE).collect()
        };
        let slopes: Vec<_> = (0..unknowns.len()).map(slope).collect();
        let cost = sum_of_squares(&current);
        let (moved, after) = loop {
            let moved: Vec<_> =
                damped_step(&slopes, &current, damping).iter().zip(&*unknowns).map(|(a, b)| a + b).collect();
            let after = residuals(&moved);
            if sum_of_squares(&after) < cost {
                break (moved, after);
            }
            damping *= 10.0;
            if damping > 1e4 {
                return;
            }
        };
        (*unknowns, current, damping) = (moved, after, damping / 10.0);
        if cost - sum_of_squares(&current) < 0.003 * cost + 1e-3 {
            return;
        }
    }
}

/// The weights with which the columns add up most nearly to the target.
pub(super) fn linear(columns: &[Vec<f64>], target: &[f64]) -> Vec<f64> {
    damped_step(columns, target, 1e-11)
        .into_iter()
        .map(|weight| if weight.is_finite() { -weight } else { 0.0 })
        .collect()
}

/// The rotation about a vector by its length in radians.
pub(super) fn rotation(vector: [f64; 3]) -> Matrix4 {
    let vector = Vec3::of(vector);
    Matrix4::from_rotation(vector.normalized().unwrap_or(Vec3::X), Angle::radians(vector.length()))
}

/// The root of the mean square; zero for no values.
pub(super) fn rms(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    (sum_of_squares(&values) / values.len().max(1) as f64).sqrt()
}

pub(super) fn mean(points: impl IntoIterator<Item = Vec3>) -> Vec3 {
    let (sum, count) = points.into_iter().fold((Vec3::ZERO, 0.0), |(sum, count), point| (sum + point, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// Solves the normal equations by elimination. Damping makes them positive definite, so no pivots need choosing.
fn damped_step(slopes: &[Vec<f64>], residuals: &[f64], damping: f64) -> Vec<f64> {
    let row = |slope: &Vec<f64>| slopes.iter().map(|other| dot(slope, other)).chain([-dot(slope, residuals)]).collect();
    let mut rows: Vec<Vec<f64>> = slopes.iter().map(row).collect();
    let floor = 1e-6 * (0..rows.len()).map(|i| rows[i][i]).sum::<f64>();
    for (i, row) in rows.iter_mut().enumerate() {
        row[i] += damping * (row[i] + floor);
    }
    for pivot in 0..rows.len() {
        let scaled: Vec<_> = rows[pivot].iter().map(|entry| entry / rows[pivot][pivot]).collect();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
        }
        rows[pivot] = scaled;
    }
    rows.iter().map(|row| row[slopes.len()]).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
