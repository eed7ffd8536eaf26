"""Time reading and comparing one answer, over the test cases.

    python benchmarks/answers.py

Times are CPU time, so other work on the machine hardly changes them. Keys are read once, as they
are when a class is marked; whatever is cached about typed answers is cleared each time.
"""

import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from mlexam.answers import bare, chains, check_answer, tokens, values

CASES = Path(__file__).parent.parent / "tests" / "answers"
REPEATS = 10
CACHES = (bare.number, chains._bare_number, tokens._token, values._literal)


def milliseconds(case: dict[str, Any]) -> float:
    arguments = case["kind"], case["key"], case["typed"], case.get("options")
    check_answer(*arguments)
    start = time.process_time()
    for _ in range(REPEATS):
        for cached in CACHES:
            cached.cache_clear()
        check_answer(*arguments)
    return (time.process_time() - start) * 1000 / REPEATS


def main() -> None:
    times = defaultdict(list)
    for path in sorted(CASES.glob("*.jsonl")):
        for case in map(json.loads, path.read_bytes().splitlines()):
            times[case["kind"]].append(milliseconds(case))
    times["all"] = [each for kind in times.values() for each in kind]
    print(f"{'kind':<12}{'answers':>8}{'median ms':>11}{'95th ms':>9}")
    for kind, each in times.items():
        print(f"{kind:<12}{len(each):>8}{median(each):>11.3f}{quantiles(each, n=20)[-1]:>9.3f}")


if __name__ == "__main__":
    main()
