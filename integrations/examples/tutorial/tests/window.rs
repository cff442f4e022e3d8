//! The tutorial's steps, in a real window. Its pictures are this test's screenshots.

use cubes_mouse::Desktop;

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn it_hovers_drags_and_explains_as_the_tutorial_says() {
    let desktop =
        Desktop::start(env!("CARGO_BIN_EXE_tutorial"), 1, concat!(env!("CARGO_TARGET_TMPDIR"), "/tutorial").as_ref());
    desktop.act_at([5, 5], "search --sync --onlyvisible --name raypick windowmove 0 0 windowfocus");
    let start =
        desktop.wait_for("start", |picture| picture.color([5, 5]) == [32; 3] && picture.center("blue").is_some());

    // minifb looks at the buttons once a frame, so each step waits for a picture that shows it.
    let beside_ball = [414, 178];
    desktop.act_at(beside_ball, "mousedown 3");
    desktop.wait_for("floor", |picture| picture.color(beside_ball) > start.color(beside_ball));
    desktop.act("mouseup 3");
    let printed = desktop.read_until("tested").join("\n");

    let from = start.center("red").unwrap();
    let to = [from[0] + 60, from[1] + 70];
    desktop.act_at(from, "mousedown 1");
    let hovered = desktop.wait_for("hovered", |picture| picture.color(from) > start.color(from));
    desktop.act_at(to, "sleep 0");
    desktop.wait_for("dragged", |picture| picture.color(to) == hovered.color(from) && picture.cube(from) != "red");

    assert!(include_str!("../../../../docs/tutorial.md").contains(&format!("```text\n{printed}\n```")), "{printed}");
}
