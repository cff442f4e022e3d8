//! Collisions, hit triangles and near misses.

use super::Pen;
use crate::detective::objects::triangle_of;
use crate::detective::sentence::Rounded;
use crate::detective::{Collision, Finding, Verdict};
use crate::draw::Color;
use crate::math::Vec3;
use crate::query::Hit;

pub(super) fn color_of(verdict: &Verdict) -> Color {
    match verdict {
        Verdict::Picked => Color::GREEN,
        Verdict::Occluded { .. } | Verdict::LostTie { .. } => Color::ORANGE,
        _ => Color::RED,
    }
}

impl Pen<'_> {
    /// Only the collision that an object's verdict is about gets a label; a dense scene would be all text.
    pub fn collision(&mut self, Collision { hit, verdict }: &Collision) {
        let tip = self.pin(hit.point, hit.normal, color_of(verdict));
        if let Some(finding) = self.findings.get(&hit.object).filter(|finding| finding.hit == Some(*hit)) {
            let text = format!("{}: {}", finding.subject, verdict.name().replace('_', " "));
            self.drawing.label(tip, text, color_of(verdict));
        }
    }

    pub fn hit_triangle(&mut self, hit: &Hit, color: Color) {
        let Some((instance, triangle)) = self.explanation.exhibit(hit.object).zip(hit.triangle()) else { return };
        let Some(corners) = triangle_of(instance, triangle.index) else { return };
        self.drawing.triangle(corners, color.with_alpha(70));
        self.weighted(corners, hit.point, triangle.barycentric, color);
    }

    pub fn near_miss(&mut self, finding: &Finding) {
        let Verdict::Missed(miss) = finding.verdict else { return };
        let text = format!("{}: missed by {} px", finding.subject, Rounded(miss.pixels));
        self.drawing.point(miss.point, Color::CYAN);
        self.drawing.label(miss.point, text, Color::CYAN);
        let mut passing = self.explanation.ray.map(|ray| ray.at((miss.point - ray.origin).dot(ray.direction)));
        if let Some(triangle) = miss.triangle {
            // A plane that is seen nearly edge on meets the ray too far away to be of any help.
            match triangle.on_plane.filter(|(point, _)| point.distance(miss.point) < self.reach) {
                Some((point, weights)) => {
                    self.weighted(triangle.corners, point, weights, Color::CYAN);
                    passing = Some(point);
                }
                None => self.drawing.outline(&triangle.corners, Color::CYAN),
            }
            let [from, to] = [triangle.edge, (triangle.edge + 1) % 3].map(|corner| triangle.corners[corner]);
            self.drawing.segments.retain(|segment| (segment.ends, segment.color) != ([from, to], Color::CYAN));
            self.drawing.segment(from, to, Color::RED);
            self.drawing.triangle(triangle.corners, Color::CYAN.with_alpha(70));
        }
        if let Some(passing) = passing {
            self.drawing.point(passing, Color::RED);
            self.drawing.segment(passing, miss.point, Color::RED);
        }
    }

    /// A triangle, with a spoke from a point of its plane to each corner, and that corner's weight.
    fn weighted(&mut self, corners: [Vec3; 3], point: Vec3, weights: [f64; 3], color: Color) {
        self.drawing.outline(&corners, color);
        for (corner, weight) in corners.into_iter().zip(weights) {
            self.drawing.segment(point, corner, color.with_alpha(110));
            self.drawing.label(corner, format!("{weight:.2}"), if weight < 0.0 { Color::RED } else { color });
        }
    }
}
