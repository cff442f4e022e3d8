//! Wireframes, face normals and the boxes tested.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::Pen;
use crate::detective::Verdict;
use crate::detective::objects::{analytic_shape, each_primitive, shape_outline};
use crate::draw::Color;
use crate::math::{HalfSpace, Matrix4, Vec3};
use crate::scene::InstanceRef;

/// The most primitives that are drawn of one object.
pub(super) const MOST_PRIMITIVES: usize = 20_000;

/// The most objects that are drawn, and the most primitives of them all.
const MOST_OBJECTS: usize = 100;
const MOST_IN_ALL: usize = 100_000;

impl Pen<'_> {
    /// Draws the objects that matter most: those with findings, in their order, and then the others.
    pub fn each_object(&mut self, draw: impl Fn(&mut Self, InstanceRef)) {
        let explanation = self.explanation;
        let judged = explanation.findings.iter().filter_map(|finding| explanation.exhibit(finding.subject.handle?));
        let others = explanation.exhibits.iter().filter(|shown| !self.findings.contains_key(&shown.handle));
        let objects: Vec<_> = judged.chain(others.map(|shown| shown.instance())).take(MOST_OBJECTS).collect();
        self.share = MOST_PRIMITIVES.min(MOST_IN_ALL / objects.len().max(1));
        objects.into_iter().for_each(|instance| draw(self, instance));
    }

    pub fn wireframe(&mut self, instance: InstanceRef, color: Color) {
        if let Some(shape) = analytic_shape(instance) {
            let outline = shape_outline(instance, shape).take(3 * self.share);
            return outline.for_each(|[from, to]| self.drawing.segment(from, to, color));
        }
        for corners in self.primitives(instance) {
            match corners[..] {
                [point] => self.drawing.point(point, color),
                [from, to] => self.drawing.segment(from, to, color),
                _ => self.drawing.outline(&corners, color),
            }
        }
    }

    pub fn face_normals(&mut self, instance: InstanceRef) {
        let (camera, mirrored) = (self.explanation.camera, instance.world_from_local().is_mirrored());
        let sign = if mirrored == instance.is_clockwise() { 1.0 } else { -1.0 };
        for corners in self.primitives(instance) {
            let [a, b, c] = corners[..] else { return };
            let (middle, area) = ((a + b + c) / 3.0, (b - a).cross(c - a) * sign);
            let Some(normal) = area.normalized() else { continue };
            let sight = if camera.is_orthographic() { camera.forward() } else { middle - camera.position() };
            let color = if normal.dot(sight) < 0.0 { Color::BLUE } else { Color::RED };
            self.drawing.segment(middle, middle + normal * (0.3 * area.length().sqrt()).min(0.06 * self.reach), color);
        }
    }

    pub fn boxes(&mut self) {
        for tested in &self.explanation.boxes {
            let world_from_box = tested.object.and_then(|object| self.explanation.box_spaces.get(&object));
            let color = Color::ORANGE.with_alpha(if tested.met { 200 } else { 45 });
            self.drawing.wire_box(tested.bounds, world_from_box.copied().unwrap_or(Matrix4::IDENTITY), color);
        }
    }

    /// All of an object's primitives, or those in the largest square on screen that does not hold too many.
    fn primitives(&self, instance: InstanceRef) -> Vec<ArrayVec<Vec3, 3>> {
        let explanation = self.explanation;
        let camera = &explanation.camera;
        let missed = self.findings.get(&instance.handle).and_then(|finding| match finding.verdict {
            Verdict::Missed(miss) => Some(camera.project(miss.point)?.logical),
            _ => None,
        });
        let middle = missed.unwrap_or_else(|| camera.viewport().logical(explanation.pointer));
        let square = |half: f64| camera.half_spaces(middle.map(|at| at - half), middle.map(|at| at + half));
        let mut found = Vec::new();
        let mut fits = |region: &[HalfSpace]| {
            found.clear();
            let flow = each_primitive(instance, region, &mut |corners| {
                found.extend(corners.iter().all(|at| at.is_finite()).then(|| corners.iter().copied().collect()));
                if found.len() > self.share { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            flow.is_continue()
        };
        _ = fits(&[]) || [256.0, 96.0, 32.0, 8.0, 2.0].into_iter().any(|half| fits(&square(half)[..4]));
        found
    }
}
