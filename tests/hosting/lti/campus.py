"""A hosted class beside an LMS, and people who go from one to the other."""

from urllib.parse import urlencode
from urllib.request import urlopen

from bs4 import BeautifulSoup

from tests.hosting.lti.fake import TEACHER


def posted(html):
    """Where a page's form goes, and what it holds."""
    form = BeautifulSoup(html, "html.parser").form
    return form["action"], {one["name"]: one["value"] for one in form.select("input[name]")}


def fetch(url, fields=None):
    with urlopen(url, fields and urlencode(fields).encode()) as reply:
        return reply.read().decode()


class Campus:
    def __init__(self, site, lms):
        self.site, self.lms = site, lms
        lms.enrol("prof", TEACHER)

    def begin(self, tab, *arguments, **more):
        """What the LMS has the browser post to the launch."""
        reply = tab.client.post("/lti/login", data=self.lms.login(*arguments, **more))
        assert reply.status_code == 303, reply.text
        return posted(fetch(reply.location))[1]

    def finish(self, tab, fields, status=200, within="document"):
        headers = {"Sec-Fetch-Dest": within}
        reply = tab.client.post("/lti/launch", data=fields, headers=headers, follow_redirects=True)
        return tab._show(reply, status)

    def launch(self, *arguments, tab=None, status=200, within="document", **more):
        tab = tab or self.site.tab()
        return self.finish(tab, self.begin(tab, *arguments, **more), status, within)

    def link(self):
        """The site's instructor links its course, and from then on comes in by the LMS."""
        self.launch("prof", tab=self.site.teacher).press("Link the course")
        self.site.work()

    def place(self, address=None, course="spring"):
        tab = self.launch("prof", course=course, is_picking=True, within="iframe")
        tab.press("Place it", {"assignment": address.rpartition("/")[2] if address else ""})
        assert "Placed" in fetch(*posted(tab.reply.text))
        return self.lms.links[-1]

    def page(self):
        return self.site.teacher.open("/courses/1/lms")

    def sync(self):
        self.site.work(1)
        self.page().press("Read the roster now")
        self.site.work(1)
        return self.page()

    def sit(self, user, link, answers):
        tab = self.launch(user, link).press("Start the clock")
        return tab.press("Hand in", answers | {"action": "anyway"})
