//! `raypick snap`.

use std::fmt;
use std::path::PathBuf;

use rayon::prelude::*;
use raypick::{Angle, Pixel, SnapKind, Snapping, Vec3};
use raypick_io::{Cell, printable};
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{CameraFlags, FaceFlags, OutputFlags, PointFlags, PointerFlags, PoseFlags, values};
use crate::output::{Number, Question, Record, Tuple, cells};

#[derive(clap::Args)]
pub struct Snap {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    #[command(flatten)]
    pointers: PointerFlags,
    /// How far from the pointer to look
    #[arg(long, value_name = "PIXELS", default_value_t = Snapping::new().radius)]
    #[arg(value_parser = values::not_negative, allow_hyphen_values = true)]
    radius: f64,
    /// What to snap to. The order of preference is fixed
    #[arg(long, value_name = "KIND,...", value_enum, value_delimiter = ',', ignore_case = true)]
    #[arg(default_value = "vertex,midpoint,edge,face")]
    kinds: Vec<Kind>,
    /// Triangles that meet at more than this angle make an edge
    #[arg(long, value_name = "DEGREES", default_value_t = Snapping::new().crease.to_degrees().round())]
    #[arg(value_parser = values::angle, allow_hyphen_values = true)]
    crease: f64,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    faces: FaceFlags,
    #[command(flatten)]
    points: PointFlags,
    #[command(flatten)]
    camera: CameraFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Vertex,
    Crossing,
    Midpoint,
    #[value(alias = "centre")]
    Center,
    Edge,
    Face,
}

impl From<&Kind> for SnapKind {
    fn from(kind: &Kind) -> Self {
        match kind {
            Kind::Vertex => Self::Vertex,
            Kind::Crossing => Self::Crossing,
            Kind::Midpoint => Self::Midpoint,
            Kind::Center => Self::Center,
            Kind::Edge => Self::Edge,
            Kind::Face => Self::Face,
        }
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    at: [f64; 2],
    snap: Option<Snapped<'a>>,
}

#[derive(Serialize)]
struct Snapped<'a> {
    kind: String,
    point: [f64; 3],
    id: u64,
    object: &'a str,
    node: Option<u64>,
    pixels: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    edge: Option<[[f64; 3]; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    circle: Option<Circle>,
}

#[derive(Serialize)]
struct Circle {
    radius: f64,
    axis: [f64; 3],
    degrees: f64,
}

impl Snap {
    pub fn run(self) -> Result {
        let pointers = self.pointers.open()?;
        let (opened, view) = self.camera.open(&self.file, &self.pose, &self.points)?;
        let camera = view.camera()?;
        let query = opened.placed.scene.query(self.faces.options());
        let kinds: Vec<_> = self.kinds.iter().map(SnapKind::from).collect();
        let snapping =
            Snapping::new().with_kinds(&kinds).with_radius(self.radius).with_crease(Angle::degrees(self.crease));
        let without_minus_zero = |point: Vec3| (point + Vec3::ZERO).to_array();
        let record = |snap: raypick::Snap| Snapped {
            kind: snap.kind.to_string(),
            point: without_minus_zero(snap.point),
            id: snap.id,
            object: opened.name(snap.id),
            node: opened.node(snap.id),
            pixels: snap.pixels,
            edge: snap.edge.map(|ends| ends.map(without_minus_zero)),
            circle: snap.circle.map(|circle| Circle {
                radius: circle.radius,
                axis: without_minus_zero(circle.axis),
                degrees: circle.sweep.to_degrees(),
            }),
        };
        let answer =
            |&at: &[f64; 2]| Answer { at, snap: query.snap(&camera, Pixel::Physical(at), snapping).map(record) };
        let output = self.output.begin(&[Question::AT, Snapped::COLUMNS], &[])?;
        pointers.for_each(camera.viewport(), |pointers| output.print_all(pointers.par_iter().map(answer)))
    }
}

impl Snapped<'_> {
    const COLUMNS: &'static str = "kind,x,y,z,id,object,node,pixels,\
        edge_x0,edge_y0,edge_z0,edge_x1,edge_y1,edge_z1,radius,axis_x,axis_y,axis_z,degrees";
}

impl Record for Answer<'_> {
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let mut row = Question::At(self.at).cells();
        if let Some(snap) = &self.snap {
            row.extend([snap.kind[..].into()].into_iter().chain(snap.point.map(Cell::from)));
            row.extend([snap.id.into(), snap.object.into(), snap.node.into(), snap.pixels.into()]);
            row.extend([0, 1].into_iter().flat_map(|end| cells(snap.edge.map(|ends| ends[end]))));
            let circle =
                snap.circle.as_ref().map(|&Circle { radius, axis: [x, y, z], degrees }| [radius, x, y, z, degrees]);
            row.extend(cells(circle));
        }
        std::iter::once(row)
    }
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{},{}: ", Number(self.at[0]), Number(self.at[1]))?;
        let Some(Snapped { kind, point, id, object, pixels, circle, .. }) = &self.snap else {
            return out.write_str("nothing");
        };
        write!(out, "{kind} of {} (id {id}), point {}, ", printable(object), Tuple(point))?;
        if let Some(Circle { radius, axis, degrees }) = circle {
            write!(out, "radius {}, axis {}, {degrees:.0} degrees, ", Number(*radius), Tuple(axis))?;
        }
        write!(out, "{pixels:.1} px away")
    }
}
