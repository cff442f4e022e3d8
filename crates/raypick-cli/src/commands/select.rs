//! `raypick select`.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use raypick::{Coverage, Depth, Selected};
use raypick_io::{Cell, Format, Topology, printable};
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{CameraFlags, FaceFlags, OutputFlags, PointFlags, PoseFlags, RegionFlags};
use crate::opened::Opened;
use crate::output::Record;

#[derive(clap::Args)]
pub struct Select {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    #[command(flatten)]
    region: RegionFlags,
    /// Take hidden objects too
    #[arg(long)]
    through: bool,
    /// Take only objects that lie wholly inside
    #[arg(long)]
    contained: bool,
    /// List each object's triangles, segments, points and splats, by the numbers that `pick` gives them
    #[arg(long)]
    primitives: bool,
    /// List each object's vertices, by their numbers in the file, from 0
    #[arg(long, conflicts_with = "primitives")]
    vertices: bool,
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

#[derive(Serialize)]
struct Selection<'a> {
    objects: Vec<Named<'a>>,
}

#[derive(Serialize)]
struct Named<'a> {
    id: u64,
    object: &'a str,
    node: Option<u64>,
    #[serde(flatten)]
    within: Option<Within>,
}

/// What is selected of an object. It has one of these for each list that the file numbers from 0.
#[derive(Serialize)]
struct Within {
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<usize>,
    kind: &'static str,
    indices: Vec<u32>,
}

impl Select {
    pub fn run(self) -> Result {
        let (opened, view) = self.camera.open(&self.file, &self.pose, &self.points)?;
        let camera = view.camera()?;
        let region = self
            .region
            .region(camera.viewport())?
            .with_depth(if self.through { Depth::Through } else { Depth::Visible })
            .with_coverage(if self.contained { Coverage::Contained } else { Coverage::Touching });
        let query = opened.placed.scene.query(self.faces.options());
        let found = match (self.primitives, self.vertices) {
            (true, _) => self.in_file(&opened, query.select_primitives(&camera, &region)),
            (_, true) => self.in_file(&opened, query.select_vertices(&camera, &region)),
            _ => query.select_ids(&camera, &region).into_iter().map(|id| (id, None)).collect(),
        };
        let named = |(id, within)| Named { id, object: opened.name(id), node: opened.node(id), within };
        let columns = ["id,object,node", "part,instance,kind,index"];
        let output = self.output.begin(&columns[..1 + usize::from(self.primitives || self.vertices)], &[])?;
        output.print(&Selection { objects: found.into_iter().map(named).collect() })
    }

    /// From the scene's numbers to the file's, in which only a glTF object has parts.
    fn in_file(&self, opened: &Opened, selected: Vec<Selected>) -> Vec<(u64, Option<Within>)> {
        let mut lists = BTreeMap::<_, Vec<u32>>::new();
        for Selected { object, id, indices, .. } in selected {
            let Some(piece) = opened.placed.piece(object) else { continue };
            let part = &opened.model.parts_of(piece.node)[piece.part];
            let kind = match part.topology {
                _ if self.vertices => "vertex",
                Topology::Triangles => "triangle",
                Topology::Lines => "segment",
                Topology::Points if part.splats.is_some() => "splat",
                Topology::Points => "point",
            };
            let in_file = |own| if self.vertices { part.vertex_in_file(own) } else { part.primitive_in_file(own) };
            let number = (opened.model.format == Format::Gltf).then_some(piece.part);
            lists.entry((id, number, piece.instance, kind)).or_default().extend(indices.into_iter().map(in_file));
        }
        let sorted = lists.into_iter().map(|((id, part, instance, kind), mut indices)| {
            indices.sort_unstable();
            indices.dedup();
            (id, Some(Within { part, instance, kind, indices }))
        });
        sorted.collect()
    }
}

impl Record for Selection<'_> {
    /// One for each object, or for each of its indices.
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.objects.iter().flat_map(|&Named { id, object, node, ref within }| {
            let whole = within.is_none().then(|| vec![id.into(), object.into(), node.into()]);
            let each = within.iter().flat_map(move |&Within { part, instance, kind, ref indices }| {
                let start = [id.into(), object.into(), node.into(), part.into(), instance.into(), kind.into()];
                indices.iter().map(move |&index| start.iter().cloned().chain([Cell::from(index)]).collect())
            });
            whole.into_iter().chain(each)
        })
    }
}

impl fmt::Display for Selection<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.objects.chunk_by(|a, b| a.id == b.id).count() {
            0 => out.write_str("nothing")?,
            1 => out.write_str("1 object")?,
            count => write!(out, "{count} objects")?,
        }
        self.objects.iter().try_for_each(|named| {
            write!(out, "\n  {} (id {})", printable(named.object), named.id)?;
            named.within.iter().try_for_each(|within| write!(out, "{within}"))
        })
    }
}

impl fmt::Display for Within {
    /// Numbers that run on are shown as a range.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (label, number) in [("instance", self.instance), ("part", self.part.filter(|&part| part > 0))] {
            number.map_or(Ok(()), |number| write!(out, ", {label} {number}"))?;
        }
        match (self.indices.len(), self.kind) {
            (1, kind) => write!(out, ", 1 {kind}:")?,
            (count, "vertex") => write!(out, ", {count} vertices:")?,
            (count, kind) => write!(out, ", {count} {kind}s:")?,
        }
        self.indices.chunk_by(|a, b| b - a == 1).try_for_each(|run| match run {
            [first, .., last] => write!(out, " {first}-{last}"),
            _ => write!(out, " {}", run[0]),
        })
    }
}
