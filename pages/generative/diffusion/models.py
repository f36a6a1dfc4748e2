"""The two kinds of network that the lesson trains."""

from functools import partial

import numpy as np

from explainers.evaluation.holdout import Scaler, standardiser
from explainers.generative import diffusion, unet
from lessonkit import Dataset, Sketch, Training, datasets, trainable
from lessonkit.datasets import modes, sketch

# How far the axes run from the middle, in scaled units, unless the data needs more.
EDGE = 2.3
# A sketch is scaled by its pad, so that the axes hold still from one stroke to the next.
PAD = Scaler(np.full(2, (Sketch.SIDE - 1) / 2), np.full(2, Sketch.SIDE / 2 / EDGE))


def scaler_of(dataset: str, data: Dataset) -> Scaler:
    return PAD if dataset == "sketch" else standardiser(data.features.to_numpy(float))


@trainable(
    "diffusion",
    shipped=[{"dataset": name, "timed": timed} for name in modes.TABLES for timed in (True, False)],
    watchable=True,
)
def for_points(
    *, dataset: str, timed: bool, strokes: str | None = None, own: Dataset | None = None
) -> Training:
    data = own or modes.table(dataset, strokes=sketch.CONTROL.parse(strokes or ""))
    points = scaler_of(dataset, data).apply(data.features.to_numpy(float))
    # A run that a visitor waits for is shorter, and puts up to 1 sample in 100 more off the data.
    steps = 5000 if dataset in modes.TABLES else 2000
    return partial(diffusion.train, points, steps=steps, seed=1, timed=timed)


def digits() -> np.ndarray:
    """The handwritten digits, from -1 for paper to 1 for full ink."""
    return datasets.handwriting().features.to_numpy(float) / 8 - 1


@trainable("diffusion-unet", shipped=[{}])
def for_digits() -> Training:
    return partial(unet.train, digits(), steps=5000, seed=1)
