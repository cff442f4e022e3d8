//! The example, in a real window.

use cubes_mouse::{Desktop, Picture, Spot};

const SKY: Spot = [5, 5];
const RAY_COLOR: [u8; 3] = [255, 215, 60];

fn spots() -> impl Iterator<Item = Spot> {
    (0..500).flat_map(|y| (0..800).map(move |x| [x, y]))
}

/// A little below the tip of the roof, which is the only red thing.
fn roof(picture: &Picture) -> Option<Spot> {
    let is_red = |&spot: &Spot| matches!(picture.color(spot), [red, green, _] if red.saturating_sub(green) > 65);
    spots().find(is_red).map(|[x, y]| [x, y + 25])
}

/// Bevy picks once a frame, so the mouse stays until the press has been seen.
fn drag(desktop: &Desktop, from: Spot, to: Spot) {
    desktop.act_at(from, "mousedown 1");
    desktop.read_until("pressed");
    desktop.act_at(to, "mouseup 1");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn the_example_hovers_drags_selects_and_freezes() {
    let folder = concat!(env!("CARGO_TARGET_TMPDIR"), "/bevy");
    let desktop = Desktop::start(env!("CARGO_BIN_EXE_windmill-bevy"), 1, folder.as_ref());
    desktop.act_at(SKY, "search --sync --onlyvisible --name raypick windowfocus");
    let start = desktop.wait_for("start", |picture| roof(picture).is_some());
    let from = roof(&start).unwrap();

    desktop.act_at(from, "sleep 0");
    assert!(desktop.read_until("entered").last().unwrap().contains("Tile"));
    desktop.wait_for("hovered", |picture| picture.color(from)[2] > start.color(from)[2] + 30);

    let to = [from[0] + 250, from[1]];
    drag(&desktop, from, to);
    desktop.read_until("moved");
    desktop.act_at(SKY, "sleep 0");
    // The tip is behind the point that was held, and so moves a little less on screen.
    desktop.wait_for("dragged", |picture| roof(picture).is_some_and(|at| at[0].abs_diff(to[0]) < 15));

    drag(&desktop, [795, 5], to);
    let selected = desktop.read_until("selected").pop().unwrap();
    assert!(selected.contains("Tile") && !selected.contains(','), "{selected}");

    desktop.act("click 3");
    assert!(desktop.read_until("frozen").last().unwrap().contains("Tile"));
    desktop.act("key Right");
    desktop.wait_for("frozen", |picture| {
        let is_ray = |spot| picture.color(spot).into_iter().zip(RAY_COLOR).all(|(found, ray)| found.abs_diff(ray) < 40);
        spots().filter(|&spot| is_ray(spot)).count() > 200
    });
}
