"""What every plot shares: its named groups, and a title and caption so that it stands alone."""

from collections.abc import Iterable

from sdviz.api.arguments import Rules, named, subgroup_of
from sdviz.core.cohort import Cohort
from sdviz.core.subgroup import Subgroup
from sdviz.figures import theme
from sdviz.figures.theme import Figure, Picked
from sdviz.plots.private import Plot
from sdviz.result import Result
from sdviz.study.picks import MOST_PICKS, Pick
from sdviz.tables.schema import Schema

# Short, since a name labels a point.
PREFIX = "R"
_OF_A_LONG_LIST = 3
# In pixels. The caption is wrapped for this width.
WIDTH, _LINE_HEIGHT, _AXIS_ROOM = 880, 15, 58


def picked_in(cohort: Cohort, rules: Rules) -> list[Picked]:
    """Rules are counted afresh, since they may come from another table."""
    groups = {name: subgroup_of(cohort, rule) for name, rule in named(rules, PREFIX).items()}
    return picks_of(groups, cohort.schema)


def leading(rules: Rules) -> Rules:
    """A result with more groups than there are colours is shown by its first few."""
    if isinstance(rules, Result) and len(rules) > MOST_PICKS:
        return rules[:_OF_A_LONG_LIST]
    return rules


def picks_of(groups: dict[str, Subgroup], schema: Schema) -> list[Picked]:
    return [
        Picked(Pick(str(group.rule), name, colour), group, words_of(group, schema))
        for colour, (name, group) in enumerate(groups.items())
    ]


def words_of(group: Subgroup, schema: Schema) -> str:
    return group.rule.in_words(schema) + f" ({group.label})" * bool(group.label)


def framed(figure: Figure, notes: Iterable[str], height: int = 340, legend_rows: int = 1) -> Plot:
    """`notes` follow the figure's own caption. `height` is that of the area within the axes."""
    layout = figure["layout"]
    meta = layout["meta"]
    caption = [*meta["caption"], *theme.caption_lines(notes)]
    top, bottom = 44 + 20 * legend_rows, _AXIS_ROOM + _LINE_HEIGHT * len(caption) + 14
    below = {
        "text": "<br>".join(caption) or " ",
        "xref": "paper",
        "x": 0,
        "xanchor": "left",
        "yref": "paper",
        "y": 0,
        "yanchor": "top",
        "yshift": -_AXIS_ROOM,
        "align": "left",
        "showarrow": False,
        "font": {"size": 11},
    }
    title = {"x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 14}, "font": {"size": 15}}
    frame = {
        # plotly's default template would restyle whatever the theme leaves unsaid.
        "template": {},
        "title": title | {"text": meta["title"]},
        "width": WIDTH,
        "height": top + height + bottom,
        "margin": {"l": 64, "r": max(24, layout["margin"]["r"]), "t": top, "b": bottom},
        "annotations": [*layout.get("annotations", ()), below],
    }
    return Plot(figure["data"], layout | frame)
