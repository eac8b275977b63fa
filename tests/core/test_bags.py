import pickle

import pandas as pd
import pytest

import sdviz
from sdviz.cli import main
from sdviz.tables.frames import as_table
from sdviz.tables.identifiers import repeating_identifier


@pytest.fixture
def visits():
    return pd.DataFrame(
        {"patient_id": list("aabbcdd"), "x": [1, 5, 2, 6, 1, 1, 2], "y": [0, 1, 1, 1, 0, 0, 0]}
    )


def test_a_mixed_bag_is_named_and_the_choice_offered(visits):
    with pytest.raises(sdviz.MixedBag, match=r"bag 'a'.*--any-positive") as caught:
        sdviz.check(visits, "x > 1", "y", 1, bag="patient_id")
    cause = pickle.loads(pickle.dumps(caught.value)).cause
    assert "bag 'a'" in cause
    assert "--" not in cause


def test_a_bag_can_be_positive_if_any_row_is(visits):
    result = sdviz.check(visits, "x > 1", "y", 1, bag="patient_id", any_positive=True)
    assert (result.census.positives, result.census.negatives) == (2, 2)
    assert (result[0].tp, result[0].fp, result.notices) == (2, 1, ())
    with pytest.raises(sdviz.SdvizError, match="No bag is 'y = 0'"):
        sdviz.check(visits[:4], "x > 1", "y", 1, bag="patient_id", any_positive=True)


def test_every_call_says_when_a_patient_is_counted_twice(visits, tmp_path, capsys):
    for result in (
        sdviz.mine(visits, "y", 1),
        sdviz.check(visits, "x > 1", "y", 1),
        sdviz.crossval(visits, "y", 1, folds=2),
    ):
        assert "'patient_id' has only 4 different values in 7 rows" in result.notices[0]
    visits.to_csv(path := tmp_path / "visits.csv", index=False)
    command = ["check", str(path), "--target", "y", "--positive", "1", "--rule", "x > 1"]
    assert main(command) == 0
    assert "--bag patient_id" in capsys.readouterr().err
    assert main([*command, "--bag", "patient_id", "--any-positive"]) == 0
    assert capsys.readouterr().err == ""


def test_a_repeat_is_judged_on_the_rows_as_they_are_now(visits):
    typed = as_table(visits).frame
    assert repeating_identifier(as_table(typed)) == ("patient_id", 4)
    assert repeating_identifier(as_table(typed.drop_duplicates("patient_id"))) is None
    once = as_table(visits.drop_duplicates("patient_id")).frame
    assert repeating_identifier(as_table(pd.concat([once, once]))) == ("patient_id", 4)


def test_only_the_patients_own_number_is_asked_where_there_is_one():
    table = pd.DataFrame({"mrn": ["a", "b", "c", None, None], "study_id": list("ppqqr")})
    assert repeating_identifier(as_table(table)) is None
    assert repeating_identifier(as_table(table[["study_id"]])) == ("study_id", 3)
