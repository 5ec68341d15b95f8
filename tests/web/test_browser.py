"""Every page in Chromium, through the demo's door: axe-core, narrow screens and markup in names."""

import shutil
from threading import Thread

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from tests.served import COURSE, MARKUP_NAME
from tests.support import missing
from umplugin.store import Store
from umplugin.views.pages import pages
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
    server = make_server(
        "127.0.0.1", 0, demo.demo_app(served.settings(**{"pages.rows": 30}), served.site), threaded=True
    )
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


@pytest.mark.parametrize("page", pages(), ids=lambda page: f"{page.role} {page.path}")
def test_a_page_meets_wcag_aa(served, visit, page):
    assert faults(visit(page.role, page.path.format(user=served.student))) == []


def test_what_a_student_types_reaches_the_teacher_as_text(served, visit):
    tab = visit("student", "")
    tab.fill("[name=about]", MARKUP)
    tab.select_option("[name='readers.personal']", "teachers")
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


def test_a_double_click_excuses_one_task(served, visit):
    served.execute(
        f"DELETE FROM mdl_quiz_attempts WHERE userid = {served.student}", "DELETE FROM mdl_grade_grades"
    )
    served.run("--only", "work")
    tab = visit("teacher", f"students/{served.student}")
    # The page's clock is held, so that a slow machine still makes a double click.
    tab.add_init_script(
        "addEventListener('DOMContentLoaded', () => (window.held = "
        "document.getAnimations()).forEach(a => a.pause()))"
    )
    tab.evaluate("document.querySelectorAll('.um-filter').forEach(menu => menu.open = false)")
    button = tab.get_by_role("button", name="Excuse").first
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    with tab.expect_navigation():
        tab.mouse.click(box["x"] + 9, box["y"] + 9)
    # Wherever the page has scrolled to, the second click comes down on the next task's button.
    box = tab.get_by_role("button", name="Excuse").first.bounding_box()
    tab.evaluate("window.held?.forEach(each => each.currentTime = 250)")
    tab.mouse.click(box["x"] + 9, box["y"] + 9)
    tab.wait_for_timeout(500)
    assert len(Store(served.store).typed.entries(kind="excused")) == 1


def test_what_is_not_saved_yet_outlasts_another_form(served, visit):
    tab = visit("student", "")
    rating = tab.locator("select[name^='rating:']").first
    rating.select_option("4")
    tab.fill("[name=about]", "half a thought")
    with tab.expect_navigation():
        tab.locator("form:has([name=comment]) button").first.click()
    assert (rating.input_value(), tab.input_value("[name=about]")) == ("4", "half a thought")
    assert tab.inner_text("main").count("not saved yet") == 2
    assert not Store(served.store).typed.entries(kind="context")


def test_paging_saves_the_labels(served, visit):
    tab = visit("teacher", "collaboration")
    tab.locator("select[name^=label_]").first.select_option("2")
    with tab.expect_navigation():
        tab.locator("#um-calibration").get_by_role("button", name="Next").click()
    assert "Page 2 of" in tab.inner_text("#um-calibration")
    assert [entry.value for entry in Store(served.store).typed.entries(kind="label")] == [2]


def test_the_keyboard_goes_from_a_ticked_student_straight_to_writing(visit):
    tab = visit("teacher", "overview")
    tab.locator(".um-tick input").first.focus()
    for key in ("Space", "Tab", "Enter", "Tab"):
        tab.keyboard.press(key)
    assert tab.evaluate("document.activeElement.textContent") == "Write to them"
