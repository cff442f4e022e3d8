//! How the evidence differs from a right picker's, with no guess at why.

mod alone;
mod basis;
mod camera;
mod choice;
mod fields;
mod lost;
mod misplacings;
mod pattern;
mod picks;
mod placement;
mod rays;
mod screen;
mod spots;
mod stray;
mod surfaces;
mod transform;
mod where_wrong;
mod which_objects;

use std::fmt;

pub(super) use alone::Alone;
pub(super) use camera::{oddities, of_camera};
pub(super) use picks::{Comparison, Sample};
pub(super) use rays::of_rays;
pub use screen::ScreenMap;
pub(super) use spots::{Spot, Spots};

use crate::math::Matrix4;

/// How the evidence differs from a right picker's. It holds whatever the cause, and prints as its findings.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measured {
    /// How many pixels, landmarks or sightings were compared.
    pub samples: usize,
    /// How many of them differ.
    pub differing: usize,
    /// The map from raypick's pixels to yours. For a function, it takes the pointer to where your answer is drawn. For
    /// landmarks and sightings, it takes the pixel that the set-up gives to the one that you saw.
    pub screen: Option<ScreenMap>,
    /// For a ray function, how far its origins are from the right rays, in world units, as a root mean square.
    pub origin_error: Option<f64>,
    /// For a ray function, the angle between its directions and the right ones, in degrees, as a root mean square.
    pub direction_error: Option<f64>,
    /// The transform of the world that takes raypick's rays or points to yours, if one does and it is not the identity.
    pub transform: Option<Matrix4>,
    /// For a pick function, the fields that differ.
    pub differences: Vec<Difference>,
    /// The objects that are not where the scene has them. A landmark goes by its place in the list.
    pub moved: Vec<MovedObject>,
    /// All this in sentences, with any pattern in it.
    pub findings: Vec<String>,
}

/// A part of a pick's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Field {
    /// raypick hits, and your picker does not.
    Missed,
    /// Your picker hits, and raypick does not.
    Extra,
    /// Both hit, and name different objects.
    Id,
    /// The point, on the same object.
    Point,
    /// The normal, on the same object.
    Normal,
    /// The distance, on the same object.
    Distance,
}

/// Where one field differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The field.
    pub field: Field,
    /// At how many pixels.
    pub count: usize,
    /// The objects, in order: those that raypick found there, or for an extra hit those that you did.
    pub ids: Vec<u64>,
}

/// An object that the evidence puts elsewhere than the scene does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MovedObject {
    /// Its [`id`](crate::Object::id).
    pub id: u64,
    /// The transform of the world that takes it from the scene's place to the evidence's.
    pub transform: Matrix4,
}

/// One line for each finding.
impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.findings.join("\n"))
    }
}

/// The distance between two pixels.
pub(super) fn gap(a: [f64; 2], b: [f64; 2]) -> f64 {
    libm::hypot(a[0] - b[0], a[1] - b[1])
}

/// At most `count` of the items, evenly spaced.
pub(super) fn spread<T: Copy>(items: Vec<T>, count: usize) -> Vec<T> {
    let count = count.min(items.len());
    (0..count).map(|place| items[place * items.len() / count]).collect()
}

/// The least and the greatest.
pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// A number to three or four figures, with no zeros at its end.
fn number(value: f64) -> String {
    if value.abs() >= 1e9 {
        return format!("{value:.2e}");
    }
    let scale = if value.abs() < 10.0 { 1000.0 } else { 10.0 };
    // Adding zero turns a negative zero into a positive one.
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Such as "(1, 0.5, -2)".
fn numbers<const N: usize>(values: impl Into<[f64; N]>) -> String {
    format!("({})", values.into().map(number).join(", "))
}

/// Such as "2 to 3.5", or "2" if they are all the same.
fn range(values: impl IntoIterator<Item = f64>) -> String {
    let [low, high] = extent(values).map(number);
    if low == high { low } else { format!("{low} to {high}") }
}

/// Such as "object 3" or "objects 1, 2 and 5". A long list is cut short.
fn list(noun: &str, ids: impl IntoIterator<Item = u64>) -> String {
    const MOST_SHOWN: usize = 10;
    let mut ids = Vec::from_iter(std::collections::BTreeSet::from_iter(ids).iter().map(u64::to_string));
    if ids.len() > MOST_SHOWN + 1 {
        let rest = ids.split_off(MOST_SHOWN);
        ids.push(format!("{} more", rest.len()));
    }
    match ids.split_last() {
        Some((last, [])) => format!("{noun} {last}"),
        Some((last, others)) => format!("{noun}s {} and {last}", others.join(", ")),
        None => format!("no {noun}"),
    }
}
