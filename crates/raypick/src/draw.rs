//! Coloured segments, points, triangles and labels in world space, for any renderer.
//!
//! The gizmo and the detective describe themselves as a [`Drawing`]. Drawing one takes a line pipeline and a flat
//! triangle pipeline; points and labels are extras.

use crate::math::{Aabb, IntoMatrix, Scalar, Vec3};

/// An sRGB colour with straight alpha: red, green, blue, alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

#[allow(missing_docs, reason = "the names say it all")]
impl Color {
    pub const RED: Self = Self::rgb(235, 75, 80);
    pub const GREEN: Self = Self::rgb(110, 205, 80);
    pub const BLUE: Self = Self::rgb(70, 140, 250);
    pub const YELLOW: Self = Self::rgb(255, 215, 60);
    pub const ORANGE: Self = Self::rgb(255, 150, 50);
    pub const CYAN: Self = Self::rgb(70, 215, 225);
    pub const MAGENTA: Self = Self::rgb(230, 95, 220);
    pub const GRAY: Self = Self::rgb(140, 145, 155);
    pub const WHITE: Self = Self::rgb(255, 255, 255);
}

impl Color {
    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// The same colour with another alpha.
    #[must_use]
    pub const fn with_alpha(mut self, alpha: u8) -> Self {
        self.0[3] = alpha;
        self
    }

    /// The four channels from 0 to 1, still in sRGB.
    pub fn to_f32(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }
}

/// A straight line between two points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Its two ends.
    pub ends: [Vec3; 2],
    /// Its colour.
    pub color: Color,
}

/// A marker of a few pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Its centre.
    pub position: Vec3,
    /// Its colour.
    pub color: Color,
}

/// An unlit triangle, seen from both sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// Its corners.
    pub corners: [Vec3; 3],
    /// Its colour.
    pub color: Color,
}

/// Text beside a point.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// The point that it is about.
    pub position: Vec3,
    /// Plain text, with no markup.
    pub text: String,
    /// Its colour.
    pub color: Color,
}

/// Things to draw, in world space.
///
/// ```
/// use raypick::draw::{Color, Drawing};
/// use raypick::Vec3;
///
/// let mut drawing = Drawing::default();
/// drawing.arrow(Vec3::ZERO, Vec3::Y, Color::GREEN);
/// let line_list: Vec<[f32; 3]> = drawing.segments.iter().flat_map(|s| s.ends).map(Vec3::to).collect();
/// assert_eq!(line_list[1], [0.0, 1.0, 0.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawing {
    /// Lines.
    pub segments: Vec<Segment>,
    /// Markers.
    pub points: Vec<Point>,
    /// Filled triangles.
    pub triangles: Vec<Triangle>,
    /// Text.
    pub labels: Vec<Label>,
}

impl Drawing {
    /// Adds a line.
    pub fn segment<A: Scalar, B: Scalar>(&mut self, from: impl Into<[A; 3]>, to: impl Into<[B; 3]>, color: Color) {
        self.segments.push(Segment { ends: [Vec3::of(from), Vec3::of(to)], color });
    }

    /// Adds a marker.
    pub fn point<S: Scalar>(&mut self, position: impl Into<[S; 3]>, color: Color) {
        self.points.push(Point { position: Vec3::of(position), color });
    }

    /// Adds a filled triangle.
    pub fn triangle<S: Scalar>(&mut self, corners: [impl Into<[S; 3]>; 3], color: Color) {
        self.triangles.push(Triangle { corners: corners.map(Vec3::of), color });
    }

    /// Adds text.
    pub fn label<S: Scalar>(&mut self, position: impl Into<[S; 3]>, text: impl Into<String>, color: Color) {
        self.labels.push(Label { position: Vec3::of(position), text: text.into(), color });
    }

    /// Adds the closed loop through `corners`.
    pub fn outline<S: Scalar>(&mut self, corners: &[impl Into<[S; 3]> + Copy], color: Color) {
        for (index, &from) in corners.iter().enumerate() {
            self.segment(from, corners[(index + 1) % corners.len()], color);
        }
    }

    /// Adds a line with an arrowhead at `to`.
    pub fn arrow<A: Scalar, B: Scalar>(&mut self, from: impl Into<[A; 3]>, to: impl Into<[B; 3]>, color: Color) {
        let (from, to) = (Vec3::of(from), Vec3::of(to));
        self.segment(from, to, color);
        let back = (from - to) * 0.15;
        let side = back.any_perpendicular();
        for barb in [side * back.length(), side.cross(back)] {
            self.segment(to, to + back + barb * 0.35, color);
            self.segment(to, to + back - barb * 0.35, color);
        }
    }

    /// Adds the twelve edges of a box, under a transform. An empty or endless box has none.
    pub fn wire_box<M>(&mut self, bounds: Aabb, world_from_local: impl IntoMatrix<M>, color: Color) {
        if !bounds.is_finite() {
            return;
        }
        let world_from_local = world_from_local.into_matrix();
        self.wire_hexahedron(bounds.corners().map(|corner| world_from_local.transform_point(corner)), color);
    }

    /// Adds the twelve edges of a skewed box or a frustum, whose corners are ordered as in [`Aabb::corners`].
    pub fn wire_hexahedron<S: Scalar>(&mut self, corners: [impl Into<[S; 3]>; 8], color: Color) {
        let corners = corners.map(Vec3::of);
        for from in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| from & bit == 0) {
                self.segment(corners[from], corners[from | bit], color);
            }
        }
    }

    /// Adds all of another drawing.
    pub fn append(&mut self, other: Self) {
        self.segments.extend(other.segments);
        self.points.extend(other.points);
        self.triangles.extend(other.triangles);
        self.labels.extend(other.labels);
    }

    /// Whether there is nothing to draw.
    pub fn is_empty(&self) -> bool {
        self.segments.is_empty() && self.points.is_empty() && self.triangles.is_empty() && self.labels.is_empty()
    }
}
