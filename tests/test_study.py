import json
from dataclasses import replace

import pytest

from sdviz.core.question import Question
from sdviz.errors import SdvizError
from sdviz.study import MOST_PICKS, File, Pick, Study
from sdviz.tables.options import ReadOptions

EMPTY = Study(File("id", "ward.csv", "hash"), question=Question("y", "1", columns=("a", "b")))


def test_a_new_pick_takes_the_first_free_name_and_colour():
    study = EMPTY.toggled("a > 1", "A").toggled("a > 2", "A").toggled("a > 1", "B")
    study = study.toggled("b > 1", "B")
    assert study.picks == (Pick("a > 2", "A2", 1), Pick("b > 1", "B1", 0))
    assert Study.from_dict(json.loads(json.dumps(study.to_dict()))) == study


def test_there_are_no_more_picks_than_colours():
    study = EMPTY
    for number in range(MOST_PICKS):
        study = study.toggled(f"a > {number}", "A")
    with pytest.raises(SdvizError, match="Untick one"):
        study.toggled("b > 1", "A")


def test_row_numbers_and_consent_do_not_carry_over_to_a_changed_file():
    reading = ReadOptions(skip_rows=[20], missing={"a": [999]})
    study = replace(EMPTY.toggled("a > 1", "A"), reading=reading, confirmed=True)
    same, changed = (study.on_file(File("new", "ward.csv", digest)) for digest in ("hash", "other"))
    assert (same.reading, same.confirmed) == (reading, True)
    assert (changed.reading, changed.confirmed) == (ReadOptions(missing={"a": [999]}), False)
    assert changed.picks == study.picks
