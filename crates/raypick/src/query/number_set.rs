//! A set of primitive or vertex numbers, which come in any order and leave sorted.

use crate::bvh::large_vec;

#[derive(Clone, Default)]
pub(super) struct NumberSet(Vec<u64>);

impl NumberSet {
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, number: u32) {
        let word = number as usize / 64;
        if word >= self.0.len() {
            self.grow_to(word);
        }
        self.0[word] |= 1 << (number % 64);
    }

    #[cold]
    fn grow_to(&mut self, word: usize) {
        self.0.resize(word + 1, 0);
    }

    #[inline]
    pub fn extend(&mut self, numbers: &[u32]) {
        numbers.iter().for_each(|&number| self.insert(number));
    }

    /// Adds all of another set.
    pub fn add(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }

    /// Takes out a number that it contains.
    pub fn remove(&mut self, number: u32) {
        self.0[number as usize / 64] &= !(1 << (number % 64));
    }

    /// What it shares with another set.
    pub fn common(&self, other: &Self) -> Self {
        self.0.iter().zip(&other.0).map(|(word, other)| word & other).collect()
    }

    pub fn to_vec(&self) -> Vec<u32> {
        let mut numbers = large_vec(self.len());
        self.append_to(&mut numbers, 0);
        numbers
    }

    /// Adds each of its numbers, plus `offset`, to a list.
    fn append_to(&self, numbers: &mut Vec<u32>, offset: u32) {
        for (&(mut word), first) in self.0.iter().zip((offset..=u32::MAX).step_by(64)) {
            if word == u64::MAX {
                numbers.extend(first..=first + 63);
                continue;
            }
            numbers.extend((0..word.count_ones()).map(|_| {
                let bit = word.trailing_zeros();
                word &= word - 1;
                first + bit
            }));
        }
    }
}

/// From words of 64 bits each.
impl FromIterator<u64> for NumberSet {
    fn from_iter<I: IntoIterator<Item = u64>>(words: I) -> Self {
        Self(words.into_iter().collect())
    }
}

/// Some numbers from the lowest up, each once.
pub(super) fn sorted(mut numbers: Vec<u32>) -> Vec<u32> {
    let (least, most) = numbers.iter().fold((u32::MAX, 0), |(least, most), &it| (least.min(it), most.max(it)));
    // A set costs a pass over all the numbers that it could hold, which pays unless it holds very few of them.
    if numbers.len() > 32 && numbers.len() * 256 > (most - least) as usize {
        let mut set = NumberSet(vec![0; (most - least) as usize / 64 + 1]);
        numbers.drain(..).for_each(|number| set.insert(number - least));
        set.append_to(&mut numbers, least);
        return numbers;
    }
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
