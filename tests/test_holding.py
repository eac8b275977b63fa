import pandas as pd
import pytest
from scipy.stats import fisher_exact

import sdviz
from sdviz.applied.evidence import evidence
from sdviz.applied.unsealing import with_opening
from sdviz.evidence.holdout import Split
from tests.hospitals import RULES, applied_to, hospitals, study_of, table_of

CHD = ("diagnosis", "CHD")


@pytest.mark.parametrize("how", [{"share": 0.3, "seed": 4}, {"rule": "hospital = Budapest"}])
def test_python_and_the_dashboard_agree(how):
    frame = hospitals()
    applied = applied_to(frame, study_of(frame, Split(**how)))
    lines = evidence(applied_to(frame, with_opening(applied))).lines
    discovery, held_out = sdviz.set_aside(table_of(frame).frame, **how)
    pd.testing.assert_frame_equal(discovery, applied.opened.table.frame)
    result = sdviz.validate(discovery, RULES, *CHD, held_out=held_out)
    assert [(x.found, x.log_p, x.verdict) for group in result for x in group.lines()] == [
        (x.found, x.log_p, x.verdict) for x in lines
    ]


def test_the_p_is_fishers_times_the_groups_tried(heart):
    discovery, held = sdviz.set_aside(heart, 0.4)
    assert held.attrs["sdviz"].column("age").unit == "years"
    crossed = pd.crosstab(held.age > 55, held.diagnosis == "CHD")
    p = fisher_exact(crossed, alternative="greater").pvalue
    for tried, times in ((None, 2), (5, 5)):
        rules = ["age > 55", "sex = male", "age>55"]
        frame = sdviz.validate(discovery, rules, *CHD, held_out=held, tried=tried).to_frame()
        assert frame.p[1] == pytest.approx(times * p)
    with pytest.raises(sdviz.SdvizError, match="at least 2"):
        sdviz.validate(discovery, rules, *CHD, held_out=held, tried=1)


def test_a_group_keeps_its_verdict_only_where_it_was_found(heart):
    discovery, held = sdviz.set_aside(heart, 0.4)
    found = sdviz.mine(discovery, *CHD, depth=1, top=1, permutations=99)
    assert sdviz.validate(discovery, found, *CHD, held_out=held).to_frame().p[0] == pytest.approx(
        0.01
    )
    assert sdviz.validate(held, found, *CHD, held_out=discovery).to_frame().test[0] == "adjusted"


def test_bags_stay_together_or_leave_the_hold_out():
    musk, asked = sdviz.example("musk"), ("f1 > 40", "class", "musk")
    discovery, held = sdviz.set_aside(musk, 0.3)
    assert not set(discovery.molecule) & set(held.molecule)
    assert sdviz.validate(discovery, *asked, held_out=held).held_census.unit == "bag"

    discovery, held = sdviz.set_aside(musk, 0.6, bag="")
    result = sdviz.validate(discovery, *asked, held_out=held)
    unseen = set(held.molecule) - set(discovery.molecule)
    assert result.held_census.positives + result.held_census.negatives == len(unseen)
    assert "left out of it" in result.notices[0]


def test_explored_patients_are_no_hold_out(heart):
    discovery, held = sdviz.set_aside(heart, 0.3)
    with_all = sdviz.validate(discovery, "age > 55", *CHD, held_out=heart)
    assert with_all.held_census == sdviz.check(held, "age > 55", *CHD).census
    for columns in (heart.columns, ["age", "diagnosis"]):
        with pytest.raises(sdviz.SdvizError, match="also among those explored"):
            sdviz.validate(heart[columns], "age > 55", *CHD, held_out=held[columns])


def test_a_level_that_the_hold_out_lacks_covers_nobody():
    discovery, held = sdviz.set_aside(hospitals(), rule="hospital = Budapest")
    (group,) = sdviz.validate(discovery, "hospital = Cleveland", *CHD, held_out=held)
    assert "covers nobody" in group.held_out.verdict
