//! Playing a model's clips.

use egui::{ComboBox, Slider, Ui};
use raypick_io::{Model, Moment};

use crate::document::Document;
use crate::text;

#[derive(Default)]
pub struct Timeline {
    playing: bool,
}

impl Timeline {
    pub fn toggle(&mut self) {
        self.playing = !self.playing;
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let (model, mut moment) = (document.model(), document.moment());
        if self.playing {
            let Moment { clip, seconds } = moment.get_or_insert(Moment { clip: 0, seconds: 0.0 });
            // A clip holds still under a drag, which would otherwise chase its object.
            if !document.layout().is_holding() {
                let duration = model.clips[*clip].duration().max(f64::MIN_POSITIVE);
                *seconds = (*seconds + f64::from(ui.input(|input| input.stable_dt))) % duration;
                ui.ctx().request_repaint();
            }
        }
        ui.horizontal(|ui| {
            if ui.add_sized([56.0, 20.0], egui::Button::new(if self.playing { "Pause" } else { "Play" })).clicked() {
                self.toggle();
            }
            let mut clip = moment.map(|moment| moment.clip);
            let label = ui.weak("Clip");
            let choice = ComboBox::new("clip", "").truncate().width(140.0).selected_text(name(model, clip));
            choice
                .show_ui(ui, |ui| {
                    for choice in [None].into_iter().chain((0..model.clips.len()).map(Some)) {
                        if ui.selectable_value(&mut clip, choice, name(model, choice)).changed() {
                            moment = clip.map(|clip| Moment { clip, seconds: 0.0 });
                            self.playing &= clip.is_some();
                        }
                    }
                })
                .response
                .labelled_by(label.id);
            if let Some(Moment { clip, seconds }) = &mut moment {
                ui.spacing_mut().slider_width = (ui.available_width() - 80.0).max(40.0);
                let slider = Slider::new(seconds, 0.0..=model.clips[*clip].duration()).trailing_fill(true);
                let slider = slider.custom_formatter(|seconds, _| format!("{seconds:.2}")).text("s");
                self.playing &= !ui.add(slider.smart_aim(false)).dragged();
            }
        });
        document.set_moment(moment);
    }
}

fn name(model: &Model, clip: Option<usize>) -> String {
    match clip {
        None => "Rest pose".to_owned(),
        Some(clip) if model.clips[clip].name.is_empty() => format!("Clip {clip}"),
        Some(clip) => text::name(&model.clips[clip].name),
    }
}
