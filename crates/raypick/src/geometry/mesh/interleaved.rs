//! A mesh from a vertex buffer as a GPU takes it, with each vertex's values side by side.

use super::Mesh;
use crate::error::{Result, require};
use crate::geometry::Indices;

/// Where the values of a vertex lie in an interleaved buffer. All is in bytes, as in a graphics API, and each value is an
/// `f32`. Whatever else a vertex holds is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct VertexLayout {
    /// From the start of one vertex to the start of the next.
    pub stride: usize,
    /// From the start of a vertex to the three values of its position.
    pub position: usize,
    /// To the three of its normal.
    pub normal: Option<usize>,
    /// To the two of its texture coordinates.
    pub uv: Option<usize>,
}

impl VertexLayout {
    /// Vertices of `stride` bytes, with their position at the start.
    pub const fn new(stride: usize) -> Self {
        Self { stride, position: 0, normal: None, uv: None }
    }

    /// Sets [`position`](Self::position).
    #[must_use]
    pub const fn with_position(self, offset: usize) -> Self {
        Self { position: offset, ..self }
    }

    /// Sets [`normal`](Self::normal).
    #[must_use]
    pub const fn with_normal(self, offset: usize) -> Self {
        Self { normal: Some(offset), ..self }
    }

    /// Sets [`uv`](Self::uv).
    #[must_use]
    pub const fn with_uv(self, offset: usize) -> Self {
        Self { uv: Some(offset), ..self }
    }

    /// How many vertices a buffer of so many bytes holds. The last may stop after its last value.
    fn vertex_count(&self, bytes: usize) -> Result<usize> {
        let sizes = [(Some(self.position), 12), (self.normal, 12), (self.uv, 8)];
        let used =
            sizes.into_iter().filter_map(|(offset, size)| Some(offset?.saturating_add(size))).fold(0, usize::max);
        require(used <= self.stride, "the vertex layout", "reaches past its stride, which is in bytes", self)?;
        let rest = bytes % self.stride;
        require(rest == 0 || rest >= used, "the vertex buffer's size in bytes", "ends within a vertex", (bytes, self))?;
        Ok(bytes.div_ceil(self.stride))
    }
}

impl Mesh {
    /// A triangle list from interleaved vertices, with their normals and UVs. It copies them out. The layout's stride and
    /// offsets are in bytes, and must be multiples of 4.
    ///
    /// ```
    /// use raypick::{Indices, Mesh, VertexLayout};
    ///
    /// let vertices = [[0.0, 0.0, 0.0, 0.0, 1.0], [4.0, 0.0, 0.0, 1.0, 1.0], [0.0, 4.0, 0.0, 0.0, 0.0]];
    /// let mesh = Mesh::interleaved(vertices.as_flattened(), VertexLayout::new(20).with_uv(12), Indices::None)?;
    /// assert_eq!(mesh.uvs().unwrap()[1], [1.0, 1.0]);
    /// # Ok::<(), raypick::Error>(())
    /// ```
    #[doc(alias = "strided")]
    pub fn interleaved(vertices: &[f32], layout: VertexLayout, indices: impl Into<Indices>) -> Result<Self> {
        let VertexLayout { stride, position, normal, uv } = layout;
        let is_aligned = [stride, position].into_iter().chain(normal).chain(uv).all(|bytes| bytes.is_multiple_of(4));
        require(
            is_aligned,
            "the vertex layout",
            "has a stride or an offset that is not a multiple of 4 bytes",
            layout,
        )?;
        Self::gathered(size_of_val(vertices), layout, indices.into(), |byte| vertices[byte / 4])
    }

    /// [`interleaved`](Self::interleaved), from bytes in this machine's own order. They need no alignment.
    pub fn interleaved_bytes(vertices: &[u8], layout: VertexLayout, indices: impl Into<Indices>) -> Result<Self> {
        let value_at = |byte: usize| f32::from_ne_bytes(std::array::from_fn(|place| vertices[byte + place]));
        Self::gathered(vertices.len(), layout, indices.into(), value_at)
    }

    /// `value_at` reads the value that starts at a byte.
    fn gathered(bytes: usize, layout: VertexLayout, indices: Indices, value_at: impl Fn(usize) -> f32) -> Result<Self> {
        let vertices = (layout.vertex_count(bytes)?, layout.stride);
        let mut mesh = Self::new(gather::<3>(vertices, layout.position, &value_at), indices)?;
        if let Some(offset) = layout.normal {
            mesh = mesh.with_normals(gather::<3>(vertices, offset, &value_at))?;
        }
        if let Some(offset) = layout.uv {
            mesh = mesh.with_uvs(gather::<2>(vertices, offset, &value_at))?;
        }
        Ok(mesh)
    }
}

/// The `N` values at one offset of each vertex.
fn gather<const N: usize>(
    (count, stride): (usize, usize),
    offset: usize,
    value_at: impl Fn(usize) -> f32,
) -> Vec<[f32; N]> {
    (0..count).map(|vertex| std::array::from_fn(|value| value_at(vertex * stride + offset + 4 * value))).collect()
}
