//! The cameras that a file brings.

/// A camera. In its node's space it looks down -Z, with +Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The file's name for it; may be empty.
    pub name: String,
    /// Its projection.
    pub lens: Lens,
    /// The depth of the near plane.
    pub near: f64,
    /// The depth of the far plane, if there is one.
    pub far: Option<f64>,
}

/// A camera's projection.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// Rays spread from the eye.
    Perspective {
        /// The vertical field of view.
        vertical_fov_radians: f64,
        /// Width over height, if the file states it.
        aspect: Option<f64>,
    },
    /// Rays are parallel.
    Orthographic {
        /// The whole width of the view, in world units.
        width: f64,
        /// The whole height of the view, in world units.
        height: f64,
    },
}
