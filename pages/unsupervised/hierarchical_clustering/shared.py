"""What the views share: the table, the linkages' formulas, and the marks of a tree."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from scipy.spatial import ConvexHull

from explainers.unsupervised import hierarchy
from explainers.unsupervised.hierarchy import Tree
from lessonkit import By, Choice, Dataset, Formula, Needs, Seed, Settings
from lessonkit.charts import CLASSES, Layer, marks
from lessonkit.charts.cloud import SCALING_CODE, Cloud, colours
from lessonkit.datasets import clusters

NAMES = {"single": "Single", "complete": "Complete", "average": "Average", "ward": "Ward"}
RULES = {
    "single": r"\min_{a,b}\|a-b\|",
    "complete": r"\max_{a,b}\|a-b\|",
    "average": r"\frac{1}{n_A n_B}\sum_{a,b}\|a-b\|",
    "ward": r"\sqrt{\frac{2n_A n_B}{n_A+n_B}}\,\|\mu_A-\mu_B\|",
}
SYMBOLS = {
    "a, b": "any point of cluster $A$, and any of cluster $B$, with their features scaled",
    "n_A": "how many points $A$ has",
    r"\mu_A": "the mean of $A$'s points",
}
WARD_NOTE = (
    "Ward's distance, squared and halved, is the rise in inertia that the merge would cause. Some "
    "books use that rise as the height."
)
NEEDS = Needs(target=None, features=(2, 2), rows=(10, 150))
LINKAGE_CODE = f"{SCALING_CODE}from scipy.cluster.hierarchy import linkage\n"


class TableSettings(Settings):
    dataset = Choice("Data", clusters.TABLES)
    seed = Seed(when={"dataset": clusters.MADE_UP})


class LinkageSettings(TableSettings):
    linkage = Choice("Linkage", NAMES, default="ward")


def data(settings: TableSettings) -> Dataset:
    # A dendrogram has a line for each point, so it is only legible with few.
    table = clusters.table(settings.dataset, 90, settings.seed)
    if settings.dataset != "penguins":
        return table
    rows = table.table.iloc[::3].reset_index(drop=True)
    about = f"{table.about} Every third one is used."
    return replace(table, features=rows.iloc[:, :2], target=rows.iloc[:, 2], about=about)


def formula(linkage: str, worked: str) -> Formula:
    ward = linkage == "ward"
    used = {"ward": ["n_A", r"\mu_A"], "average": ["a, b", "n_A"]}.get(linkage, ["a, b"])
    return Formula(
        rule=f"d(A,B)={RULES[linkage]}",
        symbols={
            "d(A,B)": f"the distance between two clusters by {NAMES[linkage]} linkage, and the "
            "height at which they merge"
        }
        | {symbol: SYMBOLS[symbol] for symbol in used},
        worked=worked,
        note=WARD_NOTE if ward else "",
    )


def patches(cloud: Cloud, labels: By, margin: float = 0.13) -> Layer:
    """A rounded patch behind each cluster that has a colour and two or more points."""
    angles = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    disc = margin * np.column_stack([np.cos(angles), np.sin(angles)])

    @cache  # most clusters last for many frames
    def hull(members: tuple[int, ...]) -> np.ndarray:
        padded = (cloud.points[list(members), None] + disc).reshape(-1, 2)
        return padded[ConvexHull(padded).vertices]

    def outlined(frame: np.ndarray) -> np.ndarray:
        """A row for each corner: its two features, and its cluster."""
        corners = [np.empty((0, 3))]
        for label in np.flatnonzero(np.bincount(frame)[: len(CLASSES)] > 1):
            outline = hull(tuple(np.flatnonzero(frame == label).tolist()))
            corners.append(np.column_stack([outline, np.full(len(outline), label)]))
        return np.vstack(corners)

    corners = labels.map(outlined)
    owners = corners.map(lambda frame: frame[:, 2].astype(int))
    x, y = cloud.xy(corners.map(lambda frame: frame[:, :2]))
    return marks.polygon(x, y, group=owners, color=colours(owners), opacity=0.3, name="clusters")


def branches(tree: Tree) -> tuple[list[np.ndarray], np.ndarray]:
    """A dendrogram's strokes, three for each merge: their x, y, x2 and y2, and each one's node."""
    layout, merged = tree.layout(), np.arange(tree.size - 1) + tree.size
    feet = layout[tree.children]
    tops = np.stack([feet[..., 0], tree.heights[:, None].repeat(2, axis=1)], axis=-1)
    starts = np.concatenate([feet, tops[:, :1]], axis=1).reshape(-1, 2)
    ends = np.concatenate([tops, tops[:, 1:]], axis=1).reshape(-1, 2)
    return [*starts.T, *ends.T], np.column_stack([tree.children, merged]).ravel()


def links(cloud: Cloud, tree: Tree, counts: By, **style: Any) -> Layer:
    """A stroke for each merge made, so that a cluster shows as a connected piece."""
    starts, ends = cloud.places[hierarchy.bridges(cloud.points, tree).T]
    made = counts.map(lambda count: tree.size - count)
    return marks.segments(
        *starts.T, *ends.T, first=made, **{"color": "muted", "width": 1.3} | style, name="merges"
    )
