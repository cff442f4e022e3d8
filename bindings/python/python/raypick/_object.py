"""One object of a scene."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._annotations import NO_ANNOTATIONS

if TYPE_CHECKING:
    from ._scene import Scene


class Object:
    """A mesh, or some lines, points or splats, in a `Scene`. Assigning to a property takes effect at once.

    The arrays that it gives are read-only copies. To change one, assign a new one: `it.vertices = it.vertices * 2`.
    """

    __slots__ = ("_id", "_scene")

    def __init__(self, scene: "Scene", id: int) -> None:
        self._scene, self._id = scene, id

    @property
    def id(self) -> int:
        """Its number in hits and id images. Ids count up from 0, and are never used again."""
        return self._id

    @property
    def name(self) -> str | None:
        """The name that it was given, or has in its file."""
        return self._scene._native.name(self._id)

    @property
    def node(self) -> int | None:
        """The index of its glTF node; in other formats, its place in the file. None if it came from arrays."""
        return self._scene._native.node(self._id)

    @property
    def kind(self) -> Literal["mesh", "lines", "points", "splats"]:
        """What its primitives are."""
        return self._scene._native.kind(self._id)

    @property
    def transform(self) -> NDArray[np.float64]:
        """The 4x4 matrix that takes its vertices to the world. It may scale, shear and mirror."""
        return _arrays.read_only(np.array(self._scene._native.transform(self._id)))

    @transform.setter
    def transform(self, transform: ArrayLike) -> None:
        self._scene._native.set_transform(self._id, _arrays.affine(transform, "transform"))

    @property
    def vertices(self) -> NDArray[np.float64]:
        """Its (n, 3) vertices, before the transform. New ones must be as many, and its instances get them too."""
        return _arrays.read_only(self._scene._native.vertices(self._id))

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self._scene._native.set_vertices(self._id, _arrays.floats(_arrays.rows(vertices, "vertices")))

    @property
    def faces(self) -> NDArray[np.int64]:
        """The vertices of each primitive: (m, 3) for triangles, (m, 2) for segments and (m, 1) for points and splats."""
        return _arrays.read_only(self._scene._native.faces(self._id))

    @property
    def properties(self) -> Mapping[str, NDArray[np.float64]]:
        """Its file's further values, with one for each point or triangle: `it.properties["intensity"][hit.primitive]`."""
        return self._scene._annotations.get(self._id, NO_ANNOTATIONS).properties

    @property
    def vertex_properties(self) -> Mapping[str, NDArray[np.float64]]:
        """The same for each of the `vertices` of a mesh or of lines."""
        return self._scene._annotations.get(self._id, NO_ANNOTATIONS).vertex_properties

    @property
    def visible(self) -> bool:
        """Whether queries see it."""
        return self._scene._native.is_visible(self._id)

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._scene._native.set_visible(self._id, bool(visible))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and other._scene is self._scene and other._id == self._id

    def __hash__(self) -> int:
        return self._id

    def __repr__(self) -> str:
        return f"<raypick.Object {self._id}, {f'named {self.name!r}' if self in self._scene else 'removed'}>"
