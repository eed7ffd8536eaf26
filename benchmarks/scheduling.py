"""How much of their practice simulated students get from their three weak topics.

python -m benchmarks.scheduling [STUDENTS]
"""

import sys
from collections import Counter

from tests.practice.students import longest_wait, simulate

ROUNDS = 20


def main(students):
    for course in ("applied", "foundations"):
        hits, asked, waits = Counter(), Counter(), []
        for student in range(students):
            topics, weak, played = simulate(course, student, ROUNDS)
            waits.append(longest_wait(topics, played))
            for number, round in enumerate(played, 1):
                hits[number] += sum(topic in weak for topic in round)
                asked[number] += len(round)
        uniform = 3 / len(topics)
        print(f"{course}: uniform share {uniform:.0%}; longest wait {max(waits)} problems")
        for n in (1, 2, 3, 4, 5, 10, ROUNDS):
            share = hits[n] / asked[n]
            print(
                f"  round {n:2}: {asked[n] / students:4.1f} problems, "
                f"{share:.0%} weak, {share / uniform:.2f} times uniform"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
