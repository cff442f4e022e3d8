//! A scene's queries, with the default options.

use super::{Hit, Options, Query, Region, Selected, Snap, Snapping};
use crate::camera::{Camera, Pixel};
use crate::math::Ray;
use crate::scene::{Handle, Scene};

impl Scene {
    /// The scene's queries, with options.
    #[inline]
    pub fn query<'a>(&'a self, options: Options<'a>) -> Query<'a> {
        Query { scene: self, options }
    }

    /// What the user sees at a pixel: [`Query::pick`].
    pub fn pick(&self, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        self.query(Options::new()).pick(camera, pixel)
    }

    /// Every hit at a pixel, nearest first: [`Query::pick_all`].
    pub fn pick_all(&self, camera: &Camera, pixel: Pixel) -> Vec<Hit> {
        self.query(Options::new()).pick_all(camera, pixel)
    }

    /// The nearest hit of a ray: [`Query::cast`].
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.query(Options::new()).cast(ray)
    }

    /// Every hit of a ray, nearest first: [`Query::cast_all`].
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        self.query(Options::new()).cast_all(ray)
    }

    /// Whether anything is in a ray's way: [`Query::hits_anything`].
    pub fn hits_anything(&self, ray: &Ray) -> bool {
        self.query(Options::new()).hits_anything(ray)
    }

    /// The nearest hit of each ray, on every core: [`Query::cast_batch`].
    pub fn cast_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        self.query(Options::new()).cast_batch(rays)
    }

    /// The objects in a region: [`Query::select`].
    pub fn select(&self, camera: &Camera, region: &Region) -> Vec<Handle> {
        self.query(Options::new()).select(camera, region)
    }

    /// The ids of the objects in a region: [`Query::select_ids`].
    pub fn select_ids(&self, camera: &Camera, region: &Region) -> Vec<u64> {
        self.query(Options::new()).select_ids(camera, region)
    }

    /// The triangles, segments, points and sprites in a region: [`Query::select_primitives`].
    pub fn select_primitives(&self, camera: &Camera, region: &Region) -> Vec<Selected> {
        self.query(Options::new()).select_primitives(camera, region)
    }

    /// The vertices in a region: [`Query::select_vertices`].
    pub fn select_vertices(&self, camera: &Camera, region: &Region) -> Vec<Selected> {
        self.query(Options::new()).select_vertices(camera, region)
    }

    /// The vertex, midpoint, edge or face near a pixel: [`Query::snap`].
    pub fn snap(&self, camera: &Camera, pixel: Pixel, snapping: Snapping) -> Option<Snap> {
        self.query(Options::new()).snap(camera, pixel, snapping)
    }
}

/// A scene with the default options.
impl<'a> From<&'a Scene> for Query<'a> {
    fn from(scene: &'a Scene) -> Self {
        scene.query(Options::new())
    }
}
