//! Every other query agrees with `pick`, among meshes, lines and points.

use std::collections::BTreeSet;

use raypick::detective::Verdict;
use raypick::*;

use crate::worlds::*;

/// With a triangle, a line and some points among the splats, and in some a section.
pub fn mixed(seed: u64) -> World {
    let mut world = World::new(seed);
    let points = Vec::from_iter((0..3).map(|_| world.point()));
    let kinds: [Geometry; 3] = [
        Mesh::new(points.clone(), Indices::None).unwrap().into(),
        Lines::new(vec![world.point(), world.point()], Indices::None).unwrap().into(),
        Points::new(vec![world.point(), world.point()]).unwrap().into(),
    ];
    for (geometry, id) in kinds.into_iter().zip(10..).take(seed as usize % 4) {
        world.scene.insert(Object::new(geometry).with_id(id), Matrix4::IDENTITY).unwrap();
    }
    let plane = Plane::new(world.point(), direction(&mut world.random)).unwrap();
    world.scene.set_sections((seed % 5 == 2).then_some(plane));
    world.scene.set_indexing(Indexing::Slices);
    world
}

fn all_pixels() -> impl Iterator<Item = [u32; 2]> {
    (0..SIZE[1]).flat_map(|row| (0..SIZE[0]).map(move |column| [column, row]))
}

#[test]
fn an_image_has_the_pick_of_each_pixel() {
    for World { scene, camera, .. } in (0..12).map(mixed) {
        let (image, query) = (scene.image(&camera).unwrap(), scene.query(Options::new().with_radius(0)));
        for pixel in all_pixels() {
            assert_eq!(image.hit(pixel), query.pick(&camera, image.center(pixel)), "{pixel:?}");
        }
        assert!(all_pixels().any(|pixel| image.get(pixel).is_some_and(|it| it.id < 10)));
    }
}

#[test]
fn batches_and_lists_of_hits_start_with_the_cast() {
    for mut world in (0..12).map(mixed) {
        let pixels = [(); 100].map(|()| world.pixel());
        let (rays, query) = (pixels.map(|pixel| world.camera.ray(pixel).unwrap()), world.scene.query(Options::new()));
        let (nearest, all) = (rays.map(|ray| query.cast(&ray)), rays.map(|ray| query.cast_all(&ray)));
        assert_eq!(all.each_ref().map(|hits| hits.first().copied()), nearest);
        assert_eq!(query.cast_batch(&rays), nearest);
        assert_eq!(query.cast_all_batch(&rays), all);
        assert_eq!(query.hits_anything_batch(&rays), nearest.map(|hit| hit.is_some()));
    }
}

#[test]
fn an_explanation_accounts_for_the_pick() {
    let mut explained = 0;
    for mut world in (0..24).map(mixed) {
        for pixel in [(); 12].map(|()| world.pixel()) {
            let explanation = world.scene.explain(&world.camera, pixel);
            assert_eq!(explanation.hit, world.scene.pick(&world.camera, pixel));
            let picked = explanation.findings.iter().filter(|finding| finding.verdict == Verdict::Picked);
            assert_eq!(Vec::from_iter(picked.map(|finding| finding.hit.unwrap())), Vec::from_iter(explanation.hit));
            let Some(hit) = explanation.hit.filter(|hit| hit.id < 10) else { continue };
            let (last, nearer) = explanation.findings[0].splats.split_last().unwrap();
            assert_eq!((last.object, Some(last.index), last.distance), (hit.object, hit.primitive(), hit.distance));
            assert!(last.accumulated >= 0.5 && nearer.iter().all(|it| it.accumulated < 0.5));
            explained += 1;
        }
    }
    assert!(explained > 30, "{explained}");
}

/// Each splat that can be drawn, with its centre in the world.
fn centers(world: &World) -> impl Iterator<Item = ((u64, u32), Vec3)> {
    world.objects.iter().zip(0..).flat_map(|((list, matrix), id)| {
        let drawn = list.iter().zip(0..).filter(|(splat, _)| splat.opacity >= 1.0 / 255.0);
        drawn.map(move |(splat, index)| ((id, index), Vec3::of(splat.in_world(*matrix).0)))
    })
}

fn listed(selected: Vec<Selected>) -> BTreeSet<(u64, u32)> {
    selected.iter().flat_map(|it| it.indices.iter().map(|&index| (it.id, index))).collect()
}

#[test]
fn selecting_through_takes_the_centres_in_a_region() {
    let region = Region::rectangle(Pixel::physical(8, 5), Pixel::physical(30, 22)).unwrap().with_depth(Depth::Through);
    for world in (0..12).map(World::new) {
        let is_in = |center: Vec3| {
            let Some([x, y]) = world.camera.project(center).map(|at| at.physical) else { return false };
            let ray = world.camera.ray(Pixel::physical(x, y)).unwrap();
            let is_in_range = ray.range().contains(&(center - ray.origin()).dot(ray.direction()));
            is_in_range && (8.0..30.0).contains(&x) && (5.0..22.0).contains(&y)
        };
        let expected = BTreeSet::from_iter(centers(&world).filter(|&(_, center)| is_in(center)).map(|(it, _)| it));
        for _scanned_then_indexed in 0..2 {
            assert_eq!(listed(world.scene.select_primitives(&world.camera, &region)), expected);
            assert_eq!(listed(world.scene.select_vertices(&world.camera, &region)), expected);
            world.scene.prepare();
        }
    }
}

#[test]
fn selecting_what_is_visible_takes_every_splat_that_a_pixel_picks() {
    let region = Region::rectangle(Pixel::physical(0, 0), Pixel::physical(SIZE[0], SIZE[1])).unwrap();
    for World { scene, camera, .. } in (0..6).map(World::new) {
        scene.prepare();
        let image = scene.image(&camera).unwrap();
        let picked = all_pixels().filter_map(|pixel| image.get(pixel)).map(|it| (it.id, it.primitive.unwrap()));
        assert!(listed(scene.select_primitives(&camera, &region)).is_superset(&picked.collect()));
    }
}

#[test]
fn a_snap_takes_the_nearest_centre_that_a_pick_would_land_on() {
    let mut snapped = 0;
    for mut world in (0..12).map(World::new) {
        let pixels = [(); 8].map(|()| world.pixel());
        let (World { scene, camera, .. }, snapping) = (&world, Snapping::new().with_radius(3));
        scene.prepare();
        let on_surface = Vec::from_iter(centers(&world).filter_map(|(splat, center)| {
            let at = camera.project(center)?;
            (scene.pick(camera, at.pixel())?.point.distance(center) < 1e-6).then_some((splat, at.physical))
        }));
        for pixel in pixels {
            let [x, y] = camera.viewport().physical(pixel);
            let gaps = on_surface.iter().map(|&(splat, at)| (splat, (at[0] - x).hypot(at[1] - y)));
            let nearest = gaps.filter(|&(_, gap)| gap <= 3.0).min_by(|a, b| a.1.total_cmp(&b.1));
            let snap = scene.snap(camera, pixel, snapping).filter(|snap| snap.kind == SnapKind::Vertex);
            assert_eq!(snap.map(|snap| (snap.id, snap.primitive.unwrap())), nearest.map(|(splat, _)| splat));
            snapped += usize::from(snap.is_some());
        }
    }
    assert!(snapped > 20, "{snapped}");
}

#[test]
fn the_closest_point_is_a_centre() {
    for mut world in (0..12).map(World::new) {
        let point = world.point();
        let (splat, _) = centers(&world).min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))).unwrap();
        for _scanned_then_indexed in 0..2 {
            let hit = world.scene.closest_point(point).unwrap();
            assert!(matches!(hit.detail, Detail::Splat(on) if (hit.id, on.index) == splat), "{hit:?}");
            assert!(!world.scene.contains(point));
            world.scene.prepare();
        }
    }
}
