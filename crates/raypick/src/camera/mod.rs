//! Pixel to ray and back, for any clip convention.
//!
//! No projection is ever inverted. Each row of `clip_from_world` is a plane, and a pixel's ray is where two
//! combinations of those planes meet. So an infinite or reversed far plane costs no precision, and a matrix that is
//! odd but drew the frame is followed as it is.

mod along;
mod clip_space;
mod frame;
mod lens;
mod pick_frustum;
mod pinhole;
mod projection;
mod viewport;

pub use clip_space::{ClipSpace, DepthRange};
pub use lens::Lens;
pub(crate) use pick_frustum::{NearestPoint, PickFrustum};
pub use projection::ScreenPoint;
pub(crate) use projection::Sightline;
pub use viewport::{Pixel, Viewport};

use crate::error::{Error, Result, require};
use crate::math::{Affine, HalfSpace, IntoMatrix, Matrix4, Scalar, Vec3};

/// The view that drew a frame: it turns pixels into rays, and points into pixels.
///
/// A camera is cheap; make one each frame from the matrices that you draw with.
///
/// ```
/// use raypick::{Angle, Camera, Lens, Pixel, Vec3, Viewport};
///
/// let lens = Lens::perspective(Angle::degrees(90.0));
/// let camera = Camera::look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y, lens, Viewport::new(800, 400))?;
///
/// assert_eq!(camera.ray(Pixel::physical(400, 200))?.direction(), -Vec3::Z);
/// assert_eq!(camera.project([5.0, 0.0, 0.0]).unwrap().physical, [600.0, 200.0]);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The eye, or the middle of an orthographic near plane. The rows take points relative to it, which keeps their
    /// digits far from the world's origin.
    pub(crate) position: Vec3,
    pub(crate) rows: Rows,
    pub(crate) viewport: Viewport,
    /// How far an orthographic camera's eye lies behind its near plane; zero if it does not, and `f64::MAX` if
    /// that is not known.
    pub(crate) setback: f64,
    /// The direction through the middle of the picture, of no set length.
    ahead: Vec3,
    /// What a step of 1 in normalised x and y adds to `ahead`; or, in an orthographic camera, to `position`.
    steps: [Vec3; 2],
    /// The height of a logical pixel where w is 1; or, in an orthographic camera, anywhere.
    pixel_size: f64,
}

/// A projection as linear functions of position, with its clip convention taken out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rows {
    /// Over `w`, it runs from -1 at the left of the picture to 1 at the right.
    pub x: HalfSpace,
    /// Over `w`, it runs from -1 at the top of the picture to 1 at the bottom.
    pub y: HalfSpace,
    pub w: HalfSpace,
    /// Not negative beyond the near plane.
    pub near: HalfSpace,
    /// Not negative before the far plane.
    pub far: HalfSpace,
    /// Over `w`, the value in the depth buffer; `None` for a lens that no depth buffer could serve.
    pub stored_depth: Option<HalfSpace>,
}

impl Rows {
    fn new(clip_from_view: Matrix4, clip_space: ClipSpace) -> Self {
        let [x, y, z, w] = clip_from_view.linear_rows();
        let stored = clip_space.stored_depth(z, w);
        let (near, far) = if clip_space.reversed_depth { (w - stored, stored) } else { (stored, w - stored) };
        Self { x, y: if clip_space.y_down { y } else { y * -1.0 }, w, near, far, stored_depth: Some(stored) }
    }

    pub fn map(self, f: impl Fn(HalfSpace) -> HalfSpace) -> Self {
        let Self { x, y, w, near, far, stored_depth } = self;
        Self { x: f(x), y: f(y), w: f(w), near: f(near), far: f(far), stored_depth: stored_depth.map(f) }
    }
}

impl Camera {
    /// A camera from the view and projection matrices that you draw with.
    pub fn from_matrices<V, P>(
        view_from_world: impl IntoMatrix<V>,
        clip_from_view: impl IntoMatrix<P>,
        clip_space: ClipSpace,
        viewport: Viewport,
    ) -> Result<Self> {
        let (view_from_world, clip_from_view) = (view_from_world.into_matrix(), clip_from_view.into_matrix());
        require(clip_from_view.is_finite(), "the camera's projection", "is not finite", clip_from_view)?;
        Self::new(view_from_world, Rows::new(clip_from_view, clip_space), viewport)
    }

    /// A camera from one matrix: the projection times the view.
    pub fn from_view_projection<M>(
        clip_from_world: impl IntoMatrix<M>,
        clip_space: ClipSpace,
        viewport: Viewport,
    ) -> Result<Self> {
        let camera = Self::from_matrices(Matrix4::IDENTITY, clip_from_world, clip_space, viewport)?;
        // One matrix does not say where an orthographic eye is, so nothing is known to be behind it.
        Ok(Self { setback: if camera.is_orthographic() { f64::MAX } else { 0.0 }, ..camera })
    }

    /// A right-handed camera at `eye` that looks at `target`. Its stored depths run from 0 to 1, near to far.
    pub fn look_at<A: Scalar, B: Scalar, C: Scalar>(
        eye: impl Into<[A; 3]>,
        target: impl Into<[B; 3]>,
        up: impl Into<[C; 3]>,
        lens: Lens,
        viewport: Viewport,
    ) -> Result<Self> {
        // Built at the origin and then moved, so that the eye is not rounded on its way through a matrix.
        let eye = Vec3::of(eye);
        let [x, y, z, _] = Matrix4::look_at(eye, target, up)?.to_columns();
        let centred = Self::from_lens(Matrix4::from_columns([x, y, z, [0.0, 0.0, 0.0, 1.0]]), lens, viewport)?;
        Ok(Self { position: centred.position + eye, ..centred })
    }

    /// A camera from a right-handed view matrix and a lens. Its stored depths run from 0 to 1, near to far.
    pub fn from_lens<V>(view_from_world: impl IntoMatrix<V>, lens: Lens, viewport: Viewport) -> Result<Self> {
        viewport.check()?;
        let ([x, y, w], [near, far]) = (lens.screen_rows(viewport.aspect())?, lens.depth_planes());
        let stored_depth = lens.matrix(viewport.aspect(), ClipSpace::WEBGPU).ok().map(|m| m.linear_rows()[2]);
        Self::new(view_from_world.into_matrix(), Rows { x, y, w, near, far, stored_depth }, viewport)
    }

    fn new(view_from_world: Matrix4, in_view: Rows, viewport: Viewport) -> Result<Self> {
        viewport.check()?;
        let view = Affine::new(view_from_world, "the camera's view matrix")?;
        let [view_x, view_y, view_z, _] = view.to_matrix().linear_rows();
        let view_origin = HalfSpace::common_zero([view_x, view_y, view_z])
            .ok_or_else(|| Error::invalid("the camera's view matrix", "has no inverse", view_from_world))?;
        let turn = Affine { translation: Vec3::ZERO, ..view };
        let rows = in_view.map(|row| turn.pull_back(row));

        let degenerate = |problem| {
            let row = |HalfSpace { gradient: g, constant }| [g.x, g.y, g.z, constant];
            Error::invalid("the camera's projection", problem, [in_view.x, in_view.y, in_view.w].map(row))
        };
        // Rays start where x, y and w all vanish. If w is constant they are parallel, and start on the near plane.
        let parallel = rows.w.gradient == Vec3::ZERO;
        if parallel && rows.w.constant <= 0.0 {
            return Err(degenerate("never gives a positive w; its x, y and w rows are"));
        }
        let base = if parallel { rows.near } else { rows.w };
        let offset = HalfSpace::common_zero([rows.x, rows.y, base])
            .ok_or_else(|| degenerate("flattens space, so that pixels have no rays; its x, y and w rows are"))?;

        let camera = Self::from_rows(view_origin + offset, rows.map(|row| row.about(offset)), viewport);
        Ok(Self { setback: if parallel { offset.dot(camera.forward()).max(0.0) } else { 0.0 }, ..camera })
    }

    /// From rows that take points relative to `position`.
    pub(crate) fn from_rows(position: Vec3, rows: Rows, viewport: Viewport) -> Self {
        let (base, scale) = if rows.w.gradient == Vec3::ZERO { (rows.near, rows.w.constant) } else { (rows.w, 1.0) };
        // The dual basis of the three gradients: each vector changes one of x, y and `base` by 1 and leaves the others.
        let (gx, gy, gb) = (rows.x.gradient, rows.y.gradient, base.gradient);
        let volume = gx.cross(gy).dot(gb);
        let steps = [gy.cross(gb), gb.cross(gx)].map(|step| step * (scale / volume));
        let ahead = gx.cross(gy) / volume;
        let camera = Self { position, rows, viewport, setback: 0.0, ahead, steps, pixel_size: 0.0 };
        let half_height = 0.5 * viewport.size()[1] / viewport.scale();
        Self { pixel_size: camera.flat_step(1).length() / half_height, ..camera }
    }

    /// The height of a logical pixel where w is 1; or, in an orthographic camera, anywhere.
    pub(crate) fn pixel_size(&self) -> f64 {
        self.pixel_size
    }

    /// Where the picture is in the window.
    pub fn viewport(&self) -> &Viewport {
        &self.viewport
    }

    /// Whether all its rays are parallel.
    #[inline]
    pub fn is_orthographic(&self) -> bool {
        self.rows.w.gradient == Vec3::ZERO
    }
}
