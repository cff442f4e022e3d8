//! The handles' triangles. The same ones are drawn and picked, so the two cannot disagree.

use std::f64::consts::TAU;

use super::GizmoPart;
use super::layout::Layout;
use crate::draw::{Color, Drawing};
use crate::math::{Angle, Vec3};

/// Half the width of a stroke, in logical pixels.
const STROKE: f64 = 1.5;
const RING_SIDES: u32 = 72;
const DOT_SIDES: u32 = 16;

/// Draws handles as flat shapes that face the eye.
pub(super) struct Pen<'a> {
    pub layout: &'a Layout,
    /// The direction in which the eye looks, then its right and up. For a ray pointer the eye is the ray's origin, so that
    /// no handle is edge-on to it.
    pub eye: [Vec3; 3],
    pub color: Color,
    /// How much fatter than usual to make them, in logical pixels on each side.
    pub margin: f64,
    pub drawing: &'a mut Drawing,
}

impl Pen<'_> {
    pub fn part(&mut self, part: GizmoPart) {
        let layout @ &Layout { pivot, reach, .. } = self.layout;
        match part {
            GizmoPart::Move(axis) => {
                let along = |share: f64| pivot + layout.direction(axis) * (share * reach);
                self.stroke(along(0.18), along(0.8));
                self.arrowhead(along(0.8), along(1.0));
            }
            GizmoPart::Scale(axis) => {
                let along = |share: f64| pivot + layout.direction(axis) * (share * reach);
                self.stroke(along(0.18), along(0.94));
                self.knob(along(0.94), 0.06 * reach);
            }
            GizmoPart::MoveAcross(axis) => self.square(layout.others(axis)),
            GizmoPart::MoveInView => {
                let rim = self.circle([self.eye[1], self.eye[2]], self.fattened(0.075 * reach), DOT_SIDES);
                self.fill(&rim, self.color);
            }
            GizmoPart::ScaleEvenly => self.knob(pivot, 0.08 * reach),
            GizmoPart::Rotate(_) | GizmoPart::RotateInView => self.ring(part),
        }
    }

    /// The slice of a ring that a turn has swept, starting from the direction `from`.
    pub fn sector(&mut self, ring: GizmoPart, from: Vec3, angle: Angle) {
        let (hub, pivot) = (self.layout.hub(ring), self.layout.pivot);
        let Some(across) = hub.cross(from).normalized() else { return };
        let (axes, radius) = ([across.cross(hub), across], self.ring_radius(ring));
        let swept = angle.to_radians().clamp(-TAU, TAU);
        let arc = (0..=RING_SIDES).map(|side| pivot + spoke(axes, swept, side, RING_SIDES) * radius);
        let corners: Vec<_> = std::iter::once(pivot).chain(arc).collect();
        self.fill(&corners, self.color.with_alpha(60));
        self.drawing.segment(pivot, corners[1], self.color);
        self.drawing.segment(pivot, corners[corners.len() - 1], self.color);
    }

    fn ring_radius(&self, ring: GizmoPart) -> f64 {
        self.layout.reach * if ring == GizmoPart::RotateInView { 1.1 } else { 0.9 }
    }

    /// The half that is nearer the eye, or all of a ring that faces it.
    fn ring(&mut self, ring: GizmoPart) {
        let (&Layout { pivot, sight, .. }, hub) = (self.layout, self.layout.hub(ring));
        let (first, radius) = (hub.any_perpendicular(), self.ring_radius(ring));
        let rim = self.circle([first, hub.cross(first)], radius, RING_SIDES);
        let whole = ring == GizmoPart::RotateInView || hub.dot(sight).abs() > 0.95;
        for side in rim.windows(2).filter(|side| whole || (side[0] - pivot).dot(sight) < 0.1 * radius) {
            // Each side overlaps the next a little, to fill the wedge between them.
            self.stroke(side[0], side[0].lerp(side[1], 1.05));
        }
    }

    /// The corners of a polygon around the pivot, with the first repeated at the end.
    fn circle(&self, axes: [Vec3; 2], radius: f64, sides: u32) -> Vec<Vec3> {
        (0..=sides).map(|side| self.layout.pivot + spoke(axes, TAU, side, sides) * radius).collect()
    }

    fn square(&mut self, [first, second]: [Vec3; 2]) {
        let (low, high) = (0.3, 0.52);
        let corners = [(low, low), (high, low), (high, high), (low, high)]
            .map(|(u, v)| self.layout.pivot + (first * u + second * v) * self.layout.reach);
        self.fill(&corners, self.color.with_alpha(130));
        self.drawing.outline(&corners, self.color);
        if self.margin > 0.0 {
            (0..4).for_each(|side| self.stroke(corners[side], corners[(side + 1) % 4]));
        }
    }

    fn knob(&mut self, center: Vec3, half_size: f64) {
        let [right, up] = [self.eye[1], self.eye[2]].map(|direction| direction * self.fattened(half_size));
        self.fill(&[center - right - up, center + right - up, center + right + up, center - right + up], self.color);
    }

    fn arrowhead(&mut self, base: Vec3, tip: Vec3) {
        let side = self.sideways(tip - base) * self.fattened(0.065 * self.layout.reach);
        let beyond = (tip - base).normalized().unwrap_or(Vec3::ZERO) * self.fattened(0.0);
        self.drawing.triangle([base - side, base + side, tip + beyond], self.color);
    }

    fn stroke(&mut self, from: Vec3, to: Vec3) {
        let side = self.sideways(to - from) * self.fattened(STROKE * self.layout.pixel);
        self.fill(&[from - side, to - side, to + side, from + side], self.color);
    }

    /// A fan from the first corner.
    fn fill(&mut self, corners: &[Vec3], color: Color) {
        for side in corners[1..].windows(2) {
            self.drawing.triangle([corners[0], side[0], side[1]], color);
        }
    }

    fn sideways(&self, direction: Vec3) -> Vec3 {
        direction.cross(self.eye[0]).normalized().unwrap_or(self.eye[1])
    }

    fn fattened(&self, length: f64) -> f64 {
        length + self.margin * self.layout.pixel
    }
}

/// The unit direction that is `side` out of `sides` of the way through an arc of `radians`.
fn spoke([first, second]: [Vec3; 2], radians: f64, side: u32, sides: u32) -> Vec3 {
    let (sin, cos) = libm::sincos(radians * f64::from(side) / f64::from(sides));
    first * cos + second * sin
}
