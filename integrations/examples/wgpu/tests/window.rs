//! The example, in a real window.

#[test]
#[ignore = "needs Xvfb, xdotool and a Vulkan driver"]
fn it_picks_what_wgpu_draws_on_a_dense_display() {
    cubes_mouse::try_out(env!("CARGO_BIN_EXE_cubes-wgpu"), 2, concat!(env!("CARGO_TARGET_TMPDIR"), "/wgpu"));
}
