//! Cut-outs. The answers come from a separate brute force over every triangle, in NumPy with Pillow's image decoder,
//! at points where the nine nearest texels agree.

use super::open;

/// A point to look down on, and the name and height of what is there.
type Answer<'a> = ([f64; 2], Option<(&'a str, f64)>);

#[track_caller]
fn assert_answers(model: &str, answers: &[Answer]) {
    let staged = open(model);
    for &([x, y], expected) in answers {
        let hit = staged.under(x, y);
        assert_eq!(hit.map(|hit| staged.model.nodes[hit.id as usize].name.as_str()), expected.map(|(name, _)| name));
        assert!(hit.zip(expected).is_none_or(|(hit, (_, z))| (hit.point.z - z).abs() < 2e-6), "{hit:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
#[expect(clippy::approx_constant, reason = "a height happens to resemble one")]
fn each_alpha_mode_and_cutoff_shows_what_is_behind_it() {
    let behind = Some(("Bed", -0.467235));
    let answers = [
        ([-3.0415, 1.0998], Some(("TestOpaque", 0.0))),
        ([-1.7829, 0.5856], behind),
        ([-1.3634, 0.5856], Some(("TestBlend", 0.0))),
        ([-0.3146, 1.9567], behind),
        ([-0.1049, 1.4426], Some(("TestCutoff25", 0.0))),
        ([1.5732, 1.4426], behind),
        ([1.5732, 0.7570], Some(("TestCutoffDefault", 0.0))),
        ([3.0415, 1.4426], behind),
        ([3.0415, 0.4142], Some(("TestCutoff75", 0.0))),
    ];
    assert_answers("gltf/AlphaBlendModeTest.glb", &answers);
}

#[test]
#[ignore = "needs ../shared"]
fn foliage_has_holes_and_glass_has_none() {
    let answers = [
        ([-0.0058, 0.1742], Some(("Flowers1", 0.022144))),
        ([-0.0164, 0.1742], None),
        ([-0.0217, 0.1597], Some(("Flowers1", -0.029744))),
        ([0.1002, 0.1452], None),
        ([-0.0005, 0.1161], Some(("GlassAlpha", 0.035755))),
    ];
    assert_answers("gltf/GlassVaseFlowers.glb", &answers);
}

#[test]
#[ignore = "needs ../shared"]
fn a_cutoff_and_a_factor_each_cut_their_share() {
    let plane = Some(("node 0", 0.0));
    assert_answers(
        "gltf/generator/Material_AlphaMask_01.gltf",
        &[([0.0122, -0.0357], plane), ([-0.4024, 0.4643], None)],
    );
    assert_answers(
        "gltf/generator/Material_AlphaMask_06.gltf",
        &[([0.0122, -0.0357], None), ([-0.0854, 0.2143], plane)],
    );
}
