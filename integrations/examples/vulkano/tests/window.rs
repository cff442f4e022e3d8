//! The example, in a real window.

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn it_picks_what_vulkan_draws() {
    cubes_mouse::try_out(env!("CARGO_BIN_EXE_cubes-vulkano"), 1, concat!(env!("CARGO_TARGET_TMPDIR"), "/vulkano"));
}
