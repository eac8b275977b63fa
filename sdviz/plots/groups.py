"""Plots of given groups. Every call takes the question keywords of `mine`."""

from collections.abc import Iterable
from typing import Unpack

import pandas as pd

from sdviz.analysis.bag_sizes import bag_sizes
from sdviz.analysis.contributions import cut_off_curve, is_numeric_bound
from sdviz.analysis.distribution import Split, distribution
from sdviz.api.arguments import AskedOfGroup, RuleLike, Rules, cohort_of, names_of
from sdviz.api.holding import validate
from sdviz.api.notices import repeat_notices
from sdviz.core.cohort import Cohort
from sdviz.errors import SdvizError
from sdviz.evidence.estimates import estimates
from sdviz.figures.bag_sizes import bag_sizes_figure
from sdviz.figures.curve import curve_figure
from sdviz.figures.forest import ForestRow, forest_figure, forest_height
from sdviz.figures.mirrored import mirrored_figure
from sdviz.plots.framing import framed, leading, picked_in
from sdviz.plots.private import Plot
from sdviz.result import Result
from sdviz.study.picks import MOST_PICKS


def plot_distribution(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    *,
    attribute: str | None = None,
    bin_width: float | None = None,
    percent: bool = False,
    bars: bool = False,
    sides: tuple[str, str | float, str | float] | None = None,
    summary: str = "max",
    **asked: Unpack[AskedOfGroup],
) -> Plot:
    """The Y+/Y− plot: how everyone, and each group, spreads over `attribute`.

    That is the first numeric column unless named. `percent` scales each side to 100. `sides` is a
    column and two of its values, to stand above and below in place of the outcome. A bag stands
    at its `max`, `min` or `mean` value. Of a result with too many groups, the first 3 are drawn.
    """
    cohort = cohort_of(table, target, positive, asked)
    notes = [f"{cohort.census}."]
    picked = picked_in(cohort, leading(rules))
    if isinstance(rules, Result) and len(rules) > len(picked):
        notes.append(f"The first {len(picked)} of {len(rules):,} groups are drawn.")
    if len(picked) > MOST_PICKS:
        raise SdvizError(f"Up to {MOST_PICKS} groups can be told apart by colour. Give fewer.")
    spread = distribution(
        cohort,
        _first_attribute(cohort) if attribute is None else str(attribute),
        [group.subgroup.rule for group in picked],
        bin_width,
        Split(*sides) if sides else None,
        summary,
    )
    if spread.bins and bin_width is not None and bin_width not in spread.bins.span.widths:
        widths = ", ".join(f"{width:g}" for width in spread.bins.span.widths)
        raise SdvizError(f"The bin width {bin_width!r} does not suit it. Choose from {widths}.")
    figure = mirrored_figure(spread, picked, percent, bars)
    return framed(figure, notes, legend_rows=1 + len(picked) // 3)


def plot_bag_sizes(
    table: pd.DataFrame,
    target: str,
    positive: str | float | None = None,
    *,
    percent: bool = False,
    **asked: Unpack[AskedOfGroup],
) -> Plot:
    """How many rows the bags of each class have. A larger bag meets any rule more easily."""
    cohort = cohort_of(table, target, positive, asked)
    if cohort.bag is None:
        raise SdvizError("Rows are counted here, not bags. Name their column with bag=.")
    sizes = bag_sizes(cohort)
    return framed(bag_sizes_figure(sizes, percent), [f"{cohort.census}.", sizes.sentence])


def plot_cut_off(
    table: pd.DataFrame,
    rule: RuleLike,
    target: str,
    positive: str | float | None = None,
    *,
    place: int | None = None,
    **asked: Unpack[AskedOfGroup],
) -> Plot:
    """The group at other cut-offs of its condition at `place`: by default, its first cut-off."""
    cohort = cohort_of(table, target, positive, asked)
    (group,) = picked_in(cohort, [rule])
    parsed = group.subgroup.rule
    if place is None:
        bounds = (i for i, c in enumerate(parsed.conditions) if is_numeric_bound(c, cohort.schema))
        place = next(bounds, 0)
    curve = cut_off_curve(cohort, parsed, place)
    figure = curve_figure(curve, cohort.schema.column(curve.condition.column), group)
    return framed(figure, [f"{cohort.census}.", "The other conditions stay as they are."])


def plot_forest(
    table: pd.DataFrame,
    rules: Rules,
    target: str,
    positive: str | float | None = None,
    *,
    held_out: pd.DataFrame | None = None,
    ratio: str = "odds_ratio",
    is_cohort: bool = False,
    adjust_for: str | Iterable[str] = (),
    **asked: Unpack[AskedOfGroup],
) -> Plot:
    """Each group's ratio and 95% interval, as `estimates` gives them, or `validate` if `held_out`.

    `ratio="risk_ratio"` needs `is_cohort`.
    """
    if ratio == "risk_ratio" and not is_cohort:
        raise SdvizError(
            "A risk ratio needs a cohort. If nobody was sampled by outcome, add is_cohort=True."
        )
    cohort, columns = cohort_of(table, target, positive, asked), names_of(adjust_for)
    picked = picked_in(cohort, rules)
    if held_out is None:
        rows = [
            ForestRow(g, estimates(cohort, g.subgroup.rule, is_cohort, columns)) for g in picked
        ]
        notes = [f"{cohort.census}.", *repeat_notices(cohort.table, cohort.census.unit)]
    else:
        both = validate(
            table,
            [group.subgroup for group in picked],
            target,
            positive,
            held_out=held_out,
            is_cohort=is_cohort,
            adjust_for=columns,
            **asked,
        )
        rows = [
            ForestRow(group, each.discovery, each.held_out.found)
            for group, each in zip(picked, both, strict=True)
        ]
        notes = [*both.heading, *both.notices]
    if unassessed := [row.picked.pick.name for row in rows if _lacks_values(row)]:
        notes.append(f"Those who lack a value for the rule are left out: {', '.join(unassessed)}.")
    return framed(forest_figure(rows, ratio), notes, forest_height(rows) - 100)


def _lacks_values(row: ForestRow) -> bool:
    return any(each.unassessed for each in (row.found, row.held_out) if each)


def _first_attribute(cohort: Cohort) -> str:
    names = cohort.columns or cohort.outcome_columns
    return next((n for n in names if cohort.schema.column(n).kind == "numeric"), names[0])
