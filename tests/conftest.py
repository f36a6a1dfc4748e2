import atexit
import gc
import os
import shutil
import tempfile

import pytest

# Test workers already fill the cores, and small problems run slower on many threads.
for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")

# With thousands of tests in memory, each collection is slow, and arrays are freed without one.
gc.set_threshold(50_000)

# No test may find a scene that another process stored.
os.environ["ML_EXPLAINERS_SCENES"] = tempfile.mkdtemp()
atexit.register(shutil.rmtree, os.environ["ML_EXPLAINERS_SCENES"], ignore_errors=True)


@pytest.fixture(autouse=True, scope="module")
def text_as_in_use(request):
    """The server keeps text in Python's own strings. Whoever imports `explainers` has pandas' default."""
    import pandas as pd  # only once the threads are limited

    from lessonkit.computing.helper import suit_small_tables

    with pd.option_context("mode.string_storage", "auto"):
        if request.path.parent.name in ("pages", "lessonkit"):
            suit_small_tables()
        yield


def pytest_collection_modifyitems(items):
    """A lesson's tests run together, wherever they are written, so that they share its scenes."""

    def lesson_of(item):
        if item.path.parent.name != "pages":
            return ""
        named = getattr(item, "callspec", None) and item.callspec.params.get("slug")
        if isinstance(named, str):  # under LESSONS, a test may be left with no slug
            return named
        return item.path.stem.removeprefix("test_").replace("_", "-")

    places = [place for place, item in enumerate(items) if lesson_of(item)]
    for place, item in zip(places, sorted((items[p] for p in places), key=lesson_of), strict=True):
        items[place] = item
