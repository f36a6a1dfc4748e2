"""The game: both kinds of point, the discriminator's verdict and push, the losses and the scores."""

import numpy as np

from explainers.generative import gan
from lessonkit import Dataset, Facts, Formula, Scene, View, by
from lessonkit.charts import Axis, Key, Panel, around, marks
from lessonkit.charts.arrows import arrows
from lessonkit.datasets import modes
from pages.generative.gan import runs, scripts, training
from pages.generative.gan.runs import DRAWN, GENERATED, REAL, STEP_AXIS, Run
from pages.generative.gan.training import STEPS

# An arrow is half of its greatest length (in scaled units) at a push of this size.
LONGEST_ARROW, HALF_PUSH = 0.6, 0.2
FORMULA = Formula(
    rule=r"\begin{array}{l}J_D=\frac{1}{2}\left(\text{mean}[-\ln D(x)]"
    r"+\text{mean}[-\ln(1-D(G(z)))]\right) \\ J_G=\text{mean}[-\ln D(G(z))]\end{array}",
    symbols={
        "x": "a real point",
        "G(z)": "the point that the generator makes from noise $z$",
        "D": "the discriminator's probability that a point is real",
        "J_D": "the discriminator's loss: cross-entropy, over points of which half are real",
        "J_G": "the generator's loss: small when its points pass as real",
    },
    worked=r"J_D=\frac{[[real_part:.2f]]+[[generated_part:.2f]]}{2}=[[discriminator_loss:.2f]]"
    r" \qquad J_G=[[generator_loss:.2f]]",
    note="Many books leave out the ½. Some have the generator maximise $J_D$ itself, which pushes "
    "only feebly on points that the discriminator is sure are generated.",
)


def scene(settings: training.RateSettings, data: Dataset) -> Scene:
    run = runs.run_of(settings, data)
    frames, real = list(zip(run.parameters, run.points, strict=True)), run.target.cloud.points
    generator = np.array([gan.generator_loss(*frame) for frame in frames])
    parts = np.array([gan.discriminator_losses(both, real, made) for both, made in frames])
    discriminator = parts.mean(axis=1)
    wide = run.covered >= 6
    is_challenge = settings.dataset == "ring" and settings.discriminator == training.SLOW_RATE
    return Scene(
        sweeps=[runs.sweep(run, start=40)],
        panels={
            "plane": _plane(run),
            "losses": _losses(run.steps, generator, discriminator),
            "quality": _scores(run),
        },
        facts=run.facts()
        | {
            "generator_loss": by("step", generator),
            "discriminator_loss": by("step", discriminator),
            "real_part": by("step", parts[:, 0]),
            "generated_part": by("step", parts[:, 1]),
            "real_verdict": by("step", [gan.discriminate(both, real).mean() for both, _ in frames]),
            "generated_verdict": by("step", [gan.discriminate(*frame).mean() for frame in frames]),
            "guessing": gan.GUESSING,
            "lowest_loss_step": STEPS[1 + generator[1:].argmin()],
            "best_step": STEPS[(run.good * wide).argmax()],
            "solved": by("step", is_challenge & wide & (run.good >= 0.5)),
        },
        caption="**{regime}** At step {step:,}, the generator covers {covered} of {modes} {kind}. "
        "On average, the discriminator rates real points as {real_verdict:.0%} likely to be real, "
        "and generated ones as {generated_verdict:.0%}.",
        formula=FORMULA,
    )


def _plane(run: Run) -> Panel:
    cloud, tails = run.target.cloud, run.points[:, :DRAWN]
    pushes = np.array([gan.push(*frame) for frame in zip(run.parameters, tails, strict=True)])
    sizes = np.linalg.norm(pushes, axis=-1, keepdims=True)
    tips = tails + pushes * LONGEST_ARROW / (sizes + HALF_PUSH)
    starts, ends = (by("step", cloud.scaler.undo(points)) for points in (tails, tips))
    return run.target.canvas(
        "The discriminator's verdict and push (arrows)",
        [
            run.field(),
            run.target.dots(),
            arrows(starts, ends, cloud.x, cloud.y, opacity=0.7, name="push"),
            run.dots(),
            run.crowd(),
        ],
        alt="Real and generated points on a plane shaded by the discriminator's verdict. An arrow "
        "leads from each generated point towards places judged more real. {regime}",
        keys=[
            Key("Judged real", REAL, layer="verdict"),
            Key("Judged generated", GENERATED, layer="verdict"),
        ],
        weight=1.25,
    )


def _losses(steps: np.ndarray, generator: np.ndarray, discriminator: np.ndarray) -> Panel:
    both = np.column_stack([generator, discriminator])
    return Panel(
        "Both losses",
        STEP_AXIS,
        around("Loss (cross-entropy)", both, [0.55, 0.85]),
        [
            marks.hline(gan.GUESSING, color="muted", dash="dotted", legend="Guessing"),
            marks.vline(by("step", STEPS), color="muted", name="now"),
            marks.line(steps, generator, color=GENERATED, width=2, legend="Generator"),
            marks.line(
                steps, discriminator, color=REAL, width=2, dash="dashed", legend="Discriminator"
            ),
            marks.cursor(by("step", steps), by("step", both), color=[GENERATED, REAL]),
        ],
        alt="Both losses against the step. The generator's is now {generator_loss:.2f}, and the "
        "discriminator's {discriminator_loss:.2f}.",
        scrubs="step",
    )


def _scores(run: Run) -> Panel:
    both = np.column_stack([run.good, run.reached])
    return Panel(
        "How good are the points?",
        STEP_AXIS,
        Axis("Share of points", -0.03, 1.03, format=".0%"),
        [
            marks.vline(by("step", STEPS), color="muted"),
            marks.line(run.steps, run.good, width=2, legend="Realism"),
            marks.line(
                run.steps, run.reached, color="ink", width=2, dash="dashed", legend="Variety"
            ),
            marks.cursor(by("step", run.steps), by("step", both), color=["model", "ink"]),
        ],
        alt="Two scores against the step. Realism: {good_share:.0%} of generated points are near a "
        "real one. Variety: {reached_share:.0%} of real points are near a generated one.",
        weight=0.9,
        scrubs="step",
    )


def script(_settings: training.RateSettings, facts: Facts) -> str:
    return f"""{scripts.networks_code(facts)}
real_part, generated_part = -np.log(D(real)).mean(), -np.log(1 - D(generated)).mean()
discriminator_loss = (real_part + generated_part) / 2
generator_loss = -np.log(D(generated)).mean()
print(f"Losses: discriminator {{discriminator_loss:.2f}}, generator {{generator_loss:.2f}}")

# The push is the slope of ln D. Training finds it by backpropagation; a small nudge does too.
nudges = 1e-6 * np.eye(2)
push = np.log(D(generated[0] + nudges) / D(generated[0])).ravel() / 1e-6
print("The push on the first generated point:", push.round(3))
"""


VIEW = View(
    "game",
    "The game",
    settings=training.RateSettings,
    sweeps=["step"],
    data=training.table,
    needs=modes.NEEDS,
    scene=scene,
    script=script,
    algorithm=[gan.adversarial_gradients],
)
