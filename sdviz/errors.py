"""The one error type that users see, and the wording that its messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class SdvizError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show as it is."""


def listing(names: Iterable[object], most: int = 12) -> str:
    """Quote the first few names and count the rest."""
    quoted = [f"'{name}'" for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more


def suggestion(wanted: str, names: Iterable[str]) -> str:
    """A sentence offering the nearest name, or all of them when none is near."""
    folded = {name.casefold(): name for name in names}
    near = get_close_matches(wanted.casefold(), folded, n=1)
    if near:
        return f"Did you mean '{folded[near[0]]}'?"
    return f"Choose from {listing(folded.values())}."
