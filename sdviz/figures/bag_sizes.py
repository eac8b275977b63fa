"""Bag size by class, with the positives above the axis and the negatives below."""

from sdviz.analysis.bag_sizes import BagSizes
from sdviz.figures.mirrored import mirrored_figure
from sdviz.figures.theme import Figure


def bag_sizes_figure(sizes: BagSizes, percent: bool = False) -> Figure:
    figure = mirrored_figure(sizes.spread, (), percent, bars=True)
    return figure | {"layout": figure["layout"] | {"showlegend": False}}
