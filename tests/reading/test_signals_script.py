"""The built module signals in Chromium, with a clock that the test moves and no network."""

import json
from pathlib import Path

import pytest

from tests.web.test_browser import browser  # noqa: F401

SCRIPT = Path(__file__).parents[2] / "moodle" / "block_umplugin" / "amd" / "build" / "signals.min.js"
PAGE = """
<nav style="height: 50px; overflow: auto"><p style="height: 900px">Course index</p></nav>
<div role="main" style="height: 9000px">Text</div>
<script>sent = []; navigator.sendBeacon = (url, body) => sent.push(url + "?" + body)</script>
<script>define = (needs, module) => module().init("signals.php", "key", 7); {}
</script>
"""


@pytest.fixture
def tab(browser):  # noqa: F811
    tab = browser.new_page()
    tab.clock.install(time=0)
    tab.clock.pause_at(3600)
    tab.set_content(PAGE.format(SCRIPT.read_text()))
    yield tab
    tab.close()


def fire(tab, target, event):
    tab.evaluate(f"{target}.dispatchEvent(new Event('{event}'))")


def test_a_gesture_is_one_scroll_and_printing_is_reported_at_once(tab):
    for pause in (1000, 50, 50, 1000, 50):
        tab.clock.run_for(pause)
        fire(tab, "document", "scroll")
    tab.clock.run_for(1000)
    fire(tab, "document.querySelector('nav')", "scroll")
    fire(tab, "window", "beforeprint")
    fire(tab, "window", "pagehide")
    assert tab.evaluate("sent") == ["signals.php?sesskey=key&cmid=7&seconds=3&scrolls=2&prints=1"]


def test_a_hidden_or_abandoned_page_gains_no_time(tab):
    tab.clock.run_for(5000)
    for hidden in ("true", "false"):
        tab.evaluate(
            f"Object.defineProperty(document, 'hidden', {{value: {hidden}, configurable: true}}) && 0"
        )
        fire(tab, "document", "visibilitychange")
        tab.clock.run_for(3_600_000)
    seconds = tab.evaluate("sent.map(url => +new URLSearchParams(url).get('seconds'))")
    assert (seconds[0], sum(seconds)) == (5, 305)


def test_the_module_was_built_from_its_source_as_it_is_now():
    built_from = json.loads(SCRIPT.with_suffix(".js.map").read_text())["sourcesContent"]
    assert built_from == [(SCRIPT.parents[1] / "src" / "signals.js").read_text()], "run `make amd`"
