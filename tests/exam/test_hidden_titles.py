"""`titles = false` in a blueprint."""

import zipfile
from pathlib import Path

import pytest

from mlexam.records import key_file
from tests.layout import page_texts
from tests.running import run

TITLE = "Locality-sensitive hashing"


def shows_title(path):
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return any(TITLE.encode() in archive.read(name) for name in archive.namelist())
    data = path.read_bytes()
    return TITLE.encode() in data or (path.suffix == ".pdf" and TITLE in " ".join(page_texts(data)))


@pytest.mark.parametrize("titles", ["true", "false"])
def test_titles_are_hidden_while_sitting_and_kept_for_afterwards(titles, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plan.toml").write_text(f'titles = {titles}\nfamilies = ["lsh"]')
    run("generate --blueprint plan.toml --seed 1 -o exam")
    for format in ("moodle", "canvas"):
        run(f"export exam --format {format} -o lms")
    run("grade exam -o exam")
    assert key_file.load(Path("exam/key.json")).problems[0].title == TITLE
    sat = [*Path("exam").glob("exam.*"), Path("exam/answers.txt"), *Path("lms").glob("*.[xz]*")]
    assert [shows_title(path) for path in sat] == [titles == "true"] * 5
    afterwards = [*Path("exam").glob("solutions.*"), Path("exam/report.html")]
    assert [shows_title(path) for path in afterwards] == [True] * 3
