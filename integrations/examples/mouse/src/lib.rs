//! Uses an example as a person would, under Xvfb. Every expected pick is read from the picture that the GPU drew.

mod desktop;
mod picture;

pub use desktop::Desktop;
pub use picture::{Picture, Spot};

const CUBES: [&str; 3] = ["red", "green", "blue"];
const RAY_COLOR: [u8; 3] = [255, 215, 60];
/// Inside the window, and far from any cube.
const CORNER: Spot = [5, 5];

/// Hovers, drags, resizes and freezes at a display scale, and panics at the first thing that is wrong. The screenshots
/// go in `folder`.
pub fn try_out(program: &str, scale: usize, folder: &str) {
    let desktop = Desktop::start(program, scale, folder.as_ref());
    desktop.act_at(CORNER, "search --sync --onlyvisible --name raypick windowfocus");
    let start = desktop.wait_for("start", |picture| CUBES.iter().all(|cube| picture.center(cube).is_some()));
    assert_ne!(start.color([800 * scale - 1, 500 * scale - 1]), [0; 3], "the window ignores the display's scale");
    picks_match(&desktop, &start);

    let dragged = drag(&desktop, &start, scale);
    picks_match(&desktop, &dragged);

    desktop.act(&format!("search --name raypick windowsize {} {}", 880 * scale, 580 * scale));
    let resized = desktop.wait_for("resized", |picture| {
        picture.color([880 * scale - 1, 580 * scale - 1]) == start.color(CORNER)
            && picture.center("blue") > dragged.center("blue")
    });
    picks_match(&desktop, &resized);

    freeze(&desktop, &resized);
}

/// Clicks on both sides of each cube's outline. The cube hovered and clicked must be the one drawn there.
fn picks_match(desktop: &Desktop, picture: &Picture) {
    desktop.act_at(CORNER, "click 1");
    desktop.read_until("clicked nothing");
    let mut hovered = "nothing".to_owned();
    for spot in CUBES.iter().flat_map(|cube| picture.astride_outline(cube)).chain([CORNER]) {
        desktop.act_at(spot, "click 1");
        for line in desktop.read_until("clicked") {
            match line.split_once(' ') {
                Some(("entered", cube)) => hovered = cube.into(),
                Some(("left", cube)) if cube == hovered => hovered = "nothing".into(),
                _ => assert_eq!(line, format!("clicked {}", picture.cube(spot)), "at {spot:?}"),
            }
        }
        assert_eq!(hovered, picture.cube(spot), "the hover at {spot:?}");
    }
}

/// The red cube lights up, follows the mouse, goes back on Escape, and stays where it is dropped.
fn drag(desktop: &Desktop, start: &Picture, scale: usize) -> Picture {
    let from = start.front_corner("red").unwrap();
    let to = [from[0] + 40 * scale, from[1] + 170 * scale];
    let arrived = |picture: &Picture| {
        picture.front_corner("red").is_some_and(|[x, y]| x.abs_diff(to[0]).max(y.abs_diff(to[1])) <= 3)
    };
    let carry = format!("mousedown 1 mousemove {} {}", to[0], to[1]);

    desktop.act_at(from, "sleep 0");
    desktop.wait_for("hovered", |picture| picture.color(from) > start.color(from));
    desktop.act(&carry);
    desktop.wait_for("held", arrived);
    desktop.act("key Escape");
    desktop.read_until("put red back");
    desktop.act("mouseup 1");
    desktop.wait_for("cancelled", |picture| picture.front_corner("red") == Some(from));

    desktop.act_at(from, &format!("{carry} mouseup 1"));
    desktop.read_until("moved red");
    desktop.wait_for("dragged", arrived)
}

/// A right click explains its pick. The ray, a dot from where it was cast, is a long line from the side.
fn freeze(desktop: &Desktop, picture: &Picture) {
    assert_eq!(picture.count(RAY_COLOR), 0);
    desktop.act_at(picture.center("blue").unwrap(), "click 3");
    desktop.read_until("object 2");
    desktop.act("key Right Right Right");
    desktop.wait_for("frozen", |picture| picture.count(RAY_COLOR) > 200);
}
