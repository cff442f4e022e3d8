//! Whether the user's function remembers its earlier calls, found by asking it again in another order.

use super::grain::Function;
use crate::doctor::measured::spread;
use crate::math::Vec3;

/// What the function answered at one pixel, after each of several calls.
struct Answers {
    first: Option<Vec3>,
    /// What it had just answered at a pixel far away, and then at this one.
    far: [Option<Vec3>; 2],
    /// After a call at this same pixel.
    again: Option<Vec3>,
    /// What it had just answered at a pixel close by, and then at this one.
    near: [Option<Vec3>; 2],
}

/// A sentence on how its answers depend on earlier calls; `None` if they do not.
pub(super) fn find(earlier: &[([f64; 2], Option<Vec3>)], point_at: Function) -> Option<&'static str> {
    let (hits, misses): (Vec<_>, Vec<_>) = earlier.iter().copied().partition(|answer| answer.1.is_some());
    let chosen = [hits, misses].map(|answers| spread(answers, 24)).concat();
    // A step that is a prime visits pixels that are far apart, and takes turns between hits and misses.
    let others = (0..chosen.len()).map(|place| chosen[(17 * place + 11) % chosen.len()].0);
    let ask = |(([x, y], first), other): (([f64; 2], Option<Vec3>), [f64; 2])| {
        let [_, far, after_far, again, _, near, after_near] =
            [other, other, [x, y], [x, y], other, [x + 0.9, y + 0.9], [x, y]].map(&mut *point_at);
        Answers { first: first.filter(|it| it.is_finite()), far: [far, after_far], again, near: [near, after_near] }
    };
    let mut changed = Vec::from_iter(chosen.iter().copied().zip(others).map(ask));
    changed.retain(|it| [it.far[1], it.again, it.near[1]].iter().any(|&answer| answer != it.first));
    let most = |test: fn(&Answers) -> bool| 2 * changed.iter().filter(|it| test(it)).count() > changed.len();
    Some(if changed.is_empty() {
        return None;
    } else if most(|it| it.far[1] == it.far[0] && it.again != it.far[1]) {
        "It gives the answer for the pointer of the call before."
    } else if most(|it| it.first.is_some() && it.again.is_none()) {
        "It no longer finds what it found at first, as when the nearest distance is not reset."
    } else if most(|it| it.far[1] == it.far[0]) {
        "It repeats its last answer at a pixel far away, as when a result is not cleared."
    } else if most(|it| it.near[1] == it.near[0] && it.near[1] != it.again) {
        "It repeats its last answer after a small move, as a cache does."
    } else {
        "Look for a value that is smoothed, added up or changed in place, or that follows the time."
    })
}
