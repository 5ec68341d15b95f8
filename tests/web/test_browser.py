"""Every page in Chromium, through the demo's door: axe-core, narrow screens and markup in names."""

import shutil
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from tests.served import COURSE, MARKUP_NAME
from tests.support import missing
from umplugin.views.pages import PAGES
from umplugin.web import demo

WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
LAYOUT_RULES = ["target-size", "scrollable-region-focusable"]
MARKUP = '</textarea></q>"><img src=x onerror="window.injected=1">'


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        missing("Chromium is absent: install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(served, browser, monkeypatch):
    """Opens a page as one of the demo's people, with all its folded parts open."""
    # In place of the demo's own student, the one whose name is markup.
    personas = demo._personas
    monkeypatch.setattr(
        demo, "_personas", lambda *site: personas(*site) | {"student": served.viewers["student"]}
    )
    server = make_server("127.0.0.1", 0, demo.demo_app(served.settings(), served.site), threaded=True)
    Thread(target=server.serve_forever, args=[0.01]).start()
    tab = browser.new_page()

    def visit(persona, path):
        assert tab.goto(f"http://127.0.0.1:{server.port}/{persona}/courses/{COURSE}/{path}").ok
        tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        return tab

    yield visit
    tab.close()
    server.shutdown()


def faults(tab):
    # The open list of groups is meant to cover what lies under it.
    tab.evaluate("document.querySelectorAll('.um-filter').forEach(list => list.open = false)")
    found = []
    for width, rules in ((1280, WCAG_AA), (280, LAYOUT_RULES)):
        tab.set_viewport_size({"width": width, "height": 800})
        violations = (
            Axe().run(tab, options={"runOnly": rules, "resultTypes": ["violations"]}).response["violations"]
        )
        found += [(width, rule["id"], node["target"]) for rule in violations for node in rule["nodes"]]
        if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((width, "scrolls sideways"))
    if tab.locator("img[src=x]").count():
        found.append("a name or an answer became markup")
    return found


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.role} {page.path}")
def test_a_page_meets_wcag_aa(served, visit, page):
    assert faults(visit(page.role, page.path.format(user=served.student))) == []


def test_what_a_student_types_reaches_the_teacher_as_text(served, visit):
    tab = visit("student", "")
    tab.fill("[name=about]", MARKUP)
    tab.check("[name=readers][value=teachers]")
    tab.click("form:has([name=about]) button")
    tab = visit("student", "")
    tab.locator("[name=comment]").first.fill(MARKUP)
    tab.locator("form:has([name=comment]) button").first.click()
    tab = visit("student", "")
    assert tab.input_value("[name=about]") == MARKUP
    assert faults(tab) == []

    tab = visit("teacher", f"students/{served.student}")
    assert MARKUP_NAME in tab.inner_text("h1")
    assert tab.inner_text("main").count(MARKUP) == 2
    assert faults(tab) == []
