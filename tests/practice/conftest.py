import pytest

from mlexam.practice.history import open_history
from tests.practice.students import Clock


@pytest.fixture(autouse=True)
def empty_data_folder(tmp_path, monkeypatch, own_data_folder):
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def history():
    """The history that the commands and the app use, on a clock of the test's own."""
    with open_history(clock=Clock()) as opened:
        yield opened
