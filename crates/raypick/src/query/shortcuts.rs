//! A scene's queries, with the default options.

use super::{Hit, HitImage, Options, Piece, Query, Region, Selected, Snap, Snapping, Volume};
use crate::camera::{Camera, Pixel};
use crate::error::Result;
use crate::math::{Aabb, IntoMatrix, Ray, Scalar};
use crate::scene::{Handle, Scene};

impl Scene {
    /// The scene's queries, with options.
    #[inline]
    pub fn query<'a>(&'a self, options: Options<'a>) -> Query<'a> {
        Query { scene: self, options: options.with_sound_range() }
    }

    /// What the user sees at a pixel: [`Query::pick`].
    #[doc(alias = "hit_test", alias = "mouse_pick", alias = "Raycaster", alias = "intersectObjects")]
    pub fn pick(&self, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        self.query(Options::new()).pick(camera, pixel)
    }

    /// Every hit at a pixel, nearest first: [`Query::pick_all`].
    pub fn pick_all(&self, camera: &Camera, pixel: Pixel) -> Vec<Hit> {
        self.query(Options::new()).pick_all(camera, pixel)
    }

    /// What is drawn at a pixel, blockers included: [`Query::pick_drawn`].
    pub fn pick_drawn(&self, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        self.query(Options::new()).pick_drawn(camera, pixel)
    }

    /// The nearest hit of a ray on what is drawn, blockers included: [`Query::cast_drawn`].
    pub fn cast_drawn(&self, ray: &Ray) -> Option<Hit> {
        self.query(Options::new()).cast_drawn(ray)
    }

    /// The nearest hit of a ray: [`Query::cast`].
    #[doc(alias = "raycast", alias = "cast_ray", alias = "intersect")]
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.query(Options::new()).cast(ray)
    }

    /// Every hit of a ray, nearest first: [`Query::cast_all`].
    #[doc(alias = "raycast_all", alias = "multi_hit")]
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        self.query(Options::new()).cast_all(ray)
    }

    /// Whether anything is in a ray's way: [`Query::hits_anything`].
    #[doc(alias = "line_of_sight", alias = "linecast")]
    pub fn hits_anything(&self, ray: &Ray) -> bool {
        self.query(Options::new()).hits_anything(ray)
    }

    /// The nearest hit of each ray, on every core: [`Query::cast_batch`].
    pub fn cast_batch(&self, rays: &[Ray]) -> Vec<Option<Hit>> {
        self.query(Options::new()).cast_batch(rays)
    }

    /// Whether anything is in the way of each ray, on every core: [`Query::hits_anything_batch`].
    pub fn hits_anything_batch(&self, rays: &[Ray]) -> Vec<bool> {
        self.query(Options::new()).hits_anything_batch(rays)
    }

    /// Every hit of each ray, on every core: [`Query::cast_all_batch`].
    pub fn cast_all_batch(&self, rays: &[Ray]) -> Vec<Vec<Hit>> {
        self.query(Options::new()).cast_all_batch(rays)
    }

    /// The hit at every pixel: [`Query::image`].
    pub fn image(&self, camera: &Camera) -> Result<HitImage<'_>> {
        self.query(Options::new()).image(camera)
    }

    /// The same for a window of the picture: [`Query::image_of`].
    pub fn image_of(&self, camera: &Camera, corner: [u32; 2], size: [u32; 2]) -> Result<HitImage<'_>> {
        self.query(Options::new()).image_of(camera, corner, size)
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

    /// The point of the scene that is closest to another: [`Query::closest_point`].
    pub fn closest_point<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<Hit> {
        self.query(Options::new()).closest_point(point)
    }

    /// The same, within a distance: [`Query::closest_point_within`].
    pub fn closest_point_within<S: Scalar>(&self, point: impl Into<[S; 3]>, distance: impl Into<f64>) -> Option<Hit> {
        self.query(Options::new()).closest_point_within(point, distance)
    }

    /// The closest point to each point, on every core: [`Query::closest_points`].
    pub fn closest_points<S: Scalar, P: Into<[S; 3]> + Clone + Sync>(&self, points: &[P]) -> Vec<Option<Hit>> {
        self.query(Options::new()).closest_points(points)
    }

    /// Whether a point is inside something solid: [`Query::contains`].
    pub fn contains<S: Scalar>(&self, point: impl Into<[S; 3]>) -> bool {
        self.query(Options::new()).contains(point)
    }

    /// The distance to the closest point, negative inside: [`Query::signed_distance`].
    pub fn signed_distance<S: Scalar>(&self, point: impl Into<[S; 3]>) -> Option<f64> {
        self.query(Options::new()).signed_distance(point)
    }

    /// The objects that reach into a volume: [`Query::overlapping`].
    pub fn overlapping(&self, volume: &Volume) -> Vec<Handle> {
        self.query(Options::new()).overlapping(volume)
    }

    /// The primitives that reach into a volume: [`Query::overlapping_primitives`].
    pub fn overlapping_primitives(&self, volume: &Volume) -> Vec<Selected> {
        self.query(Options::new()).overlapping_primitives(volume)
    }

    /// The vertices that lie in a volume: [`Query::overlapping_vertices`].
    pub fn overlapping_vertices(&self, volume: &Volume) -> Vec<Selected> {
        self.query(Options::new()).overlapping_vertices(volume)
    }

    /// What a moving sphere first touches: [`Query::cast_sphere`].
    pub fn cast_sphere(&self, ray: &Ray, radius: impl Into<f64>) -> Result<Option<Hit>> {
        self.query(Options::new()).cast_sphere(ray, radius)
    }

    /// What a moving box first touches: [`Query::cast_box`].
    pub fn cast_box<S: Scalar, M>(
        &self,
        ray: &Ray,
        half_size: impl Into<[S; 3]>,
        orientation: impl IntoMatrix<M>,
    ) -> Result<Option<Hit>> {
        self.query(Options::new()).cast_box(ray, half_size, orientation)
    }

    /// A query of your own: [`Query::search`].
    pub fn search(&self, cost: impl Fn(Aabb) -> Option<f64>, visit: impl FnMut(&Piece) -> f64) {
        self.query(Options::new()).search(cost, visit);
    }
}

/// A scene with the default options.
impl<'a> From<&'a Scene> for Query<'a> {
    fn from(scene: &'a Scene) -> Self {
        scene.query(Options::new())
    }
}
