//! Captures. One that opens is also replayed, put into words and drawn.

#![no_main]

use raypick::detective::{Capture, Parts};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(capture) = Capture::from_bytes(bytes) {
        let replay = capture.replay();
        _ = (replay.agrees(), replay.explanation.to_string(), replay.explanation.draw(Parts::ALL));
    }
});
