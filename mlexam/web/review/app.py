"""Puts the review app together."""

from flask import Flask

from mlexam.api.desk import Desk
from mlexam.web.review import gradebook
from mlexam.web.review.shell import review_app


def class_app(desk: Desk) -> Flask:
    app = review_app(desk.exam.title, [gradebook.area])
    app.config["DESK"] = desk
    return app
