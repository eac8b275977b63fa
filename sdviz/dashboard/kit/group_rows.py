"""A subgroup as a row of a list, and that list's columns."""

import math
from typing import Any

from sdviz.applied.study import AppliedStudy
from sdviz.core import formats
from sdviz.core.subgroup import CONFIRMED, Subgroup
from sdviz.dashboard.kit.state import Json
from sdviz.figures.theme import Picked, shortened
from sdviz.tables.schema import Schema


def group_row(group: Subgroup, rank: int | None, picked: Picked | None, schema: Schema) -> Json:
    census, permuted = group.census, group.p_permutation
    base = census.positives / (census.positives + census.negatives)
    counts = f"{group.tp:,} {census.positive_name} and {group.fp:,} {census.negative_name}."
    if group.unassessed:
        counts += f" {group.unassessed:,} more could not be assessed, for lack of a value."
    # A cell is redrawn only when its own value changes, so each value holds all that it draws.
    return {
        "id": str(group.rule),
        "pick": picked
        and {"name": picked.pick.name, "colour": picked.pick.ticked and picked.colour},
        "rank": rank,
        "words": group.rule.phrases(schema),
        "described": {"phrases": group.rule.phrases(schema), "label": group.label},
        "size": f"{group.size:,}",
        "share": {"text": formats.percent(group.share), "value": group.share or 0, "base": base},
        "finds": formats.percent(group.sensitivity),
        "includes": formats.percent(group.false_alarm_rate),
        "verdict": group.verdict.partition(":")[0],
        "p": formats.p_value(group.log_p_adjusted),
        "permuted": "–" if permuted is None else formats.p_value(math.log(permuted)),
        "untested": group.why_no_permutation,
        "counts": counts,
        "reason": group.verdict,
    }


def group_columns(view: AppliedStudy) -> list[Json]:
    census, groups, shuffled = view.census, view.groups, view.chance and not view.chance.why_not
    longest_name = min(16, max([2, *(len(group.pick.name) for group in groups)]))
    positive, negative = map(shortened, (census.positive_name, census.negative_name))
    base = formats.percent(census.positives / (census.positives + census.negatives))

    def column(field: str, name: str, width: int, tip: str, **more: Any) -> Json:
        # A header wraps, and should do so in three lines at most, between words.
        needed = 16 + 6.4 * max(*map(len, name.split()), len(name) / 2.4)
        width = max(width, round(needed))
        return {"field": field, "headerName": name, "width": width, "headerTooltip": tip, **more}

    number = {"type": "rightAligned", "tooltipField": "counts"}
    return [
        column(
            "pick",
            "Pick",
            60 + 7 * (longest_name - 2),
            "Click a row, or press Space on it",
            cellRenderer="Pick",
        ),
        column(
            "rank", "#", 30, "Rank. A pick without one is not in the list now", type="rightAligned"
        ),
        column(
            "words",
            "Subgroup",
            0,
            "Those who meet every condition",
            valueGetter={"function": "params.data.described"},
            flex=1,
            minWidth=150,
        )
        | {"wrapText": True, "autoHeight": True, "cellRenderer": "Words", "cellClass": "words"},
        column("size", census.counted, 68, "How many are in the group", **number),
        column(
            "share",
            f"% with {positive} in this table",
            106,
            f"The tick marks the whole table, {base}. This is a risk only if the table is a cohort",
            cellRenderer="Share",
            tooltipField="counts",
        ),
        column("finds", f"Finds % of {positive}", 68, "Sensitivity: TP ÷ all positives", **number),
        column(
            "includes", f"Wrongly includes % of {negative}", 110, "FP ÷ all negatives", **number
        ),
        column(
            "verdict",
            "Verdict",
            146,
            "Unlikely to be chance if p is below 0.05: the permutation p, or else the adjusted one",
            tooltipField="reason",
            cellClassRules={"unconfirmed": f"params.value !== {CONFIRMED!r}"},
        ),
        column(
            "p",
            "Adj. p",
            60,
            "The p-value, adjusted for every rule that could be tried",
            type="rightAligned",
        ),
        column(
            "permuted",
            "Perm. p",
            60,
            "How often the whole search does as well on a shuffled outcome",
            type="rightAligned",
            tooltipField="untested",
            hide=not shuffled,
        ),
    ]
