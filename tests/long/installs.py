"""Real installs, outside the checkout. They need a package index, so `make sweep` runs them."""

import shutil
import subprocess
import sys
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.hosting.running import hosting
from tests.running import read_csv, write_zip

ROOT = Path(__file__).parents[2]
CLASS = "generate --blueprint examples/quiz.toml --roster examples/roster.csv -o quiz"


def shell(*command, status=0):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def mlexam(command, status=0):
    return shell("venv/bin/mlexam", *command.split(), status=status)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(params=["wheel", "git"])
def install(request):
    """The git URL gives the last commit."""
    url = f"git+file://localhost{ROOT}"
    if request.param == "wheel":
        (wheel,) = WheelBuilder(str(ROOT)).build(directory="dist", versions=["standard"])
        url = Path(wheel).absolute().as_uri()
    shell(sys.executable, "-m", "venv", "venv")
    return lambda name: shell("venv/bin/python", "-m", "pip", "install", f"{name} @ {url}")


def test_the_main_job_runs_and_each_extra_once_it_is_installed(install):
    install("mlexam")
    mlexam("generate --blueprint examples/quiz.toml --seed 1 -o exam")
    assert Path("exam/solutions.pdf").read_bytes().startswith(b"%PDF")
    assert "carried" in mlexam("grade examples/attempt.txt --key exam")
    mlexam(CLASS)
    mlexam("export quiz --format answers -o model")

    first = read_csv("examples/roster.csv")[0]["id"]
    metadata = f"submission_1:\n  :submitters:\n  - :name: A\n    :sid: '{first}'\n"
    answers = Path(f"model/{first}.txt").read_text("utf-8")
    write_zip("all.zip", {"submission_metadata.yml": metadata, "submission_1/a.txt": answers})
    assert "[yaml]" in mlexam("grade all.zip --key quiz/private", status=1)
    install("mlexam[yaml]")
    mlexam("grade all.zip --key quiz/private")
    assert {r["id"]: r["score"] for r in read_csv("quiz/results/gradebook.csv")}[first] == "22.00"

    assert "[host]" in mlexam("host class --demo", status=1)
    install("mlexam[host]")
    with hosting("class", "--demo", program=["venv/bin/mlexam"]) as (_, link):
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        assert "Sign in" in browser.open(link).read().decode()

    assert "[scan]" in mlexam("export quiz --format sample-scans -o pile", status=1)
    install("mlexam[scan]")
    mlexam("export quiz --format sample-scans -o pile")
    assert "4 scripts" in mlexam("scan quiz pile")


def test_pipx_installs_it_from_a_clone(monkeypatch):
    shell(sys.executable, "-m", "venv", "venv")
    shell("venv/bin/python", "-m", "pip", "install", "pipx")
    for name in ("PIPX_HOME", "PIPX_BIN_DIR", "PIPX_MAN_DIR"):
        monkeypatch.setenv(name, str(Path(name).absolute()))
    shell("git", "clone", ROOT, "clone")
    shell("venv/bin/pipx", "install", "./clone")
    assert "knn-vote" in shell("PIPX_BIN_DIR/mlexam", "list")
