//! Eight vectors at a time.

use fearless_simd::{Simd, f32x8, prelude::*};

use super::CornerLanes;

/// Their x, y and z.
pub(crate) type Vectors<S> = [f32x8<S>; 3];

/// The corners of eight primitives, as those of triangles. A segment or a point repeats its last.
#[inline(always)]
pub(crate) fn three_corners<S: Simd>(simd: S, corners: &[CornerLanes]) -> [Vectors<S>; 3] {
    [load(simd, &corners[0]), load(simd, &corners[corners.len() / 2]), load(simd, &corners[corners.len() - 1])]
}

/// The minimum and the maximum of eight primitives, each moved out by a share of its size.
#[inline(always)]
pub(crate) fn bounds_of_corners<S: Simd>(simd: S, corners: &[CornerLanes], padding: f32) -> [Vectors<S>; 2] {
    let [a, b, c] = three_corners(simd, corners);
    let (mut min, mut max) = (a, a);
    for axis in 0..3 {
        (min[axis], max[axis]) = (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
    }
    padded([min, max], padding)
}

/// Eight boxes, each moved out by a share of its largest coordinate.
#[inline(always)]
pub(super) fn padded<S: Simd>([min, max]: [Vectors<S>; 2], padding: f32) -> [Vectors<S>; 2] {
    let mut size = f32x8::splat(min[0].simd, 0.0);
    for axis in 0..3 {
        size = size.max(max[axis]).max(-min[axis]);
    }
    let pad = size.mul_add(padding, f32::MIN_POSITIVE);
    [sub(min, [pad; 3]), add(max, [pad; 3])]
}

/// The middles of eight boxes, and half their sizes.
#[inline(always)]
pub(crate) fn center_and_half<S: Simd>(min: Vectors<S>, max: Vectors<S>) -> (Vectors<S>, Vectors<S>) {
    let half = f32x8::splat(min[0].simd, 0.5);
    (scaled(add(min, max), half), scaled(sub(max, min), half))
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, [x, y, z]: &CornerLanes) -> Vectors<S> {
    [f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y), f32x8::load_array_ref(simd, z)]
}

#[inline(always)]
pub(crate) fn add<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub(crate) fn sub<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(crate) fn scaled<S: Simd>(a: Vectors<S>, factor: f32x8<S>) -> Vectors<S> {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}

#[inline(always)]
pub(crate) fn dot<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> f32x8<S> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}

#[inline(always)]
pub(crate) fn cross<S: Simd>(a: Vectors<S>, b: Vectors<S>) -> Vectors<S> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
