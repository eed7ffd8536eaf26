from pathlib import Path

import pytest

from tests.running import run


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def edit():
    """Runs `mlexam new q`, and gives a function that changes one of its files."""
    run("new q")

    def edit(name, old, new):
        text = Path("q", name).read_text("utf-8")
        assert old in text
        Path("q", name).write_text(text.replace(old, new), "utf-8")

    return edit
