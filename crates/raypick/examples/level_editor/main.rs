//! A level editor with no window. `editor.rs` is the program. This file has a level and a scripted user, and
//! `tests.rs` has that user try every feature.
//!
//! Run it with `cargo run -p raypick --example level_editor`.

mod editor;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::time::Duration;

use editor::{Editor, Node, View};
use raypick::interact::{Aim, Button, Event, Input, PointerId, Trs};
use raypick::{
    Aabb, Angle, BoxContents, CustomShape, Handle, Heightfield, Matrix4, Mesh, Object, ObjectPart, Pixel, Presence,
    Ray, Result, Scene, Shape, Sides, Vec3, VertexLayout,
};

const MOUSE: PointerId = PointerId::Mouse;
const HAND: PointerId = PointerId::Pen(0);

fn main() -> Result<()> {
    let (mut user, level) = open_level()?;

    user.drag(MOUSE, user.sees(View::Top, [2.25, 1.0, 2.25]), user.sees(View::Top, [5.9, 0.0, 2.25]))?;
    println!("Pushed into the wall, the crate stops at {:.2}.", user.place_of(level.wooden_crate));

    user.click(HAND, Ray::between([-6.0, 3.0, 4.0], [-6.0, 3.0, 0.0])?)?;
    println!("A controller clicks the shade, and selects the lamp: {}.", user.editor.selection == [level.post]);
    user.editor.delete()?;
    println!("Without the lamp there are {} objects.", user.editor.scene.len());
    user.editor.undo()?;
    println!("After an undo there are {}.", user.editor.scene.len());

    user.click_with(MOUSE, Button::Secondary, user.sees(View::Free, [6.0, 2.0, 4.0]))?;
    user.editor.orbit(Angle::degrees(90));
    println!("The eye orbits {:.2}, and comes to {:.2}.", user.editor.pivot, user.editor.eye);
    Ok(())
}

/// The objects that the script needs to name.
#[cfg_attr(not(test), expect(dead_code, reason = "the tests use the rest"))]
struct Level {
    ground: Handle,
    sign: Handle,
    post: Handle,
    shade: Handle,
    stairs: Handle,
    wooden_crate: Handle,
    pole: Handle,
    vase: Handle,
}

fn open_level() -> Result<(User, Level)> {
    let mut scene = Scene::new();
    let at = |x: f64, y: f64, z: f64| Matrix4::from_translation([x, y, z]);

    // The ground reaches 12 units each way, and has a hole from -10 to -9 in x and z.
    let ground = scene.insert(Heightfield::new([25, 25], vec![0.0; 25 * 25])?, at(-12.0, 0.0, -12.0))?;
    scene.set_holes(ground, [2, 2], [1, 1], [true])?;

    // The sign's vertices are a position and a UV each. Its left half is wood, and its right half a one-sided poster.
    let vertices = [
        [-2.0, 0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.5, 0.0],
        [2.0, 0.0, 0.0, 1.0, 0.0],
        [-2.0, 2.0, 0.0, 0.0, 1.0],
        [0.0, 2.0, 0.0, 0.5, 1.0],
        [2.0, 2.0, 0.0, 1.0, 1.0],
    ];
    let indices = [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4];
    let board = Mesh::interleaved(vertices.as_flattened(), VertexLayout::new(20).with_uv(12), indices)?;
    let materials = [ObjectPart::new(0..2), ObjectPart::new(2..4).with_sides(Sides::Front)];
    let sign = scene.insert(Object::new(board).with_parts(materials), at(0.0, 0.0, -8.0))?;

    // The lamp is a group of two.
    let post = scene.insert(Shape::cylinder(Vec3::ZERO, Vec3::Y * 3.0, 0.2), at(-6.0, 0.0, 0.0))?;
    let shade = scene.insert(Object::new(Shape::sphere(Vec3::ZERO, 0.5)).with_group(post), at(-6.0, 3.0, 0.0))?;

    // The wall is locked: it hides things and stops them, but cannot be selected.
    let wall = Object::new(Shape::cuboid([6.0, 0.0, -2.0], [7.0, 3.0, 6.0])).with_presence(Presence::Blocker);
    scene.insert(wall, Matrix4::IDENTITY)?;

    let cube = Shape::cuboid([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]);
    let wooden_crate = scene.insert(cube.clone(), at(2.25, 0.0, 2.25))?;
    let stairs = scene.insert(Shape::custom(Stairs), at(-10.0, 0.0, 6.0))?;
    let thin = Object::new(Shape::cylinder(Vec3::ZERO, Vec3::Y * 3.0, 0.02)).with_thin(true);
    let pole = scene.insert(thin, at(0.0, 0.0, 7.0))?;

    // The vase is the child of a stretched shelf.
    let world_from_parent = at(10.0, 6.0, -6.0) * Matrix4::from_scale([3.0, 1.0, 0.5]);
    let vase = scene.insert(cube, world_from_parent)?;
    let nodes = HashMap::from([(vase, Node { world_from_parent, local: Trs::IDENTITY })]);

    let user = User { editor: Editor::new(scene, ground, nodes), now: Duration::ZERO, events: Vec::new() };
    Ok((user, Level { ground, sign, post, shade, stairs, wooden_crate, pole, vase }))
}

/// Four square treads that climb along x, numbered from the lowest.
#[derive(Debug)]
struct Stairs;

impl Stairs {
    fn treads() -> impl Iterator<Item = (u32, Shape)> {
        (0..4).map(|number| {
            let center = Vec3::new(0.5, 0.5, 0.5) + Vec3::new(1.0, 0.5, 0.0) * f64::from(number);
            (number, Shape::quad(center, Vec3::Z * 0.5, Vec3::X * 0.5))
        })
    }
}

impl CustomShape for Stairs {
    fn bounds(&self) -> Aabb {
        Aabb::new([0.0, 0.0, 0.0], [4.0, 2.0, 1.0])
    }

    fn primitive_count(&self) -> u32 {
        4
    }

    fn cross(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3)) {
        self.cross_numbered(ray, &mut |distance, normal, _| crossing(distance, normal));
    }

    fn cross_numbered(&self, ray: &Ray, crossing: &mut dyn FnMut(f64, Vec3, u32)) {
        for (number, tread) in Self::treads() {
            if let Ok(Some(hit)) = tread.cast(ray, Matrix4::IDENTITY) {
                crossing(hit.distance, hit.normal, number);
            }
        }
    }

    fn answers_by_box(&self) -> bool {
        true
    }

    fn open_box(&self, _: Aabb, contents: &mut BoxContents) {
        for (number, tread) in Self::treads() {
            tread.triangles(4).into_iter().for_each(|corners| contents.add_triangle(number, corners));
        }
    }
}

/// Someone at the editor, who does one thing in each frame.
struct User {
    editor: Editor,
    now: Duration,
    events: Vec<Event>,
}

impl User {
    fn send(&mut self, input: Input) -> Result<()> {
        self.now += Duration::from_millis(16);
        self.editor.push(input, self.now);
        self.events.extend(self.editor.update()?);
        Ok(())
    }

    fn point(&mut self, pointer: PointerId, aim: impl Into<Aim>) -> Result<()> {
        match aim.into() {
            Aim::Pixel(pixel) => self.send(Input::Move(pointer, pixel)),
            Aim::Ray(ray) => self.send(Input::Aim(pointer, ray)),
            _ => unreachable!("this user has only pixels and rays"),
        }
    }

    fn press(&mut self, pointer: PointerId, aim: impl Into<Aim>) -> Result<()> {
        self.point(pointer, aim)?;
        self.send(Input::Press(pointer, Button::Primary))
    }

    fn release(&mut self, pointer: PointerId) -> Result<()> {
        self.send(Input::Release(pointer, Button::Primary))?;
        match pointer {
            PointerId::Touch(_) => self.send(Input::Leave(pointer)),
            _ => Ok(()),
        }
    }

    fn click(&mut self, pointer: PointerId, aim: impl Into<Aim>) -> Result<()> {
        self.press(pointer, aim)?;
        self.release(pointer)
    }

    fn click_with(&mut self, pointer: PointerId, button: Button, aim: impl Into<Aim>) -> Result<()> {
        self.point(pointer, aim)?;
        self.send(Input::Press(pointer, button))?;
        self.send(Input::Release(pointer, button))
    }

    fn drag<A: Into<Aim>>(&mut self, pointer: PointerId, from: A, to: A) -> Result<()> {
        self.press(pointer, from)?;
        self.point(pointer, to)?;
        self.release(pointer)
    }

    /// The pixel at which a view shows a point of the world.
    fn sees(&self, view: View, point: impl Into<[f64; 3]>) -> Pixel {
        let camera = self.editor.camera(view).expect("the camera is sound");
        camera.project(point).expect("the point is before the eye").pixel()
    }

    fn place_of(&self, object: Handle) -> Vec3 {
        self.editor.scene.transform(object).expect("the object is in the level").translation()
    }
}
