//! glTF, as JSON or GLB.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(raypick_fuzz::exercise::model("model.gltf", bytes)));
