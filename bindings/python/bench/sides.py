"""Each library's way to do each job. A method prepares its input in that library's own types, and returns the job."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import open3d as o3d
import trimesh
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from numpy.typing import NDArray

import raypick

Array = NDArray[Any]
Job = Callable[[], Any]


class Raypick:
    """Rays answer with their triangles, and points with their distances. So do those of the other sides."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.scene = raypick.Scene()
        self.scene.add_mesh(vertices, faces)

    def one_by_one(self, origins: Array, directions: Array) -> Job:
        rays, cast = list(zip(origins, directions, strict=True)), self.scene.cast_ray
        return lambda: [hit.primitive if (hit := cast(origin, direction)) else -1 for origin, direction in rays]

    def rays(self, origins: Array, directions: Array) -> Job:
        return lambda: self.scene.cast_rays(origins, directions).primitive

    def ranges(self, origins: Array, directions: Array) -> Job:
        return lambda: self.scene.ray_distances(origins, directions)

    def image(self, camera: raypick.Camera) -> Job:
        return lambda: self.scene.depth_image(camera)

    def closest(self, points: Array) -> Job:
        return lambda: self.scene.closest_points(points).distance

    def signed(self, points: Array, by_normals: bool) -> Job:
        return lambda: self.scene.signed_distance(points, by_normals=by_normals)


class Open3D:
    def __init__(self, vertices: Array, faces: Array) -> None:
        self.scene = o3d.t.geometry.RaycastingScene()
        self.scene.add_triangles(tensor(vertices), o3d.core.Tensor.from_numpy(faces.astype(np.uint32)))

    def one_by_one(self, origins: Array, directions: Array) -> Job:
        rays, cast = [tensor(ray[None]) for ray in np.hstack([origins, directions])], self.scene.cast_rays
        return lambda: [cast(ray, 1)["primitive_ids"].item() for ray in rays]

    def rays(self, origins: Array, directions: Array) -> Job:
        rays = tensor(np.hstack([origins, directions]))
        return lambda: self.scene.cast_rays(rays)["primitive_ids"].numpy()

    def ranges(self, origins: Array, directions: Array) -> Job:
        rays = tensor(np.concatenate([origins, directions], axis=-1))
        return lambda: self.scene.cast_rays(rays)["t_hit"].numpy()

    def image(self, camera: raypick.Camera) -> Job:
        return self.ranges(*depth_rays(camera))

    def closest(self, points: Array) -> Job:
        return lambda: self.scene.compute_distance(tensor(points)).numpy()

    def signed(self, points: Array, _by_normals: bool) -> Job:
        return lambda: self.scene.compute_signed_distance(tensor(points)).numpy()


class Embreex:
    """Called directly, without trimesh around it."""

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.scene = EmbreeScene()
        TriangleMesh(self.scene, np.asarray(vertices, np.float32), np.asarray(faces, np.int32))

    def one_by_one(self, origins: Array, directions: Array) -> Job:
        rays, cast = list(zip(origins[:, None], directions[:, None], strict=True)), self.scene.run
        return lambda: [cast(origin, direction)[0] for origin, direction in rays]

    def rays(self, origins: Array, directions: Array) -> Job:
        return lambda: self.scene.run(origins, directions)

    def ranges(self, origins: Array, directions: Array) -> Job:
        return lambda: self.scene.run(origins, directions, query="DISTANCE")

    def image(self, camera: raypick.Camera) -> Job:
        return self.ranges(*(part.reshape(-1, 3).astype(np.float32) for part in depth_rays(camera)))


class Trimesh:
    """With embreex for its rays. Its points are so slow that it gets only the first few."""

    POINTS = 20

    def __init__(self, vertices: Array, faces: Array) -> None:
        self.mesh = trimesh.Trimesh(vertices, faces, process=False)

    def one_by_one(self, origins: Array, directions: Array) -> Job:
        rays, cast = list(zip(origins[:, None], directions[:, None], strict=True)), self.mesh.ray.intersects_first
        return lambda: [cast(origin, direction)[0] for origin, direction in rays]

    def rays(self, origins: Array, directions: Array) -> Job:
        return lambda: self.mesh.ray.intersects_first(origins, directions)

    @cached_property
    def enlarged(self) -> tuple[Any, float]:
        """Its tolerances are absolute, and give wrong closest points on triangles as small as a scan's."""
        scale = 1000 / self.mesh.scale
        return trimesh.Trimesh(self.mesh.vertices * scale, self.mesh.faces, process=False), scale

    def closest(self, points: Array) -> Job:
        mesh, scale = self.enlarged
        return lambda: trimesh.proximity.closest_point(mesh, points[: self.POINTS] * scale)[1] / scale

    def signed(self, points: Array, _by_normals: bool) -> Job:
        mesh, scale = self.enlarged
        return lambda: trimesh.proximity.signed_distance(mesh, points[: self.POINTS] * scale) / -scale


def tensor(array: Array) -> Any:
    return o3d.core.Tensor.from_numpy(np.ascontiguousarray(array, np.float32))


def depth_rays(camera: raypick.Camera) -> tuple[Array, Array]:
    """Rays that are scaled so that their parameter is the depth."""
    origins, directions = camera.rays()
    forward = camera.rays(np.divide(camera.size, 2))[1]
    return origins, directions / (directions @ forward)[..., None]
