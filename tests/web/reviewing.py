"""Uses the review app as a browser with no script would."""

from pathlib import Path

from bs4 import BeautifulSoup
from werkzeug.datastructures import MultiDict

from mlexam.api.desk import Desk
from mlexam.classroom.store import Store
from mlexam.web.review.app import class_app
from tests.running import contents, read_csv, run


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").body.get_text(" ").split())


def scores(folder="class"):
    """Each student's status and score, as the gradebook on disk has them."""
    rows = read_csv(f"{folder}/results/gradebook.csv")
    return {row["id"]: f"{row['status']} {row['score']}".strip() for row in rows}


def assert_grade_agrees(folder="class"):
    """A whole run changes no result, other than those that list what it changed."""

    def results():
        found = contents(f"{folder}/results").items()
        return {p: data for p, data in found if p.name not in ("changes.csv", "report.html")}

    before = results()
    run(f"grade --key {folder}")
    assert results() == before


class Reviewer:
    """One tab. Each method gives the HTML of the page that it ends on."""

    def __init__(self, folder, client=None):
        self.client = client or class_app(Desk(Store.find(Path(folder)))).test_client()

    def tab(self):
        """Another, on the same page."""
        other = Reviewer(None, self.client)
        other.page = self.page
        return other

    def open(self, address, status=200):
        return self._show(self.client.get(address, follow_redirects=True), status)

    def follow(self, text, within="body"):
        return self.open(self._find("a", text, within)["href"].partition("#")[0])

    def press(self, text, /, within="body", status=200, **typed):
        """Send the form of the first button that starts with `text`, with some fields changed."""
        button = self._find("button", text, within)
        form, data = button.find_parent("form"), MultiDict()
        for field in [*form.select("input[name], textarea[name], select[name]"), button]:
            is_off = field.get("type") in ("checkbox", "radio") and not field.has_attr("checked")
            if field.get("name") and not is_off:
                shown = field.select_one("option[selected]") or field.select_one("option") or field
                data.add(field["name"], shown.get("value", shown.get_text()))
        for name, value in typed.items():
            data.setlist(name, value if isinstance(value, list) else [value])
        address = form["action"]
        if form.get("method") == "post":
            return self._show(self.client.post(address, data=data, follow_redirects=True), status)
        return self._show(self.client.get(address, query_string=data), status)

    def _find(self, tag, text, within):
        found = self.page.select(f"{within} {tag}")
        return next(one for one in found if one.get_text().strip().startswith(text))

    def _show(self, response, status):
        assert response.status_code == status, words(response.text)
        self.page = BeautifulSoup(response.text, "html.parser")
        response.close()
        return response.text
