"""Quality measures. Each rises with TP and falls with FP, which is all that a search assumes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from sdviz.core.arrays import Floats, Ints

Counts = int | Ints | Floats


class Measure(Protocol):
    def __call__(self, tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats: ...


@dataclass(frozen=True)
class Qg:
    """TP / (FP + g). A larger g forgives more false positives and so favours general rules."""

    g: float

    def __call__(self, tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats:
        return _real(tp) / (_real(fp) + self.g)


@dataclass(frozen=True)
class Qc:
    """TP − c × FP, where c is the price of a false positive in true positives."""

    c: float

    def __call__(self, tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats:
        return _real(tp) - self.c * _real(fp)


def wracc(tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats:
    """Weighted relative accuracy, or unusualness: (n/N)(TP/n − Pos/N)."""
    return _excess(tp, fp, pos, neg) / (_real(pos) + neg) ** 2


def normalised_wracc(tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats:
    """WRAcc on a scale from 0 to 1, with 0.5 for no effect: (1 + TP/Pos − FP/Neg) / 2."""
    return 0.5 + _excess(tp, fp, pos, neg) / (2 * _real(pos) * neg)


def binomial(tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats:
    """q_BT, the signed root of the 2 × 2 table's chi-square; 0 for nobody or everybody."""
    size, total = _real(tp) + fp, _real(pos) + neg
    spread = size * (total - size) * pos * neg
    # Where the spread is 0 so is the excess, and any divisor gives the 0 that is wanted.
    return _excess(tp, fp, pos, neg) * np.sqrt(total / np.maximum(spread, 1))


# Each measure by name, made from the settings g and c.
MEASURES: dict[str, Callable[[float, float], Measure]] = {
    "qg": lambda g, c: Qg(g),
    "qc": lambda g, c: Qc(c),
    "wracc": lambda g, c: wracc,
    "nwracc": lambda g, c: normalised_wracc,
    "binomial": lambda g, c: binomial,
}


def _real(counts: Counts) -> Floats:
    return np.asarray(counts, dtype=np.float64)


def _excess(tp: Counts, fp: Counts, pos: Counts, neg: Counts) -> Floats:
    # A whole number held exactly, so that rules of equal quality really tie.
    return _real(tp) * neg - _real(fp) * pos
