"""Tables about one group's patients: its cases and its members."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from sdviz.analysis.cases import Cases
from sdviz.analysis.members import Members
from sdviz.core import formats
from sdviz.display import Display, Grid, Tabular
from sdviz.tables.schema import Table
from sdviz.tables.shown import shown_cells

_ROLES = {
    "true_positives": "true positive",
    "wrongly_included": "wrongly included",
    "missed": "missed",
}


@dataclass(frozen=True, repr=False, kw_only=True)
class CasesTable(Tabular, Cases):
    """`chosen` holds the cases' own rows, and no others."""

    chosen: Table = field(compare=False)

    def to_frame(self) -> pd.DataFrame:
        """Each case's similarity to the query, and then its row, under the table's own index."""
        frame = self.chosen.frame.copy()
        frame.insert(0, "similarity", np.array(self.similarities), allow_duplicates=True)
        return frame

    def display(self) -> Display:
        notices = [self.notice] * bool(self.notice)
        if not self.rows:
            return Display(["No cases."], notices=notices)
        columns = [self.chosen.schema.column(name) for name in self.attributes]
        cells = shown_cells(self.chosen, range(len(self.rows)), columns)
        cases = zip(self.chosen.frame.index, self.similarities, cells, self.matches, strict=True)
        rows = [
            [str(label), formats.percent(similarity), *map(_marked, values, matches)]
            for label, similarity, values, matches in cases
        ]
        heading = (
            f"{len(self.rows):,} of {self.pool_size:,} cases. Mean similarity "
            f"{formats.percent(self.mean_similarity)}, diversity {formats.percent(self.diversity)}."
        )
        grid = Grid(["index", "similarity", *self.attributes], rows, words=())
        return Display([heading], [grid], notices, ["* does not match the query."])


class MembersTable(Tabular, Members):
    def to_frame(self) -> pd.DataFrame:
        """The position of each row that is in the group or is missed by it, and its role."""
        parts = [
            pd.DataFrame({"row": getattr(self, name), "role": role})
            for name, role in _ROLES.items()
        ]
        return pd.concat(parts).sort_values("row", ignore_index=True)

    def display(self) -> Display:
        rows = [[f"{len(getattr(self, name)):,}", role] for name, role in _ROLES.items()]
        note = "These are rows of the table. Where bags are counted, a bag brings all its rows."
        return Display([], [Grid(["rows", "role"], rows)], notes=[note])


def _marked(value: str, matches: bool) -> str:
    return value if matches else f"{value or '–'} *"
