"""Pages as scanners, photocopiers and phones give them. Each is read, or reaches a person."""

import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mlexam.paper import intake
from mlexam.paper.samples import as_pdf
from mlexam.scanner import simulating
from mlexam.scanner.pen import Pen
from mlexam.scanner.pictures import printed
from mlexam.scanner.simulating import photocopied, photographed, scanned, shrunk
from mlexam.system import extras
from tests.paper.sitting import covered, layout_of, readings, save, waiting, written
from tests.running import refusal, run
from tests.web.reviewing import Reviewer, words

pytestmark = pytest.mark.usefixtures("quiz")

SECOND_PAGE = {"2a": ("confirmed", "B"), "2b": ("confirmed", "0.571")}


def second_page(student="101"):
    return {id: readings(student)[id] for id in SECOND_PAGE}


def box_of(part):
    return next(box for box in layout_of("101").boxes if box.part == part)


def causes(part):
    return words(Reviewer("quiz").open(f"/boxes/{part}"))


def test_a_feeders_pages_are_read_in_any_order_with_a_blank_back_and_a_repeat():
    one, two = written("101")
    back = scanned(255 - (255 - two[:, ::-1]) // 12, 0)  # the print shows through
    Path("a.pdf").write_bytes(as_pdf([scanned(two, 1, upside_down=True), back]))
    save("b.tif", np.rot90(scanned(one, 2)), scanned(two, 3))
    originals = {name: Path(name).read_bytes() for name in ("a.pdf", "b.tif")}

    assert "Student A (101): page 1" in run("scan quiz a.pdf").stdout
    said = run("scan quiz a.pdf b.tif").stdout
    assert "Read 2 pages. Skipped 2 pages read before." in said
    assert "1 script and 1 blank page" in said
    assert "Missing" not in said
    assert "Student A (101): page 2, in a.pdf, page 1 and b.tif, page 2. One is used." in said
    assert [text for _, text in readings("101").values()][:4] == [
        "[3, 8]",
        "[-12, 15]",
        "-13",
        "84",
    ]
    assert second_page() == SECOND_PAGE
    assert originals == {name: Path(name).read_bytes() for name in originals}


@pytest.mark.parametrize(
    ("name", "degraded"),
    [
        ("shrunk.png", lambda page: scanned(shrunk(page, 0.9), 1)),
        ("photocopy.tiff", lambda page: scanned(photocopied(page, 1), 1)),
        ("dim.JPG", lambda page: np.rot90(photographed(page, 1, light=0.4, tilt=0.08), 3)),
        ("stapled.heic", lambda page: scanned(covered(page, layout_of("101").corners[0]), 1)),
    ],
)
def test_a_poor_copy_is_read(name, degraded):
    Path("in").mkdir()
    save(f"in/{name}", degraded(written("101")[1]))
    run("scan quiz in")
    assert second_page() == SECOND_PAGE


def test_an_open_booklet_is_two_pages():
    save("both.png", np.hstack([written("101")[1], written("102")[1]]))
    run("scan quiz both.png")
    assert second_page("101") == second_page("102") == SECOND_PAGE


def test_crossing_out_overflowing_and_two_bubbles_reach_a_person():
    one, two = written("101", _1d=[""], _2a=[{"A", "B"}])
    simulating.cross_out(one, printed(layout_of("101").pdf, 1), box_of("1c"), Pen(1))
    simulating.overflow(one, box_of("1d"), "84", Pen(1))
    save("in.tif", scanned(one, 1), scanned(two, 1))
    run("scan quiz in.tif")
    assert waiting("101") == {"1c": [0], "1d": [0], "2a": [0]}
    assert "More than one bubble is filled." in causes("2a")
    assert "the box" in causes("1d")


def test_an_answer_in_the_working_space_or_beside_the_options_reaches_a_person():
    one, two = written("101", _1c=[""], _1d=[""])
    top = box_of("1c").rect[1]
    simulating.write(one, (90, top - 30, 200, top), "-13", Pen(1))
    top = box_of("2a").rect[1]
    simulating.write(two, (430, top - 4, 530, top + 16), "no it is A", Pen(1))
    save("in.tif", scanned(one, 1), scanned(two, 1))
    run("scan quiz in.tif")
    assert waiting("101") == {"1c": [0], "2a": [0]}
    assert "writing in the space for its part" in causes("1c")
    assert "beside the options" in causes("2a")


def test_a_fax_is_read_and_what_is_no_picture_is_named():
    Path("in").mkdir()
    page = Image.fromarray(scanned(written("101")[1], 1))
    page.resize((page.width, page.height // 2)).save("in/fax.tif", dpi=(200, 100))
    Path("in/more.zip").touch()
    assert "more.zip" in run("scan quiz in").stderr
    assert second_page()["2a"] == SECOND_PAGE["2a"]


@pytest.mark.parametrize("grey", [255, 60])
def test_a_box_that_is_hidden_is_not_taken_for_a_blank(grey):
    page = covered(written("101")[1], box_of("2b").rect, grey)
    save("in.png", scanned(covered(page, box_of("2a").rect, grey), 1))
    run("scan quiz in.png")
    assert {"2a", "2b"} <= waiting("101").keys()


def test_a_page_with_a_spoilt_code_is_placed_and_then_read():
    one, two = written("101")
    save("in.tif", scanned(one, 1), scanned(covered(two, layout_of("101").qr), 1, upside_down=True))
    assert "in.tif, page 2: No page code could be read" in run("scan quiz in.tif").stdout
    tab = Reviewer("quiz")
    tab.open("/pages")
    assert "has no page 9" in tab.press("Place it", number="9", status=400)
    tab.open("/pages")
    assert "Every page is in its place" in tab.press("Place it")
    assert second_page() == SECOND_PAGE


def test_a_page_without_its_corners_waits_until_a_better_scan_replaces_it():
    page = written("101")[1]
    save("cropped.png", page[:, 125:-125])
    assert "all four corner squares" in run("scan quiz cropped.png").stdout
    assert "could not be lined up" in causes("2a")
    save("whole.png", page)
    run("scan quiz whole.png")
    assert second_page() == SECOND_PAGE


def test_another_exams_page_is_named_and_can_be_set_aside():
    run("generate --family vector-ops --seed 1 --format pdf -o other")
    assert "page 1 of another exam" in run("scan quiz other/exam.pdf").stdout
    tab = Reviewer("quiz")
    tab.open("/pages")
    tab.press("Set it aside")
    assert "another exam" not in run("scan quiz").stdout


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 11_000, 11_000, 8, 0, 0, 0, 0)
    chunks = (header, b"IDAT", b"IEND")
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def with_password(pdf):
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    return pdf.replace(b"/Root", f"{lock} /Root".encode())


def cut_jpeg(_):
    Image.effect_noise((300, 300), 50).save("whole.jpg")
    return Path("whole.jpg").read_bytes()[:9000]


@pytest.mark.parametrize(
    ("spoilt", "cause"),
    [
        (lambda pdf: pdf[: len(pdf) * 9 // 10], "cut short"),
        (with_password, "has a password"),
        (cut_jpeg, "cut short"),
        (lambda _: huge_png(), "more than 110 million pixels"),
        (lambda _: b"", "not a whole PDF"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_the_rest_are_read(spoilt, cause):
    good = as_pdf([np.full((200, 150), 255, np.uint8)])
    Path("good.pdf").write_bytes(good)
    Path("bad.pdf").write_bytes(spoilt(good))
    result = run("scan quiz bad.pdf good.pdf", status=1)
    assert "bad.pdf" in result.stderr
    assert cause in result.stderr
    assert "1 blank page" in result.stdout
    assert cause in Reviewer("quiz").open("/pages")


def test_a_scan_that_was_stopped_goes_on_where_it_was(monkeypatch):
    save("in.tif", written("101")[1], written("102")[1])
    take = intake._take

    def stopped(root, job):
        if job.page.number == 2:
            raise KeyboardInterrupt
        return take(root, job)

    with monkeypatch.context() as patch:
        patch.setattr(intake, "_take", stopped)
        run("scan quiz in.tif", status=1)
    assert "Read 1 page. Skipped 1 page" in run("scan quiz in.tif").stdout
    assert second_page("101") == second_page("102") == SECOND_PAGE


def test_scan_says_why_it_cannot_read_sheets_of_the_first_release():
    shutil.copytree(Path(__file__).parent.parent / "released/0.2.0/roster", "old")
    assert "mlexam 0.2.0 made these sheets, with no corner marks" in refusal("scan old quiz.toml")


def test_without_the_extra_scan_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda _: None)
    assert "[scan]" in refusal("scan quiz quiz.toml")
