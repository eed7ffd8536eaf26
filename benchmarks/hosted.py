"""Measures the CPU time and the statements of each hosted request and job, in one process.

python -m benchmarks.hosted [STUDENTS]
"""

import random
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace
from statistics import median

from sqlalchemy import event

from benchmarks.load import exam, new_host, typed
from mlexam.hosting import jobs, marking, review, sittings
from mlexam.hosting.tables import Sitting
from mlexam.web.host import warming
from mlexam.web.host.app import host_app
from tests.hosting import seating
from tests.hosting.site import DAY, Clock

SAMPLE = 20  # students whose requests are measured
SCREENS = ("", "students", "flagged", "parts", "parts/1a", "student?student=s1", "decisions")

costs, statements = defaultdict(list), []


@contextmanager
def measuring(name, each=1):
    began, before = time.process_time(), len(statements)
    yield
    taken = 1000 * (time.process_time() - began)
    costs[name].append((taken / each, (len(statements) - before) / each))


class Visitor:
    def __init__(self, app, link):
        self.client = app.test_client()
        self.seal = seating.seal(self.send("sign in", link))
        self.send("sign in", link, {})
        self.seal = seating.seal(self.send("course", "/"))

    def send(self, name, address, fields=None):
        with measuring(name):
            if fields is None:
                reply = self.client.get(address, follow_redirects=True)
            else:
                reply = self.client.post(address, data={"csrf_token": self.seal, **fields})
        assert reply.status_code in (200, 303), (address, reply.status_code)
        return reply.text


def sheet_of(host, seat):
    with host.db() as db:
        return db.get(Sitting, seat.sitting).sheet


def watch(teacher, address, when, screens):
    """The first is by a process that has not seen this class's marks."""
    marking._remembered.clear()
    review._scripts.clear()
    teacher.send(f"{when}: the first screen", f"{address}/")
    for screen in screens * 3:
        teacher.send(f"{when}: /{screen}", f"{address}/{screen}")


def sit_exam(host, app, count, rng):
    with measuring("worker: a sheet drawn", count):
        seated = seating.seat(host, count, exam())
    jobs.finish(host)
    work, teacher = f"{seated.address}/work", Visitor(app, seated.teacher)
    for seat in seated.seats[:SAMPLE]:
        student = Visitor(app, seat.link)
        student.send("asset", "/assets/app.css")
        student.send("before the exam", work)
        student.send("start", f"{work}/start", {})
        page = student.send("the exam's page", work)
        for id, part in sheet_of(host, seat).parts():
            student.send("an answer", seating.boxes(page)[id], {id: typed(part, rng)})
        student.send("hand in", seating.hand_in_address(page), {})
    with host.db() as db:
        for seat in seated.seats[SAMPLE:]:
            sittings.start(db, sitting := db.get(Sitting, seat.sitting))
            sittings.keep_all(db, sitting, {id: typed(p, rng) for id, p in sitting.sheet.parts()})
    watch(teacher, seated.address, "during", SCREENS[:2])
    host.clock.now += DAY
    with measuring("worker: a script marked", count):
        jobs.finish(host)
    watch(teacher, seated.address, "after", SCREENS)
    with measuring("worker: a pass with nothing to mark"):
        jobs.run(host, "mark", seated.assignment)


def do_homework(host, app, rng):
    seated = seating.seat(host, SAMPLE, exam(), "homework")
    work = f"{seated.address}/work"
    for seat in seated.seats:
        student, sheet = Visitor(app, seat.link), sheet_of(host, seat)
        student.send("start", f"{work}/start", {})
        for number, problem in enumerate(sheet.problems, 1):
            for index, part in enumerate(problem.parts):
                address = f"{work}/{number}/{index}?of={sheet.code}"
                fields = {f"{number}{chr(ord('a') + index)}": typed(part, rng), "seen": 0}
                student.send("homework: Check", address, fields)
                student.send("homework: a problem's page", f"{work}/{number}")
                student.client.post(
                    address, data={"csrf_token": student.seal, "action": "go-on", "seen": 1}
                )


def main():
    count, rng = int(sys.argv[1]) if sys.argv[1:] else 300, random.Random(1)
    with new_host(False) as opened:
        host = replace(opened, clock=Clock())
        event.listen(host.engine, "before_cursor_execute", lambda *_: statements.append(None))
        app = host_app(host)
        warming.warm(host)
        sit_exam(host, app, count, rng)
        do_homework(host, app, rng)
    print(f"{f'{count} students':<40}{'median ms':>10}{'most ms':>10}{'statements':>12}")
    for name, each in costs.items():
        times, counts = zip(*each, strict=True)
        print(f"{name:<40}{median(times):>10.1f}{max(times):>10.1f}{median(counts):>12.0f}")


if __name__ == "__main__":
    main()
