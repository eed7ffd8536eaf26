"""Has a class sit an exam on a real server, and exits with status 1 if a target is missed.

python -m benchmarks.load [--students N] [--postgresql] [--seconds S] [--every S] [--together]

It starts its own server and database on the loopback address, and stops them. The browsers are in
load_users.py, which needs the extra `load`.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from sqlalchemy import func, select

from mlexam.exam.blueprint import Blueprint
from mlexam.hosting import building, jobs, settings, sittings
from mlexam.hosting.host import open_host
from mlexam.hosting.tables import Assignment, Mark, Response, Sitting
from tests.hosting import postgres, seating
from tests.hosting.running import hosting

ARRIVING = 60  # seconds, within which everyone opens the exam
QUICK, MARKED_WITHIN = 300, 60  # milliseconds for 95% of requests, and seconds
MAX_MARKING = 600  # seconds
USERS = Path(__file__).with_name("load_users.py")


def exam(seed="1"):
    return building.as_listed(Blueprint(course="applied", minutes=50), seed)


def typed(part, rng):
    """Two answers in three are right. The rest are known slips, or just wrong."""
    if (chance := rng.random()) < 2 / 3:
        return part.expected
    if part.slips and chance < 0.85:
        return rng.choice(part.slips).value
    return rng.choice(part.form.options) if part.form.options else f"0.{rng.randrange(1000, 9999)}"


@contextmanager
def new_host(is_postgresql):
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="mlexam-load-")))
        cluster = is_postgresql and held.enter_context(postgres.running(True, in_memory=False))
        settings.prepare(folder / "host", database=cluster.url() if cluster else None)
        yield held.enter_context(open_host(folder / "host", 0))


def scripts(host, seated, certain):
    """What each will type. A short exam has time for `certain` parts, so the rest are put in."""
    rng, found = random.Random(1), []
    with host.db() as db:
        for seat in seated.seats:
            sitting = db.get(Sitting, seat.sitting)
            answers = [(id, typed(part, rng)) for id, part in sitting.sheet.parts()]
            sittings.keep_all(db, sitting, dict(answers[certain:]))
            again = [(id, typed(part, rng)) for id, part in sitting.sheet.parts()]
            found.append({"link": seat.link, "answers": answers[:certain] + again})
    return found


def seconds_to_mark(host, due):
    while time.time() < due + MAX_MARKING:
        with host.db() as db:
            left = select(func.count()).where(~Sitting.is_over | Sitting.is_stale)
            if not db.scalar(left):
                return db.scalar(select(func.max(Mark.at))) - due
        time.sleep(1)
    return float("inf")


def cpu_seconds(server):
    """So far. The machine's are more than the sum of the rest if something else is running."""
    found = dict.fromkeys(("pages", "worker", "database"), 0)
    for one in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            is_ours = server.pid in (one.pid, one.ppid())
            name = "database" if not is_ours else "worker" if "worker" in one.cmdline() else "pages"
            found[name] += sum(one.cpu_times()[:4])
    machine = psutil.cpu_times()
    return found | {
        "locust": sum(psutil.Process().cpu_times()[2:4]),
        "the whole machine": machine.user + machine.nice + machine.system,
    }


def lost_or_doubled(host, seated, planned, acknowledged):
    """How many students' stored answers are not just those that were acknowledged, in order."""
    stored = defaultdict(list)
    with host.db() as db:
        query = select(Response.sitting_id, Response.part, Response.text, Response.at)
        for id, part, text, at in db.execute(query.order_by(Response.id)):
            stored[id] += [[part, text]] * (at > planned)
    return sum(
        stored[s.sitting] != sent for s, sent in zip(seated.seats, acknowledged, strict=True)
    )


def report(requests):
    """Print the times by kind, and return the 95th percentile of all and the failures."""
    kinds = defaultdict(list)
    for name, taken, failure in requests:
        kinds[name].append((taken, failure))
    kinds["all"] = [one for each in kinds.values() for one in each]
    print(f"{'milliseconds':<16}{'count':>7}{'median':>8}{'95%':>8}{'most':>8}{'failed':>8}")
    for name, each in kinds.items():
        times, failures = sorted(t for t, _ in each), [f for _, f in each if f]
        middle, high, most = (times[int(share * (len(times) - 1))] for share in (0.5, 0.95, 1))
        print(f"{name:<16}{len(each):>7}{middle:>8.0f}{high:>8.0f}{most:>8.0f}{len(failures):>8}")
    for failure in sorted({*failures})[:10]:
        print("failed:", failure)
    return high, len(failures)


def sit(host, seated, options):
    """Return what the browsers saw, the deadline, and how long the marks took after it."""
    students = scripts(host, seated, int((options.seconds - ARRIVING) // options.every))
    jobs.finish(host)
    plan, result = host.folder.with_name("plan.json"), host.folder.with_name("result.json")
    with (
        host.folder.with_name("log").open("w") as log,
        hosting(host.folder, stderr=log) as (server, url),
    ):
        start = time.time() + 8  # for the server's worker and locust to start
        with host.db() as db:
            seating.set_due(db, db.get(Assignment, seated.assignment), start + options.seconds)
        given = {"start": start, "arriving": ARRIVING, "address": seated.address, **vars(options)}
        given |= {"students": students, "teacher": seated.teacher, "result": str(result)}
        plan.write_text(json.dumps(given))
        command = [sys.executable, "-m", "locust", "-f", USERS, "--headless", "--host", url]
        command += ["--users", str(len(students) + 1), "--spawn-rate", "10000", "--plan", plan]
        command += ["--run-time", str(options.seconds + 300), "--loglevel", "ERROR"]
        before, began = cpu_seconds(server), time.time()
        ran = subprocess.run([*command, "--only-summary"], capture_output=True, text=True)
        if not result.exists() or "Traceback" in ran.stderr:
            print(ran.stderr[:5000], file=sys.stderr)
        marking = seconds_to_mark(host, start + options.seconds)
        used = (f"{name} {now - before[name]:.0f}" for name, now in cpu_seconds(server).items())
        print(f"CPU seconds in {time.time() - began:.0f} s: {', '.join(used)}")
    return json.loads(result.read_text()), start, marking


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--seconds", type=int, default=180, help="from opening to the deadline")
    parser.add_argument("--every", type=float, default=10, help="seconds between answers")
    parser.add_argument("--together", action="store_true", help="no page waits to hand in")
    options = parser.parse_args()
    if not (options.students > 0 and 1 <= options.every <= options.seconds - ARRIVING <= 3000):
        parser.error(f"the exam must outlast the {ARRIVING} s of arriving, by at most 50 minutes")
    with new_host(options.postgresql) as host:
        began = time.time()
        seated = seating.seat(host, options.students, exam())
        print(f"{options.students} sheets drawn in {time.time() - began:.0f} s", flush=True)
        seen, start, marking = sit(host, seated, options)
        wrong = lost_or_doubled(host, seated, start, seen["acknowledged"])
        with host.db() as db:
            marked = db.scalar(select(func.count()).where(Mark.score.is_not(None)))
    high, failures = report(seen["requests"])
    answers, count = sum(map(len, seen["acknowledged"])), options.students
    targets = {
        f"95% of requests within {high:.0f} ms (target {QUICK})": high < QUICK,
        f"{failures} failed": not failures,
        f"{seen['finished']} of {count} handed in": seen["finished"] == count,
        f"{answers} answers acknowledged; {wrong} students' differ from those stored": not wrong,
        f"{marked} marked, {marking:.0f} s after the deadline (target {MARKED_WITHIN})": (
            marked == count and marking < MARKED_WITHIN
        ),
    }
    for line, is_met in targets.items():
        print("ok    " if is_met else "MISSED", line)
    return not all(targets.values())


if __name__ == "__main__":
    sys.exit(main())
