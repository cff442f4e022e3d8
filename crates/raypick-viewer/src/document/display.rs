//! What is drawn differently at the user's wish, with the picks kept in step.

use std::sync::Arc;

use raypick::Geometry;

use super::Document;
use crate::Error;
use crate::render::Coloring;

impl Document {
    /// Makes all points this wide in logical pixels, both drawn and picked.
    pub(crate) fn set_point_size(&mut self, pixels: f64) -> Result<(), Error> {
        [&mut self.model, &mut self.masked].into_iter().for_each(|model| Arc::make_mut(model).set_point_size(pixels));
        self.on_gpu.set_point_size(&self.pose, pixels);
        let scene = &mut self.placed.scene;
        let resized = scene.iter().filter_map(|(handle, object)| match &object.geometry {
            Geometry::Points(points) => Some((handle, points.clone().with_size(pixels))),
            _ => None,
        });
        for (handle, points) in resized.collect::<Vec<_>>() {
            scene.modify(handle, |object| object.geometry = points.into())?;
        }
        Ok(())
    }

    /// Brings the points' colours and the section's caps up to date. It is quick when they are.
    pub(crate) fn prepare_drawing(&mut self, coloring: &Coloring) -> Result<(), Error> {
        self.on_gpu.set_coloring(&self.model, &self.pose, coloring);
        if !self.scene().sections().is_empty() && !std::mem::replace(&mut self.knows_solids, true) {
            self.placed.cap_solids(&self.masked)?;
        }
        self.on_gpu.follow_section(&mut self.placed.scene)
    }
}
