//! parry's heightfield.

use parry3d::math::Vector;
use parry3d::query::{Ray, RayCast};
use parry3d::shape::HeightField;
use parry3d::utils::Array2;

use crate::caster::Caster;
use crate::rays::Shot;

/// A square of heights that are one unit apart.
///
/// parry keeps heights column by column. To spare it a transposition, it takes the rows as they are, and its rays have x and z
/// swapped. Its cells are cut as raypick's `Diagonal::Anti` cuts them.
pub struct Terrain {
    field: HeightField,
    /// parry's is centred on its origin.
    half: f32,
}

impl Terrain {
    pub fn new(side: u32, heights: Vec<f32>) -> Self {
        let (heights, across) = (Array2::new(side as usize, side as usize, heights), (side - 1) as f32);
        Self { field: HeightField::new(heights, Vector::new(across, 1.0, across)), half: 0.5 * across }
    }
}

impl Caster for Terrain {
    #[inline]
    fn cast(&self, Shot { origin, direction }: Shot) -> Option<f64> {
        let ray = Ray::new(
            Vector::new(origin.z - self.half, origin.y, origin.x - self.half),
            Vector::new(direction.z, direction.y, direction.x),
        );
        self.field.cast_local_ray(&ray, f32::MAX, false).map(f64::from)
    }
}
