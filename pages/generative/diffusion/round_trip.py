"""The data is drowned in noise, and the network makes new data from what is left."""

import numpy as np

from explainers.generative import diffusion
from explainers.generative.diffusion import STEPS
from lessonkit import Dataset, Scene, Sweep, View, by
from lessonkit.charts import CLASSES, SHAPES, Axis, Key, Layer, Panel, marks
from lessonkit.datasets import modes
from pages.generative.diffusion import working
from pages.generative.diffusion.plane import Plane, PlaneSettings, table

MOMENTS = np.arange(2 * STEPS + 1)
TIMES = STEPS - np.abs(MOMENTS - STEPS)
POINTS, TRAILS = 200, 24
SIDES = [Key(f"Began {side}", CLASSES[n], SHAPES[n]) for n, side in enumerate(["left", "right"])]


def scene(settings: PlaneSettings, data: Dataset) -> Scene:
    plane = Plane.of(settings, data)
    chosen = np.random.default_rng([settings.seed, 2]).permutation(len(plane.points))
    outward = diffusion.add_noise(plane.points[np.resize(chosen, POINTS)], settings.seed)
    guessed_outward = diffusion.guesses_along(plane.guess, outward[:-1], TIMES[:STEPS])
    back, guessed_back = diffusion.denoise_with_guesses(
        plane.guess, outward[-1], TIMES[STEPS:], seed=settings.seed + 100
    )
    path = np.concatenate([outward[:-1], back])
    guessed = np.concatenate([guessed_outward, guessed_back])
    clean = diffusion.clean_guess(path, TIMES[:, None, None], guessed)
    sides = path[..., 0] > np.median(path[0, :, 0])
    began, found = sides[0].astype(int), plane.measure(path[-1])

    def cloud(points: np.ndarray) -> list[Layer]:
        x, y = plane.place(points, "moment")
        return [plane.rows(), marks.class_points(x, y, began, size=34, width=0.3, hover=False)]

    labels = [f"{t}, {'rising' if n <= STEPS else 'falling'}" for n, t in enumerate(TIMES)]
    return Scene(
        sweeps=[Sweep("moment", "Time step, t", MOMENTS, start=77, labels=labels)],
        panels={
            "plane": plane.canvas(
                "{doing}: t = {t}",
                cloud(path),
                alt="Points at time step {t}, over the real rows in grey. {stage}",
                keys=SIDES,
            ),
            "trails": _trails(plane, path[:, :TRAILS, 0].T, began[:TRAILS]),
            "guesses": plane.panel(
                "The network's guess of the clean points",
                cloud(clean),
                alt="Where the network guesses that each point began. The heavier the noise, the "
                "more its guesses gather in the middle.",
                keys=[Key("Real points", "train", "circle")],
            ),
        },
        facts={
            **working.guess_facts("moment", TIMES, path[:, 0, 0], guessed[:, 0, 0]),
            "doing": by("moment", np.where(MOMENTS <= STEPS, "Noise added", "Noise removed")),
            "stage": by("moment", [_stage(moment) for moment in MOMENTS.tolist()]),
            "same_side": by("moment", (sides == sides[0]).mean(axis=1)),
            "verdict": plane.verdict(found),
            "good_share": found.good_share,
            "covered": found.covered.sum(),
        },
        caption="**{stage}** The mix is {signal:.2f} × signal + {noise:.2f} × noise. Of the "
        "points at the end of the trip, {verdict}",
        formula=working.guess_formula("the first feature of one point, in scaled units"),
    )


def _stage(moment: int) -> str:
    if moment == 0:
        return "Real rows, with no noise yet."
    if moment < STEPS:
        return "A fixed rule adds noise: no learning is needed."
    if moment == STEPS:
        return "Almost pure noise: the network takes over here."
    if moment < 2 * STEPS:
        return "The trained network removes a little noise at each step."
    return "New points, made from noise."


def _trails(plane: Plane, trails: np.ndarray, began: np.ndarray) -> Panel:
    heights = trails * plane.scaler.spread[0] + plane.scaler.centre[0]
    ticks = {moment: str(TIMES[moment]) for moment in MOMENTS[::25]}
    y, _ = plane.axes
    colors = np.take(CLASSES, began)
    return Panel(
        f"The whole trip of {TRAILS} points",
        Axis("Time step, t", -2, 2 * STEPS + 2, ticks=ticks, grid=False),
        y,
        [
            marks.rects(
                STEPS, y.low, 2 * STEPS + 2, y.high, color="model", opacity=0.08, hover=False
            ),
            marks.lines(MOMENTS, heights, color=colors, width=1, opacity=0.65, hover=False),
            marks.vline(by("moment", MOMENTS)),
            marks.class_points(
                by("moment", MOMENTS), by("moment", heights.T), began, size=36, hover=False
            ),
            marks.labels(
                [15, 90],
                y.high,
                ["Fixed rule", "Network"],
                dy=12,
                bold=True,
                color=["ink", "model"],
            ),
        ],
        alt="One feature of some points against time. The paths tangle as noise is added, and "
        "settle as the network removes it.",
        scrubs="moment",
    )


VIEW = View(
    "trip",
    "Round trip",
    settings=PlaneSettings,
    sweeps=["moment"],
    data=table,
    needs=modes.NEEDS,
    scene=scene,
    script=working.sampler_script,
    algorithm=[diffusion.add_noise, diffusion.denoise],
)
