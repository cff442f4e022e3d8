//! Reaching hidden objects by clicking again.

use super::{Hit, Query};
use crate::camera::{Camera, Pixel};
use crate::math::Vec3;
use crate::scene::Handle;

/// A click within this many logical pixels of the last one goes on from it: four, and some room for rounding.
const SAME_PLACE: f64 = 4.001;

/// Makes repeated clicks in one place step through the objects under the pointer, front to back and round again.
///
/// A click elsewhere, or once the view has changed, starts from the front. Objects may come, go and move between clicks.
/// A [group](crate::Scene::leader) has one turn.
///
/// ```
/// use raypick::{Angle, Camera, Cycle, Lens, Matrix4, Scene, Shape, Vec3, Viewport};
///
/// let mut scene = Scene::new();
/// let near = scene.insert(Shape::sphere([0.0, 0.0, -3.0], 1.0), Matrix4::IDENTITY)?;
/// let far = scene.insert(Shape::sphere([0.0, 0.0, -9.0], 1.0), Matrix4::IDENTITY)?;
/// let lens = Lens::perspective(Angle::degrees(60.0));
/// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 600))?;
///
/// let mut cycle = Cycle::new();
/// let mut click = || cycle.click(&scene, &camera, camera.viewport().center()).unwrap().object;
/// assert_eq!([click(), click(), click()], [near, far, near]);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cycle {
    /// Two points on the last click's ray: at its hit, and about a picture's height deeper.
    line: [Vec3; 2],
    /// The leaders of the objects that have had their turn in this round.
    given: Vec<Handle>,
}

impl Cycle {
    /// A cycle that starts from the front.
    pub fn new() -> Self {
        Self::default()
    }

    /// The nearest hit on the next object under the pointer. It takes a `&Scene` or a [`Query`].
    pub fn click<'a>(&mut self, query: impl Into<Query<'a>>, camera: &Camera, pixel: Pixel) -> Option<Hit> {
        let query: Query = query.into();
        let (hits, [x, y]) = (query.pick_all(camera, pixel), camera.viewport().logical(pixel));
        let stayed = self.line.iter().all(|&point| {
            let place = camera.project(point).map(|at| camera.viewport().logical(at.pixel()));
            place.is_some_and(|place| libm::hypot(x - place[0], y - place[1]) <= SAME_PLACE)
        });
        let next = hits.iter().find(|hit| !self.given.contains(&query.scene.leader(hit.object))).filter(|_| stayed);
        if next.is_none() {
            self.reset();
        }
        let (hit, ray) = (*next.or(hits.first())?, camera.ray(pixel).ok()?);
        let height = camera.pixel_size_at(hit.point) * camera.viewport().size()[1];
        self.line = [0.0, height].map(|deeper| ray.at(hit.distance + deeper));
        self.given.push(query.scene.leader(hit.object));
        Some(hit)
    }

    /// Makes the next click start from the front.
    pub fn reset(&mut self) {
        self.given.clear();
    }
}
