//! What `pick`, `cast` and `closest` print for one pointer, ray or point.

use std::fmt;

use raypick::Hit;
use raypick_io::Cell;
use serde::Serialize;

use super::{HitRecord, Number, Record, Tuple};
use crate::opened::Opened;

#[derive(Serialize)]
pub struct Answer<'a> {
    #[serde(flatten)]
    pub question: Question,
    #[serde(flatten)]
    pub found: Found<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    At([f64; 2]),
    Ray([f64; 6]),
    To([f64; 3]),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "a box would cost an allocation for each answer")]
pub enum Found<'a> {
    Hit(Option<HitRecord<'a>>),
    Hits(Vec<HitRecord<'a>>),
}

impl<'a> Found<'a> {
    pub fn nearest(opened: &'a Opened, hit: Option<Hit>) -> Self {
        Self::Hit(hit.map(|hit| HitRecord::of(opened, &hit)))
    }

    /// For a question in world space, where nothing is any number of pixels away.
    pub fn without_camera(opened: &'a Opened, hit: Option<Hit>) -> Self {
        Self::Hit(hit.map(|hit| HitRecord { pixels: None, ..HitRecord::of(opened, &hit) }))
    }

    pub fn all(opened: &'a Opened, mut hits: Vec<Hit>) -> Self {
        opened.placed.merge_seams(&mut hits);
        Self::Hits(hits.iter().map(|hit| HitRecord::of(opened, hit)).collect())
    }
}

impl Question {
    /// The columns of a table, for each kind.
    pub const AT: &str = "at_x,at_y";
    pub const RAY: &str = "ox,oy,oz,dx,dy,dz";
    pub const TO: &str = "to_x,to_y,to_z";

    pub fn cells(&self) -> Vec<Cell<'static>> {
        let numbers: &[f64] = match self {
            Self::At(pixel) => pixel,
            Self::Ray(ray) => ray,
            Self::To(point) => point,
        };
        numbers.iter().copied().map(Cell::from).collect()
    }
}

impl Record for Answer<'_> {
    /// One for each hit, or one for a miss.
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let hits = match &self.found {
            Found::Hit(hit) => hit.as_slice(),
            Found::Hits(hits) => hits,
        };
        let miss = hits.is_empty().then(|| self.question.cells());
        hits.iter().map(|hit| hit.append_to(self.question.cells())).chain(miss)
    }
}

impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At([x, y]) => write!(out, "{},{}", Number(*x), Number(*y)),
            Self::Ray(ray) => write!(out, "{} along {}", Tuple(&ray[..3]), Tuple(&ray[3..])),
            Self::To(point) => write!(out, "{}", Tuple(point)),
        }
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: ", self.question)?;
        match &self.found {
            Found::Hit(Some(hit)) => write!(out, "{hit}"),
            Found::Hits(hits) if !hits.is_empty() => {
                write!(out, "{} hit{}", hits.len(), if hits.len() > 1 { "s" } else { "" })?;
                hits.iter().try_for_each(|hit| write!(out, "\n  {hit}"))
            }
            _ => out.write_str("nothing"),
        }
    }
}
