"""A cross-validation in words, for the page and the report."""

from sdviz.core import formats
from sdviz.core.cohort import Census
from sdviz.evidence.validation import CrossValidation

MEANING = (
    "Repeats the search with a part of the patients left out, and tries its rules on that part. "
    "It shows how optimistic the search is, and does not test the picked groups."
)


def mean_rows(result: CrossValidation, census: Census) -> list[list[str]]:
    """A header, and the means of the rules found where they were found and where they were not."""
    positive = census.positive_name
    rows = [["Mean of the rules", f"% with {positive}", f"Finds % of {positive}", "Unusualness"]]
    for name, means in (("Where found", result.training), ("Left out", result.held_out)):
        unusualness = "–" if means.unusualness is None else f"{means.unusualness:.3f}"
        rows.append(
            [name, *map(formats.percent, (means.confidence, means.sensitivity)), unusualness]
        )
    return rows


def remarks(result: CrossValidation) -> str:
    text = (
        f"{result.rule_count:,} rules from {len(result.runs)} searches, not the picked groups. "
        "Unusualness is 0.5 for no effect and 1 for a perfect rule."
    )
    if result.empty_runs:
        text += f" Searches that found nothing, and are not in the means: {result.empty_runs}."
    if result.rules_covering_nobody:
        text += f" Rules that covered nobody left out: {result.rules_covering_nobody:,}."
    return text
