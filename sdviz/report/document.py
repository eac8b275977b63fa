"""The report: one HTML file that holds all it needs, and may ask for nothing."""

import base64
import hashlib
from dataclasses import replace
from datetime import date
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from sdviz.analysis.covering import coverage
from sdviz.analysis.distribution import distribution
from sdviz.applied.evidence import DISCOVERY, evidence
from sdviz.applied.study import AppliedStudy
from sdviz.errors import SdvizError
from sdviz.evidence.estimates import CAVEAT
from sdviz.figures.forest import forest_figure, forest_height
from sdviz.figures.mirrored import mirrored_figure
from sdviz.figures.theme import CONFIG, Figure
from sdviz.figures.tpfp import Space, hull_figure
from sdviz.report import crossval
from sdviz.report.groups import portrait
from sdviz.report.materials import Materials
from sdviz.report.methods import methods
from sdviz.search.work import Progress

_MOST_DISTRIBUTIONS = 12


def report_html(materials: Materials, progress: Progress) -> bytes:
    applied = materials.judged(progress)
    hulls, validation = materials.found_hulls(progress), materials.cross_validated(progress)
    progress.report("Writing the report", float("nan"))
    found, census = evidence(applied, materials.second), applied.census
    rules = [group.subgroup.rule for group in applied.picked]
    space = Space(census, applied.schema, applied.picked, chance=applied.chance)
    forest = forest_figure(found.forest) | {"height": forest_height(found.forest)}
    tpfp = hull_figure(space, None if isinstance(hulls, str) else hulls)
    scripts = _scripts()
    environment = Environment(
        loader=PackageLoader("sdviz.report"), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").render(
        study=applied.study,
        census=census,
        outcome=" and ".join(
            applied.schema.column(c).title for c in applied.cohort.outcome_columns
        ),
        today=date.today().isoformat(),
        steps=applied.count_at_each_step(),
        warnings=[*found.warnings, *applied.warnings()],
        portraits=[portrait(applied, group, materials.with_cases) for group in applied.picked],
        with_cases=materials.with_cases,
        together=coverage(applied.cohort, rules),
        evidence=found,
        discovery=DISCOVERY,
        caveat=CAVEAT,
        figures={"forest": forest, "tpfp": tpfp, "spreads": _distributions(applied)},
        validation=validation,
        crossval=crossval,
        score=_score(applied),
        methods=methods(applied, found),
        config=CONFIG,
        scripts=scripts,
        hashes=" ".join(f"'sha256-{_hash(script)}'" for script in scripts),
    )
    return page.encode("utf-8", errors="replace")


def _distributions(applied: AppliedStudy) -> list[Figure]:
    rules = [group.subgroup.rule for group in applied.picked]
    used = list(dict.fromkeys(name for rule in rules for name in rule.columns))
    return [
        mirrored_figure(distribution(applied.cohort, name, rules), applied.picked)
        for name in used[:_MOST_DISTRIBUTIONS]
    ]


def _score(applied: AppliedStudy) -> dict[str, object] | None:
    refinement = applied.study.refinement
    if not refinement.score.rules:
        return None
    try:
        runs = {"Now": applied.run(refinement.score)}
        if refinement.loaded.rules and refinement.loaded != refinement.score:
            # On the same cases, or an exclusion would pass for an improvement.
            loaded = replace(refinement.loaded, excluded=refinement.score.excluded)
            runs = {"As loaded": applied.run(loaded)} | runs
    except SdvizError as error:
        return {"problem": str(error)}
    return {"problem": "", "runs": runs, "now": runs["Now"]}


def _scripts() -> list[str]:
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    drawing = Path(__file__).parent / "templates" / "draw.js"
    return [script.read_text(encoding="utf-8") for script in (plotly, drawing)]


def _hash(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
