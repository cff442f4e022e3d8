//! A circle or an arc, and whether some points lie along one.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::math::{Angle, Vec3, mean};
use crate::tolerance::{LEAST_ARC, OUT_OF_ROUND, WIDEST_CHORD};

/// The circle of a [`Center`](crate::SnapKind::Center) snap, in world space. It passes through the edge's vertices, so it
/// has the size that the hole was designed with, however few its facets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// Its centre.
    pub center: Vec3,
    /// Its radius.
    pub radius: f64,
    /// The unit normal of its plane, on the side of the camera.
    pub axis: Vec3,
    /// The point at which the edge begins. It runs from there counter-clockwise about the axis.
    pub start: Vec3,
    /// How far round the edge goes, whatever is hidden or cut away: 360° for a hole, 90° for a rounded corner.
    pub sweep: Angle,
}

impl Circle {
    /// Whether the edge goes all the way round.
    pub fn is_whole(&self) -> bool {
        self.sweep.to_radians() >= TAU
    }

    /// The point that lies so far round from [`start`](Self::start).
    pub fn point_at(&self, angle: Angle) -> Vec3 {
        let (outward, (sin, cos)) = (self.start - self.center, angle.sin_cos());
        self.center + outward * cos + self.axis.cross(outward) * sin
    }

    /// Points along the edge, a few degrees apart and with both its ends, to draw it by.
    pub fn points(&self) -> impl Iterator<Item = Vec3> + use<> {
        const STEPS: u32 = 64;
        let (circle, step) = (*self, self.sweep.to_radians() / f64::from(STEPS));
        (0..=STEPS).map(move |steps| circle.point_at(Angle::radians(step * f64::from(steps))))
    }

    /// The whole circle that best fits some points, which are in order along it. This is Kåsa's linear least squares.
    pub(super) fn fit(points: &[Vec3]) -> Option<Self> {
        let middle = mean(points);
        let area = points.windows(2).map(|pair| (pair[0] - points[0]).cross(pair[1] - points[0]));
        let axis = area.fold(Vec3::ZERO, |sum, area| sum + area).normalized()?;
        let right = axis.any_perpendicular();
        let up = axis.cross(right);
        let [mut xx, mut xy, mut yy, mut x_squares, mut y_squares] = [0.0; 5];
        for &point in points {
            let (x, y) = (right.dot(point - middle), up.dot(point - middle));
            (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
            (x_squares, y_squares) = (x_squares + x * (x * x + y * y), y_squares + y * (x * x + y * y));
        }
        let offset = (right * (yy * x_squares - xy * y_squares) + up * (xx * y_squares - xy * x_squares))
            / (2.0 * (xx * yy - xy * xy));
        let (center, radius) = (middle + offset, (offset.dot(offset) + (xx + yy) / points.len() as f64).sqrt());
        let start = center + axis.cross(points[0] - center).cross(axis).normalized()? * radius;
        Some(Self { center, radius, axis, start, sweep: Angle::radians(TAU) })
    }

    /// The arc that the corners of a polyline lie along, if they do. Each may be out of place by `rounding`.
    pub(super) fn along(corners: &[Vec3], is_closed: bool, rounding: f64) -> Option<Self> {
        let circle = Self::fit(corners)?;
        let ends = corners.iter().zip(corners.iter().cycle().skip(1)).take(corners.len() - usize::from(!is_closed));
        let chords: Vec<_> = ends.map(|(&from, &to)| circle.angle_over(from.distance(to))).collect();
        let sweep = if is_closed { TAU } else { chords.iter().sum::<f64>().min(TAU) };
        let is_enough = match chords[..] {
            [] | [_] | [_, _] => false,
            // The corners of any symmetric trapezium lie on a circle, so a chamfer would pass for an arc.
            [a, b, c] => sweep >= 2.0 * LEAST_ARC && (a - b).abs().max((c - b).abs()) <= 4.0 * OUT_OF_ROUND * b,
            _ => sweep >= LEAST_ARC,
        };
        // Any smooth curve is nearly round for a short way, so a shallow arc has to fit better.
        let height = circle.radius * (1.0 - libm::cos((0.5 * sweep).min(FRAC_PI_2)));
        let allowed = OUT_OF_ROUND * height;
        let is_round = circle.misfit(corners) <= allowed + rounding.min(4.0 * allowed);
        (is_enough && is_round && chords.iter().all(|&chord| chord <= WIDEST_CHORD))
            .then_some(Self { sweep: Angle::radians(sweep), ..circle })
    }

    /// How far the farthest of some points is from the whole circle.
    pub(super) fn misfit(&self, points: &[Vec3]) -> f64 {
        let squares = points.iter().map(|&point| {
            let offset = point - self.center;
            let (above, beyond) = (self.axis.dot(offset), self.axis.cross(offset).length() - self.radius);
            above * above + beyond * beyond
        });
        squares.fold(0.0, f64::max).sqrt()
    }

    /// The angle at the centre, in radians, over a chord of this length.
    pub(super) fn angle_over(&self, chord: f64) -> f64 {
        2.0 * libm::asin((0.5 * chord / self.radius).min(1.0))
    }

    /// The same edge, with its axis against a direction of view.
    pub(super) fn facing(self, sight: Vec3) -> Self {
        if self.axis.dot(sight) <= 0.0 {
            return self;
        }
        Self { axis: Vec3::ZERO - self.axis, start: self.point_at(self.sweep), ..self }
    }
}
