//! What the doctor found, as data and in words.

use std::fmt;

use super::Mistake;
use crate::camera::Pixel;

/// Whether anything is wrong, and whether the doctor can say what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The evidence shows no mistake.
    Healthy,
    /// Known mistakes account for the evidence.
    Explained,
    /// Something is wrong, and no known mistakes account for it.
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
    /// The causes that account for the evidence, the likeliest first. More than one is a tie.
    pub causes: Vec<Cause>,
    /// Where more evidence would best settle a tie.
    pub deciding_click: Option<Pixel>,
    /// Mistakes that would change nothing in this evidence, and so may be there too.
    pub cannot_show: Vec<Mistake>,
}

impl Diagnosis {
    /// The mistakes of the likeliest cause; none unless the outcome is [`Explained`](Outcome::Explained).
    pub fn mistakes(&self) -> &[Mistake] {
        self.causes.first().map_or(&[], |cause| &cause.mistakes)
    }

    pub(super) fn new(outcome: Outcome, symptom: String, causes: Vec<Cause>) -> Self {
        Self { outcome, symptom, causes, deciding_click: None, cannot_show: Vec::new() }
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
        const MOST_SHOWN: usize = 4;
        match (self.outcome, self.causes.as_slice()) {
            (Outcome::Healthy, _) => write!(f, "No mistake shows: {}.", self.symptom)?,
            (Outcome::Unexplained, _) => {
                write!(f, "Unexplained: {}. No known mistake accounts for that.", self.symptom)?
            }
            (Outcome::Explained, [cause]) => write!(f, "Something is wrong: {}. The cause:\n{cause}", self.symptom)?,
            (Outcome::Explained, causes) => {
                write!(f, "Something is wrong: {}. {} causes fit equally well.", self.symptom, causes.len())?;
                for (place, cause) in causes.iter().take(MOST_SHOWN).enumerate() {
                    write!(f, "\n{}:\n{cause}", if place == 0 { "The likeliest" } else { "Or" })?;
                }
                match self.deciding_click {
                    Some(Pixel::Physical([x, y]) | Pixel::Logical([x, y])) => {
                        write!(f, "\nTo settle it, add something that is drawn near physical pixel ({x:.0}, {y:.0}).")?;
                    }
                    None => {
                        write!(f, "\nNo click in this view tells them apart; move the camera, or check your rays.")?
                    }
                }
            }
        }
        if self.cannot_show.contains(&Mistake::TransformTwice) {
            write!(f, "\nA doubled transform cannot show here; to rule one out, move an object away from the origin.")?;
        }
        let others = self.cannot_show.iter().filter(|mistake| mistake.family() != Mistake::TransformTwice);
        let clauses: Vec<_> = others.map(Mistake::to_string).collect();
        if !clauses.is_empty() {
            write!(f, "\nThis evidence would be the same if {}.", clauses.join(", or if "))?;
        }
        Ok(())
    }
}
