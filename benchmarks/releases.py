"""The two releases that are compared: this checkout, and 0.2.0 from its history."""

import compileall
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import click

CHECKOUT = Path(__file__).resolve().parent.parent
BASELINE, BASELINE_COMMIT = "0.2.0", "4a121f6"


def baseline(folder: Path) -> Path:
    """Its source, unpacked within the folder."""
    archive, tree = folder / "baseline.zip", folder / "baseline"
    if subprocess.call(["git", "-C", CHECKOUT, "archive", "-o", archive, BASELINE_COMMIT]):
        raise click.ClickException(
            f"{BASELINE} is taken from git, so use a clone with its history."
        )
    with zipfile.ZipFile(archive) as zipped:
        zipped.extractall(tree)
    return tree


def compile_bytecode(tree: Path) -> None:
    """As pip does on installing. Otherwise a clone might be compiled again by every command."""
    compileall.compile_dir(tree / "mlexam", quiet=1)


def installed_megabytes(tree: Path) -> float:
    """The files in site-packages, after `pip install .` into a new environment."""
    with TemporaryDirectory() as folder:
        paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
        subprocess.check_call([sys.executable, "-I", "-m", "venv", folder])
        # Isolated, or pip would count whatever is on PYTHONPATH as installed.
        pip = [Path(paths["scripts"], "python"), "-I", "-m", "pip", "install", "-qq", tree]
        subprocess.check_call(pip)
        found = Path(paths["purelib"]).rglob("*")
        return sum(path.stat().st_size for path in found if path.is_file()) / 1e6
