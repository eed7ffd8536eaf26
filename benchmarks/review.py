"""Times the review's screens on a simulated class that sat the example midterm.

python -m benchmarks.review [STUDENTS]
"""

import os
import random
import resource
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

from mlexam.records.exam import Part
from mlexam.system import parallel
from tests.running import exams, run, write_csv
from tests.web.reviewing import Reviewer

MIDTERM = Path(__file__).resolve().parent.parent / "examples" / "midterm" / "midterm.toml"


def answer(part: Part, rng: random.Random) -> str:
    if part.is_written:
        return "Because the loss is still falling."
    wrong = [slip.value for slip in part.slips] or [""]
    return part.expected if rng.random() < 0.7 else rng.choice(wrong)


def make_class(students: int) -> None:
    write_csv("roster.csv", [["id"], *([f"s{n}"] for n in range(students))])
    run(f"generate --blueprint {MIDTERM} --roster roster.csv --seed 1 --format html -o class")
    sheets, rng = exams("class"), random.Random(0)
    rows = [[e.code, *(answer(part, rng) for _, part in e.parts())] for e in sheets.values()]
    write_csv("form.csv", [["Exam code", *dict(sheets["s0"].parts())], *rows])


def timed(what: str, step: Callable[[], object], times: int = 1) -> None:
    """Processor time, over all the cores, does not depend on what else the machine is doing."""
    before = os.times()
    for _ in range(times):
        step()
    *used, waited = ((b - a) / times for a, b in zip(before, os.times(), strict=True))
    print(f"{waited:6.2f} s {sum(used):6.2f} s of processor time  {what}", flush=True)


def measure(students: int) -> None:
    timed("mlexam grade", partial(run, "grade form.csv --key class"))
    user = Reviewer("class")
    client = user.client
    timed("start", partial(client.get, "/"))
    for address in ("/flagged", "/student?student=s1", "/parts", "/parts/4c", "/gradebook"):
        timed(f"open {address}", partial(client.get, address), 3)
    decisions = {"one mark": "mark?student=s1&part=4a&score=1", "a dropped part": "drop?part=4b"}
    for what, address in decisions.items():
        timed(f"preview {what}", partial(user.open, f"/decide/{address}&back=/flagged"))
        timed(f"save {what}", partial(user.press, "Save"))
    user.open("/written/3b")
    save = partial(user.press, "Save", ticked="1")
    timed("save a written mark and show the next", save, min(20, students - 1))
    timed("stop marking", partial(user.press, "Stop"))
    print(f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:6.0f} MB at most")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder), parallel.as_command():
        make_class(size := int(sys.argv[1]) if sys.argv[1:] else 300)
        measure(size)
