"""Live training: runs take turns in child processes, so that the server stays quick.

Nobody's page waits on one. A page asks again every so often, and a run that nobody asks after ends.
"""

import operator
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import inf
from typing import Any

from joblib import cpu_count

from lessonkit.computing import helper, slices
from lessonkit.computing.slices import STEPS_TAKEN
from lessonkit.computing.training import Arrays, Run, Training, compact, never
from lessonkit.computing.worker import Worker, WorkerDied
from lessonkit.computing.workload import give_way, is_overloaded
from lessonkit.own.belongings import Belongings

# Each question costs the server a little, and each picture more, so a crowd must ask less often.
SHORTEST_PAUSE, PAUSE_PER_VISITOR, GRACE_SECONDS = 0.1, 0.02, 3
SHORTEST_PICTURE_PAUSE, FILM_PAUSE, PAUSE_PER_PICTURE = 0.02, 0.2, 0.12
# A crowd is sent its pictures less often, so its turns can be longer, with less time lost between.
SLICE_SECONDS, LONGEST_SLICE_SECONDS, LONGEST_SECONDS = 0.03, 0.12, 120
# A turn waits this long for queueing scenes, unless it has a core to spare. Low priority is not
# enough: the system would take a child's core for a busy one, and put both scenes on the other.
COURTESY_SECONDS, HAS_SPARE_CORE = 0.5, cpu_count() > 2
# So many runs share the first process before a second is started.
SHARERS = 6
# Whoever draws a run's first picture also takes its first steps: fewer, if others may be waiting.
FIRST_SECONDS, BUSY_FIRST_SECONDS = 0.05, 0.004

_LOCK = threading.RLock()
# For each waiting visitor: their jobs, and when they count as gone.
_WAITING: dict[str, tuple[Collection["Job"], float]] = {}


@dataclass(eq=False)
class Job:
    run: Run
    progress: tuple[int, int] | None = None
    so_far: Arrays | None = None
    seconds: float = 0
    deaths: int = 0
    began: float = field(default_factory=time.monotonic)
    looked: float = -inf
    # For each visitor: the settings, look and time of the last picture that they were sent.
    pictured: dict[str, tuple[Any, Any, float]] = field(default_factory=dict)
    future: Future[Arrays] = field(default_factory=Future)

    @cached_property
    def training(self) -> Training:
        return self.run.training

    @cached_property
    def kind(self) -> str:
        return Run(self.run.model, {n: v for n, v in self.run.options.items() if n != "seed"}).name

    @property
    def was_dropped(self) -> bool:
        return self.future.done() and isinstance(self.future.exception(), CancelledError)

    @property
    def seconds_left(self) -> float:
        """By the clock, if it keeps its pace."""
        step, steps = self.progress or (0, 0)
        return (time.monotonic() - self.began) * (steps - step) / step if step else inf

    @property
    def first_seconds(self) -> float:
        """For a head start, which is needless once the child has reported."""
        if self.progress:
            return 0
        return BUSY_FIRST_SECONDS if helper.is_busy() or len(_WAITING) > 1 else FIRST_SECONDS

    def owes_picture(self, visitor: str, settings: Any) -> bool:
        """Whether there is a new one. Asking early, to hear of the end, brings none."""
        shown, look, sent = self.pictured.get(visitor, (None, None, 0))
        is_due = time.monotonic() >= sent + _pause(True)
        return self.run.model.watchable and (shown != settings or (look != self.looked and is_due))

    def note(self, unfinished: Any) -> None:
        """The child begins from the start, so its first news may be behind the server's."""
        with _LOCK:
            if self.so_far is None or unfinished[STEPS_TAKEN] > self.so_far[STEPS_TAKEN]:
                self.so_far = compact(unfinished)


class InServer:
    """Stands in for a child, which would take a second and 140 MB to load scikit-learn."""

    process = True

    def __init__(self, carry_out: Callable[[Callable[[], Any]], Any] = operator.call) -> None:
        self.carry_out = carry_out

    def do(self, task: Callable[[], Any]) -> Any:
        return self.carry_out(task)


class Lane:
    """A process, and the jobs that take turns in it."""

    def __init__(self, worker: Worker | InServer) -> None:
        self.worker, self.thread = worker, ThreadPoolExecutor(1, "trainer")
        self.jobs: list[Job] = []

    def add(self, job: Job) -> None:
        self.jobs.append(job)
        self.thread.submit(self._work)

    def _work(self) -> None:
        while jobs := list(self.jobs):
            # Where there is nothing to watch, taking turns would only make everyone wait longer.
            unseen = [job for job in jobs if not job.run.model.watchable]
            for job in jobs:
                try:
                    if job not in _awaited():
                        raise CancelledError
                    if job not in unseen[1:] and (result := self._turn(job)):
                        self._remove(job)
                        job.future.set_result(result)
                except Exception as error:
                    self._remove(job)
                    job.future.set_exception(error)

    def _turn(self, job: Job) -> Arrays | None:
        if job.seconds > LONGEST_SECONDS:
            raise TimeoutError(f"{job.run.model.name} trained for over {LONGEST_SECONDS} s")
        if isinstance(self.worker, InServer) or not HAS_SPARE_CORE:
            give_way(COURTESY_SECONDS)
        began, watchable = time.monotonic(), job.run.model.watchable
        look = watchable and began >= job.looked + _pause(True)
        seconds = min(SLICE_SECONDS * len(self.jobs), LONGEST_SLICE_SECONDS)
        task = partial(slices.advance, id(job), job.training, seconds, look=look)
        try:
            news = self.worker.do(task)
        except WorkerDied:  # the system may have killed it for reasons of its own
            if job.deaths:
                raise
            job.deaths += 1
            return None
        job.seconds += time.monotonic() - began
        if news.is_finished:
            return job.run.remember(compact(news.result))
        if look:
            job.note(news.result)
            job.looked = began
        job.progress = news.progress
        return None

    def _remove(self, job: Job) -> None:
        self.jobs.remove(job)
        if self.worker.process:
            with suppress(WorkerDied, TimeoutError):
                self.worker.do(partial(slices.keep_only, [*map(id, self.jobs)]))


# The second process, which takes about 60 MB, lives only while the first is not enough.
_LANES = [Lane(Worker(10)), Lane(Worker(10, idle_seconds=5))][: cpu_count()]
_IN_SERVER = [Lane(InServer()), Lane(InServer(helper.do))]


class StillTraining(Exception):
    """`job` is the run that a scene must wait for."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def report(self, *, pictured: bool = False, filmed: bool = False) -> dict[str, Any]:
        """What the stage shows meanwhile, and how many seconds it should pause.

        A picture that is `filmed` brings several frames to play, so the next can wait.
        """
        job = self.job
        step, steps = job.progress or (0, 0)
        text = f"Training: step {step:,} of {steps:,}" if steps else "Starting to train"
        is_behind = any(job in lane.jobs[1:] for lane in [*_LANES, *_IN_SERVER])
        if is_behind and not (steps or job.run.model.watchable):
            text = "Waiting for other visitors' training"
        # The pace quickens as other runs end, so it asks again at half the time that seems left.
        soonest_end = max(job.seconds_left / 2, _pause(False))
        pause = min(max(_pause(pictured), filmed * FILM_PAUSE), soonest_end)
        return {"text": text, "share": step / (steps or 1), "pause": pause}


def ask(visitor: str, run: Run, kept: Belongings) -> Arrays:
    """The result if it is ready. Otherwise start or join the job, and raise `StillTraining`."""
    job = _join(visitor, run, kept)
    if not job.future.done():
        raise StillTraining(job)
    return _collect(visitor, job, kept)


def so_far(visitor: str, run: Run, kept: Belongings, steps: int = 0) -> Arrays:
    """As `ask`, but an unfinished result will do: if possible, one of at least so many `steps`.

    The visitor goes on waiting for their other jobs.
    """
    job = _join(visitor, run, kept, also=True)
    if job.future.done() and not job.future.exception():
        return job.future.result()
    if run.model.watchable:
        job.note(head_start(run, job.so_far, job.first_seconds, steps))
    return job.so_far or never(run)


def head_start(run: Run, taken: Arrays | None, seconds: float, steps: int) -> Arrays:
    """A run's first `seconds`, or its first `steps` if a picture needs more than those `taken`."""
    if taken is None:
        return compact(slices.first_steps(run.training, seconds))
    if seconds and taken[STEPS_TAKEN] < steps:
        return compact(slices.first_steps(run.training, FIRST_SECONDS, steps))
    return taken


def wait_for(run: Run, kept: Belongings) -> Arrays:
    """For work that has no page to show progress on."""
    visitor = f"thread {threading.get_ident()}"
    while not (job := _join(visitor, run, kept)).future.done():
        wait([job.future], timeout=1)
    return _collect(visitor, job, kept)


def leave(visitor: str) -> None:
    with _LOCK:
        _WAITING.pop(visitor, None)


def get_ready() -> None:
    """Start the first child, which would keep the first run waiting for most of a second."""
    if not (lane := _LANES[0]).worker.process:
        lane.thread.submit(lane.worker.do, slices.load_libraries)


def _collect(visitor: str, job: Job, kept: Belongings) -> Arrays:
    """A failure is not remembered, so asking again tries again."""
    leave(visitor)
    if job.future.exception():
        with _LOCK:
            kept.trainings.pop(job.run.identity, None)
    return job.future.result()


def _join(visitor: str, run: Run, kept: Belongings, *, also: bool = False) -> Job:
    identity = run.identity
    with _LOCK:
        # A visitor's own results stay among their belongings, and go when they do.
        jobs: Any = (
            kept.trainings
            if run.private
            else {job.run.identity: job for job in _awaited() if not job.run.private}
        )
        job = jobs.get(identity)
        if fresh := job is None or job.was_dropped:
            job = jobs[identity] = Job(run)
        theirs, _ = _WAITING.get(visitor, ((), 0))
        # A scene may need several runs, and asks for the same first one each time.
        theirs = {*theirs, job} if also or job in theirs else {job}
        _WAITING[visitor] = (
            theirs,
            time.monotonic() + max(_pause(True), _pause(False)) + GRACE_SECONDS,
        )
        if fresh:
            _lane_for(job).add(job)
        return job


def _lane_for(job: Job) -> Lane:
    """While scenes fill the cores, a second process would get no time in return for its memory.

    Runs that differ only in their seed take about equally long, so each such kind is dealt evenly.
    """
    lanes, wanted = _LANES, _awaited()
    if job.run.model.in_server:
        lanes = _IN_SERVER if helper.is_ready() and not job.run.private else _IN_SERVER[:1]
    sharing = {lane: wanted.intersection(lane.jobs) for lane in lanes}
    if len(sharing[lanes[0]]) < SHARERS or not job.run.model.watchable or is_overloaded():
        return lanes[0]

    def load(lane: Lane) -> int:
        return sum(2 if other.kind == job.kind else 1 for other in sharing[lane])

    return min(lanes, key=load)


def _awaited() -> set[Job]:
    with _LOCK:
        for visitor, (_, gone_at) in list(_WAITING.items()):
            if gone_at < time.monotonic():
                del _WAITING[visitor]
        return {job for jobs, _ in _WAITING.values() for job in jobs}


def _pause(pictured: bool) -> float:
    if pictured:
        return max(SHORTEST_PICTURE_PAUSE, PAUSE_PER_PICTURE * (len(_WAITING) - 1))
    return max(SHORTEST_PAUSE, PAUSE_PER_VISITOR * len(_WAITING))
