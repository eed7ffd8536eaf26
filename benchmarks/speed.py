"""Time the commands by turns with release 0.2.0's, on exams of the same ten families.

    python benchmarks/speed.py                          # every row but `large`
    python benchmarks/speed.py exam draws               # only these rows
    python benchmarks/speed.py --students 30 --seeds 1  # a quick look
    python benchmarks/speed.py --large                  # ten times the class as well

docs/performance.md gives the method. The exit status is 1 if a target is missed.
"""

import os
import platform
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import typst
from releases import BASELINE, CHECKOUT, baseline, compile_bytecode, installed_megabytes

import mlexam
from mlexam.authoring import Rng
from mlexam.checker.students import wild
from mlexam.classroom.store import Store
from mlexam.families import drawing, registry
from mlexam.records import key_file
from mlexam.records.exam import Exam
from mlexam.records.students import Student
from mlexam.writers import pdf
from mlexam.writers.jinja import TEMPLATES

PROBLEMS = ("-n", "10")
STUDENTS = 300  # the size that the targets are for
REPEATS = 11  # of a command that takes about a second
CLASS_REPEATS = 5  # of a job for so many STUDENTS
SLOWEST = 8


class Run(NamedTuple):
    """Seconds on the clock, seconds of CPU in all processes, and their peak megabytes together."""

    wall: float
    cpu: float
    memory: float = 0


class Figure(NamedTuple):
    """`values` holds one for each seed, and the worst of them is held to the target."""

    name: str
    values: Sequence[float]
    unit: str
    target: float | None = None
    note: str = ""

    @property
    def is_missed(self) -> bool:
        return self.target is not None and max(self.values) > self.target

    def __str__(self) -> str:
        middle, worst = (f"{pick(self.values):.3g} {self.unit}" for pick in (median, max))
        target = "" if self.target is None else f"{self.target:g} {self.unit}"
        verdict = "MISSED" if self.is_missed else "met" if target else ""
        return f"{self.name:<44}{middle:>9}{worst:>9}{target:>9}  {verdict:<8}{self.note}".rstrip()


class Pair(NamedTuple):
    """One job, done by each release."""

    old: Run
    new: Run


class Bench:
    """Each public method gives the figures of one row. A release is the folder of its source."""

    def __init__(self, folder: Path, seeds: int, students: int, draws: int) -> None:
        self._folder = folder
        self._seeds = [str(seed) for seed in range(1, seeds + 1)]
        self._students = students
        self._draws = draws
        self._old = baseline(folder)
        self._turn = [self._old, CHECKOUT]
        self._families = cache(self._choose_families)
        for release in self._turn:
            compile_bytecode(release)

    def start(self) -> Iterator[Figure]:
        for command, target in (("--help", 0.2), ("list", 0.6)):
            pair = self._by_turns(partial(self._run, command), 2 * REPEATS - 1)
            yield from compared(command, [pair], target, 1)

    def exam(self) -> Iterator[Figure]:
        pairs = [self._by_turns(partial(self._one_exam, seed), REPEATS) for seed in self._seeds]
        yield from compared("one exam, PDF and HTML with solutions", pairs, 1.2, 1)

    def grade(self) -> Iterator[Figure]:
        pairs = [self._by_turns(partial(self._one_file, seed), REPEATS) for seed in self._seeds]
        yield from compared("grading one file, a third wrong", pairs, 0.8, 1)

    def handouts(self) -> Iterator[Figure]:
        size, at_full_size = self._students, self._at_full_size
        pairs = self._classes_by_turns(self._class)
        yield from compared(f"{size} PDF handouts", pairs, at_full_size(30), at_full_size(0.85))
        store = self._store(self._seeds[0], size, CHECKOUT)
        floor = bare([pdf.typst_source("exam", *sheet) for sheet in sheets(store)])
        if cpu := pairs[0].new.cpu:
            yield Figure(
                "  CPU, over a bare Typst compile's CPU", [cpu / floor], "x", at_full_size(3)
            )

    def marking(self) -> Iterator[Figure]:
        size, at_full_size = self._students, self._at_full_size
        pairs = self._classes_by_turns(self._marking)
        name = f"grading {size} submissions, with reports"
        yield from compared(name, pairs, at_full_size(15), at_full_size(0.65))

    def install(self) -> Iterator[Figure]:
        old, new = installed_megabytes(self._old), installed_megabytes(CHECKOUT)
        yield Figure("the base install", [new], "MB")
        yield Figure(f"  {BASELINE}", [old], "MB")
        yield Figure("  growth", [100 * (new / old - 1)], "%", 5)

    def draws(self) -> Iterator[Figure]:
        times, redraws = defaultdict(list), defaultdict(int)
        for family in registry.select():
            drawing.sample(family, "imports")
            for seed in range(self._draws):
                start = time.process_time()
                redraws[family.id] += drawing.sample(family, seed).redraws.total()
                times[family.id].append((time.process_time() - start) * 1000)
        applied = [ms for family in registry.select("applied") for ms in times[family.id]]
        slowest = sorted(times, key=lambda name: median(times[name]), reverse=True)[:SLOWEST]
        yield Figure("drawing a problem: mean, applied", [mean(applied)], "ms", 10)
        yield Figure("  mean, every family", [mean(map(mean, times.values()))], "ms", 10)
        for name in slowest:
            note = f"{redraws[name] / (redraws[name] + self._draws):.0%} redrawn"
            yield Figure(f"  median, {name}", [median(times[name])], "ms", 50, note)

    def large(self) -> Iterator[Figure]:
        """The usual class is timed before the large one and after it, since the speed drifts."""
        seed, size = self._seeds[0], self._students
        for name, job in (("PDF handouts", self._class), ("submissions graded", self._marking)):
            before, large, after = (job(seed, times * size, CHECKOUT) for times in (1, 10, 1))
            yield timed(f"{10 * size:,} {name}", [large])
            multiple = large.wall / mean([before.wall, after.wall])
            yield Figure(f"  as a multiple of {size}", [multiple], "x", 11)
            if large.memory:
                yield Figure("  peak memory, all processes", [large.memory / 1000], "GB", 1)

    def _at_full_size(self, target: float) -> float | None:
        return target if self._students == STUDENTS else None

    def _classes_by_turns(self, job: Callable[[str, int, Path], Run]) -> list[Pair]:
        jobs = (partial(job, seed, self._students) for seed in self._seeds)
        repeats = CLASS_REPEATS if self._students == STUDENTS else 1
        return [self._by_turns(one, repeats) for one in jobs]

    def _by_turns(self, job: Callable[[Path], Run], repeats: int) -> Pair:
        """A machine's speed drifts, so the releases alternate, and so does which goes first."""
        runs = defaultdict(list)
        for _ in range(repeats):
            self._turn.reverse()
            for release in self._turn:
                runs[release].append(job(release))
        return Pair(typical(runs[self._old]), typical(runs[CHECKOUT]))

    def _choose_families(self, seed: str) -> list[str]:
        """Those that the baseline draws, since the course has gained others."""
        out = self._folder / f"families-{seed}"
        options = ("--course", "applied", *PROBLEMS, "--seed", seed, "--format", "html", "-o", out)
        run_command(self._folder, "generate", *options, release=self._old)
        return families_of(key_file.load(out / "key.json"))

    def _generate(
        self, seed: str, release: Path, out: Path, *more: str | Path, watch: bool = False
    ) -> Run:
        named = (f"--family={family}" for family in self._families(seed))
        options = (*named, *PROBLEMS, "--seed", seed, "-o", out, *more)
        run = run_command(self._folder, "generate", *options, release=release, watch=watch)
        key = next(out.glob("private/keys/*.json"), out / "key.json")
        if families_of(key_file.load(key)) != self._families(seed):
            raise click.ClickException(f"{release} drew other families than it was asked for.")
        return run

    def _one_exam(self, seed: str, release: Path) -> Run:
        with TemporaryDirectory() as out:
            return self._generate(seed, release, Path(out))

    def _one_file(self, seed: str, release: Path) -> Run:
        out = self._own(release) / f"attempt-{seed}"
        if not out.exists():
            self._generate(seed, release, out, "--format", "html")
            text = attempt(key_file.load(out / "key.json"))
            (out / "answers.txt").write_text(text, encoding="utf-8")
        return run_command(self._folder, "grade", out, release=release)

    def _class(self, seed: str, size: int, release: Path) -> Run:
        roster, out = self._folder / f"roster-{size}.csv", self._store(seed, size, release).root
        shutil.rmtree(out, ignore_errors=True)
        rows = (f"s{number:04},Student {number}\n" for number in range(size))
        roster.write_text("id,name\n" + "".join(rows), encoding="utf-8")
        return self._generate(seed, release, out, "--roster", roster, "--format", "pdf", watch=True)

    def _marking(self, seed: str, size: int, release: Path) -> Run:
        store = self._store(seed, size, release)
        if not store.root.exists():
            self._class(seed, size, release)
        shutil.rmtree(store.root / "results", ignore_errors=True)
        if not (inbox := store.root / "inbox").exists():
            inbox.mkdir()
            for exam, student in sheets(store):
                (inbox / f"{student.id}.txt").write_text(attempt(exam), encoding="utf-8")
        command = ("grade", inbox, "--key", store.private)
        run = run_command(self._folder, *command, release=release, watch=True)
        if (reports := len(list(store.root.glob("results/feedback/*.html")))) != size:
            raise click.ClickException(f"{size} submissions gave {reports} reports.")
        return run

    def _store(self, seed: str, size: int, release: Path) -> Store:
        return Store(self._own(release) / f"class-{seed}-{size}" / "private")

    def _own(self, release: Path) -> Path:
        return self._folder / ("old" if release == self._old else "new")

    def _run(self, command: str, release: Path) -> Run:
        return run_command(self._folder, command, release=release)


def run_command(
    folder: Path, *arguments: str | Path, release: Path = CHECKOUT, watch: bool = False
) -> Run:
    """One command in a new process. To `watch` its memory costs a little time."""
    # Without -P, a package in the working folder would stand in for the release.
    command = [sys.executable, "-P", "-m", "mlexam", *map(str, arguments)]
    environment = os.environ | {"MLEXAM_HOME": str(folder / "home"), "PYTHONPATH": str(release)}
    start, cpu, memory = time.perf_counter(), children_cpu(), 0.0
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            try:
                process.wait(0.5 if watch else None)
            except subprocess.TimeoutExpired:
                memory = max(memory, megabytes(process.pid))
    if process.returncode:
        raise click.ClickException(f"This failed: {' '.join(command)}")
    return Run(time.perf_counter() - start, children_cpu() - cpu, memory)


def families_of(exam: Exam) -> list[str]:
    return sorted(problem.family for problem in exam.problems)


def attempt(exam: Exam) -> str:
    """An answer file with every third part wrong: by a named slip, or by a wild answer."""
    rng, lines = Rng(exam.code), [f"exam: {exam.code}"]
    for index, (name, part) in enumerate(exam.parts(), rng.integer(0, 2)):
        if index % 3:
            text = part.expected
        elif part.slips and rng.chance(50):
            text = rng.choice(part.slips).value
        else:
            guesses = (wild(part.form, rng) for _ in range(20))
            text = next((guess for guess in guesses if guess != part.expected), "")
        lines.append(f"{name}: {text}")
    return "\n".join(lines) + "\n"


def sheets(store: Store) -> Iterator[tuple[Exam, Student]]:
    return ((store.exam(sheet), sheet.student) for sheet in store.load().sheets)


def bare(sources: Sequence[str]) -> float:
    """The CPU seconds that Typst alone takes, which is its time on one thread."""
    fonts = typst.Fonts(include_system_fonts=False)
    compiler = typst.Compiler(root=str(TEMPLATES / "typst"), font_paths=fonts)
    start = time.process_time()
    for source in sources:
        compiler.compile(source.encode())
    return time.process_time() - start


def children_cpu() -> float:
    """Always 0 on Windows."""
    times = os.times()
    return times.children_user + times.children_system


def megabytes(pid: int) -> float:
    """The resident memory of a process and its children, or 0 where there is no `ps`."""
    if os.name != "posix":
        return 0
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="])
    rows = (map(int, line.split()) for line in listing.splitlines())
    return sum(size for own, parent, size in rows if pid in (own, parent)) * 1024 / 1e6


def typical(runs: Sequence[Run]) -> Run:
    return sorted(runs)[len(runs) // 2]


def timed(name: str, runs: Sequence[Run], target: float | None = None) -> Figure:
    cpu = [run.cpu for run in runs]
    note = f"CPU {median(cpu):.3g} s, worst {max(cpu):.3g} s" if any(cpu) else ""
    return Figure(name, [run.wall for run in runs], "s", target, note)


def compared(
    name: str, pairs: Sequence[Pair], seconds: float | None, share: float | None
) -> Iterator[Figure]:
    """Each ratio divides clock by clock, or CPU by CPU, for one seed."""
    yield timed(name, [pair.new for pair in pairs], seconds)
    yield timed(f"  {BASELINE}", [pair.old for pair in pairs])
    cpu = [new.cpu / old.cpu for old, new in pairs if old.cpu]
    note = f"CPU {median(cpu):.3g} x, worst {max(cpu):.3g} x" if cpu else ""
    clock = [new.wall / old.wall for old, new in pairs]
    yield Figure("  as a multiple of that", clock, "x", share, note)


ROWS = ("start", "exam", "grade", "handouts", "marking", "draws", "install")
COUNT = click.IntRange(min=1)


@click.command(help=__doc__.splitlines()[0])
@click.argument("rows", nargs=-1, type=click.Choice(ROWS))
@click.option("--large", is_flag=True, help="Add a class ten times the size, on the first seed.")
@click.option("--seeds", type=COUNT, default=3, show_default=True, help="Different exams.")
@click.option("--students", type=COUNT, default=STUDENTS, show_default=True)
@click.option("--draws", type=COUNT, default=50, show_default=True, help="Of each family.")
def main(rows: tuple[str, ...], large: bool, seeds: int, students: int, draws: int) -> None:
    click.echo(
        f"mlexam {mlexam.__version__}, Python {platform.python_version()}, "
        f"{platform.system()} on {os.cpu_count()} {platform.machine()} cores, {seeds} seeds\n"
        f"{'':<44}{'median':>9}{'worst':>9}{'target':>9}"
    )
    missed = False
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), seeds, students, draws)
        for row in [*(rows or ROWS), *["large"] * large]:
            for figure in getattr(bench, row)():
                click.echo(figure)
                missed |= figure.is_missed
    sys.exit(missed)


if __name__ == "__main__":
    main()
