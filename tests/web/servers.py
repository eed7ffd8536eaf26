"""`mlexam serve`, or another app, in a process of its own."""

import re
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def serving(port=0, app=("serve",)):
    """Yield the process and its address, and kill it afterwards."""
    command = [sys.executable, "-m", "mlexam", *app, "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, re.search(r"http://\S+(?=/)", process.stdout.readline())[0]
        finally:
            process.kill()
