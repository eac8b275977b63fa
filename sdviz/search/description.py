"""A search in words, for a Methods paragraph."""

from sdviz.core import formats
from sdviz.core.cohort import Cohort
from sdviz.search.methods import method_named
from sdviz.search.settings import DEFAULT_CUTS, Settings

_EVOLVED = ("population", "min_confidence", "seed")
# The settings that matter to one method and not to all.
_OWN = {
    **dict.fromkeys(("guided", "sd", "beam"), ("width",)),
    "cgba": ("generations", *_EVOLVED),
    "nmeef": ("fuzzy_labels", "evaluations", *_EVOLVED),
}


def describe(cohort: Cohort, settings: Settings, exact: bool | None = None) -> str:
    """With the defaults worked out, so that it holds whatever they become."""
    census, method = cohort.census, method_named(settings.method)
    measure = {
        "qg": f"q_g with g = {formats.number(settings.g_for(census))}",
        "qc": f"q_c with c = {formats.number(settings.c)}",
    }.get(settings.measure, f"the {settings.measure} measure")
    own = [n for n in _OWN.get(settings.method, ()) if getattr(settings, n) is not None]
    added = "added " * bool(settings.start)
    details = [
        f"up to {settings.depth} {added}condition{'s' * (settings.depth > 1)}",
        f"at least {settings.min_tp_for(census):,} true positives",
        *(f"{name.replace('_', ' ')} {getattr(settings, name)}" for name in own),
    ]
    if method.discretises and settings.discretise != "cuts":
        details.append(f"{settings.discretise} intervals")
    elif settings.method != "nmeef":
        details.append(f"{settings.cuts or DEFAULT_CUTS} cut-offs for each number")
    details += ["no negations"] * (not settings.negations)
    details += ["distinct groups only"] * settings.lists_distinct
    details += ["exact" if exact else "heuristic"] * (exact is not None)
    attributes = f"{len(cohort.columns):,} of {len(cohort.analysable):,} attributes"
    within = f" within {settings.start}" * bool(settings.start)
    return (
        f"the {settings.method} search{within} over {attributes}, ranked by {measure} "
        f"({', '.join(details)})"
    )
