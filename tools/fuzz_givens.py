"""Pins changed givens to every family: python tools/fuzz_givens.py [TRIES] [FAMILY]...

Each must be refused with a reason, or give a problem that renders and passes `check`'s trials.
"""

import sys
import time
import tomllib
from collections import Counter
from copy import deepcopy

from mlexam.authoring import Rng
from mlexam.checker import rendering
from mlexam.checker.students import Sitting
from mlexam.checker.trials import TRIALS
from mlexam.exam import typesetting
from mlexam.families import drawing, pinning, registry
from mlexam.families.givens_toml import IllPosed, as_toml, values_in

SLOW = 3  # seconds of CPU
NUMBERS = (0, 0, 1, 1, -1, 2, 3, 7, 25, 100, -40, 999_983, 0.5, 1.5, 0.001, "1/3")
TEXTS = ("", "A", "a, b", "1", "$", "{", "x^9^9^9", "yes", "-", "x", "e^y")


def table_of(family, given):
    return tomllib.loads(as_toml(family, given))["problems"][0]["given"]


def changed(rng, table, donor):
    """The table with one change: to a value, to a list, or to every list of one length."""
    table = deepcopy(table)
    places = [(place, value) for place, value in values_in(table) if place]
    field = rng.choice(list(table))
    (*path, last), value = rng.choice([found for found in places if found[0][0] == field])
    parent = table
    for step in path:
        parent = parent[step]
    if rng.chance(15) and field in donor:
        table[field] = donor[field]
    elif isinstance(value, list) and value:
        alike = [v for _, v in places if isinstance(v, list) and len(v) == len(value)]
        way, i = rng.integer(0, 4), rng.integer(0, len(value) - 1)
        for items in alike if rng.chance(60) else [value]:
            one = items[i : i + 1]
            ways = (items[:-1], items + one, items[::-1], one * len(items), items * 2)
            items[:] = map(deepcopy, ways[way])
    elif isinstance(value, bool):
        parent[last] = not value
    elif isinstance(value, int | float):
        near = [value + 1, value - 1, value + 2, -value, value * 10]
        parent[last] = rng.choice(near if rng.chance(60) else NUMBERS)
    elif isinstance(value, str):
        parent[last] = rng.choice(TEXTS)
    return table


def mutants(family, tries):
    tables = [table_of(family, drawing.sample(family, seed).given) for seed in range(10)]
    for seed in range(tries):
        rng = Rng("fuzz", family.id, seed)
        table = rng.choice(tables)
        for _ in range(rng.integer(1, 3)):
            table = changed(rng, table, rng.choice(tables))
        if table not in tables:
            yield table


def outcome(family, table):
    try:
        draw = pinning.pin(family, table)
    except IllPosed as error:
        return f"no reason: {error.cause}" if "failed with these" in error.cause else "refused"
    if typesetting.fault_in(*typesetting.of_problem(draw.problem)):
        return "refused"
    sitting = Sitting(family, draw)
    faults = [fault for trial in TRIALS for _, fault in trial(sitting)]
    return next(iter([*faults, *rendering.faults([draw.problem])]), "posed")


def main(tries="100", *names):
    counts = Counter()
    for family in map(registry.load, names or registry.ids()):
        for table in mutants(family, int(tries)):
            start = time.process_time()
            try:
                result = outcome(family, table)
            except Exception as error:
                result = repr(error)
            result = "slow" if time.process_time() - start > SLOW else result
            counts[result if result in ("posed", "refused") else "faulty"] += 1
            if result not in ("posed", "refused"):
                print(f"{family.id}: {result}\n    {table}", flush=True)
    print(dict(counts))
    return bool(counts["faulty"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
