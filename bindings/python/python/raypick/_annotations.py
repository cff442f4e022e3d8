"""What a file says of an object beyond its geometry: properties and feature ids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array, doubles, read_only


class Properties(Mapping[str, NDArray[np.float64]]):
    """Named columns. A scan has many, so each becomes float64 only when it is first read."""

    def __init__(self, columns: dict[str, _native.Property | Array]) -> None:
        self._columns = columns

    def _read(self, name: str) -> NDArray[np.float64]:
        column = self._columns[name]
        return column.read() if isinstance(column, _native.Property) else doubles(column)

    def __getitem__(self, name: str) -> NDArray[np.float64]:
        self._columns[name] = column = read_only(self._read(name))
        return column

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __reduce__(self) -> tuple[Any, ...]:
        return Properties, ({name: _narrowed(self._read(name)) for name in self},)

    def __repr__(self) -> str:
        return f"<properties {list(self)}>"


def _narrowed(values: NDArray[np.float64]) -> Array:
    """In the narrowest dtype that loses nothing."""
    with np.errstate(invalid="ignore", over="ignore"):
        copies = (values.astype(dtype) for dtype in (np.uint8, np.uint16, np.float32))
        return next((copy for copy in copies if np.array_equal(copy, values)), values)


class Annotations:
    """Those of one object, which its instances share."""

    def __init__(self, columns: Sequence[_native.Property] = (), features: Sequence[_native.FeatureMap] = ()) -> None:
        self.properties = Properties({it.name: it for it in columns if not it.is_per_vertex})
        self.vertex_properties = Properties({it.name: it for it in columns if it.is_per_vertex})
        self.features = features

    def feature_ids(self, primitives: Array, weights: Array) -> NDArray[np.int64]:
        """The id at each of some places on the object, or -1."""
        primitives, weights, ids = primitives.astype(np.int64), doubles(weights), np.full(len(primitives), -1, np.int64)
        for piece in self.features:
            np.maximum(ids, piece.at(primitives, weights), out=ids)
        return ids


NO_ANNOTATIONS = Annotations()
