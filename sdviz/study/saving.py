"""The study file: JSON with a format version, and no patient rows."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

import msgspec

from sdviz.errors import SdvizError
from sdviz.search.methods import method_named
from sdviz.study import Study

FORMAT = "sdviz study"
# A change to any field of a study needs the next version, and a migration in `parse_study`.
VERSION = 1
MOST_BYTES = 10_000_000


def study_bytes(study: Study) -> bytes:
    # A server's id for a file is the secret that gives access to it.
    portable = replace(study, file=replace(study.file, id=""))
    saved = {"format": FORMAT, "version": VERSION, "sdviz": version("sdviz"), "study": portable}
    return msgspec.json.format(msgspec.json.encode(saved)) + b"\n"


def parse_study(content: bytes, name: str) -> Study:
    """The whole study or an error: a file that is only partly understood is not opened."""
    damaged = f"{name} is damaged, or is not a study saved by sdviz"
    saved: Any = None
    if len(content) <= MOST_BYTES:
        try:
            saved = msgspec.json.decode(content.decode("utf-8-sig"))
        except (ValueError, RecursionError, msgspec.DecodeError):
            raise SdvizError(f"{damaged}: it is not complete JSON. Open another copy.") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise SdvizError(f"{damaged}. Open the file that Save gave you.")
    if isinstance(found := saved.get("version"), int) and found > VERSION:
        raise SdvizError(
            f"{name} was saved by a newer sdviz, in format {found}, and this one reads up to "
            f"format {VERSION}. Update sdviz to open it."
        )
    try:
        study = Study.from_dict(saved.get("study"))
        method_named(study.settings.method)
        for picks in study.picks_by_outcome.values():
            if len({pick.name for pick in picks}) < len(picks):
                raise SdvizError("two groups have one name")
    except (msgspec.ValidationError, SdvizError) as error:
        raise SdvizError(f"{damaged} ({error}). Open another copy.") from None
    if found != VERSION or study.to_dict() != saved["study"]:
        raise SdvizError(f"{damaged}: a part is missing or unknown. Open another copy.")
    return replace(study, file=replace(study.file, id=""))
