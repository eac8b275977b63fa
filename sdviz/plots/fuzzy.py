"""The pictures of a fuzzy search, from the result of `mine(..., method="nmeef")`."""

from sdviz.errors import SdvizError, listing
from sdviz.figures.fuzzy import membership_figure, pareto_figure
from sdviz.plots.framing import PREFIX, framed, picks_of
from sdviz.plots.private import Plot
from sdviz.result import Result
from sdviz.search.findings import Findings, Pareto
from sdviz.tables.schema import Schema


def plot_fuzzy_labels(found: Result, attribute: str | None = None) -> Plot:
    """The labels of a numeric column that the rules use: by default, the first."""
    findings, pareto, schema = _fuzzy_search(found)
    if not pareto.labels:
        raise SdvizError("No rule found uses a number, so there are no fuzzy labels to draw.")
    if attribute is None:
        used = (name for group in found for name in group.rule.columns if name in pareto.labels)
        attribute = next(used, next(iter(pareto.labels)))
    if schema.column(attribute).name not in pareto.labels:
        raise SdvizError(
            f"No rule found uses fuzzy labels of '{attribute}'. "
            f"Choose from {listing(pareto.labels)}."
        )
    return framed(membership_figure(findings, schema, attribute), (), 260)


def plot_front(found: Result) -> Plot:
    """The Pareto front of sensitivity and unusualness, with the result's groups named on it."""
    findings, _, schema = _fuzzy_search(found)
    picked = picks_of({f"{PREFIX}{n}": group for n, group in enumerate(found, 1)}, schema)
    return framed(pareto_figure(findings, schema, picked), [f"{found.census}."])


def _fuzzy_search(found: Result) -> tuple[Findings, Pareto, Schema]:
    origin = found.origin if isinstance(found, Result) else None
    if origin is None or origin.findings is None or origin.findings.pareto is None:
        raise SdvizError('This plot needs the result of mine(..., method="nmeef").')
    return origin.findings, origin.findings.pareto, origin.schema
