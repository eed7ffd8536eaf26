"""Checks the app's screens."""

import os
from pathlib import Path

from tests.browser import serious_violations


def look(page, name):
    """Check a screen. With MLEXAM_SCREENS set to a folder, save a picture of it there."""
    page.evaluate("document.fonts.ready")
    assert serious_violations(page) == []
    if folder := os.environ.get("MLEXAM_SCREENS"):
        path = Path(folder) / f"{name}-{page.viewport_size['width']}.png"
        page.screenshot(path=path, full_page=True)
