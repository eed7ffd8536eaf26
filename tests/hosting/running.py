"""`mlexam host` in processes of its own."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress


@contextmanager
def hosting(folder, *options, program=(sys.executable, "-m", "mlexam"), **more):
    """Yield the process and the address that it prints first, and kill all of it afterwards."""
    command = [*program, "host", str(folder), *options]
    command += [] if "--port" in options else ["--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, process_group=0, **more
    ) as process:
        try:
            printed = "" if "worker" in options else process.stdout.readline()
            yield process, printed and re.search(r"http://\S+", printed)[0]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
