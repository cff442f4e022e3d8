//! What a drag has done so far.

use crate::error::{Error, Result};
use crate::math::{Affine, Angle, IntoMatrix, Matrix4, Scalar, Vec3};

/// A move, turn or stretch in world space, from the start of a drag until now.
///
/// Apply it to the transform that the object had at the start, not to the current one: then no rounding piles up, and
/// cancelling is putting the start back.
///
/// ```
/// use raypick::{Matrix4, Vec3, interact::Motion};
///
/// let world_from_parent = Matrix4::from_scale([2.0; 3]);
/// let motion = Motion::moving(Vec3::X * 4.0);
/// let parent_from_local = motion.apply_in_parent(world_from_parent, Matrix4::IDENTITY)?;
/// assert_eq!(parent_from_local.translation(), Vec3::X * 2.0);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pivot: Vec3,
    /// What the turn or stretch makes of an offset from the pivot.
    linear: Matrix4,
    translation: Vec3,
    axis: Vec3,
    angle: Angle,
    factor: f64,
}

impl Motion {
    /// No change. It gives every transform back bit for bit.
    pub const NONE: Self = Self {
        pivot: Vec3::ZERO,
        linear: Matrix4::IDENTITY,
        translation: Vec3::ZERO,
        axis: Vec3::Y,
        angle: Angle::ZERO,
        factor: 1.0,
    };

    /// A move by `translation`.
    pub fn moving<S: Scalar>(translation: impl Into<[S; 3]>) -> Self {
        Self::NONE.then_moving(Vec3::of(translation))
    }

    /// A right-handed turn about the line through `pivot` along `axis`.
    pub fn turning<A: Scalar, B: Scalar>(pivot: impl Into<[A; 3]>, axis: impl Into<[B; 3]>, angle: Angle) -> Self {
        let (pivot, axis) = (Vec3::of(pivot), Vec3::of(axis));
        let linear = Matrix4::from_rotation(axis, angle);
        Self { pivot, linear, axis: axis.normalized().unwrap_or(Self::NONE.axis), angle, ..Self::NONE }
    }

    /// A scaling about `pivot`, the same in every direction.
    pub fn scaling<S: Scalar>(pivot: impl Into<[S; 3]>, factor: impl Into<f64>) -> Self {
        let (pivot, factor) = (Vec3::of(pivot), factor.into());
        Self { pivot, linear: Matrix4::from_scale([factor; 3]), factor, ..Self::NONE }
    }

    /// A scaling along `axis` alone. The plane through `pivot` with the normal `across` stays where it is.
    pub(crate) fn stretching(pivot: Vec3, axis: Vec3, across: Vec3, factor: f64) -> Self {
        let growth = axis * ((factor - 1.0) / axis.dot(across));
        let column = |unit: Vec3| extended(unit + growth * across.dot(unit), 0.0);
        let columns = [column(Vec3::X), column(Vec3::Y), column(Vec3::Z), extended(Vec3::ZERO, 1.0)];
        Self { pivot, linear: Matrix4::from_columns(columns), factor, ..Self::NONE }
    }

    /// The same turn, and then a move.
    pub(crate) fn then_moving(self, translation: Vec3) -> Self {
        Self { translation, ..self }
    }

    /// How far it moves, in world space.
    pub fn translation(&self) -> Vec3 {
        self.translation
    }

    /// The world point that it turns or scales about, before it moves.
    pub fn pivot(&self) -> Vec3 {
        self.pivot
    }

    /// The unit direction that it turns about, for a quaternion of your own. If it does not turn, that is +Y.
    pub fn axis(&self) -> Vec3 {
        self.axis
    }

    /// How far it turns. A drag that goes round and round counts every turn.
    pub fn angle(&self) -> Angle {
        self.angle
    }

    /// How much it scales.
    pub fn factor(&self) -> f64 {
        self.factor
    }

    /// Where a world point goes.
    pub fn apply_to_point<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Vec3 {
        let point = Vec3::of(point);
        point + self.displacement(point)
    }

    /// The new `world_from_local` of an object that started with this one.
    pub fn apply<M>(&self, world_from_local: impl IntoMatrix<M>) -> Matrix4 {
        self.conjugated(Matrix4::IDENTITY, Matrix4::IDENTITY, world_from_local.into_matrix())
    }

    /// The new `parent_from_local` of a child that started with this one. A parent that is scaled to nothing is an error.
    ///
    /// A turn under an unevenly scaled parent shears the result, since the child keeps its shape in the world.
    pub fn apply_in_parent<P, M>(
        &self,
        world_from_parent: impl IntoMatrix<P>,
        parent_from_local: impl IntoMatrix<M>,
    ) -> Result<Matrix4> {
        let world_from_parent = world_from_parent.into_matrix();
        let parent_from_world = world_from_parent
            .inverse()
            .filter(|_| !Affine::from_upper_rows(world_from_parent).is_flat())
            .ok_or_else(|| Error::invalid("the parent's transform", "has no inverse", world_from_parent))?;
        Ok(self.conjugated(world_from_parent, parent_from_world, parent_from_local.into_matrix()))
    }

    /// Only the change goes through the parent and back, so what the motion leaves alone is not rounded.
    fn conjugated(&self, world_from_parent: Matrix4, parent_from_world: Matrix4, start: Matrix4) -> Matrix4 {
        let [x, y, z] = [Vec3::X, Vec3::Y, Vec3::Z].map(|unit| {
            let axis = start.transform_vector(unit);
            let change = self.change(world_from_parent.transform_vector(axis));
            axis + parent_from_world.transform_vector(change)
        });
        let shift = self.displacement(world_from_parent.transform_point(start.translation()));
        let origin = start.translation() + parent_from_world.transform_vector(shift);
        // The last row is kept, so that a transposed start is still refused where it is used.
        let (columns, [.., last_row]) = ([x, y, z, origin], start.to_rows::<f64>());
        Matrix4::from_columns(std::array::from_fn(|index| extended(columns[index], last_row[index])))
    }

    fn change(&self, offset: Vec3) -> Vec3 {
        self.linear.transform_vector(offset) - offset
    }

    fn displacement(&self, point: Vec3) -> Vec3 {
        self.change(point - self.pivot) + self.translation
    }
}

impl Default for Motion {
    fn default() -> Self {
        Self::NONE
    }
}

fn extended(Vec3 { x, y, z }: Vec3, w: f64) -> [f64; 4] {
    [x, y, z, w]
}
