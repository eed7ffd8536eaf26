"""Seeded answers for holding the self-check script against the grader.

For a long run: python -m tests.writers.typed_answers COUNT [SEED]
"""

import json
import random
import sys
from collections import Counter
from decimal import Context
from fractions import Fraction

from mlexam import answers
from mlexam.grader.targets import stored_target
from mlexam.records.exam import Form, SlipValue
from mlexam.writers.self_check import self_check_html, target
from tests import samples
from tests.answers.cases import CASES
from tests.browser import launched

PIECES = [
    *"0123456789012345 ,,;;..--++**//^^%()()[][]{}   \n\teEx=≈√π−×·²⁻'AaBC",
    *[
        "sqrt",
        "ln",
        "log",
        "log2",
        "exp",
        "abs",
        "pi",
        "10^",
        "**",
        "^T",
        ", ",
        " - ",
        " / ",
        "000",
    ],
]
OPTIONS = [tuple("ABCDE"), ("1", "2", "10"), ("AB", "AC", "BC"), ("x1", "x2"), ("+1", "-1", "no")]


def part_for(kind, key, options=(), slips=(), also=(), entries=()):
    values = tuple(SlipValue(f"s{i % 2}", "Advice.", value, "") for i, value in enumerate(slips))
    form = Form(kind, options=tuple(options or ()), entries=entries)
    return samples.part(form, expected=key, slips=values, also=tuple(also))


def by_grader(part, typed):
    """The grader's marking of one part alone, in the script's terms."""
    found = {"verdict": "blank", "share": 0, "readAs": "", "message": "", "slip": None}
    form, stored = part.form, stored_target(part)
    try:
        reading = answers.read(form.kind, typed, form.options, form.entries, stored.right[0].shape)
    except answers.Blank:
        return found
    except answers.Unreadable:
        return {"verdict": "unreadable"}
    nearest = stored.compare(reading)
    found |= {"share": round(float(nearest.share), 9), "readAs": reading.text}
    if nearest.accepted:
        return found | {"verdict": "correct"}
    if len(slips := stored.slips_of(reading)) == 1:
        return found | {"verdict": "wrong", "slip": slips.pop().id}
    return found | {"verdict": "wrong", "message": nearest.message}


def by_script(page, pairs):
    script = "json => JSON.stringify(JSON.parse(json).map(pair => judge(...pair)))"
    data = json.dumps([[typed, target(part)] for part, typed in pairs])
    results = json.loads(page.evaluate(script, data))
    for (part, _), result in zip(pairs, results, strict=True):
        result["share"] = round(result["share"], 9)
        if result["slip"] is not None:
            result["slip"] = part.slips[result["slip"]].id
    return results


def disagreements(pairs, results):
    return [
        (part.form.kind, part.key, typed, result, expected)
        for (part, typed), result in zip(pairs, results, strict=True)
        if result["verdict"] != "declined" and result != (expected := by_grader(part, typed))
    ]


def literal(rng):
    n, m = rng.randint(0, 12), rng.randint(1, 999)
    forms = [n, n, n, m, f"{n}.{m}", f"0.0{m}", f"{m}e{n - 8}", f"{m}%", f"{n}.0", f"{n}/{m}"]
    return str(rng.choice([*forms, f"{n} 1/{n + 2}", f"{n}.{m}*10^{n - 6}", "e", "pi"]))


def formula(rng, depth=2):
    if depth == 0 or rng.random() < 0.35:
        return rng.choice(["", "", "", "-"]) + literal(rng)
    a, b = formula(rng, depth - 1), formula(rng, depth - 1)
    name = rng.choice(["sqrt", "√", "exp", "ln", "log", "log2", "log10", "abs", "e^", "-"])
    sign = rng.choice(["+", "-", "*", "/", " + ", " - ", " / ", " * ", "^", " -", ""])
    return rng.choice([f"{a}{sign}{b}", f"({a}){sign}({b})", f"{name}({a})", f"{name} {a}"])


def value_of(text):
    try:
        return answers.read("number", text).numbers[0]
    except answers.Unreadable:
        return None


def number_key(rng):
    if rng.random() < 0.6:
        return f"{rng.randint(-30, 130)}/{rng.choice([1, 1, 1, 2, 3, 7, 8, 40, 1000])}"
    while value_of(text := formula(rng)) is None:
        pass
    return answers.read("number", text).text


def decimal(value, figures):
    return Context(prec=figures).divide(value.numerator, value.denominator)


def near(rng, key):
    """The key itself, or a value on, just inside or just outside one of the rule's edges."""
    edge = rng.choice([1, 1, 1, Fraction(101, 100), Fraction(99, 100), -1, 100])
    nudge = rng.choice([0, 0, 1, -1]) * Fraction(1, 10 ** rng.choice([2, 3, 9, 17, 29, 31, 45]))
    value = value_of(key) * edge * (1 + nudge)
    figures = rng.choice([1, 2, 2, 3, 4, 20, 40, 50])
    rounded = decimal(value, figures)
    return rng.choice(
        [
            *[key, f"{rounded:f}"[:60], f"{rounded:f}"[:60], str(rounded), str(value)[:80]],
            f"{decimal(value * 100, figures)}%",
            f"{rounded:e}".replace("e", rng.choice(["*10^", "x10^", " × 10^"])),
            str(rounded.next_toward(rng.choice([0, 10**9]), Context(prec=figures)))[:60],
            f"{rng.choice(['1.01', '0.99', '1.0', 'sqrt(1)', 'ln(e)'])}*({key})",
            f"{key}+10^-{rng.choice([9, 28, 33, 54, 70])}",
        ]
    )


def laid_out(rng, rows):
    comma = rng.choice([", ", ", ", ",", " ", " ", "  "])
    lines = [comma.join(row) for row in rows]
    if rng.random() < 0.3:
        lines = [rng.choice(["[%s]", "[%s]", "(%s)"]) % line for line in lines]
    body = rng.choice(["; ", ";", "\n", ";\n", ", " if lines[0][:1] in "[(" else "; "]).join(lines)
    before = rng.choice([*[""] * 9, "w = ", "y = ", "1/2 ", "(1/√2)*", "2", "1.0"])
    after = rng.choice([*[""] * 9, "^T", "'"])
    return before + rng.choice(["[%s]", "[%s]", "(%s)", "%s"]) % body + after


def scalar_case(rng):
    keys = [number_key(rng) for _ in range(4)]
    part = part_for(rng.choice(["number", "number", "integer"]), keys[0], slips=keys[1:])
    typed = near(rng, rng.choice([keys[0], *keys]))
    chain = f"{near(rng, keys[0])} {rng.choice('=≈')} {typed}"
    others = [formula(rng, 3), f"p = {typed}", chain, typed.replace(".", ",")]
    return part, rng.choice([typed, typed, typed, *others])


def array_case(rng):
    kind = rng.choice(["vector", "matrix", "direction"])
    height, width = rng.randint(1, 3) if kind == "matrix" else 1, rng.randint(2, 3)
    grids = [[[number_key(rng) for _ in range(width)] for _ in range(height)] for _ in range(2)]
    key, other = (f"[{'; '.join(map(', '.join, grid))}]" for grid in grids)
    entries = rng.choice([(), ("slope", "intercept"), ("$w_1$", "$w_2$", "$b$")]) * (
        kind != "matrix"
    )
    part = part_for(kind, key, entries=entries, **{rng.choice(["slips", "also"]): [other]})
    factor = rng.choice(["", "", "-3*", "1/7*", "sqrt(2)*"][: 5 if kind == "direction" else 3])
    spell = rng.choice([near, near, lambda _, k: str(decimal(value_of(k), rng.choice([2, 3])))])
    rows = [
        [spell(rng, f"{factor}({k})" if factor else k) for k in row] for row in rng.choice(grids)
    ]
    return part, laid_out(rng, list(zip(*rows, strict=True)) if rng.random() < 0.25 else rows)


def worded_case(rng):
    kind = rng.choice(["set", "set", "multi", "choice", "label", "labels"])
    options = rng.choice([*OPTIONS, ()] if kind == "set" else OPTIONS)

    def some():
        count = {"choice": 1, "label": 1, "labels": 3}.get(kind, rng.randint(1, 3))
        return rng.choices(options or ["-2", "0", "3", "12"], k=count)

    part = part_for(kind, ", ".join(some()), options, [", ".join(some())])
    typed = rng.choice([", ", ", ", ",", " ", ""]).join(some())
    typed = rng.choice(["%s", "%s", "{%s}", "(%s)", "[%s]"]) % typed
    return part, rng.choice([typed, typed.lower()])


def given_case(rng):
    case = rng.choice(CASES)
    return part_for(case["kind"], case["key"], case.get("options")), case["typed"]


def mutated(rng, text):
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2, 3])):
        place = rng.randint(0, len(text))
        text = text[:place] + rng.choice([*PIECES, *[""] * 20]) + text[place + rng.randint(0, 1) :]
    return text


def fuzzed(count, seed):
    rng = random.Random(seed)
    makers = [scalar_case, scalar_case, array_case, array_case, worded_case, given_case]
    cases = (rng.choice(makers)(rng) for _ in range(count))
    return [(part, mutated(rng, typed)) for part, typed in cases]


def main(count, seed=0):
    verdicts = Counter()
    with launched() as chromium:
        page = chromium.new_page()
        page.set_content(self_check_html(samples.EXAM))
        for batch in range(0, count, 2000):
            pairs = fuzzed(min(2000, count - batch), f"{seed}:{batch}")
            results = by_script(page, pairs)
            verdicts.update(result["verdict"] for result in results)
            for found in disagreements(pairs, results):
                verdicts["disagreements"] += 1
                print(found, flush=True)
    print(dict(verdicts))
    return verdicts["disagreements"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
