//! Pins and measurements as lines in the view, and as numbers in a panel.

use std::f64::consts::TAU;

use raypick::draw::{Color, Drawing};
use raypick::{Camera, Vec3};

use crate::app::theme::{AXIS_COLORS, Row, number, vector};
use crate::document::{Document, Figure};
use crate::text;

/// The chords of a whole circle.
const CHORDS: f64 = 96.0;

/// The most that the arc of an angle stands from its corner, in logical pixels.
const ARC_RADIUS: f64 = 36.0;

/// Every note of a document but those on hidden objects. The one in focus stands out, with a distance's components.
pub fn draw_notes(document: &Document, focus: Option<usize>, camera: &Camera) -> Drawing {
    let mut drawing = Drawing::default();
    for (index, note) in document.notes().iter().enumerate() {
        let is_shown = note.anchors.iter().all(|anchor| !document.pose().hidden.contains(&anchor.piece.node));
        let Some(figure) = document.figure_of(note).filter(|_| is_shown) else { continue };
        if let Figure::Distance([from, to]) = figure
            && focus == Some(index)
        {
            let corners = [from, Vec3 { x: to.x, ..from }, Vec3 { z: from.z, ..to }, to];
            (0..3).for_each(|axis| drawing.segment(corners[axis], corners[axis + 1], AXIS_COLORS[axis]));
        }
        let color = match figure {
            _ if focus == Some(index) => Color::WHITE,
            Figure::Pin(_) => Color::MAGENTA,
            _ => Color::YELLOW,
        };
        draw(&mut drawing, figure, &text::name(&note.name), color, camera);
    }
    drawing
}

/// Adds a figure, with a label of its name and its value.
pub fn draw(drawing: &mut Drawing, figure: Figure, name: &str, color: Color, camera: &Camera) {
    let mut arc = |centre: Vec3, [u, v]: [Vec3; 2], radians: f64| {
        let chords = (CHORDS * radians / TAU).ceil();
        let at = |share: f64| centre + u * (share * radians).cos() + v * (share * radians).sin();
        (0..chords as u32)
            .map(f64::from)
            .for_each(|it| drawing.segment(at(it / chords), at((it + 1.0) / chords), color));
        at(0.5)
    };
    let (dots, label_at, value) = match figure {
        Figure::Pin(point) => (vec![point], point, String::new()),
        Figure::Distance([from, to]) => {
            drawing.segment(from, to, color);
            (vec![from, to], from.lerp(to, 0.5), length(from.distance(to)))
        }
        Figure::Angle { corner, ends, degrees } => {
            let [first, last] = ends.map(|end| end - corner);
            let radius = (0.6 * first.length().min(last.length())).min(ARC_RADIUS * camera.pixel_size_at(corner).abs());
            let towards_last = first.cross(last).cross(first).normalized().unwrap_or(first.any_perpendicular());
            let middle =
                arc(corner, [first / first.length(), towards_last].map(|it| it * radius), degrees.to_radians());
            ends.into_iter().for_each(|end| drawing.segment(corner, end, color));
            (vec![corner, ends[0], ends[1]], middle, angle(degrees))
        }
        Figure::Circle { centre, axis, radius } => {
            // The diameter that is drawn runs across the picture, where it is longest.
            let u = axis.cross(camera.up()).normalized().unwrap_or(across(axis)[0]) * radius;
            let u = if u.dot(camera.right()) > 0.0 { -u } else { u };
            let rim = arc(centre, [u, axis.cross(u)], TAU);
            drawing.segment(centre + u, centre - u, color);
            (vec![centre], rim, format!("Ø {}", length(2.0 * radius)))
        }
    };
    dots.into_iter().for_each(|dot| drawing.point(dot, color));
    let separator = if name.is_empty() || value.is_empty() { "" } else { ":  " };
    drawing.label(label_at, format!("{name}{separator}{value}"), color);
}

/// All that a figure reads.
pub fn rows(figure: Figure) -> Vec<Row> {
    match figure {
        Figure::Pin(point) => vec![("Point", vector(point))],
        Figure::Distance([from, to]) => {
            let parts = (to - from).abs().to_array().map(|part| number(part, from.distance(to)));
            let parts = ["Along X", "Along Y", "Along Z"].into_iter().zip(parts);
            [("Length", length(from.distance(to)))].into_iter().chain(parts).collect()
        }
        Figure::Angle { degrees, .. } => vec![("Angle", angle(degrees))],
        Figure::Circle { centre, radius, .. } => {
            vec![("Diameter", length(2.0 * radius)), ("Radius", length(radius)), ("Centre", vector(centre))]
        }
    }
}

/// Two unit vectors that are square to a unit axis and to each other.
pub fn across(axis: Vec3) -> [Vec3; 2] {
    let u = axis.any_perpendicular();
    [u, axis.cross(u)]
}

fn length(value: f64) -> String {
    number(value, value)
}

fn angle(degrees: f64) -> String {
    format!("{}°", number(degrees, 1.0))
}
