//! What a projection matrix's output means.

use crate::math::HalfSpace;

/// The depths that lie between the clip planes, after the divide by w.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DepthRange {
    /// 0 to 1: Vulkan, WebGPU, Direct3D and Metal.
    ZeroToOne,
    /// -1 to 1: OpenGL and WebGL.
    MinusOneToOne,
}

/// The convention that a projection matrix was made for. A matrix alone cannot tell these apart.
///
/// Infinite far planes, off-axis, oblique and orthographic projections, and either handedness need no flag.
///
/// ```
/// let bevy = raypick::ClipSpace::WEBGPU.reversed();
/// assert!(bevy.reversed_depth && !bevy.y_down);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipSpace {
    /// The range of depths.
    pub depth: DepthRange,
    /// Whether the near plane has depth 1.
    pub reversed_depth: bool,
    /// Whether y = +1 is the bottom of the picture.
    pub y_down: bool,
}

impl ClipSpace {
    /// OpenGL and WebGL: depth -1 to 1, y up.
    pub const OPENGL: Self = Self { depth: DepthRange::MinusOneToOne, reversed_depth: false, y_down: false };
    /// WebGPU and wgpu, Direct3D, Metal, and Vulkan with a negative viewport height: depth 0 to 1, y up.
    pub const WEBGPU: Self = Self { depth: DepthRange::ZeroToOne, ..Self::OPENGL };
    /// Vulkan: depth 0 to 1, y down.
    pub const VULKAN: Self = Self { y_down: true, ..Self::WEBGPU };

    /// The same, with the near plane at depth 1.
    #[must_use]
    pub const fn reversed(self) -> Self {
        Self { reversed_depth: true, ..self }
    }

    /// All eight conventions.
    pub fn all() -> [Self; 8] {
        std::array::from_fn(|bits| Self {
            depth: if bits & 1 == 0 { DepthRange::ZeroToOne } else { DepthRange::MinusOneToOne },
            reversed_depth: bits & 2 != 0,
            y_down: bits & 4 != 0,
        })
    }

    /// From a matrix's z and w rows, the row that gives the depth buffer's value (0 to 1) times w.
    pub(super) fn stored_depth(self, z: HalfSpace, w: HalfSpace) -> HalfSpace {
        match self.depth {
            DepthRange::ZeroToOne => z,
            DepthRange::MinusOneToOne => (z + w) * 0.5,
        }
    }
}
