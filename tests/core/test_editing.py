from itertools import combinations

import pytest

from sdviz.core.editing import allowed_levels, allowing
from sdviz.errors import SdvizError
from sdviz.tables.schema import Column

COLUMN = Column("x", "nominal", tuple("abcd"))


def test_any_value_set_gets_the_shortest_condition_that_means_it():
    for size, op in enumerate(["=", "in", "!=", "in"], 1):
        for levels in combinations("abcd", size):
            condition = allowing(COLUMN, levels[::-1])
            assert (condition.op, allowed_levels(condition, COLUMN)) == (op, list(levels))
    with pytest.raises(SdvizError, match="at least one value"):
        allowing(COLUMN, [])
