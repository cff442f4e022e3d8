//! Heightfields: a surface that is given by a grid of heights alone.

mod diagonal;
mod edit;
mod grid;
mod holes;
mod layout;
mod pyramid;
mod traverse;

use std::fmt;
use std::sync::Arc;

pub use self::diagonal::Diagonal;
use self::edit::check_heights;
use self::grid::Grid;
use self::holes::Holes;
use self::layout::MAX_CELLS;
use self::pyramid::Pyramid;
use super::{Buffer, Detail, Geometry, LocalHit, Mesh, Primitives, TriangleHit};
use crate::bvh::MAX_COORDINATE;
use crate::error::{Result, require, require_length};
use crate::math::{Aabb, Vec3};

/// Terrain: heights on a regular grid, with two triangles to a cell. It keeps your array, and makes no list of triangles.
///
/// Columns run along x and rows along z, both from zero, and heights are along y. Front faces look up. A hit is on a
/// [triangle](TriangleHit), and has its `cell` and a `uv` that runs from 0 to 1 across the whole grid.
///
/// Clones are cheap. To edit one that is in a scene, see [`Scene::set_heights`](crate::Scene::set_heights).
///
/// ```
/// use raypick::{Heightfield, Matrix4, Ray, Scene};
///
/// let ramp = Heightfield::new([3, 2], [0.0, 1.0, 2.0, 0.0, 1.0, 2.0])?.with_spacing([10.0, 10.0])?;
/// let mut scene = Scene::new();
/// scene.insert(ramp, Matrix4::IDENTITY)?;
///
/// let hit = scene.cast(&Ray::new([15.0, 9.0, 2.5], [0.0, -1.0, 0.0])?).unwrap();
/// let on = hit.triangle().unwrap();
/// assert_eq!((hit.point.y, on.cell, on.uv), (1.5, Some([1, 0]), Some([0.75, 0.25])));
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "terrain", alias = "heightmap")]
pub struct Heightfield(Arc<Field>);

/// A grid, and the index that every edit keeps in step with it.
#[derive(Clone)]
struct Field {
    grid: Grid,
    pyramid: Pyramid,
}

impl Heightfield {
    /// `size` is the number of columns and of rows of heights, each from 2 to 32,769. The heights come row by row, and are
    /// one unit apart.
    ///
    /// A height that is NaN is missing, and so are the triangles around it. One that is infinite or beyond ±2⁶⁰ is an error.
    pub fn new(size: [u32; 2], heights: impl Into<Buffer<f32>>) -> Result<Self> {
        let (heights, fits) = (heights.into(), size.iter().all(|side| (2..=MAX_CELLS + 1).contains(side)));
        require(fits, "the heightfield's size", "is not from 2 to 32,769 heights each way", size)?;
        require_length(heights.len(), size[0] as usize * size[1] as usize, "heights")?;
        let cells = size.map(|side| side - 1);
        let grid = Grid { heights, cells, spacing: [1.0; 2], diagonal: Diagonal::default(), holes: Holes::default() };
        let pyramid = Pyramid::new(&grid);
        // The index has the lowest and the highest, which saves a second pass over them all.
        let range @ [lowest, highest] = pyramid.range();
        if lowest != f32::INFINITY || highest != f32::NEG_INFINITY {
            check_heights(&range)?;
        }
        Ok(Self(Arc::new(Field { grid, pyramid })))
    }

    /// Sets how far apart the columns are, and the rows. A height stands at `column as f32 * spacing[0]` along x, which is
    /// rounded to `f32` as a vertex of a mesh would be.
    pub fn with_spacing(mut self, spacing: [f32; 2]) -> Result<Self> {
        let what = "the heightfield's spacing";
        let is_positive = spacing.iter().all(|step| step.is_normal() && *step > 0.0);
        require(is_positive, what, "is not a positive, finite number each way", spacing)?;
        let fits = |axis: usize| f64::from(spacing[axis]) * f64::from(self.cells()[axis]) <= MAX_COORDINATE;
        require(fits(0) && fits(1), what, "makes it more than 2^60 across", spacing)?;
        Arc::make_mut(&mut self.0).grid.spacing = spacing;
        Ok(self)
    }

    /// Sets how its cells are cut into triangles. Choose the way that you draw them.
    #[must_use]
    pub fn with_diagonal(mut self, diagonal: Diagonal) -> Self {
        Arc::make_mut(&mut self.0).grid.diagonal = diagonal;
        self
    }

    /// Says of each [cell](Self::cells), row by row, whether it is a hole.
    pub fn with_holes(mut self, holes: impl AsRef<[bool]>) -> Result<Self> {
        let all = self.check_holes([0, 0], self.cells(), holes.as_ref())?;
        self.set_holes(&all, holes.as_ref());
        Ok(self)
    }

    /// The number of columns and of rows of heights.
    pub fn size(&self) -> [u32; 2] {
        self.cells().map(|cells| cells + 1)
    }

    /// The number of columns and of rows of cells, which is one fewer each way. A cell has the column and the row of its
    /// first height.
    pub fn cells(&self) -> [u32; 2] {
        self.0.grid.cells
    }

    /// The heights, row by row. A vertex's number is its place here.
    pub fn heights(&self) -> &[f32] {
        &self.0.grid.heights
    }

    /// How far apart the columns are, and the rows.
    pub fn spacing(&self) -> [f32; 2] {
        self.0.grid.spacing
    }

    /// How its cells are cut into triangles.
    pub fn diagonal(&self) -> Diagonal {
        self.0.grid.diagonal
    }

    /// Whether a cell is a hole. One outside the grid is not.
    pub fn is_hole(&self, cell: [u32; 2]) -> bool {
        cell[0] < self.cells()[0] && self.0.grid.holes.has(cell)
    }

    /// How many triangles it has, counting those of holes. The cells have two each, row by row.
    pub fn triangle_count(&self) -> usize {
        self.0.count()
    }

    /// The cell that a triangle is in.
    pub fn cell_of(&self, triangle: u32) -> Option<[u32; 2]> {
        ((triangle as usize) < self.triangle_count()).then(|| self.0.grid.cell_of(triangle))
    }

    /// A triangle's corners, in the heightfield's own space; `None` if it is missing or in a hole.
    pub fn triangle(&self, triangle: u32) -> Option<[Vec3; 3]> {
        self.cell_of(triangle)?;
        Some(self.0.grid.corners(triangle).map(Vec3::of)).filter(|corners| corners.iter().all(|at| at.is_finite()))
    }

    /// A box around it, in its own space.
    pub fn bounds(&self) -> Aabb {
        self.0.stored_bounds()
    }

    /// The bytes that its index holds, beyond your own array.
    pub fn index_memory(&self) -> usize {
        self.0.index_memory()
    }

    /// The same surface as a mesh with UVs, to draw or to save. Vertices and triangles keep their numbers, and the triangles
    /// of holes have no area. More triangles than a mesh can have are an error.
    pub fn to_mesh(&self) -> Result<Mesh> {
        super::mesh::check_corner_count(self.triangle_count().saturating_mul(3))?;
        let (grid, [columns, rows]) = (&self.0.grid, self.size());
        let vertices = || (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
        let indices = (0..self.triangle_count() as u32).flat_map(|triangle| {
            let vertices = grid.vertices(triangle);
            if grid.holes.has(grid.cell_of(triangle)) { [vertices[0]; 3] } else { vertices }
        });
        let uvs = vertices().map(|vertex| grid.uv(vertex.map(f64::from)).map(|share| share as f32));
        Mesh::new(Vec::from_iter(vertices().map(|vertex| grid.position(vertex))), Vec::from_iter(indices))?
            .with_uvs(Vec::from_iter(uvs))
    }
}

impl Heightfield {
    /// One of no cells, which stands in while another is edited.
    pub(super) fn empty() -> Self {
        let (heights, diagonal) = (Vec::new().into(), Diagonal::default());
        let grid = Grid { heights, cells: [0; 2], spacing: [1.0; 2], diagonal, holes: Holes::default() };
        Self(Arc::new(Field { pyramid: Pyramid::new(&grid), grid }))
    }

    #[inline]
    pub(super) fn primitives(&self) -> &dyn Primitives {
        &*self.0
    }

    /// The texture coordinates of a point of a triangle.
    pub(super) fn uv(&self, triangle: u32, weights: [f64; 3]) -> [f64; 2] {
        let [a, b, c] = self.0.grid.columns_and_rows(triangle).map(|vertex| vertex.map(f64::from));
        self.0.grid.uv([0, 1].map(|i| a[i] + weights[1] * (b[i] - a[i]) + weights[2] * (c[i] - a[i])))
    }

    pub(super) fn describe(&self, local: &LocalHit) -> Detail {
        let Detail::Triangle(plain) = local.plain_detail() else { return Detail::Shape };
        let (cell, uv) = (self.0.grid.cell_of(plain.index), self.uv(plain.index, plain.barycentric));
        Detail::Triangle(TriangleHit { cell: Some(cell), uv: Some(uv), ..plain })
    }
}

impl fmt::Debug for Heightfield {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Heightfield({} by {} heights)", self.size()[0], self.size()[1])
    }
}

impl From<Heightfield> for Geometry {
    fn from(heightfield: Heightfield) -> Self {
        Self::Heightfield(heightfield)
    }
}
