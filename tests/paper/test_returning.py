"""Each student gets their own handwriting back, beside the marks and the solution."""

import io
import pickle
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from mlexam.api.desk import Desk
from mlexam.classroom.store import Store
from mlexam.paper import cutting
from mlexam.paper.pile import Pile
from mlexam.paper.scripts import script_key
from mlexam.records import layout
from mlexam.records.scans import FORMAT, Lost, Named, Page, Placed, Sight
from mlexam.scanner import simulating
from mlexam.scanner.pictures import SCALE, printed
from mlexam.system import parallel
from mlexam.web.review.app import class_app
from tests.browser import DESKTOP, PHONE
from tests.paper.sitting import VECTORS, as_read, layout_of, make_class, save, written
from tests.running import run
from tests.web.screens import look
from tests.web.servers import serving

GRADE = "grade quiz/scans/answers --key quiz/private"
FEEDBACK = Path("quiz/results/feedback")
PILE = Path("quiz/scans")


def hand_in(student, pages=(1, 2), file="pile", **changes):
    """As `as_read`, with the pictures."""
    as_read(student, pages, file, **changes)
    words = {name: entries for name, entries in changes.items() if isinstance(entries[0], str)}
    pictures = written(student, **words)
    for number in pages:
        save(Pile(PILE).picture(f"{file}-{student}-0-{number}"), pictures[number - 1])


def script_of(student):
    sheet = layout_of(student)
    return script_key(layout.Tag(sheet.exam, sheet.id, 0, 1))


def decide(did):
    Pile(PILE).record(repr(did), did)


def add_loose_page(student):
    Pile(PILE).add(Page(FORMAT, "loose", "pile", 9, fault="No code."), None)
    Image.new("L", (800, 1100), 240).save(Pile(PILE).picture("loose"))
    decide(Placed("loose", script_of(student)))


def html(path):
    return BeautifulSoup(Path(path).read_text("utf-8"), "html.parser")


def crops(student):
    return [image["src"] for image in html(FEEDBACK / f"{student}.html").select("img.crop")]


def texts(student):
    """Of the page, and of the PDF."""
    pdf = pypdfium2.PdfDocument((FEEDBACK / f"{student}.pdf").read_bytes())
    typeset = " ".join(page.get_textpage().get_text_range() for page in pdf)
    shown = html(FEEDBACK / f"{student}.html").main.get_text(" ")
    return [" ".join(text.split()) for text in (shown, typeset)]


def pictures_in_pdf(student):
    pdf = pypdfium2.PdfDocument((FEEDBACK / f"{student}.pdf").read_bytes())
    kind = [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
    return [one.get_bitmap().to_pil().size for page in pdf for one in page.get_objects(kind)]


def size_of(address):
    return Image.open(io.BytesIO(b64decode(address.partition(",")[2]))).size


def made():
    return {path.name: path.stat().st_mtime_ns for path in FEEDBACK.glob("*.pdf")}


def open_review():
    desk = Desk(Store.find(Path("quiz")))
    return desk, class_app(desk).test_client()


def mark_by_rubric(client, student, comment=""):
    address = f"/written/2c?student={student}"
    fields = BeautifulSoup(client.get(address).text, "html.parser").select("#marks [type=hidden]")
    form = {field["name"]: field["value"] for field in fields}
    assert client.post(address, data=form | {"ticked": "1", "comment": comment}).status_code == 303


def test_the_page_and_the_pdf_show_the_same_handwriting_and_marks(quiz):
    hand_in("101", _2a=["A"])
    add_loose_page("101")
    run(GRADE)
    assert all("These marks are provisional" in text for text in texts("101"))
    assert all("pending / 2" in text for text in texts("101"))

    desk, client = open_review()
    assert 'alt="Handwriting from page 2"' in client.get("/parts/2a").text
    mark_by_rubric(client, "101", 'Good #panic("x") <b>$work')
    desk.finish()
    for text in texts("101"):
        assert text.count("Your answer") == 7
        assert not re.search("typed|Written on|rovisional|pending", text)
        for words in ("11 / 12", "Wrong", "Counts the positives. 2 / 2", "Extra page"):
            assert words in text
        assert 'Good #panic("x") <b>$work' in text
        assert "Four of the seven are right." in text
    assert pictures_in_pdf("101") == [*map(size_of, crops("101"))]
    assert html("quiz/results/report.html").select("a[href='feedback/101.pdf']")


def test_what_cannot_be_shown_is_explained(quiz):
    hand_in("101", pages=[1], _1c=[Sight(True, "13", "Two numbers.")])
    hand_in("102")
    hand_in("102", pages=[2], file="again", _2b=["5"])
    hand_in("103", pages=[1])
    decide(Lost(script_of("103"), 2))
    Pile(PILE).picture("pile-103-0-1").unlink()
    assert "pile-103-0-1.jpg: this picture of a page is gone" in run(GRADE).stderr

    for text in texts("101"):
        assert "Page 2 is missing" in text
        assert "A person has still to check" in text
        assert not re.search("waiting for review|mlexam review", text)
    assert all("Page 2 was scanned more than once" in text for text in texts("102"))
    assert not html(FEEDBACK / "102.html").select("img[alt$='page 2']")
    for text in texts("103"):
        assert "counted as blank" in text
        assert "picture of page 1 could not be found" in text
    rows = CalamineWorkbook.from_path("quiz/results/marking/marking-1.xlsx").get_sheet_by_index(0)
    assert rows.to_python()[2][3].startswith("(Page 2 is missing")


def test_a_page_that_was_not_lined_up_is_shown_to_markers_alone(quiz):
    hand_in("101", pages=[1])
    tag = layout.Tag(layout_of("101").exam, layout_of("101").id, 0, 2)
    Pile(PILE).add(Page(FORMAT, "askew", "pile", 2, tag, fault="It is torn."), None)
    save(Pile(PILE).picture("askew"), written("101")[1])
    run(GRADE)
    assert all("Page 2 could not be lined up" in text for text in texts("101"))
    assert (990, 1400) not in [*map(size_of, crops("101")), *pictures_in_pdf("101")]
    assert "A whole scanned page" in open_review()[1].get("/written/2c?student=101").text


def test_a_pdf_is_made_once_and_is_never_behind_the_marks(quiz):
    hand_in("101")
    hand_in("102")
    Path("103.txt").write_text(f"exam: {layout_of('103').exam}\n1c: -13\n")
    run(f"{GRADE} 103.txt")
    first = made()
    assert first.keys() == {"101.pdf", "102.pdf"}
    assert "Your answer-13" in html(FEEDBACK / "103.html").select_one("#part-1c dl").text
    run(GRADE)
    assert made() == first

    desk, client = open_review()
    mark_by_rubric(client, "101")
    desk.publish()
    assert made() == {"102.pdf": first["102.pdf"]}
    assert "1 script still to be typeset" in client.get("/gradebook").text
    with client.get("/results/feedback/101.pdf") as reply:
        assert reply.data == (FEEDBACK / "101.pdf").read_bytes()
    assert all("12 / 12" in text for text in texts("101"))
    assert client.get("/results/feedback/103.pdf").status_code == 404


def test_a_pdf_from_a_worker_process_is_not_made_again(quiz, monkeypatch):
    def as_if_sent(job, items, *_):
        return [pickle.loads(pickle.dumps(job(item))) for item in items]

    hand_in("101")
    monkeypatch.setattr(parallel, "each", as_if_sent)
    run(GRADE)
    first = made()
    run(GRADE)
    assert made() == first != {}


def test_a_script_that_changes_hands_takes_its_pictures_and_leaves_no_mark(quiz):
    hand_in("101")
    hand_in("102")
    run(GRADE)
    desk, client = open_review()
    mark_by_rubric(client, "102")
    desk.finish()
    theirs = crops("101")
    assert {*theirs}.isdisjoint(crops("102"))

    desk, _ = open_review()
    decide(Named(script_of("101"), "102"))
    decide(Placed("pile-102-0-1"))
    decide(Placed("pile-102-0-2"))
    desk.finish()
    assert {path.name for path in FEEDBACK.iterdir()} == {"102.html", "102.pdf"}
    assert crops("102") == theirs
    assert pictures_in_pdf("102") == [*map(size_of, theirs)]
    assert "answer-changed" in desk.graded().scripts["102"].mark("2c").causes


def test_an_extra_page_moves_though_no_mark_changes(quiz):
    hand_in("101")
    hand_in("102")
    add_loose_page("101")
    run(GRADE)
    desk, _ = open_review()
    decide(Placed("loose", script_of("102")))
    desk.finish()
    assert ["Extra page" in text for id in ("101", "102") for text in texts(id)] == [0, 0, 1, 1]


@pytest.mark.parametrize("choices", ["", "multiple_choice = true\n"])
def test_working_goes_with_its_own_part(choices, tmp_path, monkeypatch):
    """The room for it is above a part's boxes, and below its options."""
    monkeypatch.chdir(tmp_path)
    make_class(1, blueprint=VECTORS + choices)
    sheet = layout_of("101")
    page = printed(sheet.pdf, 1)

    def heights():
        found = cutting.cut("key", Image.fromarray(page), sheet, 1)
        return [(crop.part, crop.image.height) for crop in found]

    bare = heights()
    assert [part for part, _ in bare] == ["1a", "1b", "1c", "1d"]
    edges = [edge for box in sheet.boxes if box.part == "1b" for edge in box.rect[1::2]]
    y = max(edges) + 28 if choices else min(edges) - 30
    page[np.s_[round(y * SCALE) : round((y + 8) * SCALE), 500:560]] = 150  # as light as pencil
    assert [after[0] for before, after in zip(bare, heights(), strict=True) if after > before] == [
        "1b"
    ]


def test_a_practice_report_has_the_handwriting_and_keeps_back_a_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("one.toml").write_text(VECTORS)
    run("generate --blueprint one.toml -o own")
    save("photo.png", *simulating.fill(layout.load(Path("own/layout.json")), {"1c": ["999"]}, 1))
    run("scan own photo.png")
    run("grade own/scans/answers --key own -o out")
    report = html("out/report.html")
    assert len(report.select("img.crop")) == 4
    assert not re.search("typed|waiting for|Right answer", report.select_one("#part-1c").text)


def test_feedback_needs_no_extra(quiz):
    hand_in("101")
    absent = "cv2", "onnxruntime", "pillow_heif", "rapidocr", "zxingcpp"
    code = (
        f"import sys; sys.modules |= dict.fromkeys({absent}); from mlexam.cli import main; main()"
    )
    subprocess.run([sys.executable, "-c", code, *GRADE.split()], check=True, capture_output=True)
    before = crops("101")
    assert len(pictures_in_pdf("101")) == len(before) == 7
    shutil.rmtree(PILE / ".crops")
    run(GRADE)
    assert crops("101") == before


def test_without_pillow_scripts_are_marked_and_gain_their_pictures_later(quiz):
    hand_in("101")
    code = "import sys; sys.modules['PIL'] = None; from mlexam.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, *GRADE.split()], capture_output=True)
    assert done.returncode == 0 and b"needs the extra `scan`" in done.stderr
    assert not crops("101")
    run(GRADE)
    assert len(pictures_in_pdf("101")) == 7


def test_a_marker_sees_the_handwriting_and_the_whole_page(quiz, page):
    hand_in("101")
    hand_in("102", pages=[1])
    add_loose_page("101")
    run(GRADE)
    with serving(app=("review", "quiz")) as (_, address):
        page.goto(f"{address}/written/2c?student=101")
        expect(page.locator("#marks .crop")).to_have_count(2)
        expect(page.locator("#marks")).not_to_contain_text("Written on")
        for size in (PHONE, DESKTOP):
            page.set_viewport_size(size)
            look(page, "paper-marking")
        page.keyboard.press("?")
        expect(page.locator("dialog img")).to_have_attribute("src", re.compile("pile-101-0-2"))
        page.keyboard.press("?")
        page.keyboard.type("cWhy?")
        expect(page.locator("textarea")).to_have_value("Why?")
        page.goto(f"{address}/written/2c?student=102")
        expect(page.locator("#marks")).to_contain_text("Page 2 is missing")
        page.goto(f"{address}/student?student=101")
        expect(page.locator("main .crop")).to_have_count(8)
        look(page, "paper-student")
