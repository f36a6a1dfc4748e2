"""The settings of a run, and the training of both networks."""

from functools import partial

import numpy as np

from explainers.evaluation.holdout import standardiser
from explainers.generative import gan
from lessonkit import Dataset, Seed, Training, frames_reached, numbers, trainable
from lessonkit.datasets import modes, sketch

# Closer together at first, where most happens.
STEPS = np.array([*range(0, 200, 20), *range(200, 500, 50), *range(500, 3001, 100)])
RATE, GENTLE_RATE, SLOW_RATE = 0.003, 0.001, 0.0003
RATES = [0.0003, 0.001, 0.003, 0.01, 0.03]
SEED = 2
SHIPPED = [
    {"dataset": "ring", "generator": RATE, "discriminator": RATE, "seed": SEED},
    *(
        {"dataset": "ring", "generator": rate, "discriminator": SLOW_RATE, "seed": SEED}
        for rate in RATES
    ),
    {"dataset": "penguins", "generator": GENTLE_RATE, "discriminator": RATE, "seed": SEED},
]


class RunSettings(modes.ShapeSettings):
    seed = Seed("New run", default=SEED)


class RateSettings(RunSettings):
    generator = numbers("Generator's rate", RATES, default=RATE)
    discriminator = numbers("Discriminator's rate", RATES, default=RATE)


def table(settings: RunSettings) -> Dataset:
    return modes.table(settings.dataset, settings.seed, settings.strokes)


@trainable("gan", shipped=SHIPPED, watchable=True)
def trained(
    *,
    dataset: str,
    generator: float,
    discriminator: float,
    seed: int,
    strokes: str | None = None,
    own: Dataset | None = None,
) -> Training:
    data = own or modes.table(dataset, seed, sketch.CONTROL.parse(strokes or ""))
    features = data.features.to_numpy(float)
    run = {"dataset": dataset, "generator": generator, "discriminator": discriminator, "seed": seed}
    return partial(
        gan.train,
        standardiser(features).apply(features),
        STEPS.tolist(),
        seed=seed,
        generator_rate=generator,
        discriminator_rate=discriminator,
        dtype=trained.precision(**run),
    )


def thousandths_reached(
    settings: RunSettings, data: Dataset, generator: float, discriminator: float
) -> np.ndarray:
    """Both networks' parameters at each of `STEPS` that training has reached, in thousandths."""
    result = trained(
        dataset=settings.dataset,
        generator=generator,
        discriminator=discriminator,
        seed=settings.seed,
        strokes=sketch.CONTROL.spell(settings.strokes) if settings.strokes else None,
        own=data if data.private else None,
    )
    return result["thousandths"][: frames_reached(result, STEPS)]
