"""Judges the readable answers to one problem: against the key, their own values, then the slips."""

from collections.abc import Mapping
from fractions import Fraction
from math import floor

from msgspec import Struct
from msgspec.structs import replace

from mlexam import answers
from mlexam.answers import Reading
from mlexam.grader import signs
from mlexam.grader.carrying import Carry, OwnValues, Route
from mlexam.grader.choosing import is_single_choice
from mlexam.grader.follow_through import FollowThrough, Trust
from mlexam.grader.targets import Named
from mlexam.records.exam import Credit, Part, Problem
from mlexam.records.marks import Doubt, Verdict

METHOD_SHARE = Fraction(2, 3)


class Judgement(Struct, frozen=True):
    """`share` is the fraction of the part's points earned.

    `message` is help with the answer, which a slip's advice replaces. `reason` explains the mark.
    """

    verdict: Verdict
    share: Fraction = Fraction(0)
    message: str = ""
    slip: Named | None = None
    reason: str = ""
    doubts: tuple[Doubt, ...] = ()


def judge(
    problem: Problem,
    typed: Mapping[str, Reading],
    credit: Credit,
    follow_through: FollowThrough,
    carry: Carry,
) -> dict[str, Judgement]:
    """A judgement for each of the readable answers, by part name. `problem` is as posed."""
    own = OwnValues(
        problem, typed, follow_through, credit.rules, "any" if credit.rules == 1 else carry
    )
    parts = [part for part in problem.parts if part.name in typed]
    found = [*map(Attempt(own, credit).judge, parts)]
    if own.evidence.vouched and any("not-carried" in one.doubts for one in found):
        own.evidence = signs.Evidence(own.evidence.vouched)  # a later part spoke for them
        found = [*map(Attempt(own, credit).judge, parts)]
    return {
        part.name: replace(one, share=-credit.penalty)
        if one.verdict == "wrong" and is_single_choice(part)
        else one
        for part, one in zip(parts, found, strict=True)
    }


def method_share(points: Fraction) -> Fraction:
    """Two thirds, down to a half point, of a part that is worth more than one point.

    >>> [str(method_share(Fraction(points)) * points) for points in (1, 2, 3, 4)]
    ['0', '1', '2', '5/2']
    """
    return Fraction(floor(2 * METHOD_SHARE * points), 2) / points if points > 1 else Fraction(0)


class Attempt:
    """Judges a problem's parts in order. `charged` has each slip so far, and where it was made."""

    def __init__(self, own: OwnValues, credit: Credit) -> None:
        self._own = own
        self._credit = credit
        self._charged: dict[str, str] = {}

    def judge(self, part: Part) -> Judgement:
        own = self._own
        if own.against_key[part.name].accepted:
            own.evidence.has_worked |= _is_typed(part)
            return Judgement("correct", Fraction(1))
        doubts: tuple[Doubt, ...] = ("no-follow-through",) if own.is_unfollowed(part) else ()
        best, routes = self._against_key(part), []
        for route in own.routes(part):
            routes.append(route)
            followed = self._along(part, route)
            if not route.bar and followed.verdict in ("correct", "carried"):
                if followed.verdict == "carried" and _is_typed(part):
                    own.evidence.guessed.clear()  # whatever they chose, they worked on from it
                return replace(followed, share=max(followed.share, best.share))
            if not route.bar and followed.share > best.share:
                best = followed
        with_slip = self._with_slip if self._credit.rules == 1 else self._with_credit
        best = with_slip(part, best, routes)
        return self._explained(part, replace(best, doubts=doubts), routes)

    def _against_key(self, part: Part) -> Judgement:
        if part.computed:
            return Judgement("wrong")
        found = self._own.against_key[part.name]
        return _partly(found.share if self._credit.partial else Fraction(0), found.message)

    def _along(self, part: Part, route: Route) -> Judgement:
        """What the answer would earn if this route were followed."""
        found = route.target.compare(self._own.typed[part.name])
        if route.trust is Trust.ROUNDING:
            rounded = Judgement("correct", Fraction(1), "This follows from your own rounding.")
            return rounded if found.accepted else Judgement("wrong")
        if found.accepted:
            message = "Right method, from your earlier answer."
            return Judgement("carried", self._credit.carried, message)
        if part.computed:
            return Judgement("wrong")
        share = found.share * self._credit.carried if self._credit.partial else Fraction(0)
        return _partly(share, f"Following on from your earlier answer: {found.message}")

    def _with_slip(self, part: Part, best: Judgement, routes: list[Route]) -> Judgement:
        """Version 1 only names the slip, and looks among the stored ones first."""
        answer, stored = self._own.typed[part.name], self._own.stored[part.name]
        targets = [stored, *(route.target for route in routes if route.bar != "guess")]
        slips = next(filter(None, (target.slips_of(answer) for target in targets)), set())
        return replace(best, slip=_only(slips))

    def _with_credit(self, part: Part, best: Judgement, routes: list[Route]) -> Judgement:
        """Name the slip, on the student's own values if it fits them, and give what it earns."""
        own, answer, credit = self._own, self._own.typed[part.name], self._credit
        # Some slips do only repeat an answer, but so does one number put in every box.
        bars = (None,) if own.evidence.unexplained else (None, "copied")
        targets = [route.target for route in routes if route.bar in bars]
        targets.append(own.stored[part.name])
        found = [(target, slips) for target in targets if (slips := target.slips_of(answer))]
        repeats = sorted(slip for _, slips in found for slip in slips if slip.id in self._charged)
        if repeats and own.carry != "none" and not _is_one_word(part):
            reason = f"This is the mistake of {self._charged[repeats[0].id]}, which costs once."
            return Judgement("carried", max(credit.carried, best.share), "", repeats[0], reason)

        if found:
            best = replace(best, slip=_only(found[0][1]))
            executed = [t for t, slips in found if all(slip.execution for slip in slips)]
            executed = executed if found[0][0] in executed else []
        elif part.computed:
            executed = []
            own.evidence.guessed.add(part.name)  # every option is near, so that is no sign of work
        else:
            executed = [t for t in targets if signs.is_scaled(answer, t.right[0])]
            is_new = not any(route.target.compare(answer).accepted for route in routes)
            own.evidence.add_wrong(part.name, answer, [t.right[0] for t in targets], is_new)
        if best.slip and not _is_one_word(part):
            self._charged[best.slip.id] = own.label(part.name)
        share = method_share(part.points) * (1 if targets[-1] in executed else credit.carried)
        if credit.method and executed and not part.computed and share > best.share:
            reason = "The method is right, which earns some of the marks."
            return replace(best, verdict="partial", share=share, reason=reason)
        return best

    def _explained(self, part: Part, best: Judgement, routes: list[Route]) -> Judgement:
        """Say why, where following the student's own values would have earned more, or might."""
        if best.verdict == "carried" or not self._credit.carried:
            return best
        for route in routes:
            if route.bar and self._along(part, route).share > best.share:
                if route.bar in ("unexplained", "barred"):
                    best = replace(best, doubts=("not-carried",))
                return replace(best, reason=self._own.why_not(part, route.bar))
        if routes and not (best.slip or best.reason):
            return replace(best, reason=self._own.why_refused(routes[-1]))
        return best


def _partly(share: Fraction, message: str) -> Judgement:
    return Judgement("partial" if share else "wrong", share, message)


def _only(slips: set[Named]) -> Named | None:
    return next(iter(slips)) if len(slips) == 1 else None


def _is_typed(part: Part) -> bool:
    return not (part.form.options or part.computed)


def _is_one_word(part: Part) -> bool:
    """The same wrong word in two such parts is two guesses, as often as one mistake."""
    return answers.KINDS[part.form.kind].input == "radio"
