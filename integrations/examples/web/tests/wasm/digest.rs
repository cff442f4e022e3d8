//! The library's digest of hits, as a module that a browser can run.

#![cfg(target_family = "wasm")]
#![expect(unsafe_code, reason = "naming a symbol to export counts as unsafe")]

#[path = "../../../../../crates/raypick/tests/library/digest/scene.rs"]
mod scene;

/// The digest. It traps unless scanning, the earned trees and the prepared trees all give the same one.
#[unsafe(no_mangle)]
pub extern "C" fn digest() -> u64 {
    let [scanned, earning, prepared] = scene::digests();
    assert_eq!([earning, prepared], [scanned; 2]);
    scanned
}
