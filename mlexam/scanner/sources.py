"""The pages in a scanner's or a phone's files. The files are only ever read."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
import pypdfium2
from PIL import Image, ImageOps, UnidentifiedImageError

from mlexam.errors import InputError
from mlexam.scanner.pictures import Grey
from mlexam.system.files import MEGABYTE

MAX_BYTES = 4000 * MEGABYTE
MAX_PAGES = 10_000
MAX_PIXELS = 110_000_000

_FORMATS = ("JPEG", "PNG", "TIFF", "HEIF", "WEBP", "BMP", "GIF", "JPEG2000")
_LONGEST = 3400  # pixels along a photo: more than a page needs, as it does not fill the frame
_PDF_LONGEST = 2600
_NEEDS_PASSWORD = (4, 5)  # pdfium's codes
_IMAGE_OBJECT = 3
_TOO_LARGE = f"It has a picture of more than {MAX_PIXELS // 10**6} million pixels, the limit."
_CUT_SHORT = "It is damaged or cut short. Copy it again, or scan those pages again."

pillow_heif.register_heif_opener()


def count(path: Path) -> int:
    """How many pages a file has. This decodes none, so one past the limits is refused at once."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"It is larger than the limit of {MAX_BYTES // MEGABYTE:,} MB.")
    if _is_pdf(path):
        with _document(path) as document:
            pages = len(document)
    else:
        with _image(path) as image:
            _refuse_size(*image.size)
            # A photo's further frames are its previews and depth maps.
            pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if pages > MAX_PAGES:
        raise InputError(f"It has more than the limit of {MAX_PAGES:,} pages.")
    return pages


def load(path: Path, number: int) -> Grey:
    """One of those pages, counted from 1."""
    if _is_pdf(path):
        with _document(path) as document:
            page = document[number - 1]
            for picture in page.get_objects(filter=[_IMAGE_OBJECT]):
                _refuse_size(*picture.get_px_size())
            scale = _PDF_LONGEST / max(*page.get_size(), 1)
            return np.array(page.render(scale=scale, grayscale=True).to_pil())
    with _image(path) as image:
        if number > 1:
            image.seek(number - 1)
        _refuse_size(*image.size)
        image.draft("L", (_LONGEST * 3 // 4,) * 2)
        grey = _grey(ImageOps.exif_transpose(image))
        across, down = (float(dots) for dots in image.info.get("dpi", (1, 1)))
        if 0 < 1.2 * down < across <= 3 * down:  # a fax's dots are twice as tall as they are wide
            grey = grey.resize((grey.width, round(grey.height * across / down)))
        grey.thumbnail((_LONGEST, _LONGEST))
        return np.array(grey)


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):  # which a plain conversion would clip to white
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode == "LAB":
        return image.getchannel("L")
    if not image.has_transparency_data:
        return image.convert("L")
    paper, ink = Image.new("L", image.size, 255), image.convert("RGBA")
    paper.paste(ink, mask=ink)
    return paper


def _is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        return b"%PDF-" in file.read(1024)


def _refuse_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(_TOO_LARGE)


@contextmanager
def _document(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    # pdfium mends a file that has lost its end, and the pages that are gone then look blank.
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4096))
        if b"%%EOF" not in file.read():
            raise InputError(_CUT_SHORT)
    try:
        with closing(pypdfium2.PdfDocument(path)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in _NEEDS_PASSWORD:
            raise InputError("It has a password. Save a copy without one, and scan that.") from None
        raise InputError(_CUT_SHORT) from None


@contextmanager
def _image(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            yield image
    except Image.DecompressionBombError:
        raise InputError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise InputError("It is not a whole PDF, TIFF, JPEG, PNG or HEIC file.") from None
    except (OSError, EOFError, SyntaxError, TypeError, ValueError, RuntimeError):
        raise InputError(_CUT_SHORT) from None
