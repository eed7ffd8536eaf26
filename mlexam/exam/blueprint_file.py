"""Reads a user's blueprint."""

from pathlib import Path

from mlexam import toml_files
from mlexam.exam.blueprint import FORMAT, Blueprint
from mlexam.exam.rules import faults

NAMES = ("course", "paper", "topic", "topics", "family", "families")


def load_blueprint(path: Path) -> Blueprint:
    return toml_files.load(path, Blueprint, format=FORMAT, faults=faults, names=NAMES)
