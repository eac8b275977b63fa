"""The commands' options. Each is named after its Python keyword, and is absent unless given."""

import csv
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from dataclasses import fields
from typing import Any

from sdviz.tables.options import PER_COLUMN, ReadOptions

_BAG_HELP = 'count the rows that share this value as one patient; "" counts rows'


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(prog="sdviz", description="Find and compare high-risk subgroups.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> ArgumentParser:
        sub = commands.add_parser(name, **_about(purpose))
        if name == "serve":
            sub.add_argument("file", nargs="?", metavar="FILE", help="default: the heart example")
        else:
            sub.add_argument("file", metavar="FILE", help="a table with one row for each patient")
            sub.add_argument("--json", action="store_true", help="print one JSON object")
        return sub

    serve = command("serve", "open the dashboard")
    serve.add_argument("--port", type=_port, help="default 8050, or any free port if it is taken")
    serve.add_argument("--host", help="default 127.0.0.1; any other needs the printed link")
    serve.add_argument("--memory", type=float, metavar="GB", help="for open tables (default 4)")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")
    serve.add_argument("--target", metavar="COLUMN", help="the outcome to open on")
    serve.add_argument("--positive", metavar="VALUE", help="the class to open on")
    serve.add_argument("--bag", metavar="COLUMN", help=_BAG_HELP)

    inspect = command("inspect", "show how a file is read")

    mine = command("mine", "find subgroups")
    _add_search(mine)

    crossval = command("crossval", "measure how a method's rules hold on unseen patients")
    crossval.add_argument("--folds", type=int, metavar="N", help="default 10")
    crossval.epilog = "Without --positive, each class is the class of interest in turn."
    _add_search(crossval)

    check = command("check", "count and test your own rules")
    check.add_argument(
        "--rule", dest="rules", action="append", required=True, metavar="TEXT",
        help="such as 'age > 55 AND sex = male'; may be repeated",
    )  # fmt: skip
    _add_question(check)
    _add_measure(check)
    _add_limits(check, searches=False)
    check.add_argument("--seed", type=int, help="for the shuffles (default 0)")

    hull = command("hull", "compare the TP/FP convex hulls of q_g and q_c")
    _add_question(hull)
    _add_limits(hull, min_tp="1", cuts="all, where the work allows")

    for sub in (mine, check):
        sub.add_argument(
            "--permutations", type=int, metavar="N",
            help="test against chance by searching N shuffled outcomes; 1000 is usual",
        )  # fmt: skip
    report = commands.add_parser("report", **_about("write the report of a saved study"))
    _add_report(report)

    for sub in (serve, mine, crossval, check, report):
        sub.add_argument(
            "--scheduler", metavar="ADDRESS",
            help="run shuffles and folds on this Dask cluster, which is sent the data",
        )  # fmt: skip
    for sub in (serve, inspect, mine, crossval, check, hull):
        _add_reading(sub)
    return parser


def _about(purpose: str) -> dict[str, Any]:
    return {"help": purpose, "description": purpose, "argument_default": SUPPRESS}


def _add_report(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("study", metavar="STUDY", help="a study saved from the dashboard")
    add("file", metavar="FILE", help="its table, or another to apply its groups to")
    add("-o", "--output", help="default report.html; .xlsx or .csv gives the results table")
    add("--cases", action="store_true", help="add typical patients' rows to the report")
    add("--members", metavar="CSV", help="also write who is in which group")
    add("--hold-out", metavar="FILE", help="the study's second file, if it has one")


def _add_search(parser: ArgumentParser) -> None:
    _add_question(parser)
    _add_measure(parser)
    _add_limits(parser)
    add = parser.add_argument
    add("--method", help="guided (default), sd, beam, sdmap, cgba or nmeef")
    add("--start", metavar="RULE", help="search within this group, by the beam")
    add("--top", type=int, help="subgroups to list (default 10)")
    add(
        "--distinct",
        action=BooleanOptionalAction,
        help="drop padded and overlapping rules (default: on for guided)",
    )
    add("--seed", type=int, help="for all that is drawn at random (default 0)")
    add("--discretise", metavar="HOW", help="cuts (default), fayyad-irani or equal-frequency")
    add(
        "--bins", type=int, metavar="N", help="intervals a column, for equal-frequency (default 10)"
    )

    add = parser.add_argument_group("the evolutionary methods, cgba and nmeef").add_argument
    add("--population", type=int, metavar="N", help="rules in a generation (default 50)")
    add("--generations", type=int, metavar="N", help="how long cgba runs (default 100)")
    add("--evaluations", type=int, metavar="N", help="how long nmeef runs (default 10000)")
    add(
        "--fuzzy-labels",
        type=int,
        metavar="N",
        help="3 (default), 5 or 7 labels a column, for nmeef",
    )
    add("--min-confidence", type=float, metavar="SHARE", help="least TP / (TP + FP), below 1")
    add("--min-support", type=float, metavar="SHARE", help="least TP / all patients, below 1")


def _add_question(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the question").add_argument
    add("--target", required=True, metavar="COLUMN", help="the outcome, or a cut: 'hba1c > 6.5'")
    add("--positive", metavar="VALUE", help="the class of interest")
    add("--negative", metavar="VALUE", help="the class to compare with (default: all others)")
    add("--where", metavar="RULE", help="analyse only the rows that meet this rule")
    add("--columns", type=_names, action="extend", metavar="A,B", help="search only these")
    add("--ignore", type=_names, action="extend", metavar="A,B", help="do not search these")
    add("--bag", metavar="COLUMN", help=_BAG_HELP)
    add("--min-instances", type=int, metavar="N", help="rows of a bag that must meet a rule")
    add("--any-positive", action="store_true", help="a bag is positive if any of its rows is")


def _add_measure(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("quality").add_argument
    add("--measure", help="qg (default), qc, wracc, nwracc or binomial")
    add("-g", type=float, help="larger is more general (default: negatives / 16, at least 1)")
    add("-c", type=float, help="larger is more specific (default 2)")


def _add_limits(
    parser: ArgumentParser,
    min_tp: str = "the root of the positives, at most 20",
    cuts: str = "32",
    searches: bool = True,
) -> None:
    purpose = None if searches else "of the search that the p-values allow for"
    add = parser.add_argument_group("limits", purpose).add_argument
    add("--depth", type=int, help="most conditions in a rule (default 3)")
    if searches:
        add("--width", type=int, help="rules in a beam (default 20)")
    add("--min-tp", type=int, metavar="N", help=f"fewest positives in a group (default: {min_tp})")
    add("--cuts", type=_cuts, metavar="N|all", help=f"cut-offs a column (default: {cuts})")
    add("--no-negations", dest="negations", action="store_false", help="use no != conditions")
    add("--force", action="store_true", help="start even if it could take hours")


def _add_reading(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header-row", type=int, metavar="N", help="the row of column names; 0 for none")
    add("--skip-row", dest="skip_rows", type=int, action="append", metavar="N", help="leave it out")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--separator", metavar="NAME", help="comma, semicolon, tab, pipe or space")
    add("--decimal", metavar="MARK", help="point or comma, where 1,234 could be either")
    for flag, dest, what, purpose in (
        ("--kind", "kinds", "KIND", "numeric, nominal, identifier, date or text"),
        ("--missing", "missing", "CODE", "a code, such as 999, that means missing"),
        ("--keep", "keep", "VALUE", "a value, such as NA, to take as written"),
        ("--levels", "levels", "A,B,C", "the order of a column's values"),
        ("--unit", "units", "TEXT", "the unit to show"),
        ("--label", "labels", "TEXT", "the name to show"),
    ):
        add(flag, dest=dest, type=_pair, action="append", metavar=f"COLUMN={what}", help=purpose)


def reading_decisions(options: dict[str, Any]) -> dict[str, Any]:
    """Take the reading options out of `options`, in the form that `read_table` wants."""
    given = {f.name: options.pop(f.name) for f in fields(ReadOptions) if f.name in options}
    for name in given.keys() & set(PER_COLUMN):
        pairs = given[name]
        if name in ("missing", "keep"):
            given[name] = {column: [v for c, v in pairs if c == column] for column, _ in pairs}
        else:
            given[name] = {c: _names(v) if name == "levels" else v for c, v in pairs}
    return given


def _names(text: str) -> list[str]:
    """Split on commas, except within double quotes."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [name.strip() for name in cells if name.strip()]


def _pair(text: str) -> tuple[str, str]:
    column, sign, value = text.partition("=")
    if not sign:
        raise ArgumentTypeError(f"'{text}' must have the form COLUMN=VALUE")
    return column, value


def _cuts(text: str) -> int | str:
    return int(text) if text.isdecimal() else text.lower()


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise ArgumentTypeError(f"'{text}' is not a port from 0 to 65535")
    return int(text)
