"""What the user can decide about reading a file, and the error that asks for a decision."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from sdviz.errors import SdvizError, suggestion

KINDS = ("numeric", "nominal", "identifier", "date", "text")
DECIMALS = ("point", "comma")
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
PER_COLUMN = ("kinds", "missing", "keep", "levels", "units", "labels")
FLAGS = {"kinds": "kind", "skip_rows": "skip-row", "units": "unit", "labels": "label"}


class Ambiguous(SdvizError):
    """The file can be read in more than one way. Setting `option` settles it.

    `choices` holds the likely answers, so that a page can offer them. `or_keep` is a column and a
    value in it, where keeping that value as written would settle it too.
    """

    def __init__(
        self,
        cause: str,
        remedy: str,
        option: str,
        column: str = "",
        choices: Iterable[str] = (),
        or_keep: tuple[str, str] | None = None,
    ) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy
        self.option, self.column, self.choices = option, column, tuple(choices)
        self.or_keep = or_keep

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (
            self.cause,
            self.remedy,
            self.option,
            self.column,
            self.choices,
            self.or_keep,
        )


@dataclass(frozen=True)
class ReadOptions:
    """Decisions that replace the reader's own. Rows count from 1, as an editor shows them.

    `header_row=0` numbers the columns. `decimal` settles only numbers like `1,234` that their
    column leaves in doubt. `keep` lists values to take as written: not as missing, as another
    spelling of a level, or as the label of a totals row.
    """

    sheet: str | None = None
    header_row: int | None = None
    skip_rows: Sequence[int] = ()
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, Sequence[str]] = field(default_factory=dict)
    keep: Mapping[str, Sequence[str]] = field(default_factory=dict)
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # One form for each decision, so that options compare equal after a trip through JSON.
        for option in PER_COLUMN:
            given = getattr(self, option)
            if not isinstance(given, Mapping):
                raise SdvizError(f"{option} must map column names to values, not be {given!r}.")
            convert = _texts if option in ("missing", "keep", "levels") else str
            object.__setattr__(self, option, {str(k): convert(v) for k, v in given.items()})
        skipped = sorted({_row("skip_rows", row, 1) for row in _texts(self.skip_rows)})
        object.__setattr__(self, "skip_rows", tuple(skipped))
        if self.header_row is not None:
            object.__setattr__(self, "header_row", _row("header_row", self.header_row, 0))
        for option, named in (("separator", SEPARATORS), ("decimal", {"point": ".", "comma": ","})):
            if (given := getattr(self, option)) is not None:
                name = {sign: word for word, sign in named.items()}.get(str(given), str(given))
                object.__setattr__(self, option, _one_of(option, name, named))
        for kind in self.kinds.values():
            _one_of("kind", kind, KINDS)

    def to_dict(self) -> dict[str, Any]:
        """The decisions that were made, ready for JSON."""
        return {name: value for name, value in asdict(self).items() if value or value == 0}

    @classmethod
    def from_dict(cls, decisions: Mapping[str, Any]) -> Self:
        """Build from names and values. A value of None leaves the decision to the reader."""
        for name in decisions:
            _one_of("reading option", name, [option.name for option in fields(cls)])
        return cls(**{name: value for name, value in decisions.items() if value is not None})


def for_columns(options: ReadOptions, names: Sequence[str]) -> ReadOptions:
    """Key the decisions by the table's own column names, whatever letter case was typed."""

    def own(wanted: str) -> str:
        alike = [name for name in names if name.casefold() == wanted.strip().casefold()]
        return alike[0] if len(alike) == 1 else _one_of("column", wanted, names)

    keyed: dict[str, Any] = {
        option: {own(name): value for name, value in getattr(options, option).items()}
        for option in PER_COLUMN
    }
    return replace(options, **keyed)


def only_for(options: ReadOptions, names: Iterable[str]) -> ReadOptions:
    """Without the decisions about other columns."""
    present = {name.casefold() for name in names}
    kept: dict[str, Any] = {
        option: {
            c: v for c, v in getattr(options, option).items() if c.strip().casefold() in present
        }
        for option in PER_COLUMN
    }
    return replace(options, **kept)


def setting(option: str, value: object, column: str | None = None) -> str:
    """Spell a decision for both the command line and Python, for use in a message."""
    flag = FLAGS.get(option, option.replace("_", "-"))
    argument = str(value) if column is None else f"{column}={value}"
    if not all(letter.isalnum() or letter in "=._-" for letter in argument):
        argument = f'"{argument}"'
    code = "N" if value == "N" and column is None else repr(value)
    if option in ("missing", "keep", "skip_rows"):
        code = f"[{code}]"
    if column is not None:
        code = f"{{{column!r}: {code}}}"
    return f"--{flag} {argument} (in Python, {option}={code})"


def for_the_page(message: str) -> str:
    """Reword each `setting` in a message for someone who has a form and no command line."""
    spelled = r'--([a-z-]+) ("[^"]*"|\S+) \(in Python, \w+=.*?\)(?=[.,; ]|$)'

    def reworded(found: re.Match[str]) -> str:
        name = "rows to leave out" if found[1] == "skip-row" else found[1].replace("-", " ")
        return f"the option “{name}: {found[2]}”"

    return re.sub(spelled, reworded, message)


def _texts(values: object) -> tuple[str, ...]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return tuple(map(str, values))
    return (str(values),)


def _row(option: str, value: object, least: int) -> int:
    if not str(value).isdecimal() or int(str(value)) < least:
        raise SdvizError(f"{option} takes a row number of {least} or more, not '{value}'.")
    return int(str(value))


def _one_of(what: str, value: str, allowed: Iterable[str]) -> str:
    if value not in allowed:
        raise SdvizError(f"There is no {what} '{value}'. {suggestion(value, allowed)}")
    return value
