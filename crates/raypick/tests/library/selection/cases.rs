//! Selections whose answers can be worked out on paper.

use raypick::{Angle, Camera, Coverage, Cutout, Cycle, Depth, Faces, Hit, Indices, Lens, Lines, Matrix4, Mesh, Object};
use raypick::{
    Options, Pixel, Plane, Points, Presence, Region, Scene, Shape, Sides, SpriteSize, Sprites, Vec3, Viewport,
};

use super::{ids, lasso, parts, rectangle};
use crate::support::{CENTER, at, camera, cube, lens, pixel, quad, scene_of, wall};

const NONE: [u64; 0] = [];

fn contained(corners: [i32; 4]) -> Region {
    rectangle(corners).with_coverage(Coverage::Contained)
}

#[test]
fn a_hidden_object_is_selected_only_through() {
    let scene = scene_of([quad(1.0, -2.0), quad(1.0, -4.0)]);
    for corners in [[250, 50, 550, 350], [550, 350, 250, 50], [250, 350, 550, 50], [550, 50, 250, 350]] {
        assert_eq!(ids(&scene, &rectangle(corners)), [vec![0], vec![0, 1]]);
    }
}

#[test]
fn repeated_clicks_cycle_and_a_click_elsewhere_starts_again() {
    let (mut scene, mut cycle) = (scene_of([quad(1.0, -2.0), quad(1.0, -4.0), quad(1.0, -6.0)]), Cycle::new());
    let mut click = |scene: &Scene, pixel| cycle.click(scene, &camera(), pixel).map(|hit| (hit.id, hit.object));
    let clicks = [CENTER; 4].map(|pixel| click(&scene, pixel).unwrap());
    assert_eq!(clicks.map(|(id, _)| id), [0, 1, 2, 0]);
    scene.remove(clicks[1].1);
    let later = [pixel(401, 201), pixel(401, 201), pixel(410, 200), pixel(0, 0), CENTER];
    assert_eq!(later.map(|pixel| click(&scene, pixel).map(|(id, _)| id)), [Some(2), Some(0), Some(0), None, Some(0)]);
}

#[test]
fn a_cycle_starts_again_once_the_view_has_changed() {
    let (scene, mut cycle) = (scene_of([quad(9.0, -2.0), quad(9.0, -4.0), quad(9.0, -6.0)]), Cycle::new());
    let mut click = |eye: [f64; 3], target: [f64; 3]| {
        let camera = Camera::look_at(eye, target, Vec3::Y, crate::support::lens(), Viewport::new(800, 400));
        cycle.click(&scene, &camera.unwrap(), CENTER).unwrap().id
    };
    assert_eq!(click([0.0; 3], [0.0, 0.0, -2.0]), 0);
    assert_eq!(click([0.001, 0.0, 0.0], [0.001, 0.0, -2.0]), 1, "a jitter of a tenth of a pixel");
    assert_eq!(click([1.0, 0.0, 0.0], [1.0, 0.0, -2.0]), 0, "a pan");
    assert_eq!(click([2.0, 0.0, 0.0], [1.0, 0.0, -2.0]), 0, "an orbit about the point that was clicked");
}

#[test]
fn a_solid_has_one_turn_in_a_cycle() {
    let (scene, mut cycle) = (scene_of([-3.0, -9.0].map(|z| Shape::sphere([0.0, 0.0, z], 1.0))), Cycle::new());
    assert_eq!([(); 3].map(|()| cycle.click(&scene, &camera(), CENTER).unwrap().distance), [2.0, 8.0, 2.0]);
}

#[test]
fn a_region_of_any_size_inside_one_triangle_selects_it() {
    let scene = scene_of([wall()]);
    let circle = |radius| Region::circle(pixel(600.2, 300.2), radius).unwrap();
    let lassos = [lasso(&[[600, 300]]), lasso(&[[600, 300], [620, 300]]), lasso(&[[600, 300], [650, 310], [610, 340]])];
    let rectangles = [[600, 300, 600, 300], [600, 300, 700, 300], [600, 300, 620, 320]].map(rectangle);
    for region in rectangles.into_iter().chain(lassos).chain([0.0, 0.1, 20.0].map(circle)) {
        assert_eq!(ids(&scene, &region), [[0], [0]], "{region:?}");
        for depth in [Depth::Visible, Depth::Through] {
            assert_eq!(parts(scene.select_primitives(&camera(), &region.clone().with_depth(depth))), [(0, 0)]);
        }
        assert_eq!(ids(&scene, &region.with_coverage(Coverage::Contained)), [NONE; 2]);
    }
    assert_eq!(ids(&scene, &rectangle([400, 200, 400, 200])), [[0], [0]], "on the diagonal");
}

#[test]
fn an_outline_belongs_to_its_region() {
    let scene = scene_of([quad(1.0, -2.0)]);
    assert_eq!(ids(&scene, &contained([300, 100, 500, 300])), [[0], [0]]);
    let square = lasso(&[[300, 100], [500, 100], [500, 300], [300, 300]]);
    assert_eq!(ids(&scene, &square.with_coverage(Coverage::Contained)), [[0], [0]]);
    assert_eq!(ids(&scene, &contained([301, 100, 500, 300])), [NONE; 2]);
    assert_eq!(ids(&scene, &rectangle([500, 100, 600, 300])), [vec![], vec![0]]);
}

#[test]
fn a_lasso_keeps_what_it_circles_twice_and_not_what_lies_in_a_notch_or_hole() {
    let scene = scene_of([quad(1.0, -2.0)]);
    let ring =
        |half: i32| [[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]].map(|[x, y]| [400 + x * half, 200 + y * half]);
    let backward = |half| ring(half).into_iter().rev().collect::<Vec<_>>();
    let select = |path: &[[i32; 2]], coverage| ids(&scene, &lasso(path).with_coverage(coverage));
    assert_eq!(select(&[ring(150), ring(20)].concat(), Coverage::Contained), [[0], [0]]);
    assert_eq!(select(&[ring(150).to_vec(), backward(20)].concat(), Coverage::Contained), [NONE; 2]);
    assert_eq!(select(&[ring(150).to_vec(), backward(120)].concat(), Coverage::Touching), [NONE; 2]);
    let notched = [[250, 50], [390, 50], [400, 150], [410, 50], [550, 50], [550, 350], [250, 350]];
    assert_eq!(select(&notched, Coverage::Contained), [NONE; 2]);
}

#[test]
fn what_is_behind_the_eye_is_not_mirrored_into_view() {
    let floor = |y| Mesh::new([[-9.0, y, 9.0], [9.0, y, 9.0], [0.0, y, -9.0]], Indices::None).unwrap();
    let scene = scene_of([floor(-1.0), quad(1.0, 2.0)]);
    assert_eq!(ids(&scene, &rectangle([0, 0, 800, 215])), [NONE; 2]);
    assert_eq!(ids(&scene, &rectangle([0, 390, 10, 400])), [[0], [0]]);
    assert_eq!(ids(&scene, &contained([0, 0, 800, 400])), [NONE; 2]);

    let no_near_plane = Lens::perspective(Angle::degrees(90.0));
    let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, no_near_plane, Viewport::new(800, 400)).unwrap();
    let (just_below, above) = (scene_of([floor(-1e-6)]), rectangle([0, 0, 800, 190]).with_depth(Depth::Through));
    assert_eq!(just_below.select(&camera, &above), []);
}

#[test]
fn a_surface_through_the_eye_is_selected_through_wherever_it_is_picked() {
    let lens = Lens::perspective(Angle::degrees(90.0));
    let bare = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400)).unwrap();
    let floors: [Object; 4] = [
        Mesh::new([[-9.0, 0.0, 9.0], [9.0, 0.0, 9.0], [0.0, 0.0, -9.0]], Indices::None).unwrap().into(),
        Shape::Plane(Plane::new(Vec3::ZERO, Vec3::Y).unwrap()).into(),
        Shape::quad([0.0, 0.0, -1.0], Vec3::X * 3.0, Vec3::Z * -3.0).into(),
        Shape::disc([0.5, 0.0, -1.0], Vec3::Y, 3.0).into(),
    ];
    for floor in floors {
        let scene = scene_of([floor.clone()]);
        let counts = |options: Options, camera: &Camera| {
            let below = |depth| rectangle([100, 250, 300, 300]).with_depth(depth);
            [Depth::Visible, Depth::Through].map(|depth| scene.query(options).select(camera, &below(depth)).len())
        };
        let both = Options::new().with_faces(Faces::Both);
        assert_eq!(counts(both, &bare), [1, 1], "{floor:?}");
        // A near plane, a range or a filter takes the eye away.
        let others = [(both, camera()), (both.with_range(1..=9), bare), (both.with_filter(&|_| false), bare)];
        assert_eq!(others.map(|(options, camera)| counts(options, &camera)), [[0, 0]; 3], "{floor:?}");
    }
}

#[test]
fn contained_counts_hidden_and_off_screen_parts_but_not_cut_ones() {
    let mut scene = scene_of([quad(3.0, -2.0)]);
    assert_eq!(ids(&scene, &contained([0, 0, 800, 400])), [NONE; 2]);
    assert_eq!(ids(&scene, &contained([0, -200, 800, 600])), [[0], [0]]);
    scene.set_sections([Plane::new(Vec3::ZERO, Vec3::X).unwrap()]);
    assert_eq!(ids(&scene, &contained([390, -200, 800, 600])), [[0], [0]]);
    assert_eq!(ids(&scene, &rectangle([0, 0, 390, 400])), [NONE; 2]);
}

#[test]
fn selection_obeys_the_rules_of_a_pick() {
    let region = rectangle([380, 180, 420, 220]);
    let front = || Object::new(quad(1.0, -2.0));
    for (object, visible, through) in [
        (front().with_presence(Presence::Hidden), vec![1], vec![1]),
        (front().with_presence(Presence::Blocker), vec![], vec![1]),
        (front().with_presence(Presence::PickOnly), vec![0, 1], vec![0, 1]),
        (Object::new(quad(1.0, -6.0)).with_presence(Presence::PickOnly), vec![1], vec![0, 1]),
        (Object::new(quad(9.0, -6.0)).on_top(), vec![0], vec![0, 1]),
        (front().with_sides(Sides::Back), vec![1], vec![1]),
        (front().with_layers(2), vec![1], vec![1]),
        (front().with_cutout(Cutout::below(0.5).with_factor(0.0)), vec![1], vec![0, 1]),
    ] {
        let scene = scene_of([object.clone(), wall().into()]);
        assert_eq!(ids(scene.query(Options::new().with_layers(1)), &region), [visible, through], "{object:?}");
    }
    let scene = scene_of([front().with_sides(Sides::Back), wall().into()]);
    let both = Options::new().with_faces(Faces::Both);
    assert_eq!(ids(scene.query(both), &region), [vec![0], vec![0, 1]]);
    assert_eq!(ids(scene.query(both.with_filter(&|hit: &Hit| hit.id != 0)), &region), [[1], [1]]);
    assert_eq!(ids(scene.query(both.with_range(3.0..=9.0)), &region), [[1], [1]]);
}

#[test]
fn a_range_is_a_distance_and_not_a_depth() {
    // The wall is 5 away on a circle of 150 pixels around the middle.
    let scene = scene_of([wall()]);
    let near = scene.query(Options::new().with_range(0.0..=5.0));
    assert_eq!(ids(near, &rectangle([548, 190, 600, 210])), [[0], [0]]);
    assert_eq!(ids(near, &rectangle([552, 190, 600, 210])), [NONE; 2]);
    let circle = |radius| Region::circle(CENTER, radius).unwrap().with_coverage(Coverage::Contained);
    assert_eq!([149, 151].map(|radius| ids(near, &circle(radius))[1].len()), [0, 1]);
}

#[test]
fn a_cap_selects_its_object() {
    let slab = [(Vec3::Z * -3.0, -Vec3::Z), (Vec3::Z * -5.0, Vec3::Z)].map(|(at, to)| Plane::new(at, to).unwrap());
    let mut scene = Scene::new();
    scene.insert(Object::new(cube(4.0)).with_sides(Sides::Front).with_caps(), at(0.0, 0.0, -4.0)).unwrap();
    for planes in [&slab[..1], &slab] {
        scene.set_sections(planes.to_vec());
        assert_eq!(ids(&scene, &rectangle([390, 190, 410, 210])), [[0], [0]]);
        assert_eq!(ids(&scene, &rectangle([500, 190, 800, 210])), [[0], [0]]);
    }
}

#[test]
fn shapes_are_selected_by_their_outline() {
    // The sphere's outline is a circle of 150 pixels around the middle, and the ground ends 2 pixels below that.
    let sphere = scene_of([Shape::sphere([0.0, 0.0, -5.0], 3.0)]);
    let count = |center: Pixel, radius: f64, coverage| {
        ids(&sphere, &Region::circle(center, radius).unwrap().with_coverage(coverage))[1].len()
    };
    assert_eq!([149.9, 150.1].map(|radius| count(CENTER, radius, Coverage::Contained)), [0, 1]);
    assert_eq!([99.9, 100.1].map(|radius| count(pixel(600, 350), radius, Coverage::Touching)), [0, 1]);
    let ground = scene_of([Shape::Plane(Plane::new(-Vec3::Y, Vec3::Y).unwrap())]);
    assert_eq!(ids(&ground, &rectangle([0, 0, 800, 201])), [NONE; 2]);
    assert_eq!(ids(&ground, &rectangle([0, 0, 5, 204])), [[0], [0]]);
    assert_eq!(ids(&ground, &contained([0, 0, 800, 400])), [NONE; 2]);
}

#[test]
fn lines_and_points_are_hidden_by_surfaces_and_hide_nothing() {
    // The square covers x from 300 to 500. The points are at x = 400, 400 and 600, and the segments end at 450 and 600.
    let points = Points::new([[0.0, 0.0, -2.0], [0.0, 0.0, -4.0], [4.0, 0.0, -4.0]]).unwrap();
    let lines = Lines::strip([[0.0, 1.0, -4.0], [1.0, 1.0, -4.0], [4.0, 1.0, -4.0]], Indices::None).unwrap();
    let scene = scene_of([Object::new(quad(1.0, -2.0)), points.into(), lines.into()]);
    let select = |region: Region| parts(scene.select_primitives(&camera(), &region));
    assert_eq!(select(rectangle([390, 140, 610, 210])), [(0, 0), (0, 1), (1, 0), (1, 2), (2, 1)]);
    assert_eq!(select(contained([390, 140, 590, 210]).with_depth(Depth::Through)), [(1, 0), (1, 1), (2, 0)]);
    assert_eq!(ids(&scene, &rectangle([460, 140, 490, 160])), [vec![0], vec![0, 2]]);
    assert_eq!(ids(&scene, &rectangle([520, 152, 598, 210])), [NONE; 2], "no pick radius");
    assert_eq!(parts(scene.select_vertices(&camera(), &rectangle([390, 140, 610, 210]))), [(1, 0), (1, 2), (2, 2)]);
}

#[test]
fn a_sprite_is_selected_by_its_rectangle() {
    let sprites = Sprites::new([[0.0, 0.0, -2.0], [8.0, 0.0, -8.0]], SpriteSize::Pixels([40.0, 20.0])).unwrap();
    let scene = scene_of([Object::new(sprites), wall().into()]);
    assert_eq!(ids(&scene, &rectangle([417, 207, 430, 230])), [[0, 1], [0, 1]]);
    assert_eq!(ids(&scene, &rectangle([421, 190, 430, 230])), [[1], [1]]);
    assert_eq!(ids(&scene, &rectangle([615, 190, 630, 230])), [vec![1], vec![0, 1]]);
    let select = |corners| parts(scene.select_primitives(&camera(), &contained(corners)));
    assert_eq!((select([379, 189, 421, 211]), select([381, 189, 421, 211])), (vec![(0, 0)], vec![]));
}

#[test]
fn objects_that_share_an_id_are_contained_together() {
    let mut scene = Scene::new();
    for (id, x) in [(7, 0.0), (7, 4.0), (3, 0.0)] {
        scene.insert(Object::new(quad(1.0, -4.0)).with_id(id), at(x, 0.0, 0.0)).unwrap();
    }
    let select = |right| scene.select_ids(&camera(), &contained([340, 140, right, 260]).with_depth(Depth::Through));
    assert_eq!((select(500), select(700)), (vec![3], vec![3, 7]));
}

#[test]
fn display_scale_panels_and_map_coordinates_change_nothing() {
    let far = Vec3::new(6.4e6, 0.0, 1e7);
    let mut scene = Scene::new();
    scene.insert(quad(1.0, -2.0), Matrix4::from_translation(far)).unwrap();
    let viewport = Viewport::new(800, 400).with_scale(2.0).shown_in(Pixel::logical(20, 10), Pixel::logical(420, 210));
    let camera = Camera::look_at(far, far - Vec3::Z, Vec3::Y, lens(), viewport).unwrap();
    for depth in [Depth::Visible, Depth::Through] {
        let from = |x: f64| Region::rectangle(Pixel::logical(x, 100), pixel(800, 240)).unwrap().with_depth(depth);
        assert_eq!([269.6, 270.1].map(|x| scene.select(&camera, &from(x)).len()), [1, 0]);
    }
}

#[test]
fn an_object_scaled_to_nothing_is_not_selected_and_a_broken_triangle_harms_no_other() {
    let corners = [[0.0, 0.0, -2.0], [1.0, 0.0, -2.0], [0.0, 1.0, -2.0], [f32::NAN, 0.0, -2.0]];
    let mut scene = scene_of([Mesh::new(corners, [0, 1, 3, 0, 1, 2]).unwrap()]);
    scene.insert(Object::new(cube(1.0)).with_id(1), at(0.0, 0.0, -1.0) * Matrix4::from_scale([0.0; 3])).unwrap();
    assert_eq!(ids(&scene, &contained([0, 0, 800, 400])), [[0], [0]]);
    assert_eq!(
        parts(scene.select_primitives(&camera(), &rectangle([0, 0, 800, 400]).with_depth(Depth::Through))),
        [(0, 1)]
    );
}

#[test]
fn a_region_that_makes_no_sense_is_refused() {
    let message = |region: raypick::Result<Region>| region.unwrap_err().to_string();
    assert!(message(Region::rectangle(CENTER, pixel(f64::NAN, 0))).contains("the rectangle's corner"));
    assert!(message(Region::circle(CENTER, -1)).contains("the circle's radius"));
    assert!(message(Region::lasso(Vec::<Pixel>::new())).contains("has no points"));
}

#[test]
fn a_region_is_drawn_as_its_frustum() {
    let drawing = rectangle([400, 100, 600, 200]).draw(&camera(), 4.0);
    let reaches = |corner: [f64; 3]| drawing.segments.iter().any(|line| line.ends[0].distance(corner.into()) < 1e-9);
    assert!(drawing.segments.len() == 12 && reaches([4.0, 2.0, -4.0]) && reaches([0.1, 0.05, -0.1]));
}

#[test]
fn a_post_that_is_seen_end_on_is_selected_by_its_top() {
    let post = Lines::new([[0.0, 0.0, -3.0], [0.0, 0.0, -19.0]], Indices::None).unwrap();
    assert_eq!(ids(&scene_of([Object::new(post), wall().into()]), &rectangle([380, 180, 420, 220])), [[0, 1]; 2]);
}

#[test]
fn a_label_is_selected_where_it_is_drawn_and_not_where_it_is_anchored() {
    let label = Sprites::new([[0.0, 0.0, -4.0]], SpriteSize::Pixels([60.0, 20.0])).unwrap().with_anchor([-0.5, 0.5]);
    let scene = scene_of([label]);
    let found = [390, 440].map(|x| parts(scene.select_primitives(&camera(), &rectangle([x, 190, x + 20, 210]))));
    assert_eq!(found, [vec![], vec![(0, 0)]]);
}

#[test]
fn a_line_that_leaves_a_lasso_through_its_corners_is_not_contained() {
    // It runs from x = 200 to 600 at y = 200, across a notch from 250 to 300.
    let scene = scene_of([Lines::new([[-4.0, 0.0, -4.0], [4.0, 0.0, -4.0]], Indices::None).unwrap().with_width(0)]);
    for (depth, expected) in [(250, vec![]), (200, vec![0])] {
        let notch = [[250, 100], [250, 200], [250, depth], [300, depth], [300, 200], [300, 100]];
        let path = [&[[100, 100]], &notch[..], &[[700, 100], [700, 300], [100, 300]]].concat();
        assert_eq!(ids(&scene, &lasso(&path).with_coverage(Coverage::Contained))[1], expected);
    }
}
