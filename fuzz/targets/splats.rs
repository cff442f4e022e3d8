//! Gaussian splats, in PLY, compressed PLY and GLB. A GLB file is known by its first bytes, whatever its name.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(raypick_fuzz::exercise::model("splats.ply", bytes)));
