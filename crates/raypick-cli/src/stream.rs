//! Answering a list of any length, in order, in bounded memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};

use raypick_io::{List, Row};

use crate::failure::{Failure, Result};
use crate::output::{Progress, warn};

/// How many batches may wait to be answered. Each is at most a buffer's worth of lines.
const WAITING_BATCHES: usize = 16;

/// How many waiting rows are answered together: enough to keep every core busy.
const ROUND: usize = 1 << 14;

/// A list that a thread of its own reads, ahead of the answers.
pub struct Stream<const N: usize> {
    pub name: PathBuf,
    length: Option<u64>,
    batches: Receiver<Batch<N>>,
}

struct Batch<const N: usize> {
    rows: std::result::Result<Vec<Row<N>>, raypick_io::Error>,
    warnings: Vec<String>,
    offset: u64,
}

impl<const N: usize> Stream<N> {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, length, reader): (PathBuf, _, Box<dyn Read + Send>) = if path == "-" {
            ("standard input".into(), None, Box::new(io::stdin()))
        } else {
            let file = File::open(path).map_err(|error| Failure::unusable(format!("{}: {error}", path.display())))?;
            let length = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
            (path.to_owned(), length, Box::new(file))
        };
        let (sender, batches) = mpsc::sync_channel(WAITING_BATCHES);
        let list_name = name.clone();
        // Never joined: it may be waiting for input that nobody will send.
        std::thread::spawn(move || {
            let mut list = List::new(list_name, reader);
            loop {
                let rows = list.next_batch();
                let is_last = !rows.as_ref().is_ok_and(|rows| !rows.is_empty());
                let batch = Batch { rows, warnings: list.take_warnings(), offset: list.offset() };
                if sender.send(batch).is_err() || is_last {
                    break;
                }
            }
        });
        Ok(Self { name, length, batches })
    }

    /// Calls `answer` with the rows as they come. Those before a bad row are answered before it is reported.
    pub fn for_each(&self, mut answer: impl FnMut(&[Row<N>]) -> Result) -> Result {
        let progress = Progress::of_answering(&self.name, self.length);
        let mut is_empty = true;
        while let Ok(first) = self.batches.recv() {
            let (mut round, mut outcome) = (Vec::new(), Ok(()));
            for Batch { rows, warnings, offset } in std::iter::once(first).chain(self.batches.try_iter()) {
                warnings.iter().for_each(|warning| progress.aside(|| warn(warning)));
                progress.set_position(offset);
                outcome = rows.map(|rows| round.extend(rows));
                if round.len() >= ROUND {
                    break;
                }
            }
            answer(&round)?;
            outcome?;
            is_empty &= round.is_empty();
        }
        if is_empty {
            warn(&format!("{}: the list has no rows", self.name.display()));
        }
        Ok(())
    }
}
