"""A plotly figure that offers its data to nobody, and asks the network for nothing."""

import json
from tempfile import NamedTemporaryFile
from typing import Any

import plotly.graph_objects as go
import plotly.io as pio
from plotly.io.base_renderers import BrowserRenderer, HtmlRenderer
from plotly.optional_imports import get_module

from sdviz.figures.theme import CONFIG

_PLOTLY_TYPE = "application/vnd.plotly.v1+json"
# plotly chooses these by itself. They need an extension, and leave an exported notebook blank.
_EXTENSION_ONLY = ("plotly_mimetype", "vscode")


class Plot(go.Figure):  # type: ignore[misc]
    """plotly keeps the config out of a figure, so every way of showing one passes it on."""

    # With this, IPython would call `show`, and never ask for the forms below.
    _ipython_display_ = None

    def to_html(self, config: dict[str, Any] | None = None, *more: Any, **options: Any) -> str:
        return str(super().to_html(_config(config), *more, **options))

    def write_html(
        self, file: Any, config: dict[str, Any] | None = None, *more: Any, **options: Any
    ) -> None:
        super().write_html(file, _config(config), *more, **options)

    def show(
        self, renderer: str | None = None, config: dict[str, Any] | None = None, **options: Any
    ) -> None:
        """As plotly's, but its HTML renderers fetch scripts, so a whole page stands in for them."""
        renderer = renderer or pio.renderers.default or "browser"
        size = {name: options[name] for name in ("width", "height") if name in options}
        sized = Plot(self).update_layout(size)
        if _uses(renderer, BrowserRenderer):
            with NamedTemporaryFile(prefix="sdviz-", suffix=".html", delete=False) as page:
                pass
            sized.write_html(page.name, config, auto_open=True)
        elif _needs_page(renderer) and (ipython := get_module("IPython.display")):
            ipython.display(sized._bundle(config), raw=True)
        else:
            super().show(renderer, config=_config(config), **options)

    def _repr_html_(self) -> str | None:
        """plotly's own falls back on a page that loads its script from the network."""
        return self._repr_mimebundle_().get("text/html")

    def _repr_mimebundle_(self, *_: Any, **__: Any) -> dict[str, Any]:
        renderer = pio.renderers.default
        if not renderer or _needs_page(renderer) or _uses(renderer, BrowserRenderer):
            return self._bundle(None)
        return dict(super()._repr_mimebundle_(config=_config(None)))

    def _bundle(self, config: dict[str, Any] | None) -> dict[str, Any]:
        """Each page carries plotly.js. One shared copy would be lost when its cell is run again."""
        return {
            _PLOTLY_TYPE: json.loads(self.to_json()) | {"config": _config(config)},
            "text/html": self.to_html(config, full_html=False),
            "text/plain": f"Figure: {self.layout.title.text}",
        }


def _config(given: dict[str, Any] | None) -> dict[str, Any]:
    return CONFIG | (given or {})


def _uses(renderer: str, kind: type) -> bool:
    return any(
        name in pio.renderers and isinstance(pio.renderers[name], kind)
        for name in renderer.split("+")
    )


def _needs_page(renderer: str) -> bool:
    return renderer in _EXTENSION_ONLY or _uses(renderer, HtmlRenderer)
