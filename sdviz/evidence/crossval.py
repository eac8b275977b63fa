"""Cross-validation of any method: search without a fold, then count the rules on that fold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sdviz.core.arrays import Ints, Mask
from sdviz.core.cohort import Cohort, make_cohort
from sdviz.core.parsing import analysable_column, read_value
from sdviz.core.question import Question, classes_of, population, target_is_rule
from sdviz.errors import SdvizError
from sdviz.evidence.executors import Executor, Threads
from sdviz.evidence.folds import fold_numbers, part
from sdviz.evidence.validation import CrossValidation, PartCounts, Run
from sdviz.search.methods import run
from sdviz.search.settings import Settings
from sdviz.search.work import Progress
from sdviz.tables.schema import Table

FOLDS = 10
MOST_CLASSES = 20
# The memory that a search takes for each cell of the table.
_CELL_BYTES = 24


def cross_validate(
    table: Table,
    question: Question,
    settings: Settings,
    folds: int = FOLDS,
    progress: Progress | None = None,
    recast: Callable[[Cohort], Cohort] | None = None,
    executor: Executor | None = None,
) -> CrossValidation:
    """One search for each fold and each class of interest.

    A search is given the training units alone, so its cut-offs, labels, g and least TP all come
    from them. `recast` gives each cohort another outcome first, such as a score's errors.
    """
    cohorts = [make_cohort(table, each) for each in _each_class(table, question)]
    if recast is not None:
        cohorts = [recast(cohort) for cohort in cohorts]
    # Split them all first, so that a class that is too small is refused before any search.
    splits = [(cohort, fold_numbers(cohort, folds, settings.seed)) for cohort in cohorts]
    steps = [
        (f"{cohort.census.positive_name}, fold {fold + 1} of {folds}", (split, fold))
        for split, cohort in enumerate(cohorts)
        for fold in range(folds)
    ]
    job_bytes = _CELL_BYTES * len(table.frame) * len(cohorts[0].columns)
    runs = (executor or Threads()).map(
        partial(_run, settings), splits, steps, progress or Progress(), job_bytes
    )
    return CrossValidation(int(folds), cohorts[0].census.unit, tuple(runs))


class _CancelOnly(Progress):
    """A search's fraction starts again at each step, so it says nothing of the whole."""

    def __init__(self, job: Progress) -> None:
        super().__init__()
        self._job = job

    def check(self) -> None:
        self._job.check()


def _run(
    settings: Settings, splits: list[tuple[Cohort, Ints]], item: tuple[int, int], progress: Progress
) -> Run:
    split, fold = item
    cohort, numbers = splits[split]
    held_out = numbers == fold
    training = part(cohort, ~held_out)
    findings = run(training, settings, _CancelOnly(progress))
    groups = findings.ranked(settings.measure_for(training.census), settings.top)
    rules = tuple(group.rule for group in groups)
    covers = [cohort.cover(rule) for rule in rules]

    def counted(units: Mask) -> PartCounts:
        return PartCounts(*cohort.count(units), tuple(cohort.count(c & units) for c in covers))

    return Run(cohort.census.positive_name, fold, rules, counted(~held_out), counted(held_out))


def _each_class(table: Table, question: Question) -> list[Question]:
    if question.positive is not None or target_is_rule(table, question):
        return [question]
    if question.any_positive:
        raise SdvizError("'Positive if any row is' needs to know which class. Name the positive.")
    column = analysable_column(table.schema, question.target)
    classes = classes_of(table, column, population(table, question))
    if len(classes) > MOST_CLASSES:
        cut = f", or give a cut as the target ('{column.name} > 5')" * (column.kind == "numeric")
        raise SdvizError(
            f"The outcome '{column.name}' has {len(classes):,} values, too many to take in turn. "
            f"Name the positive one{cut}."
        )
    if question.negative is not None:
        negative = read_value(column, question.negative)
        classes = [value for value in classes if value != negative]
    # With no class left, the question as it stands raises the error that lists the choices.
    return [replace(question, positive=value) for value in classes] or [question]
