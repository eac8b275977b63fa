import json

import plotly.graph_objects as go
import pytest

import sdviz
from sdviz.figures.forest import ForestRow, forest_figure
from sdviz.figures.theme import Picked
from sdviz.study.picks import Pick

CHD = ("diagnosis", "CHD")


@pytest.fixture
def row(heart):
    def make(rule, name="A1", held_out=False, **options):
        (group,) = sdviz.check(heart, rule, *CHD)
        (found,) = sdviz.estimates(heart, rule, *CHD, **options)
        later = sdviz.estimates(heart[200:], rule, *CHD, **options)[0] if held_out else None
        return ForestRow(Picked(Pick(rule, name, 1), group, name), found, later)

    return make


def test_each_estimate_is_drawn_beside_its_numbers(row):
    one = row("age > 55", held_out=True, adjust_for="sex")
    figure = go.Figure(forest_figure([one]))
    shown = (one.found.odds_ratio, one.found.adjusted_odds_ratio, one.held_out.odds_ratio)
    intervals, points = figure.data[1:7:2], figure.data[2:7:2]
    numbers = figure.layout.annotations[1:]
    for estimate, interval, point, number in zip(shown, intervals, points, numbers, strict=True):
        assert (*interval.x, *point.x) == (estimate.low, estimate.high, estimate.value)
        assert (number.text, number.y) == (str(estimate), point.y[0])
        assert interval.line.color == one.picked.colour
    assert [key.name for key in figure.data[7:]] == [
        "discovery",
        "discovery, adjusted",
        "hold-out, unadjusted",
    ]
    assert len({point.marker.symbol for point in points}) == 3
    assert (figure.layout.xaxis.type, figure.data[0].x) == ("log", (1, 1))


def test_zero_and_infinity_get_arrows_and_their_own_ticks(row):
    drawn = forest_figure([row("age > 76"), row("age < 30"), row("age > 200")])
    json.dumps(drawn, allow_nan=False)
    figure = go.Figure(drawn)
    axis = figure.layout.xaxis
    ticks = dict(zip(axis.ticktext, axis.tickvals, strict=True))
    _, up, infinite, down, zero, _ = figure.data
    assert (up.marker.symbol[1], down.marker.symbol[0]) == ("triangle-right", "triangle-left")
    assert (zero.x[0], ticks["1"], infinite.x[0]) == (ticks["0"], 1, ticks["∞"])
    assert 10 ** axis.range[0] < ticks["0"] < ticks["∞"] < 10 ** axis.range[1]
    assert figure.layout.annotations[-1].text == "not estimable"


def test_an_adjusted_odds_ratio_is_not_drawn_among_risk_ratios(row):
    one = row("age > 55", is_cohort=True, adjust_for="sex")
    notes = forest_figure([one], "risk_ratio")["layout"]["annotations"]
    assert [note["text"] for note in notes[1:]] == [str(one.found.risk_ratio)]


def test_an_empty_plot_says_why(row):
    for figure, words in [
        (forest_figure([]), "Pick a group"),
        (forest_figure([row("age > 200")]), "No odds ratio is estimable"),
        (forest_figure([row("age > 55")], "risk_ratio"), "needs a cohort"),
    ]:
        assert words in figure["layout"]["annotations"][0]["text"]


def test_users_text_is_escaped(row):
    text = json.dumps(forest_figure([row("age > 55", name="<i>old</i>")]))
    assert "&lt;i&gt;old" in text
    assert "<i>" not in text
