"""The model-written answers beside this file, each with the verdict that it should get."""

import json
from pathlib import Path

CASES = [
    json.loads(line)
    for path in sorted(Path(__file__).parent.glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").split("\n")
    if line
]
