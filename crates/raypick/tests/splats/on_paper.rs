//! Cases that are worked out by hand.

use raypick::*;

use crate::worlds::*;

fn stop(scene: &Scene, ray: Ray) -> Option<(u64, Option<u32>, f64)> {
    scene.cast(&ray).map(|hit| (hit.id, hit.primitive(), hit.distance))
}

/// Discs of one opacity at these heights.
pub fn stack(heights: &[f32], opacity: f32) -> Vec<Splat> {
    heights.iter().map(|&z| disc([0.0, 0.0, z], 1.0, opacity)).collect()
}

#[test]
fn one_splat_is_hit_out_to_where_its_alpha_is_one_half() {
    // exp(-m² / 2) is one half at m = 1.1774.
    let (scene, _) = scene_of(&[&stack(&[2.0], 1.0)]);
    let hit = scene.cast(&down_at(1.177, 0.0)).unwrap();
    assert_eq!((hit.point, hit.normal, hit.front_face), (Vec3::new(1.177, 0.0, 2.0), Vec3::Z, true));
    assert_eq!(stop(&scene, down_at(1.178, 0.0)), None);
    let from_below = scene.cast(&Ray::new([0.0, -1.0, 0.0], [0.0, 1.0, 2.0]).unwrap()).unwrap();
    assert!(from_below.normal == -Vec3::Z && from_below.point.distance(Vec3::new(0.0, 0.0, 2.0)) < 1e-12);
    assert_eq!(stop(&scene, Ray::new([-5.0, 0.0, 2.0], Vec3::X).unwrap()), None, "edge on");
}

#[test]
fn faint_splats_add_up_within_an_object_and_across_objects() {
    // 1 - 0.8³ is 0.488, and 1 - 0.8⁴ is 0.590.
    let down = down_at(0.0, 0.0);
    assert_eq!(stop(&scene_of(&[&stack(&[1.0, 2.0, 3.0], 0.2)]).0, down), None);
    assert_eq!(stop(&scene_of(&[&stack(&[0.0, 4.0, 1.0, 2.0, 3.0], 0.2)]).0, down), Some((0, Some(2), 9.0)));
    let (mut scene, handles) = scene_of(&[&stack(&[4.0, 2.0], 0.2), &stack(&[3.0, 1.0], 0.2)]);
    assert_eq!(stop(&scene, down), Some((1, Some(1), 9.0)));
    for presence in [Presence::Hidden, Presence::PickOnly] {
        scene.modify(handles[0], |object| object.presence = presence).unwrap();
        assert_eq!(stop(&scene, down), None, "what is not drawn adds nothing");
    }
}

#[test]
fn the_least_alpha_and_the_cut_off_bound_what_adds_up() {
    let pile = |count, opacity| scene_of(&[&stack(&vec![0.0; count], opacity)]).0;
    assert_eq!(stop(&pile(200, 0.003_922), down_at(0.0, 0.0)), Some((0, Some(176), 10.0)));
    assert_eq!(stop(&pile(2000, 0.003_92), down_at(0.0, 0.0)), None);
    assert!(stop(&pile(100, 1.0), down_at(2.999, 0.0)).is_some());
    assert_eq!(stop(&pile(100, 1.0), down_at(3.001, 0.0)), None);
}

#[test]
fn a_surface_wins_until_the_splats_before_it_reach_one_half() {
    for (height, expected) in [(2.5, (99, None, 7.5)), (1.5, (0, Some(1), 8.0))] {
        let (mut scene, _) = scene_of(&[&stack(&[3.0, 2.0], 0.4)]);
        scene.insert(wall_at(height), Matrix4::IDENTITY).unwrap();
        assert_eq!(stop(&scene, down_at(0.0, 0.0)), Some(expected));
    }
}

#[test]
fn each_object_is_listed_once_up_to_a_blocker() {
    let (mut scene, handles) = scene_of(&[&stack(&[5.0, 4.0], 0.9), &stack(&[3.0, 2.0, 1.0], 0.4)]);
    let distances = |scene: &Scene| Vec::from_iter(scene.cast_all(&down_at(0.0, 0.0)).iter().map(|hit| hit.distance));
    assert_eq!(distances(&scene), [5.0, 8.0]);
    scene.modify(handles[0], |object| object.presence = Presence::Blocker).unwrap();
    assert_eq!(distances(&scene), [0.0; 0]);
}

#[test]
fn a_floater_takes_no_snap_and_no_near_pick() {
    let (scene, _) = scene_of(&[&[disc([0.01, 0.0, 3.0], 0.01, 0.1), disc([0.05, 0.0, 0.0], 0.01, 0.9)]]);
    let snap = scene.snap(&from_above(), MIDDLE, Snapping::new()).unwrap();
    assert_eq!((snap.kind, snap.primitive, snap.point.z), (SnapKind::Vertex, Some(1), 0.0));
    assert_eq!(scene.pick(&from_above(), MIDDLE), None);
    let near = scene.query(Options::new().with_surface_radius(8)).pick(&from_above(), MIDDLE).unwrap();
    assert!(matches!(near.detail, Detail::Splat(on) if on.index == 1), "{near:?}");
}

#[test]
fn away_from_any_centre_a_snap_is_on_the_face() {
    let snap =
        scene_of(&[&stack(&[0.0], 1.0)]).0.snap(&from_above(), Pixel::physical(450, 300), Snapping::new()).unwrap();
    assert!(snap.kind == SnapKind::Face && snap.point.distance(Vec3::new(0.5, 0.0, 0.0)) < 1e-12, "{snap:?}");
}

#[test]
fn a_visible_selection_has_floaters_but_not_what_is_hidden_or_never_drawn() {
    let list = [(3.0, 0.1), (2.0, 1e-5), (1.0, 1.0), (0.0, 1.0)].map(|(z, opacity)| disc([0.0, 0.0, z], 1.0, opacity));
    let region = Region::circle(MIDDLE, 5).unwrap();
    let select = |region| scene_of(&[&list]).0.select_primitives(&from_above(), region).remove(0).indices;
    assert_eq!(select(&region), [0, 2]);
    assert_eq!(select(&region.clone().with_depth(Depth::Through)), [0, 2, 3]);
}

#[test]
fn splats_that_are_not_finite_are_passed_over() {
    let good = disc([0.0; 3], 1.0, 0.9);
    let above = Splat { center: [0.0, 0.0, 1.0], ..good };
    let mut list = vec![Splat { rotation: [0.0; 4], ..good }];
    for bad in [f32::NAN, f32::INFINITY, f32::MAX].repeat(6) {
        list.extend([Splat { center: [0.0, bad, 1.0], ..good }, Splat { scales: [1.0, bad, 1.0], ..above }]);
        list.push(Splat { opacity: f32::NAN, ..above });
    }
    let (scene, handles) = scene_of(&[&list]);
    for _scanned_then_indexed in 0..2 {
        assert_eq!(stop(&scene, down_at(0.0, 0.0)), Some((0, Some(0), 10.0)));
        assert_eq!(scene.closest_point([0.0, 0.0, 1.0]).unwrap().primitive(), Some(0));
        scene.prepare();
    }
    assert!(scene.bounds(handles[0]).unwrap().size().length() < 11.0);
    let (scene, _) = scene_of(&[&list[1..], &[]]);
    scene.prepare();
    assert_eq!(scene.explain(&from_above(), MIDDLE).hit, None);
}

#[test]
fn a_trainers_raw_values_are_refused() {
    let refusal = |scale: f32, opacities: Vec<f32>| {
        Splats::new(vec![[0.0_f32; 3]], [[scale; 3]], [[0.0, 0.0, 0.0, 1.0]], opacities).unwrap_err().to_string()
    };
    assert!(refusal(-4.6, vec![0.5]).contains("take its `exp`"));
    assert!(refusal(0.01, vec![8.0]).contains("take its sigmoid"));
    assert!(refusal(0.01, vec![0.5; 2]).contains("expected 1 opacities, found 2"));
}

#[test]
fn splats_can_be_moved_and_flattened() {
    let (mut scene, handles) = scene_of(&[&stack(&[1.0, 2.0], 0.4)]);
    scene.set_positions(handles[0], [[0.0, 0.0, 6.0], [0.0, 0.0, 5.0]]).unwrap();
    assert_eq!(stop(&scene, down_at(0.0, 0.0)), Some((0, Some(1), 5.0)));
    assert!(scene.set_positions_at(handles[0], [0], [[0.0; 3]]).unwrap_err().to_string().contains("all at once"));
    scene.set_transform(handles[0], Matrix4::from_scale([1.0, 1.0, 0.0])).unwrap();
    assert_eq!(stop(&scene, down_at(0.0, 0.0)), Some((0, Some(1), 10.0)));
}

#[test]
fn hovering_earns_an_index_and_one_pick_does_not() {
    let (cloud, mut scene) = (splats(&stack(&Vec::from_iter((0..6000).map(|z| z as f32 * -0.01)), 0.1)), Scene::new());
    scene.set_indexing(Indexing::Slices);
    scene.insert(cloud.clone(), Matrix4::IDENTITY).unwrap();
    // 0.9⁶ is 0.53, and 0.9⁷ is 0.48.
    let hover = || assert_eq!(scene.pick(&from_above(), MIDDLE).unwrap().primitive(), Some(6));
    hover();
    assert!(!cloud.is_indexed());
    (0..100).for_each(|_| hover());
    assert!(cloud.is_indexed());
}
