//! What `pick`, `cast` and `closest` print for one pointer, ray or point.

use std::fmt;

use raypick::{Detail, Hit, Vec3};
use raypick_io::printable;
use serde::Serialize;

use super::{Number, Tuple};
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
pub enum Found<'a> {
    Hit(Option<HitRecord<'a>>),
    Hits(Vec<HitRecord<'a>>),
}

/// A hit, in the file's own terms.
#[derive(Serialize)]
pub struct HitRecord<'a> {
    pub id: u64,
    pub object: &'a str,
    pub node: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<usize>,
    pub primitive: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub face: Option<u32>,
    pub kind: &'static str,
    pub point: [f64; 3],
    pub normal: [f64; 3],
    pub distance: f64,
    pub barycentric: Option<[f64; 3]>,
    pub front_face: bool,
    /// How far from the pointer a segment or a point is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixels: Option<f64>,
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

impl<'a> HitRecord<'a> {
    pub fn of(opened: &'a Opened, hit: &Hit) -> Self {
        let location = opened.placed.locate(&opened.model, hit);
        Self {
            part: location.and_then(|location| location.part),
            instance: location.and_then(|location| location.instance),
            primitive: location.and_then(|location| location.primitive),
            face: location.and_then(|location| location.face),
            ..Self::new(hit, opened.name(hit.id), opened.node(hit.id))
        }
    }

    /// In the scene's own numbering.
    pub fn new(hit: &Hit, object: &'a str, node: Option<u64>) -> Self {
        let without_minus_zero = |vector: Vec3| (vector + Vec3::ZERO).to_array();
        Self {
            id: hit.id,
            object,
            node,
            part: None,
            instance: None,
            primitive: hit.primitive(),
            face: hit.triangle().and_then(|triangle| triangle.face),
            kind: match hit.detail {
                Detail::Triangle(_) => "triangle",
                Detail::Segment(_) => "segment",
                Detail::Point(_) => "point",
                Detail::Sprite(_) => "sprite",
                Detail::Splat(_) => "splat",
                _ => "shape",
            },
            point: without_minus_zero(hit.point),
            normal: without_minus_zero(hit.normal),
            distance: hit.distance + 0.0,
            barycentric: hit.triangle().map(|triangle| without_minus_zero(triangle.barycentric.into())),
            front_face: hit.front_face,
            pixels: matches!(hit.detail, Detail::Segment(_) | Detail::Point(_)).then_some(hit.pixels),
        }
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

impl fmt::Display for HitRecord<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} (id {})", printable(self.object), self.id)?;
        let numbers = [
            ("instance", self.instance),
            ("part", self.part.filter(|&part| part > 0)),
            (self.kind, self.primitive.map(|primitive| primitive as usize)),
            ("face", self.face.map(|face| face as usize)),
        ];
        for (label, number) in numbers {
            number.map_or(Ok(()), |number| write!(out, ", {label} {number}"))?;
        }
        write!(out, ", at {}", Tuple(&self.point))?;
        if self.barycentric.is_some() || self.kind == "splat" {
            write!(out, ", normal {}", Tuple(&self.normal))?;
        }
        self.pixels.map_or(Ok(()), |pixels| write!(out, ", {pixels:.1} pixels away"))?;
        write!(out, ", distance {}{}", Number(self.distance), if self.front_face { "" } else { ", back face" })
    }
}
