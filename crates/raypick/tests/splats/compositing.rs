//! Picks, held to a compositing of every splat. That projects each covariance to an ellipse, as a renderer does, and so shares
//! no formula with the library.

use glam::{DMat2, DMat3, DMat4, DQuat, DVec2, DVec3};
use raypick::*;

use crate::worlds::*;

/// The first of some layers, each with its depth and its alpha, that takes the opacity to one half.
fn composite<T>(mut layers: Vec<(f64, f64, T)>) -> Option<(f64, T)> {
    layers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut opacity = 0.0;
    layers.into_iter().find_map(|(depth, alpha, layer)| {
        opacity += (1.0 - opacity) * alpha;
        (opacity >= 0.5).then_some((depth, layer))
    })
}

/// The alpha of an ellipse with this covariance, at an offset from its centre.
fn alpha_at(covariance: DMat2, offset: DVec2, opacity: f32) -> Option<f64> {
    let squared = offset.dot(covariance.inverse() * offset);
    Some(f64::from(opacity) * (-0.5 * squared).exp()).filter(|&alpha| squared <= 9.0 && alpha >= 1.0 / 255.0)
}

/// The distance, the object's id and the splat at which a ray stops, among those whose peaks `counts` takes.
fn expected(world: &World, ray: &Ray, counts: impl Fn(u64, u32, Vec3) -> bool) -> Option<(f64, (u64, u32))> {
    let (origin, ahead): (DVec3, DVec3) = (ray.origin().to(), ray.direction().to());
    let (right, up) = ahead.any_orthonormal_pair();
    let (view, mut layers) = (DMat3::from_cols(right, up, ahead).transpose(), Vec::new());
    for ((list, world_from_local), id) in world.objects.iter().zip(0..) {
        for (splat, index) in list.iter().zip(0..) {
            let (center, covariance) = splat.in_world(DMat4::from_translation(-origin) * *world_from_local);
            let (center, covariance) = (view * center, view * covariance * view.transpose());
            let (ellipse, offset) = (DMat2::from_mat3(covariance), -center.truncate());
            // The mean depth of the Gaussian, given the two coordinates across the ray.
            let depth = center.z + covariance.z_axis.truncate().dot(ellipse.inverse() * offset);
            let is_there = ray.range().contains(&depth) && counts(id, index, ray.at(depth));
            layers.extend(
                alpha_at(ellipse, offset, splat.opacity).filter(|_| is_there).map(|it| (depth, it, (id, index))),
            );
        }
    }
    composite(layers)
}

#[track_caller]
fn assert_same(hit: Option<Hit>, expected: Option<(f64, (u64, u32))>) {
    assert_eq!(hit.map(|hit| (hit.id, hit.primitive().unwrap())), expected.map(|(_, splat)| splat));
    hit.zip(expected).inspect(|(hit, (depth, _))| assert!((hit.distance - depth).abs() < 1e-6, "{hit:?}, {depth}"));
}

#[test]
fn a_pick_is_where_all_objects_together_reach_one_half_with_or_without_an_index() {
    let (mut hits, mut misses) = (0, 0);
    for mut world in (0..30).map(World::new) {
        let pixels = [(); 30].map(|()| world.pixel());
        let scanned = pixels.map(|pixel| world.scene.pick(&world.camera, pixel));
        world.scene.prepare();
        for (pixel, hit) in pixels.into_iter().zip(scanned) {
            assert_same(hit, expected(&world, &world.camera.ray(pixel).unwrap(), |_, _, _| true));
            assert_eq!(world.scene.pick(&world.camera, pixel), hit);
            *if hit.is_some() { &mut hits } else { &mut misses } += 1;
        }
    }
    assert!(hits > 200 && misses > 200, "{hits} hits, {misses} misses");
}

#[test]
fn what_a_section_a_range_a_filter_or_an_exclusion_removes_adds_no_opacity() {
    let mut changed = 0;
    for mut world in (0..30).map(World::new) {
        let plane = Plane::new(world.point(), direction(&mut world.random)).unwrap();
        let excluded = Vec::from_iter(world.scene.iter().filter(|(_, it)| it.id == 2).map(|(handle, _)| handle));
        let filter = |hit: &Hit| !hit.primitive().unwrap().is_multiple_of(5);
        let options = Options::new().with_filter(&filter).excluding(&excluded).with_range(0.4..=4.5);
        world.scene.set_sections([plane]);
        world.scene.prepare();
        for pixel in [(); 100].map(|()| world.pixel()) {
            let ray = world.camera.ray(pixel).unwrap();
            let counts =
                |id, index: u32, peak| id != 2 && !index.is_multiple_of(5) && plane.signed_distance(peak) >= 0.0;
            let ruled = expected(&world, &ray.with_range(0.4..=4.5).unwrap(), counts);
            assert_same(world.scene.query(options).pick(&world.camera, pixel), ruled);
            changed += usize::from(ruled.is_some() && ruled != expected(&world, &ray, |_, _, _| true));
        }
    }
    assert!(changed > 30, "{changed}");
}

/// A ball of flat splats, in a haze of floaters.
fn ball_in_haze() -> Vec<Splat> {
    let mut random = fastrand::Rng::with_seed(1);
    Vec::from_iter((0..2000).map(|index| {
        let outward = direction(&mut random);
        let rotation = DQuat::from_rotation_arc(DVec3::Z, outward).as_quat().to_array();
        let (radius, opacity) = if index % 10 == 0 { (1.0 + random.f64(), 0.05) } else { (1.0, 0.8) };
        Splat { center: (outward * radius).as_vec3().into(), scales: [0.07, 0.06, 0.003], rotation, opacity }
    }))
}

/// The usual rasteriser linearises the projection at each centre, adds 0.3 px² to each ellipse, and sorts by the centres.
#[test]
fn on_a_surface_a_pick_is_within_a_splat_of_what_a_rasteriser_draws() {
    let (list, eye, mut random) = (ball_in_haze(), DVec3::new(0.0, 0.0, 4.0), fastrand::Rng::with_seed(2));
    let (lens, focal) = (Lens::perspective(Angle::degrees(90.0)), 500.0);
    let camera = Camera::look_at(eye, Vec3::ZERO, Vec3::Y, lens, Viewport::new(1000, 1000)).unwrap();
    let ellipses = Vec::from_iter(list.iter().map(|splat| {
        let (center, covariance) = splat.in_world(DMat4::from_translation(-eye));
        let (gain, slope) = (focal / -center.z, center.truncate() / -center.z);
        let jacobian = DMat3::from_cols(DVec3::X, DVec3::Y, slope.extend(0.0)) * gain;
        let ellipse = DMat2::from_mat3(jacobian * covariance * jacobian.transpose()) + DMat2::IDENTITY * 0.3;
        (-center.z, slope * focal, ellipse, splat)
    }));
    let (scene, mut hits, mut differ) = (scene_of(&[&list]).0, 0, 0);
    for _ in 0..400 {
        let at = DVec2::new(random.f64() - 0.5, random.f64() - 0.5) * 320.0;
        let layers = ellipses.iter().filter_map(|&(depth, center, ellipse, splat)| {
            Some((depth, alpha_at(ellipse, at - center, splat.opacity)?, splat))
        });
        match (scene.pick(&camera, Pixel::physical(500.0 + at.x, 500.0 - at.y)), composite(layers.collect())) {
            (Some(hit), Some((_, drawn))) if hit.point.distance(Vec3::of(drawn.center)) < 4.0 * 0.07 => hits += 1,
            (None, None) => {}
            _ => differ += 1,
        }
    }
    assert!(hits > 180 && differ <= 8, "{hits} hits, {differ} differ");
}
