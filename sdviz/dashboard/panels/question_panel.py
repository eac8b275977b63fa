"""Choosing the outcome and the population. The Data and Explore pages both show it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from dash import Dash, Input, Output, State, ctx, html
from dash.development.base_component import Component

from sdviz.analysis.outcomes import middle_value, possible_outcomes, question_about
from sdviz.applied.opened import Opened
from sdviz.core.bags import MixedBag
from sdviz.core.condition import Condition, Op
from sdviz.core.parsing import has_operator, parse_rule, read_value
from sdviz.core.question import Question, bag_column
from sdviz.core.rule import Rule, value_text
from sdviz.dashboard.kit.state import Json, save, study_from, the_study
from sdviz.dashboard.kit.widgets import choice, field, options, text_box
from sdviz.dashboard.panels import bag_controls
from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study import Study

_ALL_OTHERS = ""
_CUTS = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}


@dataclass(frozen=True)
class Controls:
    """What the controls hold. For a number, `positive` may be a sign that goes with `cut`."""

    target: str
    positive: str
    negative: str
    cut: str
    where: str
    bag: str = ""
    min_instances: int = 1
    any_positive: Sequence[str] = ()

    def is_cut(self, opened: Opened) -> bool:
        return self.positive in _CUTS and opened.schema.column(self.target).kind == "numeric"

    def question(self, opened: Opened, before: Question) -> Question:
        before = replace(
            before,
            where=self.where.strip() or None,
            # An empty name counts rows even in a file that has bags of its own.
            bag=self.bag or (None if opened.schema.bag is None else ""),
            min_instances=self.min_instances if self.bag else 1,
            any_positive=bool(self.bag and self.any_positive),
        )
        if not self.is_cut(opened):
            against = None if self.negative == _ALL_OTHERS else self.negative
            return replace(before, target=self.target, positive=self.positive, negative=against)
        cut = read_value(opened.schema.column(self.target), self.cut)
        rule = Rule((Condition(self.target, cast(Op, self.positive), cut),))
        return replace(before, target=str(rule), positive=None, negative=None)

    def applied(self, opened: Opened, study: Study) -> Study:
        """The study with this question. Raises if it cannot be answered."""
        new, old = self.question(opened, study.question), study.question
        opened.cohort(new)
        # A score's errors belong to the outcome that it was run against.
        same = (new.target, new.positive) == (old.target, old.positive)
        return replace(study, question=new, exploring=study.exploring if same else None)


def controls(kind: type[Input] | type[State]) -> Json:
    """One callback argument for `controls_from`."""
    return {name: kind(name, "value") for name in Controls.__dataclass_fields__}


def controls_from(values: Json) -> Controls:
    filled: Json = {name: "" if value is None else value for name, value in values.items()}
    return Controls(**filled)


def as_controls(opened: Opened, question: Question) -> Controls:
    schema = opened.schema
    rest = (
        question.where or "",
        bag_column(schema, question) or "",
        question.min_instances,
        ("on",) * question.any_positive,
    )
    if question.target in schema.by_name or not has_operator(question.target):
        column = schema.column(question.target)
        positive, negative = (
            "" if value is None else value_text(read_value(column, value))
            for value in (question.positive, question.negative)
        )
        if column.name in opened.classes:
            return Controls(column.name, positive, negative, "", *rest)
    else:
        first, *more = parse_rule(question.target, schema).conditions
        if not more and first.op in _CUTS and isinstance(first.value, float):
            return Controls(first.column, first.op, _ALL_OTHERS, value_text(first.value), *rest)
    raise SdvizError(
        "The dashboard's outcome is a column with a few classes, or one cut on a number, as in "
        f"'hba1c > 6.5'. '{question.target}' is neither."
    )


def layout(opened: Opened, question: Question, in_full: bool = False) -> Component:
    now = as_controls(opened, question)
    names = possible_outcomes(opened.table, opened.classes)
    outcomes = {name: opened.schema.column(name).title for name in names}
    positives, negatives = _choices(opened, now)
    cut = html.Div(text_box("cut", now.cut), id="cut-box", hidden=not now.is_cut(opened))
    fields = [
        field("Outcome", choice("target", outcomes, now.target), "The column to explain."),
        field(
            "Class of interest",
            html.Div([choice("positive", positives, now.positive), cut], className="row"),
            "Groups will be rich in this class.",
        ),
        field(
            "Compared with",
            choice("negative", negatives, now.negative),
            "Other classes are left out.",
            id="against",
            hidden=len(negatives) < 3,
        ),
        field(
            "Population", text_box("where", now.where, "everyone"), "A rule, such as sex = female."
        ),
        bag_controls.layout(opened, question, in_full),
        html.P(id="question-problem", className="mistake", role="alert"),
    ]
    return html.Div(fields, className="fields")


def _choices(opened: Opened, now: Controls) -> tuple[dict[str, str], dict[str, str]]:
    classes = {name: name for name in opened.classes.get(now.target, [])}
    numeric = opened.schema.column(now.target).kind == "numeric"
    others = {} if now.is_cut(opened) else {c: c for c in classes if c != now.positive}
    return classes | (_CUTS if numeric and len(classes) != 2 else {}), {
        _ALL_OTHERS: "all others"
    } | others


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        output=[
            Output("positive", "options"),
            Output("positive", "value"),
            Output("negative", "options"),
            Output("negative", "value"),
            Output("against", "hidden"),
            Output("cut", "value"),
            Output("cut-box", "hidden"),
            Output("question-problem", "children"),
        ],
        inputs={
            "held": the_study(),
            "values": controls(Input),
        },
        prevent_initial_call=True,
    )
    def ask(held: Json, values: dict[str, Any]) -> tuple[object, ...]:
        """A question that cannot be answered is not saved, and the panel says why."""
        study = study_from(held)
        opened = workspace.opened(study)
        now = controls_from(values)
        if ctx.triggered_id == "target":
            likely = question_about(opened.table, opened.classes, now.target)
            guess = as_controls(opened, likely)
            now = replace(now, positive=guess.positive, negative=guess.negative, cut=guess.cut)
        elif ctx.triggered_id == "positive":
            now = replace(now, negative=_ALL_OTHERS)
            if now.is_cut(opened) and not now.cut:
                now = replace(now, cut=value_text(middle_value(opened.table, now.target)))
        problem = ""
        try:
            save(study, now.applied(opened, study))
        except MixedBag as error:
            problem = f"{error.cause} Tick “Positive if any row is”, or correct the file."
        except SdvizError as error:
            problem = str(error)
        positives, negatives = _choices(opened, now)
        return (
            *(options(positives), now.positive),
            *(options(negatives), now.negative, len(negatives) < 3),
            *(now.cut, not now.is_cut(opened)),
            problem,
        )
