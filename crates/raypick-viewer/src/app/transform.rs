//! The selection's position, rotation and scale, as numbers that can be typed.

use egui::{Grid, Key, TextEdit, Ui};
use glam::{DMat3, DMat4, DVec3, EulerRot};

use super::theme;
use crate::document::Document;
use crate::math::{dmat4, vec3};

/// About x, then y and then z, each an axis of the world.
const ORDER: EulerRot = EulerRot::XYZEx;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Position,
    Rotation,
    Scale,
}

#[derive(Default)]
pub struct TransformFields {
    /// What is being typed, and for which node.
    draft: Option<(usize, Field, String)>,
    error: Option<&'static str>,
}

/// A transform in the world. Any shear is left out, and an edit keeps it.
struct Parts {
    position: DVec3,
    rotation: DMat3,
    scale: DVec3,
}

impl TransformFields {
    /// Shows the transform of the first selected object. The rest of the selection follows an edit, as it does the gizmo.
    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        let Some(&first) = document.selection().first() else { return *self = Self::default() };
        let model = document.model();
        // A skinned object is moved by its skeleton.
        let node = model.nodes[first].skin.and_then(|skin| model.skins[skin].joints.first().copied()).unwrap_or(first);
        let parts = Parts::of(dmat4(document.pose().world_from_node[node]));
        Grid::new("transform").num_columns(2).min_col_width(58.0).show(ui, |ui| {
            for (field, name) in [(Field::Position, "Position"), (Field::Rotation, "Rotation"), (Field::Scale, "Scale")]
            {
                let shown = theme::vector(vec3(parts.get(field)));
                let draft = self.draft.take_if(|draft| draft.1 == field).filter(|draft| draft.0 == node);
                let was_edited = draft.is_some();
                let mut text = draft.map_or_else(|| shown.clone(), |draft| draft.2);
                let label = ui.weak(name);
                let response =
                    ui.add(TextEdit::singleline(&mut text).desired_width(f32::INFINITY)).labelled_by(label.id);
                ui.end_row();
                if response.has_focus() {
                    self.draft = Some((node, field, text));
                } else if was_edited && !document.layout().is_holding() {
                    let is_dropped = text == shown || ui.input(|input| input.key_pressed(Key::Escape));
                    let change = (!is_dropped).then(|| parts.change(field, &shown, &text));
                    self.error = change.and_then(|change| change.map(|change| document.move_selection(change)).err());
                }
            }
        });
        self.error.iter().for_each(|&error| drop(ui.colored_label(ui.visuals().error_fg_color, error)));
    }
}

impl Parts {
    fn of(matrix: DMat4) -> Self {
        let axes = DMat3::from_mat4(matrix);
        let mirror = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
        let x = (axes.x_axis * mirror).normalize_or(DVec3::X);
        let y = axes.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let rotation = DMat3::from_cols(x, y, x.cross(y));
        let scale = DVec3::from([0, 1, 2].map(|axis| axes.col(axis).dot(rotation.col(axis))));
        Self { position: matrix.w_axis.truncate(), rotation, scale }
    }

    fn get(&self, field: Field) -> DVec3 {
        match field {
            Field::Position => self.position,
            Field::Rotation => DVec3::from(self.rotation.to_euler(ORDER)).map(f64::to_degrees),
            Field::Scale => self.scale,
        }
    }

    /// The change in the world that gives a field the typed numbers. One that is still as it was shown keeps the digits
    /// that were not.
    fn change(&self, field: Field, shown: &str, typed: &str) -> Result<DMat4, &'static str> {
        let typed = match numbers(typed).as_deref() {
            Some(&[x, y, z]) => [x, y, z],
            Some(&[all]) if field == Field::Scale => [all; 3],
            _ => return Err("Type three numbers, such as 1.5, 0, -2."),
        };
        let (old, shown) = (self.get(field), numbers(shown).unwrap_or_default());
        let new = DVec3::from([0, 1, 2].map(|at| if shown.get(at) == Some(&typed[at]) { old[at] } else { typed[at] }));
        let linear = match field {
            Field::Position => return Ok(DMat4::from_translation(new - old)),
            Field::Rotation => {
                let [x, y, z] = new.to_array().map(f64::to_radians);
                DMat3::from_euler(ORDER, x, y, z)
            }
            Field::Scale if (new / old).to_array().iter().all(|factor| factor.is_normal()) => {
                self.rotation * DMat3::from_diagonal(new / old)
            }
            Field::Scale => return Err("A scale cannot be changed to zero, or from it."),
        } * self.rotation.transpose();
        Ok(DMat4::from_mat3_translation(linear, self.position - linear * self.position))
    }
}

/// Finite numbers, with commas or spaces between them and any brackets around them.
fn numbers(text: &str) -> Option<Vec<f64>> {
    let words = text.split(|letter: char| letter.is_whitespace() || ",;()[]°".contains(letter));
    let number = |word: &str| word.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite());
    words.filter(|word| !word.is_empty()).map(number).collect()
}
