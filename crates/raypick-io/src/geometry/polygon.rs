//! From a polygon to triangles that cover it and nothing else.

use earcut::Earcut;
use glam::{DVec2, DVec3};

use super::gaps;
use crate::limits::{CONCAVE_CORNERS, CONCAVE_RATIO, at_most};

/// Keeps its allocations from polygon to polygon.
#[derive(Default)]
pub(crate) struct Triangulator {
    earcut: Earcut<f64>,
    /// The corners, about the first.
    points: Vec<DVec3>,
    triangles: Vec<u32>,
    /// What is left of the file's allowance. At worst, a concave polygon takes time in the square of its corners.
    work: u64,
}

impl Triangulator {
    pub(crate) fn for_file(length: u64) -> Self {
        let work = (CONCAVE_CORNERS as u64).pow(2).saturating_add(CONCAVE_RATIO.saturating_mul(length));
        Self { work, ..Self::default() }
    }

    /// Three corner numbers for each of the n - 2 triangles of n corners, wound as the polygon is.
    pub(crate) fn triangulate(&mut self, corners: impl Iterator<Item = [f64; 3]>) -> Result<&[u32], String> {
        let Self { earcut, points, triangles, work } = self;
        points.clear();
        points.extend(corners.map(DVec3::from));
        let first = points.first().copied().unwrap_or_default();
        points.iter_mut().for_each(|point| *point -= first);

        // A fan covers the polygon exactly when none of its triangles faces backward.
        let fan = || points.windows(2).map(|pair| pair[0].cross(pair[1]));
        let normal: DVec3 = fan().sum();
        triangles.clear();
        if !normal.is_finite() || !fan().any(|blade| blade.dot(normal) < 0.0) {
            triangles.extend((2..points.len() as u32).flat_map(|last| [0, last - 1, last]));
            return Ok(triangles);
        }

        at_most(points.len(), CONCAVE_CORNERS, "corners in a concave polygon")?;
        let too_many = "more large concave polygons than the limit for a file of this size";
        *work = work.checked_sub((points.len() as u64).pow(2)).ok_or(too_many)?;
        // Seen along its normal, a warped polygon does not fold over. A shear, unlike a rotation, is exact for one that
        // lies square to an axis, and keeps the two sides of a bridge to a hole on one line.
        let axis = normal.abs().max_position();
        let sheared = points.iter().map(|&point| point - normal / normal[axis] * point[axis]);
        let flat = sheared.map(|point| [point[(axis + 1) % 3], point[(axis + 2) % 3]]);
        earcut.earcut(flat.clone(), &[] as &[u32], triangles);
        if triangles.len() != 3 * (points.len() - 2) {
            gaps::fill(&flat.map(DVec2::from).collect::<Vec<_>>(), triangles);
            return Ok(triangles);
        }
        let (each, _) = triangles.as_chunks_mut::<3>();
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| points[corner as usize]);
            (b - a).cross(c - a).dot(normal)
        };
        if each.iter().map(area).sum::<f64>() < 0.0 {
            each.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        Ok(triangles)
    }
}
