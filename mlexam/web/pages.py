"""Renders the app's templates."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from flask import url_for
from msgspec import structs

from mlexam.families import registry
from mlexam.practice import answering, blueprints, entry, progress, scopes
from mlexam.practice.records import REASONS, Answered, Attempt, Round, score, written
from mlexam.records.exam import Exam, Part
from mlexam.writers import arrange, wording
from mlexam.writers.html import ENV
from mlexam.writers.plain import plain


def page(name: str, **values: object) -> str:
    return render(f"app/{name}", values)


def render(path: str, values: Mapping[str, object]) -> str:
    """Each page has a new `token`, by which a form that is sent twice is known for one."""
    template = ENV.get_template(f"{path}.html.jinja")
    shown = {name: _view(value) for name, value in values.items()}
    return template.render(_HELPERS | {"token": secrets.token_hex(8), "now": time.time()} | shown)


def head(
    sheet: Exam | None, rules: Callable[[Exam], object] = blueprints.rules
) -> dict[str, object]:
    """What a sheet prints around its problems. The sheet itself has keys, so no page gets it."""
    if sheet is None:
        return {"paper": None, "sections": {}}
    paper = {
        "conditions": wording.conditions(sheet),
        "instructions": sheet.instructions,
        "rules": rules(sheet),
        "credit": sheet.credit,
        "calculator": sheet.calculator,
        "problems": len(sheet.problems),
        "formulas": sheet.formulas,
    }
    return {"paper": paper, "sections": arrange.sections(sheet)}


def _view(value: object) -> object:
    """A value less whatever would give away the key of a part that is still open."""
    if isinstance(value, list):
        return list(map(_view, value))
    if isinstance(value, Round):
        return replace(value, seed="")
    if not isinstance(value, Attempt):
        return value
    parts = list(value.task.problem.parts)
    for index, part in enumerate(parts):
        if value.is_open(index):
            first = value.answers.get(index)
            hint = part.hint if first or index in value.hinted else ""
            made = (slip for slip in part.slips if first and slip.id == first.slip)
            slips = tuple(structs.replace(slip, value="", shown="") for slip in made)
            parts[index] = structs.replace(part.as_asked(), hint=hint, slips=slips)
        elif value.awaits_explanation(index):
            parts[index] = structs.replace(part, work=())
    problem = structs.replace(value.task.problem, given={}, parts=tuple(parts))
    return replace(value, task=value.task._replace(problem=problem))


def _advice(part: Part, answer: Answered) -> str | None:
    """The markup of the advice that an answer was given, so that its maths can be typeset."""
    return next((s.advice for s in part.slips if plain(s.advice) == answer.message), None)


def _draft_address(attempt: Attempt, index: int) -> str:
    return url_for(
        "app.draft", round=attempt.round, position=attempt.position, index=index, of=attempt.started
    )


_HELPERS: dict[str, object] = {
    "draft_address": _draft_address,
    "scopes": scopes,
    "reasons": REASONS,
    "score": score,
    "written": written,
    "written_in": progress.written_in,
    "is_installed": registry.has,
    "local_time": progress.local_time,
    "advice": _advice,
    "preview": answering.preview,
    "asked_form": entry.asked_form,
    "cells": entry.cells,
    "takes_arithmetic": entry.takes_arithmetic,
}
