"""A scene's queries through a camera."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._camera import Camera
from ._long_calls import FIRST_RAYS, T, interruptible, slices
from ._native import Hit
from ._region import Region
from ._results import Circle, Explanation, Finding, Hits, Snap, SnapKind, blank_hits, columns


class ViewQueries:
    """The part of `Scene` that looks through a `Camera`."""

    _native: _native.Scene

    def pick(self, camera: Camera, pixel: ArrayLike, *, radius: float = 5.0) -> Hit | None:
        """What is seen at a position `(x, y)`, or None. A line or a point within `radius` pixels comes first."""
        return self._native.pick(camera._native, pixel, radius)

    def pick_pixels(self, camera: Camera, pixels: ArrayLike, *, radius: float = 5.0) -> Hits:
        """The `pick` at each of (..., 2) positions. One outside the picture is a miss."""
        pixels = _arrays.vectors(pixels, "pixels", 2)
        flat, hits = pixels.reshape(-1, 2), blank_hits(pixels.shape[:-1])
        for part in slices(len(flat), FIRST_RAYS):
            self._native.pick_pixels(camera._native, _arrays.doubles(flat[part]), radius, columns(hits, part))
        return hits

    def image(self, camera: Camera) -> Hits:
        """The hit at the centre of every pixel, in the shape (height, width). There may be 2**28 pixels."""
        hits = blank_hits(camera.size[::-1])
        _draw(camera, lambda: self._native.image(camera._native, columns(hits)))
        return hits

    def depth_image(self, camera: Camera) -> NDArray[np.float32]:
        """Each pixel's depth along the camera's axis, as a depth sensor gives it; infinite where nothing is seen.

        It is good to about six digits. An orthographic camera measures from its near plane. For the distance along each
        pixel's own ray, in float64, see `image`.
        """
        return _draw(camera, lambda: self._native.depth_image(camera._native)).reshape(camera.size[::-1])

    def id_image(self, camera: Camera) -> NDArray[np.int32]:
        """The id of the object at each pixel; -1 where there is none."""
        return _draw(camera, lambda: self._native.id_image(camera._native)).reshape(camera.size[::-1])

    def normal_image(self, camera: Camera) -> NDArray[np.float32]:
        """The (height, width, 3) normals of the triangles that are seen, in world space; NaN where nothing is."""
        return _draw(camera, lambda: self._native.normal_image(camera._native)).reshape(*camera.size[::-1], 3)

    def select(self, camera: Camera, region: Region, *, through: bool = False, contained: bool = False) -> list[int]:
        """The ids of the objects that are seen in a region, from the lowest up.

        `through` takes hidden ones too. `contained` leaves out those that stick out of the region.
        """
        return interruptible(lambda: self._native.select(camera._native, region, through, contained))

    def select_primitives(
        self, camera: Camera, region: Region, *, through: bool = False, contained: bool = False
    ) -> dict[int, NDArray[np.int64]]:
        """As `select`, for triangles, segments and points: rows of each object's `faces`, by its id."""
        return interruptible(lambda: self._native.select_parts(camera._native, region, through, contained, False))

    def select_vertices(self, camera: Camera, region: Region, *, through: bool = False) -> dict[int, NDArray[np.int64]]:
        """As `select`, for rows of each object's `vertices`, by its id."""
        return interruptible(lambda: self._native.select_parts(camera._native, region, through, False, True))

    def snap(
        self,
        camera: Camera,
        pixel: ArrayLike,
        *,
        radius: float = 8.0,
        kinds: SnapKind | Iterable[SnapKind] | None = None,
        crease: float = 20.0,
    ) -> Snap | None:
        """The nearest visible vertex within `radius` pixels; failing that a midpoint, an edge or a face, or None.

        `kinds` narrows those, or asks for a "crossing" of edges or the "center" of a circle. Triangles have
        an edge between them if they fold by more than `crease` degrees.
        """
        names: list[str] | None = None if kinds is None else [kinds] if isinstance(kinds, str) else list(kinds)
        fields = self._native.snap(camera._native, _arrays.fixed(pixel, "pixel", (2,)), radius, crease, names)
        if fields is None:
            return None
        *place, circle = fields
        return Snap._make([*place, circle and Circle._make(circle)])

    def explain(self, camera: Camera, pixel: ArrayLike, *, about: int | None = None) -> Explanation:
        """Why `pick` finds what it does at a position. Give an object's id as `about` to hear of it wherever it is."""
        position = _arrays.fixed(pixel, "pixel", (2,))
        summary, text, hit, findings = interruptible(lambda: self._native.explain(camera._native, position, about))
        return Explanation(summary, text, hit, list(map(Finding._make, findings)))


def _draw(camera: Camera, work: Callable[[], T]) -> T:
    """A small image is no more work than a batch's first slice, and often less than starting a thread."""
    width, height = camera.size
    return work() if width * height <= FIRST_RAYS else interruptible(work)
