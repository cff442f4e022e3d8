//! Questions to a scene. One set of rules decides what counts, for all of them.

mod all_hits;
mod batch;
mod cycle;
mod filter;
mod hit;
mod nearest;
mod observer;
mod options;
mod primitive;
mod radius;
mod region;
mod sections;
mod select;
mod shortcuts;
mod snap;
mod surface;
mod world_hit;

pub use cycle::Cycle;
pub use filter::Rejection;
pub use hit::Hit;
pub use observer::{Observer, TestedBox};
pub use options::{Faces, Options};
pub use region::{Coverage, Depth, Region};
pub use select::Selected;
pub use snap::{Snap, SnapKind, Snapping};
pub(crate) use surface::Want;
pub(crate) use world_hit::noise;

use crate::camera::{Camera, Pixel};
use crate::math::Ray;
use crate::scene::{InstanceRef, Pass, Scene};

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
    /// before one within the [`surface_radius`](Options::surface_radius).
    pub fn pick(&self, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        self.pick_observed(camera, pixel, &mut ())
    }

    /// [`pick`](Self::pick), telling `observer` of each step.
    pub fn pick_observed(&self, camera: &Camera, pixel: Pixel, observer: &mut impl Observer) -> Option<Hit> {
        if !self.is_exact() {
            return self.pick_near(camera, pixel, observer);
        }
        self.cast_observed(&pointer_ray(camera, pixel)?, observer)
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
            return self.pick_all_near(camera, pixel, limit);
        }
        pointer_ray(camera, pixel).map_or(Some(Vec::new()), |ray| self.cast_all_at_most(&ray, limit))
    }

    /// The nearest hit of a ray. Overlays come before all else.
    #[inline(never)]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.cast_observed(ray, &mut ())
    }

    /// [`cast`](Self::cast), telling `observer` of each step.
    #[inline(always)]
    pub fn cast_observed<O: Observer>(&self, ray: &Ray, observer: &mut O) -> Option<Hit> {
        // An only object has no rival to tie with, and its tree has bounds of its own.
        let Some(instance) = self.scene.only_object().filter(|_| !O::ACTIVE) else {
            return self.cast_among_all(ray, observer);
        };
        let limited = &self.options.limit(ray);
        self.try_nearest_on(
            instance,
            limited,
            limited.end,
            #[inline(always)]
            |world_hit| world_hit.answer(limited),
            || self.cast_among_all(ray, observer),
        )
    }

    #[inline(never)]
    fn cast_among_all(&self, ray: &Ray, observer: &mut impl Observer) -> Option<Hit> {
        let ray = &self.options.limit(ray);
        Pass::IN_ORDER.into_iter().find_map(|pass| self.nearest(pass, ray, observer))?.answer(ray)
    }

    /// Whether anything is in a ray's way, blockers included. It stops at the first hit that it finds.
    pub fn hits_anything(&self, ray: &Ray) -> bool {
        let (ray, mut found) = (self.options.limit(ray), false);
        Pass::IN_ORDER.into_iter().any(|pass| {
            self.scene.along(pass, &ray, &mut |instance: InstanceRef<'a>| {
                found = found || self.nearest_on(instance, &ray, ray.end, surface::Want::Any, &mut ()).is_some();
                if found { f64::NEG_INFINITY } else { f64::INFINITY }
            });
            found
        })
    }
}

/// The ray of a pixel that lies in the viewport.
pub(crate) fn pointer_ray(camera: &Camera, pixel: Pixel) -> Option<Ray> {
    camera.ray(pixel).ok().filter(|_| camera.viewport().contains(pixel))
}
