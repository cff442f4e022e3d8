//! Gaussian splats, from PLY, compressed PLY and glTF.

use raypick::Detail;
use raypick_io::{Model, Splats, save_meshes};
use serde_json::json;

use crate::samples::gltf::bytes_of;
use crate::samples::splats::*;
use crate::support::{Staged, assert_near, assert_refused, corners, folder, load};

fn splats_of(model: &Model) -> &Splats {
    model.parts_of(0)[0].splats.as_ref().unwrap()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3), "{found:?} is not {expected:?}");
}

/// The bar's alpha is one half at 1.064 standard deviations.
#[track_caller]
fn assert_bar(model: Model) {
    assert_close(&model.parts_of(0)[0].colors.as_ref().unwrap()[0], &[1.0, 0.214, 0.0, 1.0]);
    let staged = Staged::new(model);
    for (x, y) in [(0.0, 0.0), (0.0, 2.1), (0.1, 0.0)] {
        let hit = staged.under(x, y).unwrap();
        assert!(matches!(hit.detail, Detail::Splat(splat) if splat.index == 0), "{hit:?}");
        assert_near(hit.point, [x, y, 0.0]);
    }
    assert_eq!((staged.under(0.0, 2.15), staged.under(0.11, 0.0)), (None, None));
}

#[test]
fn a_trainers_ply_is_picked_as_it_is_drawn() {
    assert_bar(load("a.ply", plain(PLAIN, &[BAR, FLOATER].concat())));
    let rows = [BAR, FLOATER].map(|row| row.map(|number| number.to_string()).join(" ")).join("\n");
    assert_bar(load(
        "a.ply",
        format!("ply\nformat ascii 1.0\n{}end_header\n{rows}\n", element("vertex", 2, "float", PLAIN)),
    ));
}

#[test]
fn a_ply_with_two_scales_has_flat_splats() {
    let model = load("a.ply", plain(&PLAIN.replace("scale_2", "nx"), &BAR));
    assert_close(&splats_of(&model).scales[0], &[2.0, 0.1, 0.0]);
    assert_bar(model);
}

#[test]
fn half_a_splat_is_refused_and_a_mesh_stays_a_mesh() {
    assert_refused("a.ply", plain(&PLAIN.replace("opacity", "nx"), &BAR), "splats need the property `opacity`");
    let elements = element("vertex", 3, "float", PLAIN) + &element("face", 1, "list uchar uchar", "vertex_indices");
    let mesh = load("a.ply", binary(&elements, &[bytes_of(&BAR.repeat(3)), vec![3, 0, 1, 2]].concat()));
    assert!(mesh.parts_of(0)[0].splats.is_none());
}

#[test]
fn a_compressed_ply_is_unpacked_field_by_field() {
    // Each of 11, 10 and 11 bits alone. The rotation's three fields are about 0.354, 0 and -0.354, which leave 0.866.
    let [first, second, third] = [0xffe0_0000, 0x001f_f800, 0x0000_07ff];
    let rotation = |largest: u32| largest << 30 | 767 << 20 | 512 << 10 | 256;
    let mut words = vec![[first, rotation(0), second, 0xff00_0033], [second, rotation(1), third, 0x0000_ffff]];
    words.resize(256, [0, rotation(2), 0, 0]);
    words.push([third, rotation(3), first, 0]);
    let model = load("a.ply", compressed(18, 2, &words));
    let (Splats { scales, rotations, opacities, .. }, centers) = (splats_of(&model), corners(&model.parts_of(0)[0]));
    let (big, small) = (0.866, 0.354);
    for (splat, center, scale, rotation) in [
        (0, [1.0, 0.0, 0.0], [1.0, 2.0, 1.0], [small, 0.0, -small, big]),
        (1, [0.0, 2.0, 0.0], [1.0, 1.0, 2.0], [big, 0.0, -small, small]),
        (255, [0.0; 3], [1.0; 3], [0.0, big, -small, small]),
        (256, [1.0, 0.0, 4.0], [2.0, 1.0, 1.0], [0.0, -small, big, small]),
    ] {
        assert_near(centers[splat], center);
        assert_close(&scales[splat], &scale);
        assert_close(&rotations[splat], &rotation);
    }
    assert_close(opacities, &[0.2, 1.0, 0.0]);
    let colors = |model: &Model| model.parts_of(0)[0].colors.as_ref().unwrap()[..2].concat();
    assert_close(&colors(&model), &[0.214, 0.0, 0.0, 1.0, 0.0, 0.0, 0.214, 1.0]);
    assert_close(&colors(&load("a.ply", compressed(12, 2, &words))), &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0]);

    assert_refused("a.ply", compressed(18, 1, &words), "257 compressed splats need 2 `chunk` rows before them, not 1");
    assert_refused("a.ply", compressed(9, 2, &words), "splats need the property `max_scale_x`");
}

#[test]
fn gltf_and_its_drafts_give_the_same_splats() {
    assert_bar(load("a.glb", gltf().binary()));
    let draft = points()
        .with_floats("primitive/attributes/_SCALE", &SCALES)
        .with_floats("primitive/attributes/_ROTATION", &ROTATIONS)
        .with_floats("primitive/attributes/COLOR_0", &[[0.0; 4], [1.0, 0.5, 0.0, 0.881]]);
    assert_bar(load("a.glb", draft.binary()));
    let linear = load("a.glb", gltf().with(&format!("{EXTENSION}/colorSpace"), "lin_rec709_display").binary());
    assert_close(&linear.parts_of(0)[0].colors.as_ref().unwrap()[0], &[1.0, 0.5, 0.0, 1.0]);
}

#[test]
fn bad_gltf_splats_are_refused_with_their_cause() {
    let packed =
        gltf().with(&format!("{EXTENSION}/extensions"), json!({"KHR_gaussian_splatting_compression_spz_2": {}}));
    for (gltf, message) in [
        (points(), "need the attribute KHR_gaussian_splatting:SCALE"),
        (gltf().with("primitive/mode", 1), "must have the mode POINTS"),
        (gltf().with_floats(SCALE, &[[1.0; 3]]), "SCALE has 1 elements, for 2 vertices"),
        (gltf().with_floats(SCALE, &[[-4.0; 3]; 2]), "not its logarithm"),
        (gltf().with_floats(OPACITY, &[[8.0]; 2]), "not a logit"),
        (packed.with("accessors/0/bufferView", json!(null)), "are compressed, which is not supported"),
    ] {
        assert_refused("a.glb", gltf.binary(), message);
    }
}

#[test]
fn a_save_keeps_splats_and_tells_of_lost_harmonics() {
    let folder = folder(&[]);
    let path = folder.path().join("saved.glb");
    let with_harmonics = plain(&format!("{PLAIN} f_rest_0"), &[&BAR[..], &[0.0]].concat());
    for (file, notes) in [(plain(PLAIN, &[BAR, FLOATER].concat()), 0), (with_harmonics, 1)] {
        let model = load("a.ply", file);
        assert_eq!(save_meshes(&path, &model, &model.pose(None)).unwrap().len(), notes);
        assert_bar(raypick_io::load(&path).unwrap());
    }
}
