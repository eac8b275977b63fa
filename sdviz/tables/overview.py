"""A summary of how a table was read."""

from dataclasses import dataclass

from sdviz.errors import listing
from sdviz.tables.schema import Column, Table


@dataclass(frozen=True, repr=False)
class Overview:
    table: Table

    @property
    def notices(self) -> list[str]:
        """Every change made in reading."""
        schema = self.table.schema
        by_column = [f"{c.name}: {notice}" for c in schema.columns for notice in c.notices]
        return [*schema.notices, *by_column]

    def to_dict(self) -> dict[str, object]:
        columns = [
            {
                "name": column.name,
                "kind": column.kind,
                "missing": self._missing(column),
                "levels": list(column.levels),
                "unit": column.unit,
                "notices": list(column.notices),
            }
            for column in self.table.schema.columns
        ]
        notices = list(self.table.schema.notices)
        return {
            "rows": len(self.table.frame),
            "columns": columns,
            "bag": self.table.schema.bag,
            "notices": notices,
        }

    def __repr__(self) -> str:
        columns = self.table.schema.columns
        rows = [("column", "kind", "missing", "values")]
        rows += [(c.name, c.kind, f"{self._missing(c):,}", self._values(c)) for c in columns]
        width = max(len(row[0]) for row in rows)
        lines = [f"{a:{width}}  {b:10}  {c:>9}  {d}".rstrip() for a, b, c, d in rows]
        return "\n".join([f"{len(self.table.frame):,} rows, {len(columns):,} columns", "", *lines])

    def _missing(self, column: Column) -> int:
        return int(self.table.frame[column.name].isna().sum())

    def _values(self, column: Column) -> str:
        cells = self.table.frame[column.name]
        if column.kind == "numeric" and cells.notna().any():
            return f"{cells.min():g} to {cells.max():g} {column.unit}"
        return listing(column.levels, most=6)
