"""Cameras."""

from math import inf
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native

# Whether depth runs from 0 and not from -1, and whether y points down.
_CLIP_SPACES = {"opengl": (False, False), "webgpu": (True, False), "vulkan": (True, True)}


class Camera:
    """A view of `size = (width, height)` pixels. Make one with `look_at` or one of the `from_` methods.

    A position in the picture is `(x, y)` from its top left corner, y down. The centre of `image[row, column]` is at
    `(column + 0.5, row + 0.5)`. Matrices are row by row and take column vectors, so a translation is the last column.
    """

    def __init__(self, maker: str, size: tuple[int, int], *arguments: Any) -> None:
        width, height = _arrays.fixed(size, "size", (2,))
        if not all(side.is_integer() and 0 < side < 2**32 for side in (width, height)):
            raise ValueError(f"size must be two whole numbers of pixels, from 1 to 2**32 - 1; got {size}")
        self._size = int(width), int(height)
        self._recipe = (maker, self._size, *arguments)
        self._native: _native.Camera = getattr(_native.Camera, maker)(self._size, *arguments)

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        size: tuple[int, int],
        *,
        up: ArrayLike = (0, 1, 0),
        fov: float = 45.0,
        ortho_height: float | None = None,
        near: float = 0.0,
        far: float = inf,
    ) -> Self:
        """A camera at `eye` that sees `fov` degrees from top to bottom.

        With an `ortho_height` it is orthographic instead, and shows that many world units from top to bottom.
        """
        points = (_arrays.fixed(value, name, (3,)) for value, name in ((eye, "eye"), (target, "target"), (up, "up")))
        return cls("look_at", size, *points, (fov, ortho_height, near, far))

    @classmethod
    def from_pose(
        cls,
        pose: ArrayLike,
        size: tuple[int, int],
        *,
        fov: float = 45.0,
        ortho_height: float | None = None,
        near: float = 0.0,
        far: float = inf,
    ) -> Self:
        """A camera placed by a camera-to-world matrix. It looks down its -z with y up, as in glTF, Blender and trimesh.

        The other arguments are those of `look_at`.
        """
        return cls("from_pose", size, _arrays.affine(pose, "pose"), (fov, ortho_height, near, far))

    @classmethod
    def from_matrices(
        cls,
        view: ArrayLike,
        projection: ArrayLike,
        size: tuple[int, int],
        *,
        clip_space: Literal["opengl", "webgpu", "vulkan"] = "opengl",
        reversed_depth: bool = False,
    ) -> Self:
        """The camera that a renderer draws with: clip position = `projection @ view @ point`.

        Direct3D and Metal have the clip space of "webgpu".
        """
        if clip_space not in _CLIP_SPACES:
            raise ValueError(f"clip_space must be one of {', '.join(_CLIP_SPACES)}; got {clip_space!r}")
        matrices = _arrays.affine(view, "view"), _arrays.fixed(projection, "projection", (4, 4))
        return cls("from_matrices", size, *matrices, *_CLIP_SPACES[clip_space], bool(reversed_depth))

    @classmethod
    def from_opencv(
        cls, intrinsics: ArrayLike, extrinsics: ArrayLike, size: tuple[int, int], *, near: float = 0.0, far: float = inf
    ) -> Self:
        """A pinhole camera from OpenCV's 3x3 matrix K and world-to-camera matrix [R|t], with no lens distortion.

        OpenCV's pixel `(u, v)` is `image[v, u]`, and so the position `(u + 0.5, v + 0.5)`.
        """
        matrices = _arrays.fixed(intrinsics, "intrinsics", (3, 3)), _arrays.affine(extrinsics, "extrinsics")
        return cls("from_opencv", size, *matrices, near, far)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height. Images have the shape (height, width)."""
        return self._size

    def rays(self, pixels: ArrayLike | None = None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The origins and unit directions of the rays through (..., 2) positions; by default, every pixel's centre."""
        if pixels is None:
            pixels = np.stack(np.meshgrid(*map(np.arange, self._size)), axis=-1) + 0.5
        pixels = _arrays.vectors(pixels, "pixels", 2)
        origins, directions = self._native.rays(_arrays.doubles(pixels.reshape(-1, 2)))
        return origins.reshape(*pixels.shape[:-1], 3), directions.reshape(*pixels.shape[:-1], 3)

    def project(self, points: ArrayLike) -> NDArray[np.float64]:
        """Where (..., 3) world points appear, even outside the picture; NaN for those behind the eye."""
        points = _arrays.vectors(points, "points")
        return self._native.project(_arrays.doubles(points.reshape(-1, 3))).reshape(*points.shape[:-1], 2)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._recipe

    def __repr__(self) -> str:
        return f"<raypick.Camera of {self._size[0]} by {self._size[1]} pixels>"
