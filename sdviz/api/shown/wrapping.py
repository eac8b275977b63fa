"""Giving an analysis's result a table, while it keeps its own attributes."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from typing import Any, Self, TypeVar

from sdviz.core.cohort import Census
from sdviz.display import Tabular

Item = TypeVar("Item")


class Items(Tabular, tuple[Item, ...]):
    """A tuple that knows who was counted."""

    census: Census

    @classmethod
    def of(cls, items: Iterable[Item], census: Census) -> Self:
        made = cls(items)
        made.census = census
        return made


def widened(subclass: Callable[..., Item], found: Any, **more: object) -> Item:
    """A dataclass's value as one of its subclass, which has `more` fields."""
    return subclass(**{field.name: getattr(found, field.name) for field in fields(found)}, **more)
