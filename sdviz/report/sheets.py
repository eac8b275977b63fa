"""The results table and group membership, for spreadsheets."""

import math

import numpy as np
import pandas as pd

from sdviz.applied.evidence import Evidence, evidence
from sdviz.core.rule import Rule
from sdviz.evidence.estimates import CAVEAT
from sdviz.report.materials import Materials
from sdviz.report.methods import methods
from sdviz.search.work import Progress
from sdviz.tables.export import csv_bytes
from sdviz.tables.workbook_export import xlsx_bytes


def results_csv(materials: Materials, progress: Progress) -> bytes:
    return csv_bytes(_results(evidence(materials.judged(progress), materials.second)))


def results_xlsx(materials: Materials, progress: Progress) -> bytes:
    applied = materials.judged(progress)
    found = evidence(applied, materials.second)
    notes = [str(applied.census), CAVEAT, *found.warnings, *found.notes, *methods(applied, found)]
    return xlsx_bytes({"Results": _results(found), "Notes": pd.DataFrame({"Notes": notes})})


def membership_csv(materials: Materials, progress: Progress) -> bytes:
    """Each analysed row, with 1 for a member, 0 for another, and nothing if not assessable."""
    applied = materials.applied
    cohort, frame = applied.cohort, applied.opened.table.frame
    rows = cohort.positions(np.ones(len(cohort.positive), dtype=bool))
    units = cohort.units_at(rows)
    identifiers = [column.name for column in applied.schema.columns if column.kind == "identifier"]
    shown = dict.fromkeys([*identifiers, *filter(None, [cohort.bag]), *cohort.outcome_columns])
    columns = [pd.Series(frame.index[rows] + 1, name="case")]
    columns += [frame[name].iloc[rows].reset_index(drop=True) for name in shown]
    if applied.study.errors:
        columns.append(pd.Series(cohort.positive[units] * 1, name=applied.census.positive_name))
    taken = {column.name for column in columns}
    for group in applied.picked:
        progress.report("Listing the members", 0.0)
        rule = group.subgroup.rule
        member = np.where(cohort.cover(Rule(()), rule.columns), cohort.cover(rule), np.nan)
        columns.append(
            pd.Series(member[units], name="group " * (group.pick.name in taken) + group.pick.name)
        )
    return csv_bytes(pd.concat(columns, axis=1), applied.schema)


def _results(found: Evidence) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "group": line.group.pick.name,
            "rule": line.group.pick.rule,
            "in_words": line.group.words,
            "sample": line.sample,
            **line.found.numbers(),
            "p": math.exp(line.log_p),
            "log10_p": line.log_p / math.log(10),
            "p_kind": line.test,
            "verdict": line.verdict,
            "note": line.group.pick.note,
            "hold_out_warnings": " ".join(found.warnings),
        }
        for line in found.lines
    )
