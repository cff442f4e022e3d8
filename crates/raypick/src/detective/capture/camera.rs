//! The camera and the pointer, to and from the file.

use super::error::{CaptureError, Result};
use super::schema::{self, Pointer, Real};
use crate::camera::{Camera, Pixel, Rows, Viewport};
use crate::math::{HalfSpace, Vec3};

pub(super) fn write(camera: &Camera) -> schema::Camera {
    let row = |HalfSpace { gradient, constant }| [gradient.x, gradient.y, gradient.z, constant];
    let (Rows { x, y, w, near, far, stored_depth }, viewport) = (camera.rows, camera.viewport);
    schema::Camera {
        position: camera.position.into(),
        setback: camera.setback,
        x: row(x),
        y: row(y),
        w: row(w),
        near: row(near),
        far: row(far),
        depth: stored_depth.map(row),
        resolution: viewport.resolution(),
        top_left: viewport.corner(),
        bottom_right: viewport.bottom_right.map(|corner| viewport.physical(corner)),
        scale: viewport.scale(),
    }
}

pub(super) fn read(saved: &schema::Camera) -> Result<Camera> {
    let row = |[x, y, z, constant]: [f64; 4]| HalfSpace { gradient: Vec3::new(x, y, z), constant };
    let [x, y, w, near, far] = [saved.x, saved.y, saved.w, saved.near, saved.far].map(row);
    let (top_left, [width, height]) = (Pixel::Physical(saved.top_left), saved.resolution);
    let mut viewport = Viewport::new(width, height).at(top_left).with_scale(saved.scale);
    viewport.bottom_right = saved.bottom_right.map(Pixel::Physical);
    viewport.check()?;
    let rows = Rows { x, y, w, near, far, stored_depth: saved.depth.map(row) };
    let mut camera = Camera::from_rows(saved.position.into(), rows, viewport);
    camera.setback = saved.setback;
    if camera.setback < 0.0 || camera.ray(viewport.center()).is_err() {
        return Err(CaptureError::damaged("its pixels have no rays"));
    }
    Ok(camera)
}

impl From<Pixel> for Pointer {
    fn from(pixel: Pixel) -> Self {
        match pixel {
            Pixel::Physical(at) => Self::Physical(at.map(Real)),
            Pixel::Logical(at) => Self::Logical(at.map(Real)),
        }
    }
}

impl From<Pointer> for Pixel {
    fn from(pointer: Pointer) -> Self {
        match pointer {
            Pointer::Physical([x, y]) => Self::physical(x.0, y.0),
            Pointer::Logical([x, y]) => Self::logical(x.0, y.0),
        }
    }
}
