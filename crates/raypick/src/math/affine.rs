//! Model transforms: taking a ray into an object's space, and a normal back out.

use super::{Aabb, HalfSpace, Matrix4, Ray, Vec3, power_of_two};
use crate::error::{Error, Result};

/// A determinant or cross product this small, relative to its terms, is a rounded zero.
const ROUNDED_ZERO: f64 = power_of_two(-44);
/// The same for the determinant of a matrix that was worked out in `f32`.
const ROUNDED_ZERO_IN_F32: f64 = power_of_two(-20);

/// A finite affine transform. It may mirror, flatten or collapse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    /// Where the local axes go: the columns of the linear part.
    pub axes: [Vec3; 3],
    pub translation: Vec3,
}

/// A world ray as an object sees it. The direction is not renormalised, so that its parameter is the world distance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalRay {
    pub origin: Vec3,
    pub direction: Vec3,
    /// For an object flattened onto a plane, the distance at which the world ray meets that plane. All of this local
    /// line lands on that one world point.
    pub flat_at: Option<f64>,
}

impl Affine {
    pub const IDENTITY: Self = Self { axes: [Vec3::X, Vec3::Y, Vec3::Z], translation: Vec3::ZERO };

    pub fn from_translation(translation: Vec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    #[inline]
    pub fn new(matrix: Matrix4, what: &'static str) -> Result<Self> {
        let affine = Self::from_upper_rows(matrix);
        if Self::is_exact(matrix) { Ok(affine) } else { affine.with_rounded_last_row(matrix, what) }
    }

    /// Whether a matrix is finite and ends in just (0, 0, 0, 1), so that its upper rows are the transform.
    #[inline(always)]
    pub fn is_exact(matrix: Matrix4) -> bool {
        let [x, y, z, w] = matrix.to_columns::<f64>();
        let sum = |row: usize| x[row] + y[row] + z[row] + w[row];
        // One sum finds an infinity or NaN in any entry: only a finite one vanishes when multiplied by zero.
        let residue = (sum(0) + sum(1) + sum(2)) * 0.0;
        (x[3] == residue) & (y[3] == 0.0) & (z[3] == 0.0) & (w[3] == 1.0)
    }

    #[inline(always)]
    pub fn from_upper_rows(matrix: Matrix4) -> Self {
        let [x, y, z, w] = matrix.to_columns::<f64>();
        let column = |c: [f64; 4]| Vec3::new(c[0], c[1], c[2]);
        Self { axes: [column(x), column(y), column(z)], translation: column(w) }
    }

    /// A general `f32` inverse leaves the last row a few roundings away from (0, 0, 0, 1); that is still affine.
    #[cold]
    fn with_rounded_last_row(self, matrix: Matrix4, what: &'static str) -> Result<Self> {
        const NOISE: f64 = power_of_two(-18);
        if !matrix.is_finite() {
            return Err(Error::invalid(what, "is not finite", matrix));
        }
        let last = matrix.linear_rows()[3];
        let tilt = last.gradient.abs().max_element() * self.translation.abs().max_element().max(1.0);
        if tilt > NOISE || (last.constant - 1.0).abs() > NOISE {
            let problem = "does not end in the row (0, 0, 0, 1), so it is transposed or is a projection";
            return Err(Error::invalid(what, problem, matrix));
        }
        Ok(Self { axes: self.axes.map(|axis| axis / last.constant), translation: self.translation / last.constant })
    }

    pub fn to_matrix(self) -> Matrix4 {
        let column = |v: Vec3, w: f64| [v.x, v.y, v.z, w];
        let [x, y, z] = self.axes.map(|axis| column(axis, 0.0));
        Matrix4::from_columns([x, y, z, column(self.translation, 1.0)])
    }

    #[inline]
    pub fn vector(&self, v: Vec3) -> Vec3 {
        combine(&self.axes, v)
    }

    #[inline]
    pub fn point(&self, p: Vec3) -> Vec3 {
        self.vector(p) + self.translation
    }

    /// How far a local offset of up to `half` on each axis can reach on each world axis.
    #[inline]
    pub fn spread(&self, half: Vec3) -> Vec3 {
        self.axes[0].abs() * half.x + self.axes[1].abs() * half.y + self.axes[2].abs() * half.z
    }

    /// The world box around a local one.
    pub fn bounds(&self, local: Aabb) -> Aabb {
        if !local.is_finite() {
            return if local.is_empty() { Aabb::EMPTY } else { Aabb::EVERYTHING };
        }
        let (center, half) = (self.point(local.center()), self.spread(local.size() * 0.5));
        Aabb { min: center - half, max: center + half }
    }

    /// A function of world points, as a function of local ones.
    #[inline]
    pub fn pull_back(&self, world: HalfSpace) -> HalfSpace {
        HalfSpace { gradient: dots(&self.axes, world.gradient), constant: world.at(self.translation) }
    }

    /// The world direction of a local normal, of no set length. A mirrored object keeps its outside, and a flattened
    /// one counts as not mirrored.
    #[inline(always)]
    pub fn normal(&self, local: Vec3) -> Vec3 {
        if self.only_translates() {
            return local;
        }
        let cofactors = self.cofactors();
        let normal = combine(&cofactors, local);
        if self.determinant(&cofactors) < 0.0 { -normal } else { normal }
    }

    /// Whether it turns right-handed axes into left-handed ones. One that flattens does not.
    pub fn is_mirrored(&self) -> bool {
        self.determinant(&self.cofactors()) < 0.0
    }

    /// Whether it scales every direction alike, to within the rounding of `f32`.
    pub fn is_similarity(&self) -> bool {
        let [x, y, z] = self.axes;
        let strays = [x.dot(y), y.dot(z), z.dot(x), y.dot(y) - x.dot(x), z.dot(z) - x.dot(x)];
        strays.iter().all(|stray| stray.abs() < ROUNDED_ZERO_IN_F32 * x.dot(x))
    }

    /// The rows of the inverse of its linear part; `None` if it is flat.
    #[inline]
    pub fn inverse_rows(&self) -> Option<[Vec3; 3]> {
        let ([x, y, z], determinant) = (self.cofactors(), self.determinant(&self.cofactors()));
        (determinant != 0.0).then(|| [x / determinant, y / determinant, z / determinant])
    }

    /// Whether it loses a dimension, or more.
    pub fn is_flat(&self) -> bool {
        self.determinant(&self.cofactors()) == 0.0
    }

    /// The ray in local space. `None` if it cannot hit: the object has collapsed to a line or a point, or is flat and
    /// seen edge on.
    #[inline]
    pub fn localize(&self, ray: &Ray) -> Option<LocalRay> {
        self.localize_solid(ray).or_else(|| self.localize_flat(ray.origin - self.translation, ray.direction))
    }

    /// [`localize`](Self::localize), if the object has kept its three dimensions.
    #[inline(always)]
    pub fn localize_solid(&self, ray: &Ray) -> Option<LocalRay> {
        // Subtracting first keeps the digits of a ray and an object that are both far from the world's origin.
        let (mut origin, mut direction) = (ray.origin - self.translation, ray.direction);
        if !self.only_translates() {
            let cofactors = self.cofactors();
            let determinant = self.determinant(&cofactors);
            if determinant == 0.0 {
                return None;
            }
            (origin, direction) = (dots(&cofactors, origin) / determinant, dots(&cofactors, direction) / determinant);
        }
        Some(LocalRay { origin, direction, flat_at: None })
    }

    #[inline(always)]
    pub fn only_translates(&self) -> bool {
        let [x, y, z] = self.axes;
        let stray = (x - Vec3::X).abs() + (y - Vec3::Y).abs() + (z - Vec3::Z).abs();
        stray.x + stray.y + stray.z == 0.0
    }

    #[cold]
    fn localize_flat(&self, offset: Vec3, direction: Vec3) -> Option<LocalRay> {
        let cofactors = &self.cofactors();
        // The two axes that span the most area span the plane.
        let lost = Vec3::from(cofactors.map(Vec3::length)).dominant_axis();
        let (first, second) = ((lost + 1) % 3, (lost + 2) % 3);
        let (a, b, normal) = (self.axes[first], self.axes[second], cofactors[lost]);
        let distance = -normal.dot(offset) / normal.dot(direction);
        if normal.length() <= ROUNDED_ZERO * a.length() * b.length() || !distance.is_finite() {
            return None;
        }
        // The point on the plane, in terms of those two axes.
        let on_plane = offset + direction * distance;
        let mut origin = Vec3::ZERO;
        origin[first] = on_plane.cross(b).dot(normal) / normal.dot(normal);
        origin[second] = a.cross(on_plane).dot(normal) / normal.dot(normal);
        // The adjugate sends every direction along the one that was flattened, and keeps which faces are in front.
        Some(LocalRay { origin, direction: dots(cofactors, direction).normalized()?, flat_at: Some(distance) })
    }

    /// The rows of the inverse, times the determinant.
    #[inline]
    fn cofactors(&self) -> [Vec3; 3] {
        let [x, y, z] = self.axes;
        [y.cross(z), z.cross(x), x.cross(y)]
    }

    /// The determinant, or zero if it is lost in the rounding of its six terms. No scale along rows or columns
    /// changes that ratio, so a very thin or very long object is not mistaken for a flat one.
    #[inline]
    fn determinant(&self, cofactors: &[Vec3; 3]) -> f64 {
        let (x, y, z) = (self.axes[0].abs(), self.axes[1].abs(), self.axes[2].abs());
        let terms = x.dot(Vec3::new(y.y * z.z + y.z * z.y, y.z * z.x + y.x * z.z, y.x * z.y + y.y * z.x));
        let determinant = self.axes[0].dot(cofactors[0]);
        let size = determinant.abs();
        let is_real = size > ROUNDED_ZERO_IN_F32 * terms || (size > ROUNDED_ZERO * terms && !self.is_f32_noise(size));
        if is_real { determinant } else { 0.0 }
    }

    /// Whether rounding its entries to `f32` could have made a determinant of this size from none. Each entry moves the
    /// determinant by its own cofactor, so a thin rod, whose cofactors are all small, is not taken for flat.
    #[cold]
    fn is_f32_noise(&self, size: f64) -> bool {
        let sway: f64 = self.axes.iter().zip(self.cofactors()).map(|(axis, by)| axis.abs().dot(by.abs())).sum();
        size <= ROUNDED_ZERO_IN_F32 * sway && self.axes.iter().all(|axis| axis.fits_f32())
    }
}

#[inline]
fn combine(columns: &[Vec3; 3], v: Vec3) -> Vec3 {
    columns[0] * v.x + columns[1] * v.y + columns[2] * v.z
}

#[inline]
fn dots(rows: &[Vec3; 3], v: Vec3) -> Vec3 {
    Vec3::new(rows[0].dot(v), rows[1].dot(v), rows[2].dot(v))
}
