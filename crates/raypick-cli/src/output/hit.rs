//! What is printed of one hit.

use std::fmt;

use raypick::{Detail, Hit, Vec3};
use raypick_io::{Cell, printable};
use serde::{Serialize, Serializer};

use super::{Number, Tuple, cells};
use crate::opened::Opened;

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uv: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "as_object")]
    pub properties: Vec<(&'a str, f64)>,
}

impl<'a> HitRecord<'a> {
    /// The columns of a table, but for those of the properties.
    pub const COLUMNS: &'static str = "id,object,node,part,instance,kind,primitive,face,x,y,z,normal_x,normal_y,normal_z,\
        distance,front_face,pixels,barycentric_0,barycentric_1,barycentric_2,u,v,feature";

    pub fn of(opened: &'a Opened, hit: &Hit) -> Self {
        let Opened { model, placed, .. } = opened;
        let location = placed.locate(model, hit);
        Self {
            part: location.and_then(|location| location.part),
            instance: location.and_then(|location| location.instance),
            primitive: location.and_then(|location| location.primitive),
            face: location.and_then(|location| location.face),
            uv: placed.uv(model, hit),
            feature: placed.feature(model, hit),
            properties: placed.properties(model, hit),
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
                Detail::Cap(_) => "cap",
                _ => "shape",
            },
            point: without_minus_zero(hit.point),
            normal: without_minus_zero(hit.normal),
            distance: hit.distance + 0.0,
            barycentric: hit.triangle().map(|triangle| without_minus_zero(triangle.barycentric.into())),
            front_face: hit.front_face,
            pixels: matches!(hit.detail, Detail::Segment(_) | Detail::Point(_)).then_some(hit.pixels),
            uv: hit.triangle().and_then(|triangle| triangle.uv),
            feature: None,
            properties: Vec::new(),
        }
    }

    /// Adds a cell for each of its [columns](Self::COLUMNS) and properties.
    pub fn append_to(&self, mut row: Vec<Cell<'a>>) -> Vec<Cell<'a>> {
        row.extend([self.id.into(), self.object.into(), self.node.into(), self.part.into(), self.instance.into()]);
        row.extend([self.kind.into(), self.primitive.into(), self.face.into()]);
        row.extend([self.point, self.normal].into_iter().flatten().map(Cell::from));
        row.extend([self.distance.into(), self.front_face.into(), self.pixels.into()]);
        row.extend(cells(self.barycentric).into_iter().chain(cells(self.uv)).chain([self.feature.into()]));
        row.extend(self.properties.iter().map(|&(_, value)| Cell::from(value)));
        row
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
            ("feature", self.feature.map(|feature| feature as usize)),
        ];
        for (label, number) in numbers {
            number.map_or(Ok(()), |number| write!(out, ", {label} {number}"))?;
        }
        let is_cap = self.kind == "cap";
        write!(out, "{}, at {}", if is_cap { ", cap" } else { "" }, Tuple(&self.point))?;
        if self.barycentric.is_some() || is_cap || self.kind == "splat" {
            write!(out, ", normal {}", Tuple(&self.normal))?;
        }
        self.pixels.map_or(Ok(()), |pixels| write!(out, ", {pixels:.1} pixels away"))?;
        write!(out, ", distance {}{}", Number(self.distance), if self.front_face { "" } else { ", back face" })?;
        let mut known = self.properties.iter().filter(|(_, value)| value.is_finite());
        known.try_for_each(|&(name, value)| write!(out, ", {} {}", printable(name), Number(value)))
    }
}

/// As an object, in which a whole number such as a class has no decimal point.
fn as_object<S: Serializer>(properties: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(properties.iter().map(|&(name, value)| match value as i64 {
        whole if whole as f64 == value && whole != i64::MAX => (name, serde_json::Value::from(whole)),
        _ => (name, value.into()),
    }))
}
