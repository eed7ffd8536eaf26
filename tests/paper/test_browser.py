"""A class of twenty, from scanned pages to the gradebook, by keyboard."""

from pathlib import Path

from playwright.sync_api import expect

from mlexam.paper.folder import Folder
from mlexam.paper.samples import as_pdf
from mlexam.scanner.simulating import scanned
from tests.browser import DESKTOP, PHONE
from tests.paper.sitting import RIGHT, VECTORS, covered, layout_of, make_class, written
from tests.running import read_csv, run, seed_secrets
from tests.web.screens import look
from tests.web.servers import serving

IDS = [str(id) for id in range(101, 121)]
MISTAKES = {"102": {"1c": ["13"]}, "103": {"1c": ["-43"]}, "104": {"1a": ["3", "2"], "1d": ["-6"]}}


def scan_the_class():
    """120 sits a spare and fills in no id, 119's code is spoilt, and 101 is scanned twice."""
    make_class(20, "--spares 1", VECTORS)
    spare = Folder(Path("quiz")).group.unnamed[0].student.id
    pages = [written(id, **MISTAKES.get(id, {}))[0] for id in IDS[:18]]
    pages += [covered(written("119")[0], layout_of("119").qr), written("101", _1d=[""])[0]]
    pages += written(spare, name=["Student T"])
    Path("pile.pdf").write_bytes(
        as_pdf([scanned(page, n, n % 5 == 0) for n, page in enumerate(pages)])
    )
    run("scan quiz pile.pdf")


def look_at_both_widths(page, name):
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        look(page, name)


def read_boxes(page, until):
    """Type what was written, unless the field says so already."""
    while until not in page.locator("main").inner_text():
        page.wait_for_load_state()
        part, rows = page.locator("h1").inner_text().split()[-1], page.locator(".box").all()
        with page.expect_navigation():
            for row in rows:
                id, field = (
                    row.locator("label").inner_text().split("(")[1][:3],
                    row.locator("[name=text]"),
                )
                truth = (RIGHT | MISTAKES.get(id, {}))[part][
                    int(row.locator("[name=entry]").input_value())
                ]
                expect(field).to_be_focused()
                if field.input_value() != truth:
                    page.keyboard.type(truth)
                page.keyboard.press("Enter")


def test_a_class_goes_from_pages_to_the_gradebook(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    seed_secrets(monkeypatch)
    scan_the_class()
    with serving(app=("review", "quiz")) as (_, address):
        page.goto(address)
        look_at_both_widths(page, "paper-overview")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Pages")
        look_at_both_widths(page, "paper-pages")
        page.get_by_label("It belongs to").select_option(layout_of("119").exam)
        page.get_by_label("As page").fill("1")
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.locator("form", has_text="pile.pdf, page 1").get_by_text("Use this one").press("Enter")
        expect(page.locator("main")).to_contain_text("Every page is in its place")

        page.goto(f"{address}/names")
        look_at_both_widths(page, "paper-names")
        page.keyboard.type("student t\n")
        expect(page.locator("main")).to_contain_text("Every script has a name")

        page.goto(f"{address}/boxes")
        read_boxes(page, until="Boxes of 1c")
        first = page.locator(".box").first
        page.keyboard.press("?")
        expect(page.locator("dialog img")).to_be_visible()
        look(page, "paper-whole-page")
        page.keyboard.press("Escape")
        page.keyboard.type("-13")
        expect(first.locator("output")).to_have_text("Correct: 2 / 2")
        page.keyboard.press("Enter")
        expect(page.locator("#undo")).to_contain_text("as -13")
        look_at_both_widths(page, "paper-boxes")

    # That process was killed. The reading is still there, and can still be undone.
    with serving(app=("review", "quiz")) as (_, address):
        page.goto(f"{address}/boxes")
        expect(page.locator("#undo")).to_contain_text("as -13")
        with page.expect_navigation():
            page.keyboard.press("Control+z")
        read_boxes(page, until="No box is waiting")
        page.goto(address)
        page.keyboard.press("g")
        expect(page.locator("h1")).to_have_text("Gradebook", timeout=30_000)
        look_at_both_widths(page, "paper-gradebook")

    rows = {row["id"]: row for row in read_csv("quiz/results/gradebook.csv")}
    assert {row["status"] for row in rows.values()} == {"graded"}
    lost = {id: 8 - float(row["score"]) for id, row in rows.items() if row["score"] != "8.00"}
    assert lost == {"102": 2, "103": 2, "104": 1}
    assert [row["ID number"] for row in read_csv("quiz/results/moodle.csv")] == IDS
