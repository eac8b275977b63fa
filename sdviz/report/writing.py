"""Making a report from a saved study and its file, without the dashboard."""

import hashlib
from os import PathLike
from pathlib import Path

from sdviz.applied.opened import Opened
from sdviz.applied.study import AppliedStudy
from sdviz.errors import SdvizError
from sdviz.evidence.executors import executor_for
from sdviz.report.materials import Materials
from sdviz.report.products import PRODUCTS
from sdviz.search.work import Progress
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.study.saving import parse_study
from sdviz.tables.fitting import read_fitting
from sdviz.tables.reading import Glimpse, file_bytes
from sdviz.tables.schema import Table

Place = str | PathLike[str]
_BY_ENDING = {".html": "report", ".htm": "report", ".xlsx": "xlsx", ".csv": "csv"}


def write_report(
    study: Place,
    file: Place,
    output: Place = "report.html",
    *,
    cases: bool = False,
    members: Place | None = None,
    hold_out: Place | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """Write the report, or to a name that ends in .xlsx or .csv, the results table.

    `cases` adds typical patients' rows, and `members` names a CSV file for group membership.
    `hold_out` is the study's second file, if it has one. Returns what the reader should know.
    """
    output = Path(output).expanduser()
    if output.suffix.lower() not in _BY_ENDING:
        raise SdvizError(f"{output.name}: The output's name must end in .html, .xlsx or .csv.")
    wanted = {_BY_ENDING[output.suffix.lower()]: output}
    wanted |= {"members": Path(members).expanduser()} if members else {}
    inputs = [Path(place).expanduser() for place in (study, file, hold_out) if place]
    _refuse_overwriting(list(wanted.values()), inputs)

    saved = parse_study(file_bytes(inputs[0]), inputs[0].name)
    content, this = _file(inputs[1])
    now = saved.on_file(this)
    applied = AppliedStudy(
        now, Opened(read_fitting(content, this.name, now.reading, Glimpse()), now.split)
    )
    notices = applied.warnings()
    if this.digest != saved.file.digest:
        notices.append(
            f"{this.name} is not the data on which the study was made ({saved.file.name} as it "
            "was then). Its groups are applied to these patients."
        )
    second = _second(now, inputs[2]) if hold_out else None
    if second is None and now.hold_out and now.hold_out.file:
        notices.append(f"To include the hold-out, give {now.hold_out.file.name} as --hold-out.")
    with executor_for(scheduler) as executor:
        materials = Materials(applied, second, with_cases=cases, executor=executor)
        made = {
            path: PRODUCTS[name].make(materials, progress or Progress())
            for name, path in wanted.items()
        }
    for path, product in made.items():
        try:
            path.write_bytes(product)
        except OSError as error:
            raise SdvizError(f"{path}: It cannot be written ({error.strerror}).") from None
    return notices


def _refuse_overwriting(outputs: list[Path], inputs: list[Path]) -> None:
    for place, path in enumerate(outputs):
        if path.resolve() in [other.resolve() for other in (*inputs, *outputs[:place])]:
            raise SdvizError(f"{path} is already in use by this report. Choose another name.")


def _file(path: Path) -> tuple[bytes, File]:
    content = file_bytes(path)
    return content, File("", path.name, hashlib.sha256(content).hexdigest())


def _second(study: Study, path: Path) -> Table:
    content, file = _file(path)
    if not (sealed := study.hold_out and study.hold_out.file):
        raise SdvizError(
            "The study's hold-out is not a second file. Load one on the Evidence page."
        )
    if sealed.digest != file.digest:
        raise SdvizError(f"{file.name} is not the study's hold-out, {sealed.name} as it was then.")
    return read_fitting(content, file.name, study.second_reading, Glimpse())
