"""A page as pixels."""

from contextlib import closing

import numpy as np
import pypdfium2
from numpy.typing import NDArray

Grey = NDArray[np.uint8]  # 0 is black

SCALE = 200 / 72  # pixels in a point, on every page that is read


def printed(pdf: bytes, page: int) -> Grey:
    """A page of a sheet before anyone wrote on it. Pages count from 1."""
    with closing(pypdfium2.PdfDocument(pdf)) as document:
        return np.array(document[page - 1].render(scale=SCALE, grayscale=True).to_pil())
