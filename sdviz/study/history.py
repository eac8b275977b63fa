"""Undo and redo for one field of a frozen value."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

_MOST_STEPS = 100


@dataclass(frozen=True, kw_only=True)
class Undoable:
    """`earlier` and `undone` hold values of the field named `TRACKED`, the nearest last."""

    TRACKED: ClassVar[str]
    earlier: tuple[Any, ...] = ()
    undone: tuple[Any, ...] = ()

    def changed_to(self, value: object) -> Self:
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
    def _now(self) -> object:
        return getattr(self, self.TRACKED)

    def _moved(self, value: object, earlier: tuple[Any, ...], undone: tuple[Any, ...]) -> Self:
        tracked: dict[str, Any] = {self.TRACKED: value}
        return replace(self, earlier=earlier, undone=undone, **tracked)
