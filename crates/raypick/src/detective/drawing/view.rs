//! The camera and the rays.

use super::Pen;
use crate::detective::sentence::Rounded;
use crate::draw::Color;

impl Pen<'_> {
    /// Of unit length, unless the scene is so large or small that another power of ten has to be shown.
    pub fn axes(&mut self) {
        let camera = self.explanation.camera;
        let length = libm::exp10(libm::round(libm::log10(self.reach / 7.0)));
        let factor = if length == 1.0 { String::new() } else { format!(" × {}", Rounded(length)) };
        let axes = [
            (camera.right(), "right", Color::RED),
            (camera.up(), "up", Color::GREEN),
            (camera.forward(), "forward", Color::BLUE),
        ];
        for (axis, name, color) in axes {
            let tip = camera.position() + axis * length;
            self.drawing.arrow(camera.position(), tip, color);
            self.drawing.label(tip, format!("{name}{factor}"), color);
        }
    }

    pub fn frustum(&mut self) {
        let camera = self.explanation.camera;
        let corners = camera.frustum_corners(self.ray_length());
        self.drawing.wire_hexahedron(corners, Color::GRAY);
        for &corner in corners[..4].iter().filter(|_| !camera.is_orthographic()) {
            self.drawing.segment(camera.position(), corner, Color::GRAY.with_alpha(90));
        }
    }

    pub fn ray(&mut self) {
        let Some(ray) = self.explanation.ray else { return };
        let first = self.explanation.collisions.first().map_or(0.0, |collision| collision.hit.distance.min(0.0));
        let last = self.ray_length();
        let (start, end) = (ray.start.min(last), ray.end.min(last).max(ray.start.min(last)));
        for (from, to, color) in [(first, start, Color::GRAY), (start, end, Color::YELLOW), (end, last, Color::GRAY)] {
            if from < to {
                self.drawing.segment(ray.at(from), ray.at(to), color);
            }
        }
        self.drawing.point(ray.origin, Color::YELLOW);
    }

    pub fn own_work(&mut self) {
        let (own, length) = (&self.explanation.own, self.ray_length());
        for ray in &own.rays {
            // Dashed, so that both rays show where they coincide.
            const DASHES: u32 = 24;
            let at = |step: u32| ray.at(length * f64::from(step) / f64::from(2 * DASHES));
            (0..DASHES).for_each(|dash| self.drawing.segment(at(2 * dash + 1), at(2 * dash + 2), Color::MAGENTA));
            self.drawing.label(ray.at(length), "your ray", Color::MAGENTA);
        }
        for &[point, normal] in own.points.iter().filter(|[point, _]| point.is_finite()) {
            let tip = self.pin(point, normal, Color::MAGENTA);
            self.drawing.label(tip, if tip == point { "your hit" } else { "your normal" }, Color::MAGENTA);
        }
    }

    /// Far enough to pass the point of interest, and the collisions that are not far beyond it.
    fn ray_length(&self) -> f64 {
        let last = self.explanation.collisions.last().map_or(0.0, |collision| collision.hit.distance);
        1.25 * last.clamp(self.reach, 20.0 * self.reach)
    }
}
