//! What a command is asked about: the values of a repeated flag, and then the rows of a list.

use std::path::Path;

use crate::failure::{Failure, Result};
use crate::stream::Stream;

/// Pixels, points or rays, of `N` numbers each.
pub struct Questions<'a, const N: usize> {
    given: &'a [[f64; N]],
    list: Option<Stream<N>>,
}

impl<'a, const N: usize> Questions<'a, N> {
    /// Call it before loading the model, so that a missing list is reported at once.
    pub fn open(given: &'a [[f64; N]], list: Option<&Path>) -> Result<Self> {
        Ok(Self { given, list: list.map(Stream::open).transpose()? })
    }

    /// Calls `answer` with them in order, a batch at a time.
    pub fn for_each(&self, mut answer: impl FnMut(&[[f64; N]]) -> Result) -> Result {
        self.for_each_as(|_| Ok(()), |numbers, _| answer(numbers))
    }

    /// The same, with what `make` makes of each. Those before a row that it refuses are still answered.
    pub fn for_each_as<T>(
        &self,
        make: impl Fn([f64; N]) -> raypick::Result<T>,
        mut answer: impl FnMut(&[[f64; N]], &[T]) -> Result,
    ) -> Result {
        let made: raypick::Result<Vec<_>> = self.given.iter().copied().map(&make).collect();
        answer(self.given, &made.map_err(Failure::usage)?)?;
        let Some(list) = &self.list else { return Ok(()) };
        list.for_each(|rows| {
            let (mut numbers, mut made) = (Vec::with_capacity(rows.len()), Vec::with_capacity(rows.len()));
            let outcome = rows.iter().try_for_each(|row| {
                let refuse = |error| Failure::unusable(format!("{}: line {}: {error}", list.name.display(), row.line));
                made.push(make(row.numbers).map_err(refuse)?);
                numbers.push(row.numbers);
                Ok(())
            });
            answer(&numbers, &made)?;
            outcome
        })
    }
}
