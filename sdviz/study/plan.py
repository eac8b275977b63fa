"""What the expert has asked for as evidence."""

from dataclasses import dataclass

from sdviz.errors import SdvizError

_MOST_RUNS = 100_000


@dataclass(frozen=True)
class Plan:
    """`is_cohort` says that patients were not chosen by their outcome, so that shares are risks.

    `shuffles` and `folds` are 0 until the test against chance or cross-validation is asked for.
    """

    is_cohort: bool = False
    adjust_for: tuple[str, ...] = ()
    shuffles: int = 0
    folds: int = 0

    def __post_init__(self) -> None:
        if not all(0 <= runs <= _MOST_RUNS for runs in (self.shuffles, self.folds)):
            raise SdvizError(f"Shuffles and folds must be from 0 to {_MOST_RUNS:,}.")
