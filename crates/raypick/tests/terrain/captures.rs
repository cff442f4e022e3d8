//! Captures of heightfields and of shapes of the caller's own.

use raypick::detective::{Capture, Explanation};
use raypick::*;

use crate::custom_shapes::{Tiles, in_view};
use crate::like_a_mesh::Trial;
use crate::support::*;

/// Saves a pick and opens it again. Its replay must have the same hit and the same verdicts.
#[track_caller]
fn assert_replays(scene: &Scene, camera: &Camera, pixel: Pixel) -> Option<Hit> {
    let bytes = scene.capture(camera, pixel).unwrap().to_bytes().unwrap();
    let (live, replay) = (scene.explain(camera, pixel), Capture::from_bytes(&bytes).unwrap().replay());
    let told = |explanation: &Explanation| {
        let hit = explanation.hit.map(|hit| (hit.id, hit.point, hit.normal, hit.detail));
        (hit, Vec::from_iter(explanation.findings.iter().map(ToString::to_string)))
    };
    assert!(replay.agrees());
    assert_eq!(told(&replay.explanation), told(&live));
    live.hit
}

#[test]
fn a_heightfield_replays_with_the_same_bits() {
    let replay = |seed| {
        let mut trial = Trial::new(seed);
        let pixel = trial.pixel();
        assert_replays(&trial.scenes[0], &trial.camera, pixel)
    };
    let hits = (0..140).filter_map(replay).count();
    assert!(hits > 20, "{hits}");
}

#[test]
fn a_custom_shape_replays_with_its_numbers_its_uvs_and_its_triangles() {
    for (tiles, number) in [(Tiles::plain(5), None), (Tiles::numbered(5), Some(2)), (Tiles::boxed(5), Some(2))] {
        let scene = tiles.scene(in_view());
        assert_eq!(assert_replays(&scene, &camera(), pixel(360, 180)).unwrap().primitive(), number);
        assert_eq!(assert_replays(&scene, &camera(), pixel(310, 175)), None);
    }
}

#[test]
fn the_file_holds_a_heightfield_as_documented_and_a_damaged_one_is_refused() {
    let field = Heightfield::new([3, 2], [0.0; 6]).unwrap().with_spacing([2.0, 0.5]).unwrap();
    let field = field.with_diagonal(Diagonal::AlternatingAnti).with_holes([false, true]).unwrap();
    let capture = manual_scene(field, at(-1.0, -1.0, -4.0)).capture(&camera(), CENTER).unwrap();
    let file: serde_json::Value = serde_json::from_slice(&capture.to_bytes().unwrap()).unwrap();
    let expected = serde_json::json!({
        "size": [3, 2], "heights": 0, "spacing": [2.0, 0.5], "diagonal": "alternating_anti", "holes": 1
    });
    assert_eq!(file["objects"][0]["geometry"]["heightfield"], expected);
    // In base64, 24 bytes of zero; and the one byte 0b10.
    assert_eq!(file["buffers"], serde_json::json!(["A".repeat(32), "Ag=="]));

    for (key, value, expected) in [
        ("size", serde_json::json!([4, 2]), "expected 8 heights, found 6"),
        ("size", serde_json::json!([6, 1]), "the heightfield's size"),
        ("spacing", serde_json::json!([0, 1]), "the heightfield's spacing"),
        ("holes", 0.into(), "expected 1 bytes of holes, found 24"),
    ] {
        let mut damaged = file.clone();
        damaged["objects"][0]["geometry"]["heightfield"][key] = value;
        let refusal = Capture::from_bytes(damaged.to_string().as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
