"""The class that the app has open."""

from flask import current_app

from mlexam.api.desk import Desk


def desk() -> Desk:
    opened: Desk = current_app.config["DESK"]
    return opened
