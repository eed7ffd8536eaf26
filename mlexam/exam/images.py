"""Reads the images that a blueprint names, from within its folder."""

from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory

from mlexam.errors import InputError
from mlexam.exam.image_files import pixels_of
from mlexam.records.blocks import Image
from mlexam.system import files

MAX_BYTES = 2 * files.MEGABYTE
MAX_TOTAL_BYTES = 8 * files.MEGABYTE  # every sheet's key holds them all
MAX_SIDE = 6000  # pixels

_DRAWN_SIDE = 1000  # pixels: a photograph that has to be turned is kept as a PNG, which is large


def within(folder: Path, name: str) -> Path:
    """The file of that name, unless the name or a link on its way leads out of the folder."""
    path = folder / name.replace("\\", "/")
    try:
        is_inside, is_file = path.resolve().is_relative_to(folder.resolve()), path.is_file()
    except (OSError, ValueError, RuntimeError):  # a name that is too long, or a loop of links
        is_inside, is_file = True, False
    if not is_inside:
        raise InputError(f"{name} is outside the blueprint's folder. Copy it into that folder.")
    if not is_file:
        raise InputError(f"There is no file {path}.")
    return path


def read_image(path: Path) -> Image:
    """Only its pixels are kept, the right way up: a photograph also says where it was taken."""
    file = files.read_bytes(path, MAX_BYTES)
    try:
        if not (found := pixels_of(file)):
            raise InputError(f"{path} is not a PNG or JPEG image. Save it as one of those.")
        if (side := max(found.width, found.height)) > MAX_SIDE:
            raise InputError(f"{path} is more than {MAX_SIDE:,} pixels on a side.")
        if found.orientation == 1 and not found.is_cmyk:
            _drawn(found.data, 1, 1)  # which shows that it can be decoded
            return Image(found.media, found.data, found.width, found.height, alt="")
        sides = (
            (found.height, found.width) if found.orientation > 4 else (found.width, found.height)
        )
        width, height = (ceil(one * _DRAWN_SIDE / max(side, _DRAWN_SIDE)) for one in sides)
        return Image("png", _drawn(file, width, height), width, height, alt="")
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}).") from None


def _drawn(file: bytes, width: int, height: int) -> bytes:
    """A PNG of this many pixels. Typst turns a picture as its camera data says."""
    import typst  # slow to import, and few exams have an image

    source = (
        f"#set page(width: {width}pt, height: {height}pt, margin: 0pt, fill: none)\n"
        '#image(read("picture", encoding: none), width: 100%, height: 100%, fit: "stretch")'
    )
    with TemporaryDirectory() as folder:
        files.write(Path(folder, "picture"), file)
        compiler = typst.Compiler(root=folder, ignore_system_fonts=True)
        try:
            png = compiler.compile(source.encode(), format="png", ppi=72)
        except typst.TypstError as error:
            raise ValueError(error.message) from None
    assert isinstance(png, bytes)
    return png
