//! What a few points measure.

use raypick::Vec3;

/// What is kept or measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gauge {
    Pin,
    Distance,
    Angle,
    Circle,
}

/// The result of a gauge, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// One point.
    Pin(Vec3),
    /// From the first point to the second.
    Distance([Vec3; 2]),
    /// Between two arms.
    Angle {
        /// Where they meet.
        corner: Vec3,
        /// Their other ends.
        ends: [Vec3; 2],
        /// From 0 to 180.
        degrees: f64,
    },
    /// A hole or an arc.
    Circle {
        /// Its centre.
        centre: Vec3,
        /// The unit normal of its plane.
        axis: Vec3,
        /// Half its diameter.
        radius: f64,
    },
}

/// Three points make no circle if the sine of the angle between them is less: it would come from rounding alone.
const LEAST_SINE: f64 = 1e-6;

impl Gauge {
    /// How many points it takes.
    pub fn points(self) -> usize {
        match self {
            Self::Pin => 1,
            Self::Distance => 2,
            Self::Angle | Self::Circle => 3,
        }
    }

    /// What an export calls it. New names start with its first letter.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Pin => "pin",
            Self::Distance => "distance",
            Self::Angle => "angle",
            Self::Circle => "circle",
        }
    }

    /// `None` for too few points, an arm of no length, or a circle through points in line.
    pub fn measure(self, points: &[Vec3]) -> Option<Figure> {
        match (self, points) {
            (Self::Pin, &[point]) => Some(Figure::Pin(point)),
            (Self::Distance, &[from, to]) => Some(Figure::Distance([from, to])),
            (Self::Angle, &[first, corner, last]) => {
                let (u, v) = ((first - corner).normalized()?, (last - corner).normalized()?);
                let degrees = u.cross(v).length().atan2(u.dot(v)).to_degrees();
                Some(Figure::Angle { corner, ends: [first, last], degrees })
            }
            (Self::Circle, &[first, second, third]) => {
                // The circumcentre, from the first point, so that map coordinates cost no digits.
                let (u, v) = (second - first, third - first);
                let normal = Some(u.cross(v)).filter(|it| it.length() > LEAST_SINE * u.length() * v.length())?;
                let offset = (v * u.dot(u) - u * v.dot(v)).cross(normal) / (2.0 * normal.dot(normal));
                Some(Figure::Circle { centre: first + offset, axis: normal.normalized()?, radius: offset.length() })
            }
            _ => None,
        }
    }
}

impl Figure {
    /// The pin, the start of the distance, the corner of the angle or the centre of the circle.
    pub fn point(self) -> Vec3 {
        match self {
            Self::Pin(point) | Self::Distance([point, _]) => point,
            Self::Angle { corner, .. } => corner,
            Self::Circle { centre, .. } => centre,
        }
    }
}
