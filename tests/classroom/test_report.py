"""The report on a class, and its item analysis."""

import shutil
from collections import Counter
from pathlib import Path

from bs4 import BeautifulSoup

from tests.classroom.faulty_class import grade, hand_in, option, places


def test_slips_and_statistics_go_by_item_and_option_and_the_report_leads_to_each_student(
    faulty_class, tmp_path, monkeypatch
):
    monkeypatch.chdir(shutil.copytree(faulty_class, tmp_path / "copy"))
    legs, sky = places("legs"), places("sky")
    chosen = {
        s: next(t for t in part.form.choices if t != "A hen") for s, (_, part) in legs.items()
    }
    changes = {student: {id: option(part, chosen[student])} for student, (id, part) in legs.items()}
    for student, (id, _) in sky.items():
        changes[student][id] = "false"
    hand_in(changes)
    statistics = grade("")["statistics"]
    found = {(s["item"], s["option"]): (s["students"], s["advice"]) for s in statistics["slips"]}
    assert found == {("sky", "False"): (len(sky), "It is green.")} | {
        ("legs", text): (count, f"Not {text.lower()}.")
        for text, count in Counter(chosen.values()).items()
    }
    items = {item["id"]: (item["students"], item["difficulty"]) for item in statistics["items"]}
    assert (items["sky"], items["sea"]) == ((len(sky), -0.5), (len(places("sea")), 1))
    page = BeautifulSoup(Path("class/results/report.html").read_text("utf-8"), "html.parser")
    assert "Which has four legs?" in page.select_one("#hardest li").text
    links = [link["href"] for link in page.select("#students a")]
    assert links == [f"feedback/s{n}.html" for n in range(6)]
