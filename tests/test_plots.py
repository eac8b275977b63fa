import webbrowser
from pathlib import Path
from types import SimpleNamespace

import plotly.graph_objects as go
import plotly.io as pio
import pytest

import sdviz

CHD = ("diagnosis", "CHD")
RULE = "sex = male AND age > 55"
PRIVATE = '"showSendToCloud": false'
PLOTLY_TYPE = "application/vnd.plotly.v1+json"


@pytest.fixture(scope="module")
def plot(heart):
    return sdviz.plot_distribution(heart, {"<i>men": RULE}, *CHD)


def caption(plot):
    return plot.layout.annotations[-1].text.replace("<br>", " ")


def points(plot, name):
    return [list(zip(t.x, t.y, strict=True)) for t in plot.data if t.name == name]


def test_a_plot_is_a_figure_that_stands_alone(plot):
    assert isinstance(plot, go.Figure)
    assert plot.layout.title.text == "Distribution over age"
    assert caption(plot).startswith("&lt;i&gt;men: ")
    assert "139 CHD, 164 healthy" in caption(plot)


def test_written_pages_are_private(plot, tmp_path):
    plot.write_html(tmp_path / "plot.html", config={"scrollZoom": True})
    for page in ((tmp_path / "plot.html").read_text("utf-8"), plot.to_html(), plot._repr_html_()):
        assert PRIVATE in page
        assert ' src="http' not in page


@pytest.mark.parametrize("renderer", ["plotly_mimetype", "colab", "plotly_mimetype+notebook"])
def test_notebook_output_is_private(plot, renderer, monkeypatch):
    shown = []
    ipython = SimpleNamespace(display=lambda bundle, raw: shown.append(bundle))
    monkeypatch.setattr("sdviz.plots.private.get_module", lambda name: ipython)
    monkeypatch.setattr(pio.renderers, "_default_name", renderer)
    plot.show()
    for bundle in (shown[0], plot._repr_mimebundle_()):
        assert bundle[PLOTLY_TYPE]["config"]["showSendToCloud"] is False
        assert PRIVATE in bundle["text/html"]
        assert ' src="http' not in bundle["text/html"]


def test_the_small_form_is_private_too(plot, monkeypatch):
    monkeypatch.setattr(pio.renderers, "_default_name", "jupyterlab")
    assert plot._repr_mimebundle_()[PLOTLY_TYPE]["config"]["showSendToCloud"] is False
    assert plot._repr_html_() is None


def test_the_browser_gets_a_private_page(plot, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    plot.show("browser")
    assert PRIVATE in (tmp_path / Path(opened[0]).name).read_text("utf-8")


def test_stages_come_from_columns_or_hulls(heart, stages):
    found = sdviz.hull(heart, *CHD, columns=stages["B"])
    plot = sdviz.plot_hull(heart, *CHD, stages={"A": stages["A"], "B": found})
    assert [hull[1] for hull in points(plot, "exact hull")] == [(0, 14), (0, 20)]
    with pytest.raises(sdviz.SdvizError, match="other patients"):
        sdviz.plot_hull(heart[:200], *CHD, hulls=found)


def test_a_searchs_region_and_optimum_stay_with_its_patients(heart):
    found = sdviz.mine(heart, *CHD, depth=2, permutations=99)
    here = sdviz.plot_hull(heart, *CHD, rules=found, hulls=False)
    assert points(here, "chance alone") == [list(found.origin.chance.region)]
    assert points(here, "picked")[0] + points(here, "listed")[0] == [(g.fp, g.tp) for g in found]
    there = sdviz.plot_hull(heart[:200], *CHD, rules=found, hulls=False)
    assert not points(there, "chance alone") + points(there, "iso-line")
    assert points(there, "picked") == [
        [(g.fp, g.tp) for g in sdviz.check(heart[:200], found[:3], *CHD)]
    ]


def test_compared_lists_are_all_in_view(heart):
    lists = {"specific": sdviz.mine(heart, *CHD, depth=2, g=1), "wide": ["age > 40"]}
    plot = sdviz.plot_hull(heart, *CHD, rules=lists, depth=1)
    assert points(plot, "specific") == [[(g.fp, g.tp) for g in lists["specific"]]]
    assert plot.layout.xaxis.range[1] > points(plot, "wide")[0][0][0] > 100
    assert "above the exact hull" in caption(plot)
    assert "above the exact" not in caption(sdviz.plot_hull(heart, *CHD, rules="age > 40", depth=1))


def test_the_forest_shows_the_numbers_of_validate(heart):
    discovery, held = sdviz.set_aside(heart, 0.3)
    (group,) = sdviz.validate(discovery, RULE, *CHD, held_out=held)
    plot = sdviz.plot_forest(discovery, RULE, *CHD, held_out=held)
    assert [note.text for note in plot.layout.annotations[1:-1]] == [
        str(group.discovery.odds_ratio),
        str(group.held_out.found.odds_ratio),
    ]


def test_the_cut_off_is_the_first_bound(heart):
    (group,) = sdviz.check(heart, RULE, *CHD)
    assert (55, group.size) in points(
        sdviz.plot_cut_off(heart, RULE, *CHD), "patients in the group"
    )[0]


def test_a_fuzzy_result_has_labels_and_a_front(heart):
    found = sdviz.mine(
        heart, *CHD, method="nmeef", columns=["age", "max_heart_rate"], min_confidence=0.4
    )
    assert [trace.name for trace in sdviz.plot_fuzzy_labels(found).data] == [
        "Low",
        "Medium",
        "High",
    ]
    assert points(sdviz.plot_front(found), "picked")[0][0][0] == 100 * found[0].sensitivity


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: sdviz.plot_bag_sizes(t, *CHD), "not bags"),
        (lambda t: sdviz.plot_front(sdviz.check(t, RULE, *CHD)), "nmeef"),
        (lambda t: sdviz.plot_forest(t, RULE, *CHD, ratio="risk_ratio"), "is_cohort"),
        (lambda t: sdviz.plot_distribution(t, RULE, *CHD, bin_width=3.3), "Choose from"),
        (lambda t: sdviz.plot_distribution(t, [RULE] * 9, *CHD), "Up to 8"),
        (lambda t: sdviz.plot_cut_off(t, [RULE, RULE], *CHD), "One rule"),
        (lambda t: sdviz.plot_hull(t, *CHD, stages={}), "one or more stages"),
    ],
)
def test_what_cannot_be_drawn_is_refused(heart, call, message):
    with pytest.raises(sdviz.SdvizError, match=message):
        call(heart)
