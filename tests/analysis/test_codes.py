import numpy as np
import pandas as pd

from sdviz.analysis.codes import likely_codes
from sdviz.tables.frames import as_table


def test_only_a_usual_code_that_stands_apart_is_suspected(heart):
    steps = np.arange(100)
    frame = pd.DataFrame(
        {
            "pressure": np.where(steps < 5, 0, 60 + steps),
            "age": np.where(steps < 3, 999, steps),
            "births": steps % 25,
            "outlier": np.where(steps < 5, 700, steps),
        }
    )
    assert list(likely_codes(as_table(frame))) == [("pressure", "0", 5), ("age", "999", 3)]
    assert list(likely_codes(as_table(heart))) == []
