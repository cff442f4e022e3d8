//! How far a vertex may move along an axis, judged by the digits that its file has.

use crate::Topology;

#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    /// Half of the file's last decimal place, counting at least three places and at most six.
    pub(super) digits: f64,
    /// Whether no coordinate has more significant digits than a float.
    fits_floats: bool,
}

impl Tolerance {
    /// Half of the sixth decimal place, with room for the rounding of a decimal to a double.
    pub(super) const FINEST: f64 = 5.01e-7;
    /// Half of the third.
    const COARSEST: f64 = 5e-4;

    pub(super) fn of(points: &[[f64; 3]]) -> Self {
        let (mut scale, mut fits_floats) = (1e3, true);
        for &x in points.as_flattened().iter().filter(|x| x.is_normal()) {
            while scale < 1e6 && !is_whole(x * scale) {
                scale *= 10.0;
            }
            fits_floats = fits_floats && has_seven_digits(x);
            if scale == 1e6 && !fits_floats {
                break;
            }
        }
        Self { digits: if fits_floats { Self::COARSEST } else { Self::FINEST * 1e6 / scale }, fits_floats }
    }

    /// What is allowed where geometry runs on with no gap to cut it at. Keeping six decimals there would take a tile for
    /// every 32 units. A surface is cut least readily, since a snap takes the border of a tile for an edge.
    pub(super) fn unbroken(self, topology: Topology) -> f64 {
        match topology {
            Topology::Triangles if self.fits_floats => f64::INFINITY,
            Topology::Triangles => Self::COARSEST,
            Topology::Lines | Topology::Points => self.digits.max(Self::COARSEST / 10.0),
        }
    }
}

/// Whether a product of decimals is a whole number, but for their rounding.
fn is_whole(x: f64) -> bool {
    (x - x.round()).abs() <= 4.0 * f64::EPSILON * x.abs()
}

fn has_seven_digits(x: f64) -> bool {
    // Below one, a float holds seven decimals, whichever digits they are.
    const SCALES: [f64; 7] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6];
    let whole_digits = SCALES.iter().filter(|&&scale| x.abs() >= scale).count();
    whole_digits == 0 || (x.abs() < 1e7 && is_whole(x * SCALES[7 - whole_digits]))
}
