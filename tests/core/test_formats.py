import math

from sdviz.core import formats


def test_percent_never_rounds_to_none_or_all():
    shares = [0, 0.0004, 0.004, 0.42, 0.996, 0.9999, 1, None]
    written = ["0%", "<0.1%", "0.4%", "42%", "99.6%", ">99.9%", "100%", "–"]
    assert [formats.percent(share) for share in shares] == written


def test_a_p_value_stays_on_its_side_of_the_level():
    written = [formats.p_value(math.log(p)) for p in (1e-9, 0.0123, 0.04999, 0.0501, 1)]
    assert written == ["<0.001", "0.012", "0.0499", "0.05", "1"]
