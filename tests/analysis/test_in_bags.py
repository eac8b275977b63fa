"""Every analysis counts bags, as pandas does."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy.stats import hypergeom

import sdviz
from sdviz.analysis.bag_sizes import bag_sizes
from sdviz.analysis.distribution import Split, distribution
from sdviz.analysis.leaks import find_leaks
from sdviz.analysis.outcomes import count_at_each_step
from sdviz.core.cohort import make_cohort
from sdviz.core.parsing import parse_rule
from sdviz.core.question import Question
from sdviz.figures.bag_sizes import bag_sizes_figure
from sdviz.figures.mirrored import mirrored_figure
from sdviz.tables.frames import as_table

RULE, QUERY = "x > 6 AND z <= 5", "x > 6 and z <= 5"


def noise(sizes, seed=0):
    """Bags of these sizes, of which the first half are positive."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.arange(len(sizes)).repeat(sizes))
    x, z, w = rng.integers(0, 10, (3, len(who)))
    c = pd.Categorical(rng.choice(list("pqrst"), len(who)))
    y = (who < len(sizes) / 2).astype(int)
    return pd.DataFrame({"who": who, "x": x, "z": z, "w": w, "flag": w // 8, "c": c, "y": y})


def cohort_of(table):
    return make_cohort(as_table(table), Question("y", 1, bag="who"))


def covered(table, query, least=1):
    return table.eval(query).groupby(table.who).sum() >= least


def counts(table, bags):
    ill = table.groupby("who").y.first() == 1
    return (bags & ill).sum(), (bags & ~ill).sum()


@pytest.fixture(scope="module")
def visits():
    table = noise(np.random.default_rng(1).integers(1, 7, 80))
    return table.assign(z=table.z.mask(table.index % 6 == 0))


@pytest.mark.parametrize(
    ("summary", "word"), [("max", "highest"), ("min", "lowest"), ("mean", "mean")]
)
def test_a_bag_is_plotted_once_at_its_summary(visits, summary, word):
    cohort = cohort_of(visits)
    spread = distribution(cohort, "w", [parse_rule(RULE, cohort.schema)], 1.0, summary=summary)
    bags = visits.groupby("who").agg({"w": summary, "y": "first"})
    bags["member"] = covered(visits, QUERY)
    for side, y in ((spread.above, 1), (spread.below, 0)):
        own = bags[bags.y == y]
        for drawn, among in ((side.everyone, own), (side.groups[0], own[own.member])):
            assert drawn.tolist() == np.histogram(among.w, spread.bins.edges)[0].tolist()
        assert side.share(0) == pytest.approx(own.member.mean())
    assert spread.note == f"Each bag is counted once, at its {word} w."
    layout = go.Figure(mirrored_figure(distribution(cohort, "w", summary=summary), [])).layout
    assert (layout.xaxis.title.text, layout.yaxis.title.text) == (f"w, {word} in each bag", "bags")


def test_a_mean_on_a_bin_edge_stays_on_it():
    table = pd.DataFrame({"who": [0, 0, 1, 2], "x": [0.1, 0.7, 0.05, None], "y": [1, 1, 0, 0]})
    spread = distribution(cohort_of(table), "x", width=0.1, summary="mean")
    assert spread.labels[spread.above.everyone.argmax()] == "0.4 to under 0.5"
    assert spread.below.missing == 1


def test_levels_and_sides_go_by_the_commonest_value(visits):
    modes = visits.groupby("who")[["c", "flag"]].agg(lambda values: values.mode()[0])
    spread = distribution(cohort_of(visits), "c", split=Split("flag", 1, 0))
    expected = pd.crosstab(modes.flag, modes.c).loc[[1, 0], list(spread.labels)]
    assert [spread.above.everyone.tolist(), spread.below.everyone.tolist()] == (
        expected.to_numpy().tolist()
    )
    assert "at its commonest c, on the side of its commonest flag" in spread.note


@pytest.mark.parametrize("least", [1, 2])
def test_contributions_curves_members_and_coverage(visits, least):
    asked = {"target": "y", "positive": 1, "bag": "who", "min_instances": least}
    inside, parent = covered(visits, QUERY, least), covered(visits, "x > 6", least)
    assessed = covered(visits, "x > 6 and z == z", least)
    last = sdviz.contributions(visits, RULE, **asked)[1]
    assert (last.without.tp, last.without.fp) == counts(visits, parent)
    assert (last.removed_positives, last.removed_negatives) == counts(visits, assessed & ~inside)
    assert last.unassessed == (parent & ~assessed).sum()

    for place, query in enumerate(("x > {} and z <= 5", "x > 6 and z <= {}")):
        curve = sdviz.cut_off_curve(visits, RULE, place=place, **asked)
        expected = [counts(visits, covered(visits, query.format(c), least)) for c in curve.cuts]
        assert list(zip(curve.tp, curve.fp, strict=True)) == expected

    members, rows = sdviz.members(visits, RULE, **asked), visits.who.map(inside)
    assert members.members.tolist() == np.flatnonzero(rows).tolist()
    assert members.missed.tolist() == np.flatnonzero(~rows & (visits.y == 1)).tolist()
    assert sdviz.cases(visits, RULE, **asked).pool_size == counts(visits, inside)[0]

    other = covered(visits, "w > 6", least)
    both = sdviz.coverage(visits, [RULE, "w > 6"], **asked)
    assert (both.tp, both.fp) == counts(visits, inside | other)
    assert (both.only_tp[0], both.only_fp[0]) == counts(visits, inside & ~other)
    first, second = sdviz.weighted_covering(visits, [RULE, "w > 6"], **asked)
    assert first.weight == counts(visits, other)[0]
    assert second.weight == counts(visits, inside)[0] - counts(visits, inside & other)[0] / 2


@pytest.mark.parametrize("exceptions", [0, 0.2])
def test_more_visits_alone_make_no_supporting_factor(exceptions):
    found = 0
    for seed in range(40):
        swapped = np.random.default_rng(seed).random(200) < exceptions
        table = noise(np.where((np.arange(200) < 100) ^ swapped, 6, 3), seed)
        factors = sdviz.factors(table, "x > 6", "y", 1, bag="who").supporting
        found += len({factor.condition.column for factor in factors})
    assert found <= 0.05 * 40 * 4


def test_a_large_cohort_is_not_fooled_by_the_sizes_within_a_quintile():
    table = noise(np.random.default_rng(0).geometric(np.repeat([1 / 12, 1 / 3], 10_000)))
    assert sdviz.factors(table, "x > 6", "y", 1, bag="who").supporting == ()
    assert not any(group.confirmed for group in sdviz.mine(table, "y", 1, bag="who", depth=2))


@pytest.mark.parametrize("least", [1, 2])
def test_real_factors_are_found_and_tested_within_sizes(least):
    table = noise(np.tile([3, 6], 100))
    planted = (table.groupby("who").cumcount() < 2) & (table.y == 1) & (table.who % 5 > 0)
    table.loc[planted, ["z", "w", "flag", "c"]] = -5, 15, 1, "q"
    factors = sdviz.factors(table, "x > 3", "y", 1, bag="who", min_instances=least).supporting
    assert {(f.condition.column, f.condition.op) for f in factors} == {
        ("z", "<="), ("w", ">"), ("flag", "="), ("c", "="),
    }  # fmt: skip
    bags = table.groupby("who").y.agg(["first", "size"])
    bags = bags[covered(table, "x > 3", least) | (bags["first"] == 0)]
    for factor in factors:
        c = factor.condition
        met = covered(table, f"{c.column} {'==' if c.op == '=' else c.op} {c.value!r}", least)
        excess = variance = 0
        for _, like in bags.assign(met=met).groupby("size"):
            chance = hypergeom(len(like), like["first"].sum(), like.met.sum())
            excess += like["first"][like.met].sum() - chance.mean()
            variance += chance.var()
        assert factor.chi_square == pytest.approx(excess**2 / variance)
        assert (factor.positives, factor.negatives) == counts(
            table, met & met.index.isin(bags.index)
        )


def test_bags_of_one_row_give_the_factors_of_rows(heart):
    asked = ("age > 55", "diagnosis", "CHD")
    as_bags = sdviz.factors(heart.assign(who=range(303)), *asked, bag="who")
    assert as_bags == sdviz.factors(heart, *asked)


def test_one_row_can_give_a_bag_away():
    table = noise(np.tile([5, 9], 50))
    last = ~table.duplicated("who") & (table.y == 1)
    table["low"] = table.x.mask(last, -1)
    table["code"] = table.c.astype(str).mask(last, "died")
    assert [leak.column for leak in find_leaks(cohort_of(table))] == ["low", "code"]


def test_bag_size_is_no_leak_and_hides_none():
    table = noise([200] * 50 + [1] * 50)
    table["u"] = np.random.default_rng(2).random(len(table))
    assert [leak.column for leak in find_leaks(cohort_of(table.assign(copy=table.y)))] == ["copy"]


def test_the_steps_end_with_the_bags(visits):
    steps = count_at_each_step(as_table(visits), Question("y", 1, where="x > 4", bag="who"))
    kept = visits[visits.x > 4]
    assert list(steps.items())[-2:] == [("Analysed", len(kept)), ("Bags", kept.who.nunique())]


def test_bag_size_by_class():
    sizes = bag_sizes(cohort_of(noise([1, 2, 5, 5, 3, 3, 3, 3])))
    assert (sizes.positive.bags, sizes.positive.rows, sizes.negative.median) == (4, 13, 3)
    assert sizes.sentence == (
        "Bags of y = 1 have a median of 3.5 rows (1 to 5), and bags of y = 0 have 3 rows."
    )
    above, below = go.Figure(bag_sizes_figure(sizes)).data
    assert (above.x, above.y, below.y) == ((1, 2, 3, 4, 5), (1, 1, 0, 0, 2), (0, 0, -4, 0, 0))
