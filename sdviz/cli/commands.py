"""What each command does. Results go to stdout; progress and notices go to stderr."""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

import sdviz
from sdviz.cli.arguments import reading_decisions
from sdviz.display import Display
from sdviz.errors import SdvizError
from sdviz.search.work import Progress
from sdviz.tables.frames import as_table
from sdviz.tables.options import ReadOptions
from sdviz.tables.overview import Overview

Options = dict[str, Any]


def serve(options: Options) -> None:
    from sdviz.dashboard.server import NamedFile, serve_dashboard

    reading = ReadOptions.from_dict(reading_decisions(options))
    question = (options.pop("target", None), options.pop("positive", None))
    bag = options.pop("bag", None)
    named = None
    if "file" in options:
        named = NamedFile(Path(options.pop("file")), reading, *question, bag)
    elif reading.to_dict() or any(question) or bag is not None:
        raise SdvizError("The outcome, bag and reading options need a FILE to apply to.")
    serve_dashboard(named, **options)


def inspect(options: Options) -> None:
    overview = Overview(as_table(_read(options)))
    _print(_json(overview.to_dict()) if options.get("json") else repr(overview))


def mine(options: Options) -> None:
    _answer(sdviz.mine, options)


def crossval(options: Options) -> None:
    _answer(sdviz.crossval, options)


def check(options: Options) -> None:
    _answer(sdviz.check, options)


def hull(options: Options) -> None:
    _answer(sdviz.hull, options)


def report(options: Options) -> None:
    _tell(*sdviz.write_report(**options, progress=_PrintedProgress()))


class _Printable(Protocol):
    def to_dict(self) -> dict[str, object]: ...
    def display(self) -> Display: ...


class _PrintedProgress(Progress):
    """A line every few seconds, so that a quick search prints none."""

    def __init__(self) -> None:
        super().__init__()
        self._printed = time.monotonic()

    def report(self, step: str, fraction: float) -> None:
        super().report(step, fraction)
        if time.monotonic() - self._printed > 3:
            self._printed = time.monotonic()
            _tell(f"{step}: {fraction:.0%}")


def _answer(call: Callable[..., _Printable], options: Options) -> None:
    as_json, table = options.pop("json", False), _read(options)
    result = call(table, **options, progress=_PrintedProgress())
    display = result.display()
    _tell(*display.notices)
    _print(_json(result.to_dict()) if as_json else replace(display, notices=()).text())


def _read(options: Options) -> pd.DataFrame:
    """Read the file, and take its name and the reading options out of `options`."""
    frame = sdviz.read_table(options.pop("file"), **reading_decisions(options))
    _tell(*Overview(as_table(frame)).notices)
    return frame


def _tell(*notices: str) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def _json(content: dict[str, object]) -> str:
    return json.dumps(content, indent=2, allow_nan=False)


def _print(text: str) -> None:
    # A Windows pipe cannot encode every letter of every table.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))
