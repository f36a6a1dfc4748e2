"""A run of training, measured against the real rows and drawn over them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explainers.generative import gan
from explainers.generative.coverage import Coverage, coverage, reach
from explainers.unsupervised import kmeans
from lessonkit import Dataset, Sweep, by
from lessonkit.charts import Axis, Layer, Panel, callouts, fields, marks
from lessonkit.charts.cloud import Cloud
from lessonkit.datasets import sketch
from pages.generative.gan.training import STEPS, RateSettings, thousandths_reached

# The same noise in every frame, so that each point can be followed.
NOISE = np.random.default_rng(0).normal(size=(400, 2))
DRAWN = 140
# A visitor's table names no modes, so it is cut into this many clusters.
CLUSTERS = 6
REAL, GENERATED = "class0", "class1"
STEP_AXIS = Axis("Training step", -60, 3200, format=",.0f", ticks=range(0, 3001, 1000))


@dataclass(frozen=True)
class Target:
    """The real rows, and the modes that they fall into."""

    cloud: Cloud
    modes: np.ndarray
    names: list[str]
    kind: str
    within: float
    sketched: bool = False

    @classmethod
    def of(cls, data: Dataset, *, sketched: bool = False) -> "Target":
        cloud = Cloud.of(data)
        # Generated points stray beyond the real ones.
        cloud = cloud.with_room_for(cloud.points * 1.2)
        if sketched:
            cloud = replace(cloud, x=sketch.ACROSS, y=sketch.UP)
        within = reach(cloud.points)
        if cloud.groups is not None:
            kind = {"Cloud 1": "clouds", "Stretch 1": "stretches"}.get(data.classes[0], "species")
            return cls(cloud, cloud.groups, data.classes, kind, within)
        clusters = kmeans.best_of(cloud.points, min(CLUSTERS, kmeans.count_different(cloud.points)))
        found, codes = np.unique(clusters, return_inverse=True)
        names = [f"Cluster {number + 1}" for number in range(len(found))]
        return cls(cloud, codes, names, "k-means clusters", within, sketched)

    def canvas(self, title: str, layers: list[Layer], **options: Any) -> Panel:
        """The plane on which the learner can change the real points."""
        if self.sketched:
            title, options = f"Draw here. {title}", options | {"pad": "strokes"}
        return self.cloud.panel(title, layers, editable=not self.sketched, **options)

    def labels(self) -> Layer:
        middles = [self.cloud.places[self.modes == n].mean(axis=0) for n in range(len(self.names))]
        x, y = np.transpose(middles)
        return marks.labels(x, y, self.names, dy=-24, size=12, color="muted")

    def dots(self, **style: Any) -> Layer:
        own = {"color": REAL, "size": 26, "width": 0, "opacity": 0.6, "legend": "Real"}
        return marks.points(*self.cloud.places.T, **own | style)


@dataclass(frozen=True)
class Run:
    """One training run. Each array and list has an entry for each of its `steps`."""

    target: Target
    thousandths: np.ndarray
    parameters: np.ndarray
    points: np.ndarray  # what the generator makes of `NOISE`, scaled
    found: list[Coverage]

    @classmethod
    def of(cls, thousandths: np.ndarray, target: Target) -> "Run":
        parameters = thousandths / 1000
        points = gan.generate(parameters, NOISE)
        found = [coverage(p, target.cloud.points, target.modes, target.within) for p in points]
        return cls(target, thousandths, parameters, points, found)

    @property
    def steps(self) -> np.ndarray:
        return STEPS[: len(self.found)]

    @property
    def good(self) -> np.ndarray:
        return np.array([found.good_share for found in self.found])

    @property
    def reached(self) -> np.ndarray:
        return np.array([found.reached_share for found in self.found])

    @property
    def covered(self) -> np.ndarray:
        return np.array([found.covered.sum() for found in self.found])

    @property
    def shares(self) -> np.ndarray:
        return np.array([found.shares for found in self.found])

    def field(self) -> Layer:
        """The discriminator's verdict, at full depth from 25% and 75%: it seldom goes further."""
        cloud = self.target.cloud
        cells = cloud.scaler.apply(fields.grid(cloud.x, cloud.y, 44))
        frames = self.parameters.astype(np.float32)  # plenty for a shade, and faster
        leaning = [(gan.discriminate(frame, cells) - 0.5) * 4 for frame in frames]
        box = fields.whole(cloud.x, cloud.y)
        return fields.signed_field(
            by("step", leaning), box, colors=(GENERATED, REAL), name="verdict"
        )

    def dots(self) -> Layer:
        return marks.points(
            *self.target.cloud.xy(by("step", self.points[:, :DRAWN])),
            color=GENERATED,
            shape="triangle-up",
            outline="ink",
            width=0.5,
            size=52,
            legend="Generated",
        )

    def crowd(self) -> Layer:
        cloud, drawn = self.target.cloud, self.points[:, :DRAWN]
        return callouts.crowd(
            "step", drawn, cloud.scaler, cloud.x, cloud.y, noun="points", name="generated"
        )

    def facts(self) -> dict[str, Any]:
        return {
            "regime": by("step", [self._regime(frame) for frame in range(len(self.found))]),
            "good_share": by("step", self.good),
            "reached_share": by("step", self.reached),
            "covered": by("step", self.covered),
            "modes": len(self.target.names),
            "kind": self.target.kind,
            "script_near": self.target.within,
            "script_weights": by("step", [str(frame) for frame in self.thousandths.tolist()]),
        }

    def _regime(self, frame: int) -> str:
        found, cloud = self.found[frame], self.target.cloud
        x, y = cloud.xy(self.points[frame])
        shown = (cloud.x.low < x) & (x < cloud.x.high) & (cloud.y.low < y) & (y < cloud.y.high)
        if frame == 0:
            return "Untrained: both networks have random weights."
        if shown.mean() < 0.5:
            return "Most generated points are off the chart."
        # Every generator starts bunched up, so only a later bunch has collapsed.
        late = STEPS[frame] >= 300
        if found.good_share < 0.5:
            bunched = late and self.points[frame].std(axis=0).max() < 0.3
            return (
                "Collapsed, and mostly off the data." if bunched else "Most points miss the data."
            )
        if found.reached_share < 0.4:
            return "Mode collapse." if late else "Little variety so far."
        if not found.covered.all():
            return "Part of the data is left out."
        close = min(found.good_share, found.reached_share) >= 0.85
        return "A close imitation." if close else "A rough imitation."


def run_of(settings: RateSettings, data: Dataset) -> Run:
    thousandths = thousandths_reached(settings, data, settings.generator, settings.discriminator)
    return Run.of(thousandths, Target.of(data, sketched=settings.dataset == "sketch"))


def sweep(run: Run, start: int) -> Sweep:
    count = len(run.steps) if len(run.steps) < len(STEPS) else None
    return Sweep("step", "Training step", STEPS, start=start, format=",.0f", count=count)
