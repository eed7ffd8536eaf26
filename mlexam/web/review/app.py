"""Puts the review app together."""

from functools import partial

from flask import Flask

from mlexam.api.desk import Desk
from mlexam.api.scanning import overrides_of
from mlexam.paper.folder import Folder
from mlexam.paper.scans import Scans
from mlexam.web.review import gradebook, paper, paper_boxes, paper_names, paper_pages
from mlexam.web.review.shell import review_app

ON_PAPER = (paper_pages.area, paper_names.area, paper_boxes.area)


def class_app(desk: Desk) -> Flask:
    app = review_app(desk.exam.title, [*ON_PAPER, gradebook.area])
    app.config["DESK"] = desk
    folder = Folder(desk.store.private)
    paper.add_to(app, paper.Opened(Scans(folder), partial(overrides_of, folder, desk.out)))
    return app
