"""What a DataFrame cannot say about its columns, and the pair of the two."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Self

import pandas as pd

from sdviz.errors import SdvizError, suggestion

Kind = Literal["numeric", "nominal", "identifier", "date", "text"]


@dataclass(frozen=True)
class Column:
    """One column's kind and meaning.

    `levels` lists a nominal column's values in the order of its category codes, and `ordered`
    says that this order means something. A cell such as `<0.5` is stored just below
    `lower_limit`, and `>90` just above `upper_limit`; no cut-off may lie beyond a limit.
    `unique_in` is the length of the table in which an identifier was seen never to repeat.
    """

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    ordered: bool = False
    unit: str = ""
    label: str = ""
    lower_limit: float | None = None
    upper_limit: float | None = None
    notices: tuple[str, ...] = ()
    unique_in: int | None = field(default=None, compare=False)

    @property
    def analysable(self) -> bool:
        return self.kind in ("numeric", "nominal")

    @property
    def title(self) -> str:
        """The name as people read it."""
        return self.label or self.name


@dataclass(frozen=True)
class Schema(dict[str, object]):
    """The columns in table order. `notices` are the changes that concern no single column.

    `bag` is the column whose values name the bags, where the table itself says so.

    It is an empty dict as well, since `DataFrame.to_parquet` fails on `attrs` that are not JSON.
    """

    columns: tuple[Column, ...]
    notices: tuple[str, ...] = ()
    bag: str | None = None

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        """Find a column by its exact name, or else by its name or display name in any case."""
        if name in self.by_name:
            return self.by_name[name]
        alike = [c for c in self.columns if c.name.casefold() == name.strip().casefold()]
        alike = alike or [c for c in self.columns if c.title.casefold() == name.strip().casefold()]
        if len(alike) == 1:
            return alike[0]
        raise SdvizError(f"There is no column '{name}'. {suggestion(name, self.by_name)}")

    def __deepcopy__(self, memo: object) -> Self:
        # pandas deep-copies `attrs` in nearly every operation, and a frozen value needs no copy.
        return self


@dataclass(frozen=True, eq=False)
class Table:
    """A frame whose columns are known to match the schema.

    Numeric columns are float64 (finite, or NaN for missing) or int64. Nominal columns are
    categoricals whose categories are the column's `levels`.
    """

    frame: pd.DataFrame
    schema: Schema

    def with_schema(self, schema: Schema) -> "Table":
        """The same cells, described anew."""
        frame = self.frame.copy(deep=False)
        frame.attrs["sdviz"] = schema
        return Table(frame, schema)
