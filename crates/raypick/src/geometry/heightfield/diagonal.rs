//! How a cell is cut into two triangles.

/// The diagonal along which a [`Heightfield`](crate::Heightfield)'s cells are cut. The four corners of a cell seldom lie in
/// a plane, so the two cuts give different surfaces.
///
/// Below, a cell's corners are named by their column and row within it. Its first triangle is the one that has the side
/// from (0, 0) to (0, 1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Diagonal {
    /// From (0, 0) to (1, 1). The triangles are (0, 0), (0, 1), (1, 1) and (0, 0), (1, 1), (1, 0).
    #[default]
    Main,
    /// From (1, 0) to (0, 1). The triangles are (0, 0), (0, 1), (1, 0) and (1, 0), (0, 1), (1, 1).
    Anti,
    /// Like a chessboard: `Main` where a cell's column plus its row is even, and `Anti` elsewhere.
    AlternatingMain,
    /// The other chessboard, which starts with `Anti`.
    AlternatingAnti,
}

/// The column and the row of each corner of a triangle, counter-clockwise from above.
pub(super) type CornerSteps = [[u32; 2]; 3];

impl Diagonal {
    pub(super) const ALL: [Self; 4] = [Self::Main, Self::Anti, Self::AlternatingMain, Self::AlternatingAnti];

    /// The corners of a cell's first or second triangle, counted from the cell's own first.
    #[inline]
    pub(super) const fn corners(self, [column, row]: [u32; 2], half: u32) -> CornerSteps {
        const HALVES: [[CornerSteps; 2]; 2] = [
            [[[0, 0], [0, 1], [1, 1]], [[0, 0], [1, 1], [1, 0]]],
            [[[0, 0], [0, 1], [1, 0]], [[1, 0], [0, 1], [1, 1]]],
        ];
        let is_anti = match self {
            Self::Main => false,
            Self::Anti => true,
            Self::AlternatingMain => (column + row) % 2 == 1,
            Self::AlternatingAnti => (column + row) % 2 == 0,
        };
        HALVES[is_anti as usize][half as usize % 2]
    }
}
