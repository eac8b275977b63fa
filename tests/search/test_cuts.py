import numpy as np
import pytest

from sdviz.search.cuts import cut_offs
from sdviz.tables.schema import Column


def cuts_of(cells, cuts="all", **limits):
    values, counts = np.unique(np.asarray(cells, dtype=float), return_counts=True)
    return cut_offs(values, counts, Column("x", "numeric", **limits), cuts).tolist()


@pytest.mark.parametrize(
    ("low", "high", "cut"),
    [
        (55, 56, 55),
        (58, 63, 60),
        (63, 68, 65),
        (61, 64, 62),
        (-3, 2, 0),
        (-3, 0, -2),
        (0.29, 0.31, 0.3),
        (1234.5, 98765, 50_000),
        (2e-6, 3e-6, 2e-6),
        (1, np.nextafter(1, 2), 1),
        (1.7e308, 1.75e308, 1.7e308),
    ],
)
def test_the_roundest_number_in_a_gap(low, high, cut):
    assert cuts_of([low, high]) == [cut]


@pytest.mark.parametrize("seed", range(40))
def test_each_cut_splits_the_values_somewhere_new(seed):
    rng = np.random.default_rng(seed)
    cells = rng.standard_cauchy(300).round(rng.integers(0, 12)) * 10.0 ** rng.integers(-12, 12)
    values = np.unique(cells)
    assert values.searchsorted(cuts_of(cells), "right").tolist() == list(range(1, len(values)))
    places = values.searchsorted(cuts_of(cells, 8), "right")
    assert 6 <= len(places) <= 8
    assert (np.diff([0, *places, len(values)]) > 0).all()


def test_quantile_cuts_are_round_and_even():
    cells = np.random.default_rng(0).normal(130, 18, 100_000)
    cuts = cuts_of(cells, 32)
    assert all(cut == round(cut) for cut in cuts)
    shares = [(cells <= cut).mean() for cut in cuts]
    assert shares == pytest.approx(np.arange(1, 33) / 33, abs=0.5 / 33 + 1e-4)


def test_a_very_common_value_leaves_cuts_for_the_others():
    assert len(cuts_of(np.r_[np.zeros(9500), np.arange(1, 501)], 32)) >= 31


def test_no_cut_lies_beyond_a_detection_limit():
    cells = [np.nextafter(0.5, 0), 0.3, 0.7, 83, np.nextafter(90, 99), 120]
    assert cuts_of(cells, lower_limit=0.5, upper_limit=90) == [0.5, 50, 90]
