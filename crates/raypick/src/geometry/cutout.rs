//! Holes that alpha cuts in a surface.

use super::{Buffer, Geometry, LocalHit, Mesh};
use crate::error::{Result, require, require_length};

/// What a texture shows beyond its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, flipped each time.
    MirroredRepeat,
    /// The texels of the edge.
    ClampToEdge,
}

/// How a texture is read between texel centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TextureFilter {
    /// The nearest texel.
    Nearest,
    /// A blend of the four nearest.
    #[default]
    Linear,
}

/// The alpha channel of a texture. Clones share the texels.
#[derive(Clone, Debug)]
pub struct AlphaMask {
    size: [u32; 2],
    alphas: Buffer<u8>,
}

impl AlphaMask {
    /// One byte a texel, row by row. The first row is at v = 0.
    pub fn new(width: u32, height: u32, alphas: impl Into<Buffer<u8>>) -> Result<Self> {
        let (size, alphas) = ([width, height], alphas.into());
        require(!size.contains(&0), "the alpha mask", "has no texels", size)?;
        require_length(alphas.len(), (width as usize).saturating_mul(height as usize), "texels")?;
        Ok(Self { size, alphas })
    }

    /// The alpha channel of an image with four bytes a texel.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self> {
        require_length(rgba.len(), (width as usize).saturating_mul(height as usize).saturating_mul(4), "RGBA bytes")?;
        Self::new(width, height, rgba.as_chunks::<4>().0.iter().map(|texel| texel[3]).collect::<Buffer<u8>>())
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The texels, row by row.
    pub fn alphas(&self) -> &[u8] {
        &self.alphas
    }

    fn texel(&self, at: [i64; 2], wrap: [Wrap; 2]) -> f64 {
        let [x, y] = [0, 1].map(|axis| {
            let (at, size) = (at[axis], i64::from(self.size[axis]));
            match wrap[axis] {
                Wrap::Repeat => at.rem_euclid(size),
                Wrap::MirroredRepeat => at.rem_euclid(2 * size).min(2 * size - 1 - at.rem_euclid(2 * size)),
                Wrap::ClampToEdge => at.clamp(0, size - 1),
            }
        });
        f64::from(self.alphas[y as usize * self.size[0] as usize + x as usize]) / 255.0
    }

    /// The alpha at full resolution, as a GPU samples it.
    fn sample(&self, uv: [f64; 2], wrap: [Wrap; 2], filter: TextureFilter) -> f64 {
        let [x, y] = [0, 1].map(|axis| uv[axis] * f64::from(self.size[axis]));
        let texel = |x: f64, y: f64| self.texel([x as i64, y as i64], wrap);
        if filter == TextureFilter::Nearest {
            return texel(x.floor(), y.floor());
        }
        let (left, top) = ((x - 0.5).floor(), (y - 0.5).floor());
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let row = |y: f64| blend(texel(left, y), texel(left + 1.0, y), x - 0.5 - left);
        blend(row(top), row(top + 1.0), y - 0.5 - top)
    }
}

/// An alpha test: a ray passes through a mesh where its alpha is below a cutoff.
///
/// Alpha is the product of `factor`, the mask at the mesh's UVs and the mesh's vertex alphas.
///
/// ```
/// use raypick::{AlphaMask, Cutout, Wrap};
///
/// let left_half_missing = AlphaMask::new(2, 1, [0, 255])?;
/// let cutout = Cutout::below(0.5).with_mask(left_half_missing).with_wrap([Wrap::ClampToEdge; 2]);
/// # Ok::<(), raypick::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cutout {
    /// The least alpha that is drawn.
    pub cutoff: f64,
    /// The material's own alpha.
    pub factor: f64,
    /// The texture's alpha. It needs a mesh with UVs, a heightfield or sprites.
    pub mask: Option<AlphaMask>,
    /// What lies beyond 0..1, along u and along v.
    pub wrap: [Wrap; 2],
    /// How the mask is read between texel centres.
    pub filter: TextureFilter,
    /// The columns of an affine map: the mask is read at `u * [0] + v * [1] + [2]`.
    pub uv_transform: [[f32; 2]; 3],
}

impl Cutout {
    /// Cuts away what has an alpha below `cutoff`.
    pub fn below(cutoff: impl Into<f64>) -> Self {
        Self {
            cutoff: cutoff.into(),
            factor: 1.0,
            mask: None,
            wrap: [Wrap::Repeat; 2],
            filter: TextureFilter::Linear,
            uv_transform: [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]],
        }
    }

    /// For a blended surface: cuts away only what is fully transparent.
    pub fn transparent() -> Self {
        Self::below(f64::MIN_POSITIVE)
    }

    /// Sets [`factor`](Self::factor).
    #[must_use]
    pub fn with_factor(self, factor: impl Into<f64>) -> Self {
        Self { factor: factor.into(), ..self }
    }

    /// Sets [`mask`](Self::mask).
    #[must_use]
    pub fn with_mask(self, mask: AlphaMask) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// Sets [`wrap`](Self::wrap).
    #[must_use]
    pub fn with_wrap(self, wrap: [Wrap; 2]) -> Self {
        Self { wrap, ..self }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub fn with_filter(self, filter: TextureFilter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`uv_transform`](Self::uv_transform).
    #[must_use]
    pub fn with_uv_transform(self, uv_transform: [[f32; 2]; 3]) -> Self {
        Self { uv_transform, ..self }
    }

    pub(crate) fn check(&self, geometry: &Geometry) -> Result<()> {
        require(!self.cutoff.is_nan(), "the cut-out's cutoff", "is not a number", self.cutoff)?;
        require(self.factor.is_finite(), "the cut-out's factor", "is not finite", self.factor)?;
        let finite = self.uv_transform.as_flattened().iter().all(|entry| entry.is_finite());
        require(finite, "the cut-out's UV transform", "is not finite", self.uv_transform)?;
        let problem = "needs a mesh with UVs, a heightfield or sprites";
        require(self.mask.is_none() || geometry.has_uvs(), "the cut-out's mask", problem, geometry)
    }

    /// The alpha at a crossing of a surface.
    pub(crate) fn alpha(&self, geometry: &Geometry, local: &LocalHit) -> f64 {
        let Some(on) = local.triangle else { return self.factor };
        let vertex_alpha =
            |mesh: &Mesh| Some(mesh.interpolate::<1>(mesh.alphas()?.as_chunks().0, local.primitive, on.weights)[0]);
        let mask_alpha = geometry.uv(local.primitive, on.weights).map_or(1.0, |uv| self.mask_alpha(uv));
        self.factor * geometry.attributes().and_then(vertex_alpha).unwrap_or(1.0) * mask_alpha
    }

    /// The mask's alpha at some texture coordinates; 1 with no mask.
    pub(crate) fn mask_alpha(&self, [u, v]: [f64; 2]) -> f64 {
        let [along_u, along_v, shift] = self.uv_transform.map(|column| column.map(f64::from));
        let uv = [0, 1].map(|i| u * along_u[i] + v * along_v[i] + shift[i]);
        self.mask.as_ref().map_or(1.0, |mask| mask.sample(uv, self.wrap, self.filter))
    }
}
