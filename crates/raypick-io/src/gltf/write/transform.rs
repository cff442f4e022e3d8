//! Any affine matrix as glTF nodes, which hold only a translation, a rotation and a scale.

use glam::{DMat3, DMat4, DQuat, DVec3};
use serde_json::Value;

use super::container::remove;

/// Less than this, between unit axes, is a right angle that was rounded.
const SHEAR: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Parts {
    translation: DVec3,
    rotation: DQuat,
    scale: DVec3,
}

impl Parts {
    /// Replaces a node's transform.
    pub(super) fn write(self, node: &mut Value) {
        remove(node, "matrix");
        let mut set = |key, value: &[f64], default: &[f64]| match value == default {
            true => remove(node, key),
            false => node[key] = value.into(),
        };
        set("translation", &self.translation.to_array(), &[0.0; 3]);
        set("rotation", &self.rotation.to_array(), &[0.0, 0.0, 0.0, 1.0]);
        set("scale", &self.scale.to_array(), &[1.0; 3]);
    }

    /// From axes at right angles, any of which may have no length.
    fn new(axes: [DVec3; 3], translation: DVec3) -> Self {
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| axes[b].length().total_cmp(&axes[a].length()));
        let [longest, middle, shortest] = order;
        let mut units = DMat3::IDENTITY.to_cols_array_2d().map(DVec3::from);
        units[longest] = axes[longest].normalize_or(units[longest]);
        let rest = axes[middle].reject_from_normalized(units[longest]);
        units[middle] = rest.normalize_or(units[longest].any_orthonormal_vector());
        units[shortest] = units[(shortest + 1) % 3].cross(units[(shortest + 2) % 3]);
        let rotation = DQuat::from_mat3(&DMat3::from_cols(units[0], units[1], units[2])).normalize();
        Self { translation, rotation, scale: [0, 1, 2].map(|axis| axes[axis].dot(units[axis])).into() }
    }
}

/// A matrix as one node's transform and, if it shears, that of a child which completes it.
///
/// Pairs of axes are turned until all are at right angles: Hestenes's one-sided Jacobi method.
pub(super) fn factor(matrix: DMat4) -> (Parts, Option<Parts>) {
    let mut linear = DMat3::from_mat4(matrix);
    let mut turned = DMat3::IDENTITY;
    for [first, second] in [[0, 1], [1, 2], [2, 0]].into_iter().cycle().take(30) {
        let (a, b) = (linear.col(first), linear.col(second));
        if a.dot(b).abs() > SHEAR * a.length() * b.length() {
            let angle = 0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan();
            let turn = DMat3::from_axis_angle(DVec3::AXES[3 - first - second], angle);
            (linear, turned) = (linear * turn, turned * turn);
        }
    }
    let axes = |matrix: DMat3| [0, 1, 2].map(|axis| matrix.col(axis));
    let inner = (turned != DMat3::IDENTITY).then(|| Parts::new(axes(turned.transpose()), DVec3::ZERO));
    (Parts::new(axes(linear), matrix.w_axis.truncate()), inner)
}
