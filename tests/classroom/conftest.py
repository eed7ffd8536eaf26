from pathlib import Path

import pytest

from tests.classroom.faulty_class import sit
from tests.running import answer_text, exams, right_answers, run, seed_secrets, write_csv


@pytest.fixture
def sheets(tmp_path, monkeypatch):
    """A class whose exam has the parts 1a to 1d."""
    monkeypatch.chdir(tmp_path)
    seed_secrets(monkeypatch)
    people = [["ann1", "Ann Ash", "a@x.org"], ["bo2", "Bo Berg", "b@x.org"], ["cy3", "Cy Cole", ""]]
    write_csv("roster.csv", [["id", "name", "email"], *people])
    Path("plan.toml").write_text(
        '[credit]\nmethod = false\n[[problems]]\nfamily = "naive-bayes-posterior"\npoints = 12',
        encoding="utf-8",
    )
    run("generate --blueprint plan.toml --roster roster.csv --format html -o class")
    Path("in").mkdir()
    return exams("class")


@pytest.fixture
def hand_in(sheets):
    def hand_in(student, name=None, code=None, folder="in", **changes):
        answers = right_answers(sheets[student]) | {f"1{k}": text for k, text in changes.items()}
        text = answer_text(sheets[student].code if code is None else code, answers)
        path = Path(folder, name or f"{student}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return text

    return hand_in


@pytest.fixture(scope="session")
def faulty_class(tmp_path_factory):
    """Its folder, which a test copies before it changes anything."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("faulty"))
        seed_secrets(patch)
        sit()
        return folder
