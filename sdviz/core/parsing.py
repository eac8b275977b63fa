"""Reading rule text. It is split into tokens and matched against the schema, never evaluated."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, NoReturn, cast

from sdviz.core.condition import Condition, Op, Value
from sdviz.core.rule import MIRRORED, SYMBOLS, Rule, value_text
from sdviz.errors import SdvizError, suggestion
from sdviz.tables.schema import Column, Schema

_TOKEN = re.compile(
    r"""(?P<quoted>"(?:[^"]|"")*")
      | (?P<op><=|>=|!=|<>|==|[<>=≤≥≠])
      | (?P<mark>[(),"!])
      | (?P<word>[^\s<>=≤≥≠(),"!]+)""",
    re.VERBOSE,
)
_SPELLINGS = {"<>": "!=", "==": "="} | {sign: op for op, sign in SYMBOLS.items()}


class RuleError(SdvizError):
    """Text that cannot be read. `position` counts the characters before the fault."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


def parse_rule(text: str, schema: Schema) -> Rule:
    """Read conditions joined by AND. A value is read by the kind of its column."""
    return Parser(text, schema).rule()


def has_operator(text: str) -> bool:
    """Whether the text looks like a rule and not like a bare name."""
    return any(match.lastgroup == "op" for match in _TOKEN.finditer(text)) or bool(
        re.search(r"\sIN\s*\(", text, re.IGNORECASE)
    )


def analysable_column(schema: Schema, name: str) -> Column:
    column = schema.column(name)
    if not column.analysable:
        raise SdvizError(
            f"Column '{column.name}' was read as {column.kind}, and only numeric and nominal "
            f"columns can be analysed. To use it, change its kind (--kind {column.name}=nominal)."
        )
    return column


def read_value(column: Column, written: object) -> Value:
    """Match what was typed to the column: 1, 1.0, "1" and True are alike, in any case."""
    text = str(written)
    number = _number(text.removesuffix(column.unit) if column.kind == "numeric" else text)
    if column.kind == "numeric":
        if number is None:
            raise SdvizError(f"Column '{column.name}' holds numbers, and '{text}' is not one.")
        return number
    if text in column.levels:
        return text
    for level in column.levels:
        if _folded(level) == _folded(text) or (number is not None and _number(level) == number):
            return level
    raise SdvizError(
        f"Column '{column.name}' has no value '{text}'. {suggestion(text, column.levels)}"
    )


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def _number(text: str) -> float | None:
    if _folded(text) in ("true", "false"):
        return float(_folded(text) == "true")
    try:
        number = float(text.replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) and "_" not in text else None


def _refuse_beyond_limit(column: Column, value: float) -> None:
    """A cell written `<0.5` is on neither side of 0.3."""
    for limit, sign, beyond in ((column.lower_limit, "<", -1), (column.upper_limit, ">", 1)):
        if limit is not None and (value - limit) * beyond > 0:
            raise SdvizError(
                f"Some values of '{column.name}' are known only as {sign}{value_text(limit)}, so "
                f"they cannot be compared with {value_text(value)}. Keep within that limit."
            )


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


class Parser:
    """A place in the tokens of a text, and the steps that read on from it."""

    def __init__(self, text: str, schema: Schema) -> None:
        self.text = text
        self.schema = schema
        self.tokens = [_Token(str(m.lastgroup), m[0], m.start()) for m in _TOKEN.finditer(text)]
        self.tokens += [_Token("end", "", len(text))] * 2
        self.at = 0

    @property
    def next(self) -> _Token:
        return self.tokens[self.at]

    def rule(self) -> Rule:
        conditions = self.comparison()
        while self.accept("AND"):
            conditions += self.comparison()
        if self.next.text.upper() == "OR":
            self.fail("AND (for a choice of values, write IN (a, b))")
        if self.next.kind != "end":
            self.fail("AND or the end of the rule")
        return Rule(tuple(dict.fromkeys(conditions)))

    def comparison(self) -> list[Condition]:
        first = self.phrase("a column name")
        if self.accept("IN"):
            return [self.condition(first, "in", self.value_list())]
        op = self.operator()
        second = self.phrase("a value")
        if op not in MIRRORED or self.next.kind != "op":
            return [self.condition(first, op, [second])]
        if _SPELLINGS.get(self.next.text, self.next.text)[0] != op[0]:
            self.fail("two signs that point the same way, as in 50 < age <= 60")
        near = self.condition(second, MIRRORED[op], [first])
        return [near, self.condition(second, self.operator(), [self.phrase("a value")])]

    def condition(self, name: _Token, op: str, written: list[_Token]) -> Condition:
        with self.pointing_at(name):
            column = analysable_column(self.schema, name.text)
            if op in MIRRORED and column.kind == "nominal" and not column.ordered:
                raise SdvizError(f"The values of '{column.name}' have no order. Use =, != or IN.")
        values = []
        for token in written:
            with self.pointing_at(token):
                values.append(value := read_value(column, token.text))
                if isinstance(value, float):
                    _refuse_beyond_limit(column, value)
        chosen = tuple(dict.fromkeys(values)) if op == "in" else values[0]
        return Condition(column.name, cast(Op, op), chosen)

    @contextmanager
    def pointing_at(self, token: _Token) -> Iterator[None]:
        try:
            yield
        except SdvizError as error:
            raise RuleError(
                f"Cannot read the rule '{self.text}' at character {token.start + 1}. {error}",
                token.start,
            ) from None

    def value_list(self) -> list[_Token]:
        if not self.accept("("):
            self.fail("an opening bracket")
        values = [self.phrase("a value")]
        while self.accept(","):
            values.append(self.phrase("a value"))
        if not self.accept(")"):
            self.fail("a comma or a closing bracket")
        return values

    def operator(self) -> str:
        token = self.next
        if token.kind != "op":
            self.fail("one of < <= > >= = != IN")
        self.at += 1
        return _SPELLINGS.get(token.text, token.text)

    def phrase(self, expected: str) -> _Token:
        """A quoted text, or bare words up to the next sign or keyword."""
        first = self.next
        if first.kind not in ("quoted", "word"):
            self.fail("a closing double quote" if first.text == '"' else expected)
        self.at += 1
        if first.kind == "quoted":
            return first._replace(text=first.text[1:-1].replace('""', '"'))
        while self.next.kind == "word" and not self.at_keyword():
            self.at += 1
        return first._replace(text=self.text[first.start : self.next.start].strip())

    def at_keyword(self) -> bool:
        word = self.next.text.upper()
        return word in ("AND", "OR") or (word == "IN" and self.tokens[self.at + 1].text == "(")

    def accept(self, text: str) -> bool:
        found = self.next.text.upper() == text
        self.at += found
        return found

    def fail(self, expected: str) -> NoReturn:
        place = f"character {self.next.start + 1} ('{self.next.text}')"
        raise RuleError(
            f"Cannot read the rule '{self.text}': expected {expected} at "
            f"{'its end' if self.next.kind == 'end' else place}. Put awkward names and values in "
            "double quotes, and write decimals with a point.",
            self.next.start,
        )
