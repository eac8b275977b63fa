"""Turn texts into the levels of a nominal column."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from sdviz.errors import SdvizError, listing
from sdviz.tables.cells import Cells, Mask, counted, fold, tidy


def read_levels(
    name: str, cells: Cells, known: Mask, order: Sequence[str], ordered: bool, exact: Mask
) -> tuple[pd.Categorical, list[str]]:
    """Merge the spellings of each level, but for the `exact` ones, and report the merges.

    A level takes its spelling from `order`, or else its commonest one. Levels follow `order`,
    and those not in it sort naturally; if `ordered`, it must list them all.
    """
    order = list(dict.fromkeys(map(tidy, order)))
    rank = {level: place for place, level in enumerate(order)}
    declared = {fold(level): level for level in order} if ordered else {}
    texts, places = cells.values(known), np.flatnonzero(known)
    counts = dict(zip(texts, cells.counts[known].tolist(), strict=True))

    spellings = defaultdict(list)
    for text, alone in zip(texts, exact[known], strict=True):
        alone = alone or (ordered and text in rank)
        spellings[(text, True) if alone else (fold(text), False)].append(text)
    booleans = set(spellings) <= {("true", False), ("false", False)}
    level_of: dict[str, str] = {}
    for (key, alone), group in spellings.items():
        level = key.title() if booleans else min(group, key=lambda text: (-counts[text], text))
        level_of |= dict.fromkeys(group, level if alone else declared.get(key, level))

    present = set(level_of.values())
    if ordered and (unlisted := sorted(present - set(order))):
        raise SdvizError(
            f"The level order of column '{name}' leaves out {listing(unlisted)}. "
            "List every level, or declare the others missing."
        )
    levels = order if ordered else sorted(present, key=lambda x: (rank.get(x, 0), _natural(x)))
    code_of = {level: code for code, level in enumerate(levels)}
    codes = np.full(len(known), -1, dtype=np.int32)
    codes[places] = [code_of[level_of[text]] for text in texts]
    dtype = pd.CategoricalDtype(pd.Index(levels, dtype="str"), ordered)

    merged = defaultdict(list)
    for text in sorted(text for text in texts if level_of[text] != text):
        merged[level_of[text]].append(text)
    notices = [
        f"Read {listing(group, 5)} as '{level}' in {counted(sum(counts[x] for x in group))}."
        for level, group in sorted(merged.items())
    ]
    if len(notices) > 10:
        notices[10:] = [f"Merged the spellings of {counted(len(notices) - 10, 'more level')}."]
    return pd.Categorical.from_codes(codes[cells.codes], dtype=dtype), notices


def _natural(level: str) -> tuple[float, list[object], str]:
    """Numbers first, by value; then words, with `grade 2` before `grade 10`."""
    value = float(level) if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", level) else np.inf
    parts = re.split(r"([0-9]+)", level.casefold())
    return value, [float(part) if odd % 2 else part for odd, part in enumerate(parts)], level
