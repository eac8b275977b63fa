"""A study's hold-out, and the record of its openings."""

from dataclasses import dataclass

from sdviz.errors import SdvizError
from sdviz.evidence.holdout import Split
from sdviz.study.file import File


@dataclass(frozen=True)
class HoldOut:
    """A `split` of the study's table, or a second `file`.

    `explored` says that its rows may have been searched before they were set aside.
    """

    split: Split | None = None
    file: File | None = None
    explored: bool = False

    def __post_init__(self) -> None:
        if (self.split is None) == (self.file is None):
            raise SdvizError("A hold-out is either a part of the table or a second file.")

    def __str__(self) -> str:
        return f"the file {self.file.name}" if self.file else str(self.split)


@dataclass(frozen=True)
class Opening:
    """A look at a hold-out. `groups` are names with their rules, and `at` is the time in UTC.

    `key` stands for the hold-out and the question, which `held` and `outcome` describe, and
    `data_key` for the file as it was read.
    """

    at: str
    held: str
    outcome: str
    key: str
    data_key: str
    groups: tuple[tuple[str, str], ...]

    @property
    def tests(self) -> set[tuple[str, str]]:
        return {(self.key, rule) for _, rule in self.groups}

    def __str__(self) -> str:
        groups = "; ".join(f"{name}: {rule}" for name, rule in self.groups)
        return f"{self.at}: opened {self.held} for {self.outcome}. {groups}."
