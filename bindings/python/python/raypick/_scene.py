"""Scenes, and what goes into them."""

import operator
import os
import warnings
from collections.abc import Iterator
from math import isfinite
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._annotations import Annotations
from ._long_calls import interruptible
from ._object import Object
from ._results import Hits
from ._space import SpaceQueries
from ._view import ViewQueries


class Scene(SpaceQueries, ViewQueries):
    """Objects to cast rays at, measure from and look at.

    There is nothing to build or commit: every edit takes effect at once, and indexes appear when queries have earned
    them. A scene copies the arrays that it is given. It can be pickled, and asked from many threads.

    It is a collection of its objects: `scene[id]`, `scene["name"]`, `for it in scene` and `len(scene)` all work.
    """

    def __init__(self) -> None:
        self._native = _native.Scene()
        self._annotations: dict[int, Annotations] = {}

    def add_mesh(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        transform: ArrayLike | None = None,
        *,
        name: str | None = None,
        cull: bool = False,
    ) -> Object:
        """Adds (m, 3) triangles on (n, 3) vertices, placed by a 4x4 matrix. There may be 2**28 triangles.

        With `cull`, rays and cameras pass through their backs.
        """
        vertices = _arrays.floats(_arrays.rows(vertices, "vertices"))
        faces = _arrays.indices(_arrays.rows(faces, "faces"), "faces")
        return Object(self, self._native.add_mesh(vertices, faces, _arrays.affine(transform, "transform"), name, cull))

    def add_points(
        self, points: ArrayLike, transform: ArrayLike | None = None, *, name: str | None = None, size: float = 3.0
    ) -> Object:
        """Adds a cloud of (n, 3) points, which cameras see as squares of `size` pixels. Rays pass through it."""
        points = _arrays.floats(_arrays.rows(points, "points"))
        return Object(self, self._native.add_points(points, _arrays.affine(transform, "transform"), name, size))

    def add_splats(
        self,
        centers: ArrayLike,
        scales: ArrayLike,
        rotations: ArrayLike,
        opacities: ArrayLike,
        transform: ArrayLike | None = None,
        *,
        name: str | None = None,
    ) -> Object:
        """Adds Gaussian splats. A ray hits the one at which their opacity, accumulated from the front, reaches one half.

        `scales` are (n, 3) standard deviations, `rotations` (n, 4) quaternions as x, y, z, w, and `opacities` run from 0
        to 1. From a trainer's arrays, take `exp` of the scales and the sigmoid of the opacities, and move w to the end.
        """
        centers, opacities = _arrays.floats(_arrays.rows(centers, "centers")), _arrays.real(opacities, "opacities")
        if opacities.shape not in [(len(centers),), (len(centers), 1)]:
            raise ValueError(f"opacities must have the shape ({len(centers)},); got {opacities.shape}")
        shapes = _arrays.rows(scales, "scales"), _arrays.rows(rotations, "rotations", 4), opacities.reshape(-1, 1)
        matrix = _arrays.affine(transform, "transform")
        return Object(self, self._native.add_splats(centers, tuple(map(_arrays.singles, shapes)), matrix, name))

    def add_instance(
        self, of: Object | SupportsIndex | str, transform: ArrayLike | None = None, *, name: str | None = None
    ) -> Object:
        """Adds an object that shares the vertices and the index of another, and has a transform of its own."""
        original = self[of].id
        id = self._native.add_instance(original, _arrays.affine(transform, "transform"), name)
        if original in self._annotations:
            self._annotations[id] = self._annotations[original]
        return Object(self, id)

    def add_file(
        self,
        path: str | os.PathLike[str],
        transform: ArrayLike | None = None,
        *,
        animation: int | str | None = None,
        time: float | None = None,
        cull: bool = False,
    ) -> list[Object]:
        """Adds the objects of a glTF, GLB, OBJ, STL, PLY, 3MF, LAS, LAZ, XYZ or PTS file, under one more transform.

        They are posed by an `animation`, given by its index or its name, at a `time` in seconds. A time alone means the
        first. With `cull`, rays and cameras pass through the backs of single-sided materials, as on screen.

        A file that cannot be read raises OSError or ValueError. A missing texture or material library is a warning.
        """
        return self._add_file(path, transform, animation, time, cull)

    def _add_file(
        self,
        path: str | os.PathLike[str],
        transform: ArrayLike | None,
        animation: int | str | None,
        time: float | None,
        cull: bool,
    ) -> list[Object]:
        os.stat(path)  # for the usual OSError
        if time is not None and not isfinite(time):
            raise ValueError(f"time must be finite; got {time}")
        clip = 0 if animation is None and time is not None else animation
        matrix = _arrays.affine(transform, "transform")
        model = interruptible(lambda: _native.Model(path, clip, time or 0.0, cull))
        for warning in model.warnings:
            warnings.warn(f"{os.fspath(path)}: {warning}", stacklevel=3)
        ids = self._native.add_model(model, matrix)
        self._annotations.update((ids[place], Annotations(own, maps)) for place, own, maps in model.annotations())
        return [Object(self, id) for id in ids]

    def remove(self, which: Object | SupportsIndex | str) -> None:
        """Takes an object out for good. The others keep their ids."""
        id = self[which].id
        self._native.remove(id)
        self._annotations.pop(id, None)

    def feature_ids(self, hits: Hits | _native.Hit) -> NDArray[np.int64]:
        """The id that a glTF file's `EXT_mesh_features` gives the place of each hit, such as its building; else -1."""
        objects, primitives, weights = (
            np.ravel(hits.object),
            np.ravel(hits.primitive),
            np.reshape(hits.barycentric, (-1, 3)),
        )
        ids, order = np.full(len(objects), -1, np.int64), np.argsort(objects, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(objects[order])) + 1):
            if len(rows) and (annotations := self._annotations.get(int(objects[rows[0]]))):
                ids[rows] = annotations.feature_ids(primitives[rows], weights[rows])
        return ids.reshape(np.shape(hits.object))

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The lowest and the highest corner of a box around all that is visible, or None. A turn makes it loose."""
        corners = self._native.bounds()
        return None if corners is None else np.array(corners)

    def prepare(self) -> None:
        """Builds the fastest indexes now. Call it before casting many rays one by one; batches do it by themselves."""
        interruptible(self._native.prepare)

    def __getitem__(self, which: Object | SupportsIndex | str) -> Object:
        """The object that has an id, or the first that has a name. KeyError if there is none."""
        id = self._id_of(which)
        if id is None:
            raise KeyError(f"{which!r} is not in the scene")
        return Object(self, id)

    def _id_of(self, which: Object | SupportsIndex | str) -> int | None:
        if isinstance(which, str):
            return self._native.find(which)
        if isinstance(which, Object):
            return self._id_of(which.id) if which._scene is self else None
        id = operator.index(which)
        return id if 0 <= id < 2**64 and self._native.has(id) else None

    def __contains__(self, which: Object | SupportsIndex | str) -> bool:
        return self._id_of(which) is not None

    def __iter__(self) -> Iterator[Object]:
        return (Object(self, id) for id in self._native.ids())

    def __len__(self) -> int:
        return self._native.count()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": self._native.save(), "_annotations": dict(self._annotations)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _native=_native.Scene())
        self._native.restore(*state["_native"])

    def __repr__(self) -> str:
        return f"<raypick.Scene of {len(self)} object{'s' * (len(self) != 1)}>"


def load(
    path: str | os.PathLike[str], *, animation: int | str | None = None, time: float | None = None, cull: bool = False
) -> Scene:
    """A scene of the objects in a model file: see `Scene.add_file`."""
    scene = Scene()
    scene._add_file(path, None, animation, time, cull)
    return scene
