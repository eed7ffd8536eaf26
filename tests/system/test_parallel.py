"""Worker processes, from a parent that has none of the threads of a test run."""

import subprocess
import sys

import pytest

SCRIPT = """
import os, sys, threading
from mlexam.system import parallel

os.cpu_count = lambda: 2
is_fork = False


def process(_):
    return os.getpid()


def job(_):
    return is_fork, set(parallel.each(process, range(20), "")) == {os.getpid()}


if __name__ == "__main__":
    is_fork = True
    if sys.argv[1] == "thread":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    with parallel.as_command(), parallel.sharing_workers():
        print(set(parallel.each(job, range(20), "")))
"""


@pytest.mark.parametrize(("other", "forks"), [("none", sys.platform == "linux"), ("thread", False)])
def test_workers_are_forks_only_of_one_thread_and_start_none_of_their_own(tmp_path, other, forks):
    (script := tmp_path / "parent.py").write_text(SCRIPT, encoding="utf-8")
    said = subprocess.check_output([sys.executable, script, other], text=True, timeout=60)
    assert said.strip() == str({(forks, True)})
