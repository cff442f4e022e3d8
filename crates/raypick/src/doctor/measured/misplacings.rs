//! Wrong ways to make a model matrix.

use super::transform::{axes, parts};
use crate::math::{Matrix4, Vec3};

/// A wrong model matrix, from the translation, rotation and scale of the right one, and a translation to the eye.
pub(super) type Misplacing = fn([Matrix4; 4]) -> Matrix4;

pub(super) const MISPLACINGS: [(&str, Misplacing); 24] = [
    ("with no transform", |_| Matrix4::IDENTITY),
    ("by the transform applied twice", |[t, r, s, _]| t * r * s * t * r * s),
    ("by the inverse of the transform", |[t, r, s, _]| inverse(t * r * s)),
    ("without the scale", |[t, r, ..]| t * r),
    ("without the rotation", |[t, _, s, _]| t * s),
    ("without the translation", |[_, r, s, _]| r * s),
    ("by the translation alone", |[t, ..]| t),
    ("with the rotation inverted, or transposed", |[t, r, s, _]| t * r.transposed() * s),
    ("with the rotation and scale transposed", |[t, r, s, _]| t * s * r.transposed()),
    ("with the scale applied after the rotation", |[t, r, s, _]| t * s * r),
    ("with the translation applied first", |[t, r, s, _]| r * s * t),
    ("with translation, rotation and scale in reverse order", |[t, r, s, _]| s * r * t),
    ("with the rotation applied after the translation", |[t, r, s, _]| r * t * s),
    ("with the scale applied last, to the translation too", |[t, r, s, _]| s * t * r),
    ("with the translation negated", |[t, r, s, _]| inverse(t) * r * s),
    ("with the translation applied twice", |[t, r, s, _]| t * t * r * s),
    ("with the rotation applied twice", |[t, r, s, _]| t * r * r * s),
    ("with the scale applied twice", |[t, r, s, _]| t * r * s * s),
    ("with the scale inverted, as when a transpose stands in for the inverse", |[t, r, s, _]| t * r * inverse(s)),
    ("with the scale of x on every axis", |[t, r, s, _]| t * r * Matrix4::from_scale([axes(s)[0].x; 3])),
    ("with the largest scale on every axis", |[t, r, s, _]| {
        t * r * Matrix4::from_scale([s.transform_vector([1.0; 3]).max_element(); 3])
    }),
    ("by the transform transposed, which loses the translation", |[_, r, s, _]| s * r.transposed()),
    ("as if the ray's origin went into the object's space, and its direction did not", |[t, r, s, eye]| {
        Matrix4::from_translation(eye.translation() - (inverse(t * r * s) * eye).translation())
    }),
    ("as if the ray's direction went into the object's space, and its origin did not", |[_, r, s, eye]| {
        eye * r * s * inverse(eye)
    }),
];

fn inverse(matrix: Matrix4) -> Matrix4 {
    matrix.inverse().unwrap_or_default()
}

pub(super) fn misplaced(model: Matrix4, eye: Vec3, place: Misplacing) -> Matrix4 {
    let [shift, turn, scale] = parts(model);
    place([shift, turn, scale, Matrix4::from_translation(eye)])
}
