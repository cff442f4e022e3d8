//! STL, text or binary.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = raypick_fuzz::exercise::model("model.stl", bytes));
