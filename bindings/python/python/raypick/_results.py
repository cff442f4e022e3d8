"""The answers to queries."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array, Shape
from ._native import Hit

Vector = tuple[float, float, float]
SnapKind = Literal["vertex", "crossing", "midpoint", "center", "edge", "face"]


@dataclass(frozen=True, eq=False)
class Hits:
    """Many hits, as an array for each field of `Hit`. A miss has an infinite distance, ids of -1, and NaN vectors.

    The arrays have the shape of the rays, points or pixels, and vectors add an axis of 3. An index or a mask applies to
    them all: `hits[hits.hit]` leaves out the misses.
    """

    distance: NDArray[np.float64]
    point: NDArray[np.float64]
    normal: NDArray[np.float32]
    object: NDArray[np.int32]
    primitive: NDArray[np.int32]
    barycentric: NDArray[np.float32]
    front_face: NDArray[np.bool_]

    @property
    def hit(self) -> NDArray[np.bool_]:
        """Whether each found anything."""
        return self.object >= 0

    def __len__(self) -> int:
        return len(self.distance)

    def __getitem__(self, index: Any) -> "Hits":
        index = index if isinstance(index, tuple) else (index,)
        # The last axis of a vector is spared, also by an index with an ellipsis.
        spared = (*index, slice(None))
        return Hits(*(array[spared if array.ndim > self.distance.ndim else index] for array in vars(self).values()))


def blank_hits(shape: Shape) -> Hits:
    """Hits for the native half to fill."""
    vectors = (*shape, 3)
    return Hits(
        distance=np.empty(shape, np.float64),
        point=np.empty(vectors, np.float64),
        normal=np.empty(vectors, np.float32),
        object=np.empty(shape, np.int32),
        primitive=np.empty(shape, np.int32),
        barycentric=np.empty(vectors, np.float32),
        front_face=np.empty(shape, np.bool_),
    )


def columns(hits: Hits, part: slice = slice(None)) -> tuple[Array, ...]:
    """Views of some blank hits, counted row by row, as the native half takes them."""
    arrays, axes = [*vars(hits).values()], hits.distance.ndim
    if part.start or (part.stop is not None and part.stop < hits.distance.size):
        arrays = [array.reshape(-1, *array.shape[axes:])[part] for array in arrays]
    arrays[-1] = arrays[-1].view(np.uint8)
    return tuple(arrays)


def joined(parts: list[Hits]) -> Hits:
    """Lists of hits, one after another."""
    if len(parts) < 2:
        return parts[0] if parts else blank_hits((0,))
    return Hits(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


class Circle(NamedTuple):
    """A round edge. It passes through the edge's vertices, so it has the size that a hole was designed with."""

    center: Vector
    radius: float
    axis: Vector
    """The unit normal of its plane, on the side of the camera."""
    start: Vector
    """Where the edge begins. It runs counter-clockwise about the axis."""
    sweep: float
    """How far round it goes, in degrees."""


class Snap(NamedTuple):
    """Where the pointer snapped to."""

    kind: SnapKind
    point: Vector
    object: int
    """The object's id."""
    primitive: int
    """A row of the object's `faces` that the point lies on."""
    pixels: float
    """How far it appears from the pointer."""
    edge: tuple[Vector, Vector] | None
    """The ends of the edge, for a midpoint, a crossing or a point on an edge."""
    normal: Vector | None
    """On the side that the camera sees, for a point on a face."""
    circle: Circle | None
    """For a centre."""


class Finding(NamedTuple):
    """Why one object was picked, or was not."""

    object: int | None
    """The object's id."""
    sentence: str


@dataclass(frozen=True)
class Explanation:
    """Why a pick found what it did. It prints as a sentence for each finding, and then the work done."""

    summary: str
    """The outcome in one line."""
    text: str
    hit: Hit | None
    """What `Scene.pick` answers."""
    findings: list[Finding]
    """On the picked object, then on the others under the pointer, then on those near it."""

    def __str__(self) -> str:
        return self.text
