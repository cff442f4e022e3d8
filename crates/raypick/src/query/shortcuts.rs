//! A scene's queries, with the default options.

use super::{Hit, Options, Query};
use crate::camera::{Camera, Pixel};
use crate::math::Ray;
use crate::scene::Scene;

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
}

/// A scene with the default options.
impl<'a> From<&'a Scene> for Query<'a> {
    fn from(scene: &'a Scene) -> Self {
        scene.query(Options::new())
    }
}
