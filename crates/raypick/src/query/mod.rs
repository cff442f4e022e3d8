//! Questions to a scene. One set of rules decides what counts, for all of them.

mod batches;
mod buffer;
mod cycle;
mod enclosure;
mod facets;
mod filter;
mod hit;
mod image;
mod inside;
mod number_set;
mod observer;
mod options;
mod primitive;
mod proximity;
mod radius;
mod ranking;
mod ray;
mod region;
mod rounding;
mod select;
mod shortcuts;
mod side;
mod snap;
mod strokes;
mod visibility;

pub(crate) use buffer::ScreenGap;
pub use cycle::Cycle;
pub use filter::Rejection;
pub use hit::Hit;
pub use image::{HitImage, PixelHit};
pub(crate) use observer::Listener;
pub use observer::{Observer, TestedBox};
pub use options::{Faces, Options};
pub use proximity::{Piece, Volume};
pub(crate) use ranking::{Rank, Rule};
pub(crate) use ray::{Blend, SharedBlend, WorldHit};
pub use region::{Coverage, Depth, Region};
pub use select::Selected;
pub use snap::{Circle, Snap, SnapKind, Snapping};

use crate::camera::{Camera, Pixel};
use crate::math::Ray;
use crate::scene::Scene;

/// A scene seen through some [`Options`]. The same calls on [`Scene`] itself use the defaults.
///
/// ```
/// use raypick::{Matrix4, Options, Ray, Scene, Shape};
///
/// let mut scene = Scene::new();
/// let near = scene.insert(Shape::sphere([0.0, 0.0, -3.0], 1.0), Matrix4::IDENTITY)?;
/// let far = scene.insert(Shape::sphere([0.0, 0.0, -9.0], 1.0), Matrix4::IDENTITY)?;
/// let ray = Ray::new([0.0; 3], [0.0, 0.0, -1.0])?;
///
/// let behind = scene.query(Options::new().excluding(&[near])).cast(&ray);
/// assert_eq!(behind.unwrap().object, far);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) options: Options<'a>,
}

impl<'a> Query<'a> {
    /// The scene that it asks.
    pub fn scene(&self) -> &'a Scene {
        self.scene
    }

    /// The options that it asks with.
    pub fn options(&self) -> Options<'a> {
        self.options
    }

    /// What the user sees at a pixel. A pixel outside the viewport has nothing.
    ///
    /// A visible line or point within the [`radius`](Options::radius) comes before the surface under the pixel, and that
    /// before one within the [`surface_radius`](Options::surface_radius). A [`thin`](crate::Object::thin) object within
    /// that radius comes before a surface under the pixel that lies behind it.
    pub fn pick(&self, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        self.pick_heard(camera, pixel, Listener::NOBODY)
    }

    /// [`pick`](Self::pick), telling `observer` of each step.
    pub fn pick_observed(&self, camera: &Camera, pixel: Pixel, observer: &mut impl Observer) -> Option<Hit> {
        Listener::with(observer, |listener| self.pick_heard(camera, pixel, listener))
    }

    #[inline]
    fn pick_heard(&self, camera: &Camera, pixel: Pixel, listener: Listener) -> Option<Hit> {
        if !self.is_exact() {
            return self.pick_within_radius(camera, pixel, listener);
        }
        let ray = &pointer_ray(camera, pixel)?;
        if listener.is_listening() { self.cast_among_all(ray, listener) } else { self.cast(ray) }
    }

    /// Every hit at a pixel, nearest first: see [`cast_all`](Self::cast_all). The visible lines and points within the
    /// radius come before the surfaces, and the first hit is the one that [`pick`](Self::pick) gives.
    pub fn pick_all(&self, camera: &Camera, pixel: Pixel) -> Vec<Hit> {
        self.pick_all_at_most(camera, pixel, usize::MAX).unwrap_or_default()
    }

    /// [`pick_all`](Self::pick_all), for scenes that you do not control. It gives up at once, with `None`, when it has
    /// found more than `limit` primitives and shapes.
    pub fn pick_all_at_most(&self, camera: &Camera, pixel: Pixel, limit: usize) -> Option<Vec<Hit>> {
        if !self.is_exact() {
            return self.pick_all_within_radius(camera, pixel, limit);
        }
        pointer_ray(camera, pixel).map_or(Some(Vec::new()), |ray| self.cast_all_at_most(&ray, limit))
    }
}

/// The ray of a pixel that lies in the viewport.
pub(crate) fn pointer_ray(camera: &Camera, pixel: Pixel) -> Option<Ray> {
    camera.ray(pixel).ok().filter(|_| camera.viewport().contains(pixel))
}
