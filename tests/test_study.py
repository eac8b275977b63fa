import json
from dataclasses import asdict

import pytest

from sdviz.core.question import Question
from sdviz.errors import SdvizError
from sdviz.study import MOST_PICKS, Pick, Study

EMPTY = Study("table", Question("y", "1", columns=("a", "b")))


def test_a_new_pick_takes_the_first_free_name_and_colour():
    study = EMPTY.toggled("a > 1", "A").toggled("a > 2", "A").toggled("a > 1", "B")
    study = study.toggled("b > 1", "B")
    assert study.picks == (Pick("a > 2", "A2", 1), Pick("b > 1", "B1", 0))
    assert Study.from_dict(json.loads(json.dumps(asdict(study)))) == study


def test_there_are_no_more_picks_than_colours():
    study = EMPTY
    for number in range(MOST_PICKS):
        study = study.toggled(f"a > {number}", "A")
    with pytest.raises(SdvizError, match="Untick one"):
        study.toggled("b > 1", "A")
