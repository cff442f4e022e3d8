//! A small editor with no window, in glam's `f32` types. A script plays the user: it hovers, clicks, drags with the
//! gizmo and on the floor, selects with a box and a lasso, snaps, asks why a click missed, edits a vertex, poses a skin
//! and takes the gizmo with a VR controller.
//!
//! `cargo run -p raypick --example editor`

use std::collections::HashMap;
use std::time::Instant;

use glam::{Mat4, Vec3, vec3};
use raypick::detective::Question;
use raypick::interact::{Button, Event, EventKind, Input, PointerId, PointerId::Mouse, Pointers, Target};
use raypick::interact::{Carried, Constraint, Drag, Gizmo, Motion, Phase, Steps};
use raypick::{Camera, ClipSpace, Depth, Handle, Indices, Mesh, Object, Pixel, Ray, Region, Result, Scene, Shape};
use raypick::{Pose, Rig, Skin, SnapKind, Snapping, Viewport};

/// By id.
const NAMES: [&str; 4] = ["Crate", "Pillar", "Ball", "Sail"];
/// The side of the floor's tiles, which a sliding object keeps to.
const TILE: f32 = 0.5;

struct Editor {
    scene: Scene,
    camera: Camera,
    pointers: Pointers,
    gizmo: Gizmo,
    started: Instant,
    selection: Vec<Handle>,
    box_depth: Depth,
    /// The selection's transforms when the gizmo was taken.
    before_drag: Carried,
    /// The object that each pointer drags along the floor, as it stood at the start.
    sliding: HashMap<PointerId, (Carried, Drag)>,
}

impl Editor {
    fn new(scene: Scene, camera: Camera) -> Self {
        Self {
            scene,
            camera,
            pointers: Pointers::new(),
            gizmo: Gizmo::new(),
            started: Instant::now(),
            selection: Vec::new(),
            box_depth: Depth::Visible,
            before_drag: Carried::default(),
            sliding: HashMap::new(),
        }
    }

    /// One frame, with the input that came since the last.
    fn frame(&mut self, inputs: impl IntoIterator<Item = Input>) -> Result<()> {
        for input in inputs {
            self.pointers.push(input, self.started.elapsed());
        }
        for event in self.pointers.update_with(&self.gizmo, &self.scene, &self.camera) {
            self.move_selection(&event)?;
            self.slide_on_floor(&event)?;
            self.hover_and_select(&event)?;
        }
        match self.selection.first().and_then(|&first| self.scene.transform(first)) {
            Some(world_from_local) => self.gizmo.attach(world_from_local)?,
            None => self.gizmo.detach(),
        }
        // A real editor draws its scene here, and `self.gizmo.draw(&self.camera)` on top.
        Ok(())
    }

    fn move_selection(&mut self, event: &Event) -> Result<()> {
        let Some(edit) = self.gizmo.respond(event, &self.camera) else { return Ok(()) };
        if edit.phase == Phase::Start {
            self.before_drag = Carried::new(&self.scene, &self.selection);
        }
        self.scene.set_transforms(&self.before_drag.moved_by(edit.motion, &self.scene))?;
        if matches!(edit.phase, Phase::Finish | Phase::Cancel) {
            println!("{:?}: moved by {:.2}", edit.phase, edit.motion.translation());
        }
        Ok(())
    }

    fn slide_on_floor(&mut self, event: &Event) -> Result<()> {
        match (event.kind, self.sliding.get_mut(&event.pointer)) {
            (EventKind::DragStart(grab), _) if grab.button == Button::Primary => {
                let Some(hit) = grab.hit else { return Ok(()) };
                let drag = Drag::new(Constraint::plane(Vec3::Y), &self.camera, grab.aim, hit.point)?
                    .with_steps(Steps::NONE.with_distance(TILE));
                self.sliding.insert(event.pointer, (Carried::new(&self.scene, &[hit.object]), drag));
            }
            (EventKind::Drag(_), Some((carried, drag))) => {
                self.scene.set_transforms(&carried.moved_by(drag.follow(&self.camera, event.aim), &self.scene))?;
            }
            (EventKind::Cancel(_), Some((carried, _))) => {
                self.scene.set_transforms(&carried.moved_by(Motion::NONE, &self.scene))?;
                self.sliding.remove(&event.pointer);
            }
            (EventKind::DragEnd(_), _) => _ = self.sliding.remove(&event.pointer),
            _ => {}
        }
        Ok(())
    }

    fn hover_and_select(&mut self, event: &Event) -> Result<()> {
        match (event.kind, event.target) {
            (EventKind::Enter, Target::Object { id, .. }) => println!("hovering {}", NAMES[id as usize]),
            (EventKind::Click(Button::Primary), Target::Background) => self.select(Vec::new()),
            (EventKind::Click(Button::Primary), Target::Object { handle, .. }) => self.select(vec![handle]),
            (EventKind::DragEnd(grab), Target::Background) if grab.button == Button::Primary => {
                let region = Region::rectangle(grab.pixel, event.pixel)?.with_depth(self.box_depth);
                self.select(self.scene.select(&self.camera, &region));
            }
            _ => {}
        }
        Ok(())
    }

    fn select(&mut self, objects: Vec<Handle>) {
        let names: Vec<_> = objects
            .iter()
            .filter_map(|&object| self.scene.get(object))
            .map(|object| NAMES[object.id as usize])
            .collect();
        println!("selected {names:?}");
        self.selection = objects;
    }

    fn position(&self, object: Handle) -> Vec3 {
        self.scene.transform(object).expect("this editor removes nothing").translation().to()
    }
}

/// A cube with sides of 2.
fn cube() -> Result<Mesh> {
    let corner = |index: u8| Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles: Vec<[u16; 3]> = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect();
    Mesh::new((0..8).map(corner).collect::<Vec<_>>(), triangles)
}

const PRESS: Input = Input::Press(Mouse, Button::Primary);
const RELEASE: Input = Input::Release(Mouse, Button::Primary);

fn go_to(x: i32, y: i32) -> Input {
    Input::Move(Mouse, Pixel::physical(x, y))
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-5), "found {found}, expected {expected}");
}

fn main() -> Result<()> {
    let (mut scene, cube) = (Scene::new(), cube()?);
    let at = |x, y, z| Mat4::from_translation(vec3(x, y, z));
    let the_crate = scene.insert(Object::new(cube.clone()).with_id(0), at(-4.0, 0.0, 0.0))?;
    let pillar = scene.insert(Object::new(cube).with_id(1), at(4.0, 0.0, 0.0))?;
    let ball = scene.insert(Object::new(Shape::sphere(Vec3::ZERO, 0.5)).with_id(2), at(9.0, 0.0, -5.0))?;

    // The eye is at z = 5, and a unit at depth d covers 200 / d pixels: 50 on the cubes' fronts, 40 at their middles.
    let view_from_world = at(0.0, 0.0, 5.0).inverse();
    let clip_from_view = glam::camera::rh::proj::opengl::perspective(90f32.to_radians(), 2.0, 0.1, 100.0);
    let camera = Camera::from_matrices(view_from_world, clip_from_view, ClipSpace::OPENGL, Viewport::new(800, 400))?;
    let mut editor = Editor::new(scene, camera);

    // Hover, and click.
    editor.frame([go_to(210, 180)])?;
    let hit = editor.pointers.hit(Mouse).expect("the crate is under the pointer");
    assert_near(hit.point.to(), vec3(-3.8, 0.4, 1.0));
    assert_near(hit.normal.to(), Vec3::Z);
    editor.frame([PRESS, RELEASE])?;
    assert_eq!(editor.selection, [the_crate]);

    // The gizmo stands at pixel (240, 200). Drag its red arrow 80 pixels to the right.
    editor.frame([go_to(300, 200), PRESS, go_to(380, 200), RELEASE])?;
    assert_near(editor.position(the_crate), vec3(-2.0, 0.0, 0.0));

    // A box around everything leaves out the ball, which is behind the pillar, unless it reaches through.
    let drag_a_box = [go_to(100, 50), PRESS, go_to(700, 350), RELEASE];
    editor.frame(drag_a_box)?;
    assert_eq!(editor.selection, [the_crate, pillar]);
    editor.box_depth = Depth::Through;
    editor.frame(drag_a_box)?;
    assert_eq!(editor.selection, [the_crate, pillar, ball]);

    // The gizmo moves all three, and Escape puts them back.
    editor.frame([go_to(380, 200), PRESS, go_to(420, 200)])?;
    assert_near(editor.position(ball), vec3(10.0, 0.0, -5.0));
    editor.frame([Input::CancelAll, RELEASE])?;
    assert_eq!(editor.position(ball), vec3(9.0, 0.0, -5.0));

    // The pillar's front covers the pixels from (550, 150) to (650, 250). Its diagonal is no edge.
    for (x, y, kind, point) in [
        (653, 146, SnapKind::Vertex, vec3(5.0, 1.0, 1.0)),
        (603, 148, SnapKind::Midpoint, vec3(4.0, 1.0, 1.0)),
        (625, 253, SnapKind::Edge, vec3(4.5, -1.0, 1.0)),
        (600, 200, SnapKind::Face, vec3(4.0, 0.0, 1.0)),
    ] {
        let snap = editor.scene.snap(&editor.camera, Pixel::physical(x, y), Snapping::new()).expect("within reach");
        println!("snapped to the {} at {:.2}", snap.kind, snap.point);
        assert_eq!(snap.kind, kind);
        assert_near(snap.point.to(), point);
    }

    // A click just beside the pillar clears the selection. Why?
    editor.frame([go_to(653, 200), PRESS, RELEASE])?;
    assert_eq!(editor.selection, []);
    let names = |_, id| Some(NAMES[id as usize].to_owned());
    let why = editor.scene.explain(&editor.camera, Question::at(Pixel::physical(653, 200)).with_names(&names));
    println!("{why}");
    assert!(why.summary().starts_with("missed Pillar by 3 px"));

    // The crate is taken 0.8 below the eye, at depth 4. Half as far below the horizon, that floor is twice as deep.
    editor.frame([go_to(300, 240), PRESS, go_to(300, 220), RELEASE])?;
    assert_near(editor.position(the_crate), vec3(-4.0, 0.0, -4.0));

    // Lasso the pillar's top right corner, and raise it. The crate shares the mesh, so its corner rises too.
    let path = [Pixel::physical(635, 160), Pixel::physical(665, 160), Pixel::physical(650, 135)];
    let caught = editor.scene.select_vertices(&editor.camera, &Region::lasso(path)?);
    assert_eq!((caught.len(), caught[0].object, &caught[0].indices[..]), (1, pillar, &[7][..]));
    editor.scene.set_positions_from(pillar, 7, [vec3(1.0, 2.0, 1.0)])?;
    for (x, y, corner) in [(650, 100, vec3(5.0, 2.0, 1.0)), (325, 150, vec3(-3.0, 2.0, -3.0))] {
        let snap = editor.scene.snap(&editor.camera, Pixel::physical(x, y), Snapping::new()).expect("within reach");
        assert_near(snap.point.to(), corner);
    }

    // A joint hoists a sail's tip from y = 1 to y = 3, under a pointer that stands still at y = 2.
    let cloth = Mesh::new([Vec3::NEG_X, Vec3::X, Vec3::Y], Indices::None)?;
    let rig = Rig::new(cloth).with_skin(Skin::new(1, &[0u16, 0, 1], &[1.0; 3])?)?;
    let sail = editor.scene.insert(Object::new(rig).with_id(3), Mat4::IDENTITY)?;
    editor.frame([go_to(400, 120)])?;
    assert_eq!(editor.pointers.hovered(Mouse), None);
    editor.scene.set_pose(sail, Pose::new([Mat4::IDENTITY, at(0.0, 2.0, 0.0)])?)?;
    editor.frame([])?;
    assert_eq!(editor.pointers.hovered(Mouse).and_then(Target::object), Some(sail));

    // The same code serves a controller. It clicks the sail, and pulls the red arrow from x = 2 to x = 3.
    let hand = PointerId::Pen(0);
    let point_at = |x, y: f32| Ray::new(vec3(0.0, -1.0, 4.0), vec3(x, y + 1.0, -4.0)).map(|ray| Input::Aim(hand, ray));
    let [squeeze, let_go] = [Input::Press, Input::Release].map(|input| input(hand, Button::Primary));
    editor.frame([point_at(0.0, 2.0)?, squeeze, let_go])?;
    editor.frame([point_at(2.0, 0.0)?, squeeze, point_at(3.0, 0.0)?, let_go])?;
    assert_near(editor.position(sail), Vec3::X);
    Ok(())
}

#[test]
fn the_script_gives_the_values_worked_out_on_paper() -> Result<()> {
    main()
}
