"""The model-written answers beside this file, each with the verdict that it should get."""

import json
from pathlib import Path


def _cases(folder):
    return [
        json.loads(line)
        for path in sorted(folder.glob("*.jsonl"))
        for line in path.read_text(encoding="utf-8").split("\n")
        if line
    ]


CASES = _cases(Path(__file__).parent)
ON_SHEETS = _cases(Path(__file__).parent / "sheets")  # these also have what their sheet prints
