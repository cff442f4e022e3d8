"""Parts of a picture to select in."""

from dataclasses import dataclass
from typing import Literal, Self

from numpy.typing import ArrayLike

from . import _arrays


@dataclass(frozen=True)
class Region:
    """A rectangle, circle or lasso, in pixels, for `Scene.select`. Its outline belongs to it."""

    kind: Literal["rectangle", "circle", "lasso"]
    points: list[list[float]]
    radius: float = 0.0

    @classmethod
    def rectangle(cls, corner: ArrayLike, opposite: ArrayLike) -> Self:
        """The rectangle between any two opposite corners."""
        return cls("rectangle", [_arrays.fixed(corner, "corner", (2,)), _arrays.fixed(opposite, "opposite", (2,))])

    @classmethod
    def circle(cls, center: ArrayLike, radius: float) -> Self:
        """A round brush."""
        return cls("circle", [_arrays.fixed(center, "center", (2,))], radius)

    @classmethod
    def lasso(cls, path: ArrayLike) -> Self:
        """All that an (n, 2) path winds around, once its end is joined to its start. It may cross itself."""
        return cls("lasso", _arrays.doubles(_arrays.rows(path, "path", 2)).tolist())
