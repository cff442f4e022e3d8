//! The answers to `--all`, in bounded memory.

use rayon::prelude::*;
use raypick::Hit;

use super::{Answer, Found, Output, Question};
use crate::failure::{Failure, Result};
use crate::opened::Opened;

/// The most hits in one answer.
const MOST_HITS: usize = 250_000;

/// This many questions are answered together, on every core, as long as each has only a few hits.
const TOGETHER: usize = 1024;
const FEW_HITS: usize = 256;

impl Output {
    /// Prints an answer for each item, in order. `hits` gives up with `None` past the limit that it is given.
    pub fn print_all_hits<T: Sync>(
        self,
        opened: &Opened,
        items: &[T],
        question: impl Fn(&T) -> Question + Sync,
        hits: impl Fn(&T, usize) -> Option<Vec<Hit>> + Sync,
    ) -> Result {
        let answer =
            |item: &T, limit| Some(Answer { question: question(item), found: Found::all(opened, hits(item, limit)?) });
        for items in items.chunks(TOGETHER) {
            let short: Vec<_> = items.par_iter().map(|item| (item, answer(item, FEW_HITS))).collect();
            for run in short.chunk_by(|(_, a), (_, b)| a.is_some() && b.is_some()) {
                let [(item, None)] = run else {
                    self.print_all(run.iter().flat_map(|(_, answer)| answer).collect::<Vec<_>>().into_par_iter())?;
                    continue;
                };
                let (path, asked) = (opened.path.display(), question(item));
                let refusal = format!("{path}: {asked} has more hits than the limit of {MOST_HITS} for --all");
                self.print(&answer(item, MOST_HITS).ok_or(Failure::Unusable(refusal))?)?;
            }
        }
        Ok(())
    }
}
