import json
import subprocess
import sys

import pytest

import sdviz
from sdviz.cli import main
from sdviz.tables.examples import bundled

HEART = str(bundled("data") / "heart.csv")
QUESTION = [HEART, "--target", "diagnosis", "--positive", "chd"]


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert main(arguments) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in arguments else out

    return run


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        ("--start sex=male", {"start": "sex = male"}),
        ("-g 50 --no-distinct --top 3", {"g": 50, "distinct": False, "top": 3}),
        (
            "--method sd --measure qc -c 0.5 --width 4 --min-tp 2 --cuts all --no-negations",
            {"method": "sd", "measure": "qc", "c": 0.5, "width": 4, "min_tp": 2}
            | {"cuts": "all", "negations": False},
        ),
        (
            "--columns age,sex,vessels --ignore sex --where sex=male --depth 2 --cuts 5",
            {"columns": ["age", "vessels"], "where": "sex = male", "depth": 2, "cuts": 5},
        ),
    ],
)
def test_mine_prints_what_python_returns(printed, options, keywords):
    expected = sdviz.mine(sdviz.read_table(HEART), "diagnosis", "CHD", **keywords).to_dict()
    assert printed("mine", *QUESTION, "--json", *options.split()) == expected


def test_check(printed):
    found = printed(
        "check", *QUESTION, "--json", "--rule", "age>55 and sex=male", "--rule", "age>99"
    )
    assert (found["positives"], found["negatives"], found["exact"]) == (139, 164, None)
    first, second = found["subgroups"]
    assert (first["rule"], first["tp"], first["fp"]) == ("age > 55 AND sex = male", 69, 30)
    assert first["conditions"][0] == {"column": "age", "op": ">", "value": 55}
    assert second["share"] is None


def test_hull(printed):
    arguments = ["hull", *QUESTION, "--columns", "age,sex,chest_pain,resting_bp"]
    assert printed(*arguments, "--json")["exact"][1]["tp"] == 14
    assert "q_g is ahead" in printed(*arguments)


def test_inspect_with_reading_options(printed):
    options = ["--kind", "vessels=nominal", "--missing", "age=29", "--missing", "age=77"]
    found = printed("inspect", HEART, "--json", *options)
    columns = {column["name"]: (column["kind"], column["missing"]) for column in found["columns"]}
    assert found["rows"] == 303
    assert (columns["vessels"], columns["age"]) == (("nominal", 4), ("numeric", 2))
    assert "29 to 77" in printed("inspect", HEART)


def test_the_readable_table(printed):
    heading, _, names, first, *_ = printed("mine", *QUESTION).splitlines()
    assert heading == "139 CHD, 164 healthy. The search was exact."
    assert names.split()[:4] == ["TP", "FP", "%", "CHD"]
    assert first.split()[:4] == ["57", "0", "100%", "41%"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mine", "absent.csv", "--target", "y"], "no such file"),
        (["mine", HEART, "--target", "diagnosis", "--positive", "ill"], "'CHD', 'healthy'"),
        (["mine", *QUESTION, "--depth", "0"], "depth must be"),
        (["check", *QUESTION, "--rule", "age >"], "expected a value"),
        (["serve", "--sheet", "x"], "need a FILE"),
        (["serve", HEART, "--target", "outcome"], "no column 'outcome'"),
    ],
)
def test_bad_input_exits_with_2_and_one_message(capsys, arguments, message):
    assert main(arguments) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert message in err
    assert err.count("\n") == 1


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "sdviz", "mine", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--target" in done.stdout
    assert not any(name in done.stderr for name in ("numpy", "pandas", "numba", "dash"))
