"""Checks the app's screens."""

import os
from pathlib import Path

from tests.browser import serious_violations


def look(page, name):
    """Check a screen. With MLEXAM_SCREENS set to a folder, check it and save it there in both
    themes.
    """
    page.evaluate("document.fonts.ready")
    assert serious_violations(page) == []
    if folder := os.environ.get("MLEXAM_SCREENS"):
        is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
        for scheme in ("light", "dark") if is_dark else ("dark", "light"):  # its own comes last
            page.emulate_media(color_scheme=scheme)
            assert serious_violations(page) == []
            path = Path(folder) / f"{name}-{scheme}-{page.viewport_size['width']}.png"
            page.screenshot(path=path, full_page=True)
