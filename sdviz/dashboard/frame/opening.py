"""Opening a table, a saved study or a second file, and starting over. None of them loses work."""

import secrets
from dataclasses import replace
from urllib.parse import parse_qs

from dash import Dash, Input, State, ctx, dcc, html, set_props
from dash.development.base_component import Component

from sdviz.dashboard.kit.state import Json, go_to, save, study_from, tell, the_study
from sdviz.dashboard.service.workspace import EXAMPLE, Workspace
from sdviz.study import Study
from sdviz.study.file import File
from sdviz.study.sealing import HoldOut
from sdviz.tables.examples import EXAMPLES


def stores() -> list[Component]:
    return [
        # Work on other files, by file name, and the link that this tab last followed.
        dcc.Store(id="shelf", storage_type="session"),
        dcc.Store(id="followed", storage_type="session"),
        # The work that opening a study or starting over has put out of the way.
        dcc.Store(id="replaced", storage_type="session"),
        *(dcc.Store(id=f"chosen-{kind}") for kind in ("file", "study", "second")),
        dcc.Store(id="edition"),
    ]


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(
        Input("address", "search"),
        Input("chosen-file", "data"),
        State("study", "data"),
        State("shelf", "data"),
        State("followed", "data"),
        State("replaced", "data"),
        State("edition", "data"),
    )
    def open_file(
        search: str,
        chosen: Json | None,
        saved: Json | None,
        shelf: Json | None,
        followed: str,
        replaced: Json | None,
        edition: str | None,
    ) -> None:
        """Open an upload, the example or a link's file, with any earlier work on it."""
        link = parse_qs((search or "").removeprefix("?")).get("table", [EXAMPLE])[0]
        if chosen and ctx.triggered_id == "chosen-file":
            uploaded = chosen.get("file") and Study(File(**chosen["file"]))
            fresh = uploaded or workspace.linked[chosen["example"]]
            _leave_link()
        elif saved is None or link != followed:
            fresh = workspace.linked.get(link) or Study(File(link, "This table", ""))
            set_props("followed", {"data": link})
        else:
            if replaced and edition is None:  # after a reload
                tell("The work that was replaced can still be brought back.", undo=True)
            return
        # A study that has no data yet takes the next file, whatever it is called.
        if saved and not saved["file"]["id"] and chosen and chosen.get("file"):
            _apply(Study.from_dict(saved), fresh.file, shelf or {}, replaced)
            return
        shelf = _shelved(shelf, saved)
        twins = [
            name for name, each in shelf.items() if each["file"]["digest"] == fresh.file.digest
        ]
        name = fresh.file.name if fresh.file.name in shelf or not twins else twins[0]
        earlier = shelf.pop(name, None)
        study = Study.from_dict(earlier).on_file(fresh.file) if earlier else fresh
        changed = earlier and earlier["file"]["digest"] not in (fresh.file.digest, "")
        tell(f"Your choices for an earlier {name} were kept. Check them." if changed else "")
        set_props("shelf", {"data": shelf})
        _show(study)
        if chosen or not study.confirmed:
            go_to("explore" if study.confirmed else "data")

    @app.callback(
        inputs={
            "held": the_study(),
            "chosen": Input("chosen-study", "data"),
            "replaced": State("replaced", "data"),
            "shelf": State("shelf", "data"),
        },
        prevent_initial_call=True,
    )
    def open_study(held: Json, chosen: Json, shelf: Json | None, replaced: Json | None) -> None:
        current, study = study_from(held), Study.from_dict(chosen["study"])
        shelf = _shelved(shelf, held["saved"])
        known = [File(**each["file"]) for each in shelf.values()]
        file = workspace.find(study.file.digest, known)
        if file is None and workspace.could_answer(current, study.question):
            file = current.file
        _leave_link()
        _apply(study, file or study.file, shelf, replaced)

    @app.callback(
        inputs={
            "held": the_study(),
            "chosen": Input("chosen-second", "data"),
            "shelf": State("shelf", "data"),
        },
        prevent_initial_call=True,
    )
    def open_second_file(held: Json, chosen: Json, shelf: Json | None) -> None:
        study, file = study_from(held), replace(File(**chosen["file"]), id="")
        if file.digest == study.file.digest:
            tell(f"{file.name} is the table being explored. A hold-out needs other patients.")
        elif study.split is None:
            earlier = map(Study.from_dict, (shelf or {}).values())
            seen = [study.found_on, *(each.file for each in earlier if each.is_explored)]
            explored = any(each and each.digest == file.digest for each in seen)
            save(study, replace(study, hold_out=HoldOut(file=file, explored=explored)))

    @app.callback(
        inputs={
            "held": the_study(),
            "_": Input("start-over", "n_clicks"),
            "replaced": State("replaced", "data"),
        },
        prevent_initial_call=True,
    )
    def start_over(held: Json, _: object, replaced: Json | None) -> None:
        study = study_from(held)
        fresh = workspace.linked[study.file.id] if study.file.id in EXAMPLES else study.afresh()
        _keep_for_undo(study, fresh, replaced)
        _show(fresh)
        tell("Started over, with this table's groups and settings cleared.", undo=True)
        go_to("explore" if study.confirmed else "data")

    @app.callback(
        Input("undo-replace", "n_clicks"),
        State("replaced", "data"),
        State("study", "data"),
        State("shelf", "data"),
        prevent_initial_call=True,
    )
    def bring_back(_: object, replaced: Json, saved: Json, shelf: Json | None) -> None:
        back = Study.from_dict(replaced)
        shelf = _shelved(shelf, saved)
        shelf.pop(back.file.name, None)
        set_props("shelf", {"data": shelf})
        _show(back.with_record_of(Study.from_dict(saved)))
        set_props("replaced", {"data": saved})
        tell("Your earlier work is back.", undo=True)

    @app.callback(
        Input("dismiss-news", "n_clicks"),
        State("undo-replace", "hidden"),
        prevent_initial_call=True,
    )
    def dismiss(_: object, no_undo: bool) -> None:
        tell("")
        if not no_undo:
            set_props("replaced", {"data": None})


def _apply(study: Study, file: File, shelf: Json, replaced: Json | None) -> None:
    """Show a saved study on a file, in place of the work that was on that file."""
    displaced = shelf.pop(file.name, None)
    applied = study.on_file(file)
    if displaced:
        applied = applied.with_record_of(Study.from_dict(displaced))
    message = "Opened the study." if file.id else ""
    if file.digest != study.file.digest:
        message = (
            f"The study was made on other data: {study.file.name} as it was then. Its groups are "
            "now applied to these patients. Check the table, and confirm the outcome."
        )
        # Opening the study's own file will then bring it back as it was.
        if study.file.name != file.name:
            shelf.setdefault(study.file.name, study.to_dict())
    set_props("shelf", {"data": shelf})
    if displaced:
        _keep_for_undo(Study.from_dict(displaced), applied, replaced)
    tell(message, undo=displaced is not None)
    _show(applied)
    go_to("explore" if applied.confirmed else "data")


def _keep_for_undo(old: Study, new: Study, kept: Json | None) -> None:
    """Doing the same twice must not put a copy of the result in the place of the real work."""
    # The first groups are picked by the page itself.
    if not new.has_picked and not any(p.own for ps in old.picks_by_outcome.values() for p in ps):
        new = replace(new, picks_by_outcome=old.picks_by_outcome)
    if (
        kept is None
        or kept["file"]["digest"] != old.file.digest
        or replace(old, file=new.file) != new
    ):
        set_props("replaced", {"data": old.to_dict()})


def _shelved(shelf: Json | None, saved: Json | None) -> Json:
    return (shelf or {}) | ({saved["file"]["name"]: saved} if saved else {})


def _show(study: Study) -> None:
    """The old page goes first, or its controls would write their values into the new study."""
    set_props("page", {"children": html.P("Opening…", className="placeholder")})
    set_props("edition", {"data": secrets.token_hex(4)})
    set_props("study", {"data": study.to_dict()})


def _leave_link() -> None:
    """The link no longer describes this tab, and should open its own file if followed again."""
    set_props("followed", {"data": EXAMPLE})
    set_props("address", {"search": ""})
