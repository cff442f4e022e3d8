//! Alpha tests. The answers follow the sampling rules of glTF and Vulkan, worked out on paper.

use raypick::*;

use crate::support::*;

/// A strip on which u is x and v is y.
fn sheet() -> Mesh {
    quad(4.0, 0.0).with_uvs(quad_corners(4.0, 0.0).map(|[x, y, _]| [x, y])).unwrap()
}

/// Which of these places on the line y = 0.25 are solid.
fn solid<const N: usize>(mesh: Mesh, cutout: Cutout, places: [f64; N]) -> [bool; N] {
    let scene = scene_of([Object::new(mesh).with_cutout(cutout)]);
    places.map(|x| scene.hits_anything(&ray([x, 0.25, 1.0], -Vec3::Z)))
}

/// Solid only in the last quarter of its first row.
fn masked() -> Cutout {
    Cutout::below(0.5).with_mask(AlphaMask::new(4, 2, [0, 0, 0, 255, 0, 0, 0, 0]).unwrap())
}

#[test]
fn wrap_modes_decide_what_lies_beyond_the_mask() {
    let beyond = |wrap| solid(sheet(), masked().with_wrap([wrap; 2]), [-0.9, -0.1, 0.9, 1.1, 1.9]);
    assert_eq!(beyond(Wrap::Repeat), [false, true, true, false, true]);
    assert_eq!(beyond(Wrap::MirroredRepeat), [true, false, true, true, false]);
    assert_eq!(beyond(Wrap::ClampToEdge), [false, false, true, true, true]);
}

#[test]
fn a_linear_filter_blends_between_texel_centres() {
    let low = |filter| Cutout::below(0.25).with_mask(masked().mask.unwrap()).with_filter(filter);
    // Alpha climbs from 0 at u = 0.625 to 1 at 0.875, and so is a quarter at 0.6875.
    assert_eq!(solid(sheet(), low(TextureFilter::Linear), [0.68, 0.69, 0.76]), [false, true, true]);
    assert_eq!(solid(sheet(), low(TextureFilter::Nearest), [0.68, 0.69, 0.76]), [false, false, true]);
}

#[test]
fn the_uv_transform_moves_the_mask() {
    let halved_and_shifted = masked().with_uv_transform([[0.5, 0.0], [0.0, 1.0], [0.25, 0.0]]);
    assert_eq!(solid(sheet(), halved_and_shifted, [0.9, 1.25]), [false, true]);
}

#[test]
fn the_factor_and_vertex_alphas_multiply() {
    let fading = || sheet().with_alphas([0.0, 1.0, 1.0, 0.0]).unwrap();
    assert_eq!(solid(fading(), Cutout::below(0.5), [-0.1, 0.1]), [false, true]);
    assert_eq!(solid(fading(), Cutout::below(0.375).with_factor(0.5), [1.9, 2.1]), [false, true]);
    assert_eq!(solid(sheet().with_alphas([0.5; 4]).unwrap(), Cutout::below(0.5), [0.1, 0.7, 1.3]), [true; 3]);
}

#[test]
fn a_blended_surface_lets_a_ray_through_only_where_it_is_fully_transparent() {
    assert_eq!(solid(sheet(), Cutout::transparent().with_factor(0.001), [0.0]), [true]);
    assert_eq!(solid(sheet(), Cutout::transparent().with_factor(0.0), [0.0]), [false]);
}
