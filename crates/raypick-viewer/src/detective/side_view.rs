//! Where to stand to see a frozen pick close up.

use std::f64::consts::TAU;

use raypick::detective::{Explanation, Part, Parts, Verdict};
use raypick::{Ray, Scene, Vec3};

use crate::Orbit;

/// How much shows on every side of the hit, as a share of its distance. A drawn normal is 0.09 of that long.
const SURROUNDINGS: f64 = 0.13;

/// How many places around the ray are tried, at each of these angles from it, in degrees.
const TURNS: u32 = 16;
const ANGLES: [f64; 2] = [55.0, 75.0];

/// Frames the first finding's place and its triangle, and `also` if that is not far off, in a view of this width over
/// height. With no such place, it shows the whole ray.
pub fn close_up(explanation: &Explanation, also: Option<Vec3>, scene: &Scene, orbit: &mut Orbit, aspect: f64) {
    whole_ray(explanation, orbit);
    let Some((ray, (point, normal))) = explanation.ray.zip(subject(explanation)) else { return };
    let radius = SURROUNDINGS * point.distance(ray.origin());
    // The nearest point of an endless object may be on its horizon, far beyond all that the whole ray's view shows.
    if !radius.is_normal() || radius > orbit.distance {
        return;
    }
    let triangles = explanation.draw(Parts::NONE.with(Part::HitTriangle).with(Part::NearMiss)).triangles;
    let corners = triangles.iter().flat_map(|triangle| triangle.corners);
    let points: Vec<Vec3> = corners.filter(|corner| corner.distance(point) < 6.0 * radius).chain([point]).collect();

    let back = -ray.direction();
    let Some(right) = explanation.camera.up().cross(back).normalized() else { return };
    let directions = ANGLES.into_iter().flat_map(|angle| {
        let (sin, cos) = angle.to_radians().sin_cos();
        let turns = (0..TURNS).map(|turn| (TAU * f64::from(turn) / f64::from(TURNS)).sin_cos());
        turns.map(move |(up, across)| back * cos + (right * across + back.cross(right) * up) * sin)
    });
    let up = orbit.up.axes()[1];
    let fault = |direction: Vec3| {
        // From 55 degrees off the normal, both the face and the normal's length show.
        let slant = normal.map_or(0.0, |normal| (direction.dot(normal * normal.dot(back).signum()) - 0.57).abs());
        let is_hidden = |&&at: &&Vec3| {
            let sight = Ray::between(at + direction * (0.01 * radius), point + direction * (5.0 * radius));
            sight.is_ok_and(|sight| scene.cast_drawn(&sight).is_some())
        };
        slant + (direction.dot(up) - 0.4).abs() + points.iter().filter(is_hidden).count() as f64
    };
    let best = directions.map(|direction| (fault(direction), direction)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.iter().for_each(|&(_, direction)| orbit.look(point + direction * radius, point));

    // The corners need room for their labels, and to stay clear of the legend.
    let centres = [Some(point), also.filter(|also| also.distance(point) < 4.0 * radius)].into_iter().flatten();
    let balls = centres.map(|centre| (centre, radius)).chain(points.iter().map(|&corner| (corner, 0.6 * radius)));
    let poles = |(centre, radius): (Vec3, f64)| {
        [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(move |axis| [centre - axis * radius, centre + axis * radius])
    };
    let points: Vec<Vec3> = balls.flat_map(poles).collect();
    orbit.frame_points(&points, aspect);
}

/// Shows the ray from the eye to the first finding.
pub fn whole_ray(explanation: &Explanation, orbit: &mut Orbit) {
    let (eye, target) = explanation.side_view();
    orbit.look(eye, target);
}

/// The first place that a verdict is about, and the normal there if it has one.
fn subject(explanation: &Explanation) -> Option<(Vec3, Option<Vec3>)> {
    explanation.findings.iter().find_map(|finding| match finding.verdict {
        Verdict::Missed(miss) => {
            let normal = miss.triangle.map(|it| it.corners).and_then(|[a, b, c]| (b - a).cross(c - a).normalized());
            Some((miss.point, normal))
        }
        _ => finding.hit.map(|hit| (hit.point, Some(hit.normal))),
    })
}
