"""What each command does. Results go to stdout; progress and notices go to stderr."""

import json
import sys
import time
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

import sdviz
from sdviz.cli.arguments import reading_decisions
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
    _show(Overview(as_table(_read(options))), options.pop("json", False))


def mine(options: Options) -> None:
    as_json, table = options.pop("json", False), _read(options)
    result = sdviz.mine(table, **options, progress=_PrintedProgress())
    _tell(*result.notices)
    _show(result, as_json)


def crossval(options: Options) -> None:
    as_json, table = options.pop("json", False), _read(options)
    result = sdviz.crossval(table, **options, progress=_PrintedProgress())
    _tell(*result.notices)
    _show(result, as_json)


def check(options: Options) -> None:
    as_json, table = options.pop("json", False), _read(options)
    result = sdviz.check(table, **options, progress=_PrintedProgress())
    _tell(*result.notices)
    _show(result, as_json)


def hull(options: Options) -> None:
    as_json, table = options.pop("json", False), _read(options)
    _show(sdviz.hull(table, **options, progress=_PrintedProgress()), as_json)


def report(options: Options) -> None:
    _tell(*sdviz.write_report(**options, progress=_PrintedProgress()))


class _Printable(Protocol):
    def to_dict(self) -> dict[str, object]: ...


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


def _read(options: Options) -> pd.DataFrame:
    """Read the file, and take its name and the reading options out of `options`."""
    frame = sdviz.read_table(options.pop("file"), **reading_decisions(options))
    _tell(*Overview(as_table(frame)).notices)
    return frame


def _tell(*notices: str) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)


def _show(result: _Printable, as_json: bool) -> None:
    text = json.dumps(result.to_dict(), indent=2, allow_nan=False) if as_json else repr(result)
    # A Windows pipe cannot encode every letter of every table.
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))
