"""Rays, closest points, depth images and picking on meshes.

>>> import raypick
>>> scene = raypick.Scene()
>>> sail = scene.add_mesh([[0, 0, 0], [4, 0, 0], [0, 4, 0]], [[0, 1, 2]])
>>> scene.cast_ray([1, 1, 5], [0, 0, -1]).point
(1.0, 1.0, 0.0)

Start from `Scene` or `load`. `raypick.trimesh` has a drop-in for trimesh's rays and proximity queries.
"""

from ._camera import Camera
from ._native import Hit
from ._object import Object
from ._region import Region
from ._results import Circle, Explanation, Finding, Hits, Snap
from ._scene import Scene, load

__all__ = ["Camera", "Circle", "Explanation", "Finding", "Hit", "Hits", "Object", "Region", "Scene", "Snap", "load"]
