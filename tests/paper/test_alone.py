"""A student prints a practice exam, photographs it, and has it marked."""

import io
import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mlexam.paper.folder import Folder
from mlexam.practice.history import default_path
from mlexam.records import key_file, layout
from mlexam.scanner import simulating
from mlexam.web.app import create_app
from tests.paper.sitting import RIGHT, VECTORS, save
from tests.paper.test_browser import look_at_both_widths
from tests.running import run
from tests.web.reviewing import Reviewer, words
from tests.web.servers import serving


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLEXAM_HOME", str(tmp_path / "home"))
    Path("quiz.toml").write_text(VECTORS)


def photograph(folder):
    """1c is wrong."""
    (page,) = simulating.fill(layout.load(folder / "layout.json"), RIGHT | {"1c": ["25"]}, 1)
    save("photo.jpg", simulating.photographed(page, 1))


def test_on_the_command_line_nothing_enters_the_history_until_it_is_confirmed():
    run("generate --blueprint quiz.toml --format pdf -o exam")
    photograph(Path("exam"))
    assert "Then: mlexam grade exam/scans/answers --history" in run("scan exam photo.jpg").stdout
    early = run("grade exam/scans/answers --history")
    assert "Not added to your history yet" in early.stderr
    assert "-13" not in early.stdout

    with serving(app=("review", "exam")) as (_, address):
        assert address.endswith(key_file.load(Path("exam/key.json")).code)
    tab = Reviewer("", create_app(default_path(), exam=Folder(Path("exam"))).test_client())
    tab.open(address[address.index("/papers") :] + "/")
    assert "The key is" not in tab.follow("Boxes")
    tab.press("Confirm")
    result = run("grade exam/scans/answers --history --json")
    assert json.loads(result.stdout)["score"] == 6
    assert "Added to your practice history." in result.stderr


def test_in_the_browser_it_goes_from_the_printer_to_the_history(page):
    with serving(app=("serve", "--blueprint", "quiz.toml")) as (_, address):
        page.goto(address)
        page.get_by_role("button", name="Print it").press("Enter")
        with page.expect_download() as download:
            page.get_by_text("Download the PDF").press("Enter")
        (folder,) = Path("home/papers").iterdir()
        assert download.value.path().read_bytes() == (folder / "exam.pdf").read_bytes()
        look_at_both_widths(page, "own-print")

        photograph(folder)
        page.goto(address)
        look_at_both_widths(page, "own-home")
        page.get_by_text("Open it").press("Enter")
        page.get_by_label("Photos or scans").set_input_files("photo.jpg")
        page.get_by_role("button", name="Read them").press("Enter")
        expect(page.locator("main")).to_contain_text("Read 1 new page.", timeout=30_000)
        look_at_both_widths(page, "own-read")
        page.keyboard.press("Enter")
        page.wait_for_url("**/boxes/1c")
        page.keyboard.type("25\n")
        page.get_by_text("Go on").press("Enter")
        page.get_by_role("button", name="Mark it").press("Enter")
        page.wait_for_url("**/rounds/1")
        expect(page.locator(".score")).to_contain_text("6 / 8")
        page.goto(address)
        expect(page.locator("main")).not_to_contain_text("not marked yet")


def test_a_bad_upload_is_explained_and_holds_up_the_marking():
    client = create_app(default_path()).test_client()
    form = {"kind": "paper", "family": "vector-ops", "minutes": 5, "token": "a"}
    (address,) = {client.post("/rounds", data=form).location for _ in range(2)}
    client.post(f"{address}photos", data={"photos": (io.BytesIO(b"x" * 600_000), "../<b>.jpg")})
    assert "b.jpg It is not a whole PDF" in words(client.get(f"{address}pages").text)
    assert "still waiting" in client.post(f"{address}marks").text
    assert client.get("/papers/AAAA-AAAA/").status_code == 404
