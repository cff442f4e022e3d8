//! The pixels at which a picker is asked once its rays are known to be right.

use super::grid;
use crate::doctor::measured::{extent, spread};
use crate::doctor::rig::Rig;
use crate::scene::Scene;

/// How many pixels the objects share.
const BUDGET: f64 = 1500.0;

/// A grid over each object, so that a small one gets as many as a large one. Then the middle row and column, where a
/// level camera's rays have a zero in their direction.
pub(super) fn closer_look(rig: &Rig, scene: &Scene) -> impl Iterator<Item = [f64; 2]> {
    let whole = [0, 1].map(|axis| [rig.corner[axis], rig.corner[axis] + rig.size[axis]]);
    let rectangles = scene.iter().filter_map(|(handle, _)| {
        let corners = scene.bounds(handle)?.corners().map(|corner| rig.pixel_of(corner));
        let sides = [0, 1].map(|axis| match corners.contains(&None) {
            true => whole[axis],
            false => extent(corners.iter().flatten().map(|pixel| pixel[axis])),
        });
        let sides = [0, 1].map(|axis| sides[axis].map(|at| at.clamp(whole[axis][0], whole[axis][1])));
        (corners != [None; 8] && sides.iter().all(|[low, high]| low < high)).then_some(sides)
    });
    let rectangles = spread(rectangles.collect(), 100);
    let cells = (BUDGET / rectangles.len().max(2) as f64).sqrt() as u32;
    let on_objects = rectangles
        .into_iter()
        .flat_map(move |sides| grid(sides.map(|[low, _]| low), sides.map(|[low, high]| high - low), [cells; 2]));
    let [x, y] = rig.centre();
    let cross = grid(rig.corner, rig.size, [4, 4]).flat_map(move |[across, down]| [[across, y], [x, down]]);
    on_objects.chain(cross).chain([[x, y]])
}
