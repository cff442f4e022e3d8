//! The playground's stories, a pick's working, and the view from the side.

use egui::{Key, Pos2, Rect, Shape, vec2};
use egui_kittest::kittest::Queryable as _;
use raypick::Vec3;
use raypick::doctor::Mistake::{PlaneOffsetSign, TransformTwice};
use raypick::draw::Color;

use super::detective::middle_click;
use super::driver::Driver;

const SKY_CUBE: usize = 1;

/// On the front of the cube at the origin, in the triangle (-1, -1), (1, -1), (1, 1), with weights 1/4, 1/4 and 1/2.
const ON_CORAL: [f64; 3] = [0.5, 0.0, 1.0];

/// The playground in a window of the size that the viewer opens with.
fn playground() -> Driver {
    let mut driver = Driver::playground();
    driver.harness.set_size(vec2(1280.0, 800.0));
    driver.settle();
    driver
}

/// Whether the picture has about this colour within two pixels of a point.
fn is_drawn(driver: &Driver, point: [f64; 3], color: Color) -> bool {
    let (picture, at) = (driver.app().picture().unwrap(), driver.on_screen(point));
    let [left, top] = driver.app().camera().unwrap().viewport().corner();
    let [x, y] = [at.x - left as f32, at.y - top as f32].map(|at| at as u32);
    let mut pixels = (x - 2..=x + 2).flat_map(|x| (y - 2..=y + 2).map(move |y| (x, y))).map(|(x, y)| picture.at(x, y));
    pixels.any(|pixel| (0..3).all(|channel| pixel[channel].abs_diff(color.0[channel]) < 20))
}

/// The texts that are on one line of the right panel with this one, from left to right.
fn line_of(driver: &Driver, text: &str) -> Vec<String> {
    let in_panel: Vec<_> = texts(driver).into_iter().filter(|(_, place)| place.left() > 1044.0).collect();
    let (_, place) = in_panel.iter().find(|(other, _)| other == text).unwrap_or_else(|| panic!("{text}: {in_panel:?}"));
    assert!(place.bottom() < 775.0, "{text} is below the panel's end");
    let beside = in_panel.iter().filter(|(_, other)| other.y_range().contains(place.center().y));
    beside.map(|(text, _)| text.clone()).collect()
}

/// All text that the last frame painted, and where.
fn texts(driver: &Driver) -> Vec<(String, Rect)> {
    let shapes = driver.harness.output().shapes.iter().map(|clipped| &clipped.shape);
    let texts = shapes.filter_map(|shape| if let Shape::Text(text) = shape { Some(text) } else { None });
    texts.map(|text| (text.galley.text().to_owned(), text.visual_bounding_rect())).collect()
}

fn freeze(driver: &mut Driver, point: [f64; 3]) {
    let at = driver.on_screen(point);
    middle_click(driver, at);
}

#[test]
#[ignore = "needs a GPU"]
fn a_doubled_transform_has_its_ghost_where_the_wrong_picker_finds_the_cube() {
    let mut driver = playground();
    assert!(!is_drawn(&driver, [0.0; 3], Color::WHITE));
    driver.choose("Doubled transform");
    assert_eq!(driver.app().diagnosis().unwrap().mistakes(), [TransformTwice]);
    assert!(is_drawn(&driver, [0.0; 3], Color::WHITE) && driver.shows("a ghost: where the wrong picker has a cube"));

    // Sky is at c = (3.6, -0.25, -1.4), turned by R, -25 degrees about y. Its ghost is at c + R c, turned by -50.
    let (ghost, corner) = ([7.454, -0.5, -1.147], [7.362, 0.25, -0.091]);
    assert!(is_drawn(&driver, corner, Color::rgb(80, 160, 250)) && is_drawn(&driver, ghost, Color::MAGENTA));
    driver.move_to(driver.on_screen(ghost));
    driver.settle();
    assert_eq!(driver.app().hovered(), Some(SKY_CUBE));
    assert_eq!(line_of(&driver, "Sky cube"), ["Nothing", "Sky cube"]);

    driver.choose("Mend it");
    assert!(!is_drawn(&driver, [0.0; 3], Color::WHITE) && !is_drawn(&driver, corner, Color::rgb(80, 160, 250)));
}

/// The centre p of Sky's right face, with normal n, is mirrored to p - 2 (n·p) n.
#[test]
#[ignore = "needs a GPU"]
fn a_flipped_sign_mirrors_a_face_in_the_origin_after_any_doubled_transform() {
    let mut driver = playground();
    driver.choose("Flipped sign");
    assert_eq!(driver.app().diagnosis().unwrap().mistakes(), [PlaneOffsetSign]);
    // n = (0.906, 0, 0.423), and p = (4.280, -0.25, -1.083).
    assert!(is_drawn(&driver, [-1.921, -0.25, -3.975], Color::MAGENTA));
    assert!(texts(&driver).iter().any(|(text, _)| text == "the mirror"));
    assert!(driver.harness.get_by_label_contains("offset has the wrong sign").rect().bottom() < 775.0);
    assert!(!driver.shows("the normal differs"));
    driver.unfold("What it measured");
    assert!(driver.shows("the normal differs"));

    driver.choose("Both");
    assert_eq!(driver.app().diagnosis().unwrap().mistakes(), [TransformTwice, PlaneOffsetSign]);
    // n = (0.643, 0, 0.766), and p = (7.936, -0.5, -0.573).
    assert!(is_drawn(&driver, [1.942, -0.5, -7.716], Color::MAGENTA));
}

#[test]
#[ignore = "needs a GPU"]
fn a_frozen_pick_keeps_its_working_and_the_wrong_pickers_follows_the_mistakes() {
    let mut driver = playground();
    freeze(&mut driver, ON_CORAL);
    driver.move_to(driver.over(SKY_CUBE));
    driver.settle();
    assert_eq!(line_of(&driver, "Point"), ["Point", "0.5,  0,  1"]);
    assert_eq!(line_of(&driver, "Weights"), ["Weights", "0.25,  0.25,  0.5"]);
    // The eye is 13.5 from the origin, at a yaw of 0.55 and a pitch of 0.42.
    assert_eq!(line_of(&driver, "Ray origin"), ["Ray origin", "6.443,  5.505,  10.509"]);
    assert_eq!(line_of(&driver, "Distance"), ["Distance", "12.492"]);
    assert!(driver.shows("the ray") && driver.shows("the hit: its normal") && !driver.shows("the nearest miss"));

    // The cube's back face lands on its front.
    driver.choose("Flipped sign");
    assert_eq!(line_of(&driver, "0, 0, 1"), ["0, 0, 1", "0, 0, -1"]);
    assert_eq!(line_of(&driver, "-1"), ["-1", "1"]);
    assert_eq!(line_of(&driver, "12.492"), ["12.492"; 2]);
    assert_eq!(line_of(&driver, "0.5, 0, 1"), ["0.5, 0, 1"; 2]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_working_shows_the_step_at_which_the_wrong_picker_goes_astray() {
    let mut driver = playground();
    let [left, top] = driver.app().camera().unwrap().viewport().corner();
    let [width, height] = driver.app().camera().unwrap().viewport().size();
    middle_click(&mut driver, Pos2::new((left + 0.5 * width) as f32, (top + 0.55 * height) as f32));
    driver.choose("Mistakes");
    driver.unfold("In the pixel");
    driver.harness.get_by_label("Y not flipped").click();
    driver.settle();
    driver.key(Key::Escape);
    assert_eq!(line_of(&driver, "0, -0.1"), ["0, -0.1", "0, 0.1"]);
}

#[test]
#[ignore = "needs a GPU"]
fn from_the_side_the_hit_is_large_and_each_label_is_clear_and_beside_its_point() {
    let mut driver = playground();
    driver.choose("Both");
    freeze(&mut driver, ON_CORAL);
    driver.choose("Look from the side");
    let (camera, ray) = (*driver.app().camera().unwrap(), driver.app().frozen().unwrap().ray.unwrap());
    assert!(camera.forward().dot(ray.direction()) < 0.6);
    let corners = [[-1.0, -1.0, 1.0], [1.0, -1.0, 1.0], [1.0, 1.0, 1.0]].map(|corner| driver.on_screen(corner));
    assert!(Rect::from_points(&corners).height() > 150.0, "{corners:?}");

    let view = Rect::from_x_y_ranges(236.0..=1044.0, 28.0..=775.0);
    let texts: Vec<_> = texts(&driver).into_iter().filter(|(_, place)| view.contains_rect(*place)).collect();
    for (index, (text, place)) in texts.iter().enumerate() {
        assert!(!texts[..index].iter().any(|(_, other)| other.intersects(*place)), "{text}");
    }
    // An arrow is 0.09 of the hit's distance long.
    let arrow = Vec3::Z * (0.09 * ray.origin().distance(Vec3::of(ON_CORAL)));
    let tips = [arrow, -arrow].map(|arrow| driver.on_screen(Vec3::of(ON_CORAL) + arrow));
    for (label, point) in [("Coral cube: picked", tips[0]), ("wrong picker's normal", tips[1]), ("0.50", corners[2])] {
        let (_, place) = texts.iter().find(|(text, _)| text == label).unwrap();
        assert!(place.distance_to_pos(point) < 30.0, "{label}");
    }

    driver.choose("Whole ray");
    assert!(view.contains(driver.on_screen(ray.origin())) && driver.shows("what the camera saw"));
}
