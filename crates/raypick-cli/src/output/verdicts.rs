//! What `explain` prints for one pointer.

use std::fmt;

use raypick::detective::{Explanation, Finding, SplatLayer, TieRule, Verdict};
use raypick_io::Cell;
use serde::Serialize;

use super::{Answer, Record};

#[derive(Serialize)]
pub struct Explained<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub objects: Vec<VerdictRecord>,
    pub tested: Tested,
}

#[derive(Serialize)]
pub struct Tested {
    boxes: usize,
    primitives: usize,
    #[serde(skip)]
    sentence: String,
}

/// The verdict on one of the file's objects.
#[derive(Default, Serialize)]
pub struct VerdictRecord {
    id: Option<u64>,
    object: Option<String>,
    node: Option<u64>,
    verdict: &'static str,
    #[serde(flatten)]
    figures: serde_json::Map<String, serde_json::Value>,
    sentence: String,
}

impl Tested {
    pub fn of(explanation: &Explanation) -> Self {
        Self {
            boxes: explanation.boxes_tested,
            primitives: explanation.primitives_tested,
            sentence: explanation.work_done(),
        }
    }
}

impl VerdictRecord {
    pub fn of(finding: &Finding, node: Option<u64>) -> Self {
        let mut figures = serde_json::Map::new();
        let mut add = |name: &str, value: serde_json::Value| _ = figures.insert(name.to_owned(), value);
        if let Some(rival) = finding.verdict.rival() {
            add("by", rival.name.clone().into());
            add("by_id", rival.id.into());
        }
        match finding.verdict {
            Verdict::Occluded { gap, .. }
            | Verdict::NearClipped { gap }
            | Verdict::FarClipped { gap }
            | Verdict::SectionClipped { gap, .. } => add("gap", gap.into()),
            Verdict::LostTie { rule, .. } => add("rule", rule_name(rule).into()),
            Verdict::Missed(miss) => {
                add("pixels", miss.pixels.into());
                add("point", miss.point.to_array().to_vec().into());
                add("primitive", miss.primitive.into());
                miss.triangle.into_iter().for_each(|triangle| add("edge", triangle.edge.into()));
            }
            Verdict::CutOut { alpha, cutoff } => {
                add("alpha", alpha.into());
                add("cutoff", cutoff.into());
            }
            Verdict::Faint { opacity } => add("opacity", opacity.into()),
            Verdict::Filtered { by } => add("by", by.name().into()),
            _ => {}
        }
        if let Some(hit) = finding.hit {
            add("point", hit.point.to_array().to_vec().into());
            add("distance", hit.distance.into());
        }
        if !finding.splats.is_empty() {
            add("splats", finding.splats.iter().map(splat_record).collect());
        }
        if finding.inside_out {
            add("inside_out", true.into());
        }
        let (id, object) = (finding.subject.id, finding.subject.name.clone());
        Self { id, object, node, verdict: finding.verdict.name(), figures, sentence: finding.to_string() }
    }

    pub fn with_sentence(self, sentence: String) -> Self {
        Self { sentence, ..self }
    }

    /// For something that was asked about, and that the scene does not hold.
    pub fn absent(id: Option<u64>, object: &str, node: Option<u64>, sentence: String) -> Self {
        Self {
            id,
            object: Some(object.to_owned()),
            node,
            verdict: Verdict::NoGeometry.name(),
            sentence,
            ..Self::default()
        }
    }
}

fn splat_record(&SplatLayer { id, index, distance, alpha, accumulated, .. }: &SplatLayer) -> serde_json::Value {
    serde_json::json!({"id": id, "primitive": index, "distance": distance, "alpha": alpha, "accumulated": accumulated})
}

fn rule_name(rule: TieRule) -> &'static str {
    match rule {
        TieRule::Priority => "priority",
        TieRule::NearerOnScreen => "nearer_on_screen",
        TieRule::LineOrPoint => "line_or_point",
        TieRule::Thin => "thin",
        TieRule::FrontFace => "front_face",
        _ => "order",
    }
}

impl Explained<'_> {
    /// The columns of a table, after those of the pixel.
    pub const COLUMNS: &'static str = "id,object,node,verdict,sentence,x,y,z,distance,by,by_id,rule,gap,pixels";
}

impl Record for Explained<'_> {
    /// One for each verdict, or else one with the pixel alone.
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let rows = self.objects.iter().map(|VerdictRecord { id, object, node, verdict, figures, sentence }| {
            let mut row = self.answer.question.cells();
            row.extend([
                (*id).into(),
                object.as_deref().into(),
                (*node).into(),
                (*verdict).into(),
                sentence[..].into(),
            ]);
            let point = [0, 1, 2].map(|axis| figures.get("point").and_then(|point| point.get(axis)));
            let rest = ["distance", "by", "by_id", "rule", "gap", "pixels"].map(|name| figures.get(name));
            row.extend(point.into_iter().chain(rest).map(|figure| {
                figure.map_or(Cell::Empty, |figure| figure.as_str().map_or_else(|| figure.as_f64().into(), Cell::from))
            }));
            row
        });
        rows.chain(self.objects.is_empty().then(|| self.answer.question.cells()))
    }
}

impl fmt::Display for Explained<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.answer)?;
        self.objects.iter().try_for_each(|object| writeln!(out, "  {}", object.sentence))?;
        write!(out, "  {}", self.tested.sentence)
    }
}
