import numpy as np
import pandas as pd
import pytest

from sdviz.analysis.bins import Bins, Span
from sdviz.analysis.distribution import Split, distribution
from sdviz.core.cohort import make_cohort
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.errors import SdvizError
from sdviz.tables.frames import as_table


def cohort_of(bag=None, **columns):
    return make_cohort(as_table(pd.DataFrame(columns)), Question("y", 1, bag=bag))


@pytest.mark.parametrize("seed", range(30))
def test_counts_equal_pandas_at_every_width(seed):
    rng = np.random.default_rng(seed)
    x = pd.Series(rng.integers(-40, 90, 200) / 10.0 ** rng.integers(0, 7)).mask(
        rng.random(200) < 0.1
    )
    y, z = rng.integers(0, 2, 200), rng.integers(0, 9, 200)
    cohort = cohort_of(x=x, y=y, z=z)
    for width in Span.of(x.to_numpy()).widths:
        spread = distribution(cohort, "x", [parse_rule("z > 3", cohort.schema)], width)
        bins = pd.cut(x, spread.bins.edges, right=False, precision=12)
        assert bins.count() == x.count()
        assert len(set(spread.labels)) == len(spread.labels) <= 202
        for side, value in ((spread.above, 1), (spread.below, 0)):
            inside = (y == value) & (z > 3)
            assert side.everyone.tolist() == bins[y == value].value_counts(sort=False).tolist()
            assert side.groups[0].tolist() == bins[inside].value_counts(sort=False).tolist()
            assert side.missing == x[y == value].isna().sum()
            assert side.share(0) == x[inside].count() / x[y == value].count()


def test_a_decimal_edge_starts_its_bin():
    values = np.array([0.0, 0.3, 0.7])
    bins = Bins(Span.of(values), 0.1)
    assert [bins.labels[i] for i in bins.place(values)][1:] == [
        "0.3 to under 0.4",
        "0.7 to under 0.8",
    ]


@pytest.mark.parametrize(("x", "labels"), [([7, 7], ("7",)), ([0, 2], ("0", "1", "2"))])
def test_few_whole_numbers_get_a_bin_each(x, labels):
    assert distribution(cohort_of(x=x, y=[0, 1]), "x").labels == labels


def test_rare_levels_share_a_bar():
    x = [f"code {i}" for i in range(40) for _ in range(3 + (i < 15))]
    spread = distribution(cohort_of(x=x, y=np.arange(len(x)) % 2), "x")
    assert spread.labels[-1] == "25 others"
    assert (spread.above.everyone + spread.below.everyone).tolist() == [4] * 15 + [75]


def test_a_bag_is_counted_once_at_its_highest_value():
    spread = distribution(
        cohort_of("who", who=list("aabb"), x=[1, 3, 2, None], y=[1, 1, 0, 0]), "x"
    )
    assert (spread.above.everyone.tolist(), spread.below.everyone.tolist()) == ([0, 1], [1, 0])


def test_the_two_sides_must_differ():
    with pytest.raises(SdvizError, match="two different values"):
        distribution(cohort_of(x=[1, 2], y=[0, 1]), "x", split=Split("y", 1, "1.0"))


@pytest.mark.parametrize("groups", [0, 8, 9, 20])
def test_any_number_of_groups_is_counted(groups):
    x, y, z = np.random.default_rng(groups).integers(0, [[5], [2], [25]], (3, 500))
    cohort = cohort_of(x=x, y=y, z=z)
    rules = [parse_rule(f"z > {cut}", cohort.schema) for cut in range(groups)]
    spread = distribution(cohort, "x", rules, width=1)
    for side, members in ((spread.above, y == 1), (spread.below, y == 0)):
        expected = [np.bincount(x[members & (z > cut)], minlength=5) for cut in range(-1, groups)]
        assert np.array_equal([side.everyone, *side.groups], expected)
