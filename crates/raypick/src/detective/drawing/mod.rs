//! A frozen pick as lines, points and labels.

mod findings;
mod objects;
mod parts;
mod view;

use std::collections::BTreeMap;

pub use parts::{Part, Parts};

use super::{Explanation, Finding, Verdict};
use crate::draw::{Color, Drawing};
use crate::math::Vec3;
use crate::scene::Handle;

impl Explanation {
    /// The pick as a drawing in world space. Seen through its own camera the ray is a dot: move the view, and keep
    /// drawing this.
    ///
    /// Only the first hundred objects get a wireframe and normals. Of one with more than 20,000 primitives, or its share
    /// of 100,000 in all, only the part around the pointer does.
    pub fn draw(&self, parts: Parts) -> Drawing {
        let mut pen = Pen::new(self);
        for part in Part::ALL.iter().filter(|&&part| parts.contains(part)) {
            match part {
                Part::Axes => pen.axes(),
                Part::Frustum => pen.frustum(),
                Part::Ray => pen.ray(),
                Part::Collisions => self.collisions.iter().for_each(|collision| pen.collision(collision)),
                Part::HitTriangle => self.hit.iter().for_each(|hit| pen.hit_triangle(hit, Color::GREEN)),
                Part::NearMiss => self.nearest_miss().into_iter().for_each(|finding| pen.near_miss(finding)),
                Part::Wireframes => pen.each_object(|pen, instance| pen.wireframe(instance, FAINT)),
                Part::FaceNormals => pen.each_object(Pen::face_normals),
                Part::Boxes => pen.boxes(),
                Part::Own => pen.own_work(),
                Part::Labels => {}
            }
        }
        if !parts.contains(Part::Labels) {
            pen.drawing.labels.clear();
        }
        pen.drawing
    }

    /// A highlight for one of the [`findings`](Self::findings): its object's edges, and the place that the verdict is
    /// about.
    pub fn draw_finding(&self, finding: &Finding) -> Drawing {
        let mut pen = Pen::new(self);
        if let Some(instance) = finding.subject.handle.and_then(|handle| self.exhibit(handle)) {
            pen.wireframe(instance, Color::YELLOW);
        }
        finding.hit.iter().for_each(|hit| pen.hit_triangle(hit, findings::color_of(&finding.verdict)));
        pen.near_miss(finding);
        pen.drawing
    }

    /// An eye and a target that show the ray from the camera to the first finding, through a field of view of about 45
    /// degrees: to the side of the ray, and a little above it. Use the camera's [`up`](crate::Camera::up).
    pub fn side_view(&self) -> (Vec3, Vec3) {
        let (camera, reach) = (&self.camera, self.reach());
        let (origin, along) = self.ray.map_or((camera.position(), camera.forward()), |ray| (ray.origin, ray.direction));
        let target = origin + along * (0.6 * reach);
        (target + (camera.right() * 1.2 + camera.up() * 0.55 - camera.forward() * 0.75) * reach, target)
    }

    /// The miss to draw: the first, unless the findings are led by a hit.
    fn nearest_miss(&self) -> Option<&Finding> {
        let mut before_any_pick = self.findings.iter().take_while(|finding| finding.verdict != Verdict::Picked);
        before_any_pick.find(|finding| matches!(finding.verdict, Verdict::Missed(_)))
    }

    /// How far from the camera the point of interest is. It sets the size of everything that has none of its own.
    fn reach(&self) -> f64 {
        let eye = self.camera.position();
        let place = |finding: &Finding| match finding.verdict {
            // The nearest point of an endless object may be on its horizon.
            Verdict::Missed(miss) => self.exhibit(finding.subject.handle?)?.bounds().is_finite().then_some(miss.point),
            _ => finding.hit.map(|hit| hit.point),
        };
        let middles = self.exhibits.iter().map(|exhibit| exhibit.instance().bounds().center());
        let places = self.findings.iter().filter_map(place).chain(middles);
        places.map(|place| place.distance(eye)).find(|distance| distance.is_normal()).unwrap_or(5.0)
    }
}

const FAINT: Color = Color::WHITE.with_alpha(110);

/// Draws the parts of one explanation.
struct Pen<'a> {
    explanation: &'a Explanation,
    drawing: Drawing,
    reach: f64,
    /// By object.
    findings: BTreeMap<Handle, &'a Finding>,
    /// The most primitives that are drawn of one object.
    share: usize,
}

impl<'a> Pen<'a> {
    fn new(explanation: &'a Explanation) -> Self {
        let findings = explanation.findings.iter().filter_map(|it| Some((it.subject.handle?, it))).collect();
        let share = objects::MOST_PRIMITIVES;
        Self { explanation, drawing: Drawing::default(), reach: explanation.reach(), findings, share }
    }

    /// A point, with an arrow if `normal` has a direction. It returns the tip, where a label hides neither.
    fn pin(&mut self, point: Vec3, normal: Vec3, color: Color) -> Vec3 {
        self.drawing.point(point, color);
        let tip = normal.normalized().map(|normal| point + normal * (0.09 * self.reach));
        tip.inspect(|&tip| self.drawing.arrow(point, tip, color)).unwrap_or(point)
    }
}
