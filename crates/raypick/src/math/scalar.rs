//! The two precisions that callers use.

/// `f32` or `f64`. No other type can implement it.
#[diagnostic::on_unimplemented(message = "raypick takes coordinates in `f32` or `f64`, and not in `{Self}`")]
pub trait Scalar: Copy + Send + Sync + Into<f64> + Precision + 'static {}

impl Scalar for f32 {}
impl Scalar for f64 {}

/// What the library needs of a [`Scalar`]. It is not exported, which seals that.
pub trait Precision {
    /// Whether this type holds more digits than the `f32` that vertices are stored in.
    const IS_DOUBLE: bool;

    /// The nearest value of this type.
    fn from_f64(value: f64) -> Self;

    /// The nearest `f32`.
    fn to_f32(self) -> f32;
}

impl Precision for f32 {
    const IS_DOUBLE: bool = false;

    #[inline]
    fn from_f64(value: f64) -> Self {
        value as f32
    }

    #[inline]
    fn to_f32(self) -> f32 {
        self
    }
}

impl Precision for f64 {
    const IS_DOUBLE: bool = true;

    #[inline]
    fn from_f64(value: f64) -> Self {
        value
    }

    #[inline]
    fn to_f32(self) -> f32 {
        self as f32
    }
}

/// The largest relative error of one rounding to `f32`. The derivations of error bounds call it `u`.
pub(crate) const F32_ROUNDING: f64 = power_of_two(-24);

pub(crate) const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// The standard library's `min` spends instructions on NaN. This gives `b` if either is one.
#[inline(always)]
pub(crate) fn lesser<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

/// [`lesser`], the other way.
#[inline(always)]
pub(crate) fn greater<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// A value, cut to the range from `-limit` to `limit`.
#[inline(always)]
pub(crate) fn within(value: f64, limit: f64) -> f64 {
    lesser(greater(value, -limit), limit)
}
