"""trimesh's rays and proximity queries, with its signatures, shapes and signs. `mesh.ray = RayMeshIntersector(mesh)`.

Answers follow edits to the mesh, which trimesh's hash of it reveals. This module does not import trimesh.
"""

import weakref
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._scene import Scene

__all__ = ["RayMeshIntersector", "closest_point", "signed_distance"]

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


class Mesh(Protocol):
    """What is needed of a `trimesh.Trimesh`, whose hash changes with these."""

    @property
    def vertices(self) -> ArrayLike: ...
    @property
    def faces(self) -> ArrayLike: ...


# By the identity of each live mesh: its hash when it was last asked, and the scene that was made of it then.
_scenes: dict[int, tuple[int, Scene]] = {}


def _scene_of(mesh: Mesh) -> Scene:
    key, version = id(mesh), hash(mesh)
    known = _scenes.get(key)
    if known is not None and known[0] == version:
        return known[1]
    scene = Scene()
    scene.add_mesh(mesh.vertices, mesh.faces)
    if known is None:
        weakref.finalize(mesh, _scenes.pop, key, None)
    _scenes[key] = version, scene
    return scene


def _rays(origins: ArrayLike, directions: ArrayLike) -> tuple[_arrays.Array, _arrays.Array]:
    return _arrays.rows(origins, "ray_origins"), _arrays.rows(directions, "ray_directions")


class RayMeshIntersector:
    """A drop-in for `trimesh.ray.ray_pyembree.RayMeshIntersector`. Hits come ray by ray, nearest first."""

    def __init__(self, geometry: Mesh, scale_to_box: bool = True) -> None:
        """`scale_to_box` changes nothing, since raypick works at any scale."""
        self.mesh = geometry

    def intersects_location(
        self, ray_origins: ArrayLike, ray_directions: ArrayLike, multiple_hits: bool = True, max_hits: int = 100
    ) -> tuple[Floats, Indices, Indices]:
        """The (h, 3) locations of the hits of (n, 3) rays, and the ray and the triangle of each."""
        triangles, rays, locations = self.intersects_id(ray_origins, ray_directions, multiple_hits, max_hits, True)
        return locations, rays, triangles

    def intersects_id(
        self,
        ray_origins: ArrayLike,
        ray_directions: ArrayLike,
        multiple_hits: bool = True,
        max_hits: int = 100,
        return_locations: bool = False,
    ) -> tuple[NDArray[Any], ...]:
        """The triangle and the ray of each hit, and its location if that is asked for. A ray has at most `max_hits`."""
        scene, both = _scene_of(self.mesh), _rays(ray_origins, ray_directions)
        if multiple_hits:
            rays, hits = scene.cast_rays_all(*both)
            kept = np.flatnonzero(np.arange(len(rays)) - np.searchsorted(rays, rays) < max_hits)
            rays = rays[kept]
        else:
            hits = scene.cast_rays(*both)
            rays = kept = np.flatnonzero(hits.hit)
        triangles = hits.primitive[kept].astype(np.int64)
        return (triangles, rays, hits.point[kept]) if return_locations else (triangles, rays)

    def intersects_first(self, ray_origins: ArrayLike, ray_directions: ArrayLike) -> Indices:
        """The first triangle that each ray hits, or -1."""
        return _scene_of(self.mesh).cast_rays(*_rays(ray_origins, ray_directions)).primitive.astype(np.int64)

    def intersects_any(self, ray_origins: ArrayLike, ray_directions: ArrayLike) -> NDArray[np.bool_]:
        """Whether each ray hits the mesh."""
        return _scene_of(self.mesh).hits_anything(*_rays(ray_origins, ray_directions))

    def contains_points(self, points: ArrayLike) -> NDArray[np.bool_]:
        """Whether each of (n, 3) points is inside the mesh."""
        return _scene_of(self.mesh).contains(_arrays.rows(points, "points"))


def closest_point(mesh: Mesh, points: ArrayLike) -> tuple[Floats, Floats, Indices]:
    """As `trimesh.proximity.closest_point`: the (n, 3) closest points, their distances and their triangles."""
    hits = _scene_of(mesh).closest_points(_arrays.rows(points, "points"))
    return hits.point, hits.distance, hits.primitive.astype(np.int64)


def signed_distance(mesh: Mesh, points: ArrayLike) -> Floats:
    """As `trimesh.proximity.signed_distance`: positive inside, which is the opposite of `Scene.signed_distance`.

    As there, a point that lies straight over its closest triangle is inside if it is behind that, even on an open mesh.
    """
    scene, points = _scene_of(mesh), _arrays.rows(points, "points")
    hits = scene.closest_points(points)
    heights = np.einsum("ij,ij->i", points - hits.point, hits.normal)
    # The margin is for normals in float32.
    inside, aslant = heights < 0, np.abs(heights) < hits.distance * (1 - 1e-6)
    inside[aslant] = scene.contains(points[aslant])
    return np.where(inside, hits.distance, -hits.distance)
