"""Runs each benchmark and tool that the docs name, at a small size. `make sweep` runs this.

Some write to the checkout, so they run in a clone of its last commit.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SMALL = {
    "benchmarks/answers.py": "",
    "benchmarks/paper.py": "{HANDWRITING} --exams 1 --students 2 --device feeder",
    "benchmarks/speed.py": "--students 3 --seeds 1 --draws 1 --large",
    "-m benchmarks.hosted": "10",
    "-m benchmarks.load": "--students 5 --seconds 70 --together",
    "-m benchmarks.plan": "",
    "-m benchmarks.practice": "",
    "-m benchmarks.review": "10",
    "-m tests.exam.guessing": "2",
    "-m tests.grader.fairness": "2",
    "-m tests.writers.typed_answers": "200 7",
    "tools/catalogue.py": "",
    "tools/extend_corpus.py": "",
    "tools/fuzz_answer_files.py": "corpus -max_total_time=5",
    "tools/fuzz_answers.py": "corpus -max_total_time=5",
    "tools/fuzz_givens.py": "5 knn-vote",
    "tools/subset_font.py": "mlexam/templates/font/maths.woff2",
    "tools/train_glyphs.py": "",
}
NEEDS = {
    "-m benchmarks.load": "locust",
    "tools/fuzz_answer_files.py": "atheris",
    "tools/fuzz_answers.py": "atheris",
}
# These exit with 1 if they miss a target, which is set for the full size on an idle machine.
TARGETED = {
    "benchmarks/paper.py": "settled",
    "benchmarks/speed.py": "as a multiple of 3",
    "-m benchmarks.load": "5 of 5 handed in",
    "-m tests.exam.guessing": "blind guesser",
}


@pytest.mark.parametrize("script", SMALL)
def test_it_runs_to_its_end(script, tmp_path):
    if script in NEEDS:
        pytest.importorskip(NEEDS[script])
    handwriting = os.environ.get("MLEXAM_HANDWRITING")
    if "HANDWRITING" in SMALL[script] and not handwriting:
        pytest.skip("MLEXAM_HANDWRITING does not name a folder of pen strokes")
    subprocess.run(["git", "clone", "-q", ROOT, tmp_path], check=True)
    arguments = (word.format(HANDWRITING=handwriting) for word in SMALL[script].split())
    done = subprocess.run(
        [sys.executable, *script.split(), *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert "Traceback" not in done.stderr
    if script in TARGETED:
        assert TARGETED[script] in done.stdout
    else:
        assert done.returncode == 0, done.stdout + done.stderr
