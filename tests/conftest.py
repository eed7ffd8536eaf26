import gc
import os

import pytest

from tests.browser import browser, page, visit

__all__ = ["browser", "page", "visit"]
collect_ignore_glob = ["released/[0-9]*"]

# The matrices here are tiny, so more threads would only spin. NumPy reads this as it loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
# Container images often set this, and it would hide output that a user's program holds back.
os.environ.pop("PYTHONUNBUFFERED", None)
gc.set_threshold(300_000)  # as the commands do


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """No test may read or write the real user's saved keys."""
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path_factory.getbasetemp() / "home"))
