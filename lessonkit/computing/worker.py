"""A child process that does one task at a time, so that the work takes none of this one's turns.

Python runs one thread of a process at a time. `multiprocessing`, and the pools built like it, start
a child that imports from the current folder, and most would also run `app.py` again.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from lessonkit.authoring.mounting import MOUNTED, mount
from lessonkit.computing.memory import stay_small
from lessonkit.resources import KIT

Watch = Callable[[int, int], None]
Child = subprocess.Popen[bytes]
REPORT_SECONDS = 0.1
STARTING_FOLDER = Path.cwd().resolve()


class WorkerDied(RuntimeError):
    """The child ended during a task, as when the system runs out of memory."""


class Worker:
    """Started when first needed, and kept: for good, or until it has had no task for `idle_seconds`.

    `niceness` lowers its priority. A task that takes over `longest_seconds` raises `TimeoutError`.
    """

    def __init__(
        self, niceness: int = 0, *, longest_seconds: float = 120, idle_seconds: float | None = None
    ) -> None:
        self.niceness = niceness
        self.longest_seconds, self.idle_seconds = longest_seconds, idle_seconds
        self.process: Child | None = None
        self._sending, self._listening = threading.Lock(), threading.Lock()
        self._idling: threading.Timer | None = None
        atexit.register(self.dismiss)

    def do(self, task: Callable[..., Any], watch: Watch | None = None) -> Any:
        """Return or raise as `task()` does, or as `task(watch=watch)`. `watch` can raise to stop it."""
        # Pickled first, so that a failure leaves the child alone.
        order, kind = pickle.dumps((task, watch is not None)), "unbegun"
        while kind == "unbegun":
            with self._sent(order) as (process, is_new):
                kind, content = self._outcome(process, is_new, watch)
        if kind == "error":
            raise content
        return content

    def dismiss(self) -> None:
        """End the child. The next task starts another."""
        if process := self.process:
            self._end(process)

    def _end(self, process: Child) -> None:
        if self.process is process:
            self.process = None
        with suppress(OSError), process:
            process.kill()

    def _dismiss_if_idle(self) -> None:
        with self._sending, self._listening:
            if self._idling is threading.current_thread():
                self.dismiss()

    @contextmanager
    def _sent(self, order: bytes) -> Iterator[tuple[Child, bool]]:
        """The child, and whether it is new, once the next thing that it says is about this order.

        An order is sent while the one before is carried out, so that the child never waits for it.
        """
        with self._sending:
            running = self.process
            process = running or _start(self.niceness)
            assert process.stdin
            if not running:
                self.process = process
            with suppress(_PipeClosed):  # listening will find that out too
                _send(process.stdin, (dict(MOUNTED), order))
            self._listening.acquire()
        try:
            if self._idling:
                self._idling.cancel()
            yield process, not running
            if self.idle_seconds is not None:
                self._idling = _after(self.idle_seconds, self._dismiss_if_idle)
        finally:
            self._listening.release()

    def _outcome(self, process: Child, is_new: bool, watch: Watch | None) -> tuple[str, Any]:
        """It is "unbegun" if the child ended before this task, and so by no fault of it."""
        kind, overdue = "unbegun", threading.Event()
        assert process.stdout

        def stop() -> None:
            overdue.set()
            process.kill()

        limit = _after(self.longest_seconds, stop)
        try:
            while kind not in ("result", "error"):
                kind, content = pickle.loads(_receive(process.stdout))
                if watch and kind == "progress":
                    watch(*content)
            return kind, content
        except _PipeClosed:
            self._end(process)
        except BaseException:
            self._end(process)
            raise
        finally:
            limit.cancel()
        if overdue.is_set():
            raise TimeoutError(f"the task took over {self.longest_seconds:g} s")
        if kind == "unbegun" and not is_new:
            return kind, None
        raise WorkerDied(f"the child process ended with status {process.wait()}")


def import_path() -> list[str]:
    """`sys.path`, such that a stray `random.py` cannot stand in for a real module.

    `python -m` puts the starting folder first. It stays only if the kit lives there, and then comes
    after the standard library.
    """
    library = Path(sysconfig.get_path("stdlib")).resolve()
    standard = (library, library / "lib-dynload", library.with_name("DLLs"))
    unwanted = {STARTING_FOLDER} - {KIT.parent.resolve(), *standard}
    kept = [entry for entry in sys.path if Path(entry).resolve() not in unwanted]
    return sorted(kept, key=lambda entry: Path(entry).resolve() not in standard)


def _start(niceness: int) -> Child:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(niceness)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(import_path())},
    )


def _after(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer


class _PipeClosed(Exception):
    """The process at the other end has gone."""


# A message is pickled twice, so that one which cannot be rebuilt is not taken for a broken pipe.
def _send(pipe: IO[bytes], message: Any) -> None:
    packed = pickle.dumps(message)
    try:
        pickle.dump(packed, pipe)
        pipe.flush()
    except (OSError, ValueError):
        raise _PipeClosed from None


def _receive(pipe: IO[bytes]) -> bytes:
    try:
        return pickle.load(pipe)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        raise _PipeClosed from None


def _serve(niceness: int) -> None:
    if hasattr(os, "nice"):  # absent on Windows
        os.nice(niceness)
    stay_small()
    # Ctrl+C reaches this process too, but it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from_parent, to_parent = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a task prints must not reach the pipe, nor a log: it could be a visitor's data.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    orders: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        """The pipe closes however the parent ends, and this process follows, even in mid-task."""
        with suppress(_PipeClosed):
            while True:
                orders.put(_receive(from_parent))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        _carry_out(orders.get(), to_parent)


def _carry_out(order: bytes, to_parent: IO[bytes]) -> None:
    reported = 0.0

    def watch(step: int, steps: int) -> None:
        nonlocal reported
        if time.monotonic() > reported + REPORT_SECONDS:
            reported = time.monotonic()
            _send(to_parent, ("progress", (step, steps)))

    _send(to_parent, ("begun", None))
    try:
        folders, packed = pickle.loads(order)
        for package, folder in folders.items():  # the task may be an author's function
            mount(package, folder)
        task, watched = pickle.loads(packed)
        _send(to_parent, ("result", task(watch=watch) if watched else task()))
    except Exception as error:
        error.add_note(
            "In the child process:\n" + "".join(traceback.format_tb(error.__traceback__))
        )
        _send(to_parent, ("error", error))


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
