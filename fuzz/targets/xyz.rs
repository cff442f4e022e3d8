//! XYZ and PTS.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for name in ["points.xyz", "points.pts"] {
        _ = raypick_fuzz::exercise::model(name, bytes);
    }
});
