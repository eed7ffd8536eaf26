"""What each family draws from 20 seeds: its text, figures, keys, slips, hints and working.

A family that is changed on purpose needs its earlier wording here, or else its entry removed.
"""

import hashlib
import json
from pathlib import Path

import pytest

from mlexam.families import drawing, registry
from mlexam.records import stored

HASHES = json.loads((Path(__file__).parent / "0.2.0/draws.json").read_bytes())
REWORDED = {"knn-boundary": ("and unshaded where", "and white where")}


@pytest.mark.parametrize("family_id", HASHES)
def test_a_family_draws_what_it_drew(family_id):
    problems = [drawing.sample(registry.load(family_id), seed).problem for seed in range(20)]
    text = json.dumps([json.loads(stored.as_json(one)) for one in problems], sort_keys=True)
    if family_id in REWORDED:
        text = text.replace(*REWORDED[family_id])
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == HASHES[family_id]
