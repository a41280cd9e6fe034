"""Sets of characters."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sdkgen.tasks.tokenizer.layout import CODE_POINTS


@dataclass(frozen=True)
class Characters:
    edges: tuple[int, ...]
    """The code points at which membership changes. Those before the first are outside."""

    @staticmethod
    def of(text: str) -> "Characters":
        points = np.unique([edge for c in text for edge in (ord(c), ord(c) + 1)]).astype(int)
        return Characters.where(points, np.isin(points, [ord(c) for c in text]))

    @staticmethod
    def where(points: NDArray[np.int64], inside: NDArray[np.bool_]) -> "Characters":
        """Each of the sorted `points` also stands for those up to the next."""
        return Characters(tuple(points[np.diff(inside, prepend=False)].tolist()))

    def holds(self, points: ArrayLike) -> NDArray[np.bool_]:
        return np.asarray(np.searchsorted(self.edges, points, side="right") % 2 == 1)

    def dense(self) -> NDArray[np.uint16]:
        """One or zero for each code point."""
        lengths = np.diff([0, *self.edges, CODE_POINTS])
        return np.repeat(np.arange(len(lengths), dtype=np.uint16) % 2, lengths)

    def __invert__(self) -> "Characters":
        return Characters(self.edges[1:] if self.edges[:1] == (0,) else (0, *self.edges))

    def __or__(self, other: "Characters") -> "Characters":
        points = np.unique(np.array([*self.edges, *other.edges], np.int64))
        return Characters.where(points, self.holds(points) | other.holds(points))

    def __sub__(self, other: "Characters") -> "Characters":
        return ~(~self | other)


NOTHING = Characters(())
EVERYTHING = ~NOTHING
