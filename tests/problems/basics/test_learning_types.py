from collections import Counter

from mlexam.problems.basics.learning_types import TASKS, TYPES, pool
from tests.draws import draws


def test_keys_are_the_answers_in_the_pool():
    answers = {case.text: case.answer for case in (*pool("scenario"), *pool("task"))}
    for given, keys in draws("learning-types"):
        assert list(keys.values()) == [answers[c.text] for c in (*given.scenarios, *given.tasks)]


def test_every_answer_is_equally_common():
    for cases, answers in (pool("scenario"), TYPES), (pool("task"), TASKS):
        tally = Counter(case.answer for case in cases)
        assert tally == dict.fromkeys(answers, len(cases) // len(answers))


def test_no_text_repeats_or_names_its_answer():
    cases = (*pool("scenario"), *pool("task"))
    assert len({case.text for case in cases}) == len(cases)
    for case in cases:
        assert case.answer[:7] not in case.text.lower()
