import json

import plotly.graph_objects as go
import pytest

import sdviz
from sdviz.core.cohort import make_cohort
from sdviz.core.question import Question
from sdviz.figures.fuzzy import membership_figure, pareto_figure
from sdviz.figures.theme import Picked
from sdviz.search.methods import run
from sdviz.search.settings import Settings
from sdviz.study.picks import Pick
from sdviz.tables.frames import as_table


@pytest.fixture(scope="module")
def table(heart):
    columns = heart[["age", "max_heart_rate", "st_depression", "diagnosis"]]
    return as_table(columns.rename(columns={"max_heart_rate": "<b>rate"}))


def search(table, **settings):
    return run(make_cohort(table, Question("diagnosis", "CHD")), Settings(**settings))


@pytest.fixture(scope="module")
def findings(table):
    return search(table, method="nmeef", min_confidence=0.5, evaluations=2000)


def test_each_point_is_where_its_rule_counts(table, findings):
    group = findings.pareto.front[0].subgroup
    picked = Picked(Pick("<i>A1", str(group.rule), 0), group, "<i>words")
    figure = pareto_figure(findings, table.schema, [picked])
    go.Figure(figure)
    listed, unsure, picks = figure["data"]
    assert set(listed["customdata"]) == {str(findings.rule(i)) for i in range(len(findings.rules))}
    assert len(listed["x"]) + len(unsure["x"]) == len(findings.pareto.front)
    for trace in (listed, picks):
        again = sdviz.check(table.frame, trace["customdata"], "diagnosis", "CHD")
        assert trace["x"] == pytest.approx([100 * g.tp / 139 for g in again])
        assert trace["y"] == pytest.approx([(1 + g.tp / 139 - g.fp / 164) / 2 for g in again])
        assert not any(tag in text for text in trace["hovertext"] for tag in ("<b>rate", "<i>"))


def test_triangles_span_the_range_and_lines_mark_the_counted_bounds(table, findings):
    figure = membership_figure(findings, table.schema, "<b>rate")
    go.Figure(figure)
    assert [(t["name"], t["x"], t["y"]) for t in figure["data"]] == [
        ("Low", [71, 136.5], [1, 0]),
        ("Medium", [71, 136.5, 202], [0, 1, 0]),
        ("High", [136.5, 202], [0, 1]),
    ]
    assert [shape["x0"] for shape in figure["layout"]["shapes"]] == [104, 169]
    assert figure["data"][1]["text"] == "Medium: counted above 104 and up to 169"
    assert "<b>rate" not in json.dumps(figure)


def test_a_figure_that_cannot_be_drawn_says_why(table):
    crisp, empty = search(table), search(table, method="nmeef", min_tp=200, evaluations=100)
    for figure, reason in (
        (pareto_figure(crisp, table.schema, []), "Only the search for fuzzy rules"),
        (pareto_figure(empty, table.schema, []), "ended with no rule"),
        (membership_figure(crisp, table.schema, "age"), "No rule found uses"),
    ):
        assert reason in figure["layout"]["annotations"][0]["text"]
