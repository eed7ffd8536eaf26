"""In a real browser, in the LMS's frame, with third-party cookies blocked."""

from playwright.sync_api import expect

from mlexam.web import pages
from tests.browser import DESKTOP
from tests.hosting.lti.fake import TEACHER
from tests.web.screens import look

PHONE = {"width": 390, "height": 800}
PROBE = "probe=1; SameSite=None; Secure; Path=/"  # the kind that a frame is normally allowed


def see(tab, name, words):
    expect(tab.locator("main")).to_contain_text(words)
    for size in (PHONE, DESKTOP):
        tab.set_viewport_size(size)
        look(tab, f"lti-{name}")


def block_cookies(page):
    controls = {
        "enableThirdPartyCookieRestriction": True,
        "disableThirdPartyCookieMetadata": True,
        "disableThirdPartyCookieHeuristics": True,
    }
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.setCookieControls", controls)


def new_window(page, words="Open in a new window"):
    with page.context.expect_page() as opened:
        page.frame_locator("iframe").get_by_role("button", name=words).click()
    return opened.value


def test_a_launch_and_deep_linking_in_a_frame_with_no_cookies(campus, site, lms, page):
    cookies, serve = [], site.app.wsgi_app

    def probing(environ, start_response):
        def start(status, headers):
            return start_response(status, [*headers, ("Set-Cookie", PROBE)])

        if environ["PATH_INFO"] in ("/lti/launch", "/lti/place"):
            cookies.append(environ.get("HTTP_COOKIE"))
        return serve(environ, start if environ["PATH_INFO"] == "/lti/login" else start_response)

    site.app.wsgi_app, frame = probing, page.frame_locator("iframe")
    lms.enrol("ann")
    campus.link()
    exam = site.assign("exam", title="Midterm")
    cookies.clear()
    page.goto(lms.address("ann"))
    expect(frame.locator("main")).to_contain_text("signed in as Ann")
    assert cookies.pop() == "probe=1"

    block_cookies(page)
    page.goto(lms.address("prof", is_picking=True))
    frame.get_by_label("Midterm").check()
    frame.get_by_role("button", name="Place it").click()
    expect(frame.locator("h1")).to_have_text("Placed Midterm")
    page.goto(lms.address("ann", link := lms.links[0]))
    window = new_window(page)
    expect(frame.get_by_role("button")).to_be_disabled()
    window.get_by_role("button", name="Start the clock").click()
    window.locator("[name='1a']").fill("7319")
    page.goto(lms.address("ann", link))  # a second launch leaves the first window's forms good
    expect(new_window(page).locator("[name='1a']")).to_be_visible()
    assert cookies == [None] * 4
    window.get_by_role("button", name="Hand in").click()
    window.get_by_role("button", name="anyway").click()
    expect(window.locator("main")).to_contain_text("Handed in")
    site.release(exam)
    site.work()
    assert link["marks"] == {"ann": 0.5}

    page.goto(lms.address("prof", link, target="_self"))  # in a window, there is no button
    expect(page).to_have_url(f"{site.host.url}{exam}/")


def test_the_screens(campus, site, lms, page):
    def show(name, words, html):
        """A frame's page is checked alone, since axe does not reach into another site's frame."""
        page.route(
            "**/shown", lambda route: route.fulfill(body=html, content_type="text/html"), times=1
        )
        page.goto(f"{site.host.url}/shown")
        see(page, name, words)

    site.join("bo", name="Bo Wu"), site.join("ann", name="Ann Lee")
    lms.enrol("ann", name="Ann Lee"), lms.enrol("bw", name="Bo Wu")
    campus.link()
    link = campus.place(exam := site.assign("exam", title="Midterm"))
    site.assign("homework", title="Week 2: nearest neighbours", publish=False)
    campus.sit("ann", link, {"1a": "7319"})
    link["is_published"] = False
    site.release(exam)
    site.work()
    campus.launch("ann", lms.add_link({"title": "Last year's quiz", "custom": {"assignment": "x"}}))
    framed = {"within": "iframe"}
    show("open", "Ann Lee", campus.launch("ann", link, **framed).reply.text)
    show("pick", "Midterm", campus.launch("prof", is_picking=True, **framed).reply.text)
    show("refused", "not certain", campus.launch("bw", status=400, **framed).reply.text)
    with site.app.test_request_context():
        show("registered", "Tg5", pages.render("host/lti_registered", {"client_id": "Tg5xQ"}))
    page.goto(lms.address("prof", target="_self"))
    see(page, "notice", "could not be sent")
    page.get_by_role("link", name="See the LMS page").click()
    see(page, "course", "still unpublished")
    lms.enrol("prof", TEACHER, "autumn")
    page.goto(lms.address("prof", course="autumn", target="_self"))
    see(page, "set-up", "Copy an earlier course")
