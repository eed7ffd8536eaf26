"""Measures practice: how soon a part is marked, and how well rounds find the weak topics.

python -m benchmarks.practice [marking | scheduling]
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter
from statistics import median, quantiles
from urllib.parse import urlencode
from urllib.request import urlopen

from mlexam.families import registry
from mlexam.practice.history import open_history
from mlexam.records.exam import part_id
from tests.practice.students import longest_wait, simulate
from tests.web.servers import serving

PASSES = 3
STUDENTS, ROUNDS = 40, 20


def typed(part, rng):
    """Right, a slip or another wrong number, so that most later parts need follow-through."""
    wrong = [slip.value for slip in part.slips] + ["0.4321"] * (part.form.kind == "number")
    return rng.choice([part.expected, *wrong])


def marking():
    """From sending a part of every family to having the whole next page, over HTTP."""
    rng, times = random.Random(1), []
    with tempfile.TemporaryDirectory() as home:
        os.environ["MLEXAM_HOME"] = home
        with serving() as (_, address), open_history() as history:
            for number, family in enumerate(list(registry.select()) * PASSES, 1):
                form = {"token": number, "family": family.id, "minutes": 20}
                urlopen(f"{address}/rounds", urlencode(form).encode()).read()
                for index, part in enumerate(history.attempt(history.round(number), 1).task.parts):
                    body = urlencode({part_id(1, index): typed(part, rng)}).encode()
                    start = time.perf_counter()
                    page = urlopen(f"{address}/rounds/{number}/1/{index}", body).read()
                    times.append(1000 * (time.perf_counter() - start))
                    marked = history.attempt(history.round(number), 1).answers
                    assert index in marked and marked[index].read_as, (family.id, body)
                    assert page.count(b'class="verdict"') == index + 1, (family.id, body)
    print(
        f"marking {len(times)} parts: median {median(times):.0f} ms, 95th percentile "
        f"{quantiles(times, n=20)[-1]:.0f} ms (target 100), slowest {max(times):.0f} ms"
    )


def scheduling():
    for course in ("applied", "foundations"):
        hits, asked, waits = Counter(), Counter(), []
        for student in range(STUDENTS):
            topics, weak, played = simulate(course, student, ROUNDS)
            waits.append(longest_wait(topics, played))
            for number, round in enumerate(played, 1):
                hits[number] += sum(topic in weak for topic in round)
                asked[number] += len(round)
        uniform = 3 / len(topics)
        print(f"{course}: uniform share {uniform:.0%}; longest wait {max(waits)} problems")
        for n in (1, 2, 3, 5, 10, ROUNDS):
            share = hits[n] / asked[n]
            print(
                f"  round {n:2}: {asked[n] / STUDENTS:4.1f} problems, "
                f"{share:.0%} weak, {share / uniform:.2f} times uniform"
            )


if __name__ == "__main__":
    for measure in (marking, scheduling):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
