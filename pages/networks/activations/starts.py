"""One deep network from many sizes of starting weights: its signals, and whether it learns."""

from functools import cache, lru_cache, partial

import numpy as np

from explainers.networks import activations, many_layers
from lessonkit import (
    Choice,
    Dataset,
    Facts,
    Formula,
    Scene,
    Seed,
    Settings,
    Sweep,
    Training,
    View,
    by,
    datasets,
    trainable,
)
from lessonkit.charts import Axis, Panel, around, marks
from pages.networks.activations import common

ROWS, DEPTH, STEPS, RATE, BATCH = 500, 10, 200, 0.03, 32
# Each is √2 times the last, as He's is Xavier's.
SPREADS = np.array([0, *2 ** np.arange(-5, 0.1, 0.5)]).round(3)
XAVIER, HE = (int(np.abs(SPREADS - spread).argmin()) for spread in (common.XAVIER, common.HE))
LAYERS = np.arange(1, DEPTH + 1)
# Accuracies that count as having learnt, and as hardly better than a guess.
LEARNT, GUESSING = 0.9, 0.2
GOAL = 0.5
SHIPPED_SEED = 1


class StartSettings(Settings):
    activation = Choice("Activation", common.NAMES, default="relu")
    seed = Seed("New start")


@cache
def _task() -> activations.Task:
    data = datasets.handwriting(ROWS)
    return activations.pixel_task(data.features, data.table["Digit"])


@trainable(
    "activations",
    shipped=[{"activation": name, "seed": SHIPPED_SEED} for name in common.NAMES],
    watchable=True,
)
def trained(*, activation: str, seed: int) -> Training:
    task = _task()
    plan = (task, task.network(activation, DEPTH), SPREADS.tolist())
    return partial(
        activations.train_from_spreads,
        *plan,
        learning_rate=RATE,
        steps=STEPS,
        batch=BATCH,
        seed=seed,
        dtype=trained.precision(activation=activation, seed=seed),
    )


@lru_cache(64)
def _flows(activation: str, seed: int, dtype: type) -> list[activations.Flow]:
    """They are measured before training, so every picture of one run shares them."""
    task = _task()
    network = task.network(activation, DEPTH)
    normal = activations.start(network, 1, seed)
    return [activations.flow(task, network, (spread * normal).astype(dtype)) for spread in SPREADS]


def scene(settings: StartSettings, _data: Dataset) -> Scene:
    runs = trained(activation=settings.activation, seed=settings.seed)
    # The spreads train in turn, and one that is still to begin has no bar.
    is_waiting = np.isnan(runs["accuracy"])
    accuracy, diverged = np.where(is_waiting, 0, runs["accuracy"]), runs["diverged"]
    # Single precision draws the same lines sooner. The caption's numbers come only at the end.
    flows = _flows(settings.activation, settings.seed, np.float32 if is_waiting.any() else float)
    values, gradients = np.array([(flow.values, flow.gradients) for flow in flows]).swapaxes(0, 1)
    names = {XAVIER: " (Xavier)", HE: " (He)"}
    labels = [f"{spread:g}{names.get(place, '')}" for place, spread in enumerate(SPREADS)]
    on_task = {"solved": by("spread", accuracy > GOAL)} if settings.activation == "sigmoid" else {}
    return Scene(
        sweeps=[Sweep("spread", "Spread of the weights", SPREADS, start=common.HE, labels=labels)],
        panels={
            "values": _sizes("Values, going forward →", "Value size", values),
            "gradients": _sizes("← Gradients, going back", "Gradient size", gradients),
            "accuracy": _results(np.ma.array(accuracy, mask=is_waiting), diverged),
        },
        facts={
            "regime": by("spread", list(map(_regime, flows, accuracy, diverged))),
            "first_gradient": by("spread", gradients[:, 0]),
            "last_gradient": by("spread", gradients[:, -1]),
            "last_value": by("spread", values[:, -1]),
            "accuracy": by("spread", accuracy),
            "xavier_accuracy": accuracy[XAVIER],
            "he_accuracy": accuracy[HE],
            "xavier_factor": flows[XAVIER].factor,
            "he_factor": flows[HE].factor,
            "xavier": common.XAVIER,
            "he": common.HE,
            "steps": STEPS,
            **on_task,
        },
        caption="**{regime}** At the start, its size is {last_gradient:.2g} in layer 10 and "
        "{first_gradient:.2g} in layer 1. After {steps} steps, {accuracy:.0%} of the training "
        "digits are right.",
        formula=Formula(
            rule=r"s_\text{Xavier}=\sqrt{\frac{2}{d+m}}\qquad s_\text{He}=\sqrt{\frac{2}{d}}",
            symbols={
                "s": "the spread (standard deviation) of a layer's starting weights",
                "d, m": "the layer's numbers of inputs and of units",
            },
            worked=r"\sqrt{\frac{2}{64+64}}=[[xavier:.3f]]\qquad\sqrt{\frac{2}{64}}=[[he:.3f]]",
            note=f"Here the output layer gets the same spread. Every run is minibatch gradient descent "
            f"at a learning rate of {RATE}. Another rate, or more steps, would move the bars.",
        ),
    )


def _sizes(title: str, name: str, sizes: np.ndarray) -> Panel:
    y = around(f"{name} (log scale)", sizes[sizes > 0], log=True)
    shown = by("spread", np.ma.masked_equal(sizes, 0))
    note = by("spread", np.where(sizes.any(axis=1), "", "Exactly 0 in every layer"))
    return Panel(
        title,
        Axis("Hidden layer", 0.5, DEPTH + 0.5, ticks=LAYERS.tolist()),
        y,
        [
            marks.lines(
                LAYERS,
                sizes[1:],
                color="muted",
                width=1,
                opacity=0.35,
                hover=False,
                name="other-spreads",
            ),
            marks.line(LAYERS, shown, color="ink", legend="This spread, before training"),
            marks.points(LAYERS, shown, color="ink", name="this-spread-before-training"),
            marks.labels(
                LAYERS.mean(), y.low, note, dy=-16, color="bad", size=17, bold=True, name="all-zero"
            ),
        ],
        alt=f"{name} in each hidden layer before training, with a faint line for each other spread.",
    )


def _results(accuracy: np.ma.MaskedArray, diverged: np.ndarray) -> Panel:
    places = np.arange(len(SPREADS))
    ticks = {place: f"{SPREADS[place]:g}" for place in (0, 3, XAVIER, 7, 9, 11)}
    return Panel(
        "Does it learn the digits?",
        Axis("Spread of the weights", -0.6, len(SPREADS) - 0.4, ticks=ticks, grid=False),
        Axis("Training accuracy", 0, 1.12, format=".0%"),
        [
            marks.bars(
                places,
                accuracy,
                color=np.where(diverged, "bad", "train"),
                opacity=0.7,
                name="accuracy",
            ),
            marks.labels(
                places,
                accuracy,
                np.where(diverged, "Diverged", ""),
                angle=-90,
                align="left",
                dx=12,
                color="bad",
                name="diverged",
            ),
            marks.labels(XAVIER + 0.4, 1.07, "Xavier", align="right", name="named-spreads"),
            marks.labels(HE - 0.3, 1.07, "He", align="left", name="named-spreads"),
            marks.hline(0.1, dash="dashed", legend="Guessing"),
            marks.cursor(by("spread", places), by("spread", accuracy)),
        ],
        alt="Accuracy after training from each spread."
        + ("" if accuracy.mask.any() else " From this one, it is {accuracy:.0%}."),
    )


def _regime(flow: activations.Flow, accuracy: float, diverged: bool) -> str:
    if diverged:
        outcome = "Training diverges"
    elif accuracy < GUESSING:
        outcome = "Training gets nowhere"
    else:
        outcome = "It learns" if accuracy >= LEARNT else "It learns in part"
    return f"{outcome}. The hidden layers' gradient {common.fate(flow)}."


def script(settings: StartSettings, facts: Facts) -> str:
    return f"""{common.flow_code(facts.spread, DEPTH, settings.seed)}
values, gradients = {common.sizes_call(settings.activation)}
first_gradient, last_gradient, last_value = gradients[0], gradients[-1], values[-1]
for layer, (value, gradient) in enumerate(zip(values, gradients), start=1):
    print(f"Layer {{layer}}, before training: values {{value:.2g}}, gradient {{gradient:.2g}}")
"""


VIEW = View(
    "starts",
    "Starts",
    settings=StartSettings,
    sweeps=["spread"],
    data=lambda settings: datasets.handwriting(ROWS),
    scene=scene,
    script=script,
    algorithm=[many_layers.fit],
)
