//! Selection against brute force, over random scenes, cameras and regions.

use std::collections::BTreeSet;

use fastrand::Rng;
use raypick::{Coverage, Depth, Pixel, Region, Vec3};

use super::brute_force::{Area, SIZE, World};
use super::parts;

type Parts = BTreeSet<(u64, u32)>;

/// Runs `check` on many cases. It returns how many things it expected, so that empty cases cannot pass for a test.
fn for_random_cases(seeds: u64, check: impl Fn(&World, &Area, Region, &str) -> usize) {
    let expected = (0..seeds).map(|seed| {
        let random = &mut Rng::with_seed(seed);
        let world = World::random(random);
        let (area, region) = Area::random(random, &world.camera);
        check(&world, &area, region, &format!("seed {seed}"))
    });
    assert!(expected.sum::<usize>() > 10 * seeds as usize);
}

/// What a point's own ray says, or else what was found, if an outline allows that.
fn is_visible(world: &World, id: u64, corners: &[Vec3], point: Vec3, was_found: bool) -> bool {
    let is_clear = world.is_clear(point);
    if is_clear != was_found && world.may_differ(id, corners, point) { was_found } else { is_clear }
}

/// Compares objects and triangles, touching and contained, with those that should touch.
fn check_coverages(world: &World, area: &Area, region: Region, [objects, triangles]: [&Parts; 2], case: &str) {
    let outside = world.triangles().filter(|(_, corners, _)| !area.contains(&world.unclipped(corners)));
    let outside: Parts = outside.map(|(part, ..)| part).collect();
    for (coverage, refused) in [(Coverage::Touching, &Parts::new()), (Coverage::Contained, &outside)] {
        let region = region.clone().with_coverage(coverage);
        let ids = |parts: &Parts| parts.iter().map(|part| part.0).collect::<BTreeSet<_>>();
        let found = world.scene.select(&world.camera, &region);
        let found: Vec<_> = found.iter().map(|&handle| world.scene.get(handle).unwrap().id).collect();
        assert_eq!(found, Vec::from_iter(&ids(objects) - &ids(refused)), "{case}, {coverage:?}");
        let found = parts(world.scene.select_primitives(&world.camera, &region));
        assert_eq!(found, Vec::from_iter(triangles - refused), "{case}, {coverage:?}");
    }
}

#[test]
fn through_agrees_with_clipping_every_triangle() {
    for_random_cases(400, |world, area, region, case| {
        let touching =
            world.triangles().filter(|(_, corners, culled)| !culled && area.touches(&world.in_view(corners)));
        let touching: Parts = touching.map(|(part, ..)| part).collect();
        check_coverages(world, area, region.with_depth(Depth::Through), [&touching; 2], case);
        touching.len()
    });
}

#[test]
fn visible_agrees_with_one_pick_per_pixel() {
    for_random_cases(120, |world, area, region, case| {
        let centres = (0..SIZE[0] * SIZE[1]).map(|n| [n % SIZE[0], n / SIZE[0]].map(|whole| f64::from(whole) + 0.5));
        let hits =
            centres.filter(|&at| area.holds(at)).filter_map(|at| world.scene.pick(&world.camera, Pixel::Physical(at)));
        let winners: Parts = hits.map(|hit| (hit.id, hit.primitive().unwrap())).collect();
        let found: Parts = parts(world.scene.select_primitives(&world.camera, &region)).into_iter().collect();
        let by_centroid = world.triangles().filter(|&(part, corners @ [a, b, c], culled)| {
            let centroid = (a + b + c) / 3.0;
            !culled
                && !winners.contains(&part)
                && area.touches(&world.in_view(&[centroid]))
                && is_visible(world, part.0, &corners, centroid, found.contains(&part))
        });
        let triangles = &winners | &by_centroid.map(|(part, ..)| part).collect();
        check_coverages(world, area, region, [&winners, &triangles], case);
        triangles.len()
    });
}

#[test]
fn vertices_agree_with_projecting_each_and_testing_its_ray() {
    for_random_cases(100, |world, area, region, case| {
        let mut inside = std::collections::BTreeMap::new();
        for ((id, index), corners, _) in world.triangles().filter(|(.., culled)| !culled) {
            let vertices = world.objects[id as usize].0.triangle_vertices(index as usize).unwrap();
            let held = vertices.into_iter().zip(corners).filter(|(_, at)| area.touches(&world.in_view(&[*at])));
            inside.extend(held.map(|(vertex, at)| ((id, vertex), at)));
        }
        for depth in [Depth::Through, Depth::Visible] {
            let found = parts(world.scene.select_vertices(&world.camera, &region.clone().with_depth(depth)));
            let expected = inside.iter().filter(|&(part, &at)| {
                depth == Depth::Through || is_visible(world, part.0, &[at], at, found.contains(part))
            });
            assert_eq!(found, expected.map(|(&part, _)| part).collect::<Vec<_>>(), "{case}, {depth:?}");
        }
        inside.len()
    });
}
