"""The report's pictures, each a self-contained SVG element.

They take their colours from CSS variables, and hold no ids, so any number may share a page.
"""

from kmono_verify.reporting.drawing.dependencies import draw_dependency_graph, draw_neighbourhood
from kmono_verify.reporting.drawing.hasse import draw_cover_picture, draw_diagram
from kmono_verify.reporting.drawing.plots import draw_plot

__all__ = [
    "draw_cover_picture",
    "draw_dependency_graph",
    "draw_diagram",
    "draw_neighbourhood",
    "draw_plot",
]
