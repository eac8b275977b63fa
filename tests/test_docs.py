import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from sdviz.cli import main
from sdviz.cli.arguments import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text("utf-8"))
    return [code for language, code in found if language in languages]


COMMANDS = [
    line
    for page in PAGES
    for code in blocks(page, "sh", "")
    for line in code.replace("\\\n", " ").splitlines()
    if line.startswith("sdviz ")
]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=name_of)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    """A page's examples run in order, in a folder with the one file that they name."""
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"age": [54, 999, 61]}).to_excel("ward.xlsx", sheet_name="Patients", index=False)
    names = {}
    exec("\n".join(["import sdviz", *blocks(page, "python")]), names)
    if page.name in ("README.md", "reference.md", "notebook.md"):
        assert names["found"][0].confirmed


@pytest.mark.parametrize("command", COMMANDS)
def test_the_commands_run(command, capsys, monkeypatch):
    """One that serves, or needs a cluster or the reader's own files, is only parsed."""
    monkeypatch.chdir(ROOT)
    arguments = shlex.split(command, comments=True)[1:]
    options = vars(build_parser().parse_args(arguments))
    is_bundled = options.get("file", "").startswith("data/")
    if is_bundled and options["command"] not in ("serve", "report") and "scheduler" not in options:
        assert main(arguments) == 0
        assert capsys.readouterr().out


def test_the_reference_has_every_command():
    reference = (ROOT / "docs" / "reference.md").read_text("utf-8")
    commands = re.findall(r"(?m)^    (\w+)", build_parser().format_help())
    assert set(commands) == set(re.findall(r"(?m)^\| `sdviz (\w+)", reference))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / path
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
