import numpy as np
import pytest
from scipy.stats import chi2_contingency

from sdviz.core.measures import MEASURES, Qc, Qg, binomial, normalised_wracc, wracc


@pytest.mark.parametrize(
    ("measure", "expected"),
    [(wracc, 0.1), (normalised_wracc, 0.7083), (binomial, 4.7140), (Qg(5), 2), (Qc(2), 10)],
)
def test_t1_worked_example(measure, expected):
    assert measure(20, 5, 40, 60) == pytest.approx(expected, abs=1e-4)


def test_t1_binomial_squared_is_pearsons_chi_square():
    chi_square = chi2_contingency([[20, 5], [20, 55]], correction=False).statistic
    assert binomial(20, 5, 40, 60) ** 2 == pytest.approx(chi_square)
    assert chi_square == pytest.approx(22.2222, abs=1e-4)


def test_t4_qg_keeps_the_large_parent_and_qc_the_small_one():
    assert Qg(5)(20, 0, 50, 50) == 4
    tp, fp = np.array([40, 5]), np.array([20, 1])
    assert Qg(5)(tp, fp, 50, 50) == pytest.approx([1.6, 0.8333], abs=1e-4)
    assert Qc(4)(tp, fp, 50, 50).tolist() == [-40, 1]


def test_nobody_and_everybody_show_no_effect():
    for tp, fp in ((0, 0), (40, 60)):
        assert (wracc(tp, fp, 40, 60), binomial(tp, fp, 40, 60)) == (0, 0)
        assert normalised_wracc(tp, fp, 40, 60) == 0.5


@pytest.mark.parametrize("name", MEASURES)
def test_every_measure_rises_with_tp_and_falls_with_fp(name):
    tp, fp = np.mgrid[:14, :30]
    grid = MEASURES[name](3, 0.5)(tp, fp, 13, 29)
    assert (np.diff(grid, axis=0) > 0).all()
    assert (np.diff(grid, axis=1) <= 0).all()


def test_large_counts_do_not_overflow():
    tp, fp = np.array([2_000_000], np.int32), np.array([1_000_000], np.int32)
    assert wracc(tp, fp, 4_000_000, 6_000_000) == pytest.approx(0.08)
