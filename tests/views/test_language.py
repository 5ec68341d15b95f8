import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from tests.messages import CATALOGUES, python_messages, read, used_messages
from tests.served import text_of
from umplugin.core.phrases import dated, phrase, say
from umplugin.settings import Settings
from umplugin.views.language import language
from umplugin.views.links import Links
from umplugin.views.pages import STUDENT_PATH, find_page, pages
from umplugin.views.render import render_page
from umplugin.views.view import View
from umplugin.views.viewer import Viewer

TEACHER = Viewer("3", "teacher", groups=None, grades=True, configure=True, timezone="UTC")
SPANISH_MONTHS = ("ene", "feb", "mar", "abr", "may", "jun", "jul", "ago", "sept", "oct", "nov", "dic")
spanish = pytest.mark.parametrize("lang", ["es", "es_mx"])


class PlainLinks(Links):
    def to(self, path, query):
        return path

    def form(self, name):
        return name


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def slots(text):
    """Placeholders, every other per cent sign, and HTML tags."""
    return sorted(re.findall(r"%\(\w+\)s|%|</?\w+>", text))


@pytest.fixture(scope="module")
def messages():
    return [message for message in used_messages() if message.id]


@pytest.fixture
def show(simulated_store):
    with simulated_store.results.reading("2") as snapshot:

        def view(viewer, subject=""):
            return View(
                snapshot, simulated_store.typed, viewer, Settings(), PlainLinks("2", "", {}), subject=subject
            )

        student = min(view(TEACHER).students)

        def text(role, path, lang):
            viewer = TEACHER if role == "teacher" else Viewer(student, "student", None, timezone="UTC")
            seen = view(replace(viewer, lang=lang), student if path == STUDENT_PATH else "")
            return text_of(render_page(seen, find_page(path, role)))

        yield text


@pytest.mark.parametrize("file", CATALOGUES, ids=lambda file: file.stem)
def test_every_message_is_translated_with_its_placeholders(file, messages):
    catalogue, faulty = read(file), []
    for message in messages:
        entry = catalogue.get(message.id)
        translations = forms(entry.string) if entry and not entry.fuzzy else [""]
        if not all(translations) or [*map(slots, translations)] != [*map(slots, forms(message.id))]:
            faulty.append(message.id)
    assert messages
    assert not faulty, "Run `python -m tests.messages`, then translate these."


def test_extraction_finds_nested_phrases_and_refuses_built_ones():
    source = 'def f():\n "Doc."\n raise E(phrase("a " "b", x=counted("c", "d", len(y)), z=phrase(TEXTS[0])))'
    assert list(python_messages(source)) == ["a b", ("c", "d")]
    with pytest.raises(ValueError, match="literal"):
        list(python_messages('phrase(f"{x} left")'))


def test_a_day_in_a_phrase_is_local_on_a_page_and_iso_in_an_export():
    absence = phrase("no visit since %(date)s", date=dated(33))
    assert say(absence) == "no visit since 1970-02-03"
    assert language("en").say(absence) == "no visit since 3 Feb 1970"
    assert language("es").say(absence).endswith(" 3 feb 1970")


@spanish
def test_a_teachers_page_is_spanish_with_a_decimal_comma(show, lang):
    page = show("teacher", "collaboration", lang)
    assert "Quién responde a quién" in page
    whole, decimals = re.search(r"Density (\d)\.(\d+)", show("teacher", "collaboration", "en")).groups()
    assert f"Densidad {whole},{decimals}" in page


@spanish
def test_a_students_page_is_spanish(show, lang):
    page = show("student", STUDENT_PATH, lang)
    assert "Tiempo en el curso" in page
    assert "Tus profesores pueden ver esta página" in page
    assert not re.search(r"\d\.\d\d?\b", page)


@spanish
@pytest.mark.parametrize(("role", "path"), [("teacher", "overview"), ("student", STUDENT_PATH)])
def test_dates_are_local(show, simulated_site, role, path, lang):
    day = datetime.fromtimestamp(simulated_site.as_of, UTC)
    assert f"Datos del {day.day} {SPANISH_MONTHS[day.month - 1]} {day.year}" in show(role, path, lang)


@pytest.mark.parametrize("page", pages(), ids=lambda page: f"{page.role}-{page.path}")
def test_no_page_keeps_an_english_sentence(show, messages, page):
    sentences = [text for message in messages for text in forms(message.id) if text.count(" ") >= 3]
    english, translated = (show(page.role, page.path, lang) for lang in ("en", "es"))
    assert translated != english
    assert [sentence for sentence in sentences if sentence in translated] == []


@spanish
def test_numbers_have_spanish_separators(lang):
    assert language(lang).number(12345.5, 1) == "12.345,5"


@pytest.mark.parametrize("lang", ["xx", "est", ""])
def test_an_unknown_language_gives_english(show, lang):
    page = show("student", STUDENT_PATH, lang)
    assert "Time in the course" in page
    assert page == show("student", STUDENT_PATH, "en")
