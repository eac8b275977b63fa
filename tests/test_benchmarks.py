import sys

from benchmarks import __main__ as benchmarks
from benchmarks import on_command_line, tables
from benchmarks.timing import run_command
from sdviz import cli


def test_a_quick_run_reaches_every_feature(monkeypatch, capsys, tmp_path):
    def in_this_process(*arguments):
        """A dozen starts of Python would take longer than all the rest."""
        if arguments == ("--help",):
            return run_command(sys.executable, "-m", "sdviz", "--help")[0]
        assert cli.main([str(argument) for argument in arguments]) == 0
        return None

    monkeypatch.setattr(on_command_line, "_sdviz", in_this_process)
    monkeypatch.setitem(tables.MADE_UP, "300", lambda: tables.patients(300, columns=12).round(-1))
    benchmarks.main(["--quick", "--runs=1", "--only=: ", f"--folder={tmp_path}"])
    sections = capsys.readouterr().out.split("\n### ")
    for interface in benchmarks.INTERFACES:
        shown = "".join(section for section in sections if section.startswith(interface.TITLE))
        assert [name for name in interface.FEATURES if f"\n| {name} |" not in shown] == []
