"""Random draws of a family, with their stored keys as plain Python and NumPy values."""

import os

import numpy as np

from mlexam import answers
from mlexam.families import drawing, registry
from tests.problems.decimals import in_floats, with_decimals

DRAWS = int(os.environ.get("MLEXAM_DRAWS", "30"))
DECIMAL_DRAWS = int(os.environ.get("MLEXAM_DECIMAL_DRAWS", "3"))


class Pinned(dict):
    """The keys of pinned givens, which need not be as well chosen as a draw's."""


def draws(family_id, count=DRAWS, **options):
    """Yield the givens and the keys, by part name, of seeded draws."""
    for seed in range(max(count, DRAWS)):
        draw = drawing.sample(registry.load(family_id), f"oracle {seed}", **options)
        yield draw.given, keys_of(draw.problem)


def also_decimal(family_id, count=DRAWS, **options):
    """Yield the same as `draws`, and then some with decimal data pinned in their place."""
    yield from draws(family_id, count, **options)
    for seed in range(DECIMAL_DRAWS):
        if draw := with_decimals(registry.load(family_id), seed, **options)[1]:
            yield in_floats(draw.given), Pinned(keys_of(draw.problem))


def pinned(family_id, given):
    """The keys for givens of our own choosing."""
    return keys_of(drawing.pin(registry.load(family_id), given).problem)


def keys_of(problem):
    return {part.name: value_of(part.form, part.key) for part in problem.parts}


def value_of(form, text):
    """A float, array, bool, label or choice's text, a list or set of texts, or a function."""
    reading = answers.read_key(form.kind, text, form.options)
    if form.kind == "expression":
        return lambda **variables: float(answers.evaluate(reading.tree, variables))
    if form.kind == "bool":
        return reading.names == ("true",)
    if form.options:
        texts = dict(zip(form.options, form.choices or form.options, strict=True))
        names = [texts[name] for name in reading.names]
        return {"set": set, "multi": set, "labels": list}.get(form.kind, min)(names)
    numbers = np.array(reading.numbers, dtype=float)
    if form.kind in ("number", "integer"):
        return numbers.item()
    return numbers.reshape(form.shape) if form.kind == "matrix" else numbers


def floats(values):
    """A solver's exact result as a NumPy array."""
    return np.array(values.tolist() if hasattr(values, "tolist") else values, dtype=float)
