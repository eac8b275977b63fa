"""The heart data as plain pandas, to check the page's numbers against."""

import pandas as pd

import sdviz
from sdviz.tables.examples import bundled
from tests.oracle import select

RAW = pd.read_csv(bundled("data") / "heart.csv")
SICK = RAW.diagnosis == "CHD"


def members(rule):
    (group,) = sdviz.check(RAW, rule, "diagnosis", "CHD")
    return select(RAW, group.to_dict()["conditions"])
