//! Cameras as computer vision calibrates them.

use std::ops::RangeInclusive;

use super::{Camera, Lens, Pixel, Rows, Viewport};
use crate::error::{Result, require};
use crate::math::{Angle, HalfSpace, IntoMatrix, Matrix4, Scalar, Vec3};

impl Camera {
    /// A pinhole camera in OpenCV's conventions, with no lens distortion. `camera_from_world` is the extrinsic matrix, with
    /// x right, y down and z forward. The `intrinsics` come as rows: `[[fx, skew, cx], [0, fy, cy], [0, 0, 1]]`. It sees
    /// what has a z within `depths`.
    ///
    /// OpenCV puts pixel centres at whole numbers, so its `(u, v)` is the [`Pixel`] `(u + 0.5, v + 0.5)`, and
    /// column `u` of row `v` in an [image](crate::Query::image).
    ///
    /// ```
    /// use raypick::{Camera, Matrix4, Viewport};
    ///
    /// let intrinsics = [[512.0, 0.0, 319.5], [0.0, 512.0, 239.5], [0.0, 0.0, 1.0]];
    /// let camera = Camera::from_opencv(Matrix4::IDENTITY, intrinsics, 0.0..=f64::INFINITY, Viewport::new(640, 480))?;
    /// let [x, y] = camera.project([1.0, 0.5, 4.0]).unwrap().physical;
    /// assert_eq!([x.round(), y.round()], [448.0, 304.0]);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "from_intrinsics", alias = "pinhole")]
    pub fn from_opencv<V, S: Scalar>(
        camera_from_world: impl IntoMatrix<V>,
        intrinsics: [[S; 3]; 3],
        depths: RangeInclusive<f64>,
        viewport: Viewport,
    ) -> Result<Self> {
        let intrinsics = intrinsics.map(|row| row.map(S::into));
        let [u, v, w] = intrinsics.map(Vec3::from);
        let fits = u.is_finite() && v.is_finite() && u.x > 0.0 && v.x == 0.0 && v.y > 0.0 && w == Vec3::Z;
        let problem = "are not [[fx, skew, cx], [0, fy, cy], [0, 0, 1]] with positive focal lengths";
        require(fits, "the camera's intrinsics", problem, intrinsics)?;

        // A lens checks the depths and gives their planes. It looks down -z, with y up.
        let lens = Lens::perspective(Angle::degrees(90.0)).with_near(*depths.start()).with_far(*depths.end());
        let turn = Matrix4::from_scale([1.0, -1.0, -1.0]);
        let plain = Self::from_lens(Matrix4::IDENTITY, lens, viewport)?;
        let across = |row: Vec3, pixels: u32| {
            let gradient = (row + w * 0.5) * (2.0 / f64::from(pixels)) - w;
            HalfSpace { gradient: turn.transform_vector(gradient), constant: 0.0 }
        };
        let [width, height] = viewport.resolution();
        let rows = Rows { x: across(u, width), y: across(v, height), ..plain.rows };
        Self::new(turn * camera_from_world.into_matrix(), rows, viewport)
    }

    /// The step along a pixel's ray that adds one to the depth. It changes evenly across the picture.
    pub(crate) fn step_in_depth(&self, pixel: Pixel) -> Vec3 {
        let [x, y] = if self.is_orthographic() { [0.0; 2] } else { self.viewport.normalized(pixel) };
        (self.ahead + self.steps[0] * x + self.steps[1] * y) / self.ahead.dot(self.forward())
    }
}
