//! Verdicts in plain words.

use std::fmt::{self, Display, Formatter};

use super::{Explanation, Filter, Finding, NearMiss, SplatLayer, Subject, TieRule, Verdict};
use crate::detective::plumbing::printable;
use crate::geometry::{CustomHit, Detail, Splats};
use crate::query::Hit;

/// A number with three significant digits, however large or small the scene is.
pub(super) struct Rounded(pub f64);

impl Display for Rounded {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rounded: f64 = format!("{:.2e}", self.0).parse().unwrap_or(self.0);
        match rounded.abs() {
            0.0 => f.write_str("0"),
            1e-4..1e3 => write!(f, "{rounded}"),
            1e3..1e9 => write!(f, "{:.0}", self.0),
            _ => write!(f, "{rounded:e}"),
        }
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.name, self.id) {
            (Some(name), _) if !name.is_empty() => f.write_str(&printable(name)),
            (_, Some(id)) => write!(f, "object {id}"),
            (_, None) => f.write_str("the object"),
        }
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_verdict(f)?;
        f.write_str(if self.inside_out { "; this mesh is wound inside out" } else { "" })
    }
}

impl Finding {
    fn write_verdict(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let it = &self.subject;
        match &self.verdict {
            Verdict::Picked => {
                write!(f, "picked {it}")?;
                self.hit.as_ref().map_or(Ok(()), |hit| write_place(f, hit, &self.splats))
            }
            Verdict::Occluded { by, gap } if *gap > 0.0 => {
                write!(f, "{it} is hidden behind {by}, {} nearer", Rounded(*gap))
            }
            Verdict::Occluded { by, .. } => write!(f, "{it} is hidden behind {by}, which is drawn on top"),
            Verdict::LostTie { to, rule } => match rule {
                TieRule::Priority => write!(f, "{it} is as near as {to}, which has the higher priority"),
                TieRule::InsertedFirst => write!(f, "{it} is as near as {to}, which was inserted first"),
                TieRule::NearerOnScreen => write!(f, "{it} is within reach, but {to} is nearer to the pointer"),
                TieRule::LineOrPoint => write!(f, "{it} is within reach, but a line or point of {to} comes first"),
                TieRule::Thin => write!(f, "{it} is within reach, but {to} is thin and comes first"),
                TieRule::FrontFace => write!(f, "{it} has a front face at the same distance, which comes first"),
                TieRule::LowerPrimitive => {
                    write!(f, "{it} has a lower primitive at the same distance, which comes first")
                }
            },
            Verdict::Missed(miss) => write_miss(f, it, miss),
            Verdict::BackFace if self.hit.is_some_and(|hit| hit.front_face) => {
                write!(f, "{it} shows a front face here, and only its back faces are drawn")
            }
            Verdict::BackFace => write!(f, "{it} shows a back face here, which is culled"),
            Verdict::NearClipped { gap } => write!(f, "{it} is clipped, {} before the near plane", Rounded(*gap)),
            Verdict::FarClipped { gap } => write!(f, "{it} is clipped, {} beyond the far plane", Rounded(*gap)),
            Verdict::SectionClipped { gap, .. } => {
                write!(f, "{it} is cut away here, {} past a section plane", Rounded(*gap))
            }
            Verdict::BehindCamera => write!(f, "{it} is behind the camera"),
            Verdict::CutOut { alpha, .. } if *alpha == 0.0 => write!(f, "{it} is cut out here: its alpha is 0"),
            Verdict::CutOut { alpha, cutoff } => {
                write!(f, "{it} is cut out here: its alpha of {} is below {}", Rounded(*alpha), Rounded(*cutoff))
            }
            Verdict::Hidden => write!(f, "{it} is set to hidden"),
            Verdict::Filtered { by } => match by {
                Filter::Layer => write!(f, "{it} is on none of the query's layers"),
                Filter::Exclusion => write!(f, "{it} is excluded from the query"),
                Filter::Callback => write!(f, "{it} was rejected by the query's filter"),
                Filter::Range => write!(f, "{it} is outside the query's range of distances"),
                Filter::Blocker => write!(f, "{it} is a blocker: it hides what is behind it, and is never picked"),
            },
            Verdict::BlockedByUi { by } => write!(f, "{it} is blocked by {}, which holds the pointer", printable(by)),
            Verdict::NoGeometry => match (it.handle, it.id) {
                (None, Some(id)) => write!(f, "nothing in the scene has id {id}"),
                (_, None) => write!(f, "{it} is no longer in the scene"),
                _ => write!(f, "{it} has nothing to hit: it is empty, or scaled to nothing"),
            },
            Verdict::OutsideViewport => write!(f, "{it} is out of reach: the pointer is outside the viewport"),
            Verdict::Faint { opacity } => {
                let (splats, opacity) = (counted(self.splats.len(), "splat", "splats"), Rounded(*opacity));
                write!(f, "{it} is too faint here: an opacity of {opacity} from {splats} is below {}", Splats::OPAQUE)
            }
        }
    }
}

fn write_place(f: &mut Formatter<'_>, hit: &Hit, splats: &[SplatLayer]) -> fmt::Result {
    write!(f, ", {} away", Rounded(hit.distance))?;
    let side = if hit.front_face { "" } else { "the back of " };
    match hit.detail {
        Detail::Triangle(triangle) => {
            write!(f, ", on {side}triangle {}", triangle.index)?;
            triangle.cell.map_or(Ok(()), |[column, row]| write!(f, " of cell ({column}, {row})"))
        }
        Detail::Custom(CustomHit { primitive: Some(number), .. }) => write!(f, ", on {side}primitive {number}"),
        Detail::Splat(splat) => {
            write!(f, ", on splat {}", splat.index)?;
            write_opacity(f, if hit.pixels == 0.0 { splats } else { &[] })
        }
        Detail::Cap(_) => write!(f, ", on {side}a section's cap"),
        _ if !hit.front_face => f.write_str(", from behind"),
        _ => Ok(()),
    }
}

fn write_opacity(f: &mut Formatter<'_>, splats: &[SplatLayer]) -> fmt::Result {
    match splats {
        [] => Ok(()),
        [only] => write!(f, ", whose opacity is {} there", Rounded(only.alpha)),
        [.., before, last] => {
            let (nearer, after) =
                (counted(splats.len() - 1, "nearer splat", "nearer splats"), Rounded(last.accumulated));
            write!(f, ", which takes the opacity of {nearer} from {} to {after}", Rounded(before.accumulated))
        }
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn write_miss(f: &mut Formatter<'_>, it: &Subject, miss: &NearMiss) -> fmt::Result {
    if miss.to_box && miss.pixels == 0.0 {
        return write!(f, "missed {it}, though the pointer is over its box");
    }
    write!(f, "missed {it} by {}{} px", if miss.to_box { "at least " } else { "" }, Rounded(miss.pixels))?;
    match miss.triangle.zip(miss.primitive) {
        Some((triangle, index)) => write!(f, ", past edge {} of triangle {index}", triangle.edge),
        None => Ok(()),
    }
}

impl Explanation {
    /// The one sentence that says most: the first finding, unless the pointer never reached the scene.
    pub fn summary(&self) -> String {
        self.obstacle()
            .or_else(|| self.findings.first().map(Finding::to_string))
            .unwrap_or_else(|| "the scene is empty".to_owned())
    }

    /// How much the pick tested, such as "tested 24 boxes and 12 primitives".
    pub fn work_done(&self) -> String {
        let boxes = counted(self.boxes_tested, "box", "boxes");
        format!("tested {boxes} and {}", counted(self.primitives_tested, "primitive", "primitives"))
    }

    /// Why the pointer never reached the scene.
    fn obstacle(&self) -> Option<String> {
        let viewport = self.camera.viewport();
        let ([left, top], [width, height]) = (viewport.corner(), viewport.size());
        let [x, y, left, top, right, bottom] = {
            let [x, y] = viewport.physical(self.pointer);
            [x, y, left, top, left + width, top + height].map(|value| (value * 10.0).round() / 10.0)
        };
        match &self.held_by {
            Some(ui) => Some(format!("blocked by {}", printable(ui))),
            None => (!viewport.contains(self.pointer)).then(|| {
                format!(
                    "the pointer, at ({x}, {y}), is outside the viewport, \
                     which runs from ({left}, {top}) to ({right}, {bottom}) in physical pixels"
                )
            }),
        }
    }
}

/// A line for each finding, and then the work done.
impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.findings.is_empty() || self.obstacle().is_some() {
            writeln!(f, "{}", self.summary())?;
        }
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        f.write_str(&self.work_done())
    }
}
