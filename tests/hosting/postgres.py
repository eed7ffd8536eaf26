"""A real PostgreSQL of the tests' own, on the loopback address."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest


def program(name):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    return found or pytest.skip("PostgreSQL is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Cluster:
    def __init__(self, folder, is_durable):
        self.folder, self.port, self.process = folder, free_port(), None
        self._numbers, self._is_durable = count(), is_durable
        # PostgreSQL will not run as root.
        self._as = {"user": "nobody", "cwd": folder} if os.geteuid() == 0 else {}
        if self._as:
            shutil.chown(folder, "nobody")
        command = [program("initdb"), "-U", "mlexam", "-A", "trust", "-E", "UTF8", "-N", folder]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._as)

    def url(self):
        return f"postgresql://mlexam@127.0.0.1:{self.port}/postgres"

    def start(self):
        command = [program("postgres"), "-D", self.folder, "-p", str(self.port), "-k", ""]
        command += ["-h", "127.0.0.1"] + ["-F"] * (not self._is_durable)
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._as)
        for _ in range(600):
            try:
                return psycopg.connect(self.url()).close()
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise TimeoutError("PostgreSQL did not start")

    def crash(self):
        """Every process ends at once, with no checkpoint, so the next start has to recover."""
        self.process.send_signal(3)
        self.process.wait()

    def new_database(self):
        """A schema of its own, which takes far less time to make than a database."""
        name = f"host_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self.url()}?options=-csearch_path%3D{name}"


@contextmanager
def running(is_durable=False, in_memory=True):
    memory = "/dev/shm" if in_memory and Path("/dev/shm").is_dir() else None  # it has many files
    with tempfile.TemporaryDirectory(prefix="mlexam-postgres-", dir=memory) as folder:
        cluster = Cluster(folder, is_durable)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()
