"""A term's story in a real browser, on `mlexam host --demo` from the wheel."""

import os
import subprocess
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE
from tests.hosting.running import hosting
from tests.web.screens import look


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    folder, root = tmp_path_factory.mktemp("hosted"), Path(__file__).parents[2]
    (wheel,) = WheelBuilder(str(root)).build(directory=str(folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder / "site")
    outside = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder / "site")}}
    with hosting("class", "--demo", stderr=subprocess.DEVNULL, **outside) as (_, printed):
        yield printed


@pytest.fixture
def new_tab(browser):
    """Each is in a browser of its own. An error in a page's script fails the test."""
    errors, contexts = [], []

    def opened(address):
        contexts.append(browser.new_context(viewport=DESKTOP, timezone_id="UTC"))
        tab = contexts[-1].new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        tab.goto(address)
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert errors == []


def see(tab, name, words):
    expect(tab.locator("main")).to_contain_text(words, timeout=30_000)
    for size in (PHONE, DESKTOP):
        tab.set_viewport_size(size)
        look(tab, f"host-{name}")


def press(tab, words, role="button"):
    with tab.expect_navigation():
        tab.get_by_role(role, name=words).first.click()


def follow(tab, words):
    press(tab, words, "link")


def as_student(new_tab, teacher, name):
    follow(teacher, "Demo course")
    follow(teacher, "People")
    follow(teacher, name)
    press(teacher, "Make a new link")
    student = new_tab(teacher.get_by_label("Copy it now").input_value())
    press(student, "Sign in")
    return student


def utc(days):
    return f"{datetime.now(UTC) + timedelta(days):%Y-%m-%dT%H:%M}"


def test_from_the_link_to_a_homework_an_extension_a_regrade_and_the_gradebook(link, new_tab):
    teacher = new_tab(link)
    see(teacher, "welcome", "Sign in as Instructor")
    press(teacher, "Sign in")
    see(teacher, "courses", "Your courses")
    follow(teacher, "Demo course")
    see(teacher, "course", "7 of 8 started")
    teacher.get_by_label("Title").fill("Week 9")
    press(teacher, "Make the assignment")
    follow(teacher, "Choose the problems")
    follow(teacher, "Add from the catalogue")
    teacher.get_by_label("A topic or a method").fill("theorem")
    press(teacher, "Search")
    teacher.get_by_role("link", name="Preview Bayes").click()
    see(teacher, "catalogue", "Find the joint probability")
    press(teacher, "Add Bayes")
    follow(teacher, "See the list")
    follow(teacher, "1. Bayes")
    for box in teacher.locator("[name^='ask ']").all()[1:]:
        box.uncheck()
    teacher.locator("[name^='points ']").first.fill("3")
    press(teacher, "Save the problem")
    see(teacher, "shaping", "1 problem · 3 points")
    follow(teacher, "See the list")
    follow(teacher, "Write your own question")
    teacher.locator("[name='prompt 0']").fill("What is $6 \\times 7$?")
    teacher.locator("[name='answer 0']").fill("42")
    press(teacher, "Save the problem")
    see(teacher, "own-question", "2 problems · 4 points")
    follow(teacher, "See the list")
    see(teacher, "builder", "the same for everyone")
    follow(teacher, "Done")
    see(teacher, "draft", "Students cannot see this yet")
    press(teacher, "Publish")
    work = teacher.url

    student = as_student(new_tab, teacher, "Made-up student 1")
    see(teacher, "person", "cannot be shown again")
    see(student, "due", "What is due")
    follow(student, "Week 9")
    see(student, "before", "Before you start")
    press(student, "Start")
    see(student, "problems", "0 / 4")
    follow(student, "Go to problem 1")
    student.keyboard.type("123")
    expect(student.locator(".preview")).to_contain_text("Reads as")
    student.evaluate("localStorage.clear()")
    student.reload()  # it was saved as it was typed
    expect(student.locator("[name='1a']")).to_have_value("123")
    press(student, "Check")
    see(student, "problem", "2 tries left")

    teacher.goto(work)
    follow(teacher, "Policy")
    see(teacher, "policy", "Tries at each part")
    teacher.get_by_label("Opens").fill(utc(-2))
    teacher.get_by_label("Due").fill(utc(-1))
    teacher.get_by_label("Release marks and solutions").uncheck()
    press(teacher, "Save the policy")
    student.reload()
    see(student, "closed", "This has closed")
    follow(teacher, "Students")
    see(teacher, "students", "missing")
    follow(teacher, "Made-up student 1")
    key = teacher.locator("dt:text('Key') + dd").first.inner_text()
    teacher.get_by_label("Their due time").fill(utc(1))
    press(teacher, "Save their times")
    see(teacher, "sitting", "Saved.")
    student.reload()
    follow(student, "Go to problem 1")
    student.locator("[name='1a']").fill(key)
    press(student, "Check")
    follow(student, "Next problem")
    student.locator("[name='2a']").fill("41")
    press(student, "Check")

    follow(teacher, "See and change their marks")
    see(teacher, "script", "3 / 4")
    follow(teacher, "Accept this answer")
    see(teacher, "regrade", "0/1 → 1/1")
    press(teacher, "Save")
    see(teacher, "regraded", "4 / 4")
    follow(teacher, "Demo course")
    follow(teacher, "Gradebook")
    row = teacher.get_by_role("row", name="Made-up student 1")
    expect(row).to_contain_text("100.0% so far")  # their extension still runs


def test_the_demo_s_exam_is_sat_marked_released_and_asked_about(link, new_tab):
    teacher = new_tab(link)
    press(teacher, "Sign in")
    student = as_student(new_tab, teacher, "Made-up student 8")
    follow(teacher, "People")
    see(teacher, "people", "8 students")
    follow(teacher, "Settings")
    see(teacher, "settings", "Term grades")
    follow(teacher, "Assignments")
    follow(teacher, "Quiz 1")
    see(teacher, "overview", "The hardest parts")
    follow(teacher, "Students")
    follow(teacher, "Made-up student 8")
    key = teacher.locator("dt:text('Key') + dd").first.inner_text()
    teacher.get_by_label("Their due time").fill(utc(1))
    press(teacher, "Save their times")

    follow(student, "Quiz 1")
    press(student, "Start the clock")
    student.locator("[name='1a']").first.fill(key)
    student.context.set_offline(True)
    student.locator("[name='3a']").fill("It was fitted to them.")
    expect(student.locator("#part-3a")).to_contain_text("Not saved yet")
    student.context.set_offline(False)
    expect(student.locator("#part-3a")).not_to_contain_text("Not saved yet")
    # The page's clock runs out in mid-word, and the server's has time left.
    student.locator("[name='3a']").fill("It was fitted to them. So")
    with student.expect_navigation():
        student.evaluate("() => { const now = Date.now; Date.now = () => now() + 36e6; }")
    expect(student.locator("[name='saved-3a']")).to_have_value("It was fitted to them. So")
    press(student, "Hand in")
    see(student, "exam", "Not handed in yet")
    press(student, "Hand in anyway")
    see(student, "handed-in", "Handed in")

    follow(teacher, "See and change their marks")
    follow(teacher, "Mark it by the rubric")
    see(teacher, "rubric", "It was fitted to them.")
    teacher.locator("[name=ticked]").first.check()
    press(teacher, "Save")
    follow(teacher, "Overview")
    teacher.get_by_label("Marks and solutions").check()
    press(teacher, "Save the release")
    student.reload()
    see(student, "marks", "Model answer")
    student.get_by_text("Ask about this mark").last.click()
    student.get_by_label("looked at again in 3a").fill("I also meant that it is too low.")
    with student.expect_navigation():
        student.get_by_role("button", name="Send the request").last.click()
    teacher.reload()
    follow(teacher, "Requests")
    see(teacher, "requests", "I also meant")
    teacher.get_by_label("Your reply").fill("It has to be said.")
    press(teacher, "Send the reply")
    student.reload()
    expect(student.locator("#part-3a")).to_contain_text("It has to be said.")
    follow(teacher, "Demo course")
    follow(teacher, "Gradebook")
    see(teacher, "gradebook", "Homework 1")
    cells = teacher.get_by_role("row", name="Made-up student 8").get_by_role("cell")
    expect(cells.nth(2)).to_have_text(f"{100 * 3 / 14:.1f}%")

    follow(student, "Practise")
    press(student, "Start practising")
    see(student, "practice", "Problem 1")
    press(student, "Sign out")
    see(student, "signed-out", "You are not signed in")
