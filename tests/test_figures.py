import numpy as np
import plotly.graph_objects as go
import pytest

import sdviz
from sdviz.analysis.distribution import distribution
from sdviz.core.cohort import make_cohort
from sdviz.core.measures import Qc
from sdviz.core.question import Question
from sdviz.figures.labels import label_places
from sdviz.figures.mirrored import mirrored_figure
from sdviz.figures.theme import Picked
from sdviz.figures.tpfp import Space, hull_figure, stages_figure
from sdviz.study.picks import Pick


@pytest.fixture
def cohort(heart_dataset):
    return make_cohort(heart_dataset.table, Question("diagnosis", "CHD"))


@pytest.fixture
def picked(heart):
    (group,) = sdviz.check(heart, "age > 55 AND sex = male", "diagnosis", "CHD")
    return Picked(Pick(str(group.rule), "A1", 0), group, "older men")


@pytest.mark.parametrize("attribute", ["age", "st_depression", "st_slope"])
def test_areas_under_the_curves_give_both_rates(cohort, picked, attribute):
    spread = distribution(cohort, attribute, [picked.subgroup.rule])
    figure = go.Figure(mirrored_figure(spread, [picked]))
    ill, found, well, included = (np.trapezoid(trace.y, trace.x) for trace in figure.data)
    assert (found / ill, included / well) == pytest.approx((69 / 139, 30 / 164))
    assert figure.data[1].name == "<b>A1</b> 50% of CHD, 18% of healthy"
    assert figure.data[1].line.dash == "solid" != figure.data[3].line.dash
    axis = figure.layout.yaxis
    assert min(axis.tickvals) < 0
    assert axis.ticktext == tuple(str(abs(tick)) for tick in axis.tickvals)


def test_ordered_levels_keep_their_order_as_bars(cohort):
    figure = go.Figure(mirrored_figure(distribution(cohort, "st_slope"), [], bars=True))
    assert figure.layout.xaxis.ticktext == ("upsloping", "flat", "downsloping")
    assert [trace.y for trace in figure.data] == [(36, 91, 12), (-106, -49, -9)]


def test_the_qc_iso_line_has_slope_c_and_the_left_part_holds_every_pick(heart, cohort, picked):
    hulls, space = (
        sdviz.hull(heart, "diagnosis", "CHD"),
        Space(cohort.census, cohort.schema, [picked]),
    )
    figure = go.Figure(hull_figure(space, hulls, [], picked.subgroup, Qc(2)))
    (line,) = figure.select_traces({"name": "iso-line"})
    assert np.polyfit(line.x, line.y, 1) == pytest.approx([2, 69 - 2 * 30])
    assert 30 < figure.layout.xaxis.range[1] < 82
    assert figure.data[0].line.width > 3 * figure.data[1].line.width
    assert len(go.Figure(stages_figure(space, {"A": hulls, "B": hulls})).data) == 8


def test_a_label_steps_aside_from_a_point_and_two_labels_part():
    assert label_places([(5, 5)], [], [], (1, 1)) == ["bottom right"]
    assert label_places([(5, 5)], [(6, 4)], [], (1, 1)) != ["bottom right"]
    assert len(set(label_places([(5, 5), (5, 5)], [], [], (1, 1)))) == 2
