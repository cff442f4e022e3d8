//! Selecting with a click, and reaching what lies behind with another.

use raypick::{Camera, Cycle, Hit, Options, Pixel};

use super::Stage;
use crate::document::Combine;

#[derive(Default)]
pub struct Clicking {
    cycle: Cycle,
    /// The camera of the last click, and the object that it chose.
    last: Option<(Camera, usize)>,
}

impl Clicking {
    pub fn select(&mut self, pixel: Pixel, stage: &mut Stage<'_>) {
        let (combine, document, camera) = (Combine::of_click(stage.modifiers), &*stage.document, stage.camera);
        let is_unchanged =
            |(seen, object): (Camera, usize)| seen == *camera && document.selection().iter().eq([&object]);
        if combine != Combine::Replace || !self.last.is_some_and(is_unchanged) {
            self.cycle.reset();
        }
        // An object of several materials or instances is several in the scene. Only its nearest has a turn.
        let hits = stage.picked_scene().query(Options::new()).pick_all(camera, pixel);
        let is_nearest =
            |hit: &Hit| hits.iter().find(|first| first.id == hit.id).is_none_or(|first| first.object == hit.object);
        let query = stage.picked_scene().query(Options::new().with_filter(&is_nearest));
        let object = self.cycle.click(query, camera, pixel).map(|hit| hit.id as usize);
        self.last = object.map(|object| (*camera, object));
        stage.document.select(object, combine);
    }
}

/// Selects the point or the face of a hit.
pub fn select_primitive(hit: Option<Hit>, stage: &mut Stage<'_>) {
    let found = hit.and_then(|hit| Some((hit.object, [hit.primitive()?])));
    let found = found.iter().map(|(object, primitive)| (*object, &primitive[..]));
    stage.document.select_found(found, Combine::of_click(stage.modifiers));
}
