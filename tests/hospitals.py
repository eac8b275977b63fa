"""The heart data as if it came from two hospitals, and studies of it."""

import hashlib

import numpy as np
import pandas as pd

from sdviz.applied.opened import Opened
from sdviz.applied.study import AppliedStudy
from sdviz.core.question import Question
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.study.picks import only
from sdviz.tables.examples import bundled
from sdviz.tables.reading import read_bytes

RULES = ("chest_pain = asymptomatic AND st_depression > 0.6", "sex = male AND age > 60")


def hospitals():
    frame = pd.read_csv(bundled("data") / "heart.csv")
    frame.insert(0, "patient_id", [f"P{7001 + row}" for row in frame.index])
    frame.insert(1, "hospital", np.where(frame.index % 3 == 0, "Budapest", "Cleveland"))
    return frame


def content_of(frame):
    return frame.to_csv(index=False).encode()


def file_of(frame, name="wards.csv"):
    return File("", name, hashlib.sha256(content_of(frame)).hexdigest())


def table_of(frame):
    return read_bytes(content_of(frame), "wards.csv")


def study_of(frame, split=None, rules=RULES, **asked):
    study = Study(file_of(frame), question=Question("diagnosis", "CHD", **asked))
    study = study.setting_aside(split) if split else study
    return study.with_picks(only((), [(rule, "G") for rule in rules]))


def applied_to(frame, study):
    return AppliedStudy(study, Opened(table_of(frame), study.split))
