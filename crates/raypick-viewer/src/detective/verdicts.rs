//! The list of a frozen pick's verdicts.

use egui::{Button, CollapsingHeader, ScrollArea, Ui};
use raypick::detective::{Finding, Verdict};

use crate::text;

/// More verdicts than this could not be read.
const MOST_LISTED: usize = 100;

/// A miss by more logical pixels than this was not what the click was meant for.
const FAR: f64 = 20.0;

/// Each finding comes with its place in the explanation's own list.
pub struct Verdicts {
    near: Vec<(usize, Finding)>,
    /// Folded away. The first finding is never among them.
    far_misses: Vec<(usize, Finding)>,
    /// The place of the one to highlight.
    pub chosen: Option<usize>,
}

impl Verdicts {
    pub fn new(mut findings: Vec<(usize, Finding)>) -> Self {
        // A capture's names are whole.
        let names = findings.iter_mut().flat_map(|(_, finding)| &mut finding.subject.name);
        names.for_each(|name| *name = text::name(name));
        let (far_misses, near) = findings.into_iter().partition(|(place, finding)| {
            *place > 0 && matches!(finding.verdict, Verdict::Missed(miss) if miss.pixels > FAR)
        });
        Self { near, far_misses, chosen: None }
    }

    /// Those that are not folded away, in order.
    pub fn near(&self) -> impl Iterator<Item = &Finding> {
        self.near.iter().map(|(_, finding)| finding)
    }

    /// Returns whether the choice has changed.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        let before = self.chosen;
        ScrollArea::vertical().id_salt("verdicts").max_height(150.0).show(ui, |ui| {
            show_rows(ui, &self.near, &mut self.chosen);
            let count = self.far_misses.len();
            if count > 0 {
                let title = format!("{count} far {}", if count == 1 { "miss" } else { "misses" });
                let fold = CollapsingHeader::new(title).id_salt("far misses");
                fold.show_unindented(ui, |ui| show_rows(ui, &self.far_misses, &mut self.chosen));
            }
        });
        self.chosen != before
    }
}

fn show_rows(ui: &mut Ui, findings: &[(usize, Finding)], chosen: &mut Option<usize>) {
    for &(place, ref finding) in findings.iter().take(MOST_LISTED) {
        let row = Button::selectable(*chosen == Some(place), text::sentence(&finding.to_string())).wrap();
        if ui.add(row.min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
            *chosen = Some(place).filter(|&place| *chosen != Some(place));
        }
    }
    if findings.len() > MOST_LISTED {
        ui.weak(format!("and {} more", findings.len() - MOST_LISTED));
    }
}
