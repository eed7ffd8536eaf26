"""Reads a handwritten number or formula from its ink."""

import re

import cv2
import numpy as np

from mlexam.records.scans import Sight
from mlexam.scanner import recogniser
from mlexam.scanner.aligning import Array

_NUMBER = re.compile(r"-?(\d+|\d*\.\d+)(/\d+)?")
_LOOK_ALIKES = str.maketrans("lI|OoSs,−", "1110055.-", " ")


def read(darkness: Array) -> Sight:
    line = cv2.normalize(darkness, darkness.copy(), 0, 255, cv2.NORM_MINMAX)
    steps = recogniser.chances(np.pad(line, ((2, 2), (10, 10))))
    text = recogniser.likeliest(steps).translate(_LOOK_ALIKES)
    pieces = cv2.connectedComponents((line > 90).astype(np.uint8))[0] - 1
    is_sure = _NUMBER.fullmatch(text) and pieces >= len(text)
    return Sight(ink=True, text=text, doubt="" if is_sure else "The writing is hard to read.")


def read_formula(darkness: Array) -> Sight:
    text = recogniser.likeliest(recogniser.chances(np.pad(darkness, ((2, 2), (10, 10)))))
    return Sight(ink=True, text=text.replace("×", "x"))
