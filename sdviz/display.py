"""A result as people read it: the same words and cells, as text or as HTML."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

_LINE = 100
_NOTICE = "border-left:3px solid #c9a560;padding-left:8px"
_OPEN_NOTES = 3
_NOTE = "font-size:90%;opacity:0.8"


@dataclass(frozen=True)
class Grid:
    """Written cells under a `header`. Columns at the places in `words` are set to the left.

    A `wide` grid has names in its first cells, and what they stand for in its last. In HTML that
    is a line above the row. As text it is listed first, and the rows are turned into columns.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: Sequence[int] = (-1,)
    title: str = ""
    wide: bool = False

    def text(self) -> str:
        if self.wide:
            key = [f"{row[0]}: {row[-1]}" for row in self.rows if row[-1]]
            names, cells = [row[0] for row in self.rows], [row[1:-1] for row in self.rows]
            table = pd.DataFrame(cells, names, list(self.header[1:-1])).T
            return "\n".join([*key, "", table.to_string(line_width=_LINE)])
        rows = [self.header, *self.rows]
        widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
        lines = (
            "  ".join(
                cell.ljust(width) if left else cell.rjust(width)
                for cell, width, left in zip(row, widths, self._left, strict=True)
            ).rstrip()
            for row in rows
        )
        return "\n".join([self.title] * bool(self.title) + list(lines))

    def html(self) -> str:
        body = "".join(self._above(row) + self._row("td", row) for row in self.rows)
        return (
            _paragraphs([self.title] * bool(self.title), "font-weight:bold")
            + '<div style="overflow-x:auto"><table style="margin-left:0;table-layout:auto">'
            + f"<thead>{self._row('th', self.header)}</thead><tbody>{body}</tbody></table></div>"
        )

    @property
    def _left(self) -> list[bool]:
        count = len(self.header)
        return [place in self.words or place - count in self.words for place in range(count)]

    def _above(self, row: Sequence[str]) -> str:
        if not (self.wide and row[-1]):
            return ""
        across = f'colspan="{len(row) - 1}" style="text-align:left"'
        return f"<tr><th {across}>{escape(row[-1])}</th></tr>"

    def _row(self, tag: str, row: Sequence[str]) -> str:
        cells = []
        for cell, left in zip(row[:-1] if self.wide else row, self._left, strict=False):
            style, content = f"text-align:{'left' if left else 'right'}", escape(cell)
            # Only long words may wrap. An interval goes under its number where room is short.
            style += ";white-space:nowrap" * (tag == "td" and (not left or len(cell) < 25))
            if self.wide and not left:
                content = content.replace(" (", "<br>(", 1)
            cells.append(f'<{tag} style="{style}">{content}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>"


@dataclass(frozen=True)
class Display:
    """`notices` warn the reader, and `notes` explain the grids."""

    heading: Sequence[str]
    grids: Sequence[Grid] = ()
    notices: Sequence[str] = ()
    notes: Sequence[str] = ()

    def text(self) -> str:
        below = (
            textwrap.fill(note, _LINE, subsequent_indent="  ", break_on_hyphens=False)
            for note in (*self.notices, *self.notes)
        )
        parts = ["\n".join(self.heading), *(grid.text() for grid in self.grids), "\n".join(below)]
        return "\n\n".join(filter(None, parts))

    def html(self) -> str:
        parts = [
            _paragraphs(self.heading),
            _paragraphs(self.notices, _NOTICE),
            *(grid.html() for grid in self.grids),
            _paragraphs(self.notes[:_OPEN_NOTES], _NOTE),
        ]
        if rest := self.notes[_OPEN_NOTES:]:
            summary = f'<summary style="{_NOTE}">More notes: {len(rest):,}</summary>'
            parts.append(f"<details>{summary}{_paragraphs(rest, _NOTE)}</details>")
        # Without these classes, Jupyter sets the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


class Tabular:
    """A result that prints as a table, shows as one in a notebook, and gives its numbers."""

    def display(self) -> Display:
        raise NotImplementedError

    def to_frame(self) -> pd.DataFrame:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.display().text()

    def _repr_html_(self) -> str:
        return self.display().html()


def counts(*numbers: int) -> list[str]:
    return [f"{number:,}" for number in numbers]


def _paragraphs(texts: Iterable[str], style: str = "") -> str:
    return "".join(f'<p style="margin:4px 0;{style}">{escape(text)}</p>' for text in texts)
