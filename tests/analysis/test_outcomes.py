import pandas as pd
import pytest

from sdviz.analysis.outcomes import class_columns, likely_question
from sdviz.tables.frames import as_table


@pytest.mark.parametrize(
    ("common", "rare", "suggested"),
    [("yes", "no", "yes"), ("left", "right", "right"), ("CHD", "Healthy", "CHD")],
)
def test_the_suggested_class_is_the_one_that_reads_as_the_event(common, rare, suggested):
    table = as_table(pd.DataFrame({"outcome": [common] * 3 + [rare] * 2, "age": range(5)}))
    assert likely_question(table, class_columns(table)).positive == suggested
