import pytest

from tests.browser import browser, page, visit

__all__ = ["browser", "page", "visit"]


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path_factory, monkeypatch):
    """No test may read or write the real user's saved keys."""
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path_factory.getbasetemp() / "home"))
