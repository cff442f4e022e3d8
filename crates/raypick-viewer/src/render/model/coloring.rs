//! The size of a model's points, and their colours by height or by a value.

use raypick::Vec3;
use raypick_io::{Model, Part, Per, Pose, Topology, Values};

use super::{GpuModel, next_version};
use crate::math::dvec3;

/// A model with this many points is a cloud. Fewer are marks, to be seen one by one.
const FEWEST_IN_A_CLOUD: usize = 1000;
/// About how many points a ramp's range is taken from.
const SAMPLE: usize = 20_000;
/// One point in this many is beyond each end of a ramp, so that a stray does not use up its colours.
const STRAYS: usize = 200;

/// What colours a model's points.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Coloring {
    /// Their own colours and materials.
    #[default]
    File,
    /// How far they are along this unit vector.
    Height(Vec3),
    /// Their [property](Part::properties) of this name. Those that lack it are grey.
    Value(String),
}

impl Coloring {
    /// By height for a cloud with no colours of its own, and otherwise the file's.
    pub fn suiting(model: &Model, up: Vec3) -> Self {
        let is_bare = point_parts(model).all(|part| part.colors.is_none() && part.material.is_none());
        if is_bare && is_cloud(model) { Self::Height(up) } else { Self::File }
    }

    /// The names of the properties that a model's points have.
    pub fn values_of(model: &Model) -> Vec<&str> {
        let mut names = Vec::new();
        for column in point_parts(model).flat_map(|part| &part.properties) {
            if column.per == Per::Vertex && !names.contains(&&*column.name) {
                names.push(&*column.name);
            }
        }
        names
    }
}

/// What the colours of the points stand for.
#[derive(Clone, Debug, PartialEq)]
pub struct Ramp {
    /// `Height`, or the name of a property.
    pub name: String,
    /// The values at its two ends. Those beyond an end have its colour.
    pub range: [f64; 2],
}

impl Ramp {
    /// Its colours in sRGB, evenly spaced from the low end. All are bright enough to be shaded.
    pub const STOPS: [[u8; 3]; 6] =
        [[88, 108, 226], [62, 170, 226], [84, 205, 160], [184, 222, 92], [252, 210, 84], [246, 124, 70]];

    fn over(name: &str, values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        let whole = [*values.first()?, *values.last()?];
        let strays = values.len() / STRAYS;
        let usual = [values[strays], values[values.len() - 1 - strays]];
        Some(Self { name: name.to_owned(), range: if usual[0] < usual[1] { usual } else { whole } })
    }

    /// How far along it a value is, and how much farther one unit more is. All of a flat range is in the middle.
    pub(in crate::render) fn share(&self, value: f64) -> [f64; 2] {
        let [low, high] = self.range;
        if low < high { [(value - low) / (high - low), (high - low).recip()] } else { [0.5, 0.0] }
    }
}

impl GpuModel {
    /// Colours the points of the model that this was made from. Heights are spread over their range in `pose`.
    pub fn set_coloring(&mut self, model: &Model, pose: &Pose, coloring: &Coloring) {
        if *coloring == self.coloring {
            return;
        }
        let parts = || self.point_parts.iter();
        self.ramp = match coloring {
            Coloring::File => None,
            Coloring::Height(up) => {
                let copies = parts().flat_map(|(part, items)| items.clone().map(move |item| (part, item)));
                let heights = copies.flat_map(|(part, item)| {
                    let world_from_part = self.placements[item].world_from_part(model, pose);
                    let points = (0..part.primitive_count() as u32).step_by(self.points / SAMPLE + 1);
                    points.flat_map(|point| part.vertices_of(point)).map(move |vertex| {
                        let place = Vec3::of(part.origin) + Vec3::of(part.positions[vertex as usize]);
                        world_from_part.transform_point3(dvec3(place)).dot(dvec3(*up))
                    })
                });
                Ramp::over("Height", heights)
            }
            Coloring::Value(name) => {
                let columns = || parts().filter_map(|(part, _)| column(part, name));
                let known = || columns().flat_map(Values::iter).filter(|value| value.is_finite());
                Ramp::over(name, known().step_by(known().count() / SAMPLE + 1))
            }
        };
        if let (Coloring::Value(name), Some(ramp)) = (coloring, &self.ramp) {
            // Jobs hold the points in the order that their parts were packed.
            let mut steps = parts().flat_map(|(part, _)| steps_of(part, column(part, name), ramp));
            for draw in self.draws().filter(|draw| draw.topology == Topology::Points) {
                let mut bytes: Vec<_> = steps.by_ref().take(draw.primitives().len()).collect();
                bytes.resize(bytes.len().next_multiple_of(4), 0);
                draw.job.iter().for_each(|job| self.gpu.queue.write_buffer(&job.notes, 0, &bytes));
            }
        }
        (self.coloring, self.version) = (coloring.clone(), next_version());
    }

    /// Has the points of one material keep its colour, whatever the colouring.
    pub(crate) fn keep_color_of(&mut self, pose: &Pose, material: usize) {
        self.looks.0.iter_mut().filter(|(_, own)| *own == Some(material)).for_each(|(look, _)| look.keep_color());
        self.send_looks(pose);
    }

    /// The legend of its points' colours, unless those are the file's.
    pub fn ramp(&self) -> Option<&Ramp> {
        self.ramp.as_ref()
    }

    /// Draws all its points this wide, in logical pixels.
    pub(crate) fn set_point_size(&mut self, pose: &Pose, pixels: f64) {
        for (_, items) in &self.point_parts {
            self.looks.0[self.placements[items.start].look as usize].0.size = pixels as f32;
        }
        self.send_looks(pose);
        (self.widest_point, self.version) = (pixels, next_version());
    }

    /// The width of its widest points, in logical pixels, if it has any.
    pub(crate) fn point_size(&self) -> Option<f64> {
        self.has_points().then_some(self.widest_point)
    }

    pub(in crate::render) fn has_points(&self) -> bool {
        self.points > 0
    }

    pub(in crate::render) fn is_cloud(&self) -> bool {
        self.points >= FEWEST_IN_A_CLOUD || self.splats.is_some()
    }
}

pub fn is_cloud(model: &Model) -> bool {
    point_parts(model).map(Part::primitive_count).sum::<usize>() >= FEWEST_IN_A_CLOUD
}

/// Whether a part is drawn as squares of a size on screen.
pub fn is_points(part: &Part) -> bool {
    part.topology == Topology::Points && part.splats.is_none()
}

fn point_parts(model: &Model) -> impl Iterator<Item = &Part> {
    model.meshes.iter().flat_map(|mesh| &mesh.parts).filter(|part| is_points(part))
}

fn column<'a>(part: &'a Part, name: &str) -> Option<&'a Values> {
    let column = part.properties.iter().find(|column| column.per == Per::Vertex && column.name == name);
    column.map(|column| &*column.values)
}

/// A byte for each point that was packed: its step on the ramp from 1, or 0 if it has no value.
fn steps_of(part: &Part, values: Option<&Values>, ramp: &Ramp) -> impl Iterator<Item = u8> {
    let vertices = (0..part.primitive_count() as u32).flat_map(|point| part.vertices_of(point));
    let packed = vertices.filter(|&vertex| glam::Vec3::from(part.positions[vertex as usize]).is_finite());
    packed.map(move |vertex| {
        let value = values.and_then(|values| values.get(vertex as usize)).filter(|value| value.is_finite());
        value.map_or(0, |value| (1.5 + 254.0 * ramp.share(value)[0].clamp(0.0, 1.0)) as u8)
    })
}
