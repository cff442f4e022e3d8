//! What slicers keep beside the model: the names of objects, and which of their volumes are not printed.

use std::collections::HashMap;
use std::ops::Range;

use super::archive::Archive;
use crate::limits::{ITEMS, at_most};
use crate::source::Context;

/// Those of PrusaSlicer, and of Bambu Studio and OrcaSlicer.
const FILES: [&str; 2] = ["metadata/slic3r_pe_model.config", "metadata/model_settings.config"];

/// The settings of the root document's objects, by their ids.
pub(super) type Settings = HashMap<u32, ObjectSettings>;

#[derive(Default)]
pub(super) struct ObjectSettings {
    pub(super) name: String,
    pub(super) volumes: Vec<Volume>,
}

/// One of an object's components, in their order; or, to PrusaSlicer, a range of its triangles.
#[derive(Default)]
pub(super) struct Volume {
    pub(super) name: String,
    pub(super) triangles: Option<Range<usize>>,
    /// The id of the component's object.
    pub(super) object: Option<u32>,
    /// Whether it only marks a region, for other settings, for supports or to be left empty.
    pub(super) is_marker: bool,
}

/// Settings that cannot be read are a warning, since the model stands without them.
pub(super) fn read(archive: &mut Archive, context: &mut Context) -> Settings {
    let Some(file) = FILES.into_iter().find(|file| archive.has(file)) else { return Settings::new() };
    let (mut settings, mut object, mut items) = (Settings::new(), None, 0);
    let outcome = archive.read_xml(file, context, |element| {
        if element.depth == 1 {
            object = (element.name() == "object").then(|| element.index("id")).transpose()?;
        }
        let Some(object) = object.map(|id| settings.entry(id).or_default()) else { return Ok(()) };
        let (key, value) = (element.text("key")?.unwrap_or_default(), element.text("value")?.unwrap_or_default());
        match (element.depth, element.name(), key.as_str(), object.volumes.last_mut()) {
            (2, "metadata", "name", _) => object.name = value,
            (2, "volume" | "part", ..) => {
                let [id, first, last] = element.indices(["id", "firstid", "lastid"])?;
                let triangles = first.zip(last).map(|(first, last)| first as usize..(last as usize).saturating_add(1));
                let is_marker = element.text("subtype")?.is_some_and(|kind| kind != "normal_part");
                object.volumes.push(Volume { name: String::new(), triangles, object: id, is_marker });
            }
            (3, "metadata", "name", Some(volume)) => volume.name = value,
            (3, "metadata", "volume_type", Some(volume)) => volume.is_marker = value != "ModelPart",
            _ => {}
        }
        items += 1;
        at_most(items, ITEMS, "settings")
    });
    if let Err(error) = outcome {
        context.warn(format!("the slicer's names and modifiers are left out: {error}"));
        settings.clear();
    }
    settings
}

impl ObjectSettings {
    /// The ranges of its volumes, if they hold each of a mesh's triangles once and in order.
    pub(super) fn ranges(&self, triangles: usize) -> Option<Vec<Range<usize>>> {
        let ranges: Vec<_> = self.volumes.iter().map(|volume| volume.triangles.clone()).collect::<Option<_>>()?;
        let end =
            ranges.iter().try_fold(0, |end, range| (range.start == end && !range.is_empty()).then_some(range.end));
        (end == Some(triangles)).then_some(ranges)
    }
}
