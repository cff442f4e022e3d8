//! `raypick info`.

use std::fmt;
use std::path::PathBuf;

use raypick::Aabb;
use raypick_io::{Cell, Lens, Model, Topology, printable};
use serde::Serialize;

use crate::failure::Result;
use crate::flags::{OutputFlags, PoseFlags};
use crate::opened::Opened;
use crate::output::{Number, Record, Tuple, cells};

#[derive(clap::Args)]
pub struct Info {
    /// A glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file
    file: PathBuf,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    pose: PoseFlags,
}

impl Info {
    pub fn run(self) -> Result {
        let opened = Opened::new(&self.file, &self.pose)?;
        self.output.begin(&[Summary::COLUMNS], &[])?.print(&Summary::of(&opened))
    }
}

#[derive(Serialize)]
struct Summary<'a> {
    file: String,
    format: &'static str,
    unit: Option<&'static str>,
    up: [f64; 3],
    properties: Vec<&'a str>,
    #[serde(flatten)]
    counts: Counts,
    bounds: Option<Bounds>,
    objects: Vec<Object<'a>>,
    cameras: Vec<Camera<'a>>,
    animations: Vec<Animation<'a>>,
}

#[derive(Serialize)]
struct Object<'a> {
    id: u64,
    object: &'a str,
    node: Option<u64>,
    #[serde(flatten)]
    counts: Counts,
    instances: usize,
    visible: bool,
    selectable: bool,
    bounds: Option<Bounds>,
}

/// The primitives, with every instance counted.
#[derive(Default, Serialize)]
struct Counts {
    triangles: usize,
    segments: usize,
    points: usize,
    splats: usize,
}

#[derive(Serialize)]
struct Bounds {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct Camera<'a> {
    index: usize,
    name: &'a str,
    #[serde(flatten)]
    opening: Opening,
    near: f64,
    far: Option<f64>,
}

/// As the flags of the same names take it.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Opening {
    Fov(f64),
    Ortho(f64),
}

#[derive(Serialize)]
struct Animation<'a> {
    index: usize,
    name: &'a str,
    duration: f64,
}

impl<'a> Summary<'a> {
    const COLUMNS: &'static str = "id,object,node,triangles,segments,points,splats,instances,visible,selectable,\
        min_x,min_y,min_z,max_x,max_y,max_z";

    fn of(opened: &'a Opened) -> Self {
        let Opened { path, model, pose, placed, .. } = opened;
        let (nodes, bounds) = (model.objects(), placed.bounds(model, pose));
        let objects = nodes.iter().map(|&node| Object {
            id: node as u64,
            object: opened.name(node as u64),
            node: opened.node(node as u64),
            counts: Counts::of(model, &[node]),
            instances: model.nodes[node].instances.len().max(1),
            visible: !pose.hidden.contains(&node),
            selectable: !pose.unselectable.contains(&node),
            bounds: Bounds::of(bounds[node]),
        });
        let cameras = model.cameras.iter().enumerate().map(|(index, camera)| {
            let camera = pose.camera(model, index).unwrap_or(camera);
            let opening = match camera.lens {
                Lens::Perspective { vertical_fov_radians, .. } => Opening::Fov(vertical_fov_radians.to_degrees()),
                Lens::Orthographic { height, .. } => Opening::Ortho(height),
            };
            Camera { index, name: &camera.name, opening, near: camera.near, far: camera.far }
        });
        let clips = model.clips.iter().enumerate();
        Self {
            file: path.display().to_string(),
            format: model.format.name(),
            unit: model.unit,
            up: model.up_axis().to_array(),
            properties: opened.property_names(),
            counts: Counts::of(model, &nodes),
            bounds: Bounds::of(opened.around_drawn(&bounds)),
            objects: objects.collect(),
            cameras: cameras.collect(),
            animations: clips
                .map(|(index, clip)| Animation { index, name: &clip.name, duration: clip.duration() })
                .collect(),
        }
    }
}

impl Counts {
    fn of(model: &Model, nodes: &[usize]) -> Self {
        let mut counts = Self::default();
        for &node in nodes {
            for part in model.parts_of(node) {
                *match part.topology {
                    Topology::Triangles => &mut counts.triangles,
                    Topology::Lines => &mut counts.segments,
                    Topology::Points if part.splats.is_some() => &mut counts.splats,
                    Topology::Points => &mut counts.points,
                } += part.primitive_count() * model.nodes[node].copies_of(part).len();
            }
        }
        counts
    }
}

impl Bounds {
    fn of(bounds: Aabb) -> Option<Self> {
        bounds.is_finite().then(|| Self { min: bounds.min.into(), max: bounds.max.into() })
    }
}

impl Record for Summary<'_> {
    /// One for each object.
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.objects.iter().map(|Object { id, object, node, counts, instances, visible, selectable, bounds }| {
            let mut row = vec![(*id).into(), (*object).into(), (*node).into()];
            row.extend([counts.triangles, counts.segments, counts.points, counts.splats, *instances].map(Cell::from));
            row.extend([*visible, *selectable].map(Cell::from));
            row.extend(cells(bounds.as_ref().map(|bounds| bounds.min)));
            row.extend(cells(bounds.as_ref().map(|bounds| bounds.max)));
            row
        })
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}, {}", printable(&self.file), self.format, self.counts)?;
        if let Some(Bounds { min, max }) = &self.bounds {
            write!(out, "\nBounds: {} to {}", Tuple(min), Tuple(max))?;
        }
        self.unit.map_or(Ok(()), |unit| write!(out, "\nUnit: {unit}"))?;
        if !self.properties.is_empty() {
            write!(out, "\nProperties: {}", printable(&self.properties.join(", ")))?;
        }
        let objects =
            self.objects.iter().map(|Object { id, object, counts, instances, visible, selectable, .. }| {
                let copies = if *instances > 1 { format!(" in {instances} instances") } else { String::new() };
                let hidden = if *visible { "" } else { ", hidden" };
                let unselectable = if *selectable { "" } else { ", not selectable" };
                (*id as usize, *object, format!("{counts}{copies}{hidden}{unselectable}"))
            });
        table(out, "Objects", objects.collect())?;
        let cameras = self.cameras.iter().map(|camera| match camera.opening {
            Opening::Fov(degrees) => (camera.index, camera.name, format!("perspective, {} degrees", Number(degrees))),
            Opening::Ortho(height) => (camera.index, camera.name, format!("orthographic, {} high", Number(height))),
        });
        table(out, "Cameras", cameras.collect())?;
        let clips = self.animations.iter().map(|clip| (clip.index, clip.name, format!("{} s", Number(clip.duration))));
        table(out, "Animations", clips.collect())
    }
}

/// A heading over rows of a number, a name and a remark; nothing if there are none.
fn table(out: &mut fmt::Formatter, heading: &str, rows: Vec<(usize, &str, String)>) -> fmt::Result {
    const WIDEST: usize = 40;
    let Some(width) = rows.iter().map(|(_, name, _)| name.chars().count().min(WIDEST)).max() else { return Ok(()) };
    write!(out, "\n{heading} ({}):", rows.len())?;
    rows.iter().try_for_each(|(number, name, remark)| write!(out, "\n{number:5}  {:width$}  {remark}", printable(name)))
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kinds =
            [(self.triangles, "triangle"), (self.segments, "segment"), (self.points, "point"), (self.splats, "splat")];
        let present = kinds.into_iter().filter(|&(count, _)| count > 0);
        let words: Vec<_> =
            present.map(|(count, kind)| format!("{count} {kind}{}", if count > 1 { "s" } else { "" })).collect();
        out.write_str(&if words.is_empty() { "no geometry".into() } else { words.join(", ") })
    }
}
