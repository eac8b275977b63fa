import pytest

import sdviz

CHD = ("diagnosis", "CHD")


def test_every_public_name_loads():
    assert all(callable(getattr(sdviz, name)) for name in sdviz.__all__)


def test_results_can_be_passed_on(heart):
    found = sdviz.mine(heart, *CHD, depth=2)
    assert sdviz.factors(heart, found[0], *CHD) == sdviz.factors(heart, str(found[0].rule), *CHD)
    chosen = [choice.rule for choice in sdviz.weighted_covering(heart, found, *CHD)]
    assert sdviz.coverage(heart, chosen, *CHD).tp >= max(group.tp for group in found)
    assert sdviz.mine(heart, *CHD, start=found[0], depth=1)[0].size <= found[0].size


def test_every_view_works_on_a_scores_errors(heart):
    errors = sdviz.ScoreErrors(sdviz.example_score(), "false alarms", restricted=True)
    found = sdviz.mine(heart, *CHD, errors=errors, depth=1)
    assert (found.census.positive_name, found.census.negative_name) == (
        "false alarms",
        "correctly cleared",
    )
    assert sdviz.hull(heart, *CHD, errors=errors, depth=1).census == found.census
    rows = sdviz.cases(heart, found[0], *CHD, errors=errors).rows
    assert set(heart.diagnosis.iloc[list(rows)]) == {"healthy"}


def test_a_mistyped_keyword_is_refused(heart):
    with pytest.raises(TypeError, match="wher"):
        sdviz.members(heart, "age > 60", *CHD, wher="sex = male")
