"""Puts the review app together."""

from flask import Flask

from mlexam.api.desk import Desk
from mlexam.paper.folder import Folder
from mlexam.paper.scans import Scans
from mlexam.web.review import (
    decisions,
    flagged,
    gradebook,
    paper,
    paper_boxes,
    paper_names,
    paper_pages,
    parts,
    students,
    written,
)
from mlexam.web.review.shell import review_app

ON_PAPER = (paper_pages.area, paper_names.area, paper_boxes.area)


def class_app(desk: Desk) -> Flask:
    areas = [*ON_PAPER, flagged.area, written.area, parts.area, decisions.area, gradebook.area]
    app = review_app(desk.exam.title, areas)
    app.register_blueprint(students.routes)
    app.config["OPEN_REVIEW"] = lambda: desk
    paper.add_to(app, paper.Opened(Scans(Folder(desk.store.private)), desk.applied))
    return app
