"""The dashboard's charts as files of their own, taken from its pages so that they show the same."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, SubElement, tostring

from markupsafe import Markup

from umplugin.core.errors import InputError
from umplugin.pipeline.crawl import FileLinks
from umplugin.settings import Settings
from umplugin.store import Store
from umplugin.views.access import Forbidden
from umplugin.views.pages import ONE_STUDENT, pages
from umplugin.views.render import environment, render_page, styles
from umplugin.views.view import View
from umplugin.views.viewer import owner

_VOID = ("input", "br", "img")


def figures(settings: Settings, course: str | None, student: str | None) -> Iterator[tuple[str, str]]:
    """Each file's name and content."""
    store = Store(settings.store)
    with store.results.reading(store.results.choose(course)) as snapshot:
        assert snapshot
        for page in [ONE_STUDENT] if student else [page for page in pages() if page.tab]:
            try:
                view = View(
                    snapshot,
                    store.typed,
                    owner(settings.pages.language),
                    settings,
                    FileLinks(snapshot.info),
                    {},
                    student or "",
                )
            except Forbidden:
                raise InputError(
                    f"The course has no student {student}. `umplugin export students` lists them."
                ) from None
            template = environment(view.language).get_template("figure.html")
            for panel in _Tree(render_page(view, page)).root.iter("section"):
                title = _text(next(panel.iter("h2"), Element("")))
                for number, chart in enumerate(_charts(panel), 1):
                    name = f"{panel.attrib['id'].removeprefix('um-')}{f'-{number}' * (number > 1)}.svg"
                    yield name, template.render(chart, title=title, styles=_drawing_styles())


def _charts(panel: Element) -> Iterator[dict[str, object]]:
    for figure in panel.iter("figure"):
        for svg in figure.findall("svg"):
            svg.tail, caption = None, _text(next(figure.iter("figcaption"), Element("")))
            yield {
                "drawing": Markup(tostring(svg, "unicode")),
                "height": int(svg.attrib["height"]),
                "caption": caption,
                "kind": figure.get("class"),
            }
    bars = [
        (label, Markup("".join(tostring(shape, "unicode") for shape in svg)), svg.get("data-value"))
        for svg in panel.iter("svg")
        if (label := svg.get("data-label"))
    ]
    if bars:
        yield {"bars": bars}


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _drawing_styles() -> Markup:
    """With plain colours, since drawing programs know no variables."""
    colours = dict(re.findall(r"(--um-\w+): (#\w+)", styles()))
    rules = " ".join(re.findall(r"\.umplugin [^{}]*\{[^{}]*(?:fill|stroke): [^{}]*\}", styles()))
    return Markup(re.sub(r"var\((--um-\w+)\)", lambda name: colours[name[1]], rules))


class _Tree(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.root = Element("html")
        self._open = [self.root]
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = SubElement(self._open[-1], tag, {name: value or "" for name, value in attrs})
        self._open += [element] * (tag not in _VOID)

    def handle_endtag(self, tag: str) -> None:
        if self._open[-1].tag == tag:
            self._open.pop()

    def handle_data(self, data: str) -> None:
        parent = self._open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data
