//! Freezing picks, and the Mistakes menu.

use egui::accesskit::Role;
use egui::{Key, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable as _;
use raypick::doctor::Mistake::{self, *};

use super::driver::{Driver, SKY};

const CORAL: usize = 0;
const SKY_CUBE: usize = 1;

pub fn middle_click(driver: &mut Driver, at: Pos2) {
    driver.press(PointerButton::Middle, at);
    driver.release(PointerButton::Middle, at);
}

/// How many pixels of the view have about this colour.
pub fn count(driver: &Driver, color: raypick::draw::Color) -> usize {
    let near = |pixel: &&[u8; 3]| (0..3).all(|channel| pixel[channel].abs_diff(color.0[channel]) < 12);
    driver.app().picture().unwrap().pixels.iter().filter(near).count()
}

fn tick(driver: &mut Driver, caption: &str) {
    driver.harness.get_by_role_and_label(Role::CheckBox, caption).click();
    driver.harness.step();
    driver.harness.step();
    driver.settle();
}

#[test]
#[ignore = "needs a GPU"]
fn a_middle_click_freezes_a_pick_that_stays_while_the_view_moves() {
    let mut driver = Driver::playground();
    let at = driver.over(CORAL);
    middle_click(&mut driver, at);
    let frozen = driver.app().frozen().unwrap().clone();
    assert!(driver.shows("picked Coral cube") && !driver.shows("missed") && driver.selection().is_empty());
    driver.unfold("8 far misses");
    assert!(driver.shows("missed Sky cube by"));

    driver.drag_with(PointerButton::Secondary, &[SKY, SKY + vec2(40.0, 0.0), SKY + vec2(90.0, 10.0)]);
    driver.drag_with(PointerButton::Middle, &[SKY, SKY + vec2(10.0, 0.0), SKY + vec2(20.0, 0.0)]);
    assert_ne!(driver.app().camera(), Some(&frozen.camera));
    assert_eq!(driver.app().frozen().unwrap().ray, frozen.ray);

    driver.choose("Look from the side");
    let ray = count(&driver, raypick::draw::Color::YELLOW);
    assert!(ray > 100, "{ray}");
    driver.choose("Clear");
    assert!(driver.app().frozen().is_none() && count(&driver, raypick::draw::Color::YELLOW) < ray / 4);
}

#[test]
#[ignore = "needs a GPU"]
fn a_key_freezes_and_choosing_a_verdict_highlights_its_object() {
    let mut driver = Driver::playground();
    driver.move_to(driver.over(SKY_CUBE));
    driver.key(Key::D);
    assert_eq!(driver.app().frozen().unwrap().hit.unwrap().id, SKY_CUBE as u64);
    let before = count(&driver, raypick::draw::Color::YELLOW);
    driver.harness.get_by_label_contains("picked Sky cube").click();
    driver.settle();
    assert!(count(&driver, raypick::draw::Color::YELLOW) > before + 100);

    driver.move_to(driver.row("Lime cube"));
    driver.key(Key::D);
    assert!(driver.shows("blocked by the viewer's own controls"));
    driver.key(Key::Escape);
    assert!(driver.app().frozen().is_none());
}

#[test]
#[ignore = "needs a GPU"]
fn two_mistakes_hide_each_other_at_the_origin_and_the_doctor_names_both() {
    let mut driver = Driver::playground();
    driver.choose("Mistakes");
    assert!(driver.harness.query_all_by_role(Role::CheckBox).next().is_none());
    driver.unfold("In the cubes");
    ["Transform applied twice", "Plane offset's sign"].into_iter().for_each(|caption| tick(&mut driver, caption));
    assert!(driver.shows("In the cubes (2)"));
    driver.key(Key::Escape);
    assert_eq!(driver.app().diagnosis().unwrap().mistakes(), [TransformTwice, PlaneOffsetSign]);
    assert!(driver.shows("a plane's offset has the wrong sign"));

    driver.click(driver.over(CORAL));
    assert_eq!(driver.selection(), [CORAL]);
    driver.click(driver.over(SKY_CUBE));
    assert!(driver.app().hovered() != Some(SKY_CUBE) && driver.selection() != [SKY_CUBE]);

    let at = driver.over(CORAL) + vec2(-8.0, 8.0);
    middle_click(&mut driver, at);
    assert!(driver.shows("The wrong picker found Coral cube."));
    driver.choose("Look from the side");
    assert!(count(&driver, raypick::draw::Color::MAGENTA) > 30);

    driver.choose("Whole ray");
    driver.choose("Mistakes");
    driver.choose("Mend them all");
    driver.move_to(driver.over(SKY_CUBE));
    assert_eq!((driver.app().hovered(), driver.app().diagnosis()), (Some(SKY_CUBE), None));
}

#[test]
#[ignore = "needs a GPU"]
fn the_doctor_names_each_mistake_of_the_menu() {
    let menu: [(&str, Mistake); 20] = [
        ("Corner left out", CornerLeftOut),
        ("Corner taken off twice", CornerTakenOffTwice),
        ("Logical for physical", LogicalForPhysical),
        ("Physical for logical", PhysicalForLogical),
        ("Y not flipped", FlippedY),
        ("Stale aspect ratio", StaleAspect),
        ("Wrong field of view", WrongFov),
        ("Degrees for radians", DegreesForRadians),
        ("Depth reversed", WrongDepthConvention),
        ("Stale pose", StalePose),
        ("Pose not inverted", PoseNotInverted),
        ("Projection transposed", Transposed),
        ("Matrices in the wrong order", WrongOrder),
        ("No divide by w", NoDivideByW),
        ("Transform applied twice", TransformTwice),
        ("Transform left out", TransformLeftOut),
        ("Plane offset's sign", PlaneOffsetSign),
        ("Reversed winding", ReversedWinding),
        ("f32 far from the origin", F32FarFromOrigin),
        ("Eye rays in orthographic", PerspectiveOnOrthographic),
    ];
    let (mut driver, mut wrong) = (Driver::playground(), Vec::new());
    driver.choose("Mistakes");
    for (caption, mistake) in menu {
        match mistake {
            CornerLeftOut => driver.unfold("In the pixel"),
            StaleAspect | PerspectiveOnOrthographic => driver.unfold("In the camera"),
            TransformTwice => driver.unfold("In the cubes"),
            _ => {}
        }
        tick(&mut driver, caption);
        let diagnosis = driver.app().diagnosis().unwrap();
        wrong.extend((diagnosis.mistakes() != [mistake]).then(|| format!("{caption}: {diagnosis}")));
        tick(&mut driver, caption);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
