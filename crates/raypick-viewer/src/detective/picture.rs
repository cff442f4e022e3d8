//! A pick as one picture, with no window.

use raypick::detective::{Explanation, Part, Parts};
use raypick::draw::Color;
use raypick::{Aabb, Angle, Camera, Lens, Viewport};

use crate::Error;
use crate::render::{Behind, GpuModel, Overlay, Picture, Renderer, Shot, Style, View};

/// How many times larger the close-up is than the camera's own picture.
const ZOOM: i64 = 3;

/// A pick seen from the side, at the size of its camera's picture. In the top left corner is a close-up of what that
/// camera saw around the pointer. `bounds` holds the model.
pub fn picture_of_pick(
    renderer: &mut Renderer,
    model: &GpuModel,
    bounds: Aabb,
    style: Style,
    explanation: &Explanation,
) -> Result<Picture, Error> {
    let (camera, (eye, target)) = (&explanation.camera, explanation.side_view());
    let [width, height] = camera.viewport().resolution();
    let aside = Camera::look_at(
        eye,
        target,
        camera.up(),
        Lens::perspective(Angle::degrees(45.0)),
        Viewport::new(width, height),
    )?;
    let mut draw = |camera: &Camera, parts| {
        let drawing = explanation.draw(parts);
        let overlays = vec![Overlay::new(&drawing, Behind::Faint)];
        renderer.picture(
            model,
            &Shot {
                style,
                section: model.section_plane(),
                up: camera.up(),
                overlays,
                ..Shot::new(View::of(camera, bounds))
            },
        )
    };
    let mut picture = draw(&aside, Parts::default())?;
    let seen = draw(camera, Parts::NONE.with(Part::HitTriangle))?;
    let viewport = camera.viewport();
    let (pointer, corner) = (viewport.physical(explanation.pointer), viewport.corner());
    let in_picture = |axis: usize| (pointer[axis] - corner[axis]) / viewport.size()[axis] * f64::from(seen.size[axis]);
    inset(&mut picture, &seen, [0, 1].map(in_picture));
    Ok(picture)
}

fn inset(picture: &mut Picture, seen: &Picture, pointer: [f64; 2]) {
    let [width, height] = picture.size.map(i64::from);
    let (half, margin) = (width.min(height) * 3 / 20, width.min(height) / 50);
    let middle = [margin + half; 2];
    for (across, down) in (-half..=half).flat_map(|down| (-half..=half).map(move |across| (across, down))) {
        let [x, y] =
            [(0, across), (1, down)].map(|(axis, step)| (pointer[axis] + step as f64 / ZOOM as f64).floor() as i64);
        let rgb = |Color([red, green, blue, _])| [red, green, blue];
        let (near, far) = (across.abs().min(down.abs()), across.abs().max(down.abs()));
        picture.pixels[((middle[1] + down) * width + middle[0] + across) as usize] = if far == half {
            rgb(Color::GRAY)
        } else if near == 0 && (far <= 1 || (5..16).contains(&far)) {
            rgb(Color::YELLOW)
        } else if (0..width).contains(&x) && (0..height).contains(&y) {
            seen.at(x as u32, y as u32)
        } else {
            [0; 3]
        };
    }
}
