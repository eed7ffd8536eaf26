"""Exams that a student sits on paper. Each has a folder, and review screens of its own."""

import re
from collections.abc import Iterable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, abort, current_app

from mlexam.api.generating import write_exam
from mlexam.exam.blueprint import Blueprint
from mlexam.exam.drawing import draw_exam
from mlexam.paper.folder import Folder
from mlexam.practice import blueprints
from mlexam.practice.history import History
from mlexam.records import key_file
from mlexam.records.exam import Exam
from mlexam.web.review.own_exam import exam_app

MAX_LISTED = 5

_ADDRESS = re.compile(r"/papers/([0-9A-Z]{4}-[0-9A-Z]{4})(/.*)")


def address(code: str) -> str:
    return f"/papers/{code}/"


def add_to(app: Flask, named: Folder | None) -> None:
    """`named` is an exam that is elsewhere than in the data folder."""
    history, rest, apps = app.config["HISTORY"], app.wsgi_app, dict[str, Flask]()

    def dispatch(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        found = _ADDRESS.fullmatch(environ["PATH_INFO"])
        if found and (code := found[1]) not in apps:
            root = named.root if named and named.first_code == code else _home(history) / code
            if (root / key_file.KEY).is_file():
                apps[code] = exam_app(Folder(root), history)
        if not found or found[1] not in apps:
            return rest(environ, start_response)
        within = {"SCRIPT_NAME": address(found[1]).rstrip("/"), "PATH_INFO": found[2]}
        return apps[found[1]](environ | within, start_response)

    app.wsgi_app = dispatch  # type: ignore[method-assign]


def start(blueprint: Blueprint, seed: str) -> str:
    """Print an exam, and return its address. The same seed gives the same one."""
    history = current_app.config["HISTORY"] or abort(404, "A hosted class prints no exams.")
    with blueprints.quietly():
        exam = draw_exam(blueprint, seed)
        write_exam(exam, _home(history) / exam.code, ["pdf"])
    return address(exam.code)


def unmarked(history: History) -> list[Exam]:
    """The latest of those that were printed here, and are not in the history."""
    path = current_app.config["HISTORY"]
    keys = _home(path).glob(f"*/{key_file.KEY}") if path else ()
    waiting = [key for key in keys if not history.round_with(key.parent.name)]
    waiting.sort(key=lambda key: -key.stat().st_mtime)
    return list(map(key_file.load, waiting[:MAX_LISTED]))


def _home(history: Path) -> Path:
    return history.parent / "papers"
