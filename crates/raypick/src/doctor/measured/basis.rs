//! The axes that the user's directions are made from, when they are not the camera's.

use super::transform::degrees_between;
use super::{number, numbers};
use crate::camera::Camera;
use crate::doctor::fit::{linear, rms};
use crate::math::Vec3;

/// A ray's direction is `x * right + y * up + forward`, for its pixel's x and y. This fits three axes to the user's
/// directions, which come after raypick's in each pair, and says which of them differ.
pub(super) fn describe(camera: &Camera, pairs: &[[Vec3; 2]], degrees: f64) -> Option<String> {
    let ours = [camera.right(), camera.up(), camera.forward()];
    let in_view = |direction: Vec3| ours.map(|axis| axis.dot(direction));
    // A direction is parallel to the sum of the axes, which gives two equations. The ninth unknown is fixed at 1.
    let (mut columns, mut target) = (vec![Vec::new(); 8], Vec::new());
    for pair in pairs {
        let [[x, y, z], [across, upward, ahead]] = pair.map(in_view);
        let [x, y] = [x / z, y / z];
        let rows = [
            [x * ahead, y * ahead, ahead, 0.0, 0.0, 0.0, -x * across, -y * across],
            [0.0, 0.0, 0.0, x * ahead, y * ahead, ahead, -x * upward, -y * upward],
        ];
        rows.iter().for_each(|row| columns.iter_mut().zip(row).for_each(|(column, entry)| column.push(*entry)));
        target.extend([across, upward]);
    }
    let found = [linear(&columns, &target), vec![1.0]].concat();
    let axes = [0, 1, 2].map(|axis| ours[0] * found[axis] + ours[1] * found[3 + axis] + ours[2] * found[6 + axis]);
    let made = |direction: Vec3| {
        let [x, y, z] = in_view(direction);
        axes[0] * x + axes[1] * y + axes[2] * z
    };
    let sign = pairs.first().map(|&[ours, theirs]| made(ours).dot(theirs).signum())?;
    let error = rms(pairs.iter().map(|&[ours, theirs]| degrees_between(made(ours) * sign, theirs)));
    let differing = ["right", "up", "forward"].into_iter().zip(ours).zip(axes).filter_map(|((name, ours), theirs)| {
        let theirs = (theirs * sign).normalized()?;
        let is_on_axis = theirs.abs().max_element() > 0.99999;
        let known = if is_on_axis {
            format!(", the world's {}", ["x", "y", "z"][theirs.dominant_axis()])
        } else {
            String::new()
        };
        let angle = degrees_between(ours, theirs);
        (angle > 0.5)
            .then(|| format!("its {name} axis is {}{known}, {}° from the camera's", numbers(theirs), number(angle)))
    });
    let differing = Vec::from_iter(differing);
    (error <= degrees && !differing.is_empty() && !camera.is_orthographic())
        .then(|| format!("Taken as x * right + y * up + forward, {}.", differing.join("; ")))
}
