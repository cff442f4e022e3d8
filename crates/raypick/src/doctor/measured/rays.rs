//! How the user's rays differ from the right ones.

use super::pattern::{first_true, mostly, region};
use super::screen::ScreenFit;
use super::transform::{self, degrees_between};
use super::{Measured, basis, numbers, range};
use crate::camera::{Camera, Pixel};
use crate::doctor::evidence::{Grain, footprint};
use crate::doctor::fit::{mean, rms};
use crate::doctor::rig::Rig;
use crate::math::{Ray, Vec3};

/// The user's ray at a pixel, beside the right one.
struct Pair {
    pixel: [f64; 2],
    ours: Ray,
    origin: Vec3,
    /// Of unit length.
    direction: Vec3,
    length: f64,
}

impl Pair {
    /// How far along the right ray the origin is.
    fn start(&self) -> f64 {
        (self.origin - self.ours.origin).dot(self.ours.direction)
    }

    fn aside(&self) -> f64 {
        self.origin.distance(self.ours.at(self.start()))
    }

    fn degrees(&self) -> f64 {
        degrees_between(self.direction, self.ours.direction)
    }
}

/// `answers` has an origin and a direction for each pixel.
pub(in crate::doctor) fn of_rays(
    rig: &Rig,
    camera: &Camera,
    answers: &[([f64; 2], [Vec3; 2])],
    grain: &Grain,
) -> Measured {
    let pair = |&(pixel, [origin, direction]): &([f64; 2], [Vec3; 2])| {
        let ours = camera.ray(Pixel::Physical(pixel)).ok().filter(|_| origin.is_finite())?;
        Some(Pair { pixel, ours, origin, direction: direction.normalized()?, length: direction.length() })
    };
    let pairs: Vec<_> = answers.iter().filter_map(pair).collect();
    // The errors in an origin, and in a direction, that are within the noise.
    let width = grain.tolerance() * footprint(camera, rig.length);
    let degrees = (width / rig.length).to_degrees();
    let right: Vec<_> =
        pairs.iter().filter(|it| it.aside() <= width && it.degrees() <= degrees).map(|it| it.pixel).collect();
    let wrong: Vec<_> = answers.iter().map(|answer| answer.0).filter(|pixel| !right.contains(pixel)).collect();
    let mut measured = Measured { samples: answers.len(), differing: wrong.len(), ..Measured::default() };
    let findings = &mut measured.findings;
    findings.extend(grain.finding());
    if let Some((_, [origin, direction])) = answers.iter().find(|answer| pair(answer).is_none()) {
        let count = answers.len() - pairs.len();
        findings.push(format!(
            "{count} of {} rays are unusable, such as one from {origin:.3} along {direction:.3}.",
            answers.len()
        ));
        if camera.ray(camera.viewport().center()).is_ok_and(|ray| ray.end.is_infinite()) {
            findings.push("The far plane is infinite, so a point unprojected on it has w = 0.".into());
        }
    }
    if pairs.is_empty() {
        return measured;
    }
    measured.origin_error = Some(rms(pairs.iter().map(Pair::aside)));
    measured.direction_error = Some(rms(pairs.iter().map(Pair::degrees)));

    // In perspective a ray is drawn at its vanishing point, wherever it starts. A backward one is turned round.
    let drawn_at = |pair: &Pair| match camera.is_orthographic() {
        true => rig.pixel_of(pair.origin),
        false => {
            rig.pixel_of(camera.position() + pair.direction * rig.length.copysign(pair.direction.dot(camera.forward())))
        }
    };
    let on_screen = pairs.iter().filter_map(|pair| Some([pair.pixel, drawn_at(pair)?])).collect();
    let fit = ScreenFit { rig, pairs: on_screen, tolerance: grain.tolerance() };
    measured.screen = fit.map();

    if !wrong.is_empty() {
        // Their rays may start at the eye, or on the near plane.
        measured.transform = [0.0, 1.0].into_iter().find_map(|share| {
            let ends = |pair: &Pair| {
                [0.0, rig.length].map(|t| [pair.ours.at(share * pair.ours.start + t), pair.origin + pair.direction * t])
            };
            transform::between(&Vec::from_iter(pairs.iter().flat_map(ends)), width / 3.0)
        });
    }
    // A rough map would only distract from an exact transform.
    let map = measured.screen.filter(|map| !map.is_identity() && (map.fits || measured.transform.is_none()));
    findings.extend(map.map(|map| fit.finding(&map, "your rays", camera.viewport().scale())));
    if !wrong.is_empty() {
        findings.extend([origins(rig, camera, &pairs, width), directions(rig, camera, &pairs, degrees)]);
        findings.extend(
            measured
                .transform
                .map(|it| format!("In the world, {} takes the right rays to yours.", transform::words(it))),
        );
        if measured.transform.is_none() && measured.screen.is_none_or(|map| !map.fits || map.linear[0][1] != 0.0) {
            let directions = Vec::from_iter(pairs.iter().map(|pair| [pair.ours.direction, pair.direction]));
            findings.extend(basis::describe(camera, &directions, degrees));
        }
        findings.extend(region(rig, &wrong, &right));
    } else if !pairs.iter().all(|pair| [0.0, pair.ours.start].iter().any(|at| (pair.start() - at).abs() <= width)) {
        findings.push(origins(rig, camera, &pairs, width));
    }
    if pairs.iter().any(|pair| (pair.length - 1.0).abs() > 1e-3) {
        let lengths = range(pairs.iter().map(|pair| pair.length));
        findings
            .push(format!("The directions are {lengths} long, so a t along them is not a distance in world units."));
    }
    measured
}

fn origins(rig: &Rig, camera: &Camera, pairs: &[Pair], width: f64) -> String {
    let is_at =
        |pair: &Pair, distance: f64| (pair.start() - distance).abs() <= width + 0.01 * distance && distance.is_finite();
    if pairs.iter().all(|pair| pair.aside() <= width) {
        let place = first_true(
            pairs,
            &[
                ("are right", &|pair| is_at(pair, 0.0) || is_at(pair, pair.ours.start)),
                ("are on the far plane", &|pair| is_at(pair, pair.ours.end)),
            ],
        );
        let (starts, near) = (range(pairs.iter().map(Pair::start)), range(pairs.iter().map(|pair| pair.ours.start)));
        let along = format!("are on the right rays, but {starts} units along them, where the near plane is at {near}");
        return format!("The origins {}.", place.unwrap_or(&along));
    }
    let (eye, middle) = (camera.position(), mean(pairs.iter().map(|pair| pair.origin)));
    if pairs.iter().all(|pair| pair.origin.distance(middle) <= width) {
        let known = [
            (eye, "the camera's position"),
            (Vec3::ZERO, "the world's origin"),
            (-eye, "the eye negated"),
            (rig.view_from_world().translation(), "the view matrix's translation"),
            (-rig.view_from_world().translation(), "the view matrix's translation, negated but not turned"),
            (eye * 2.0, "the eye's position added twice"),
        ];
        let name = known
            .iter()
            .find(|(point, _)| point.distance(middle) <= width)
            .map(|(_, name)| format!(", which is {name}"));
        return format!(
            "All the rays start at {}{}. That is {} from the camera.",
            numbers(middle),
            name.unwrap_or_default(),
            sideways(camera, middle - eye)
        );
    }
    if mostly(pairs, |pair| (eye - pair.origin).cross(pair.direction).length() <= width) {
        return "The rays come from the eye, as they should.".into();
    }
    let near = |pair: &Pair| pair.ours.at(pair.ours.start);
    let is = |pair: &Pair, point: Vec3| pair.origin.distance(point) <= width;
    let relation = first_true(
        pairs,
        &[
            ("in view space", &|pair| is(pair, rig.view_from_world().transform_point(near(pair)))),
            ("without the camera's position, as when transformed as directions", &|pair| is(pair, near(pair) - eye)),
            ("with the camera's position added twice", &|pair| is(pair, near(pair) + eye)),
        ],
    );
    if let Some(relation) = relation {
        return format!("The origins are the near plane's points, {relation}.");
    }
    let offset = mean(pairs.iter().map(|pair| pair.origin - pair.ours.at(pair.ours.start)));
    format!(
        "The origins are {} units beside the right rays, and on average {} from the near plane's points.",
        range(pairs.iter().map(Pair::aside)),
        sideways(camera, offset)
    )
}

/// An offset along the camera's own axes.
fn sideways(camera: &Camera, offset: Vec3) -> String {
    let [right, up, forward] =
        [camera.right(), camera.up(), camera.forward()].map(|axis| super::number(axis.dot(offset)));
    format!("{right} right, {up} up and {forward} forward")
}

fn directions(rig: &Rig, camera: &Camera, pairs: &[Pair], degrees: f64) -> String {
    if pairs.iter().all(|pair| pair.degrees() <= degrees) {
        return "The directions are right.".into();
    }
    let (view, first) = (rig.view_from_world(), pairs[0].direction);
    let is = |pair: &Pair, direction: Vec3| degrees_between(pair.direction, direction) <= degrees;
    let in_view = |pair: &Pair| view.transform_vector(pair.ours.direction);
    let relation = first_true(
        pairs,
        &[
            (": they are negated", &|pair| is(pair, -pair.ours.direction)),
            (": they are all the camera's forward axis, whatever the pixel", &|pair| is(pair, camera.forward())),
            (": they are all the same, whatever the pixel", &|pair| is(pair, first)),
            (": they are in view space", &|pair| is(pair, in_view(pair))),
            (": they went from view space through the view matrix, and not its inverse", &|pair| {
                is(pair, view.transform_vector(in_view(pair)))
            }),
            (": they point at the world's origin, or away from it", &|pair| {
                is(pair, pair.origin) || is(pair, -pair.origin)
            }),
            (": their z is negated in view space, as for the other handedness", &|pair| {
                is(pair, pair.ours.direction - camera.forward() * (2.0 * pair.ours.direction.dot(camera.forward())))
            }),
        ],
    );
    let ends: Vec<_> = pairs
        .iter()
        .flat_map(|pair| [1.0, -1.0].map(|sign| [pair.ours.direction * sign, pair.direction * sign]))
        .collect();
    let turn =
        transform::between(&ends, degrees.to_radians() / 3.0).filter(|&turn| transform::uniform_scale(turn).is_some());
    let relation = relation.map(str::to_owned).or_else(|| Some(format!(", by {}", transform::words(turn?))));
    let is_backward = mostly(pairs, |pair| pair.direction.dot(camera.forward()) < 0.0);
    let relation = relation.or_else(|| is_backward.then(|| ": they point behind the camera".into()));
    format!("The directions are {}° off{}.", range(pairs.iter().map(Pair::degrees)), relation.unwrap_or_default())
}
