"""SVG for lines that run between rows. x is a percentage, so a drawing takes whatever width there is."""

from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from memory.ui.markup import Content, tag

ROW_HEIGHT = 42

Point = tuple[float, int]  # A share of the width, and a row from 0.


def canvas(rows: int, *content: Content) -> Markup:
    return tag("svg", "canvas", *content, height=str(rows * ROW_HEIGHT), aria_hidden="true")


def curve(points: Sequence[Point], rows: int, classes: str = "") -> Markup:
    (x, y), *_ = placed = [(share * 100, _middle(row)) for share, row in points]
    bends = (
        f"C{(x0 + x1) / 2:.1f},{y0} {(x0 + x1) / 2:.1f},{y1} {x1:.1f},{y1}"
        for (x0, y0), (x1, y1) in pairwise(placed)
    )
    path = tag("path", classes, d=f"M{x:.1f},{y} {' '.join(bends)}")
    return tag("svg", "", path, viewBox=f"0 0 100 {rows * ROW_HEIGHT}", preserveAspectRatio="none")


def node(point: Point, label: str, hint: str, classes: str = "") -> Markup:
    x, y = f"{point[0]:.1%}", str(_middle(point[1]))
    return tag(
        "g",
        f"node {classes}",
        tag("title", "", hint),
        tag("circle", "", cx=x, cy=y, r="11"),
        tag("text", "small" if len(label) > 2 else "", label, x=x, y=y),
    )


def _middle(row: int) -> int:
    return row * ROW_HEIGHT + ROW_HEIGHT // 2
