"""Turns a page's panels into HTML."""

import time
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from umplugin.core.catalogue import features
from umplugin.core.phrases import phrase
from umplugin.views.access import Forbidden
from umplugin.views.charts import axis_top
from umplugin.views.forms import all_forms
from umplugin.views.language import Language
from umplugin.views.pages import OPTIONS_PAGE, STUDENT_PATH, WRITE_PAGE, Page, Panel, pages
from umplugin.views.view import View, student_path

TEMPLATES = files("umplugin.templates")
OWN_FRAMES = ("portlet", "digest")


def render_page(view: View, page: Page, render: Callable[[View, Panel], Markup] | None = None) -> Markup:
    """A fragment with its own scoped styles, for a document or for Moodle's layout."""
    if page.role != view.viewer.role:
        raise Forbidden("This is for teachers.")
    view.path = student_path(view.subject) if page.path == STUDENT_PATH else page.path
    nobody = nobody_to_show(view)
    panels = [] if nobody else [(each.name, (render or render_panel)(view, each)) for each in pages()[page]]
    frame = environment(view.language).get_template(
        f"{page.path if page.path in OWN_FRAMES else 'page'}.html"
    )
    return Markup(
        frame.render(
            view=view,
            page=page,
            tabs=[tab for tab in pages() if tab.tab and (tab == page or _is_offered(view, tab))],
            dated=any(each.dated for each in pages()[page]),
            panels=panels,
            nobody=nobody,
            stale=time.time() - view.course.updated > view.settings.pages.stale_hours * 3600,
            styles=styles(),
            script=_script(),
        )
    )


def _is_offered(view: View, tab: Page) -> bool:
    return view.may_configure if tab == OPTIONS_PAGE else not (tab.needs and view.why(tab.needs))


def render_document(language: Language, title: str, body: Markup, course: str = "") -> str:
    """A whole HTML document around a fragment."""
    return environment(language).get_template("document.html").render(title=title, body=body, course=course)


def page_title(view: View, page: Page) -> str:
    if view.is_teacher and page.path == STUDENT_PATH:
        return view.label_of(view.subject)
    return view.language.gettext(page.title)


def nobody_to_show(view: View) -> str:
    """Why a page has no panels, if so."""
    if not view.is_teacher:
        if view.is_student(view.subject):
            return ""
        return view.say(phrase("There is nothing about you here yet. This fills after the next update."))
    if view.students:
        return ""
    if view.viewer.groups == frozenset():
        return view.say(
            phrase("This course uses separate groups and you are in none, so you see no students.")
        )
    if view.course.why_no_students and view.may_see_class:
        return view.say(phrase("This course has no students. %(why)s", why=view.course.why_no_students))
    if view.whole_class:
        return view.say(phrase("This course has no students yet. These pages fill once some are enrolled."))
    return view.say(phrase("There are no students in these groups."))


@cache
def environment(language: Language) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(str(TEMPLATES)),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.policies["ext.i18n.trimmed"] = True
    jinja.install_gettext_translations(language.translations, newstyle=True)  # type: ignore[attr-defined]
    jinja.globals.update(language=language, axis_top=axis_top, zip=zip, forms=all_forms())
    jinja.filters.update(
        say=language.say,
        number=language.number,
        percent=language.percent,
        day=language.day,
        weekday=language.weekday,
        columns=lambda rows, *names: [[row[name] for name in names] for row in rows],
        translate=language.gettext,
    )
    jinja.globals.update(_messages(language))
    for name in ("ui", "charts"):
        jinja.globals[name] = SimpleNamespace(**vars(jinja.get_template(f"{name}.html").module))
    charts: Any = jinja.globals["charts"]
    # Students' pages have thousands of these, and few that differ.
    bar = lru_cache(maxsize=4096)(charts.bar)
    charts.plain_bar = lambda share: bar(round(share or 0, 3))
    return jinja


def _messages(language: Language) -> dict[str, Callable[..., Markup]]:
    """As Jinja's own, which take a tenth of a page's time to find their context."""

    @cache
    def text(message: str) -> Markup:
        return Markup(language.gettext(message))

    def gettext(message: str, /, **values: object) -> Markup:
        return text(message) % values if "%" in message else text(message)

    def ngettext(singular: str, plural: str, count: int, /, **values: object) -> Markup:
        return Markup(language.translations.ngettext(singular, plural, count)) % {"num": count, **values}

    return {"_": gettext, "gettext": gettext, "ngettext": ngettext}


@cache
def styles() -> Markup:
    folders = [TEMPLATES, *(TEMPLATES / feature.__name__.rpartition(".")[2] for feature in features())]
    sheets = [sheet for folder in folders if (sheet := folder / "styles.css").is_file()]
    return Markup(" ".join(" ".join(sheet.read_text("utf-8") for sheet in sheets).split()))


@cache
def _script() -> Markup:
    return Markup((TEMPLATES / "drafts.js").read_text("utf-8"))


def render_panel(view: View, panel: Panel) -> Markup:
    view.panel = panel.name
    if (context := panel.context(view)) is None:
        return Markup()
    html = Markup(environment(view.language).get_template(panel.template).render(context, view=view))
    if view.dates and not panel.dated and view.path not in (OPTIONS_PAGE.path, WRITE_PAGE.path):
        mark = Markup(' <span class="um-tag">{}</span></h2>').format(view.language.gettext("Whole course"))
        return html.replace(Markup("</h2>"), mark, 1)
    return html
