"""Short names for the array types in signatures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Bits = NDArray[np.uint64]
# A column as it is computed on: floats with NaN for missing, or level codes with -1 for missing.
Values = NDArray[Any]
