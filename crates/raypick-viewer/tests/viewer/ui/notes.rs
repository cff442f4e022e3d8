//! Pins and measurements: how they follow their surfaces, and how they are kept.

use std::fs;
use std::path::Path;

use egui::{Key, Modifiers, vec2};
use raypick::Vec3;
use raypick_viewer::Figure;

use super::driver::{Driver, SKY};
use super::files::{SAIL, close};
use super::panels::triangles;

/// The sail, with these points clicked in the tool of this key.
fn sail_with(key: Key, points: &[[f64; 3]]) -> Driver {
    let mut driver = Driver::with_files(&[("sail.obj", SAIL)]);
    driver.key(key);
    points.iter().for_each(|&point| driver.click(driver.on_screen(point)));
    driver
}

const CORNERS: [[f64; 3]; 3] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];

#[test]
#[ignore = "needs a GPU"]
fn several_measurements_stand_at_once_and_follow_a_typed_transform() {
    let mut driver = sail_with(Key::M, &CORNERS[1..]);
    for key in [Key::N, Key::K] {
        driver.key(key);
        CORNERS.into_iter().for_each(|corner| driver.click(driver.on_screen(corner)));
    }
    // The circle through (±1, -1) and (0, 1) has its centre at (0, -1/4), and the angle's tangent is 2.
    driver.chord(Modifiers::COMMAND, Key::E);
    driver.key(Key::Enter);
    let expected = "name,x,y,z,kind,object,length,dx,dy,dz,degrees,radius,diameter\n\
                    D1,1,-1,0,distance,Sail,2.236068,-1,2,0,,,\n\
                    A1,1,-1,0,angle,Sail,,,,,63.434949,,\n\
                    C1,0,-0.25,0,circle,Sail,,,,,,1.25,2.5\n";
    assert_eq!(fs::read_to_string(driver.folder.path().join("sail-pins.csv")).unwrap(), expected);

    let mut driver = driver.at_full_size();
    driver.choose("Sail");
    for (field, text) in [("Scale", "2"), ("Rotation", "0 0 90"), ("Position", "(10, 0, 0.5)")] {
        driver.type_in(field, text);
    }
    let [Figure::Distance([from, to]), Figure::Angle { degrees, .. }, Figure::Circle { centre, radius, .. }] =
        driver.figures()[..]
    else {
        panic!("{:?}", driver.figures())
    };
    for (found, expected) in [(from, [12.0, 2.0, 0.5]), (to, [8.0, 0.0, 0.5]), (centre, [10.5, 0.0, 0.5])] {
        assert!(found.distance(expected.into()) < 1e-12, "{found} is not {expected:?}");
    }
    assert!((radius - 2.5).abs() < 1e-12 && (degrees - 2f64.atan().to_degrees()).abs() < 1e-12);
}

#[test]
#[ignore = "needs a GPU"]
fn a_point_twice_or_three_in_line_make_no_measurement() {
    let mut driver = sail_with(Key::K, &[CORNERS[0], CORNERS[0], CORNERS[1], [0.3, -1.0, 0.0]]);
    assert_eq!(driver.figures(), []);
    driver.click(driver.on_screen(CORNERS[2]));
    assert!(matches!(driver.figures()[..], [Figure::Circle { radius: 1.25, .. }]));
}

#[test]
#[ignore = "needs a GPU"]
fn a_pin_follows_a_clip() {
    let mut driver = Driver::with_files(&[("slide.gltf", &triangles(vec![serde_json::json!({"mesh": 0})]))]);
    driver.key(Key::P);
    driver.click(driver.on_screen(CORNERS[2]));
    let seconds = driver.play_a_while();
    assert!(driver.figures()[0].point().distance(Vec3::new(4.0 * seconds, 1.0, 0.0)) < 1e-9);
}

#[test]
#[ignore = "needs a GPU and ../shared"]
fn a_pin_stays_on_a_skin() {
    let fox = crate::oracle::shared_models::models().into_iter().find(|path| path.ends_with("Fox.glb")).unwrap();
    let mut driver = Driver::start(vec![fox], 1.0).at_full_size();
    driver.key(Key::Num9);
    driver.key(Key::P);
    driver.hold(Modifiers::COMMAND);
    // On the head, which the first clip turns.
    let at = driver.on_screen([0.0, 60.0, 48.0]);
    driver.click(at);
    driver.hold(Modifiers::NONE);
    let scene = driver.app().document().scene();
    let hit = scene.pick(driver.app().camera().unwrap(), raypick::Pixel::logical(at.x, at.y)).unwrap();
    assert!(driver.figures()[0].point().distance(hit.point) < 1e-4);

    driver.play_a_while();
    // The same weights in the same triangle, as the library skins it.
    let (scene, on) = (driver.app().document().scene(), hit.triangle().unwrap());
    let raypick::Geometry::Posed(posed) = &scene.get(hit.object).unwrap().geometry else { panic!("it has no skin") };
    let corners = posed.triangle(on.index as usize).unwrap();
    let local = corners.into_iter().zip(on.barycentric).fold(Vec3::ZERO, |sum, (corner, weight)| sum + corner * weight);
    let expected = scene.transform(hit.object).unwrap().transform_point(local);
    assert!(expected.distance(hit.point) > 1.0 && driver.figures()[0].point().distance(expected) < 1e-3);
}

#[test]
#[ignore = "needs a GPU"]
fn adding_naming_deleting_and_clearing_are_undone_in_their_turn() {
    let mut driver = sail_with(Key::P, &CORNERS);
    driver.type_in("P1", "Tack");
    driver.choose("Delete P2");
    driver.choose("Clear");
    let mut after = |key| {
        driver.chord(Modifiers::COMMAND, key);
        driver.app().document().figures().map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([Key::Z; 4].map(&mut after), ["Tack P3", "Tack P2 P3", "P1 P2 P3", "P1 P2"]);
    assert_eq!([Key::Y; 2].map(&mut after), ["P1 P2 P3", "Tack P2 P3"]);
}

#[test]
#[ignore = "needs a GPU"]
fn unsaved_pins_are_asked_about_and_saved_after_the_moves() {
    let mut driver = sail_with(Key::P, &CORNERS[..1]);
    assert!(!close(&mut driver) && driver.shows("Save your pins?"));
    driver.choose("Cancel");
    driver.chord(Modifiers::COMMAND, Key::S);
    driver.enter_path(Path::new("marks"));
    let path = driver.folder.path().join("marks.csv");
    assert!(driver.shows("Saved marks.csv") && fs::read_to_string(&path).unwrap().contains("P1,-1,-1,0,pin"));

    driver.type_in("P1", "=1+1");
    driver.key(Key::W);
    driver.drag(driver.on_screen([0.0; 3]), vec2(30.0, 0.0));
    assert!(!close(&mut driver) && driver.shows("Save your moves and pins?"));
    driver.choose("Save");
    driver.key(Key::Enter);
    assert!(driver.folder.path().join("sail-moved.glb").exists() && close(&mut driver));
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains("\n'=1+1,") && !text.contains("-1,-1,0"), "{text}");
}

#[test]
#[ignore = "needs a GPU"]
fn an_exit_that_cannot_ask_keeps_unsaved_pins_in_a_new_file() {
    let mut driver = sail_with(Key::P, &CORNERS[2..]);
    let [taken, free] = ["sail-pins.csv", "sail-pins.rescued.csv"].map(|name| driver.folder.path().join(name));
    fs::write(&taken, "precious").unwrap();
    assert!(driver.exit().unwrap().ends_with("sail-pins.rescued.csv"));
    assert!(fs::read_to_string(free).unwrap().contains("P1,0,1,0,pin") && fs::read(taken).unwrap() == b"precious");

    driver.move_to(SKY);
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(driver.exit(), None);
}
