"""A simulated student, who plays rounds through the real scheduler, families and grader."""

import random
import time
from itertools import pairwise
from pathlib import Path

from mlexam.practice import answering, rounds, scopes
from mlexam.practice.history import open_history
from mlexam.practice.records import Scope

HOUR = 3600
WEAK, STRONG = 0.3, 0.9  # the chance of a right part
MINUTES = 20


class Clock:
    def __init__(self):
        self.time = float(int(time.time()))

    def __call__(self):
        self.time += 1
        return self.time


def wrong_answer(attempt, index, rng):
    """A slip's value, or None to give the part up."""
    slips = attempt.task.parts[index].slips
    return rng.choice(slips).value if slips else None


def play(history, scope, minutes, token, chance):
    """Play a whole round, and return its attempts. `chance(topic)` is that of a right part."""
    rng, round = random.Random(token), rounds.start(history, scope, minutes, token)
    position = 0
    while attempt := rounds.advance(history, round, position):
        position = attempt.position
        for index, part in enumerate(attempt.task.parts):
            is_right = rng.random() < chance(attempt.task.problem.topic)
            typed = part.expected if is_right else wrong_answer(attempt, index, rng)
            answering.submit(history, round, position, index, typed)
        history.now.time += 60 * attempt.task.minutes
    return history.attempts(round)


def simulate(course, student, count):
    """A student's weak topics, and the topics of each of their daily rounds."""
    topics = sorted({family.topic for family in scopes.pool(Scope(course))})
    weak = random.Random(student).sample(topics, 3)

    def chance(topic):
        return WEAK if topic in weak else STRONG

    played = []
    with open_history(Path(":memory:"), Clock()) as history:
        for number in range(count):
            attempts = play(history, Scope(course), MINUTES, f"{student} {number}", chance)
            played.append([attempt.task.problem.topic for attempt in attempts])
            history.now.time += 24 * HOUR
    return topics, weak, played


def longest_wait(topics, played):
    """The most problems that pass without some topic."""
    order = [topic for round in played for topic in round]
    places = ([-1, *(i for i, t in enumerate(order) if t == topic), len(order)] for topic in topics)
    return max(b - a - 1 for each in places for a, b in pairwise(each))
