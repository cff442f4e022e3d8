//! 3MF: a whole archive, or else documents that are packed into a sound one.

#![no_main]

use raypick_fuzz::{exercise, three_mf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let archive = if bytes.starts_with(b"PK") { bytes.to_vec() } else { three_mf::packed(bytes) };
    _ = exercise::model("model.3mf", &archive);
});
