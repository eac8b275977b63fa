"""Undo and redo for one field of a frozen value."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

T = TypeVar("T")
_MOST_STEPS = 100


@dataclass(frozen=True, kw_only=True)
class Undoable(Generic[T]):
    """`earlier` and `undone` hold values of the field named `TRACKED`, the nearest last."""

    TRACKED: ClassVar[str]
    earlier: tuple[T, ...] = ()
    undone: tuple[T, ...] = ()

    def changed_to(self, value: T) -> Self:
        if value == self._now:
            return self
        return self._moved(value, (*self.earlier, self._now)[-_MOST_STEPS:], ())

    def undo(self) -> Self:
        if not self.earlier:
            return self
        return self._moved(self.earlier[-1], self.earlier[:-1], (*self.undone, self._now))

    def redo(self) -> Self:
        if not self.undone:
            return self
        return self._moved(self.undone[-1], (*self.earlier, self._now), self.undone[:-1])

    @property
    def _now(self) -> T:
        now: T = getattr(self, self.TRACKED)
        return now

    def _moved(self, value: T, earlier: tuple[T, ...], undone: tuple[T, ...]) -> Self:
        tracked: dict[str, Any] = {self.TRACKED: value}
        return replace(self, earlier=earlier, undone=undone, **tracked)
