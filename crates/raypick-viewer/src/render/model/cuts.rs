//! The section planes of single nodes, as the shaders read them.

use raypick::Plane;

use crate::math::dvec3;
use crate::render::split;

/// What cuts one node, in world space.
#[derive(Clone, Default)]
pub struct Cut {
    pub planes: Vec<Plane>,
    /// Whether it is solid where it is cut.
    pub capped: bool,
}

/// `cuts` in `cuts.wgsl`, for the first nodes of a model.
pub fn words(cuts: &[Cut]) -> Vec<u32> {
    let (mut heads, mut planes) = (vec![cuts.len() as u32], Vec::new());
    for cut in cuts {
        let first = 1 + 3 * cuts.len() + planes.len();
        for plane in &cut.planes {
            let [high, low] = split(dvec3(plane.point()));
            planes.extend([plane.normal().to(), high, low].as_flattened().iter().map(|number| number.to_bits()));
        }
        heads.extend([first as u32, cut.planes.len() as u32, cut.capped.into()]);
    }
    heads.extend(planes);
    heads
}
