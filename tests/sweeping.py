"""`make sweep` runs the longest tests at their full size, which CI has no time for."""

import os

IS_SWEEP = os.environ.get("MLEXAM_SWEEP") == "1"
