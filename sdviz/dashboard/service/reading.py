"""One attempt to read a file: the table or the reason why not, and what was seen on the way."""

from dataclasses import dataclass, replace
from typing import Any

from sdviz.errors import SdvizError
from sdviz.tables.fitting import read_fitting
from sdviz.tables.options import Ambiguous, ReadOptions, for_the_page
from sdviz.tables.reading import Glimpse
from sdviz.tables.schema import Table


@dataclass(frozen=True, eq=False)
class Attempt:
    """The table has the file's own units and labels. `answers` are options that may mend it."""

    glimpse: Glimpse
    table: Table | None = None
    problem: str = ""
    answers: tuple[tuple[str, dict[str, Any]], ...] = ()


def unlabelled(options: ReadOptions) -> ReadOptions:
    """The options that change cells. Only these make it necessary to read the file again."""
    return replace(options, units={}, labels={})


def attempt(data: bytes, name: str, options: ReadOptions) -> Attempt:
    glimpse = Glimpse()
    try:
        return Attempt(glimpse, read_fitting(data, name, unlabelled(options), glimpse))
    except Ambiguous as question:
        answers = _answers(question, options)
        problem = f"{name}: {question.cause}" if answers else for_the_page(str(question))
        return Attempt(glimpse, None, problem, answers)
    except SdvizError as error:
        return Attempt(glimpse, None, for_the_page(str(error)))


def _answers(question: Ambiguous, options: ReadOptions) -> tuple[tuple[str, dict[str, Any]], ...]:
    """A button's text for each likely answer, with the options that it changes."""
    answers = []
    for choice in question.choices:
        value: object = choice
        text = f"{question.option.capitalize()}: {choice}"
        if question.option == "kinds":
            value = {**options.kinds, question.column: choice}
            text = "Read the words as missing" if choice == "numeric" else "Read it as categories"
        elif question.option == "skip_rows":
            value, text = [*options.skip_rows, choice], f"Leave out row {choice}"
        elif question.option == "header_row":
            text = "Number the columns" if choice == "0" else f"Row {choice} holds the names"
        elif question.option == "decimal":
            text = f"The decimal mark is a {choice}"
        answers.append((text, {question.option: value}))
    if question.or_keep:
        column, label = question.or_keep
        keep = {**options.keep, column: [*options.keep.get(column, ()), label]}
        answers.append(("It is a patient", {"keep": keep}))
    return tuple(answers)
