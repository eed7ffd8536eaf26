"""Real servers, workers and databases, killed while students are answering."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import count, cycle
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from msgspec import convert
from sqlalchemy import func, select

from mlexam.exam.blueprint import Blueprint
from mlexam.hosting import settings, worker
from mlexam.hosting.host import open_host
from mlexam.hosting.tables import Mark, Person, Response, Sitting
from tests.hosting import postgres, seating
from tests.hosting.running import hosting
from tests.hosting.site import OWN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")

STUDENTS = 3
PATIENCE = 90
KEY = "7319"  # which earns 2


def until(is_so):
    stop = time.monotonic() + PATIENCE
    while not (found := is_so()):
        assert time.monotonic() < stop, "it did not happen"
        time.sleep(0.05)
    return found


def health(url):
    with suppress(requests.ConnectionError):
        return requests.get(f"{url}/healthz", timeout=PATIENCE).status_code


def family_of(process):
    """The command line of each living process in its group."""
    found = {}
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, _, group = (path / "stat").read_text().rpartition(") ")[2].split()[:3]
            if int(group) == process.pid and state != "Z":
                found[int(path.name)] = (path / "cmdline").read_text()
    return found


def worker_of(process):
    return next((id for id, line in family_of(process).items() if "\0worker\0" in line), None)


def prepared(folder, database=None):
    settings.prepare(folder, database=database)
    path = folder / settings.SETTINGS
    path.write_text(path.read_text().replace("processes = 0", "processes = 1"))
    return folder


class Student:
    """Each request goes to the next server. One that fails is sent again, as the script does."""

    def __init__(self, urls, seated, seat):
        self.urls, self.seat, self.browser = cycle(urls), seat, requests.Session()
        self.acknowledged, self.served_by, self.seal = [], set(), ""
        self.seal = seating.seal(self.send("GET", seat.link))
        self.send("POST", seat.link)
        self.seal = seating.seal(self.send("GET", f"{seated.address}/work"))
        self.page = self.send("POST", f"{seated.address}/work/start")

    def send(self, method, address, **fields):
        def once():
            url, data = next(self.urls), {"csrf_token": self.seal, **fields}
            with suppress(requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                body = data if method == "POST" else None
                reply = self.browser.request(method, url + address, data=body, timeout=PATIENCE)
                if reply.status_code != 503:
                    assert reply.status_code == 200, reply.text
                    self.served_by.add(url)
                    return [reply.text]
            return None

        return until(once)[0]

    def type(self, text):
        self.send("POST", seating.boxes(self.page)["1a"], **{"1a": text, "at": time.time()})
        self.acknowledged.append(text)

    def sit(self, stop):
        for number in count(550_001):
            self.type(str(number))
            if stop.wait(0.05):
                break
        self.type(KEY)
        self.send("POST", seating.hand_in_address(self.page), action="anyway")


class Room:
    """An exam, and the log of every process that serves it."""

    def __init__(self, host, held):
        self.host, self.held, self.log = host, held, host.folder.with_name("log")
        self.seated = seating.seat(host, STUDENTS, convert({"problems": [OWN]}, Blueprint))

    def start(self, *options, folder=None):
        log = self.held.enter_context(self.log.open("a"))
        return self.held.enter_context(hosting(folder or self.host.folder, *options, stderr=log))

    @contextmanager
    def sitting(self, *urls):
        """They answer all through this, then hand in, and all of it must be stored and marked."""
        self.students = [Student(urls, self.seated, seat) for seat in self.seated.seats]
        stop = threading.Event()
        with ThreadPoolExecutor() as pool:
            self.running = [pool.submit(one.sit, stop) for one in self.students]
            try:
                self.goes_on()
                yield
                self.goes_on()
            finally:
                stop.set()
        for student, one in zip(self.students, self.running, strict=True):
            one.result()
            own = select(Response.text).where(Response.sitting_id == student.seat.sitting)
            assert self.read(own.order_by(Response.id)) == student.acknowledged
        marked = select(Mark.score).join(Sitting).where(Sitting.is_over, ~Sitting.is_stale)
        until(lambda: self.read(marked) == [2] * STUDENTS)
        log = self.log.read_text()
        assert "work.draft" in log
        for one in self.students:
            private = (one.seat.link[6:], one.seal, one.browser.cookies["mlexam"], "Made-up")
            assert not [text for text in private if text in log]
        assert not re.search(r"\b5500\d\d\b(?! [A-Z]+ )", log)  # a process may have such an id

    def goes_on(self):
        for student, running in zip(self.students, self.running, strict=True):
            wanted = len(student.acknowledged) + 3
            until(lambda: len(student.acknowledged) >= wanted or running.done())  # noqa: B023

    def read(self, query):
        with self.host.db() as db:
            return list(db.scalars(query))


@contextmanager
def room_in(tmp_path, database):
    with open_host(prepared(tmp_path / "host", database), 0) as host, ExitStack() as held:
        yield Room(host, held)


def test_killing_a_server_or_its_worker_loses_nothing(tmp_path, database):
    with room_in(tmp_path, database) as room:
        server, url = room.start()
        with room.sitting(url):
            os.killpg(server.pid, signal.SIGKILL)
            until(lambda: not family_of(server))
            server, _ = room.start("--port", str(urlsplit(url).port))
            room.goes_on()
            until(lambda: worker_of(server))
            for id in family_of(server).keys() - {server.pid}:
                os.kill(id, signal.SIGKILL)
            # This is what it leaves if it was marking, some time ago.
            queue = worker._queue(room.host)
            queue.put(f"mark {room.seated.assignment}", time.time() - worker.LEASE + 5)
            queue.storage.close()
        server.kill()  # and nothing that it started goes on without it
        until(lambda: not family_of(server))


def test_two_servers_and_a_worker_share_a_database_that_crashes(tmp_path):
    with postgres.running(is_durable=True) as cluster, room_in(tmp_path, cluster.url()) as room:
        second, third = (shutil.copytree(room.host.folder, tmp_path / name) for name in "bc")
        marker, _ = room.start("--only", "worker", folder=third)
        one, url = room.start("--only", "pages")
        _, other = room.start("--only", "pages", folder=second)
        until(lambda: "worker started" in room.log.read_text())
        with room.sitting(url, other):
            assert [student.served_by for student in room.students] == [{url, other}] * STUDENTS
            assert (health(url), worker_of(one)) == (200, None)
            cluster.crash()
            assert (health(url), health(other)) == (503, 503)
            until(lambda: "looking for work failed" in room.log.read_text())
            cluster.start()
            assert (health(url), health(other)) == (200, 200)
            room.goes_on()
            os.killpg(one.pid, signal.SIGKILL)
        assert marker.poll() is None
        assert not list(tmp_path.glob("*/*.sqlite"))


def test_two_servers_can_start_at_once_on_a_new_database(tmp_path, database):
    """SQLite is shared through one folder, and PostgreSQL from two."""
    folders = [tmp_path / "a", tmp_path / ("b" if database else "a")]
    options = ["--database", database] if database else []
    with ExitStack() as held, ThreadPoolExecutor() as pool, (tmp_path / "log").open("a") as log:
        started = pool.map(lambda f: held.enter_context(hosting(f, *options, stderr=log)), folders)
        urls = [url for _, url in started]
        until(lambda: (tmp_path / "log").read_text().count("worker started") == 2)
        (link,) = (url for url in urls if "/join/" in url)
        assert requests.get(link, timeout=PATIENCE).status_code == 200
    assert not re.search("ERROR|Error|ended", (tmp_path / "log").read_text())
    with open_host(folders[0], 0) as host, host.db() as db:
        assert db.scalar(select(func.count(Person.id))) == 1


def connected(url, data=b""):
    connection = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=PATIENCE)
    connection.sendall(data)
    return connection


def posting(address, length, student):
    head = f"POST {address} HTTP/1.1\r\nHost: x\r\nContent-Length: {length}\r\n"
    head += f"Cookie: mlexam={student.cookies['mlexam']}\r\n"
    return f"{head}Content-Type: application/x-www-form-urlencoded\r\n\r\n".encode()


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGTERM"])
def test_slow_browsers_hold_up_neither_the_others_nor_the_end(tmp_path, stop):
    with room_in(tmp_path, None) as room:
        server, url = room.start()
        student, link = Student([url], room.seated, room.seated.seats[0]), room.seated.teacher
        teacher = requests.Session()
        teacher.post(url + link, {"csrf_token": seating.seal(teacher.get(url + link).text)})
        draft = seating.boxes(student.page)["1a"]
        half = f"csrf_token={student.seal}&1a=550".encode()
        slow = [
            b"",
            b"GET /healthz HT",
            b"GET /healthz HTTP/1.0\r\n\r\n",  # it is answered, and never closes
            posting(draft, len(half) + 3, student.browser) + half,
            posting("/courses/1/people/roster", 1_000_000, teacher) + b"a=",
        ]
        waiting = [room.held.enter_context(connected(url, data)) for data in slow * 10]
        began = time.monotonic()
        student.type(KEY)
        with connected(url, posting(draft, 10**9, student.browser)) as huge:
            assert huge.recv(100).startswith(b"HTTP/1.1 413")
        assert time.monotonic() - began < 4
        waiting[4].settimeout(0.1)
        with pytest.raises(TimeoutError):  # the upload was let in, and is being waited for
            waiting[4].recv(1)
        for bad in (f"GET {link} x y\r\n\r\n", f"GET / HTTP/1.1\r\nCookie {link}\r\n\r\n"):
            with connected(url, bad.encode()) as garbled:
                assert garbled.recv(100).startswith(b"HTTP/1.1 400")

        until(lambda: worker_of(server))
        if stop == "Ctrl-C":
            os.killpg(server.pid, signal.SIGINT)
        else:
            server.terminate()
        assert server.wait(PATIENCE) == 0
        assert not family_of(server)
        assert room.read(select(Response.text)) == [KEY]
        log = room.log.read_text()
        assert log.count("Invalid request") == 2
        assert not re.search(f"Traceback|ERROR|Aborted|ended|{link[6:]}", log), log


def refused(folder, *options):
    command = [sys.executable, "-m", "mlexam", "host", folder, *options]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


def test_a_port_that_is_taken_does_not_use_up_the_first_link(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refused(tmp_path / "a", "--port", str(taken.getsockname()[1]))
    with open_host(tmp_path / "a", 0) as host, host.db() as db:
        assert not db.scalar(select(Person))
