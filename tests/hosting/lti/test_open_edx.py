"""Against a platform that someone else wrote."""

import json
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from mlexam.hosting import settings
from mlexam.hosting.host import open_host
from mlexam.hosting.platforms import Platform
from tests.hosting.lti.campus import fetch, posted
from tests.hosting.lti.fake import listening
from tests.hosting.site import Clock, Site


@pytest.fixture
def site(tmp_path):
    """Open edX goes by the real time."""
    settings.prepare(tmp_path / "host")
    clock, program = Clock(), Path(__file__).with_name("open_edx.py")
    with listening() as ours, open_host(tmp_path / "host", ours.port, clock) as host:
        command = [sys.executable, "-P", program, host.url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                url, client_id, passport = process.stdout.readline().split()
                paths = ("launch/", f"token/{passport}", f"public_keysets/{passport}")
                urls = (f"{url}/api/lti_consumer/v1/{path}" for path in paths)
                own = structs.replace(host.settings, lms=(Platform(url, *urls, (url,), client_id),))
                clock.now = time.time()
                made = Site(replace(host, settings=own))
                ours.app = made.app
                yield made
            finally:
                process.kill()


def test_launch_deep_linking_roster_and_marks(site):
    edx = site.host.settings.lms[0].issuer

    def launch(user, tab, kind="LtiResourceLinkRequest"):
        login = json.loads(fetch(f"{edx}/start/{user}/{kind}"))["login"]
        onward = tab.client.get(login.removeprefix(site.host.url)).location
        _, fields = posted(fetch(onward))
        return tab._show(tab.client.post("/lti/launch", data=fields), 200)

    ann, exam, teacher = site.join("ann"), site.assign("exam"), site.teacher
    launch("prof", teacher).press("Open in a new window").press("Link the course")
    site.work()
    listed = teacher.open("/courses/1/people").page.select("main a[href*='/people/']")
    assert sorted(one.text.split()[0] for one in listed) == ["Ann", "Bo", "Instructor", "Prof"]

    picker = launch("prof", site.tab(), "LtiDeepLinkingRequest")
    fetch(*posted(picker.press("Place it", {"assignment": "1"}).reply.text))
    tab = launch("ann", site.tab()).press("Open in a new window").press("Start the clock")
    tab.press("Hand in", {"1a": "7319", "action": "anyway"})
    assert site.score(exam, ann) == 2

    site.release(exam)
    site.work()
    assert json.loads(fetch(f"{edx}/marks")) == {"ann": 0.5}
    teacher.open(f"{exam}/decide/mark?student=ann&part=1b&score=1").press(
        "Save", {"comment": "So."}
    )
    site.work()
    assert json.loads(fetch(f"{edx}/marks")) == {"ann": 0.75}
