//! One gizmo in four viewports.

use std::time::Duration;

use raypick::draw::Color;
use raypick::interact::{Gizmo, Input, Pointers};
use raypick::{Camera, Scene, Vec3, Viewport};

use crate::app::{DOWN, MOUSE, UP, to};
use crate::point;
use crate::support::*;

struct Quad {
    gizmo: Gizmo,
    views: [(Camera, Pointers); 4],
}

impl Quad {
    /// Each viewport is 400 by 400, and has the gizmo in its middle.
    fn new() -> Self {
        let mut gizmo = Gizmo::new();
        gizmo.attach(at(0.0, 0.0, -8.0)).unwrap();
        let views = [(0, 0), (400, 0), (0, 400), (400, 400)].map(|(x, y)| {
            let viewport = Viewport::new(400, 400).at(pixel(x, y));
            (Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), viewport).unwrap(), Pointers::new())
        });
        Self { gizmo, views }
    }

    /// The viewports that have a highlight after some input.
    fn lit_after(&mut self, inputs: &[Input]) -> Vec<usize> {
        for (camera, pointers) in &mut self.views {
            inputs.iter().for_each(|&input| pointers.push(input, Duration::ZERO));
            for event in pointers.update_with(&self.gizmo, &Scene::new(), camera) {
                self.gizmo.respond(&event, camera);
            }
        }
        let is_lit = |&index: &usize| {
            let triangles = self.gizmo.draw(&self.views[index].0).triangles;
            assert!(!triangles.is_empty());
            triangles.iter().any(|triangle| triangle.color == Color::YELLOW)
        };
        (0..4).filter(is_lit).collect()
    }
}

#[test]
fn only_the_viewport_under_the_pointer_highlights() {
    let mut quad = Quad::new();
    // From one x arrow straight to another, both with and against the order of the updates.
    for (x, y, lit) in [(260, 200, 0), (660, 600, 3), (660, 200, 1), (260, 600, 2), (260, 200, 0)] {
        assert_eq!(quad.lit_after(&[to(x, y)]), [lit]);
    }
    assert_eq!(quad.lit_after(&[Input::Leave(MOUSE)]), [0; 0]);
}

#[test]
fn a_drag_is_highlighted_where_it_began() {
    let mut quad = Quad::new();
    assert_eq!(quad.lit_after(&[to(260, 200), DOWN, to(450, 200)]), [0]);
    assert_eq!(quad.views.each_ref().map(|(camera, _)| quad.gizmo.draw(camera).labels.len()), [1, 0, 0, 0]);
    assert_eq!(quad.lit_after(&[UP]), [0; 0]);
}

#[test]
fn a_ray_highlights_for_every_eye() {
    let mut quad = Quad::new();
    quad.views[0].1.push(point(Vec3::ZERO, [2.4, 0.0, -8.0]), Duration::ZERO);
    assert_eq!(quad.lit_after(&[]), [0, 1, 2, 3]);
}
