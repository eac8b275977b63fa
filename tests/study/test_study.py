import json
from dataclasses import replace

import pytest

import sdviz
from sdviz.core.question import Question
from sdviz.errors import SdvizError
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.study.picks import MOST_PICKS, Pick, only, revised, toggled
from sdviz.study.refinement import Refinement
from sdviz.tables.options import ReadOptions

ONE, TWO = Pick("a > 1", "A1", 0), Pick("a > 2", "A2", 1)


@pytest.fixture
def study():
    refinement = Refinement().loading(score := sdviz.example_score())
    return Study(
        File("id", "ward.csv", "hash"),
        ReadOptions(skip_rows=[20], missing={"a": [999]}),
        Question("y", "1", columns=("a", "b")),
        confirmed=True,
        refinement=refinement.with_score(score.without_case(4)),
        exploring=("misses", True),
    ).with_picks((ONE.changed_to("a > 0"), replace(TWO, dropped=("b = 1",))))


def test_a_study_survives_json(study):
    assert Study.from_dict(json.loads(json.dumps(study.to_dict()))) == study


def test_a_new_pick_takes_the_first_free_name_and_colour():
    picks = toggled(toggled((ONE, TWO), ONE.rule, "B"), "b > 1", "B")
    assert picks == (TWO, Pick("b > 1", "B1", 0))


def test_unticking_keeps_a_group_that_was_worked_on():
    picks = revised((ONE, TWO), ONE, replace(ONE, note="seen on the ward"))
    picks = only(picks, [("b > 1", "A")])
    assert [(pick.name, pick.ticked) for pick in picks] == [("A1", False), ("A2", True)]
    back, other = toggled(picks, ONE.rule, "A")
    assert (back.note, back.ticked, back.colour != other.colour) == ("seen on the ward", True, True)


@pytest.mark.parametrize("change", [{"name": "A2"}, {"rule": "a > 2"}, {"name": ""}])
def test_no_two_groups_share_a_name_or_a_rule(change):
    with pytest.raises(SdvizError, match=r"already|needs a name"):
        revised((ONE, TWO), ONE, replace(ONE, **change))


def test_there_are_no_more_picks_than_colours():
    picks = only((), [(f"a > {number}", "A") for number in range(MOST_PICKS)])
    with pytest.raises(SdvizError, match="Untick one"):
        toggled(picks, "b > 1", "A")


def test_undo_and_redo():
    pick = ONE.changed_to("a > 5").changed_to("a > 5").changed_to("a > 6")
    assert pick.undo().undo().undo().rule == "a > 1"
    assert pick.undo().undo().redo().redo().redo() == pick
    assert pick.undo().changed_to("a > 7").redo().rule == "a > 7"


def test_row_numbers_and_consent_do_not_carry_over_to_a_changed_file(study):
    same, changed = (study.on_file(File("new", "ward.csv", digest)) for digest in ("hash", "other"))
    assert replace(same, file=study.file) == study
    assert (changed.reading, changed.confirmed) == (ReadOptions(missing={"a": [999]}), False)
    assert (changed.picks, changed.refinement.score.excluded) == (study.picks, ())
    assert study.read_with(ReadOptions()).refinement.score.excluded == ()
    assert study.read_with(ReadOptions(skip_rows=[20])).refinement.score.excluded == (4,)


def test_undoing_a_load_brings_back_the_score_to_compare_with():
    first = sdviz.example_score()
    refinement = Refinement().loading(first).with_score(first.with_points(0, 5))
    back = refinement.loading(first.without_rule(0)).undo()
    assert (back.score, back.loaded) == (first.with_points(0, 5), first)
