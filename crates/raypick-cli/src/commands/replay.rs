//! `raypick replay`.

use std::path::PathBuf;

use raypick::Hit;
use raypick::detective::{Capture, RecordedHit};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::flags::OutputFlags;
use crate::opened::Opened;
use crate::output::{Answer, Explained, Found, HitRecord, Number, Question, Tested, Tuple, VerdictRecord};

#[derive(clap::Args)]
pub struct Replay {
    /// A file saved by `raypick explain --capture`, or by a program
    capture: PathBuf,
    /// Print the verdicts too, as `explain` does
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    output: OutputFlags,
}

/// What a capture needs in order to print its hit in the terms of a model file that it does not hold.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Numbering {
    ids_are_nodes: bool,
    part: Option<usize>,
    instance: Option<usize>,
    primitive: Option<u32>,
    face: Option<u32>,
    uv: Option<[f64; 2]>,
    feature: Option<u32>,
    /// JSON has no number for a value that is not finite.
    properties: Vec<(String, Option<f64>)>,
}

impl Numbering {
    const KEY: &str = "raypick-cli numbering";

    pub fn note(capture: Capture, opened: &Opened, hit: Option<Hit>) -> Capture {
        let mut numbering = Self { ids_are_nodes: opened.node(0).is_some(), ..Self::default() };
        if let Some(record) = hit.map(|hit| HitRecord::of(opened, &hit)) {
            let HitRecord { part, instance, primitive, face, uv, feature, .. } = record;
            let properties = record.properties.iter().map(|&(name, value)| (name.to_owned(), Some(value))).collect();
            numbering = Self { part, instance, primitive, face, uv, feature, properties, ..numbering };
        }
        capture.with_note(Self::KEY, serde_json::json!(numbering).to_string())
    }
}

impl Replay {
    pub fn run(self) -> Result {
        let failure = |cause: &dyn std::fmt::Display| Failure::unusable(format!("{}: {cause}", self.capture.display()));
        let capture = Capture::open(&self.capture).map_err(|error| failure(&error))?;
        let numbering: Option<Numbering> =
            capture.note(Numbering::KEY).and_then(|note| serde_json::from_str(note).ok());
        let node = |id: Option<u64>| id.filter(|_| numbering.as_ref().is_some_and(|numbering| numbering.ids_are_nodes));
        let replay = capture.replay();
        let explanation = &replay.explanation;

        let hit = explanation.hit.map(|hit| {
            let record = HitRecord::new(&hit, capture.name(hit.object).unwrap_or_default(), node(Some(hit.id)));
            match numbering.as_ref().filter(|_| replay.agrees()) {
                Some(&Numbering { part, instance, primitive, face, uv, feature, ref properties, .. }) => {
                    let properties =
                        properties.iter().map(|(name, value)| (&name[..], value.unwrap_or(f64::NAN))).collect();
                    HitRecord { part, instance, primitive, face, uv, feature, properties, ..record }
                }
                None => record,
            }
        });
        let names: Vec<_> = hit.iter().flat_map(|hit| &hit.properties).map(|&(name, _)| name).collect();
        let at = explanation.camera.viewport().physical(explanation.pointer);
        let answer = Answer { question: Question::At(at), found: Found::Hit(hit) };
        let printed = if self.explain {
            let objects =
                explanation.findings.iter().map(|finding| VerdictRecord::of(finding, node(finding.subject.id)));
            let explained = Explained { answer, objects: objects.collect(), tested: Tested::of(explanation) };
            self.output.begin(&[Question::AT, Explained::COLUMNS], &[]).and_then(|output| output.print(&explained))
        } else {
            self.output.begin(&[Question::AT, HitRecord::COLUMNS], &names).and_then(|output| output.print(&answer))
        };
        if replay.agrees() {
            return printed;
        }
        let recorded = replay.recorded.as_ref().map_or_else(|| "nothing".to_owned(), describe);
        Err(failure(&format_args!("the answer differs from the recorded one, which was {recorded}")))
    }
}

fn describe(hit: &RecordedHit) -> String {
    let primitive = hit.primitive.map(|primitive| format!(", primitive {primitive}")).unwrap_or_default();
    let [point, normal] = [hit.point, hit.normal].map(|vector| Tuple(&vector.to_array()).to_string());
    format!("{}{primitive}, point {point}, normal {normal}, distance {}", hit.subject, Number(hit.distance))
}
