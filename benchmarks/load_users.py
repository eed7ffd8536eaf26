"""The browsers of load.py, for locust. Each student does what the exam's page and script do."""

import json
import random
import re
import time
from html import unescape
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import gevent
from locust import FastHttpUser, events, task
from locust.exception import StopUser

from tests.hosting import seating

SCRIPT = Path(__file__).parent.parent / "mlexam/templates/app/app.js"
SPREAD = int(re.search(r"const SPREAD = (\d+)", SCRIPT.read_text("utf-8"))[1]) / 1000
TICK = 0.25  # of the page's clock
ATTEMPTS, RETRY = 3, 2  # and the seconds between them
WATCHING = 5  # seconds between the instructor's reloads

plan, places, ended = {}, [], []
seen = {"requests": [], "acknowledged": [], "finished": 0}


@events.init_command_line_parser.add_listener
def add_option(parser):
    parser.add_argument("--plan")


@events.init.add_listener
def begin(environment, **_):
    assert urlsplit(environment.host).hostname == "127.0.0.1"
    plan.update(json.loads(Path(environment.parsed_options.plan).read_text()))
    places.extend(range(len(plan["students"])))
    seen["acknowledged"] = [[] for _ in places]


@events.request.add_listener
def note(name, response_time, exception, **_):
    seen["requests"].append(
        (name, response_time, exception and f"{name}: {type(exception).__name__}")
    )


@events.quitting.add_listener
def end(**_):
    Path(plan["result"]).write_text(json.dumps(seen))


def wait_until(at):
    gevent.sleep(max(at - time.time(), 0))


class Browser(FastHttpUser):
    abstract = True
    network_timeout = 30  # the script's patience

    def send(self, method, address, name, **more):
        """One that fails counts as a failure, and is sent again."""
        for _ in range(ATTEMPTS):
            if (reply := self.client.request(method, address, name, **more)).status_code in (
                200,
                303,
                409,
            ):
                return reply  # an answer that gets 409 failed, by being late, but was stored
            gevent.sleep(RETRY)
        raise ConnectionError(name)

    def open(self, name, address):
        """With those of its assets that this browser has not got."""
        page = self.send("GET", address, name).text
        for asset in re.findall(r'(?:href|src)="(/assets/[^"]+)"', page):
            self.fetch(asset)
        if "<math" in page:
            self.fetch("/assets/maths.woff2")
        return page

    def fetch(self, asset):
        if asset not in self.cached:
            self.cached.add(asset)
            self.send("GET", asset, "asset")

    def post(self, name, address, fields=(), by_script=True):
        data, headers = (
            {"csrf_token": self.seal, **dict(fields)},
            {"X-Script": "1"} if by_script else {},
        )
        return self.send("POST", address, name, data=data, headers=headers, allow_redirects=False)

    def sign_in(self, link):
        self.cached = set()
        self.seal = seating.seal(self.open("sign in", link))
        self.post("sign in", link, by_script=False)
        self.seal = seating.seal(self.open("course", "/"))

    @task
    def visit(self):
        try:
            self.act()
        except Exception as error:  # or locust would begin their visit again
            note("gave up", 0, error)
        ended.append(self)
        if len(ended) == len(plan["students"]) + 1:
            gevent.spawn(self.environment.runner.quit)
        raise StopUser


class Student(Browser):
    def act(self):
        place, work = places.pop(), f"{plan['address']}/work"
        own, rng = plan["students"][place], random.Random(place)
        wait_until(plan["start"] + rng.uniform(0, plan["arriving"]))
        self.sign_in(own["link"])
        self.open("before", work)
        self.post("start", f"{work}/start")
        page = self.open("exam", work)
        if not (left := re.search(r'data-seconds="([^"]+)"', page)):
            raise TimeoutError("the exam closed before they were let in")
        deadline = time.time() + float(left[1])
        boxes, held = seating.boxes(page), re.findall(r'name="saved-(\w+)" value="([^"]*)"', page)
        saved, at = {part: unescape(text) for part, text in held}, time.time()
        for part, text in cycle(own["answers"]):
            if text == saved[part]:  # which would be less work for the server
                continue
            if (at := max(at + plan["every"], time.time())) > deadline:
                break
            wait_until(at)
            self.post("answer", boxes[part], {part: text, "at": time.time()})
            saved[part] = text
            seen["acknowledged"][place].append((part, text))
        wait_until(deadline + rng.uniform(0, TICK if plan["together"] else SPREAD))
        fields = saved | {f"saved-{part}": text for part, text in saved.items()}
        self.post("hand in", seating.hand_in_address(page), fields)
        if "Time is up" in self.open("after", work):
            seen["finished"] += 1


class Instructor(Browser):
    fixed_count = 1

    def act(self):
        wait_until(plan["start"])
        self.sign_in(plan["teacher"])
        while time.time() < plan["start"] + plan["seconds"] + 30:
            self.open("overview", f"{plan['address']}/")
            gevent.sleep(WATCHING)
