//! What the doctor found, as data and in words.

use std::fmt;

use super::{Measured, Mistake};
use crate::camera::Pixel;

/// Whether anything is wrong, and whether the doctor can say what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The evidence shows no mistake.
    Healthy,
    /// Known mistakes account for the evidence.
    Explained,
    /// Something is wrong, and no known mistakes account for it, or the evidence is too little to say which.
    Unexplained,
}

/// Mistakes that together account for the evidence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// The mistakes, the commonest first.
    pub mistakes: Vec<Mistake>,
    /// For each, where it is or how large; may be empty.
    pub details: Vec<String>,
    /// The error that is left once they are allowed for, in physical pixels.
    pub error: f64,
}

/// The doctor's answer. It prints as a few plain sentences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// The answer in a word.
    pub outcome: Outcome,
    /// How the evidence differs from a right picker's, as a clause.
    pub symptom: String,
    /// The same in full, whether or not there is a cause for it.
    pub measured: Measured,
    /// The causes that account for the evidence, the likeliest first. More than one is a tie between look-alikes, which
    /// each mistake's [`check`](Mistake::check) tells apart.
    pub causes: Vec<Cause>,
    /// Whether no cause is named because too many could fit so little evidence.
    pub too_little_evidence: bool,
    /// Where more evidence would best settle a tie.
    pub deciding_click: Option<Pixel>,
    /// Mistakes that would change nothing in this evidence, and so may be there too.
    pub cannot_show: Vec<Mistake>,
    /// Whether the evidence has objects, and none has a transform.
    pub(super) all_at_origin: bool,
}

impl Diagnosis {
    /// The mistakes of the likeliest cause; none unless the outcome is [`Explained`](Outcome::Explained).
    /// If there are other [`causes`](Self::causes), this is only the first to check.
    pub fn mistakes(&self) -> &[Mistake] {
        self.causes.first().map_or(&[], |cause| &cause.mistakes)
    }

    pub(super) fn new(outcome: Outcome, symptom: String, causes: Vec<Cause>) -> Self {
        Self {
            outcome,
            symptom,
            measured: Measured::default(),
            causes,
            too_little_evidence: false,
            deciding_click: None,
            cannot_show: Vec::new(),
            all_at_origin: false,
        }
    }

    pub(super) fn unexplained(symptom: String) -> Self {
        Self::new(Outcome::Unexplained, symptom, Vec::new())
    }
}

impl Cause {
    pub(super) fn new(mut found: Vec<(Mistake, String)>, error: f64) -> Self {
        found.sort();
        let (mistakes, details) = found.into_iter().unzip();
        Self { mistakes, details, error }
    }

    /// The same, with one more mistake.
    pub(super) fn with(&self, mistake: Mistake) -> Self {
        let found = self.mistakes.iter().copied().zip(self.details.iter().cloned());
        Self::new(found.chain([(mistake, String::new())]).collect(), self.error)
    }
}

/// One line for each mistake, with what to change.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, (mistake, detail)) in self.mistakes.iter().zip(&self.details).enumerate() {
            let detail = if detail.is_empty() { String::new() } else { format!(" ({detail})") };
            write!(f, "{}- {mistake}{detail}. {}", if place == 0 { "" } else { "\n" }, mistake.advice())?;
        }
        Ok(())
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opening = match self.outcome {
            Outcome::Healthy => "No mistake shows",
            Outcome::Explained => "Something is wrong",
            Outcome::Unexplained => "Unexplained",
        };
        write!(f, "{opening}: {}.", self.symptom)?;
        if !self.measured.findings.is_empty() {
            write!(f, "\n{}", self.measured)?;
        }
        match self.causes.as_slice() {
            [] if self.too_little_evidence => write!(f, "\nThis is too little evidence to name a cause.")?,
            [] if self.outcome == Outcome::Unexplained => write!(f, "\nNo known cause accounts for that.")?,
            [] => {}
            [cause] => write!(f, "\nOne known cause fits:\n{cause}")?,
            causes => write_look_alikes(f, causes)?,
        }
        if let Some(Pixel::Physical([x, y]) | Pixel::Logical([x, y])) = self.deciding_click {
            write!(f, "\nTo narrow it down, add something that is drawn near physical pixel ({x:.0}, {y:.0}).")?;
        }
        if self.all_at_origin && self.cannot_show.contains(&Mistake::TransformTwice) {
            write!(f, "\nA doubled transform cannot show here; to rule one out, move an object away from the origin.")?;
        }
        let is_covered = |mistake: &Mistake| self.all_at_origin && mistake.family() == Mistake::TransformTwice;
        let clauses: Vec<_> = self.cannot_show.iter().filter(|it| !is_covered(it)).map(Mistake::to_string).collect();
        if !clauses.is_empty() {
            write!(f, "\nThis evidence would be the same if {}.", clauses.join(", or if "))?;
        }
        Ok(())
    }
}

/// Writes the first few causes in full and names the rest, each with the checks for the mistakes that set it apart.
fn write_look_alikes(f: &mut fmt::Formatter<'_>, causes: &[Cause]) -> fmt::Result {
    const MOST_SHOWN: usize = 6;
    write!(f, "\n{} known causes look alike here, as would any other mistake with this effect.", causes.len())?;
    let is_shared = |mistake: &Mistake| causes.iter().all(|cause| cause.mistakes.contains(mistake));
    for (place, cause) in causes.iter().enumerate() {
        if place < MOST_SHOWN {
            write!(f, "\n{}:\n{cause}", if place == 0 { "Either" } else { "Or" })?;
        } else {
            write!(f, "\nOr {}.", Vec::from_iter(cause.mistakes.iter().map(Mistake::to_string)).join(", and "))?;
        }
        let has_its_own = !cause.mistakes.iter().all(is_shared);
        for mistake in cause.mistakes.iter().filter(|mistake| !has_its_own || !is_shared(mistake)) {
            write!(f, "\n  To tell: {}", mistake.check())?;
        }
    }
    Ok(())
}
