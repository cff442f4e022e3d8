//! Mistakes that the doctor does not know. It must name no cause, and its description must point to the fault.

use std::cell::Cell;

use glam_old::{DMat4, DVec2, DVec3, dvec2, dvec3};
use raypick::doctor::{Diagnosis, Outcome, TheirHit};
use raypick::{Hit, Shape};

use super::bench::{Bench, plain};

fn bulge(share: DVec2) -> DVec2 {
    share + (share - 0.5) * (share - 0.5).length_squared()
}

fn local_normal(hit: Hit, model: DMat4) -> DVec3 {
    model.transpose().transform_vector3(hit.normal.to())
}

type Case = (&'static str, fn(&Bench) -> Diagnosis);

/// Each with the words that point to it.
const CASES: &[Case] = &[
    ("x and y swapped", |b| b.shares(|share| dvec2(share.y, share.x))),
    ("sheared", |b| b.shares(|share| share + DVec2::X * 0.1 * share.y)),
    ("bent about the centre", |b| b.shares(bulge)),
    ("wrong where the pixel's x is", |b| b.shares(|share| share.min(dvec2(0.7, 1.0)))),
    ("x stuck at", |b| b.shares(|share| dvec2(0.0, share.y))),
    ("steps of about 8.0 px", |b| b.rays(|pixel| b.program.ray((pixel / 8.0).floor() * 8.0))),
    ("depends on an earlier call", |b| {
        let last = Cell::new(DVec2::ZERO);
        b.rays(|pixel| b.program.ray(last.replace(pixel)))
    }),
    ("all the camera's forward axis", |b| b.rays(|_| (b.eye(), -b.world.view.world_from_view.z_axis.truncate()))),
    ("but 2 units along them", |b| b.rays(|pixel| (b.eye() + b.program.ray(pixel).1 * 2.0, b.program.ray(pixel).1))),
    ("are unusable", |b| b.rays(|_| (b.eye(), DVec3::ZERO))),
    ("x and y swapped", |b| b.landmarks(|share| dvec2(share.y, share.x))),
    ("bent about the centre", |b| b.landmarks(bulge)),
    ("Each is off by 1", |b| b.fields(|hit, _| TheirHit::new(hit.id + 1, hit.point))),
    ("points are in view space", |b| {
        b.fields(|hit, _| {
            TheirHit::new(hit.id, b.world.view.world_from_view.inverse().transform_point3(hit.point.to()))
        })
    }),
    ("relative to the camera's position", |b| {
        b.fields(|hit, _| TheirHit::new(hit.id, hit.point.to::<DVec3, _>() - b.eye()))
    }),
    ("the object's own origin", |b| b.fields(|hit, model| TheirHit::new(hit.id, model.w_axis.truncate()))),
    ("by 0.1 along the normal", |b| b.fields(|hit, _| TheirHit::new(hit.id, hit.point + hit.normal * 0.1))),
    ("a scaling by 100", |b| b.fields(|hit, _| TheirHit::new(hit.id, hit.point * 100.0))),
    ("to (x, -z, y)", |b| b.fields(|Hit { id, point, .. }, _| TheirHit::new(id, dvec3(point.x, -point.z, point.y)))),
    ("packed into 0..1", |b| b.fields(|hit, _| plain(hit).with_normal(hit.normal * 0.5 + [0.5; 3].into()))),
    ("they are in the object's own space", |b| b.fields(|hit, model| plain(hit).with_normal(local_normal(hit, model)))),
    ("transformed as points", |b| {
        b.fields(|hit, model| plain(hit).with_normal(model.transform_point3(local_normal(hit, model).normalize())))
    }),
    ("raypick's squared", |b| b.fields(|hit, _| plain(hit).with_distance(hit.distance * hit.distance))),
    ("in the object's own units", |b| {
        let in_local = |model: DMat4, point: DVec3| model.inverse().transform_vector3(point - b.eye()).length();
        b.fields(|hit, model| plain(hit).with_distance(in_local(model, hit.point.to())))
    }),
    ("wrong where the distance is", |b| b.keeping(|hit| hit.distance < 7.0)),
    ("on triangles of odd number", |b| b.keeping(|hit| hit.primitive().unwrap() % 2 == 0)),
    ("wrong where the triangle's number is", |b| b.keeping(|hit| hit.primitive().unwrap() < 6)),
    ("boxes along the world's axes", |b| b.proxies(|bounds| Shape::cuboid(bounds.min, bounds.max))),
    ("spheres around the objects", |b| {
        b.proxies(|bounds| Shape::sphere(bounds.center(), 0.4 * bounds.size().length()))
    }),
    ("as with another pivot", |b| b.placing(|model| model * DMat4::from_translation(DVec3::Y * 0.3))),
    ("behind the nearest hit", |b| {
        b.picks(|ray| {
            b.scene.cast_all(&ray).into_iter().find(|hit| hit.front_face == (hit.primitive() < Some(6))).map(plain)
        })
    }),
    ("between the ray and the normal", |b| {
        b.picks(|ray| b.scene.cast(&ray).filter(|hit| hit.normal.dot(ray.direction()) < -0.6).map(plain))
    }),
    ("at 1.2 times the size", |b| b.placing(|model| model * DMat4::from_scale(DVec3::splat(1.2)))),
    ("without the rotation", |b| {
        b.placing(|model| {
            DMat4::from_translation(model.w_axis.truncate())
                * DMat4::from_scale(model.to_scale_rotation_translation().0)
        })
    }),
    ("steps of about 16.0 px down", |b| b.rays(|pixel| b.program.ray(pixel.with_y((pixel.y / 16.0).floor() * 16.0)))),
    ("as a cache does", |b| {
        let last = Cell::new(DVec2::INFINITY);
        b.rays(|pixel| {
            last.set(if last.get().distance(pixel) < 3.0 { last.get() } else { pixel });
            b.program.ray(last.get())
        })
    }),
    ("the nearest distance is not reset", |b| {
        let nearest = Cell::new(f64::INFINITY);
        b.picks(|ray| {
            b.scene.cast(&ray).filter(|hit| hit.distance < nearest.replace(nearest.get().min(hit.distance))).map(plain)
        })
    }),
    ("its up axis is (0, 1, 0), the world's y", |b| {
        let pose = b.world.view.world_from_view;
        b.rays(|pixel| {
            let in_view = pose.inverse().transform_vector3(b.program.ray(pixel).1);
            (b.eye(), pose.transform_vector3(in_view.with_y(0.0)) + DVec3::Y * in_view.y)
        })
    }),
    ("the least weight", |b| b.keeping(|hit| hit.triangle().unwrap().barycentric.iter().all(|&it| it > 0.03))),
    ("second corner, u, is 0.5", |b| b.keeping(|hit| hit.triangle().unwrap().barycentric[1] < 0.5)),
    ("whole triangles", |b| b.keeping(|hit| hit.primitive().unwrap() % 3 != 0)),
    ("bounding box or sphere", |b| {
        let passes = |ray: &raypick::Ray, hit: &Hit| {
            (b.scene.bounds(hit.object).unwrap().center() - ray.origin()).cross(ray.direction()).length() < 0.7
        };
        b.picks(|ray| b.scene.cast_all(&ray).into_iter().find(|hit| passes(&ray, hit)).map(plain))
    }),
    ("rounded to multiples of 0.5", |b| {
        b.fields(|hit, _| TheirHit::new(hit.id, hit.point.map(|at| (at * 2.0).round() / 2.0)))
    }),
    ("put into the world without the scale", |b| {
        b.fields(|hit, model| {
            let (_, turn, place) = model.to_scale_rotation_translation();
            TheirHit::new(hit.id, place + turn * model.inverse().transform_point3(hit.point.to()))
        })
    }),
    ("measured from the world's origin", |b| b.fields(|hit, _| plain(hit).with_distance(hit.point.length()))),
    ("a factor for each object", |b| b.fields(|hit, _| plain(hit).with_distance(hit.distance * (hit.id + 2) as f64))),
    ("in the surface, as an edge", |b| {
        b.fields(|hit, _| plain(hit).with_normal(hit.normal.cross([0.3, 0.5, 0.7].into())))
    }),
    ("scaled by (1, 1.3, 1) along its own axes", |b| {
        b.placing(|model| model * DMat4::from_scale(dvec3(1.0, 1.3, 1.0)))
    }),
    ("with the scale applied twice", |b| {
        b.placing(|model| model * DMat4::from_scale(model.to_scale_rotation_translation().0))
    }),
    ("without the scale", |b| {
        b.placing(|model| {
            let (_, turn, place) = model.to_scale_rotation_translation();
            DMat4::from_rotation_translation(turn, place)
        })
    }),
];

/// The cases that get a cause, or not the words that point to them, in the scenes of these seeds. One in every `stride`
/// is tried.
fn failures(seeds: std::ops::Range<u64>, stride: usize) -> Vec<String> {
    let mut failures = Vec::new();
    for (seed, bench) in seeds.map(|seed| (seed, Bench::new(seed))) {
        for (words, diagnose) in CASES.iter().step_by(stride) {
            let diagnosis = diagnose(&bench);
            if diagnosis.outcome != Outcome::Unexplained || !diagnosis.to_string().contains(words) {
                failures.push(format!("seed {seed}, \"{words}\": {diagnosis}"));
            }
        }
    }
    failures
}

#[test]
fn a_few_are_described_and_not_blamed_on_a_known_cause() {
    let failures = failures(0..1, 4);
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
#[ignore = "slow: ten scenes"]
fn all_are_described_and_not_blamed_on_a_known_cause() {
    let failures = failures(1..11, 1);
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_picker_that_ignores_the_far_plane_is_not_healthy() {
    let mut bench = Bench::new(1);
    bench.world.view.depths[1] = 7.0;
    let diagnosis = bench.keeping(|_| true);
    assert_eq!(diagnosis.outcome, Outcome::Unexplained, "{diagnosis}");
    assert!(diagnosis.to_string().contains("beyond the far plane"), "{diagnosis}");
}

#[test]
fn a_picker_that_culls_what_is_drawn_is_not_healthy() {
    let mut bench = Bench::new(1);
    let room = raypick::Object::new(crate::support::cube(40.0)).with_id(99);
    bench.scene.insert(room, DMat4::from_translation(bench.eye())).unwrap();
    let diagnosis = bench.keeping(|_| true);
    assert_eq!(diagnosis.outcome, Outcome::Unexplained, "{diagnosis}");
    assert!(diagnosis.to_string().contains("wrong on back faces"), "{diagnosis}");
}
