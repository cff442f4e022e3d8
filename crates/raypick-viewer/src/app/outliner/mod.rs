//! The hierarchy of objects. Only the rows in view are laid out, so a frame's cost does not grow with the scene.

mod tree;

use std::sync::Arc;

use egui::collapsing_header::paint_default_icon;
use egui::{Align, Button, Layout, Response, RichText, ScrollArea, Sense, Shape, TextEdit, Ui, Vec2, vec2};

use self::tree::{Tally, Tree};
use super::theme;
use crate::document::{Combine, Document};
use crate::text;

const ROW_HEIGHT: f32 = 20.0;
const INDENT: f32 = 12.0;

/// Rows that lie deeper are indented no farther, or their names would have no room.
const DEEPEST_INDENT: usize = 8;

#[derive(Default)]
pub struct Outliner {
    tree: Tree,
    /// Whether any row has rows under it.
    is_nested: bool,
    objects: Tally,
    /// The selected and the hidden objects, and the revision of the document that they were counted at.
    counted: Option<(u64, Tally, Tally)>,
    search: String,
    /// The places in the tree that are listed; none when that has to be worked out again.
    rows: Option<Vec<usize>>,
    /// The object to scroll to.
    reveal: Option<usize>,
    in_view: std::ops::Range<usize>,
    /// The object whose row is under the pointer.
    pub hovered: Option<usize>,
    /// Whether a row was double-clicked in this frame.
    pub wants_framing: bool,
}

impl Outliner {
    pub fn new(document: &Document) -> Self {
        let tree = Tree::new(document.model());
        let is_nested = tree.entries.iter().any(|entry| entry.depth > 0);
        Self { is_nested, objects: tree.tally(document.objects()), tree, ..Self::default() }
    }

    /// Whether it has only a few rows.
    pub fn is_short(&self) -> bool {
        self.tree.entries.len() <= 4
    }

    pub fn reveal(&mut self, object: usize) {
        self.reveal = self.tree.place_of(object);
        if self.reveal.is_some_and(|place| self.tree.unfold_to(place)) {
            self.rows = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document, hovered_in_view: Option<usize>) {
        let title = ui.vertical(|ui| theme::heading(ui, "Objects")).response;
        let search = TextEdit::singleline(&mut self.search).hint_text("Search").desired_width(f32::INFINITY);
        if ui.add(search).labelled_by(title.id).changed() {
            self.rows = None;
        }
        let rows = self.rows.take().unwrap_or_else(|| self.list(document));
        ui.add_space(4.0);
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if let Some(Ok(row)) = self.reveal.take().map(|place| rows.binary_search(&place))
            && !self.in_view.contains(&row)
        {
            area = area.vertical_scroll_offset((row as f32 * ROW_HEIGHT - 0.5 * ui.available_height()).max(0.0));
        }
        (self.hovered, self.wants_framing) = (None, false);
        let mut has_folded = false;
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, range| {
            self.in_view = range.start..range.end.saturating_sub(2);
            for &place in &rows[range] {
                let (size, layout) = (vec2(ui.available_width(), ROW_HEIGHT), Layout::left_to_right(Align::Center));
                ui.push_id(place, |ui| {
                    ui.allocate_ui_with_layout(size, layout, |ui| {
                        has_folded |= self.show_fold(ui, document, place);
                        self.show_row(ui, document, place, hovered_in_view);
                    })
                });
            }
        });
        self.rows = Some(rows).filter(|_| !has_folded);
    }

    /// What is unfolded; or for a search, whatever matches.
    fn list(&self, document: &Document) -> Vec<usize> {
        let search = self.search.trim().to_lowercase();
        if search.is_empty() {
            return self.tree.unfolded();
        }
        let matches = |&place: &usize| document.name_of(self.tree.entries[place].node).to_lowercase().contains(&search);
        (0..self.tree.entries.len()).filter(matches).collect()
    }

    /// A row's indent and arrow. Returns whether that was clicked.
    fn show_fold(&mut self, ui: &mut Ui, document: &Document, place: usize) -> bool {
        if !self.is_nested || !self.search.trim().is_empty() {
            return false;
        }
        let entry = &mut self.tree.entries[place];
        ui.add_space(INDENT * entry.depth.min(DEEPEST_INDENT) as f32);
        if entry.branch.len() == 1 {
            ui.add_space(INDENT);
            return false;
        }
        let arrow = ui.allocate_response(Vec2::splat(INDENT), Sense::CLICK);
        paint_default_icon(ui, if entry.is_folded { 0.0 } else { 1.0 }, &arrow);
        let verb = if entry.is_folded { "Unfold" } else { "Fold" };
        theme::describe(&arrow, format!("{verb} {}", text::name(document.name_of(entry.node))));
        entry.is_folded ^= arrow.clicked();
        arrow.clicked()
    }

    /// A row's name and eye. A node with no mesh stands for the objects under it, and so does any eye.
    fn show_row(&mut self, ui: &mut Ui, document: &mut Document, place: usize, hovered: Option<usize>) {
        self.counted.take_if(|counted| counted.0 != document.revision);
        let (tree, revision) = (&self.tree, document.revision);
        let (_, selected, hidden) = self
            .counted
            .get_or_insert_with(|| (revision, tree.tally(document.selection()), tree.tally(document.hidden())));
        let (node, branch) = (tree.entries[place].node, tree.entries[place].branch.clone());
        let own = if document.model().nodes[node].mesh.is_some() { place..place + 1 } else { branch.clone() };
        let is_all = |tally: &Tally, places| tally.within(places) == self.objects.within(places);
        let (is_selected, is_hidden) = (is_all(selected, &own), is_all(hidden, &branch));

        let name = text::name(document.name_of(node));
        let mut caption = RichText::new(&name);
        if is_hidden || document.pose().hidden.contains(&node) {
            caption = caption.weak().italics();
        } else if hovered == Some(node) {
            caption = caption.color(theme::HOVER);
        }
        ui.spacing_mut().button_padding = vec2(if self.is_nested { 4.0 } else { 8.0 }, 0.0);
        let button = Button::selectable(is_selected, (caption, egui::Atom::grow())).truncate();
        // The scroll bar floats over the end of the row.
        let row = ui.add_sized([(ui.available_width() - 1.5 * ROW_HEIGHT).max(0.0), ROW_HEIGHT], button);
        self.hovered = row.hovered().then_some(node).or(self.hovered);
        self.wants_framing |= row.double_clicked();
        if row.clicked() {
            let combine = match Combine::of_click(ui.input(|input| input.modifiers)) {
                Combine::Toggle if !is_selected => Combine::Add,
                combine => combine,
            };
            document.select(tree.objects(document.model(), own), combine);
        }
        if eye(ui, &name, is_hidden).clicked() {
            let objects = tree.objects(document.model(), branch);
            let hidden = if is_hidden { document.hidden() - &objects } else { document.hidden() | &objects };
            document.mark_up(|markup| markup.hidden = Arc::new(hidden));
        }
    }
}

/// An eye, which is shut for what is hidden.
fn eye(ui: &mut Ui, name: &str, is_shut: bool) -> Response {
    let response = ui.allocate_response(Vec2::splat(ROW_HEIGHT), Sense::CLICK);
    theme::describe(&response, format!("{} {name}", if is_shut { "Show" } else { "Hide" }));
    let visuals = ui.visuals();
    let color = if response.hovered() { visuals.strong_text_color() } else { visuals.weak_text_color() };
    let centre = response.rect.center();
    for height in if is_shut { &[3.0][..] } else { &[4.0, -4.0] } {
        let across = (-4..=4).map(|step| step as f32 / 4.0);
        let lid = across.map(|x| centre + vec2(6.5 * x, height * (1.0 - x * x)));
        ui.painter().add(Shape::line(lid.collect(), (1.0, color)));
    }
    if !is_shut {
        ui.painter().circle_filled(centre, 2.0, color);
    }
    response
}
