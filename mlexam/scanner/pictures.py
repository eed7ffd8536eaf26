"""A page as pixels."""

from contextlib import closing
from typing import Any

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray

Grey = NDArray[np.uint8]  # 0 is black
Points = NDArray[np.floating[Any]]  # a row for each, as x and y

SCALE = 200 / 72  # pixels in a point, on every page that is read


def printed(pdf: bytes, page: int) -> Grey:
    """A page of a sheet before anyone wrote on it. Pages count from 1."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return np.array(document[page - 1].render(scale=SCALE, grayscale=True).to_pil())


def evened(picture: Grey) -> Grey:
    """With the light and the shadows taken out, so that paper is white."""
    height, width = picture.shape
    size = (max(1, 120 * width // max(picture.shape)), max(1, 120 * height // max(picture.shape)))
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((7, 7)))
    return np.asarray(cv2.divide(picture, cv2.resize(paper, (width, height)), scale=255))


def halved(picture: Grey) -> Grey:
    return np.asarray(cv2.pyrDown(picture), np.uint8)
