"""The pairs of particles that lie near each other."""
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from . import _motes
from .aliases import Array


@dataclass(frozen=True, eq=False)
class Pairs:
    """A row for each pair, in order of `first` and then of `second`."""

    first: npt.NDArray[np.intp]
    """Indices into the particles' arrays, each below its `second`."""
    second: npt.NDArray[np.intp]
    gaps: Array
    """The shortest way from the first to the second, of shape (pairs, 3)."""
    distances: Array
    particle_count: int

    def __len__(self) -> int:
        return len(self.first)

    @property
    def directions(self) -> Array:
        """The gaps at length 1; 0 for two at one place."""
        return np.asarray(self.gaps / np.where(self.distances > 0, self.distances, 1)[:, None])

    def net(self, forces: npt.ArrayLike) -> Array:
        """Each particle's sum, if the first of a pair gets its row of `forces` and the second the opposite."""
        return self._sum(self.first, forces) - self._sum(self.second, forces)

    def total(self, values: npt.ArrayLike) -> Array:
        """Each particle's sum, if both of a pair get its row of `values`. `total(1)` counts neighbours."""
        return self._sum(self.first, values) + self._sum(self.second, values)

    def _sum(self, indices: npt.NDArray[np.intp], values: npt.ArrayLike) -> Array:
        array = np.asarray(values, float)
        if array.ndim > 2 or array.shape[:1] not in ((), (len(self),)):
            raise ValueError(f"this takes a number or a row for each of {len(self)} pairs, not the shape {array.shape}")
        if array.ndim == 2:
            return np.stack([self._sum(indices, column) for column in array.T], axis=1)
        return np.bincount(indices, np.broadcast_to(array, len(self)), self.particle_count).astype(float, copy=False)


def pairs(positions: npt.ArrayLike, radius: float, box: npt.ArrayLike = 0, threads: int = 0) -> Pairs:
    """Those at most `radius` apart. `box` has the sides of a periodic box, and 0 on an axis that does not wrap."""
    first, second, gaps, distances = _motes.pairs(positions, radius, box, threads)
    return Pairs(first, second, gaps, distances, np.size(positions) // 3)
