import os
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import psutil
import pytest

from lessonkit.computing.worker import Worker, WorkerDied
from lessonkit.resources import ROOT
from tests.lessonkit.test_training import until

PATIENCE = 60


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.dismiss()


def count_for_ever(watch):
    for step in range(10**9):
        watch(step, 10**9)
        time.sleep(0.01)


def report_then_hang(watch):
    watch(os.getpid(), 0)
    threading.Event().wait()


def ends(pid):
    for _ in range(PATIENCE * 20):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_one_child_gives_results_and_errors_in_turn(worker):
    child = worker.do(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        worker.do(partial(int, "x"))
    with pytest.raises(TypeError, match="pickle"):
        worker.do(partial(open, os.devnull))
    assert worker.do(os.getpid) == child != os.getpid()


def test_threads_each_get_their_own_result(worker):
    with ThreadPoolExecutor(8) as pool:
        squares = pool.map(lambda n: worker.do(partial(pow, n, 2)), range(100))
    assert list(squares) == [n * n for n in range(100)]


def test_what_a_task_prints_goes_nowhere(worker, capfd):
    assert [worker.do(partial(os.write, stream, b"private")) for stream in (1, 2)] == [7, 7]
    assert capfd.readouterr() == ("", "")


def test_a_watcher_sees_progress_and_can_stop_the_task(worker):
    child, seen = worker.do(os.getpid), []

    def watch(step, steps):
        seen.append(step)
        if len(seen) == 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        worker.do(count_for_ever, watch)
    assert seen == sorted(set(seen)) and ends(child)
    assert worker.do(partial(abs, -1)) == 1


def test_a_task_that_hangs_is_stopped_at_the_limit(worker):
    child = worker.do(os.getpid)
    worker.longest_seconds = 0.2
    with pytest.raises(TimeoutError):
        worker.do(partial(time.sleep, 1000))
    worker.longest_seconds = PATIENCE
    assert ends(child) and worker.do(partial(abs, -1)) == 1


def test_a_child_that_died_while_idle_is_replaced_in_silence(worker):
    for _ in range(3):
        child = worker.do(os.getpid)
        psutil.Process(child).kill()
        assert worker.do(os.getpid) != child


def test_a_child_that_dies_in_a_task_says_so_and_the_next_task_gets_another(worker):
    worker.do(os.getpid)
    with pytest.raises(WorkerDied, match="status 3"):
        worker.do(partial(os._exit, 3))
    assert worker.do(partial(abs, -1)) == 1


def test_a_child_that_cannot_start_is_not_tried_for_ever(worker):
    worker.niceness = "unreadable"
    with pytest.raises(WorkerDied):
        worker.do(os.getpid)


def test_dismissing_a_busy_child_ends_its_task(worker):
    with pytest.raises(WorkerDied):
        worker.do(report_then_hang, lambda *_: worker.dismiss())


def test_an_idle_child_gives_its_memory_back(worker):
    worker.idle_seconds = 0.1
    assert ends(worker.do(os.getpid))
    assert worker.do(partial(abs, -1)) == 1


def test_a_killed_server_leaves_no_orphan():
    program = (
        "from lessonkit.computing.worker import Worker;"
        "from tests.lessonkit.test_worker import report_then_hang;"
        "Worker().do(report_then_hang, lambda pid, _: print(pid, flush=True))"
    )
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as server:
        child = int(server.stdout.readline())
        server.kill()
    assert ends(child)


DRAW = """
import sys
from lessonkit.exports.pictures import picture
from lessonkit.exports.snapshot import Snapshot
from lessonkit.stage.vega import vega_script
from tests.lessons import CATALOG

shot = Snapshot.of(CATALOG.entries["knn"], {})
sys.path[:0] = ["", sys.argv[1]]
print(picture(shot, "png")[1:4].decode(), "vegaEmbed" in vega_script())
"""


def test_no_child_imports_from_the_starting_folder(tmp_path):
    for name in ("random", "pickle", "numpy", "vl_convert"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    # With no cache, Vega is bundled afresh.
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path))
    printed = subprocess.check_output(
        [sys.executable, "-P", "-c", DRAW, tmp_path],
        cwd=tmp_path,
        env=os.environ | homes | {"PYTHONPATH": str(ROOT)},
    )
    assert printed.split() == [b"PNG", b"True"]


def test_the_standard_library_comes_before_any_other_folder(worker, tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit(9)")
    monkeypatch.syspath_prepend(tmp_path)
    assert worker.do(partial(eval, "__import__('random').randrange(1)")) == 0


def test_a_task_that_cannot_travel_does_not_cost_the_child_its_life(worker):
    child = worker.do(os.getpid)
    with pytest.raises(TypeError, match="pickle"):
        worker.do(partial(id, (step for step in [1])))
    assert worker.do(os.getpid) == child


def wait_for_file(path, then, watch):
    watch(0, 0)
    while not path.exists():
        time.sleep(0.01)
    return then()


@contextmanager
def one_behind_another(worker, folder, first, second, before_listening=lambda: None):
    """Both tasks' futures. The first is held in the child until the second has been sent."""
    begun = threading.Event()

    def watch(*_):
        begun.set()
        before_listening()

    with ThreadPoolExecutor(2) as pool:
        ahead = pool.submit(worker.do, partial(wait_for_file, folder / "go", first), watch)
        assert begun.wait(PATIENCE)
        behind = pool.submit(worker.do, second)
        until(worker._sending.locked)
        (folder / "go").touch()
        yield ahead, behind


def test_the_child_goes_on_to_the_next_task_before_its_answer_is_read(worker, tmp_path):
    done = tmp_path / "done"
    deaf = partial(until, done.exists)
    with one_behind_another(worker, tmp_path, int, done.touch, deaf) as (ahead, behind):
        assert (ahead.result(), behind.result()) == (0, None)


def test_a_task_that_waits_behind_a_fatal_one_goes_to_the_next_child(worker, tmp_path):
    child = worker.do(os.getpid)
    with one_behind_another(worker, tmp_path, partial(os._exit, 3), os.getpid) as (ahead, behind):
        assert isinstance(ahead.exception(), WorkerDied)
        assert child != behind.result() == worker.do(os.getpid)


def test_among_many_threads_only_the_fatal_tasks_fail(worker):
    tasks = [partial(os._exit, 3) if n % 10 == 5 else partial(pow, n, 2) for n in range(50)]
    with ThreadPoolExecutor(8) as pool:
        futures = [pool.submit(worker.do, task) for task in tasks]
    outcomes = [
        type(future.exception()) if future.exception() else future.result() for future in futures
    ]
    assert outcomes == [WorkerDied if n % 10 == 5 else n * n for n in range(50)]
