"""Measure `mlexam scan` on simulated classes, who write with real people's pen strokes.

    python benchmarks/paper.py HANDWRITING                  # accuracy, in the held-out hands
    python benchmarks/paper.py HANDWRITING --hands tuning   # while changing the reader
    python benchmarks/paper.py HANDWRITING --pages 3000     # time and memory for one large pile

docs/handwriting.md gives the method, and says what the folder HANDWRITING holds. The exit status is
1 if a target is missed.
"""

import importlib
import json
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
from PIL import Image
from speed import Run, run_command

from mlexam import answers
from mlexam.answers import KINDS
from mlexam.classroom.store import Store
from mlexam.families import drawing, registry
from mlexam.grader.answer_files import Answer
from mlexam.grader.follow_through import FollowThrough
from mlexam.grader.marking import mark_problem
from mlexam.paper.spelling import joined
from mlexam.records import layout
from mlexam.records.exam import Exam, Part, part_id
from mlexam.scanner.pictures import SCALE, printed

DEVICES = ("feeder", "phone")
HANDS = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}
PROBLEMS = 8
WRONG, BLANK = 0.6, 0.03  # the shares of parts
LOOK_ALIKES = ("68", "74", "73", "85", "91", "63", "05", "12", "30", "43")  # of 0, of 1, and so on


class Written(NamedTuple):
    """What a student put for a part: for each entry a text, or the options that they filled."""

    entries: list[list[str]]
    sort: str
    text: str
    is_right: bool = False


class Row(NamedTuple):
    """`count` and `of` name tallies. The share must be within `least` and `most`."""

    name: str
    count: str
    of: str
    least: float = 0
    most: float = 1


ROWS = (
    Row("right number boxes settled", "boxes settled", "boxes", least=0.85),
    Row("right number parts settled", "number right settled", "number right", least=0.7),
    Row("wrong number parts accepted", "number wrong settled", "number wrong", most=1 / 200),
    Row("bubble parts settled", "bubble settled", "bubble", least=0.85),
    Row("bubble parts settled wrongly", "bubble misread", "bubble", most=1 / 200),
    Row("written parts taken as blank", "lost", "written", most=0),
    Row("blank parts settled", "blank settled", "blank"),
)


def is_numeric(part: Part) -> bool:
    return not part.form.options and KINDS[part.form.kind].input in ("box", "cells", "grid")


@cache
def numeric_families() -> list[str]:
    """Those whose parts are mostly numbers, so that few pages hold many wrong ones."""
    drawn = {f.id: drawing.sample(f, 0).problem.parts for f in registry.select("applied")}
    return [id for id, parts in drawn.items() if sum(map(is_numeric, parts)) >= 0.75 * len(parts)]


def right_entries(part: Part) -> list[list[str]]:
    """A root or a logarithm is given as a decimal, since the hands have only digits and signs."""
    form = part.form
    key = answers.read_key(form.kind, part.key, form.options)
    if form.options:
        names = list(key.names) or ["{}"]
        return [[name] for name in names] if KINDS[form.kind].has_entries else [names]
    texts = re.sub(r"[][ ]", "", part.expected).split(",")
    return [
        [text if re.fullmatch(r"[-\d./]+", text) else f"{float(value):.4f}"]
        for text, value in zip(texts, key.numbers, strict=True)
    ]


def near_miss(number: str, rng: Random) -> str:
    """With the other sign, or one digit changed: half of the time, to one that looks like it."""
    if rng.random() < 0.2:
        return number[1:] if number.startswith("-") else f"-{number}"
    place = rng.choice([index for index, sign in enumerate(number) if sign.isdigit()])
    others = rng.choice([LOOK_ALIKES[int(number[place])], "0123456789".replace(number[place], "")])
    missed = number[:place] + rng.choice(others) + number[place + 1 :]
    return near_miss(number, rng) if re.search(r"(^|[-/])0\d|/0", missed) else missed


def attempt(part: Part, rng: Random) -> Written:
    form = part.form
    if not (form.options or is_numeric(part)) or rng.random() < BLANK:
        return Written([], "blank", "")
    entries = right_entries(part)
    if rng.random() < WRONG:
        entry = rng.choice(entries)
        entry[:] = [rng.choice(form.options) if form.options else near_miss(entry[0], rng)]
    text = joined(form, [", ".join(entry) for entry in entries])
    return Written(entries, "bubble" if form.options else "number", text)


def script(exam: Exam) -> Iterator[tuple[str, Written]]:
    """The grader says which parts are right, since a near miss may be close enough, or carried."""
    rng = Random(exam.code)
    for number, problem in enumerate(exam.problems, 1):
        parts = [attempt(part, rng) for part in problem.parts]
        typed = [Answer(part.text, "") for part in parts]
        marks = mark_problem(number, problem, typed, exam.credit, FollowThrough(problem))
        for index, (part, mark) in enumerate(zip(parts, marks, strict=True)):
            yield part_id(number, index), part._replace(is_right=mark.score == mark.max_score)


def hand_in(handwriting: Path, hands: str, device: str, store: Store, seat: int) -> None:
    """One student sits their sheet, and leaves its pages in the folder `desks`."""
    sys.path.append(str(handwriting))
    pen, sit = map(importlib.import_module, ("pen", "sit"))
    sheet = store.load().sheets[seat]
    writers = pen.load(handwriting / "writers.json.gz")[HANDS[hands]]
    hand, rng = pen.Hand(writers[seat % len(writers)], sheet.code), Random(sheet.code)
    written, places = dict(script(store.exam(sheet))), layout.load(store.layout(sheet.code))
    scans = []
    for number in range(1, places.pages + 1):
        page = Image.fromarray(printed(places.pdf, number))
        for box in (box for box in places.boxes if box.page == number):
            entries, rect = written[box.part].entries, [edge * SCALE for edge in box.rect]
            if entries and box.option is None:
                sit.write(page, rect, entries[box.entry][0], hand)
            elif entries and box.option in entries[box.entry]:
                sit.fill(page, rect, rng)
        scans.append(sit.scanned(page, rng) if device == "feeder" else sit.photographed(page, rng))
    name = store.root / "desks" / sheet.student.id
    if device == "feeder":
        scans[0].save(f"{name}.pdf", save_all=True, append_images=scans[1:], resolution=200)
    else:
        for number, photo in enumerate(scans):
            photo.save(f"{name}-{number}.jpg", quality="keep")


def generate(out: Path, seed: int, students: int) -> Store:
    roster = out.with_suffix(".csv")
    rows = (f"s{number:04},Student {number}\n" for number in range(students))
    roster.write_text("id,name\n" + "".join(rows), encoding="utf-8")
    families = [f"--family={id}" for id in Random(seed).sample(numeric_families(), PROBLEMS)]
    options = (f"-n{PROBLEMS}", f"--seed={seed}", "--format=pdf", "--roster", roster, "-o", out)
    run_command(out.parent, "generate", *families, *options)
    return Store(out / "private")


def page_count(store: Store) -> int:
    return sum(layout.load(store.layout(sheet.code)).pages for sheet in store.load().sheets)


def sit_exam(handwriting: Path, hands: str, device: str, store: Store) -> None:
    (store.root / "desks").mkdir()
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        seats = range(len(store.load().sheets))
        list(pool.map(partial(hand_in, handwriting, hands, device, store), seats))
    (store.root / "desks").rename(store.root / "pile")  # only now is it fit to be kept


def examine(store: Store) -> tuple[Counter[str], Run]:
    shutil.rmtree(store.root / "scans", ignore_errors=True)
    run = run_command(store.root.parent, "scan", store.root, store.root / "pile", watch=True)
    stored = json.loads((store.root / "scans" / "readings.json").read_bytes())["readings"]
    readings = {(reading["sheet"], reading["part"]): reading for reading in stored}
    tally = Counter(pages=page_count(store))
    for sheet in store.load().sheets:
        for id, part in script(store.exam(sheet)):
            unread = {"status": "waiting", "waiting": range(len(part.entries))}
            if (sheet.student.id, id) in readings or part.entries:  # prose has no reading
                tally.update(outcome(part, readings.get((sheet.student.id, id), unread)))
    return tally, run


def outcome(part: Written, reading: dict) -> Counter[str]:
    name = f"number {'right' if part.is_right else 'wrong'}" if part.sort == "number" else part.sort
    is_settled = reading["status"] != "waiting"
    tally = Counter({name: 1, f"{name} settled": is_settled})
    if part.entries:
        tally.update(written=1, lost=reading["status"] == "blank")
    if name == "number right":
        boxes = len(part.entries)
        tally.update({"boxes": boxes, "boxes settled": boxes - len(reading.get("waiting", ()))})
    if name == "bubble" and is_settled:
        filled, read = (re.findall(r"[^\s,{}]+", text) for text in (part.text, reading["text"]))
        tally["bubble misread"] = filled != read
    return tally


def report(device: str, tally: Counter[str], runs: list[Run]) -> bool:
    """Prints the figures, and says whether they all meet their targets."""
    figures = []
    for row in ROWS:
        share = tally[row.count] / max(tally[row.of], 1)
        shown = f"{share:.2%}, {tally[row.count]:,} of {tally[row.of]:,}"
        figures.append((row.name, shown, row.least <= share <= row.most))
    wall, cpu = (sum(getattr(run, t) for run in runs) / tally["pages"] for t in ("wall", "cpu"))
    memory = max(run.memory for run in runs) / 1000
    figures.append(("time for a page", f"{wall:.2f} s, CPU {cpu:.2f} s", wall <= 0.5))
    figures.append(("peak memory, all processes", f"{memory:.2f} GB", memory <= 1.5))
    click.echo(f"{device}: {tally['pages']:,} pages, on {os.cpu_count()} cores")
    for name, shown, is_met in figures:
        click.echo(f"  {name:<32}{shown}{'' if is_met else '  MISSED'}")
    return all(is_met for _, _, is_met in figures)


@click.command(help=__doc__.splitlines()[0])
@click.argument("handwriting", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--hands", type=click.Choice(list(HANDS)), default="held-out", show_default=True)
@click.option("--device", "devices", type=click.Choice(DEVICES), multiple=True, default=DEVICES)
@click.option("--exams", type=click.IntRange(min=1), default=4, show_default=True)
@click.option("--students", type=click.IntRange(min=1), default=18, show_default=True)
@click.option("--pages", type=click.IntRange(min=1), help="One class with at least so many.")
@click.option(
    "--keep", type=click.Path(path_type=Path), help="Keep the classes here, to scan them again."
)
def main(
    handwriting: Path,
    hands: str,
    devices: tuple[str, ...],
    exams: int,
    students: int,
    pages: int | None,
    keep: Path | None,
) -> None:
    is_met = True
    with TemporaryDirectory() as temporary:
        folder = keep or Path(temporary)
        folder.mkdir(exist_ok=True)
        if pages:
            trial = generate(Path(temporary) / "trial", 1, 10)
            shortest = min(layout.load(trial.layout(s.code)).pages for s in trial.load().sheets)
            exams, students = 1, -(-pages // shortest)
        for device in devices:
            tally, runs = Counter[str](), []
            for seed in range(1, exams + 1):
                out = folder / f"{hands}-{device}-{students}-{seed}"
                if not (out / "pile").exists():
                    shutil.rmtree(out, ignore_errors=True)
                    sit_exam(handwriting, hands, device, generate(out, seed, students))
                found, run = examine(Store(out / "private"))
                tally.update(found)
                runs.append(run)
            is_met &= report(device, tally, runs)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
