"""Finding the panels, so that a new one need only be placed in its page's layout."""

from importlib import import_module
from pkgutil import walk_packages
from types import ModuleType

from dash import Dash

from sdviz.dashboard.kit import redrawing
from sdviz.dashboard.kit.redrawing import Drawing
from sdviz.dashboard.service.workspace import Workspace


def register_panels(app: Dash, workspace: Workspace, *packages: ModuleType) -> None:
    """Take each module's `Drawing`s, and call its `register(app, workspace)` if it has one."""
    modules = [
        import_module(found.name)
        for package in packages
        for found in walk_packages(package.__path__, f"{package.__name__}.")
    ]
    values = (value for module in modules for value in vars(module).values())
    redrawing.register(app, workspace, [value for value in values if isinstance(value, Drawing)])
    for module in modules:
        if hasattr(module, "register"):
            module.register(app, workspace)
