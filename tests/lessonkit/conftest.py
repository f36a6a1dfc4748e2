import pytest

from lessonkit.computing import training
from lessonkit.web import answers


@pytest.fixture
def cold(monkeypatch, tmp_path):
    """A server that remembers no scene and no run, whichever tests came before."""
    monkeypatch.setenv("ML_EXPLAINERS_SCENES", str(tmp_path))
    for cache in (training._RECENT, answers._SHARED, answers._SINGLE_USE, answers._AWAITED):
        cache.clear()
