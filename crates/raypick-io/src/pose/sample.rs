//! The value of a channel at a time, by the formulas of the glTF 2.0 specification.

use glam::{DQuat, DVec4};

use crate::{Channel, Interpolation, PointerChannel, Property};

/// The components of the channel's value, or nothing if it has no keys.
pub(super) fn sample(channel: &Channel, seconds: f64) -> Option<Vec<f64>> {
    let is_rotation = channel.property == Property::Rotation;
    interpolate(&channel.times, &channel.values, channel.interpolation, is_rotation, seconds)
}

/// The same for a pointer's channel.
pub(super) fn sample_pointer(channel: &PointerChannel, seconds: f64) -> Option<Vec<f64>> {
    interpolate(&channel.times, &channel.values, channel.interpolation, false, seconds)
}

fn interpolate(
    times: &[f32],
    values: &[f32],
    interpolation: Interpolation,
    is_rotation: bool,
    seconds: f64,
) -> Option<Vec<f64>> {
    let (slots, value_slot) = match interpolation {
        Interpolation::Cubic => (3, 1),
        Interpolation::Step | Interpolation::Linear => (1, 0),
    };
    let width = values.len().checked_div(times.len() * slots)?;
    let slot = |key: usize, slot: usize| values[(key * slots + slot) * width..][..width].iter().map(|&x| f64::from(x));
    let value = |key| slot(key, value_slot);

    // Key times are f32, so 0.1 must find the key that was written as 0.1, though it lies later.
    let next = times.partition_point(|&time| time <= seconds as f32);
    if next == 0 || next == times.len() || interpolation == Interpolation::Step {
        return Some(value(next.saturating_sub(1)).collect());
    }
    let previous = next - 1;
    let span = f64::from(times[next]) - f64::from(times[previous]);
    let t = ((seconds - f64::from(times[previous])) / span).clamp(0.0, 1.0);
    let ends = value(previous).zip(value(next));

    Some(if interpolation == Interpolation::Cubic {
        let tangents = slot(previous, 2).zip(slot(next, 0));
        let blend = t * t * (3.0 - 2.0 * t);
        let rest = 1.0 - t;
        ends.zip(tangents)
            .map(|((from, to), (leaving, arriving))| {
                from + (to - from) * blend + span * t * rest * (leaving * rest - arriving * t)
            })
            .collect()
    } else if is_rotation && width == 4 {
        let rotation = |key| {
            let components: Vec<f64> = value(key).collect();
            DQuat::from_array(unit_quaternion(DVec4::from_slice(&components).into()))
        };
        rotation(previous).slerp(rotation(next), t).to_array().to_vec()
    } else {
        ends.map(|(from, to)| from + (to - from) * t).collect()
    })
}

/// A rotation of unit length, so that a quantised or rounded one does not also scale.
pub(crate) fn unit_quaternion(components: [f64; 4]) -> [f64; 4] {
    DVec4::from(components).try_normalize().unwrap_or(DVec4::W).into()
}
