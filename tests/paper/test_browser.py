"""A class of twenty, from scanned pages to the gradebook, by keyboard."""

from pathlib import Path

from playwright.sync_api import expect

from mlexam.api.desk import Desk
from mlexam.classroom.store import Store
from mlexam.paper.folder import Folder
from mlexam.paper.samples import as_pdf
from mlexam.scanner.simulating import scanned
from mlexam.web.review.app import class_app
from tests.paper.sitting import VECTORS, make_class, written
from tests.running import read_csv, run, seed_secrets
