"""The calls that notebooks and the commands make. `sdviz/__init__.pyi` lists them all."""

from sdviz.api.mining import mine

__all__ = ["mine"]
