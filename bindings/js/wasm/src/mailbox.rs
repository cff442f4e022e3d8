//! Numbers that cross on every pick. JavaScript reads and writes them in place, so that nothing is allocated.

use std::cell::Cell;

use raypick::{Matrix4, Ray};
use wasm_bindgen::prelude::*;

thread_local! {
    static MATRIX: Cell<[[f64; 4]; 4]> = const { Cell::new([[0.0; 4]; 4]) };
    static RAY: Cell<[f64; 8]> = const { Cell::new([0.0; 8]) };
    static REPLY: Cell<Vec<f64>> = const { Cell::new(Vec::new()) };
    static REFUSAL: Cell<String> = const { Cell::new(String::new()) };
}

/// Where to write a matrix, column by column, before a call that takes one.
#[wasm_bindgen]
pub fn matrix_address() -> usize {
    MATRIX.with(|matrix| matrix.as_ptr().expose_provenance())
}

/// The same for a ray: its origin, its direction, and the ends of its range.
#[wasm_bindgen]
pub fn ray_address() -> usize {
    RAY.with(|ray| ray.as_ptr().expose_provenance())
}

pub fn matrix() -> Matrix4 {
    Matrix4::from_columns(MATRIX.get())
}

pub fn ray() -> raypick::Result<Ray> {
    let [x, y, z, dx, dy, dz, near, far] = RAY.get();
    Ray::new([x, y, z], [dx, dy, dz])?.with_range(near..=far)
}

/// Writes a reply, after its length, and returns the address. It lasts until the next one.
pub fn reply(write: impl FnOnce(&mut Vec<f64>)) -> usize {
    let mut numbers = REPLY.take();
    numbers.clear();
    numbers.push(0.0);
    write(&mut numbers);
    numbers[0] = (numbers.len() - 1) as f64;
    let address = numbers.as_ptr().expose_provenance();
    REPLY.set(numbers);
    address
}

/// An answer that is not zero; or zero, with the reason left for [`refusal`]. The calls that every pick makes return this,
/// because JavaScript gets a `Result` as a new array.
pub fn or_zero(answer: raypick::Result<usize>) -> usize {
    answer.unwrap_or_else(|error| {
        REFUSAL.set(error.to_string());
        0
    })
}

/// Why the last call returned zero.
#[wasm_bindgen]
pub fn refusal() -> String {
    REFUSAL.take()
}
