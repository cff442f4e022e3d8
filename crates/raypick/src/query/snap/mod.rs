//! Snapping to what is near the pointer.

mod arcs;
mod candidate;
mod centers;
mod circle;
mod crossings;
mod curves;
mod edges;
mod features;
mod occlusion;
mod outline;
mod search;
mod snapping;

pub use self::circle::Circle;
pub use self::snapping::{SnapKind, Snapping};
use super::Query;
use crate::camera::{Camera, Pixel};
use crate::draw::{Color, Drawing};
use crate::math::{Angle, Vec3};
use crate::query::visibility::Visibility;
use crate::scene::{Handle, Presence};
use crate::tolerance::MOST_ROUNDING;

/// Where the pointer snapped to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snap {
    /// What kind of thing it is.
    pub kind: SnapKind,
    /// The point, in world space.
    pub point: Vec3,
    /// The object.
    pub object: Handle,
    /// Your own [`id`](crate::Object::id) for it.
    pub id: u64,
    /// The number of a triangle, segment or point that it lies on, or that a centre's edge does; `None` on a shape, or where
    /// only caps are.
    pub primitive: Option<u32>,
    /// How far it appears from the pointer, in logical pixels. For a centre that was reached by its edge, how far that does.
    pub pixels: f64,
    /// The world ends of its edge, for a midpoint, a crossing or a point on a straight edge. On a section's outline they
    /// are those of the piece that crosses one triangle.
    pub edge: Option<[Vec3; 2]>,
    /// The unit normal on the side that the camera sees, for a point on a face.
    pub normal: Option<Vec3>,
    /// The circle, for a centre.
    pub circle: Option<Circle>,
}

impl Query<'_> {
    /// The visible vertex nearest to a pixel; failing that the midpoint of an edge, a point on an edge, or a point on a
    /// face. The pointer may be just off the object. Leave out the one being dragged with [`Options::excluding`](crate::Options::excluding).
    ///
    /// ```
    /// use raypick::{Angle, Camera, Lens, Matrix4, Pixel, Scene, Shape, SnapKind, Snapping, Vec3, Viewport};
    ///
    /// let mut scene = Scene::new();
    /// scene.insert(Shape::cuboid([-1.0, -1.0, -4.0], [1.0, 1.0, -2.0]), Matrix4::IDENTITY)?;
    /// let lens = Lens::perspective(Angle::degrees(90.0));
    /// let camera = Camera::look_at(Vec3::ZERO, -Vec3::Z, Vec3::Y, lens, Viewport::new(800, 400))?;
    ///
    /// let snap = scene.snap(&camera, Pixel::physical(504, 97), Snapping::new()).unwrap();
    /// assert_eq!((snap.kind, snap.point), (SnapKind::Vertex, Vec3::new(1.0, 1.0, -2.0)));
    /// # Ok::<(), raypick::Error>(())
    /// ```
    pub fn snap(&self, camera: &Camera, pixel: Pixel, snapping: Snapping) -> Option<Snap> {
        if !camera.viewport().contains(pixel) {
            return None;
        }
        let mut search = search::Search::new(*self, camera, pixel, snapping);
        let center = snapping.takes(SnapKind::Center).then(|| search.nearest_center()).flatten();
        let kinds = SnapKind::ALL.into_iter().filter(|&kind| snapping.takes(kind));
        let best = kinds.take_while(|&kind| center.is_none() || kind <= SnapKind::Center).find_map(|kind| match kind {
            SnapKind::Face => self.snap_to_face(camera, pixel, snapping.radius, &search.visibility),
            _ => search.nearest(kind),
        });
        // A vertex at the centre wins, though rounding has put the two a little apart.
        center.filter(|center| best.is_none_or(|best| center.pixels < best.pixels - MOST_ROUNDING)).or(best)
    }

    fn snap_to_face(&self, camera: &Camera, pixel: Pixel, radius: f64, visibility: &Visibility) -> Option<Snap> {
        let hit = self.without_proxies(|drawn| {
            let (instance, hit) = drawn.pick_surface(camera, pixel, radius)?;
            let is_covered = || self.scene.paddings().has_strokes() && visibility.buries(instance, hit.point);
            (instance.object.presence != Presence::Blocker && !is_covered()).then_some(hit)
        })?;
        Some(Snap {
            kind: SnapKind::Face,
            point: hit.point,
            object: hit.object,
            id: hit.id,
            primitive: hit.primitive(),
            pixels: hit.pixels,
            edge: None,
            normal: Some(hit.facing_normal()),
            circle: None,
        })
    }
}

impl Snap {
    /// Its edge, circle or normal, its name, and the marker that CAD tools use: a square for a vertex, a cross for a crossing,
    /// a triangle for a midpoint, a ring for a centre, an hourglass for an edge and a diamond for a face. Draw it on
    /// top of the scene.
    pub fn draw(&self, camera: &Camera) -> Drawing {
        let (mut drawing, size) = (Drawing::default(), 6.0 * camera.pixel_size_at(self.point));
        if let Some([from, to]) = self.edge {
            drawing.segment(from, to, Color::YELLOW);
        }
        if let Some(circle) = self.circle {
            circle
                .points()
                .zip(circle.points().skip(1))
                .for_each(|(from, to)| drawing.segment(from, to, Color::YELLOW));
        }
        if let Some(normal) = self.normal {
            drawing.arrow(self.point, self.point + normal * (6.0 * size), Color::YELLOW);
        }
        let marker: &[[f64; 2]] = match self.kind {
            SnapKind::Vertex => &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]],
            SnapKind::Crossing => &[[-1.0, -1.0], [1.0, 1.0], [0.0, 0.0], [1.0, -1.0], [-1.0, 1.0], [0.0, 0.0]],
            SnapKind::Center => {
                &std::array::from_fn::<_, 12, _>(|step| Angle::degrees(30.0 * step as f64).sin_cos().into())
            }
            SnapKind::Midpoint => &[[-1.2, -0.7], [1.2, -0.7], [0.0, 1.4]],
            SnapKind::Edge => &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]],
            SnapKind::Face => &[[-1.2, 0.0], [0.0, -1.2], [1.2, 0.0], [0.0, 1.2]],
        };
        let corners = marker.iter().map(|&[right, up]| self.point + (camera.right() * right + camera.up() * up) * size);
        drawing.outline(&corners.collect::<Vec<_>>(), Color::GREEN);
        drawing.point(self.point, Color::GREEN);
        drawing.label(self.point, self.kind.to_string(), Color::GREEN);
        drawing
    }
}
