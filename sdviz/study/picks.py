"""The groups that the expert has chosen, and the changes that can be made to a set of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from sdviz.errors import SdvizError
from sdviz.study.history import Undoable

# As many as there are colours that everyone can tell apart.
MOST_PICKS = 8


@dataclass(frozen=True)
class Pick(Undoable[str]):
    """A chosen rule. It keeps its name and its colour, a place in the palette, in every view.

    `dropped` are the factors left out of its query for cases, and `query` is one typed instead.
    `own` marks a group that the expert has worked on: unticking hides it, and does not delete it.
    `origin` names the search that gave the rule `found_as`. Both are empty for a typed rule.
    Its p allows for the `depth` of that search, even once the setting has been lowered.
    """

    TRACKED = "rule"
    rule: str
    name: str
    colour: int
    note: str = ""
    dropped: tuple[str, ...] = ()
    query: str = ""
    own: bool = False
    ticked: bool = True
    origin: str = ""
    found_as: str = ""
    depth: int = 0


Picks = tuple[Pick, ...]


def toggled(picks: Picks, rule: str, letter: str, origin: str = "", depth: int = 0) -> Picks:
    """Untick the rule if it is ticked. If not, tick it, under the first free name if it is new."""
    found = next((pick for pick in picks if pick.rule == rule), None)
    if found and found.ticked:
        rest = (replace(p, ticked=False) if p is found else p for p in picks)
        return tuple(pick for pick in rest if pick.ticked or pick.own)
    colours = {pick.colour for pick in picks if pick.ticked}
    if len(colours) >= MOST_PICKS:
        raise SdvizError(f"Up to {MOST_PICKS} groups can be compared. Untick one first.")
    colour = next(
        n for n in (*([found.colour] if found else []), *range(MOST_PICKS)) if n not in colours
    )
    if found:
        return tuple(replace(p, ticked=True, colour=colour) if p is found else p for p in picks)
    names = {pick.name for pick in picks}
    name = next(f"{letter}{n}" for n in count(1) if f"{letter}{n}" not in names)
    return (
        *picks,
        Pick(rule, name, colour, origin=origin, found_as=rule if origin else "", depth=depth),
    )


def only(
    picks: Picks, wanted: Iterable[tuple[str, str]], origin: str = "", depth: int = 0
) -> Picks:
    """Tick just these rules, each given with the letter for its name."""
    letters = dict(wanted)
    ticked = [pick.rule for pick in picks if pick.ticked]
    for rule in [r for r in ticked if r not in letters] + [r for r in letters if r not in ticked]:
        picks = toggled(picks, rule, letters.get(rule, ""), origin, depth)
    return picks


def revised(picks: Picks, old: Pick, new: Pick) -> Picks:
    """Put the expert's version of a group in its place. No two share a rule or a name."""
    if not new.name:
        raise SdvizError("A group needs a name.")
    for other in picks:
        if other.name != old.name and other.rule == new.rule:
            raise SdvizError(f"That rule is already the group {other.name}.")
        if other.name != old.name and other.name == new.name:
            raise SdvizError(f"Another group is already named {new.name}.")
    return tuple(replace(new, own=True) if pick.name == old.name else pick for pick in picks)
