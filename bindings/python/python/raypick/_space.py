"""A scene's queries by rays and by points."""

from math import inf, prod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._arrays import Array, Rays
from ._long_calls import FIRST_POINTS, FIRST_RAYS, slices
from ._native import Hit
from ._results import Hits, blank_hits, columns, joined


class SpaceQueries:
    """The part of `Scene` that needs no camera."""

    _native: _native.Scene

    def cast_ray(
        self, origin: ArrayLike, direction: ArrayLike, *, min_distance: float = 0.0, max_distance: float = inf
    ) -> Hit | None:
        """The nearest hit of one ray, or None. The direction may have any length but zero.

        A ray that starts on a surface may hit that surface: give it a small `min_distance`.
        """
        return self._native.cast_ray(origin, direction, min_distance, max_distance)

    def cast_rays(
        self, origins: ArrayLike, directions: ArrayLike, *, min_distance: float = 0.0, max_distance: float = inf
    ) -> Hits:
        """The nearest hit of each ray. The (..., 3) arguments broadcast, so rays may share an origin or a direction.

        A ray that has no direction, or is not finite, is a miss.
        """
        rays = Rays(origins, directions)
        hits = blank_hits(rays.shape)
        for part in slices(prod(rays.shape), FIRST_RAYS):
            self._native.cast_rays(*rays[part], min_distance, max_distance, columns(hits, part))
        return hits

    def ray_distances(
        self, origins: ArrayLike, directions: ArrayLike, *, min_distance: float = 0.0, max_distance: float = inf
    ) -> NDArray[np.float64]:
        """Only the `distance` of `cast_rays`, which takes an eighth of the memory and less time."""
        rays = Rays(origins, directions)
        distances = np.empty(prod(rays.shape), np.float64)
        for part in slices(len(distances), FIRST_RAYS):
            self._native.ray_distances(*rays[part], min_distance, max_distance, distances[part])
        return distances.reshape(rays.shape)

    def cast_rays_all(
        self, origins: ArrayLike, directions: ArrayLike, *, min_distance: float = 0.0, max_distance: float = inf
    ) -> tuple[NDArray[np.int64], Hits]:
        """Every hit of each ray, as a list: the flat index of each hit's ray, and the hits.

        They come ray by ray, nearest first. A crossing of an edge or a vertex that triangles share counts once.
        """
        rays, parts = Rays(origins, directions), list[Hits]()

        def make_room(count: int) -> tuple[Array, ...]:
            parts.append(blank_hits((count,)))
            return columns(parts[-1])

        counts = np.empty(prod(rays.shape), np.int64)
        for part in slices(len(counts), FIRST_RAYS):
            counts[part] = self._native.cast_rays_all(*rays[part], min_distance, max_distance, make_room)
        return np.repeat(np.arange(len(counts), dtype=np.int64), counts), joined(parts)

    def hits_anything(
        self, origins: ArrayLike, directions: ArrayLike, *, min_distance: float = 0.0, max_distance: float = inf
    ) -> NDArray[np.bool_]:
        """Whether anything is in the way of each ray. This is quicker than finding what."""
        rays = Rays(origins, directions)
        blocked = np.empty(prod(rays.shape), np.bool_)
        for part in slices(len(blocked), FIRST_RAYS):
            blocked[part] = self._native.hits_anything(*rays[part], min_distance, max_distance)
        return blocked.reshape(rays.shape)

    def closest_points(self, points: ArrayLike, *, max_distance: float = inf) -> Hits:
        """The point of the scene that is closest to each of (..., 3) points. The less `max_distance`, the quicker."""
        points = _arrays.vectors(points, "points")
        flat, hits = points.reshape(-1, 3), blank_hits(points.shape[:-1])
        for part in slices(len(flat), FIRST_POINTS):
            self._native.closest_points(_arrays.doubles(flat[part]), max_distance, columns(hits, part))
        return hits

    def contains(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Whether each of (..., 3) points is inside something solid. Winding does not matter, and a small hole seldom."""
        points = _arrays.vectors(points, "points")
        flat, inside = points.reshape(-1, 3), np.empty(points.size // 3, np.bool_)
        for part in slices(len(flat), FIRST_POINTS):
            inside[part] = self._native.contains(_arrays.doubles(flat[part]))
        return inside.reshape(points.shape[:-1])

    def signed_distance(self, points: ArrayLike, *, by_normals: bool = False) -> NDArray[np.float64]:
        """The distance from each of (..., 3) points to the closest one of the scene, negative if it `contains` it.

        With `by_normals` it is negative behind the nearest surface instead. That is several times quicker near the
        surface, and the same for closed meshes that face outward and do not cross.

        It is infinite in an empty scene, and for a point that is not finite.
        """
        points = _arrays.vectors(points, "points")
        flat, distances = points.reshape(-1, 3), np.empty(points.size // 3, np.float64)
        for part in slices(len(flat), FIRST_POINTS):
            distances[part] = self._native.signed_distance(_arrays.doubles(flat[part]), by_normals)
        return distances.reshape(points.shape[:-1])
