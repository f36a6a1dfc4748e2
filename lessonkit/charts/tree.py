"""A decision tree as a diagram, and as the cuts that it makes in the plane of two features."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from explainers.models.trees import Tree
from lessonkit.charts import marks
from lessonkit.charts.axes import Axis, hidden
from lessonkit.charts.marks import Layer
from lessonkit.declaration.frames import By, by
from lessonkit.text.numbers import show

Plane = tuple[Axis, Axis]
# For each node's route, its place across and down a diagram, both from 0 to 1.
Layout = Mapping[str, tuple[float, float]]
ACROSS, DOWN = hidden(-0.06, 1.06), hidden(1.1, -0.1)
# A tag's box in pixels, and the pixels that a diagram spans in a narrow panel.
LETTER_WIDTH, TAG_PADDING, TAG_HEIGHT = 6.1, 9, 19
DIAGRAM_WIDTH, DIAGRAM_HEIGHT = 340, 290
# How far a tag may slide off its fork to clear a neighbour, as shares of its half-width.
SLIDES = (0, -0.4, 0.4, -0.8, 0.8)


def lettered(x: Axis, y: Axis) -> Plane:
    """The plane, with its axes titled x and y, as the questions call them."""
    return replace(x, title=f"x: {x.title}"), replace(y, title=f"y: {y.title}")


def written(value: float, axis: Axis) -> str:
    """A threshold with enough digits to find it on its axis."""
    decimals = axis.decimals - 1
    digits = math.floor(math.log10(max(abs(axis.low), abs(axis.high)))) + 1 + decimals
    return show(round(float(value), decimals), f".{digits}g")


def question(tree: Tree, node: int, plane: Plane) -> str:
    """What a fork asks, such as "x ≤ 0.5"."""
    feature = tree.feature[node]
    return f"{'xy'[feature]} ≤ {written(tree.threshold[node], plane[feature])}"


def layout(routes: Collection[str]) -> Layout:
    """Leaves evenly spaced, and each fork midway above its two branches.

    A route is the answers that lead to a node, as in `Tree.routes`.

    >>> layout(["", "y", "n"])
    {'': (0.5, 0.0), 'y': (0.25, 1.0), 'n': (0.75, 1.0)}
    """
    forks = {route[:-1] for route in routes if route}
    leaves = sorted(set(routes) - forks, reverse=True)
    across = {route: (place + 0.5) / len(leaves) for place, route in enumerate(leaves)}
    for route in sorted(forks, key=len, reverse=True):
        across[route] = (across[route + "y"] + across[route + "n"]) / 2
    depth = max(1, *map(len, routes))
    return {route: (across[route], len(route) / depth) for route in routes}


def places(tree: Tree, nodes: Any, where: Layout) -> np.ndarray:
    """Where these nodes are drawn: (2, nodes)."""
    return np.reshape([where[tree.routes[node]] for node in nodes], (-1, 2)).T


def branches(routes: Collection[str], where: Layout) -> np.ndarray:
    """The ends of the stroke that leads to each node: (4, nodes)."""
    return np.array([(*where[route[:-1]], *where[route]) for route in routes]).T


def tags(x: Any, y: Any, text: Any, **style: Any) -> list[Layer]:
    """Short words in solid boxes, which hide the branches that meet behind them."""

    def boxes(words: Sequence[str]) -> list[str]:
        # A dot's shape may be a path. At a size of 4 its units are pixels, as the letters' are.
        sizes = [(_tag_width(word), TAG_HEIGHT) for word in words]
        return [f"M{-wide / 2:g} {-high / 2:g}h{wide}v{high}h{-wide}z" for wide, high in sizes]

    shape = text.map(boxes) if isinstance(text, By) else boxes(text)
    own = {"color": "paper", "outline": "muted", "width": 1, "opacity": 1, "hover": False}
    return [
        marks.points(x, y, shape=shape, size=4, **own | style),
        marks.labels(x, y, text, size=13, halo=False),
    ]


def columns(sweep: str | None, frames: Sequence[Any]) -> list[Any]:
    """Turn each frame's columns into each column's frames. With no sweep there is one frame."""
    if sweep is None:
        return list(frames[0])
    return [by(sweep, list(column)) for column in zip(*frames, strict=True)]


def diagram(
    sweep: str | None,
    trees: Sequence[Tree],
    layouts: Sequence[Layout],
    plane: Plane,
    classes: Sequence[str],
    paths: Sequence[np.ndarray] | None = None,
    changed: Sequence[np.ndarray] | None = None,
) -> list[Layer]:
    """One tree a frame, on the axes ACROSS and DOWN.

    `paths` are nodes to trace, and `changed` forks to flag. Either kind is labelled first.
    """
    pairs = list(zip(trees, layouts, strict=True))
    picked = paths or changed or [np.arange(0)] * len(trees)
    strokes = columns(sweep, [branches(tree.routes, where) for tree, where in pairs])
    *leaf, size, hover = columns(sweep, [_leaves(*pair, classes) for pair in pairs])
    forks = [_forks(*pair, plane) for pair in pairs]
    *fork, asks = columns(sweep, forks)
    accent = "bad" if changed else "model"
    tagged = [
        _tagged(*pair, questions, some, accent)
        for pair, (*_, questions), some in zip(pairs, forks, picked, strict=True)
    ]
    x, y, text, outline, width = columns(sweep, tagged)
    layers = [marks.segments(*strokes, color="muted", width=1.2, name="branches")]
    spots = [places(tree, some, where) for (tree, where), some in zip(pairs, picked, strict=True)]
    spot_x, spot_y = columns(sweep, spots)
    if paths:
        layers += [marks.line(spot_x, spot_y, width=4, legend="The probe's path", hover=False)]
    if changed:
        flag = {"color": "none", "outline": "bad", "shape": "square", "size": 130, "width": 2.5}
        layers += [marks.points(spot_x, spot_y, legend="A different question", hover=False, **flag)]
    return [
        *layers,
        marks.points(fork[0], fork[1], color="muted", size=28, hover=asks, name="branches"),
        *tags(x, y, text, outline=outline, width=width),
        marks.class_points(
            leaf[0], leaf[1], leaf[2], size=size, hover=hover, opacity=1, name="leaves"
        ),
    ]


def cut_lines(sweep: str | None, trees: Sequence[Tree], plane: Plane, **style: Any) -> Layer:
    """Each fork's cut, reaching across its own part of the plane."""

    def ends(tree: Tree) -> np.ndarray:
        boxes = _boxes(tree, plane)
        yes, no = tree.children[tree.forks].T
        return np.hstack([boxes[no, 0], boxes[yes, 1]]).T

    x, y, x2, y2 = columns(sweep, [ends(tree) for tree in trees])
    return marks.segments(x, y, x2, y2, **{"width": 1.1, "opacity": 0.7} | style)


def leaf_outline(sweep: str, trees: Sequence[Tree], plane: Plane, probe: Any) -> Layer:
    """The box of the leaf that the probe falls in."""
    boxes = [_boxes(tree, plane)[tree.leaf_of([probe])[0]].ravel() for tree in trees]
    x, y, x2, y2 = columns(sweep, boxes)
    style = {"color": "none", "outline": "model", "width": 3.5, "hover": False}
    return marks.rects(x, y, x2, y2, legend="The probe's leaf", **style)


def _boxes(tree: Tree, plane: Plane) -> np.ndarray:
    return tree.boxes([axis.low for axis in plane], [axis.high for axis in plane])


def _leaves(tree: Tree, where: Layout, classes: Sequence[str]) -> tuple[Any, ...]:
    shares, sizes = tree.shares[tree.leaves], tree.sizes[tree.leaves]
    codes = shares.argmax(axis=1)
    hover = [
        f"{classes[code]}: {share * size:.0f} of {size:.0f} training points"
        for code, share, size in zip(codes, shares.max(axis=1), sizes, strict=True)
    ]
    return *places(tree, tree.leaves, where), codes, 50 + 900 * sizes / sizes.sum(), hover


def _forks(tree: Tree, where: Layout, plane: Plane) -> tuple[Any, ...]:
    return *places(tree, tree.forks, where), [question(tree, node, plane) for node in tree.forks]


def _tag_width(text: str) -> int:
    return round(LETTER_WIDTH * len(text) + TAG_PADDING)


def _tagged(
    tree: Tree, where: Layout, questions: Sequence[str], picked: np.ndarray, accent: str
) -> tuple[Any, ...]:
    """The place, question, outline and its width, for each fork whose tag has room."""
    favoured = set(picked.tolist())
    # In a deep tree, other tags would crowd those on a traced path.
    levels = 2 if favoured and max(map(len, tree.routes)) > 6 else 4
    asked = dict(zip(tree.forks.tolist(), questions, strict=True))
    wanted = [n for n in asked if n in favoured or len(tree.routes[n]) < levels]
    # What each node covers, as its centre and half its width. A tag takes its fork's place.
    taken = [(*where[route], 5 / DIAGRAM_WIDTH) for route in tree.routes]
    rows = []
    for node in sorted(wanted, key=lambda n: (n not in favoured, len(tree.routes[n]))):
        text, (middle, y, _) = asked[node], taken[node]
        reach = _tag_width(text) / 2 / DIAGRAM_WIDTH
        beside = [
            (other_x, other_reach)
            for other, (other_x, other_y, other_reach) in enumerate(taken)
            if other != node and abs(y - other_y) < TAG_HEIGHT / DIAGRAM_HEIGHT
        ]
        for x in (middle + slide * reach for slide in SLIDES):
            inside = ACROSS.holds(x - reach) and ACROSS.holds(x + reach)
            if inside and all(abs(x - other_x) > reach + other for other_x, other in beside):
                taken[node] = x, y, reach
                rows.append((x, y, text, *((accent, 2) if node in favoured else ("muted", 1))))
                break
    return tuple([row[column] for row in rows] for column in range(5))
