//! Every tolerance that can change an answer.
//!
//! The margins of the `f32` tests are not here. They change only how much is tested, and are derived beside their code.

use crate::math::power_of_two;

/// A bound on the relative error of the `f64` steps from a world ray to a distance.
pub(crate) const F64_ERROR: f64 = power_of_two(-46);

/// A back face counts as farther than it is by this share of its distance, which is more than `f64` rounding. Where a
/// ray grazes a solid, it then meets the front face first.
pub(crate) const BACK_FACE_BIAS: f64 = 64.0 * F64_ERROR;

/// A divisor that is less than this share of its terms is taken as zero: a face is edge on, or a point is at the eye.
pub(crate) const VANISHING: f64 = 1024.0 * F64_ERROR;

/// Two objects can tie if their hits are within this share of their largest coordinates: 128 roundings to `f32`. Only
/// a surface that is seen nearly edge on has a larger error.
pub(crate) const TIE_SHARE: f64 = power_of_two(-17);

/// A shape's coordinates are taken to have been rounded to `f32` only up to this many times its size. One that is farther
/// from its own origin was placed in `f64`, or it would be visibly out of place.
pub(crate) const SHAPE_SIZES: f64 = 64.0;

/// Vertices that are more than this many times their object's size from its origin tie as if they were just so far. That
/// keeps the room for ties in its box below a tenth of its size.
pub(crate) const TIE_SIZES: f64 = 4096.0;

/// No allowance for rounding is larger than this many pixels, so two surfaces that tie are within one pixel.
pub(crate) const MOST_ROUNDING: f64 = 0.5;

/// Places on screen that are this many pixels apart may be the same place, moved by rounding to `f32`.
pub(crate) const SAME_PIXEL: f64 = power_of_two(-8);

/// A search on screen is this many pixels wider than it need be, so that it finds all that could tie.
pub(crate) const SCREEN_MARGIN: f64 = 2.0 * SAME_PIXEL;

/// In pixels: far less than shows, and far more than `f64` rounding. Things this close on screen touch.
pub(crate) const TOUCH: f64 = power_of_two(-20);

/// Detail below this many pixels is ignored by a radius pick: the bulge of a facet, or the length of a segment.
pub(crate) const FINEST_DETAIL: f64 = SAME_PIXEL / 16.0;

/// The facets that a selection clips stay within this many pixels of their shape.
pub(crate) const SELECTION_FACET_ERROR: f64 = 1.0 / 16.0;

/// Facets that are listed, and not searched for one point, need not be nearer to their shape than this share of its
/// radius. That is about 400 to a circle.
pub(crate) const LISTED_FACET_ERROR: f64 = power_of_two(-14);

/// The facet that holds a closest point, or the first touch of a sweep, is within this share of its shape's radius.
pub(crate) const SEARCHED_FACET_ERROR: f64 = power_of_two(-34);

/// A triangle that is narrower than this share of its length is a sliver: rounding tilts its normal by more than that.
pub(crate) const SLIVER: f64 = power_of_two(-26);

/// An endless plane is cut off at this many times its distance, which no pixel tells from the horizon.
pub(crate) const HORIZON: f64 = power_of_two(24);

/// A fold whose cosine is this near to the crease's does not exceed it, so a crease of zero leaves flat faces flat.
pub(crate) const SAME_COSINE: f64 = power_of_two(-32);

/// Edges that meet at less than this many radians run the same way: they make no corner of an arc, and do not cross.
pub(crate) const STRAIGHT: f64 = power_of_two(-10);

/// The vertices of a circle are within this share of its radius of it, and those of a shallow arc within this share of its
/// height. That allows for a file of millimetres with three decimals.
pub(crate) const OUT_OF_ROUND: f64 = power_of_two(-9);

/// No chord of a circle spans more than this many radians. So an octagon is a circle, and a heptagon is not.
pub(crate) const WIDEST_CHORD: f64 = 47_f64.to_radians();

/// An arc spans at least this many radians. The centre of a shorter one is too uncertain.
pub(crate) const LEAST_ARC: f64 = 29_f64.to_radians();

/// What is this many pixels behind all that is drawn around it is hidden, whatever its own ray finds. A surface would have to
/// be within 3° of edge on to fall so far between two pixel centres.
pub(crate) const BURIED: f64 = 16.0;

/// A line or point that reaches more pixels than this to each side is never taken to be buried.
pub(crate) const WIDEST_BURIED: f64 = 16.0;
