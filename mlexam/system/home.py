"""The user's data folder."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return Path(os.environ.get("MLEXAM_HOME") or user_data_path("mlexam", appauthor=False))
