"""The page's two jobs: the search, and after it the hulls."""

from dash import Dash, Input

from sdviz.dashboard.kit.following import follow, job_inputs, job_outputs
from sdviz.dashboard.kit.state import Json, study_from
from sdviz.dashboard.service.workspace import Workspace


def register(app: Dash, workspace: Workspace) -> None:
    @app.callback(output=job_outputs("search"), inputs=job_inputs("search", "question", "settings"))
    def follow_search(held: Json, watch: Json) -> list[object]:
        return follow(workspace.work.searches, watch, workspace.view(study_from(held)).search_tasks)

    @app.callback(
        output=job_outputs("hull"),
        inputs=job_inputs("hull", "question", "settings")
        | {"search": Input("search-status", "data"), "by_stage": Input("by-stage", "value")},
    )
    def follow_hulls(
        held: Json, watch: Json, search: Json | None, by_stage: list[str]
    ) -> list[object]:
        view, listed = workspace.view(study_from(held)), search and search["state"] == "done"
        tasks = view.hull_tasks(bool(by_stage)) if listed else {}
        # The list is not redrawn until this answers.
        return follow(workspace.work.sweeps, watch, lambda: tasks, patience=0)
