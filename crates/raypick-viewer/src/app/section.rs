//! The controls of the section plane.

use egui::{Slider, Ui};
use raypick::{Aabb, Plane, Vec3};

use crate::document::Document;

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// A cut across one axis.
#[derive(Clone, Copy)]
pub struct Section {
    axis: usize,
    position: f64,
    keeps_above: bool,
    /// The scene's bounds when the cut was made, so that the slider stays still while things move.
    bounds: Aabb,
}

impl Section {
    pub fn through(bounds: Aabb) -> Option<Self> {
        bounds.is_finite().then(|| Self { axis: 0, position: bounds.center().x, keeps_above: false, bounds })
    }

    fn plane(self) -> Option<Plane> {
        let (mut point, mut normal) = (self.bounds.center(), Vec3::ZERO);
        point[self.axis] = self.position;
        normal[self.axis] = if self.keeps_above { 1.0 } else { -1.0 };
        Plane::new(point, normal).ok()
    }

    fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (axis, name) in AXES.into_iter().enumerate() {
                if ui.selectable_value(&mut self.axis, axis, name).changed() {
                    self.position = self.bounds.center()[axis];
                }
            }
            ui.checkbox(&mut self.keeps_above, "Flip");
        });
        let range = self.bounds.min[self.axis]..=self.bounds.max[self.axis];
        ui.add(
            Slider::new(&mut self.position, range)
                .clamping(egui::SliderClamping::Never)
                .smart_aim(false)
                .text(AXES[self.axis]),
        );
    }
}

/// Shows the controls while there is a cut, and makes the document follow them.
pub fn show(ui: &mut Ui, section: &mut Option<Section>, document: &mut Document) {
    if let Some(section) = section {
        super::theme::heading(ui, "Section");
        section.show(ui);
        ui.separator();
    }
    document.set_section(section.and_then(Section::plane));
}
