//! The further values that a file gives its points or faces, such as a scan's intensity.

use std::sync::Arc;

/// One named value for each vertex or face of a [`Part`](super::Part).
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The file's name for it. No two columns of one kind in a part have the same.
    pub name: String,
    /// What it has a value for.
    pub per: Per,
    /// The values, which need not be finite.
    pub values: Arc<Values>,
}

/// What a [`Column`] has a value for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Per {
    /// Each of the part's positions.
    Vertex,
    /// Each polygon of the part's object, as [`Location::face`](crate::Location::face) numbers them.
    Face,
}

/// Numbers, kept in the narrowest type that holds them all exactly.
///
/// ```
/// let values: raypick_io::Values = [2.0, 6.0, 0.1].into_iter().collect();
/// assert_eq!((values.get(2), values.range()), (Some(0.1), Some([0.1, 6.0])));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Stored);

#[derive(Clone, Debug, PartialEq)]
enum Stored {
    U8(Vec<u8>),
    U16(Vec<u16>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

impl Default for Stored {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

impl Values {
    /// How many there are.
    pub fn len(&self) -> usize {
        match &self.0 {
            Stored::U8(list) => list.len(),
            Stored::U16(list) => list.len(),
            Stored::F32(list) => list.len(),
            Stored::F64(list) => list.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One of them; `None` past the end.
    #[inline]
    pub fn get(&self, index: usize) -> Option<f64> {
        match &self.0 {
            Stored::U8(list) => list.get(index).copied().map(f64::from),
            Stored::U16(list) => list.get(index).copied().map(f64::from),
            Stored::F32(list) => list.get(index).copied().map(f64::from),
            Stored::F64(list) => list.get(index).copied(),
        }
    }

    /// All of them, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        (0..self.len()).map(|index| self.get(index).unwrap_or_default())
    }

    /// The lowest and the highest of those that are finite. It visits them all.
    pub fn range(&self) -> Option<[f64; 2]> {
        let finite = self.iter().filter(|value| value.is_finite());
        finite.map(|value| [value; 2]).reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
    }

    /// Adds one, and moves to a wider type if it needs that.
    #[inline]
    pub(crate) fn push(&mut self, value: f64) {
        match &mut self.0 {
            Stored::U8(list) if f64::from(value as u8) == value => list.push(value as u8),
            Stored::U16(list) if f64::from(value as u16) == value => list.push(value as u16),
            Stored::F32(list) if f64::from(value as f32) == value || value.is_nan() => list.push(value as f32),
            Stored::F64(list) => list.push(value),
            _ => self.widen_for(value),
        }
    }

    #[cold]
    fn widen_for(&mut self, value: f64) {
        self.0 = match self.0 {
            Stored::U8(_) => Stored::U16(self.iter().map(|value| value as u16).collect()),
            Stored::U16(_) => Stored::F32(self.iter().map(|value| value as f32).collect()),
            _ => Stored::F64(self.iter().collect()),
        };
        self.push(value);
    }
}

impl FromIterator<f64> for Values {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        let mut values = Self::default();
        values.extend(numbers);
        values
    }
}

impl Extend<f64> for Values {
    fn extend<I: IntoIterator<Item = f64>>(&mut self, numbers: I) {
        let numbers = &mut numbers.into_iter();
        while let Some(wider) = match &mut self.0 {
            Stored::U8(list) => fill(list, numbers, |value| value as u8),
            Stored::U16(list) => fill(list, numbers, |value| value as u16),
            Stored::F32(list) => fill(list, numbers, |value| value as f32),
            Stored::F64(list) => fill(list, numbers, |value| value),
        } {
            self.push(wider);
        }
    }
}

/// Adds numbers up to the first that does not come back the same from the list's type, and gives that one.
#[inline]
fn fill<T: Copy + Into<f64>>(
    list: &mut Vec<T>,
    numbers: &mut impl Iterator<Item = f64>,
    narrowed: impl Fn(f64) -> T,
) -> Option<f64> {
    numbers.find(|&value| {
        let stored = narrowed(value);
        let fits = stored.into() == value;
        if fits {
            list.push(stored);
        }
        !fits
    })
}
