"""Measures the plan for an exam on simulated students: its coverage and its expected score.

python -m benchmarks.plan
"""

from statistics import fmean, median

from tests.practice.candidates import holds, simulate

STUDENTS = range(1000, 1200)  # the tests have other seeds


def main():
    results = {seed: simulate(seed) for seed in STUDENTS}
    promised = [result for result in results.values() if result.was_promised]
    warned = {seed: result for seed, result in results.items() if not result.was_promised}
    advised = [simulate(seed, result.enough) for seed, result in warned.items()]
    for name, group in (
        ("told that the minutes are enough", promised),
        ("told that they are not", [*warned.values()]),
        ("the same, with the minutes advised", advised),
    ):
        covered = sum(result.fewest_meetings >= 2 for result in group)
        print(f"{name}: {len(group)}, of whom {covered} met every family twice")
    for name, pairs in (
        ("after five days", [(r.halfway, r.score_halfway) for r in results.values() if r.halfway]),
        ("on the day", [(r.expected, r.score) for r in results.values() if r.expected]),
    ):
        ranges, scores = zip(*pairs, strict=True)
        # A range that knew nothing of the student would hold as often with the students shuffled.
        others = fmean(holds(one, score) for one in ranges for score in scores)
        print(
            f"{name}: {len(pairs)} had a range, and {fmean(map(holds, ranges, scores)):.0%} held; "
            f"median width {median(high - low for low, high in ranges):.0f} points; "
            f"another student's held {others:.0%}"
        )


if __name__ == "__main__":
    main()
