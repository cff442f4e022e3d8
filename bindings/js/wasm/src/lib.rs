//! raypick for JavaScript. This crate only carries values across; the TypeScript in `../src` is its one caller.

mod cast;
mod look;
mod mailbox;
mod shape;
#[cfg(feature = "tools")]
mod tools;
mod vertices;
mod view;
mod world;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Whatever is refused is thrown as an `Error`.
type Result<T = ()> = std::result::Result<T, wasm_bindgen::JsError>;

/// A number that no other value has had, by which a world knows what it already holds.
fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed)
}
