"""Tell columns that name a row from columns that measure something.

All-different numbers prove nothing, since ages can be. Numbers are identifiers only when the
column's name or their spelling says so.
"""

import re

import numpy as np
from numpy.typing import NDArray

from sdviz.tables.cells import Cells, Mask, matching
from sdviz.tables.schema import Table

FEW_LEVELS = 20
# In fewer rows than this, ordinary categories are often all different.
SOME_ROWS = 12

_PERSON = "(?:patient|pat|pt|subject|subj|participant|person|case|record|study|sample)"
_ALWAYS = re.compile(rf"{_PERSON} ?(?:id|no|nr|num|number|identifier)|mrn|uuid|ssn|usubjid")
_IF_MANY = re.compile(
    r"(?:.* )?(?:id|identifier)|id .*|[ps]id|seqn|patient|subject|participant"
    r"|(?:.* )?(?:nhs|hospital|record|accession|serial) (?:no|nr|number)"
)
_IF_COUNTING = re.compile(
    r"|row(?: ?(?:names?|no|nr|num|number))?|unnamed \d+|index|idx|no|nr|number|obs|case|record"
)
# Unlike a record or a sample, of which one patient may have many.
_PATIENT = re.compile(
    r"(?:patient|pat|pt|subject|subj|participant|person|nhs)"
    r"(?: ?(?:id|no|nr|num|number|identifier))?|mrn|ssn|usubjid|pid"
)
_DATE = re.compile(r"(?:.* )?(?:date|datum|dob)(?: .*)?")


def _words(name: str) -> str:
    """`PatientID` and `patient_id` both read `patient id`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def named_like_identifier(name: str) -> bool:
    return any(form.fullmatch(_words(name)) for form in (_ALWAYS, _IF_MANY, _IF_COUNTING))


def named_like_date(name: str) -> bool:
    return bool(_DATE.fullmatch(_words(name)))


def is_identifier(name: str, cells: Cells, known: Mask, numbers: NDArray[np.float64]) -> bool:
    """Judge by the name, where the values bear it out. `numbers` has NaN for each word."""
    distinct, rows, words = int(known.sum()), cells.count(known), _words(name)
    numbers = numbers[known]
    if not rows or not named_like_identifier(name) or (numbers > np.floor(numbers)).any():
        return False
    if _ALWAYS.fullmatch(words) or (words == "id" and (distinct > 2 or distinct == rows)):
        return True
    if _IF_MANY.fullmatch(words):
        return distinct > FEW_LEVELS or distinct == rows > 2
    # A filtered table leaves gaps in its row numbers; an "index" of 22, 31, 27 is a measurement.
    counting = numbers.min() <= 2 and numbers.max() <= 2 * rows
    return distinct == rows and bool(
        (counting and rows > 2) or words.startswith(("row", "unnamed"))
    )


def is_digit_code(cells: Cells, known: Mask) -> bool:
    """Digits with leading zeros, or with more of them than a float can hold."""
    if not (known & matching(cells.texts, r"0[0-9]+|[0-9]{17,}")).any():
        return False
    return bool(matching(cells.texts, "[0-9]+")[known].all())


def repeating_identifier(table: Table) -> tuple[str, int] | None:
    """An identifier that several rows share, and the number of its different values.

    Where a column is named like a patient's number, only that is asked: postcodes repeat too.
    Among several, the one with the most values is taken.
    """
    columns = [column for column in table.schema.columns if column.kind == "identifier"]
    personal = [column for column in columns if _PATIENT.fullmatch(_words(column.name))]
    repeating = []
    for column in personal or columns:
        # Counting all-different values is the slow case, and typing has already done it.
        if column.unique_in != len(table.frame):
            values = table.frame[column.name]
            if (distinct := values.nunique()) < values.count():
                repeating.append((column.name, distinct))
    return max(repeating, key=lambda found: found[1], default=None)
