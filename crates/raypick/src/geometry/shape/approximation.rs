//! Triangles and lines that stand in for a shape, where its equation will not do.

use std::f64::consts::{FRAC_PI_2, TAU};

use arrayvec::ArrayVec;

use super::Shape;
use super::patch::Profile;
use super::round::Axis;
use crate::math::{Aabb, Vec3};

/// More segments than this are within a few `f32` roundings of a circle.
const MAX_SEGMENTS: usize = 2048;

/// Each face of a box, counter-clockwise from outside, as indices into [`Aabb::corners`].
const BOX_FACES: [[usize; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl Shape {
    /// Triangles with their corners on its surface, counter-clockwise from outside, in its own space. A solid's are
    /// watertight. An endless plane has none.
    ///
    /// A full circle is cut into `segments`, rounded up to a multiple of 4 from 4 to 2,048. With n of them, no point of
    /// the surface is farther from the triangles than `radius · (π / n)²`.
    ///
    /// ```
    /// let wheel = raypick::Shape::disc([0.0; 3], [0.0, 0.0, 1.0], 2.0);
    /// assert_eq!((wheel.triangles(16).len(), wheel.outline(16).len()), (16, 16));
    /// ```
    pub fn triangles(&self, segments: usize) -> Vec<[Vec3; 3]> {
        match self {
            Self::Custom(shape) => shape.triangles(usable(segments)),
            _ => self.lathe(segments).map_or_else(|| self.flat_triangles().to_vec(), |lathe| lathe.triangles()),
        }
    }

    /// The triangles that are exactly its surface, if there are such.
    pub(super) fn flat_triangles(&self) -> ArrayVec<[Vec3; 3], 12> {
        match *self {
            Self::Triangle(corners) => [corners].into_iter().collect(),
            Self::Quad { center, half_sides } => halves(quad_corners(center, half_sides)).into_iter().collect(),
            Self::Box(bounds) => {
                let corners = bounds.corners();
                BOX_FACES.iter().flat_map(|face| halves(face.map(|corner| corners[corner]))).collect()
            }
            _ => ArrayVec::new(),
        }
    }

    /// The few lines that show it best, in its own space: its edges, its widest circles, and four lines from end to end.
    /// `segments` is as for [`triangles`](Self::triangles).
    pub fn outline(&self, segments: usize) -> Vec<[Vec3; 2]> {
        match *self {
            Self::Triangle(corners) => sides(corners).into(),
            Self::Quad { center, half_sides } => sides(quad_corners(center, half_sides)).into(),
            Self::Box(bounds) => box_edges(bounds),
            Self::Custom(ref shape) => match self.triangles(segments) {
                triangles if triangles.is_empty() => box_edges(shape.bounds()),
                triangles => triangles.into_iter().flat_map(sides).collect(),
            },
            _ => self.lathe(segments).map_or_else(Vec::new, |lathe| lathe.outline()),
        }
    }

    /// `None` unless it is round.
    fn lathe(&self, segments: usize) -> Option<Lathe> {
        let segments = usable(segments);
        let rounded = |axis: Axis, radius: f64| {
            let quarter = (0..=segments / 4).map(|step| {
                let [cosine, sine] = turn(step, segments);
                [radius * cosine, radius * sine]
            });
            let lower = quarter.clone().rev().map(|[across, along]| [across, -along]);
            let mut rings: Vec<_> = lower.chain(quarter.map(|[across, along]| [across, axis.length + along])).collect();
            rings.dedup();
            (axis, rings)
        };
        let Profile { axis, rings, has_round_ends } = self.profile()?;
        let (axis, rings) = if has_round_ends { rounded(axis, rings[1][0]) } else { (axis, rings.to_vec()) };
        Some(Lathe { axis, rings, turns: (0..=segments).map(|step| turn(step % segments, segments)).collect() })
    }
}

/// A profile, turned about an axis.
struct Lathe {
    axis: Axis,
    /// Radii and heights, with the outside on the right.
    rings: Vec<[f64; 2]>,
    /// The cosine and sine of each step around, and of the first again.
    turns: Vec<[f64; 2]>,
}

impl Lathe {
    fn point(&self, [radius, height]: [f64; 2], [cosine, sine]: [f64; 2]) -> Vec3 {
        self.axis.local_from_frame.point(Vec3::new(radius * cosine, radius * sine, height))
    }

    fn triangles(&self) -> Vec<[Vec3; 3]> {
        let cells = pairs(&self.rings).flat_map(|[low, high]| {
            pairs(&self.turns).map(move |[from, to]| [(low, from), (low, to), (high, to), (high, from)])
        });
        let triangles = cells.flat_map(|cell| halves(cell.map(|(ring, turn)| self.point(ring, turn))));
        triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect()
    }

    fn outline(&self) -> Vec<[Vec3; 2]> {
        let widest = self.rings.iter().map(|[radius, _]| *radius).fold(0.0, f64::max);
        let circles = self
            .rings
            .iter()
            .filter(|[radius, _]| *radius == widest)
            .flat_map(|&ring| pairs(&self.turns).map(move |turns| turns.map(|turn| self.point(ring, turn))));
        let quarters = self.turns.iter().step_by(self.turns.len() / 4).take(4);
        let meridians = quarters.flat_map(|&turn| {
            let rising = pairs(&self.rings).filter(|[low, high]| low[1] != high[1]);
            rising.map(move |rings| rings.map(|ring| self.point(ring, turn)))
        });
        circles.chain(meridians).collect()
    }
}

fn usable(segments: usize) -> usize {
    segments.clamp(1, MAX_SEGMENTS).next_multiple_of(4)
}

/// The cosine and sine of `step` parts in `segments` of a turn. They are exact at the first quarter, where the poles are.
fn turn(step: usize, segments: usize) -> [f64; 2] {
    let angle = TAU * (step as f64 / segments as f64);
    if angle == FRAC_PI_2 { [0.0, 1.0] } else { [libm::cos(angle), libm::sin(angle)] }
}

pub(crate) fn quad_corners(center: Vec3, [u, v]: [Vec3; 2]) -> [Vec3; 4] {
    [center - u - v, center + u - v, center + u + v, center - u + v]
}

pub(crate) fn halves([a, b, c, d]: [Vec3; 4]) -> [[Vec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

fn sides<const N: usize>(corners: [Vec3; N]) -> [[Vec3; 2]; N] {
    std::array::from_fn(|side| [corners[side], corners[(side + 1) % N]])
}

fn pairs<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 2]> {
    items.windows(2).map(|pair| [pair[0], pair[1]])
}

fn box_edges(bounds: Aabb) -> Vec<[Vec3; 2]> {
    let corners = bounds.corners();
    let ends = (0..8).flat_map(|corner| [1, 2, 4].map(|axis| [corner, corner | axis]));
    ends.filter(|[from, to]| from != to && bounds.is_finite()).map(|ends| ends.map(|end| corners[end])).collect()
}
