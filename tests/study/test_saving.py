import json
from dataclasses import replace
from pathlib import Path

import pytest

from sdviz.applied.evidence import evidence
from sdviz.errors import SdvizError
from sdviz.evidence.holdout import Split
from sdviz.study.saving import parse_study, study_bytes
from tests.hospitals import applied_to, content_of, hospitals, study_of

# Never write this file again: it stands for the studies that people have saved in format 1.
VERSION_1 = (Path(__file__).parent / "version_1.json").read_bytes()


def test_a_version_1_study_opens_whole_and_gives_its_numbers():
    study = parse_study(VERSION_1, "version_1.json")
    assert json.loads(study_bytes(study))["study"] == json.loads(VERSION_1)["study"]
    first = study.picks[0]
    assert (first.name, first.note, first.undo().rule) == ("Silent", "Seen on ward 4", "age > 55")
    assert (len(study.refinement.score.rules), study.refinement.score.excluded) == (8, (4,))
    lines = evidence(applied_to(hospitals(), study)).lines
    counts = [(line.sample, line.found.tp, line.found.fp) for line in lines]
    assert counts == [
        ("Discovery", 52, 9),
        ("Hold-out", 27, 2),
        ("Discovery", 24, 5),
        ("Hold-out", 8, 8),
    ]


def test_a_saved_study_holds_no_patient_and_no_secret():
    frame = hospitals()
    study = study_of(frame, Split(0.3))
    saved = study_bytes(replace(study, file=replace(study.file, id="the secret")))
    assert b"P70" in content_of(frame)
    assert b"P70" not in saved
    assert b"the secret" not in saved
    assert parse_study(saved, "study.json") == study


def test_an_editors_byte_order_mark_and_line_ends_do_no_harm():
    edited = b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n")
    assert parse_study(edited, "study.json") == parse_study(VERSION_1, "study.json")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"version": 1', b'"version": 2', "newer sdviz, in format 2"),
        (b'"version": 1', b'"version": "one"', "missing or unknown"),
        (b'"sdviz study"', b'"other"', "not a study"),
        (b'"depth": 3', b'"depth": -3', "depth must be"),
        (b'"depth": 3', b'"depth": "3"', "Expected `int`"),
        (b'"depth": 3', b'"dpeth": 3', "missing or unknown"),
        (b'"guided"', b'"magic"', "no method 'magic'"),
        (b'"share": null', b'"share": 0.5', "either a share"),
        (b'"study": {', b'"study": [', "not complete JSON"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_cause(old, new, cause):
    assert old in VERSION_1
    with pytest.raises(SdvizError, match=f"^s.json .*{cause}"):
        parse_study(VERSION_1.replace(old, new), "s.json")


def test_no_part_of_a_file_passes_for_the_whole():
    for length in range(0, len(VERSION_1) - 2, 97):
        with pytest.raises(SdvizError, match="damaged"):
            parse_study(VERSION_1[:length], "s.json")
    for content in (b"[]", b"null", b"\xff\xfe", b"[" * 100_000):
        with pytest.raises(SdvizError, match="damaged"):
            parse_study(content, "s.json")


def test_going_back_to_an_older_study_does_not_undo_what_was_seen():
    sealed = parse_study(VERSION_1, "s.json")
    older = replace(sealed, openings=())
    assert older.with_record_of(sealed) == sealed
    assert older.with_record_of(replace(older, hold_out=None)).hold_out.explored
    assert (sealed.afresh().hold_out, sealed.afresh().openings) == (
        sealed.hold_out,
        sealed.openings,
    )
