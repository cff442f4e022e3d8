"""From whatever the caller passed to the arrays that the native half takes. Each error names the argument."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

_IDENTITY = np.eye(4).tolist()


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
    return _IDENTITY if value is None else [*fixed(value, name, (4, 4), (3, 4)), _IDENTITY[3]][:4]


def _plain(array: Array, dtype: type[np.generic]) -> Array:
    array = np.ascontiguousarray(array, dtype)
    return array if array.flags.aligned else array.copy()


def doubles(array: Array) -> NDArray[np.float64]:
    """Aligned float64 in C's order, copied only if it has to be."""
    return _plain(array, np.float64)


def floats(array: Array) -> Array:
    """The same, but float32 stays as it is."""
    return _plain(array, np.float32 if array.dtype == np.float32 else np.float64)


def singles(array: Array) -> NDArray[np.float32]:
    """The same for float32."""
    return _plain(array, np.float32)


def indices(array: Array, name: str) -> Array:
    """The same for int32 or int64. Any that is too large for those stays out of range."""
    if array.dtype.kind == "f":
        if not np.array_equal(array, np.floor(array)):
            raise ValueError(f"{name} must hold whole numbers")
        array = np.clip(doubles(array), -1, 2**32)
    if array.dtype == np.uint32:
        array = array.view(np.int32)
    return _plain(array, np.int32 if array.dtype == np.int32 else np.int64)


def read_only(array: Array) -> Array:
    """So that an edit of a copy fails, where it would otherwise be lost."""
    array.flags.writeable = False
    return array


class Rays:
    """Origins and directions, broadcast together. A lone origin or direction is not repeated in memory."""

    def __init__(self, origins: ArrayLike, directions: ArrayLike) -> None:
        origins, directions = vectors(origins, "origins"), vectors(directions, "directions")
        try:
            whole = origins.shape if origins.shape == directions.shape else np.broadcast(origins, directions).shape
        except ValueError:
            shapes = f"{origins.shape} and {directions.shape}"
            raise ValueError(f"origins and directions must broadcast together; got the shapes {shapes}") from None
        self.shape: Shape = whole[:-1]
        self._origins, self._directions = _flat(origins, whole), _flat(directions, whole)

    def __getitem__(self, part: slice) -> tuple[Array, Array]:
        return _part_of(self._origins, part), _part_of(self._directions, part)


def _flat(array: Array, shape: Shape) -> Array:
    return (array if array.size == 3 or array.shape == shape else np.broadcast_to(array, shape)).reshape(-1, 3)


def _part_of(array: Array, part: slice) -> Array:
    return floats(array if len(array) == 1 else array[part])
