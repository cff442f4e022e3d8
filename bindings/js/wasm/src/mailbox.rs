//! Numbers that cross on every pick. JavaScript reads and writes them in place, so that nothing is allocated.

use std::cell::{Cell, RefCell};

use raypick::Matrix4;
use wasm_bindgen::prelude::*;

thread_local! {
    static MATRIX: Cell<[[f64; 4]; 4]> = const { Cell::new([[0.0; 4]; 4]) };
    static REPLY: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Where to write a matrix, column by column, before a call that takes one.
#[wasm_bindgen]
pub fn matrix_address() -> usize {
    MATRIX.with(|matrix| matrix.as_ptr().expose_provenance())
}

pub fn matrix() -> Matrix4 {
    Matrix4::from_columns(MATRIX.get())
}

/// Writes a reply, after its length, and returns the address. It lasts until the next one.
pub fn reply(write: impl FnOnce(&mut Vec<f64>)) -> usize {
    REPLY.with_borrow_mut(|numbers| {
        numbers.clear();
        numbers.push(0.0);
        write(numbers);
        numbers[0] = (numbers.len() - 1) as f64;
        numbers.as_ptr().expose_provenance()
    })
}
