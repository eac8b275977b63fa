"""Time every feature through each interface that offers it, and print Markdown tables.

A time is the median of up to seven runs; a call that takes over a quarter of a second runs once.
"""

import argparse
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks import (
    audience,
    in_browser,
    in_python,
    kernel,
    markdown,
    on_command_line,
    on_server,
    rivals,
    tables,
)
from benchmarks.case import Case
from benchmarks.tables import Source
from benchmarks.timing import Timing, measure

# Each has a TITLE, and FEATURES by name.
INTERFACES = (in_python, on_server, on_command_line)
HEART = Source("heart", Path(__file__).parents[1] / "data" / "heart.csv", "diagnosis", "CHD")

# By interface, feature and table.
Timings = dict[str, dict[str, dict[Source, Timing]]]


def main(arguments: Sequence[str] | None = None) -> None:
    given = _parser().parse_args(arguments)
    print(markdown.hardware())
    features = {
        (interface.TITLE, name): feature
        for interface in INTERFACES
        for name, feature in interface.FEATURES.items()
        if re.search(given.only, f"{interface.TITLE}: {name}")
    }
    clock = time.process_time if given.cpu else time.perf_counter
    timings: Timings = defaultdict(lambda: defaultdict(dict))
    sources = list(_sources(given))
    # An untimed call on a small table compiles or loads the kernels.
    small = Case(tables.made_up("300", given.folder))
    for interface in (in_python, on_server):
        for name, feature in interface.FEATURES.items():
            if (interface.TITLE, name) in features and (call := feature(small)):
                call()
    for case in map(Case, sources):
        for (title, name), feature in features.items():
            found = timings[title][name]
            if timing := measure(partial(feature, case), clock, given.runs):
                found[case.source] = timing
                print(case.source.name, title, name, f"{timing.seconds:.4f}", file=sys.stderr)
    for title, by_feature in timings.items():
        for text in _reports(title, by_feature, sources):
            print(text, flush=True)
    if re.search(given.only, in_browser.TITLE):
        print(in_browser.report(sources), flush=True)
    crowded = [source for source in sources if source.name in audience.TABLES]
    if re.search(given.only, audience.TITLE) and crowded:
        print(audience.report(crowded), flush=True)
    if re.search(given.only, kernel.TITLE) and _wanted(kernel.TABLE, given):
        print(kernel.report(tables.made_up(kernel.TABLE, given.folder)), flush=True)
    if given.rivals:
        print(rivals.report(*given.rivals))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, metavar="FOLDER", help="also time every table in this folder")
    add("--only", default="", metavar="PATTERN", help="a regex for 'Interface: feature'")
    add("--tables", default="", metavar="PATTERN", help="a regex for the whole name of a table")
    add("--quick", dest="tables", action="store_const", const="heart|300", help="the small tables")
    add("--runs", type=int, default=7, metavar="N", help="the most runs of one call")
    add("--cpu", action="store_true", help="processor time for calls in Python, for a busy machine")
    add("--folder", type=Path, default=tables.FOLDER, help="where the made-up tables are kept")
    add("--rivals", nargs=3, type=Path, metavar=rivals.ARGUMENTS, help=rivals.HELP)
    return parser


def _wanted(table: str, given: argparse.Namespace) -> bool:
    return bool(re.fullmatch(given.tables or ".*", table))


def _sources(given: argparse.Namespace) -> Iterator[Source]:
    wanted = partial(_wanted, given=given)
    yield from (tables.made_up(name, given.folder) for name in tables.MADE_UP if wanted(name))
    yield from [HEART] * wanted(HEART.name)
    for path in sorted(given.data.iterdir()) if given.data else ():
        if wanted(path.name.partition(".")[0]):
            yield tables.real(path)


def _reports(
    title: str, by_feature: dict[str, dict[Source, Timing]], sources: list[Source]
) -> Iterator[str]:
    """One table for the series of lengths, and one for all other tables."""
    series, others = [s for s in sources if s.rows], [s for s in sources if not s.rows]
    for shown, about in ((series, "by rows"), (others, "on other tables")):
        tenfold = [(a, b) for a in series for b in shown if b.rows == 10 * a.rows]
        rows = [
            [name, *(_cell(found.get(source)) for source in shown)]
            + [_ratio(found.get(a), found.get(b)) for a, b in tenfold]
            for name, found in by_feature.items()
            if found.keys() & shown
        ]
        heads = ["Feature", *(s.name for s in shown), *(f"× to {b.name}" for _, b in tenfold)]
        if rows:
            yield markdown.table(f"{title}, {about}", heads, rows)


def _cell(timing: Timing | None) -> str:
    if timing is None:
        return ""
    peak = f", {markdown.megabytes(timing.peak)}" if timing.peak else ""
    return markdown.duration(timing.seconds) + peak


def _ratio(short: Timing | None, long: Timing | None) -> str:
    return f"{long.seconds / short.seconds:.1f}" if short and long else ""


if __name__ == "__main__":
    main()
