"""Naive Bayes on the classifiers' usual tables, as it is given more and more rows."""

import numpy as np

from explainers.models import naive_bayes
from lessonkit import (
    Choice,
    Dataset,
    Facts,
    Needs,
    Placement,
    Scene,
    Sweep,
    View,
    by,
    thinned,
    unmoved,
)
from lessonkit.charts import (
    CLASSES,
    Axis,
    Handle,
    Key,
    Panel,
    around,
    fields,
    from_zero,
    marks,
    placed,
    shortened,
)
from lessonkit.charts.boundary import class_rows
from lessonkit.charts.scaled_plane import SCALING_CODE, ScaledPlane
from lessonkit.datasets import classes
from pages.models.naive_bayes import shared

# Validation errors closer together than this are a few points apart.
MARGIN = 0.02


class TableSettings(classes.TableSettings):
    dataset = Choice("Data", classes.DATASETS, default="penguins")
    spot = Placement("The probe")


def scene(settings: TableSettings, data: Dataset) -> Scene:
    plane = ScaledPlane.of(data)
    order = naive_bayes.evenly_mixed(plane.codes)
    points, codes = plane.points[order], plane.codes[order]
    sizes = thinned(len(codes), 28, first=_fewest(points, len(data.classes)))
    models = unmoved(lambda: [naive_bayes.fit(points[:size], codes[:size]) for size in sizes])
    probe = placed(settings.spot, plane.x, plane.y, default=np.quantile(plane.places, 0.6, axis=0))
    place = plane.scaler.apply(probe)
    errors = np.array([model.error_rate(plane.held_points, plane.held_codes) for model in models])
    regimes = np.where(
        errors <= errors[-1] + MARGIN,
        "The remaining rows would add little.",
        "More rows will do better.",
    )
    regimes[-1] = "All the training rows are in."
    values = around(
        "The feature's value (scaled)", plane.scaler.apply(np.reshape(plane.box, (2, 2)))
    )
    updates = np.array([model.running_posteriors(place) for model in models])
    stages = ["Prior", *(f"× the bells of {shortened(name, 20)}" for name in data.features)]
    return Scene(
        sweeps=[Sweep("rows", "Training rows", sizes, start=sizes[-1])],
        panels={
            "plane": _plane(plane, models, order, sizes, probe),
            "bells": shared.bells("rows", models, place, values, list(data.features)),
            "updates": shared.update_bars("rows", updates, stages, data.classes),
            "first": _one_feature(plane, models, order, sizes, probe, 0),
            "second": _one_feature(plane, models, order, sizes, probe, 1),
        },
        facts=shared.probe_facts("rows", models, place, data.classes)
        | {
            "regime": by("rows", regimes),
            "validation_error": by("rows", errors),
            "final_error": errors[-1],
            "training_rows": sizes[-1],
            "probe_x": probe[0],
            "probe_y": probe[1],
        },
        caption="**{regime}** From {rows} rows, naive Bayes is wrong on {validation_error:.0%} of "
        "the validation points. At the probe, the bells take {leader} from a prior of {prior:.0%} "
        "to a posterior of {posterior:.0%}.",
        formula=shared.FORMULA,
    )


def _fewest(points: np.ndarray, class_count: int) -> int:
    """Two rows of each class, or more if those are all alike: a bell needs a width."""
    first_different = int((points != points[0]).any(axis=1).argmax())
    return min(max(2 * class_count, first_different + 1), len(points))


def _plane(
    plane: ScaledPlane,
    models: list[naive_bayes.Model],
    order: np.ndarray,
    sizes: np.ndarray,
    probe: tuple[float, float],
) -> Panel:
    cells = plane.cells(80, may_coarsen=True)
    x, y = plane.places[order].T
    chances = (model.posteriors(cells) for model in models)
    outlines = plane.scaler.undo([model.outlines(shared.DEVIATIONS) for model in models])
    return Panel(
        "Each class, as the model sees it",
        plane.x,
        plane.y,
        [
            unmoved(lambda: fields.class_field(by("rows", np.array([*chances])), plane.box)),
            *class_rows(plane.data, opacity=0.25, size=40, outline="none"),
            marks.class_points(x, y, plane.codes[order], first=by("rows", sizes)),
            shared.ellipses(
                "rows", outlines, color=CLASSES[: outlines.shape[1]], width=3, name="model"
            ),
        ],
        keys=[Key("Model", "muted", "solid", layer="model")],
        alt="The {rows} rows in use, with the rest faint, on a plane shaded by the posterior. Each "
        "class has an ellipse that keeps to the axes.",
        handles=[Handle("spot", probe)],
        aspect=1,
        weight=1.25,
        editable=True,
    )


def _one_feature(
    plane: ScaledPlane,
    models: list[naive_bayes.Model],
    order: np.ndarray,
    sizes: np.ndarray,
    probe: tuple[float, float],
    column: int,
) -> Panel:
    """One feature's bells in its own units, over a row of dots for each class."""
    x, names = (plane.x, plane.y)[column], plane.data.classes
    along = np.linspace(x.low, x.high, min(70, 240 // len(names)))
    places = plane.scaler.apply(np.tile(np.append(along, probe[column])[:, None], 2))
    densities = np.array([model.densities(places)[..., column].T for model in models])
    top = from_zero("", densities[-1]).high * 1.1
    heights, codes = densities.clip(max=top), plane.codes[order]
    storey = top / 14
    return Panel(
        "A bell for each class",
        x,
        Axis("How typical (density)", -storey * (len(names) + 1), top, ticks=(), grid=False),
        [
            marks.hline(0, color="muted", width=1),
            marks.lines(
                along, by("rows", heights[..., :-1]), color=CLASSES[: len(names)], hover=False
            ),
            marks.class_points(
                plane.places[order, column],
                -storey * (codes + 1),
                codes,
                names,
                first=by("rows", sizes),
                size=30,
            ),
            marks.vline(probe[column], dash="dashed"),
            marks.class_points(
                probe[column],
                by("rows", heights[..., -1]),
                np.arange(len(names)),
                size=150,
                hover=False,
            ),
        ],
        alt="Each class's bell curve for one feature, with a dashed line at the new point's value.",
        optional=True,
    )


def script(settings: TableSettings, facts: Facts) -> str:
    return f"""{SCALING_CODE}
from sklearn.naive_bayes import GaussianNB

# Take two rows of each class first, and then keep the classes in proportion.
ranks = np.array([np.sum(train_target[:row] == code) for row, code in enumerate(train_target)])
turns = np.where(ranks < 2, 0, ranks / np.bincount(train_target)[train_target])
used = turns.argsort(kind="stable")[:{facts.rows}]

model = GaussianNB().fit(train_features[used], train_target[used])
posterior = model.predict_proba(scaler.transform([[{facts.probe_x}, {facts.probe_y}]])).max()
validation_error = 1 - model.score(held_features, held_target)
print(f"Posterior at the probe {{posterior:.0%}}, validation error {{validation_error:.0%}}")
"""


VIEW = View(
    "tables",
    "Other data",
    settings=TableSettings,
    sweeps=["rows"],
    data=classes.data,
    needs=Needs(target="class", features=(2, 2), per_class=4),
    held_share=0.5,
    scene=scene,
    script=script,
    algorithm=[naive_bayes.predict_proba],
)
