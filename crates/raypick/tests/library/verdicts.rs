//! One small scene for each verdict, with figures worked out on paper.

use raypick::detective::{Explanation, Filter, Question, TieRule, Verdict};
use raypick::*;

use crate::support::*;

fn named(scene: &Scene, options: Options, pointer: Pixel) -> Explanation {
    let names = |_, id| Some(["Door", "Wheel", "Lamp"][id as usize].to_owned());
    scene.query(options).explain(&camera(), Question::at(pointer).with_names(&names))
}

/// Each finding's verdict and sentence.
fn told(scene: &Scene, pointer: Pixel) -> Vec<String> {
    lines(&named(scene, Options::new(), pointer))
}

fn lines(explanation: &Explanation) -> Vec<String> {
    explanation.findings.iter().map(|finding| format!("{}: {finding}", finding.verdict.name())).collect()
}

fn reversed(mesh: Mesh) -> Mesh {
    let triangles = (0..mesh.triangle_count()).flat_map(|triangle| mesh.triangle_vertices(triangle).unwrap());
    Mesh::new(mesh.positions().clone(), triangles.rev().collect::<Vec<_>>()).unwrap()
}

fn segment(z: f64, y: f64) -> Object {
    Lines::new([[-1.0, y, z], [1.0, y, z]], Indices::None).unwrap().into()
}

#[test]
fn the_nearest_is_picked_and_the_next_is_occluded() {
    assert_eq!(
        told(&scene_of([quad(1.0, -2.0), quad(1.0, -2.4)]), CENTER),
        ["picked: picked Door, 2 away, on triangle 0", "occluded: Wheel is hidden behind Door, 0.4 nearer"]
    );
}

#[test]
fn an_overlay_occludes_what_is_nearer() {
    let scene = scene_of([Object::new(quad(1.0, -3.0)).on_top(), quad(1.0, -2.0).into()]);
    assert_eq!(told(&scene, CENTER)[1], "occluded: Wheel is hidden behind Door, which is drawn on top");
}

#[test]
fn a_miss_gives_its_pixels_its_edge_and_its_point_on_the_plane() {
    let explanation = named(&scene_of([quad(1.0, -4.0)]), Options::new(), pixel(453, 200));
    assert_eq!(explanation.summary(), "missed Door by 3 px, past edge 1 of triangle 0");
    let Verdict::Missed(miss) = explanation.findings[0].verdict else { panic!("{explanation}") };
    let (point, weights) = miss.triangle.unwrap().on_plane.unwrap();
    assert_near(miss.point, [1.0, 0.0, -4.0], 1e-12);
    assert_near(point, [1.06, 0.0, -4.0], 1e-12);
    assert_near(weights.into(), [-0.03, 0.53, 0.5], 1e-12);
}

#[test]
fn a_miss_is_measured_in_logical_pixels_and_beyond_the_viewport() {
    let dense = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens(), Viewport::new(800, 400).with_scale(2)).unwrap();
    let mut scene = Scene::new();
    scene.insert(quad(1.0, -4.0), at(21.0, 0.0, 0.0)).unwrap();
    assert!(scene.explain(&dense, CENTER).summary().starts_with("missed object 0 by 500 px"));
}

#[derive(Debug)]
struct Away;

impl CustomShape for Away {
    fn bounds(&self) -> Aabb {
        Aabb::new([2.0, -1.0, -4.0], [3.0, 1.0, -4.0])
    }

    fn cross(&self, _ray: &Ray, _crossing: &mut dyn FnMut(f64, Vec3)) {}
}

#[test]
fn every_kind_of_geometry_is_missed_by_its_distance_on_screen() {
    let skin = Skin::new(1, &[0u16; 4], &[1.0; 4]).unwrap();
    let posed = Rig::new(quad(1.0, -4.0)).with_skin(skin).unwrap().posed(Pose::new([at(3.0, 0.0, 0.0)]).unwrap());
    let cases: [(Object, f64); 9] = [
        (posed.unwrap().into(), 100.0),
        (segment(-4.0, 0.2), 10.0),
        (Points::new([[0.6, 0.8, -4.0]]).unwrap().into(), 50.0),
        (Sprites::new([[2.0, 0.0, -4.0]], SpriteSize::Pixels([20.0, 20.0])).unwrap().into(), 90.0),
        (Shape::cuboid([1.0, -1.0, -4.0], [2.0, 1.0, -2.0]).into(), 50.0),
        // The tangent from the eye runs along (3, 0, -4).
        (Shape::sphere([3.8, 0.0, -3.4], 1.0).into(), 150.0),
        (Shape::triangle([[1.0, 0.0, -4.0], [2.0, 0.0, -4.0], [2.0, 1.0, -4.0]]).into(), 50.0),
        // The far plane cuts the floor off 100 away.
        (Shape::Plane(Plane::new([0.0, -1.0, 0.0], Vec3::Y).unwrap()).into(), 2.0),
        // It gives no triangles, so its box stands for it.
        (Shape::custom(Away).into(), 100.0),
    ];
    for (object, pixels) in cases {
        let explanation = scene_of([object.clone()]).explain(&camera(), CENTER);
        let Verdict::Missed(miss) = explanation.findings[0].verdict else { panic!("{object:?}: {explanation}") };
        assert_close(miss.pixels, pixels, 0.1);
    }
}

#[test]
fn a_culled_face_is_a_back_face() {
    let away = Object::new(reversed(quad(1.0, -2.0))).with_sides(Sides::Front);
    assert_eq!(told(&scene_of([away]), CENTER), ["back_face: Door shows a back face here, which is culled"]);
}

#[test]
fn a_mesh_wound_inside_out_is_named_and_a_view_from_inside_is_not() {
    let place = |mesh: Mesh, z| {
        let mut scene = Scene::new();
        scene.insert(mesh, at(0.1, 0.2, z)).unwrap();
        named(&scene, Options::new(), CENTER).summary()
    };
    assert!(place(reversed(cube(2.0)), -5.0).ends_with("; this mesh is wound inside out"));
    assert!(place(cube(2.0), 0.0).contains("on the back of triangle"));
    assert!(!place(cube(2.0), 0.0).contains("inside out") && !place(cube(2.0), -5.0).contains("inside out"));
}

#[test]
fn clip_planes_give_their_gaps() {
    assert_eq!(
        told(&scene_of([quad(1.0, -0.08), quad(1.0, -130.0)]), CENTER),
        [
            "near_clipped: Door is clipped, 0.02 before the near plane",
            "far_clipped: Wheel is clipped, 30 beyond the far plane"
        ]
    );
}

#[test]
fn a_solid_whose_near_side_is_clipped_is_not_called_a_back_face() {
    let mut scene = Scene::new();
    scene.insert(Object::new(cube(2.0)).with_sides(Sides::Front), at(0.1, 0.2, -1.05)).unwrap();
    assert_eq!(told(&scene, CENTER), ["near_clipped: Door is clipped, 0.05 before the near plane"]);
}

#[test]
fn a_section_gives_its_depth() {
    let mut scene = scene_of([quad(1.0, -2.0).into(), segment(-2.5, 0.01)]);
    scene.set_sections([Plane::new([0.0, 0.0, -3.0], -Vec3::Z).unwrap()]);
    assert_eq!(
        told(&scene, CENTER),
        [
            "section_clipped: Door is cut away here, 1 past a section plane",
            "section_clipped: Wheel is cut away here, 0.5 past a section plane"
        ]
    );
}

#[test]
fn behind_the_camera_wins_over_the_other_geometric_verdicts() {
    let mut scene = scene_of([Object::new(quad(1.0, 2.0)).with_sides(Sides::Back), segment(3.0, 0.0)]);
    scene.insert(Object::new(cube(1.0)).with_id(2), at(9.0, 0.0, 3.0)).unwrap();
    let explanation = named(&scene, Options::new(), CENTER);
    assert_eq!(explanation.findings.iter().filter(|found| found.verdict == Verdict::BehindCamera).count(), 3);
    assert_eq!(explanation.summary(), "Door is behind the camera");
    assert_eq!(explanation.collisions[0].hit.distance, -2.0);
}

#[test]
fn an_orthographic_camera_tells_clipped_from_behind() {
    let lens = Lens::orthographic(4.0).with_near(1.0).with_far(9.0);
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
    let explanation = scene_of([quad(1.0, 2.0), quad(1.0, -0.75)]).explain(&camera, CENTER);
    let verdicts: Vec<_> = explanation.findings.into_iter().map(|finding| finding.verdict).collect();
    assert_eq!(verdicts, [Verdict::NearClipped { gap: 0.25 }, Verdict::BehindCamera]);
}

#[test]
fn a_cut_out_gives_its_alpha() {
    let faint = Object::new(quad(1.0, -2.0)).with_cutout(Cutout::below(0.5).with_factor(0.25));
    assert_eq!(told(&scene_of([faint]), CENTER), ["cut_out: Door is cut out here: its alpha of 0.25 is below 0.5"]);
}

#[test]
fn a_hidden_object_is_hidden_and_its_collision_is_kept() {
    let explanation = named(&scene_of([Object::new(wall()).with_presence(Presence::Hidden)]), Options::new(), CENTER);
    assert_eq!(lines(&explanation), ["hidden: Door is set to hidden"]);
    assert_eq!((explanation.collisions.len(), explanation.collisions[0].hit.distance), (1, 4.0));
}

#[test]
fn each_filter_is_named() {
    for object in [wall().into(), segment(-4.0, 0.02)] {
        let scene = scene_of([object]);
        let (all, never) = (scene.iter().map(|(handle, _)| handle).collect::<Vec<_>>(), |_: &Hit| false);
        let cases = [
            (Options::new().with_layers(2), Filter::Layer),
            (Options::new().excluding(&all), Filter::Exclusion),
            (Options::new().with_filter(&never), Filter::Callback),
            (Options::new().with_range(0.0..=3.0), Filter::Range),
        ];
        for (options, by) in cases {
            assert_eq!(named(&scene, options, CENTER).findings[0].verdict, Verdict::Filtered { by });
        }
    }
}

#[test]
fn a_blocker_is_never_picked_and_occludes() {
    let scene = scene_of([Object::new(quad(1.0, -1.0)).with_presence(Presence::Blocker), wall().into()]);
    let explanation = named(&scene, Options::new(), CENTER);
    assert_eq!(explanation.findings[0].verdict, Verdict::Filtered { by: Filter::Blocker });
    assert_eq!(lines(&explanation)[1], "occluded: Wheel is hidden behind Door, 3 nearer");
}

#[test]
fn a_lost_tie_names_its_rule() {
    let scene = scene_of([wall().into(), Object::new(wall()).with_priority(1), Object::new(wall()).with_priority(1)]);
    assert_eq!(
        told(&scene, pixel(500, 200))[1..],
        [
            "lost_tie: Door is as near as Wheel, which has the higher priority",
            "lost_tie: Lamp is as near as Wheel, which was inserted first"
        ]
    );
}

#[test]
fn lines_within_the_radius_lose_to_nearer_ones_and_hide_behind_surfaces() {
    let explanation =
        named(&scene_of([segment(-4.0, 0.02), segment(-4.0, 0.06), wall().into()]), Options::new(), CENTER);
    let rules = explanation.findings.iter().filter_map(|finding| match finding.verdict {
        Verdict::LostTie { rule, .. } => Some((finding.subject.id.unwrap(), rule)),
        _ => None,
    });
    assert_eq!(rules.collect::<Vec<_>>(), [(2, TieRule::LineOrPoint), (1, TieRule::NearerOnScreen)]);
    assert_eq!(
        told(&scene_of([wall().into(), segment(-6.0, 0.03)]), CENTER)[1],
        "occluded: Wheel is hidden behind Door, 2 nearer"
    );
    assert!(told(&scene_of([segment(-0.05, 0.0)]), CENTER)[0].starts_with("near_clipped"));
}

#[test]
fn a_line_hides_a_surface_only_where_it_is_drawn() {
    let verdict = |y| named(&scene_of([segment(-2.0, y), wall().into()]), Options::new(), CENTER).findings.remove(1);
    assert!(matches!(verdict(0.04).verdict, Verdict::LostTie { rule: TieRule::LineOrPoint, .. }));
    assert_eq!(verdict(0.0).to_string(), "Wheel is hidden behind Door, 2 nearer");
}

#[test]
fn a_line_or_point_that_takes_no_part_comes_before_a_distant_miss() {
    let point = Object::from(Points::new([[0.0, 0.0, -4.0]]).unwrap());
    for mark in [segment(-4.0, 0.02), point] {
        for (mark, verdict) in [
            (mark.clone().with_presence(Presence::Hidden), Verdict::Hidden),
            (mark.with_layers(2), Verdict::Filtered { by: Filter::Layer }),
        ] {
            let scene = scene_of([mark, Shape::sphere([7.0, 0.0, -4.0], 0.5).into()]);
            let first = named(&scene, Options::new().with_layers(1), CENTER).findings.remove(0);
            assert_eq!(first.verdict, verdict);
            assert_close(first.hit.unwrap().point.z, -4.0, 1e-9);
        }
    }
}

#[test]
fn a_pointer_that_the_ui_holds_is_blocked() {
    let explanation = scene_of([wall()]).explain(&camera(), Question::at(CENTER).held_by_ui("panel"));
    assert_eq!((explanation.hit, explanation.summary().as_str()), (None, "blocked by panel"));
    assert_eq!(explanation.findings[0].verdict, Verdict::BlockedByUi { by: "panel".into() });
}

#[test]
fn a_pointer_outside_the_viewport_is_told_where_that_is() {
    let scene = scene_of([wall()]);
    let explanation = scene.explain(&camera(), pixel(900, 200));
    assert_eq!((explanation.hit, &explanation.findings[0].verdict), (None, &Verdict::OutsideViewport));
    assert!(
        explanation.summary().contains("at (900, 200), is outside the viewport, which runs from (0, 0) to (800, 400)")
    );
    assert!(scene.explain(&camera(), pixel(f64::NAN, 0)).summary().contains("outside the viewport"));
}

#[test]
fn an_id_that_was_never_registered_has_no_geometry() {
    let explanation = scene_of([wall()]).explain(&camera(), Question::at(CENTER).about_id(7));
    assert_eq!(lines(&explanation), ["no_geometry: nothing in the scene has id 7"]);
}

#[test]
fn removed_empty_and_collapsed_objects_have_no_geometry() {
    let mut scene = scene_of([Mesh::new(Vec::<[f32; 3]>::new(), Indices::None).unwrap()]);
    let collapsed = scene.insert(cube(1.0), at(0.0, 0.0, -4.0) * Matrix4::from_scale([0.0; 3])).unwrap();
    let removed = scene.insert(wall(), Matrix4::IDENTITY).unwrap();
    scene.remove(removed);
    let explanation = scene.explain(&camera(), Question::at(CENTER).about_id(0).about(collapsed).about(removed));
    assert_eq!(explanation.findings.iter().filter(|found| found.verdict == Verdict::NoGeometry).count(), 3);
    assert_eq!(explanation.findings[2].to_string(), "the object is no longer in the scene");
    assert_eq!(Scene::new().explain(&camera(), CENTER).summary(), "the scene is empty");
}

#[test]
fn the_nearest_eight_misses_are_listed_in_order() {
    let mut scene = Scene::new();
    for id in (1..=500).rev() {
        scene.insert(Object::new(quad(0.25, -4.0)).with_id(id), at(id as f64, 0.0, 0.0)).unwrap();
    }
    let ids: Vec<_> = scene.explain(&camera(), CENTER).findings.iter().filter_map(|found| found.subject.id).collect();
    assert_eq!(ids, [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn the_work_is_counted_and_an_index_cuts_it() {
    let (positions, indices) = ball(40, &mut fastrand::Rng::with_seed(1));
    let scene = manual_scene(Mesh::new(positions, indices).unwrap(), at(0.1, 0.1, -4.0));
    let scanned = scene.explain(&camera(), CENTER);
    assert!(scanned.to_string().ends_with("tested 1 box and 6240 primitives"), "{scanned}");
    scene.prepare();
    let indexed = scene.explain(&camera(), CENTER);
    assert!(indexed.primitives_tested < 100 && indexed.boxes.len() > 8, "{indexed}");
    assert_eq!(scanned.findings, indexed.findings);
}

#[test]
fn names_stay_text() {
    let names = |_, _| Some("Tür\x1b[2J".to_owned());
    let explanation = scene_of([wall()]).explain(&camera(), Question::at(CENTER).with_names(&names));
    assert!(explanation.summary().starts_with(r"picked Tür\u{1b}[2J,"));
}

#[test]
fn an_orthographic_camera_with_no_known_eye_has_nothing_behind_it() {
    let projection = Lens::orthographic(4.0).with_near(5.0).with_far(50.0).matrix(2.0, ClipSpace::VULKAN).unwrap();
    let camera = Camera::from_view_projection(projection, ClipSpace::VULKAN, Viewport::new(800, 400)).unwrap();
    let kinds: [Geometry; 2] = [quad(1.0, -3.0).into(), Points::new([[0.0, 0.0, -3.0]]).unwrap().into()];
    for geometry in kinds {
        let verdict = scene_of([geometry]).explain(&camera, CENTER).findings.remove(0).verdict;
        assert!(matches!(verdict, Verdict::NearClipped { gap } if (gap - 2.0).abs() < 1e-9), "{verdict:?}");
    }
}
