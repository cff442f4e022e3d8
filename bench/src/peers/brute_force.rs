//! The loop that people write by hand: Möller and Trumbore's test on every triangle.

use crate::caster::Caster;
use crate::meshes::Arrays;
use crate::rays::Shot;

pub struct BruteForce<'a>(pub &'a Arrays);

impl Caster for BruteForce<'_> {
    fn cast(&self, Shot { origin, direction }: Shot) -> Option<f64> {
        let distance = |&triangle: &[u32; 3]| {
            let [a, b, c] = self.0.corners(triangle);
            let (first, second, offset) = (b - a, c - a, origin - a);
            let across = direction.cross(second);
            let scale = first.dot(across).recip();
            let u = Some(offset.dot(across) * scale).filter(|u| (0.0..=1.0).contains(u))?;
            let up = offset.cross(first);
            let (v, distance) = (direction.dot(up) * scale, second.dot(up) * scale);
            (v >= 0.0 && u + v <= 1.0 && distance >= 0.0).then_some(distance)
        };
        self.0.triangles().iter().filter_map(distance).reduce(f32::min).map(f64::from)
    }
}
