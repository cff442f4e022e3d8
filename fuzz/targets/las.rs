//! LAS and LAZ.

#![no_main]

libfuzzer_sys::fuzz_target!(
    // The LAZ decoder panics on some damaged data, which the reader catches and reports as an error. The fuzzer's own hook
    // would abort first. Without it, a panic that escapes the reader is still a crash.
    init: drop(std::panic::take_hook()),
    |bytes: &[u8]| drop(raypick_fuzz::exercise::model("model.las", bytes))
);
