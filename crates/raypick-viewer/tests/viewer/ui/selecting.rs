//! Regions, the gizmo, snapping, measuring and cycling.

use egui::{Key, Modifiers, PointerButton, Pos2, vec2};
use raypick::Vec3;

use super::driver::{Driver, SKY};

const FRONT: usize = 0;
const BEHIND: usize = 1;
const ASIDE: usize = 2;

/// Three squares that face +z. From where the viewer starts, the first hides the second.
fn squares() -> Driver {
    let square = |name: &str, [x, y, z]: [f64; 3], half: f64| {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let corners = corners.map(|[u, v]| format!("v {} {} {z}\n", x + u * half, y + v * half)).concat();
        format!("o {name}\n{corners}usemtl a\nf -4 -3 -2\nusemtl b\nf -4 -2 -1\n")
    };
    let text = [
        square("Front", [0.0; 3], 1.0),
        square("Behind", [0.0, 0.0, -0.25], 0.5),
        square("Aside", [4.0, 0.0, 0.0], 1.0),
    ];
    Driver::with_files(&[("squares.obj", &text.concat())])
}

fn sweep(driver: &mut Driver, modifiers: Modifiers, from: [f64; 3], to: [f64; 3]) -> Vec<usize> {
    driver.hold(modifiers);
    let (from, to) = (driver.on_screen(from), driver.on_screen(to));
    driver.drag(from, to - from);
    driver.selection()
}

/// A point on the gizmo's arrow or knob, this many of its hundred pixels out from `pivot`.
pub fn on_gizmo(driver: &Driver, pivot: Vec3, direction: Vec3, pixels: f64) -> Pos2 {
    driver.on_screen(pivot + direction * pixels * driver.app().camera().unwrap().pixel_size_at(pivot))
}

#[test]
#[ignore = "needs a GPU"]
fn a_box_takes_what_is_seen_adds_subtracts_and_sees_through_with_x_ray() {
    let mut driver = squares();
    driver.key(Key::B);
    let (left, right) = ([[-0.8, 0.8, 0.0], [0.8, -0.8, 0.0]], [[4.5, -0.5, 0.0], [3.5, 0.5, 0.0]]);
    assert_eq!(sweep(&mut driver, Modifiers::NONE, left[0], left[1]), [FRONT]);
    assert_eq!(sweep(&mut driver, Modifiers::SHIFT, right[0], right[1]), [FRONT, ASIDE]);
    assert_eq!(sweep(&mut driver, Modifiers::COMMAND, left[0], left[1]), [ASIDE]);
    driver.choose("X-ray");
    assert_eq!(sweep(&mut driver, Modifiers::NONE, left[0], left[1]), [FRONT, BEHIND]);
    assert_eq!(driver.place(FRONT), Vec3::ZERO);
}

#[test]
#[ignore = "needs a GPU"]
fn a_lasso_leaves_out_what_lies_in_its_hollow() {
    let mut driver = squares();
    driver.choose("Lasso");
    // A hook that holds a corner of one square, and reaches round the other.
    let hook = [[0.8, 0.8], [0.8, 1.5], [5.6, 1.5], [5.6, -1.0], [5.3, -1.0], [5.3, 1.3], [1.3, 1.3], [1.3, 0.8]];
    driver.drag_with(PointerButton::Primary, &hook.map(|[x, y]| driver.on_screen([x, y, 0.0])));
    assert_eq!(driver.selection(), [FRONT]);
}

#[test]
#[ignore = "needs a GPU"]
fn repeated_clicks_cycle_through_what_lies_behind() {
    let mut driver = squares();
    let at = driver.on_screen([0.0; 3]);
    for expected in [FRONT, BEHIND, FRONT, BEHIND] {
        driver.click(at);
        assert_eq!(driver.selection(), [expected]);
    }
    driver.click(at);
    driver.click(SKY);
    driver.click(at);
    assert_eq!(driver.selection(), [FRONT]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_gizmo_moves_turns_and_scales_the_whole_selection() {
    let mut driver = squares();
    driver.hold(Modifiers::SHIFT);
    ["Front", "Aside"].into_iter().for_each(|name| driver.click(driver.row(name)));
    driver.hold(Modifiers::NONE);
    let pivot = Vec3::X * 2.0;
    let check = |driver: &mut Driver, expected: &dyn Fn(Vec3) -> Vec3| {
        for (node, corner) in [(FRONT, Vec3::new(-1.0, 1.0, 0.0)), (ASIDE, Vec3::new(5.0, -1.0, 0.0))] {
            let found = driver.transform(node).transform_point(corner);
            assert!(found.distance(expected(corner)) < 1e-3, "{found} is not {}", expected(corner));
        }
        assert_eq!(driver.transform(BEHIND), raypick::Matrix4::IDENTITY);
        driver.chord(Modifiers::COMMAND, Key::Z);
    };

    let from = on_gizmo(&driver, pivot, Vec3::Y, 80.0);
    driver.drag(from, on_gizmo(&driver, pivot, Vec3::Y, 120.0) - from);
    let lift = 40.0 * driver.app().camera().unwrap().pixel_size_at(pivot);
    check(&mut driver, &|corner| corner + Vec3::Y * lift);

    // With Ctrl, a drag of 87 degrees turns by 90.
    driver.key(Key::E);
    driver.hold(Modifiers::COMMAND);
    let on_ring = [40f64, 80.0, 127.0].map(f64::to_radians).map(|angle| Vec3::new(angle.cos(), angle.sin(), 0.0));
    driver.drag_with(PointerButton::Primary, &on_ring.map(|direction| on_gizmo(&driver, pivot, direction, 90.0)));
    driver.hold(Modifiers::NONE);
    check(&mut driver, &|corner| pivot + Vec3::Z.cross(corner - pivot));

    driver.key(Key::R);
    driver.hold(Modifiers::COMMAND);
    let from = on_gizmo(&driver, pivot, Vec3::X, 90.0);
    driver.drag(from, on_gizmo(&driver, pivot, Vec3::X, 135.0) - from);
    check(&mut driver, &|corner| Vec3 { x: 2.0 + 1.5 * (corner.x - 2.0), ..corner });
}

#[test]
#[ignore = "needs a GPU"]
fn with_snap_a_dragged_corner_lands_on_another_and_an_arrow_stops_level_with_one() {
    let mut driver = squares();
    driver.key(Key::S);
    let (from, to) = (driver.on_screen([3.05, -0.95, 0.0]), driver.on_screen([1.0, 1.0, 0.0]) + vec2(3.0, -2.0));
    driver.drag(from, to - from);
    assert_eq!(driver.place(ASIDE), Vec3::new(-2.0, 2.0, 0.0));

    driver.chord(Modifiers::COMMAND, Key::Z);
    let from = on_gizmo(&driver, Vec3::X * 4.0, Vec3::X, 70.0);
    driver.drag(from, to - from);
    assert_eq!(driver.place(ASIDE), Vec3::X * -3.0);
}

#[test]
#[ignore = "needs a GPU"]
fn a_measurement_runs_between_snapped_points_and_escape_drops_only_an_unfinished_one() {
    let mut driver = squares();
    driver.key(Key::M);
    // From a corner to the middle of an edge: 4 along x and 1 along y.
    driver.click(driver.on_screen([-1.0, -1.0, 0.0]) + vec2(-3.0, 2.0));
    driver.click(driver.on_screen([3.0, 0.0, 0.0]) + vec2(2.0, 2.0));
    driver.move_to(SKY);
    driver.settle();
    assert!(driver.shows("4.123") && driver.selection().is_empty());
    driver.click(driver.on_screen([1.0, 1.0, 0.0]));
    driver.key(Key::Escape);
    driver.click(driver.on_screen([5.0, 1.0, 0.0]));
    assert_eq!(driver.figures(), [raypick_viewer::Figure::Distance([Vec3::new(-1.0, -1.0, 0.0), Vec3::X * 3.0])]);
}

#[test]
#[ignore = "needs a GPU"]
fn hiding_and_showing_are_undone_in_their_turn() {
    let mut driver = Driver::playground();
    let start = driver.place(0);
    driver.drag(driver.over(0), vec2(40.0, -50.0));
    driver.key(Key::H);
    driver.chord(Modifiers::SHIFT, Key::H);
    let mut after = |key| {
        driver.chord(Modifiers::COMMAND, key);
        (driver.place(0) != start, driver.app().document().hidden().contains(&0))
    };
    assert_eq!([Key::Z; 3].map(&mut after), [(true, true), (true, false), (false, false)]);
    assert_eq!([Key::Y; 3].map(&mut after), [(true, false), (true, true), (true, false)]);
}

#[test]
#[ignore = "needs a GPU"]
fn the_selections_box_is_tight_around_a_rotated_object() {
    // The corners (±1, 0, 0) and (0, 1, 0), turned about z by the angle whose cosine is 0.6.
    let file = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "Turned", "mesh": 0, "matrix": [0.6,0.8,0,0, -0.8,0.6,0,0, 0,0,1,0, 0,0,0,1]},
            {"name": "Plain", "mesh": 0, "translation": [4, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "data:;base64,AACAvwAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}"#;
    let mut driver = Driver::with_files(&[("turned.gltf", file)]);
    driver.choose("Turned");
    assert!(driver.shows("1.4,  1.6,  0") && driver.shows("-0.1,  0,  0"));
    driver.chord(Modifiers::COMMAND, Key::A);
    assert!(driver.shows("5.8,  1.8,  0"));
    driver.drag(driver.on_screen([4.0, 0.3, 0.0]), vec2(0.0, -40.0));
    assert!(driver.shows("5.8,  1.8,  0") && !driver.shows("2.1,  0.1,  0"));
    driver.chord(Modifiers::COMMAND, Key::Z);
    assert!(driver.shows("2.1,  0.1,  0"));
}
