"""Three ways to sample with the same network: DDIM and DDPM in few steps, and Langevin's walk."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explainers.generative import diffusion
from explainers.generative.coverage import Coverage
from lessonkit import Choice, Dataset, Facts, Formula, Scene, Sweep, View, by, switch
from lessonkit.charts import Axis, Key, Panel, around, callouts, marks
from lessonkit.datasets import modes
from pages.generative.diffusion import working
from pages.generative.diffusion.plane import SAMPLE_KEYS, Plane, PlaneSettings, pure_noise, table

BUDGETS = np.array([1, 2, 3, 4, 5, 6, 8, 10, 15, 25, 50])
ROUTES = 16
WALK = np.arange(81)
# The time step whose score the walkers follow, at each step of their walk.
LEVELS = {
    "light": np.full(len(WALK), 8),
    "heavy": np.full(len(WALK), 35),
    "falling": np.linspace(40, 4, len(WALK)).round().astype(int),
}
WALKING = {"sampler": ["langevin"]}
LANGEVIN_FORMULA = Formula(
    rule=r"x\leftarrow x+h\,s(x,t)+\sqrt{2h}\,z",
    symbols={
        "s(x,t)": "the network's score at $x$, for noise level $t$",
        "h": r"the step size, here $0.3\,\sigma_t^2$",
        "z": "fresh normal noise: the random kick",
    },
    worked=r"[[before:.3f]]+[[step_size:.3g]]\times([[slope:.3g]])+([[kick:.3f]])\approx[[after:.3f]]",
    note="The numbers are the first walker's next move from left to right, in scaled units. Some "
    "books write $h/2$ for $h$.",
)


class SamplerSettings(PlaneSettings):
    sampler = Choice("Sampler", {"ddim": "DDIM", "ddpm": "DDPM", "langevin": "Langevin"})
    level = Choice(
        "Noise level",
        {"falling": "Falling", "light": "Always light", "heavy": "Always heavy"},
        when=WALKING,
    )
    kicks = switch("Random kicks", when=WALKING)


def scene(settings: SamplerSettings, data: Dataset) -> Scene:
    return (_walk if settings.sampler == "langevin" else _few_steps)(settings, data)


def _few_steps(settings: SamplerSettings, data: Dataset) -> Scene:
    plane, start = Plane.of(settings, data), pure_noise(settings.seed)
    seed = settings.seed if settings.sampler == "ddpm" else None
    countdowns = [diffusion.countdown(steps) for steps in BUDGETS]
    paths = [diffusion.denoise(plane.guess, start, times, seed) for times in countdowns]
    ends = np.array([path[-1] for path in paths])
    found = [plane.measure(end) for end in ends]
    last_times = np.array([times[-2] for times in countdowns])
    noisy = np.array([path[-2, :1] for path in paths])
    guessed = diffusion.guesses_along(plane.guess, noisy, last_times)
    routes = [plane.place(path[:, :ROUTES].swapaxes(0, 1).reshape(-1, 2)) for path in paths]
    x, y = (by("steps", [route[axis] for route in routes]) for axis in (0, 1))
    groups = by("steps", [np.repeat(np.arange(ROUTES), len(path)) for path in paths])
    return Scene(
        sweeps=[Sweep("steps", "Denoising steps", BUDGETS, start=5)],
        panels={
            "routes": plane.canvas(
                f"The routes of {ROUTES} samples",
                [
                    plane.rows(),
                    marks.line(
                        x,
                        y,
                        group=groups,
                        color="ink",
                        width=1,
                        opacity=0.6,
                        hover=False,
                        name="routes",
                    ),
                    marks.points(
                        *plane.place(start[:ROUTES]),
                        color="none",
                        outline="ink",
                        width=1.3,
                        legend="Noise",
                    ),
                    marks.points(
                        *plane.place(ends[:, :ROUTES], "steps"), color="model", legend="End"
                    ),
                ],
                alt="Routes from pure noise to finished samples, in {count}.",
            ),
            "samples": plane.panel(
                "Where all the samples land",
                [plane.rows(), plane.judged(ends, np.array([f.good for f in found]), "steps")],
                alt="Samples over the real rows: {verdict}",
                keys=SAMPLE_KEYS,
            ),
            "quality": _quality(
                "steps",
                around("Denoising steps (log scale)", BUDGETS, log=True, margin=0.04),
                BUDGETS,
                found,
            ),
        },
        facts={
            **working.guess_facts("steps", last_times, noisy[:, 0, 0], guessed[:, 0, 0]),
            **_quality_facts("steps", plane, found),
            "count": by("steps", [f"{steps} step{'s' * int(steps > 1)}" for steps in BUDGETS]),
            "manner": "DDPM adds fresh noise between steps"
            if seed
            else "DDIM adds no fresh noise on the way",
            "full_share": found[-1].good_share,
        },
        caption="**{manner}.** Each step is one run of the same network. Of the samples made in "
        "{count}, {verdict}",
        formula=working.guess_formula(
            "the last step of one sample's first feature, in scaled units"
        ),
    )


def _walk(settings: SamplerSettings, data: Dataset) -> Scene:
    plane, times = Plane.of(settings, data), LEVELS[settings.level]
    start = plane.points[plane.points.sum(axis=1).argmax()] + 0.05 * pure_noise(settings.seed, 200)
    moves = diffusion.langevin(plane.guess, start, times, settings.seed if settings.kicks else None)
    path, first = moves[:-1], moves[:, 0, 0]
    found = [plane.measure(places) for places in path]
    slopes = (
        -diffusion.guesses_along(plane.guess, path[:, :1], times)[:, 0, 0] / diffusion.NOISE[times]
    )
    step_sizes = np.array([diffusion.step_size(t) for t in times])
    kicks = (np.diff(first) - step_sizes * slopes) * settings.kicks
    working_numbers = {
        "t": times,
        "noise": diffusion.NOISE[times],
        "before": first[:-1],
        "step_size": step_sizes,
        "slope": slopes,
        "kick": kicks,
        "script_draw": kicks / np.sqrt(2 * step_sizes),
        "after": first[1:],
    }
    walkers = [plane.judged(path, np.array([f.good for f in found]), "walked")]
    if not settings.kicks:  # they end as one dot
        walkers.append(
            callouts.crowd(
                "walked", path, plane.scaler, *plane.axes, noun="walkers", name="samples"
            )
        )
    return Scene(
        sweeps=[Sweep("walked", "Langevin steps", WALK, start=65)],
        panels={
            "routes": plane.panel(
                "One walker, at noise {noise:.2f}",
                [
                    plane.density("walked", times),
                    marks.line(
                        *plane.place(path[:, 0]),
                        first=by("walked", WALK + 1),
                        color="ink",
                        width=1,
                        hover=False,
                    ),
                    marks.cursor(*plane.place(path[:, 0], "walked"), color="model"),
                ],
                alt="One walker's route so far, over the density of the noised data.",
                keys=[Key("Density of the noised data", "data")],
            ),
            "samples": plane.canvas(
                "200 walkers from one spot",
                [plane.rows(), *walkers],
                alt="Walkers over the real rows: {verdict}",
                keys=SAMPLE_KEYS,
            ),
            "quality": _quality("walked", around("Langevin steps", WALK, margin=0.02), WALK, found),
        },
        facts={
            **{name: by("walked", values) for name, values in working_numbers.items()},
            **_quality_facts("walked", plane, found),
            "manner": "Each step is a pull up the score, plus a random kick"
            if settings.kicks
            else "With no kicks, walkers only climb the score",
            "solved": by(
                "walked",
                [
                    settings.dataset == "ring" and f.covered.all() and f.good_share >= 0.8
                    for f in found
                ],
            ),
        },
        caption="**{manner}.** The noise level is {noise:.2f}. Of the walkers at step {walked}, "
        "{verdict}",
        formula=LANGEVIN_FORMULA,
    )


def _quality_facts(sweep: str, plane: Plane, found: Sequence[Coverage]) -> dict[str, Any]:
    return {
        "good_share": by(sweep, [f.good_share for f in found]),
        "reached_share": by(sweep, [f.reached_share for f in found]),
        "covered": by(sweep, [f.covered.sum() for f in found]),
        "verdict": by(sweep, [plane.verdict(f) for f in found]),
    }


def _quality(sweep: str, x: Axis, steps: np.ndarray, found: Sequence[Coverage]) -> Panel:
    shares = np.array([[f.good_share, f.reached_share] for f in found])
    return Panel(
        "How good are the samples?",
        x,
        Axis("Share of points", -0.03, 1.04, format=".0%"),
        [
            marks.vline(by(sweep, steps), color="muted"),
            marks.line(steps, shares[:, 0], legend="Realism"),
            marks.line(steps, shares[:, 1], color="ink", dash="dashed", legend="Variety"),
            marks.cursor(by(sweep, steps), by(sweep, shares), color=["model", "ink"]),
        ],
        alt="Two shares against the number of steps. Here {good_share:.0%} of the samples are near "
        "a real row, and {reached_share:.0%} of the real rows are near a sample.",
        scrubs=sweep,
        weight=0.9,
    )


def script(settings: SamplerSettings, facts: Facts) -> str:
    if settings.sampler != "langevin":
        return working.sampler_script(settings, facts)
    return f"""{working.level_code(facts)}
# The first walker's place from left to right, the trained network's score there, and its draw.
before, slope, z = {facts.before!r}, {facts.slope!r}, {facts.script_draw!r}
step_size = 0.3 * noise**2
kick = np.sqrt(2 * step_size) * z
after = before + step_size * slope + kick
print(f"A pull of {{step_size * slope:.3f}} and a kick of {{kick:.3f}} move it to {{after:.3f}}")
"""


VIEW = View(
    "sampling",
    "Sampling",
    settings=SamplerSettings,
    sweeps=["steps", "walked"],
    data=table,
    needs=modes.NEEDS,
    scene=scene,
    script=script,
    algorithm=[diffusion.denoise, diffusion.langevin],
)
