//! The user tries each feature, and the outcome is checked against values worked out on paper.

use raypick::Hit;
use raypick::interact::{EventKind, GizmoMode, Steps};

use super::View::{Free, Front, Side, Top};
use super::*;

const FINGER: PointerId = PointerId::Touch(1);
const THUMB: PointerId = PointerId::Touch(2);
const CRATE_LID: [f64; 3] = [2.25, 1.0, 2.25];

#[track_caller]
fn assert_near(found: Vec3, expected: [f64; 3]) {
    assert!(found.distance(expected.into()) < 2e-3, "{found} is not {expected:?}");
}

fn shifted(pixel: Pixel, right: f64, down: f64) -> Pixel {
    let Pixel::Physical([x, y]) = pixel else { unreachable!("projections are physical") };
    Pixel::physical(x + right, y + down)
}

impl User {
    /// Moves the mouse to a point, and gives the hit that the editor hears of.
    fn hover(&mut self, view: View, point: [f64; 3]) -> Result<Option<Hit>> {
        self.point(MOUSE, self.sees(view, point))?;
        Ok(self.events.last().and_then(|event| event.hit))
    }

    fn targets_of(&self, kind: EventKind) -> Vec<Handle> {
        self.events.iter().filter(|event| event.kind == kind).filter_map(|event| event.target.object()).collect()
    }
}

#[test]
fn the_pointer_crosses_from_one_material_to_another_without_leaving() -> Result<()> {
    let (mut user, level) = open_level()?;
    let wood = user.hover(Free, [-1.0, 1.5, -8.0])?.unwrap();
    user.hover(Free, [0.0, 1.5, -8.0])?;
    let poster = user.hover(Free, [1.0, 1.5, -8.0])?.unwrap();
    assert_eq!((wood.part, poster.part), (Some(0), Some(1)));
    assert_eq!((user.targets_of(EventKind::Enter), user.targets_of(EventKind::Leave)), (vec![level.sign], vec![]));

    // The point is three quarters of the way across and up.
    let [u, v] = poster.triangle().unwrap().uv.unwrap();
    assert_near(Vec3::new(u, v, 0.0), [0.75, 0.75, 0.0]);
    Ok(())
}

#[test]
fn the_lamp_is_hovered_and_double_clicked_as_one() -> Result<()> {
    let (mut user, level) = open_level()?;
    // The shade ends at a height of 2.5, so these are four pixels apart, on either side of the seam.
    for (height, member) in [(2.4, level.post), (2.6, level.shade)] {
        assert_eq!(user.hover(Front, [-6.0, height, 0.0])?.unwrap().object, member);
    }
    assert_eq!((user.targets_of(EventKind::Enter), user.targets_of(EventKind::Leave)), (vec![level.post], vec![]));

    // The first click brings up the gizmo, and the second lands on that.
    user.click(MOUSE, user.sees(Front, [-6.0, 2.6, 0.0]))?;
    user.click(MOUSE, user.sees(Front, [-6.0, 2.4, 0.0]))?;
    assert_eq!(user.targets_of(EventKind::DoubleClick(Button::Primary)), [level.post]);
    Ok(())
}

#[test]
fn the_lamp_is_dragged_selected_deleted_and_restored_as_one() -> Result<()> {
    let (mut user, level) = open_level()?;
    user.drag(MOUSE, user.sees(Top, [-6.0, 3.5, 0.0]), user.sees(Top, [-4.0, 0.0, 3.0]))?;
    assert_near(user.place_of(level.post), [-4.0, 0.0, 3.0]);
    assert_near(user.place_of(level.shade), [-4.0, 3.0, 3.0]);

    // From above, only the shade shows.
    user.drag(MOUSE, user.sees(Top, [-5.0, 0.0, 2.0]), user.sees(Top, [-3.0, 0.0, 4.0]))?;
    assert_eq!(user.editor.selection, [level.post]);

    user.editor.delete()?;
    assert_eq!(user.hover(Top, [-4.0, 0.0, 3.0])?.unwrap().object, level.ground);
    user.editor.undo()?;
    assert_eq!(user.hover(Top, [-4.0, 0.0, 3.0])?.unwrap().object, level.shade);
    user.editor.undo()?;
    assert_eq!(user.editor.scene.members(level.shade), [level.post, level.shade]);
    assert_eq!(user.place_of(level.shade), Vec3::new(-6.0, 3.0, 0.0));
    Ok(())
}

#[test]
fn deleting_in_the_middle_of_a_drag_undoes_to_where_it_began() -> Result<()> {
    let (mut user, level) = open_level()?;
    user.click(MOUSE, user.sees(Top, CRATE_LID))?;
    user.press(MOUSE, user.sees(Top, [5.25, 0.0, 2.25]))?;
    user.point(MOUSE, user.sees(Top, [4.25, 0.0, 2.25]))?;
    assert_near(user.place_of(level.wooden_crate), [1.25, 0.0, 2.25]);
    user.editor.delete()?;
    user.release(MOUSE)?;
    user.editor.undo()?;
    assert_near(user.place_of(level.wooden_crate), [2.25, 0.0, 2.25]);
    Ok(())
}

#[test]
fn the_ground_has_a_hole_and_can_be_raised() -> Result<()> {
    let (mut user, _) = open_level()?;
    assert_eq!(user.hover(Top, [-8.5, 0.0, -9.5])?.unwrap().triangle().unwrap().cell, Some([3, 2]));
    assert_eq!(user.hover(Top, [-9.5, 0.0, -9.5])?, None);

    // The brush lifts a vertex and its four neighbours. Halfway from one of those to the next, it is half as high.
    user.editor.sculpting = true;
    user.click(MOUSE, user.sees(Top, [-3.0, 0.0, -4.0]))?;
    assert_near(user.hover(Top, [-2.5, 0.0, -4.0])?.unwrap().point, [-2.5, 1.0, -4.0]);
    assert_near(user.hover(Top, [-1.5, 0.0, -4.0])?.unwrap().point, [-1.5, 0.5, -4.0]);
    user.editor.undo()?;
    assert_near(user.hover(Top, [-2.5, 0.0, -4.0])?.unwrap().point, [-2.5, 0.0, -4.0]);
    Ok(())
}

#[test]
fn the_stairs_number_their_treads() -> Result<()> {
    let (mut user, level) = open_level()?;
    let hit = user.hover(Top, [-7.5, 0.0, 6.5])?.unwrap();
    assert_eq!((hit.object, hit.primitive()), (level.stairs, Some(2)));
    assert_near(hit.point, [-7.5, 1.5, 6.5]);
    Ok(())
}

#[test]
fn a_controller_drags_the_crate_clicks_it_and_uses_the_gizmo() -> Result<()> {
    let (mut user, level) = open_level()?;
    let swung = |degrees: f64| {
        let (sin, cos) = Angle::degrees(degrees).sin_cos();
        Ray::new([2.25, 4.0, 2.25], [-sin, -cos, 0.0])
    };
    // From four units up, a swing of 31° goes 4 tan 31° = 2.403 along the ground.
    user.drag(HAND, swung(0.0)?, swung(31.0)?)?;
    assert_near(user.place_of(level.wooden_crate), [2.25 - 2.403, 0.0, 2.25]);
    assert_eq!(user.editor.selection, []);
    user.editor.undo()?;

    // A tremble of one degree is still a click.
    user.drag(HAND, swung(0.0)?, swung(1.0)?)?;
    assert_eq!(user.editor.selection, [level.wooden_crate]);

    // The hand stays where it is, and turns from the x arrow to a point one unit farther along it.
    let toward = |x: f64| Ray::new([4.25, 3.0, 6.25], [x - 4.25, -3.0, -4.0]);
    user.drag(HAND, toward(4.25)?, toward(5.25)?)?;
    assert_near(user.place_of(level.wooden_crate), [3.25, 0.0, 2.25]);
    Ok(())
}

#[test]
fn a_child_of_a_stretched_parent_turns_without_shear() -> Result<()> {
    let (mut user, level) = open_level()?;
    user.click(MOUSE, user.sees(Front, [10.0, 6.5, -6.0]))?;
    user.editor.gizmo.mode = GizmoMode::Rotate;
    let center = user.sees(Front, [10.0, 6.0, -6.0]);
    // The rings have a radius of 90 pixels.
    let on_ring = |degrees: f64| {
        let (sin, cos) = Angle::degrees(degrees).sin_cos();
        shifted(center, 90.0 * cos, -90.0 * sin)
    };
    user.drag(MOUSE, on_ring(45.0), on_ring(105.0))?;

    // A turn of 60° about z is the quaternion (0, 0, sin 30°, cos 30°). The parent then stretches x by three.
    let Trs { rotation: [x, y, z, _], scale, translation } = user.editor.nodes[&level.vase].local;
    assert_near(Vec3::new(x, y, z), [0.0, 0.0, 0.5]);
    assert_eq!((scale, translation), (Vec3::splat(1.0), Vec3::ZERO));
    let world_from_vase = user.editor.scene.transform(level.vase).unwrap();
    assert_near(world_from_vase.transform_vector(Vec3::X), [1.5, 0.866, 0.0]);
    assert_near(world_from_vase.transform_vector(Vec3::Y), [-2.598, 0.5, 0.0]);
    Ok(())
}

#[test]
fn moves_land_on_the_grid_of_the_world() -> Result<()> {
    let (mut user, level) = open_level()?;
    user.editor.gizmo.steps = Steps::NONE.with_distance(1);
    user.editor.gizmo.on_grid = true;
    user.drag(MOUSE, user.sees(Top, CRATE_LID), user.sees(Top, [-1.3, 0.0, 3.8]))?;
    assert_near(user.place_of(level.wooden_crate), [-1.0, 0.0, 4.0]);
    user.editor.undo()?;

    // The x arrow is pulled by 1.4, from 2.25 to 3.65. It leaves z off the grid.
    user.click(MOUSE, user.sees(Top, CRATE_LID))?;
    user.drag(MOUSE, user.sees(Top, [5.25, 0.0, 2.25]), user.sees(Top, [6.65, 0.0, 2.25]))?;
    assert_near(user.place_of(level.wooden_crate), [4.0, 0.0, 2.25]);
    Ok(())
}

#[test]
fn one_gizmo_serves_four_views() -> Result<()> {
    let (mut user, level) = open_level()?;
    user.click(MOUSE, user.sees(Top, CRATE_LID))?;
    for (view, arrow, end) in [
        (Top, Vec3::X, [3.25, 0.0, 2.25]),
        (Front, Vec3::Y, [3.25, 1.0, 2.25]),
        (Side, Vec3::Z, [3.25, 1.0, 3.25]),
        (Free, Vec3::X, [4.25, 1.0, 3.25]),
    ] {
        let origin = user.place_of(level.wooden_crate);
        user.drag(MOUSE, user.sees(view, origin + arrow * 2.0), user.sees(view, origin + arrow * 3.0))?;
        assert_near(user.place_of(level.wooden_crate), end);
    }
    Ok(())
}

#[test]
fn the_crate_stops_flush_with_the_wall() -> Result<()> {
    let (mut user, level) = open_level()?;
    // The wall begins at 6, and the crate reaches half a unit each way.
    user.drag(MOUSE, user.sees(Top, CRATE_LID), user.sees(Top, [5.9, 0.0, 3.0]))?;
    assert_near(user.place_of(level.wooden_crate), [5.5, 0.0, 3.0]);
    Ok(())
}

#[test]
fn a_finger_picks_the_pole_where_the_mouse_finds_the_ground() -> Result<()> {
    let (mut user, level) = open_level()?;
    let beside = shifted(user.sees(Free, [0.0, 1.5, 7.0]), 8.0, 0.0);
    user.click(MOUSE, beside)?;
    user.click(FINGER, beside)?;
    assert_eq!(user.targets_of(EventKind::Click(Button::Primary)), [level.ground, level.pole]);
    Ok(())
}

#[test]
fn the_camera_orbits_a_point_of_the_locked_wall() -> Result<()> {
    let (mut user, _) = open_level()?;
    user.click_with(MOUSE, Button::Secondary, user.sees(Free, [6.0, 2.0, 4.0]))?;
    assert_near(user.editor.pivot, [6.0, 2.0, 4.0]);

    // The eye is (-6, 10, 12) from the pivot, and a quarter turn makes that (12, 10, 6).
    user.editor.orbit(Angle::degrees(90));
    assert_near(user.editor.eye, [18.0, 12.0, 10.0]);
    Ok(())
}

#[test]
fn fingers_twice_as_far_apart_halve_the_distance() -> Result<()> {
    let (mut user, _) = open_level()?;
    let middle = user.sees(Free, [-2.0, 0.0, 2.0]);
    user.press(FINGER, shifted(middle, -40.0, 0.0))?;
    user.press(THUMB, shifted(middle, 40.0, 0.0))?;
    user.point(FINGER, shifted(middle, -80.0, 0.0))?;
    user.point(THUMB, shifted(middle, 80.0, 0.0))?;
    user.release(FINGER)?;
    user.release(THUMB)?;

    // The eye is halfway from (0, 12, 16) to the point between the fingers, and neither finger has clicked.
    assert_near(user.editor.eye, [-1.0, 6.0, 9.0]);
    assert_eq!(user.targets_of(EventKind::Click(Button::Primary)), []);
    Ok(())
}
