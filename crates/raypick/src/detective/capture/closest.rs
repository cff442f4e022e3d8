//! Finding a recorded answer by its question, whose last bits a later raypick may compute differently.

use crate::math::Vec3;

/// How many answers are compared on each side. Only those to one and the same question lie closer together.
const NEIGHBOURS: usize = 16;

/// Answers in the order of their places along a line, so that a question is compared with few of them.
#[derive(Debug)]
pub(super) struct Closest<T>(Vec<(f64, T)>);

/// The line is askew, so that no row of a grid comes to one place on it.
fn along_line(point: Vec3) -> f64 {
    point.dot(Vec3::new(1.0, 0.754_877_666, 0.569_840_291))
}

impl<T> Closest<T> {
    pub fn new(answers: impl IntoIterator<Item = (Vec3, T)>) -> Self {
        let mut answers: Vec<_> = answers.into_iter().map(|(point, answer)| (along_line(point), answer)).collect();
        answers.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        Self(answers)
    }

    /// Among the answers placed near a point, the one with the least gap.
    pub fn find(&self, point: Vec3, gap: impl Fn(&T) -> f64) -> Option<&T> {
        let middle = self.0.partition_point(|(place, _)| *place < along_line(point));
        let around = &self.0[middle.saturating_sub(NEIGHBOURS)..self.0.len().min(middle + NEIGHBOURS)];
        around.iter().map(|(_, answer)| answer).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}
