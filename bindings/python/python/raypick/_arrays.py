"""From whatever the caller passed to the arrays that the native half takes. Each error names the argument."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]


def real(value: ArrayLike, name: str) -> Array:
    """An array of any real dtype, with no copy."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers; got dtype {array.dtype}")
    return array


def vectors(value: ArrayLike, name: str, width: int = 3) -> Array:
    """An array whose last axis has this width. An empty list counts as no vectors."""
    array = real(value, name)
    if array.shape == (0,):
        return array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise ValueError(f"{name} must have the shape (..., {width}); got {array.shape}")
    return array


def rows(value: ArrayLike, name: str, width: int = 3) -> Array:
    """The same, with just two axes."""
    array = real(value, name)
    if array.shape != (0,) and array.shape[1:] != (width,):
        raise ValueError(f"{name} must have the shape (n, {width}); got {array.shape}")
    return array.reshape(-1, width)


def fixed(value: ArrayLike, name: str, *shapes: Shape) -> Any:
    """Nested lists of floats, in one of these shapes."""
    array = real(value, name)
    if array.shape not in shapes:
        raise ValueError(f"{name} must have the shape {' or '.join(map(str, shapes))}; got {array.shape}")
    return array.astype(np.float64).tolist()


def affine(value: ArrayLike | None, name: str) -> Any:
    """The rows of a 4x4 matrix, whose last may be left out. None is the identity."""
    matrix = fixed(np.eye(4) if value is None else value, name, (4, 4), (3, 4))
    return [*matrix, [0.0, 0.0, 0.0, 1.0]][:4]


def doubles(array: Array) -> NDArray[np.float64]:
    """Aligned float64 in C's order, copied only if it has to be."""
    return np.require(array, np.float64, ("C", "A"))


def floats(array: Array) -> Array:
    """The same, but float32 stays as it is."""
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, ("C", "A"))


def indices(array: Array, name: str) -> Array:
    """The same for int32 or int64. Any that is too large for those stays out of range."""
    if array.dtype.kind == "f":
        if not np.array_equal(array, np.floor(array)):
            raise ValueError(f"{name} must hold whole numbers")
        array = np.clip(doubles(array), -1, 2**32)
    if array.dtype == np.uint32:
        array = array.view(np.int32)
    return np.require(array, np.int32 if array.dtype == np.int32 else np.int64, ("C", "A"))


class Rays:
    """Origins and directions, broadcast together. A lone origin or direction is not repeated in memory."""

    def __init__(self, origins: ArrayLike, directions: ArrayLike) -> None:
        origins, directions = vectors(origins, "origins"), vectors(directions, "directions")
        try:
            whole = np.broadcast(origins, directions).shape
        except ValueError:
            shapes = f"{origins.shape} and {directions.shape}"
            raise ValueError(f"origins and directions must broadcast together; got the shapes {shapes}") from None
        self.shape: Shape = whole[:-1]
        self._both = [
            (array if array.size == 3 or array.shape == whole else np.broadcast_to(array, whole)).reshape(-1, 3)
            for array in (origins, directions)
        ]

    def __getitem__(self, part: slice) -> tuple[Array, Array]:
        origins, directions = (floats(array if len(array) == 1 else array[part]) for array in self._both)
        return origins, directions
