"""The same recipe on handwritten digits, with a look inside the U-Net that guesses their noise."""

import numpy as np

from explainers.generative import diffusion, unet
from explainers.generative.diffusion import STEPS
from lessonkit import Dataset, Facts, Scene, Seed, Settings, Sweep, View, by, datasets
from lessonkit.charts import Key, Panel, fields, hidden, marks
from lessonkit.charts.arrows import arrows
from pages.generative.diffusion import models, working
from pages.generative.diffusion.plane import pure_noise

TIMES = diffusion.countdown(STEPS)
MIDDLE_PIXEL = 3 * unet.SIDE + 3
# The diagram is one square image. Each block has its left column, top row and side, in pixels.
CANVAS = 72
BLOCKS = {
    "input": (2, 4, 16),
    "fine_down": (2, 27, 17),
    "middle_down": (14, 50, 9),
    "bottom": (33, 61, 5),
    "middle_up": (48, 50, 9),
    "fine_up": (52, 27, 17),
    "guess": (53, 4, 16),
}
FLOW = [
    [(10.5, 20.5), (10.5, 26.5)],
    [(12, 44.5), (16, 49.5)],
    [(23.5, 57), (32.5, 63)],
    [(38.5, 63), (47.5, 57)],
    [(55, 49.5), (59, 44.5)],
    [(60.5, 26.5), (60.5, 20.5)],
]
SKIPS = [[(20, 35.5), (51, 35.5)], [(24, 53), (47, 53)]]


class ImageSettings(Settings):
    seed = Seed("New noise")


def scene(settings: ImageSettings, _data: Dataset) -> Scene:
    parameters = models.for_digits()["parameters"]
    guess, real = unet.learned_guess(parameters), models.digits()
    start = pure_noise(settings.seed, 16, unet.SIDE**2)
    path, guessed = diffusion.denoise_with_guesses(guess, start, TIMES, settings.seed)
    clean = diffusion.clean_guess(path, TIMES[:, None, None], guessed)
    # Nothing runs at t = 0, so the last frame keeps the network's last run.
    runs = np.minimum(np.arange(STEPS + 1), STEPS - 1)
    maps = unet.forward(parameters, path[runs, 0], TIMES[runs])
    return Scene(
        sweeps=[Sweep("done", "Steps done", np.arange(STEPS + 1), start=20)],
        panels={
            "samples": _gallery(
                "Sixteen samples at t = {t}", path, "Sixteen images with noise {noise:.2f}."
            ),
            "network": _diagram(path[runs, 0], maps, guessed[runs, 0]),
            "guesses": _gallery(
                "Its guess of the clean digits", clean, "The clean image implied by each guess."
            ),
        },
        facts={
            **working.guess_facts(
                "done", TIMES, path[:, 0, MIDDLE_PIXEL], guessed[:, 0, MIDDLE_PIXEL]
            ),
            "weights": len(parameters),
            "digits": len(real),
            "new_gap": np.median(diffusion.gaps_to_nearest(path[-1].clip(-1, 1), real)),
            "real_gap": np.median(diffusion.gaps_to_nearest(real[::18], real, rank=1)),
        },
        caption="**A real but tiny U-Net, with {weights} weights, trained on {digits} digits.** The "
        "noise is now {noise:.2f}. A finished sample is typically {new_gap:.1f} from the nearest "
        "real digit: a copy would be 0, and real neighbours are {real_gap:.1f} apart.",
        formula=working.guess_formula(
            "a middle pixel of the first image, where −1 is paper and 1 ink"
        ),
    )


def _tiled(images: np.ndarray, across: int) -> np.ndarray:
    """(frames, across², side, side) as one square for each frame, with blank lines between."""
    spaced = np.pad(images, [(0, 0), (0, 0), (0, 1), (0, 1)])
    frames, _, side, _ = spaced.shape
    rows = spaced.reshape(frames, across, across, side, side).swapaxes(2, 3)
    return rows.reshape(frames, across * side, -1)[:, :-1, :-1]


def _ink(images: np.ndarray) -> np.ndarray:
    return (images.reshape(*images.shape[:-1], unet.SIDE, unet.SIDE).clip(-1, 1) + 1) / 2


def _gallery(title: str, images: np.ndarray, alt: str) -> Panel:
    sheet = _tiled(_ink(images), 4)
    side = sheet.shape[-1]
    left, top = np.divmod(np.arange(16), 4) * np.array(unet.SIDE + 1)
    return Panel(
        title,
        hidden(-0.5, side + 0.5),
        hidden(side + 0.5, -0.5),
        [
            fields.pixels(by("done", sheet), (0, side, side, 0), colors=("data", "data")),
            marks.rects(
                left,
                top,
                left + unet.SIDE,
                top + unet.SIDE,
                color="none",
                outline="faint",
                hover=False,
                name="pixels",
            ),
            marks.rects(
                0, 0, unet.SIDE, unet.SIDE, color="none", outline="ink", hover=False, name="first"
            ),
        ],
        alt=alt,
        aspect=1,
        weight=0.9,
    )


def _diagram(noisy: np.ndarray, maps: dict[str, np.ndarray], guessed: np.ndarray) -> Panel:
    shape = (-1, unet.SIDE, unet.SIDE)
    ends = {"input": noisy.reshape(shape) / 1.5, "guess": guessed.reshape(shape) / 2.5}
    canvas = np.zeros((len(noisy), CANVAS, CANVAS))
    for name, (left, top, side) in BLOCKS.items():
        block = ends[name].repeat(2, 1).repeat(2, 2) if name in ends else _busiest(maps[name])
        canvas[:, top : top + side, left : left + side] = block
    lefts, tops, sides = np.array(list(BLOCKS.values())).T
    x, y = hidden(0, CANVAS), hidden(CANVAS, 0)
    flow, skips = np.array(FLOW), np.array(SKIPS)
    words = [
        (10, 1.8, "Noisy image"),
        (61, 1.8, "Guessed noise"),
        (35.5, 10, "Every layer also reads"),
        (35.5, 14, "the time embedding"),
        (35.5, 32.5, "Skip: 8 × 8 maps"),
        (35.5, 50, "Skip: 4 × 4"),
        (35.5, 69, "Bottleneck: 2 × 2"),
        (16, 63.5, "Shrink"),
        (55, 63.5, "Grow"),
    ]
    return Panel(
        "Inside the U-Net, for the first image",
        x,
        y,
        [
            fields.pixels(
                by("done", canvas), (0, CANVAS, CANVAS, 0), colors=("negative", "positive")
            ),
            marks.rects(
                lefts, tops, lefts + sides, tops + sides, color="none", outline="muted", hover=False
            ),
            arrows(flow[:, 0], flow[:, 1], x, y, head=0.022, width=1.5),
            arrows(
                skips[:, 0], skips[:, 1], x, y, head=0.026, width=2, color="model", name="skips"
            ),
            marks.labels(*map(list, zip(*words, strict=True)), size=13),
        ],
        alt="A U shape. The image shrinks from 8 by 8 to 2 by 2 and grows again, and two skip "
        "connections cross the U. Each block shows four of its layer's real channels.",
        aspect=1,
        keys=[Key("Negative, or paper", "negative"), Key("Positive, or ink", "positive")],
        weight=1.15,
        least_width=340,
    )


def _busiest(maps: np.ndarray) -> np.ndarray:
    """The four most active channels of a layer, each scaled to its own peak in each frame."""
    channels = np.moveaxis(maps[..., np.argsort(-maps.mean(axis=(0, 1, 2)))[:4]], -1, 1)
    return _tiled(channels / (np.abs(channels).max(axis=(2, 3), keepdims=True) + 1e-9), 2)


def script(_settings: ImageSettings, facts: Facts) -> str:
    return working.guess_code(facts)


VIEW = View(
    "images",
    "Images",
    settings=ImageSettings,
    sweeps=["done"],
    data=lambda _: datasets.handwriting(),
    scene=scene,
    script=script,
    algorithm=[unet.predict, diffusion.denoise],
)
