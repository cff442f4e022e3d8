//! A set of primitive or vertex numbers, which come in any order and leave sorted.

#[derive(Clone, Default)]
pub(super) struct Bits(Vec<u64>);

impl Bits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.0.get(number as usize / 64).is_some_and(|word| word >> (number % 64) & 1 == 1)
    }

    #[inline]
    pub fn insert(&mut self, number: u32) {
        let word = number as usize / 64;
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (number % 64);
    }

    #[inline]
    pub fn extend(&mut self, numbers: &[u32]) {
        let Some(&largest) = numbers.iter().max() else { return };
        self.insert(largest);
        let words = &mut self.0[..];
        numbers.iter().for_each(|&number| words[number as usize / 64] |= 1 << (number % 64));
    }

    pub fn remove(&mut self, numbers: &[u32]) {
        for &number in numbers {
            self.0.get_mut(number as usize / 64).into_iter().for_each(|word| *word &= !(1 << (number % 64)));
        }
        self.0.truncate(self.0.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1));
    }

    pub fn to_vec(&self) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(self.0.iter().map(|word| word.count_ones() as usize).sum());
        for (&(mut word), first) in self.0.iter().zip((0..=u32::MAX).step_by(64)) {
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
        numbers
    }
}
