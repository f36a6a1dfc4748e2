"""One table, learned from with no labels, with some labels and all points, and with labels alone."""

import numpy as np

from explainers.foundations import kinds_of_learning as learning
from explainers.unsupervised import groupings, kmeans
from lessonkit import Choice, Dataset, Facts, Formula, Needs, Scene, Seed, Sweep, View, by, thinned
from lessonkit.charts import CLASSES, SHAPES, Layer, Panel, around, fields, from_zero, marks
from lessonkit.charts.boundary import class_rows
from lessonkit.charts.scaled_plane import SCALING_CODE, ScaledPlane
from lessonkit.datasets import classes as tables

LINKS = 6
CELLS = 72
# A gap that equally good methods would show more often than this is too close to call.
RARE = 0.05


class LabelSettings(tables.TableSettings):
    noise = Choice("Noise", tables.NOISES, when={"dataset": tables.SHAPES})
    seed = Seed(default=18)


def scene(settings: LabelSettings, data: Dataset) -> Scene:
    plane, classes = ScaledPlane.of(data), len(data.classes)
    order = learning.labelling_order(plane.codes)
    points, codes, rows = plane.points[order], plane.codes[order], len(order)
    counts = thinned(rows, 22, first=classes)
    shares = counts / rows
    given = learning.first_labels(codes, counts)
    links = learning.neighbour_links(points, min(LINKS, rows - 1))
    spread = learning.spread_labels(links, given)

    def mistakes(labels: np.ndarray) -> np.ndarray:
        answers = learning.nearest_label(points, labels, plane.held_points)
        return answers != plane.held_codes

    wrong = mistakes(given), mistakes(spread)
    supervised, semi = np.mean(wrong, axis=2)
    chances = learning.chance_of_gap(*wrong)
    clusters = groupings.renumbered(kmeans.best_of(points, classes, starts=3), codes)
    x, y = plane.places[order].T
    start, end = np.nonzero(np.triu(links))

    def shading(labels: np.ndarray) -> Layer:
        answers = learning.nearest_label(points, labels, plane.cells(CELLS, may_coarsen=True))
        # A pale shade, so that the dots stand out.
        scores = np.eye(classes, dtype=np.float32)[answers] + 1
        return fields.class_field(by("share", scores), plane.box)

    def labelled(names: list[str]) -> Layer:
        sizes = by("share", np.interp(counts, [6, 60], [230, 75]).round())
        return marks.class_points(
            x, y, codes, names, first=by("share", counts), size=sizes, width=1.3
        )

    # UNKNOWN is -1, so it picks the last of each list.
    colors, shapes = np.array([*CLASSES, "muted"]), np.array([*SHAPES, "circle"])
    guesses = {"color": by("share", colors[spread]), "shape": by("share", shapes[spread])}
    return Scene(
        sweeps=[
            Sweep(
                "share",
                "Share of points labelled",
                shares,
                start=4 / rows,
                labels=[f"{count / rows:.0%} ({count})" for count in counts],
            )
        ],
        panels={
            "unsupervised": Panel(
                "Unsupervised: no labels",
                plane.x,
                plane.y,
                [
                    marks.points(x, y, color="muted", name="unlabelled", optional=True),
                    *_clusters(x, y, clusters),
                    marks.class_points(x, y, codes, data.classes, optional=True),
                ],
                alt="The points in {class_count} clusters, found without any labels.",
            ),
            "semi-supervised": Panel(
                "Semi-supervised: labels spread",
                plane.x,
                plane.y,
                [
                    shading(spread),
                    marks.segments(
                        x[start], y[start], x[end], y[end], width=1, opacity=0.2, name="links"
                    ),
                    marks.points(x, y, size=52, width=0.3, hover=False, **guesses, name="guesses"),
                    labelled(data.classes),
                ],
                alt="{labelled} labels spread along links to the other points. The error on new "
                "points is {semi_error:.0%}.",
            ),
            "supervised": Panel(
                "Supervised: labelled points only",
                plane.x,
                plane.y,
                [
                    shading(given),
                    *class_rows(data)[:-1],  # only a visitor's held-back rows
                    marks.points(x, y, color="muted", size=36, opacity=0.8, legend="No label"),
                    labelled(data.classes),
                ],
                alt="Each place takes the class of the nearest of {labelled} labelled points. The "
                "error on new points is {supervised_error:.0%}.",
                editable=True,
            ),
            "errors": _error_curves(shares, supervised, semi),
        },
        facts={
            "labelled": by("share", counts),
            "rows": rows,
            "class_count": classes,
            "new_rows": len(plane.held_codes),
            "supervised_error": by("share", supervised),
            "semi_error": by("share", semi),
            "semi_misses": by("share", np.rint(semi * len(plane.held_codes)).astype(int)),
            "cluster_match": groupings.agreement(clusters, codes),
            "verdict": by("share", list(map(_verdict, shares, supervised - semi, chances))),
            "solved": by("share", (supervised <= 0.05) & (counts <= 30)),
        },
        caption="**{verdict}** With {labelled} of {rows} points labelled, supervised learning gets "
        "{supervised_error:.0%} of new points wrong, and semi-supervised {semi_error:.0%}. Clusters "
        "use no labels, and match the classes on {cluster_match:.0%} of the points.",
        formula=Formula(
            rule=r"\text{error}=\frac{m}{n}",
            symbols={
                "n": "how many new points we try: they were set aside before any learning",
                "m": "how many of them get the wrong class",
            },
            worked=r"\text{semi-supervised error}=\frac{[[semi_misses]]}{[[new_rows]]}"
            r"=[[semi_error:.2f]]",
            note="Clusters have no names. To score them, we pair them with the classes in the way "
            "that matches most points.",
        ),
    )


def _clusters(x: np.ndarray, y: np.ndarray, clusters: np.ndarray) -> list[Layer]:
    """Numbered, in colours from the palette's other end: clusters are not classes."""
    return [
        marks.points(
            x[clusters == number],
            y[clusters == number],
            color=CLASSES[-1 - number],
            shape=SHAPES[-1 - number],
            size=85,
            legend=f"Cluster {number + 1}",
            name="clusters",
        )
        for number in np.unique(clusters)
    ]


def _error_curves(shares: np.ndarray, supervised: np.ndarray, semi: np.ndarray) -> Panel:
    both = np.column_stack([supervised, semi])
    return Panel(
        "Mistakes on new points",
        around(
            "Share labelled (log scale)", shares, log=True, format=".0%", ticks=(0.02, 0.1, 0.3, 1)
        ),
        from_zero("Error", both, 0.1, format=".0%"),
        [
            marks.vline(by("share", shares), color="muted", name="cursor"),
            marks.line(shares, supervised, color="ink", dash="dashed", legend="Supervised"),
            marks.line(shares, semi, color="model", legend="Semi-supervised"),
            marks.cursor(by("share", shares), by("share", both), color=["ink", "model"]),
        ],
        alt="Error against the share labelled: now {supervised_error:.0%} for supervised learning "
        "and {semi_error:.0%} for semi-supervised.",
        scrubs="share",
    )


def _verdict(share: float, gain: float, chance: float) -> str:
    if share == 1:
        return "Nothing is left to spread."
    if chance > RARE:
        return "Whether unlabelled points help here is too close to call."
    return "Unlabelled points help here." if gain > 0 else "Unlabelled points mislead here."


def script(settings: LabelSettings, facts: Facts) -> str:
    return f"""{SCALING_CODE}
from sklearn.cluster import KMeans
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.semi_supervised import LabelSpreading

# Label one point of each class, then the others in order. A hidden label is -1.
firsts = np.unique(train_target, return_index=True)[1]
order = np.r_[firsts, np.setdiff1d(np.arange(len(train_target)), firsts)]
points, labels = train_features[order], train_target[order]
labels[{facts.labelled}:] = -1
given = labels != -1

clusters = KMeans({facts.class_count}, n_init=3, tol=0, random_state=0).fit_predict(points)
print("Cluster sizes:", np.bincount(clusters))

nearest = KNeighborsClassifier(n_neighbors=1)
nearest.fit(points[given], labels[given])
supervised_error = 1 - nearest.score(held_features, held_target)

links = kneighbors_graph(points, {min(LINKS, facts.rows - 1)}).toarray()
links = np.maximum(links, links.T)
spreading = LabelSpreading(lambda *_: links, alpha=0.9, max_iter=1000, tol=1e-9)
spreading.fit(points, labels)
reached = spreading.label_distributions_.any(axis=1)
nearest.fit(points[reached], np.where(given, labels, spreading.transduction_)[reached])
semi_error = 1 - nearest.score(held_features, held_target)
print(f"Error: supervised {{supervised_error:.0%}}, semi-supervised {{semi_error:.0%}}")
"""


VIEW = View(
    "labels",
    "Labels",
    settings=LabelSettings,
    sweeps=["share"],
    data=tables.data,
    needs=Needs(target="class", features=(2, 2)),
    held_share=0.5,
    scene=scene,
    script=script,
    algorithm=[learning.nearest_label, learning.neighbour_links, learning.spread_labels],
)
