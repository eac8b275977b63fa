"""The one way in which loops are compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a serial loop that frees the GIL, so that threads and the server run beside it.

    numba's disk cache watches only the kernel's own file. Kernels that call each other therefore
    share a file.
    """
    return cast(Callable[P, R], numba.njit(nogil=True, cache=True, error_model="numpy")(function))
