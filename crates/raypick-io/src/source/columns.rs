//! The further values of a file's rows, on their way to being a part's properties.

use std::sync::Arc;

use super::Context;
use crate::limits::PROPERTIES;
use crate::{Column, Per, Values};

/// Columns in the making. `S` tells a reader where in a row to find each one's value.
pub(crate) struct Columns<S>(Vec<(String, S, Values)>);

impl<S> Columns<S> {
    /// Those past the limit are left out, with a warning. A name that repeats gets a number.
    pub(crate) fn new(wanted: impl IntoIterator<Item = (String, S)>, context: &mut Context) -> Self {
        let (mut wanted, mut columns) = (wanted.into_iter(), Vec::<(String, S, Values)>::new());
        for (name, source) in wanted.by_ref().take(PROPERTIES) {
            let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
            let free = names.find(|name| columns.iter().all(|(taken, ..)| taken != name));
            columns.push((free.unwrap_or_default(), source, Values::default()));
        }
        if wanted.next().is_some() {
            context.warn(format!("properties past the limit of {PROPERTIES} are left out"));
        }
        Self(columns)
    }

    pub(crate) fn each(&mut self) -> impl Iterator<Item = (&S, &mut Values)> {
        self.0.iter_mut().map(|(_, source, values)| (&*source, values))
    }

    pub(crate) fn finish(self, per: Per) -> Vec<Column> {
        self.0.into_iter().map(|(name, _, values)| Column { name, per, values: Arc::new(values) }).collect()
    }
}
