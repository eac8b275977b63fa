"""Typing one column of a text file."""

import csv
import io
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from sdviz.errors import SdvizError
from sdviz.tables.options import Ambiguous, ReadOptions
from sdviz.tables.reading import read_bytes


def typed(cells, name="x", **options):
    """The values (None for missing) and schema entry of a column with these cells."""
    text = io.StringIO()
    csv.writer(text).writerows([("age", name), *((50, cell) for cell in cells)])
    table = read_bytes(text.getvalue().encode(), "t.csv", ReadOptions(**options))
    return [None if pd.isna(x) else x for x in table.frame[name]], table.schema.column(name)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["5,5", "7", "1,234"], [5.5, 7, 1.234]),
        (["5.5", "1.234"], [5.5, 1.234]),
        (["1.020", "1.015"], [1.02, 1.015]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234,567", "2,000"], [1234567, 2000]),
        (["1\xa0234,5", "1'000"], [1234.5, 1000]),
        (["5.5", "6,5"], [5.5, 6.5]),
        (["1e-6", "−2", "+3", ".5", "1,5E2"], [1e-6, -2, 3, 0.5, 150]),
        (
            ["1", "?", "NA", "#DIV/0!", "-", "inf", "", "999", "0"],
            [1, None, None, None, None, None, None, 999, 0],
        ),
    ],
)
def test_numbers(cells, numbers):
    values, column = typed(cells)
    assert (column.kind, values) == ("numeric", numbers)


@pytest.mark.parametrize(
    ("cells", "as_point", "as_comma"),
    [
        (["1,234", "950"], [1234, 950], [1.234, 950]),
        (["1,234", "5.5"], [1234, 5.5], [1.234, 5.5]),
        (["1.234", "5,5"], [1.234, 5.5], [1234, 5.5]),
    ],
)
def test_a_doubtful_mark_is_asked_about(cells, as_point, as_comma):
    with pytest.raises(Ambiguous, match=f"'x', '{cells[0]}' in line 2.*--decimal comma"):
        typed(cells)
    assert typed(cells, decimal="point")[0] == as_point
    assert typed(cells, decimal=",")[0] == as_comma


def test_a_shared_unit_is_taken_off_and_mixed_units_are_not():
    values, column = typed(["70 kg", "80,5 kg", "91 kg"])
    assert (values, column.unit) == ([70, 80.5, 91], "kg")
    assert typed(["70 kg", "180 lb", "91 kg"])[1].kind == "nominal"


def test_the_innermost_limits_are_recorded():
    values, column = typed(["<0.3", "< 0,5", "2", ">90"])
    assert (column.lower_limit, column.upper_limit) == (0.5, 90)
    assert values == [np.nextafter(0.3, 0), np.nextafter(0.5, 0), 2, np.nextafter(90, 91)]


def test_stray_words_are_asked_about_and_each_answer_works():
    cells = ["5.1", "pending", "6.2", "4.8"]
    with pytest.raises(Ambiguous, match=r"'pending' in line 3.*--kind x=numeric") as asked:
        typed(cells)
    assert (asked.value.option, asked.value.column) == ("kinds", "x")
    assert typed(cells, kinds={"X": "numeric"})[0] == [5.1, None, 6.2, 4.8]
    assert typed(cells, missing={"x": "Pending"})[0] == [5.1, None, 6.2, 4.8]
    assert typed(cells, kinds={"x": "nominal"})[0] == cells


def test_a_common_word_among_measurements_is_asked_about():
    with pytest.raises(Ambiguous, match="30 cells"):
        typed([*range(100, 120), *["not done"] * 30])


def test_words_cannot_be_made_numeric():
    with pytest.raises(SdvizError, match="cannot be numeric"):
        typed(["a", "b"], kinds={"x": "numeric"})


def test_declared_codes_match_by_value():
    values, column = typed(["5", "999", "999.0", "-1", "99"], missing={"x": [999, -1]})
    assert values == [5, None, None, None, 99]
    assert column.notices == ("Read 3 cells ('-1', '999', '999.0') as missing.",)
    assert "No cell holds" in typed(["5", "6"], missing={"x": 9})[1].notices[0]


def test_na_is_missing_unless_kept():
    cells = ["EU", "NA", "None", "-"]
    assert typed(cells)[0] == ["EU", None, "None", "-"]
    assert typed(cells, keep={"x": ["NA"]})[0] == cells


def test_spellings_merge_unless_kept():
    assert typed(["male ", "Male", "MALE", "Male", "M"])[0] == ["Male"] * 4 + ["M"]
    assert typed(["AA", "Aa", "aa"], keep={"x": ["Aa", "aa"]})[0] == ["AA", "Aa", "aa"]


def test_level_order():
    assert typed(["grade 10", "Grade 9", "3"])[1].levels == ("3", "Grade 9", "grade 10")
    values, column = typed(["HIGH", "low"], levels={"x": ["low", "mid", "high"]})
    assert (values, column.levels, column.ordered) == (
        ["high", "low"],
        ("low", "mid", "high"),
        True,
    )
    with pytest.raises(SdvizError, match="leaves out 'high'"):
        typed(["high", "low"], levels={"x": ["low"]})


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", range(1, 9), "numeric"),
        ("weight", range(40, 140), "numeric"),
        ("lipid", range(30), "numeric"),
        ("index", [22, 31, 27, 25], "numeric"),
        ("case", [0, 1, 1, 0], "numeric"),
        ("x", ["yes", "no"], "nominal"),
        ("x", ["<50", ">=50"], "nominal"),
        ("x", ["0", "1", "2", "3+"] * 5, "nominal"),
        ("x", ["01", "02"] * 5, "nominal"),
        ("site_id", ["a", "b"] * 10, "nominal"),
        ("x", [f"C{n % 5000}" for n in range(10_000)], "nominal"),
        ("ID", [7, 3, 9], "identifier"),
        ("PassengerId", range(30), "identifier"),
        ("No.", range(1, 9), "identifier"),
        ("patient_id", [1, 1, 2, 2], "identifier"),
        ("x", ["001", "002", "100"], "identifier"),
        ("x", [10**17 + 1, 10**17 + 2], "identifier"),
        ("x", [f"P{n}" for n in range(30)], "identifier"),
        ("x", [f"seen again after {n} days" for n in range(30)], "text"),
        ("visit_date", [45_300, 45_310], "date"),
    ],
)
def test_kinds(name, cells, kind):
    assert typed(cells, name)[1].kind == kind


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y"])
def test_dates_take_one_format_for_the_whole_column(form):
    days = [pd.Timestamp(2024, 1, 3), pd.Timestamp(2024, 2, 27)]
    assert typed([*(day.strftime(form) for day in days), ""])[0] == [*days, None]


def test_doubtful_dates_stay_as_written():
    values, column = typed(["01/02/2024", "03/04/2024"])
    assert (values, column.kind) == (["01/02/2024", "03/04/2024"], "date")


@pytest.mark.parametrize("seed", range(40))
def test_numbers_survive_any_way_of_writing_them(seed):
    chance = random.Random(seed)
    digits, grouping = chance.choice([1, 2, 4]), chance.choice(["", ","])
    numbers = [round(chance.uniform(-1, 1) * 10 ** chance.randint(0, 7), digits) for _ in range(30)]
    marks = str.maketrans(",.", chance.choice([",.", ".,", " ,", "'."]))
    cells = [f"{number:{grouping}.{digits}f}".translate(marks) for number in numbers]
    for place in chance.sample(range(30), 5):
        numbers[place], cells[place] = None, chance.choice(["", "?", "NA", " n/a"])
    assert typed(cells)[0] == numbers


@pytest.mark.parametrize("seed", range(20))
def test_levels_keep_their_counts_whatever_the_spelling_and_row_order(seed):
    chance = random.Random(seed)
    truth = chance.choices(["none", "mild", "sévère", "st mary's, east"], k=25)
    cells = [chance.choice([str.upper, str.title, "{}\xa0".format])(word) for word in truth]
    values, column = typed(cells)
    assert [value.lower() for value in values] == truth
    assert len(column.levels) == len(Counter(truth))
    assert typed(chance.sample(cells, len(cells)))[1] == column
