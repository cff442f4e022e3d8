//! `EXT_mesh_features`.

use std::io::Cursor;

use serde_json::{Value, json};

use crate::samples::gltf::Gltf;
use crate::support::Staged;

/// A place near each corner of the unit square, in the order of its vertices.
const NEAR_CORNERS: [[f64; 2]; 4] = [[0.2, 0.1], [0.9, 0.1], [0.9, 0.8], [0.1, 0.9]];

fn with_set(gltf: Gltf, set: Value) -> Gltf {
    gltf.with("primitive/extensions/EXT_mesh_features/featureIds/0", set)
}

fn features(gltf: &Gltf) -> [Option<u32>; 4] {
    let staged = Staged::gltf(gltf);
    NEAR_CORNERS.map(|[x, y]| staged.placed.feature(&staged.model, &staged.under(x, y).unwrap()))
}

#[test]
fn a_hit_has_the_id_of_its_nearest_corner() {
    let gltf = Gltf::square().with_floats("primitive/attributes/_FEATURE_ID_1", &[[7.0], [0.0], [9.0], [70_000.0]]);
    let by_attribute = with_set(gltf.clone(), json!({"featureCount": 3, "attribute": 1, "nullFeatureId": 9}));
    assert_eq!(features(&by_attribute), [Some(7), Some(0), None, Some(70_000)]);
    assert_eq!(features(&with_set(gltf.clone(), json!({"featureCount": 4}))), [0, 1, 2, 3].map(Some));
    assert_eq!(features(&gltf), [None; 4]);
}

#[test]
fn ids_keep_the_files_vertex_numbers_where_unused_vertices_are_dropped() {
    let mut positions = vec![[9.0; 3]; 20];
    positions.extend(crate::samples::SQUARE);
    let gltf = Gltf::new().with_floats("primitive/attributes/POSITION", &positions);
    let gltf = gltf.with_accessor("primitive/indices", (5121, "SCALAR", 6), &[20, 21, 22, 20, 22, 23]);
    assert_eq!(features(&with_set(gltf, json!({"featureCount": 24}))), [20, 21, 22, 23].map(Some));
}

#[test]
fn a_texture_packs_ids_into_channels_lowest_byte_first() {
    let texels = vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
    let mut png = Cursor::new(Vec::new());
    image::RgbImage::from_raw(2, 2, texels).unwrap().write_to(&mut png, image::ImageFormat::Png).unwrap();
    // The coordinates are x + 1 and y, so the texture repeats.
    let gltf = Gltf::square()
        .with_floats("primitive/attributes/TEXCOORD_0", &[[1.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0]])
        .with_view("images/0/bufferView", png.get_ref())
        .with("textures/0/source", 0);
    let ids = |gltf: &Gltf, texture| features(&with_set(gltf.clone(), json!({"featureCount": 4, "texture": texture})));
    assert_eq!(ids(&gltf, json!({"index": 0})), [1, 4, 10, 7].map(Some));
    assert_eq!(ids(&gltf, json!({"index": 0, "channels": [2, 1]})), [0x203, 0x506, 0xb0c, 0x809].map(Some));
    let mirrored = gltf.with("textures/0/sampler", 0).with("samplers/0/wrapS", 33648);
    assert_eq!(ids(&mirrored, json!({"index": 0})), [4, 1, 7, 10].map(Some));
}

#[test]
fn ids_that_cannot_be_read_are_left_out_with_a_warning() {
    let gltf = with_set(Gltf::square(), json!({"featureCount": 2, "attribute": 0}));
    assert_eq!(features(&gltf), [None; 4]);
    assert!(Staged::gltf(&gltf).model.warnings[0].ends_with("_FEATURE_ID_0 is missing"));
}
