//! What a drag has done so far.

use crate::error::{Error, Result};
use crate::math::{Affine, Angle, IntoMatrix, Matrix4, Scalar, Trs, Vec3};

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

    /// What becomes of a world direction or offset.
    pub(crate) fn apply_to_vector(&self, vector: Vec3) -> Vec3 {
        self.linear.transform_vector(vector)
    }

    /// The new `world_from_local` of an object that started with this one.
    pub fn apply<M>(&self, world_from_local: impl IntoMatrix<M>) -> Matrix4 {
        self.conjugated(Matrix4::IDENTITY, Matrix4::IDENTITY, world_from_local.into_matrix())
    }

    /// The new `parent_from_local` of a child that started with this one. A parent that is scaled to nothing is an error.
    ///
    /// A turn under an unevenly scaled parent shears the result, since the child keeps its shape in the world. If
    /// your nodes cannot hold a shear, use [`apply_to_trs`](Self::apply_to_trs).
    pub fn apply_in_parent<P, M>(
        &self,
        world_from_parent: impl IntoMatrix<P>,
        parent_from_local: impl IntoMatrix<M>,
    ) -> Result<Matrix4> {
        let world_from_parent = world_from_parent.into_matrix();
        Ok(self.conjugated(world_from_parent, invert_parent(world_from_parent)?, parent_from_local.into_matrix()))
    }

    /// The new translation, rotation and scale of a child that started with these. A turn leaves the scale as it is, a
    /// scaling leaves the rotation, and neither shears. A parent that is scaled to nothing is an error.
    ///
    /// The child's origin goes exactly where the motion takes it. It turns by the motion's angle in its parent's space,
    /// about the line that the world sees as the motion's axis. Each of its axes is scaled by as much as the motion
    /// lengthens it. So it agrees with [`apply_in_parent`](Self::apply_in_parent) for every move, for a turn under an
    /// evenly scaled parent, and for a scaling that is even or along one of the child's own axes.
    ///
    /// ```
    /// use raypick::interact::{Motion, Trs};
    /// use raypick::{Angle, Matrix4, Vec3};
    ///
    /// let turn = Motion::turning(Vec3::ZERO, Vec3::Z, Angle::degrees(60.0));
    /// let local = turn.apply_to_trs(Matrix4::from_scale([3.0, 1.0, 0.5]), Trs::IDENTITY)?;
    /// assert!((local.rotation[2] - 0.5).abs() < 1e-12 && local.scale == Vec3::splat(1.0));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn apply_to_trs<P>(&self, world_from_parent: impl IntoMatrix<P>, start: Trs) -> Result<Trs> {
        start.check()?;
        let world_from_parent = Affine::new(world_from_parent.into_matrix(), "the parent's transform")?.to_matrix();
        let parent_from_world = invert_parent(world_from_parent)?;
        let translation = self.conjugated(world_from_parent, parent_from_world, start.to_matrix()).translation();
        let mut moved = Trs { translation, ..start };
        if self.angle != Angle::ZERO {
            // A mirror makes a right-handed turn look left-handed.
            let handedness = if world_from_parent.is_mirrored() { -1.0 } else { 1.0 };
            moved = moved.turned(parent_from_world.transform_vector(self.axis) * handedness, self.angle);
        }
        if self.factor != 1.0 {
            let axes = Affine::from_upper_rows(world_from_parent * start.rotation_matrix()).axes;
            for (index, axis) in axes.into_iter().enumerate() {
                moved.scale[index] *= (self.apply_to_vector(axis).length() / axis.length()).copysign(self.factor);
            }
        }
        Ok(moved)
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
        self.apply_to_vector(offset) - offset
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

/// The `parent_from_world` of a parent, or an error if it is scaled to nothing.
pub(crate) fn invert_parent(world_from_parent: Matrix4) -> Result<Matrix4> {
    world_from_parent
        .inverse()
        .filter(|_| !Affine::from_upper_rows(world_from_parent).is_flat())
        .ok_or_else(|| Error::invalid("the parent's transform", "has no inverse", world_from_parent))
}

fn extended(Vec3 { x, y, z }: Vec3, w: f64) -> [f64; 4] {
    [x, y, z, w]
}
