//! The program that `docs/tutorial.md` builds: hover, drag with the left button, and ask why with the right one.

use std::time::Instant;

use minifb::{MouseButton, MouseMode, Window, WindowOptions};
use raypick::detective::Question;
use raypick::interact::{Button, Carried, Constraint, Drag, EventKind, Input, PointerId::Mouse, Pointers};
use raypick::{Angle, Camera, Hit, Lens, Matrix4, Object, Pixel, Scene, Shape, Vec3, Viewport};

const WIDTH: usize = 720;
const HEIGHT: usize = 400;

// An object's id is its place in these lists.
const NAMES: [&str; 4] = ["Floor", "Crate", "Ball", "Cone"];
const COLORS: [[f64; 3]; 4] = [[0.4, 0.4, 0.4], [0.8, 0.3, 0.2], [0.3, 0.7, 0.3], [0.3, 0.4, 0.8]];

fn build_scene() -> raypick::Result<Scene> {
    let shapes = [
        (Shape::cuboid([-5.0, -0.2, -3.0], [5.0, 0.0, 3.0]), 0.0),
        (Shape::cuboid([-0.7, 0.0, -0.7], [0.7, 1.4, 0.7]), -2.5),
        (Shape::sphere([0.0, 0.8, 0.0], 0.8), 0.0),
        (Shape::cone([0.0, 0.0, 0.0], [0.0, 1.8, 0.0], 0.8), 2.5),
    ];
    let mut scene = Scene::new();
    for (id, (shape, x)) in (0..).zip(shapes) {
        scene.insert(Object::new(shape).with_id(id), Matrix4::from_translation([x, 0.0, 0.0]))?;
    }
    Ok(scene)
}

fn shade(hit: Option<Hit>, hovered: Option<u64>) -> u32 {
    let Some(hit) = hit else { return 0x202020 };
    let light = 0.7 + 0.3 * hit.normal.dot(Vec3::new(0.36, 0.8, 0.48));
    let glow = if hovered == Some(hit.id) { 0.2 } else { 0.0 };
    let [red, green, blue] = COLORS[hit.id as usize].map(|color| (255.0 * (color * light + glow)) as u8);
    u32::from_be_bytes([0, red, green, blue])
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut scene = build_scene()?;
    let (lens, viewport) = (Lens::perspective(Angle::degrees(40)), Viewport::new(WIDTH as u32, HEIGHT as u32));
    let camera = Camera::look_at([0.0, 4.0, 8.0], [0.0, 0.4, 0.0], Vec3::Y, lens, viewport)?;

    let mut window = Window::new("raypick", WIDTH, HEIGHT, WindowOptions::default())?;
    window.set_target_fps(60);
    let mut hovered = None;
    let (mut pointers, start) = (Pointers::new(), Instant::now());
    let (mut were_down, mut held) = ([false; 2], None);

    while window.is_open() {
        if let Some((x, y)) = window.get_mouse_pos(MouseMode::Pass) {
            pointers.push(Input::Move(Mouse, Pixel::physical(x, y)), start.elapsed());
        }
        let buttons = [(MouseButton::Left, Button::Primary), (MouseButton::Right, Button::Secondary)];
        for ((theirs, ours), was_down) in buttons.into_iter().zip(&mut were_down) {
            let is_down = window.get_mouse_down(theirs);
            if is_down != std::mem::replace(was_down, is_down) {
                let change = if is_down { Input::Press } else { Input::Release };
                pointers.push(change(Mouse, ours), start.elapsed());
            }
        }
        let events = pointers.update(&scene, &camera);

        for event in &events {
            match (event.kind, &mut held) {
                (EventKind::DragStart(grab), _) if grab.button == Button::Primary => {
                    let Some(hit) = grab.hit.filter(|hit| NAMES[hit.id as usize] != "Floor") else { continue };
                    let drag = Drag::new(Constraint::plane(Vec3::Y), &camera, grab.aim, hit.point)?;
                    held = Some((Carried::new(&scene, &[hit.object]), drag));
                }
                (EventKind::Drag(_), Some((carried, drag))) => {
                    let motion = drag.follow(&camera, event.aim);
                    scene.set_transforms(&carried.moved_by(motion, &scene))?;
                }
                (EventKind::DragEnd(_) | EventKind::Cancel(_), _) => held = None,
                _ => {}
            }
        }

        for event in events.iter().filter(|event| event.kind == EventKind::Click(Button::Secondary)) {
            let names = |_, id| Some(NAMES[id as usize].to_owned());
            println!("{}", scene.explain(&camera, Question::at(event.pixel).with_names(&names)));
        }

        if let Some((x, y)) = window.get_mouse_pos(MouseMode::Pass) {
            hovered = scene.pick(&camera, Pixel::physical(x, y)).map(|hit| hit.id);
        }

        let pixels = scene.image(&camera)?.map_hits(|hit| shade(hit, hovered));
        window.update_with_buffer(&pixels, WIDTH, HEIGHT)?;
    }
    Ok(())
}
