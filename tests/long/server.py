"""Follows the server page word for word, on a new Debian in a container. `make sweep` runs this.

The container is online only to install the last commit. It boots with a network of its own.
"""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.long.installs import ROOT, shell
from tests.test_docs import blocks

PAGE = ROOT / "docs/server.md"
INSTALL, MAKE_DATABASE, _ = blocks(PAGE, "text")
(UNIT,), (NGINX,) = blocks(PAGE, "ini"), blocks(PAGE, "nginx")
PACKAGES = "systemd-sysv,dbus,sudo,python3-venv,postgresql,nginx,curl,ca-certificates"
NSPAWN = ["systemd-nspawn", "--quiet", "--register=no", "--keep-unit", "--link-journal=no"]
HOST = "ml.example.edu"
FOLDER = "/var/lib/mlexam/class"
CERTIFY = f"""
mkdir /etc/ssl/mlexam && cd /etc/ssl/mlexam
openssl req -x509 -nodes -subj /CN={HOST} -newkey rsa:2048 -keyout key.pem -out fullchain.pem
"""
CURL = (
    "curl -sSfL --cacert /etc/ssl/mlexam/fullchain.pem -b /jar -c /jar"
    f" --resolve {HOST}:80:127.0.0.1 --resolve {HOST}:443:127.0.0.1"
)
AWAIT = f"{CURL} --retry 60 --retry-delay 1 --retry-all-errors"

pytestmark = pytest.mark.skipif(
    not (shutil.which("debootstrap") and shutil.which("systemd-nspawn") and os.geteuid() == 0),
    reason="a container needs root, debootstrap and systemd-nspawn",
)


def quoted(start):
    """What the page gives in a sentence, and not in a block."""
    return re.search(rf"`({start}[^`]*)`", PAGE.read_text("utf-8"))[1]


def host(options):
    return f"{quoted('sudo -u')} /opt/mlexam/bin/mlexam host {FOLDER} {options}"


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    root = tmp_path_factory.mktemp("debian")
    root.chmod(0o755)
    shell("debootstrap", "--variant=minbase", f"--include={PACKAGES}", "bookworm", root)
    shell("git", "clone", ROOT, root / "clone")
    index = [f"--setenv={name}" for name in os.environ if name.startswith("PIP_")]
    online = [*NSPAWN, "--pipe", "-D", root, "--chdir=/clone", "--bind-ro=/etc/ssl/certs", *index]
    shell(*online, "sh", "-ec", INSTALL + CERTIFY)
    yield root
    shutil.rmtree(root)


@pytest.fixture
def as_root(debian):
    """Runs a script in a booted copy of that system."""
    command = [*NSPAWN, "--boot", "--ephemeral", "--private-network", "-D", debian]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as nspawn:
        try:
            inside = ["nsenter", "--all", "--target", init_of(nspawn)]
            inside += ["env", "-i", "PATH=/usr/sbin:/usr/bin"]
            shell(*inside, "systemctl", "is-system-running", "--wait")
            yield lambda script, *arguments: shell(*inside, "sh", "-ec", script, "sh", *arguments)
        finally:
            nspawn.terminate()


def init_of(nspawn):
    """The container's first process, once it takes commands."""
    children = Path(f"/proc/{nspawn.pid}/task/{nspawn.pid}/children")
    while nspawn.poll() is None:
        for child in children.read_text().split():
            process = Path("/proc", child)
            has_bus = (process / "root/run/dbus/system_bus_socket").exists()
            if has_bus and (process / "comm").read_text() == "systemd\n":
                return child
        time.sleep(1)
    pytest.fail("the container did not boot")


def serve_and_sign_in(as_root):
    for path, text in ((quoted("/etc/systemd"), UNIT), (quoted("/etc/nginx"), NGINX)):
        as_root('printf %s "$2" > "$1"', path, text)
    as_root(quoted("systemctl enable"))
    as_root(quoted("systemctl reload"))
    assert as_root(f"{AWAIT} http://{HOST}/healthz").startswith("ok")

    link = re.search(rf"https://{HOST}/join/\S+", as_root(host("--link Ada")))[0]
    seal = re.search(r'name="csrf_token" value="([^"]+)"', as_root(f"{CURL} {link}"))[1]
    assert "Sign out" in as_root(f"{CURL} --referer {link} --data csrf_token={seal} {link}")

    logs = as_root(f"{quoted('journalctl')}; cat /var/log/nginx/*.log")
    assert "POST entrance.join" in logs
    assert "POST /join/-" in logs
    assert not re.search(r"/join/(?!- )", logs)


def test_the_service_makes_a_class_and_serves_it_behind_nginx(as_root):
    serve_and_sign_in(as_root)
    assert "host.sqlite" in as_root(f"ls {FOLDER}")


def test_a_class_that_was_first_run_by_hand_is_served_from_postgresql(as_root):
    as_root(MAKE_DATABASE)
    first_run = host(quoted("--database postgresql"))
    stopped = "kill $!; wait $!"
    assert "/join/" in as_root(f"{first_run} & {AWAIT} 127.0.0.1:8644/healthz; {stopped}")
    serve_and_sign_in(as_root)
    assert "Ada" in as_root("sudo -u mlexam pg_dump mlexam")
