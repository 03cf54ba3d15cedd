"""The graph of the most named, in which a line joins two names that share memories."""

import math
from collections.abc import Mapping, Sequence

import networkx as nx
from markupsafe import Markup

from memory.services.names import Directory
from memory.services.values import Name
from memory.ui import markup, words
from memory.ui.markup import div, tag
from memory.ui.memories import address
from memory.ui.session import View

Shared = Mapping[tuple[str, str], int]
Place = tuple[float, float]  # In percent of the width and of the height.

_MOST_DRAWN = 24
_LINES_EACH = 3
_BOW = 0.22
_COLUMNS, _ROWS = 5, 11
# Each name gets a cell of its own, so no label covers another. The rows are staggered, like bricks.
_CELLS = [
    (100 * (column + 0.5 + row % 2 / 2) / _COLUMNS, 100 * (row + 0.5) / _ROWS)
    for row in range(_ROWS)
    for column in range(_COLUMNS - row % 2)
]


def show(view: View, everyone: Directory) -> None:
    names = everyone.names[:_MOST_DRAWN]
    shared = view.services.names.shared([name.key for name in names], view.scope, view.now)
    heading = f"The {len(names)} most named" if everyone.total > len(names) else "Who and what is known"
    about = f"Lines join each name to the {_LINES_EACH} with which it shares most memories. Click a name."
    markup.linked(
        div(
            "stack", div("", div("heading", heading), div("muted", about)), drawing(names, _strongest(shared))
        ),
        key="name-graph",
        on_cite=lambda number: address.go(name=names[number - 1].key),
    )


def drawing(names: Sequence[Name], shared: Shared) -> Markup:
    places = placed([name.key for name in names], shared)
    lines = (_line(places[one], places[other], count) for (one, other), count in shared.items())
    most = max(name.memories for name in names)
    nodes = (
        tag(
            "button",
            "name-node one-line",
            name.spelling,
            title=f"{name.spelling}: {words.memories(name.memories)}",
            style="left: {:.1f}%; top: {:.1f}%; --share: {:.2f}".format(
                *places[name.key], name.memories / most
            ),
            data_cites=str(number),
        )
        for number, name in enumerate(names, start=1)
    )
    canvas = tag("svg", "", lines, viewBox="0 0 100 100", preserveAspectRatio="none", aria_hidden="true")
    return div("name-graph", canvas, nodes)


def placed(keys: Sequence[str], shared: Shared) -> dict[str, Place]:
    """Connected names lie near each other. Those with no connection take the outermost cells."""
    wanted = nx.spring_layout(nx.Graph(list(shared)), k=0.6, iterations=200, seed=0)
    for axis in (0, 1):  # By rank, which spreads a tight cluster over the whole drawing.
        for rank, key in enumerate(sorted(wanted, key=lambda key: wanted[key][axis])):
            wanted[key][axis] = 10 + 80 * (rank + 0.5) / len(wanted)
    free, places = list(_CELLS), {}
    for key in sorted(keys, key=lambda key: key not in wanted):
        nearest, aim = (min, wanted[key]) if key in wanted else (max, (50, 50))
        distances = {cell: math.dist(cell, aim) for cell in free}
        places[key] = nearest(distances, key=distances.__getitem__)
        free.remove(places[key])
    return places


def _line(start: Place, end: Place, memories: int) -> Markup:
    """It is bowed, or it would seem to end at each name that lies on its way."""
    (x1, y1), (x2, y2) = start, end
    x, y = (x1 + x2) / 2 + (y2 - y1) * _BOW, (y1 + y2) / 2 - (x2 - x1) * _BOW
    path = f"M{x1:.1f},{y1:.1f} Q{x:.1f},{y:.1f} {x2:.1f},{y2:.1f}"
    return tag("path", "", d=path, stroke_width=f"{min(1.2 + math.log2(memories), 5):.1f}")


def _strongest(shared: Shared) -> Shared:
    """With every line drawn, a busy graph would be a blot."""
    by_name: dict[str, list[tuple[str, str]]] = {}
    for pair in sorted(shared, key=lambda pair: -shared[pair]):
        for key in pair:
            by_name.setdefault(key, []).append(pair)
    return {pair: shared[pair] for pairs in by_name.values() for pair in pairs[:_LINES_EACH]}
