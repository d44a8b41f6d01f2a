"""Names for types, for annotations."""
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[np.floating[Any]]
Acceleration = Callable[[Array, Array, float], Array]
Backend = Literal["auto", "cpu", "gpu"]
Ids = npt.ArrayLike | Iterable[int]
