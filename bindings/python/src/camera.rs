//! Cameras.

use numpy::{PyArray2, PyReadonlyArray2};
use pyo3::prelude::*;
use raypick::{Angle, ClipSpace, DepthRange, Lens, Matrix4, Pixel, Vec3, Viewport};

use crate::arrays::{MatrixRows, rows, table};
use crate::refused;

#[pyclass(frozen, module = "raypick._native")]
pub struct Camera(pub raypick::Camera);

type Table = Py<PyArray2<f64>>;

/// The field of view in degrees; or else the height of an orthographic view. Then the near and the far plane.
type LensParameters = (f64, Option<f64>, f64, f64);

fn lens((fov, height, near, far): LensParameters) -> Lens {
    height.map_or(Lens::perspective(Angle::degrees(fov)), Lens::orthographic).with_near(near).with_far(far)
}

fn viewport([width, height]: [u32; 2]) -> Viewport {
    Viewport::new(width, height)
}

#[pymethods]
impl Camera {
    #[staticmethod]
    fn look_at(
        size: [u32; 2],
        eye: [f64; 3],
        target: [f64; 3],
        up: [f64; 3],
        optics: LensParameters,
    ) -> PyResult<Self> {
        raypick::Camera::look_at(eye, target, up, lens(optics), viewport(size)).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn from_pose(size: [u32; 2], pose: MatrixRows, optics: LensParameters) -> PyResult<Self> {
        let view = Matrix4::from_rows(pose).inverse().ok_or_else(|| refused("pose has no inverse"))?;
        raypick::Camera::from_lens(view, lens(optics), viewport(size)).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn from_matrices(
        size: [u32; 2],
        view: MatrixRows,
        projection: MatrixRows,
        from_zero: bool,
        y_down: bool,
        reversed_depth: bool,
    ) -> PyResult<Self> {
        let depth = if from_zero { DepthRange::ZeroToOne } else { DepthRange::MinusOneToOne };
        let [view, projection] = [view, projection].map(Matrix4::from_rows);
        let clip_space = ClipSpace { depth, reversed_depth, y_down };
        raypick::Camera::from_matrices(view, projection, clip_space, viewport(size)).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn from_opencv(
        size: [u32; 2],
        intrinsics: [[f64; 3]; 3],
        extrinsics: MatrixRows,
        near: f64,
        far: f64,
    ) -> PyResult<Self> {
        let camera =
            raypick::Camera::from_opencv(Matrix4::from_rows(extrinsics), intrinsics, near..=far, viewport(size));
        camera.map(Self).map_err(refused)
    }

    /// Origins and directions; NaN for a pixel that is not finite.
    fn rays(&self, py: Python, pixels: PyReadonlyArray2<f64>) -> PyResult<(Table, Table)> {
        let (pixels, nowhere) = (rows(&pixels)?, Vec3::splat(f64::NAN));
        let ends =
            |&pixel| self.0.ray(Pixel::Physical(pixel)).map_or([nowhere; 2], |ray| [ray.origin(), ray.direction()]);
        let (origins, directions): (Vec<_>, Vec<_>) = py.detach(|| {
            pixels.iter().map(ends).map(|[origin, direction]| (origin.to_array(), direction.to_array())).unzip()
        });
        Ok((table(py, origins.into_flattened(), 3)?, table(py, directions.into_flattened(), 3)?))
    }

    /// NaN for a point behind the eye.
    fn project(&self, py: Python, points: PyReadonlyArray2<f64>) -> PyResult<Table> {
        let points = rows::<_, 3>(&points)?;
        let pixel = |&point: &[f64; 3]| self.0.project(point).map_or([f64::NAN; 2], |seen| seen.physical);
        table(py, py.detach(|| points.iter().flat_map(pixel).collect()), 2)
    }
}
