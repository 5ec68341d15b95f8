import re
import stat
from urllib.parse import urlsplit

import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.served import text_of
from umplugin.cli import cli
from umplugin.core.entries import Entry
from umplugin.core.errors import InputError
from umplugin.pipeline import static_pages
from umplugin.pipeline.crawl import Crawl, file_name
from umplugin.pipeline.static_pages import render_site
from umplugin.settings import Settings
from umplugin.views.render import render_panel


@pytest.fixture(scope="module")
def pages(simulated_store, tmp_path_factory):
    out = tmp_path_factory.mktemp("static") / "pages"
    render_site(simulated_store, Settings(pages={"rows": 40}), out, ["2"])
    return out


def test_every_link_leads_to_a_file_and_nothing_is_loaded_from_elsewhere(pages):
    for page in pages.rglob("*.html"):
        html = page.read_text()
        assert not re.search(r"<script|<img|<link rel=\"stylesheet|url\(|@import", html), page
        for link in map(urlsplit, set(re.findall(r'href="([^"]+)"', html))):
            here = not link.path and f'id="{link.fragment}"' in html
            assert link.scheme or here or (page.parent / link.path).is_file(), (page, link)


def test_pages_are_for_their_owner_only(pages):
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [pages, *pages.rglob("*")]} == {0}


def test_a_students_folder_names_no_classmate(pages, simulated_course):
    names = dict(simulated_course.people[["user", "name"]].to_numpy())
    for user in simulated_course.students:
        files = list((pages / "course-2" / "for-students" / user).iterdir())
        assert {"portlet.html", "model.html", "model.json", "model.owl"} == {file.name for file in files}
        text = " ".join(text_of(file.read_text()) for file in files)
        assert not [name for name in names.values() if name in text and name not in names[user]]


def test_a_long_table_is_paged_and_sorted(pages, simulated_course):
    def listed(file):
        return re.findall(
            r'<th scope="row"[^>]*><a href="[^"]*students/(\w+).html', (pages / "course-2" / file).read_text()
        )

    first, second = listed("students.html"), listed("views/students-roster_page-2.html")
    assert len(first) == 40
    assert sorted(first + second) == sorted(simulated_course.students)
    last_seen = simulated_course.events.groupby("user", observed=False)["time"].max().fillna(0)
    assert last_seen[listed("views/students-roster_order-last_seen.html")].is_monotonic_increasing


def test_a_private_answer_stays_out_of_the_files(own_store, simulated_course, tmp_path):
    user = simulated_course.students[0]
    own_store.typed.put(Entry("2", "context", user, "personal", {"about": "my secret"}, user, "nobody"))
    render_site(own_store, Settings(), tmp_path / "out", ["2"])
    assert not [file for file in (tmp_path / "out").rglob("*.*") if b"my secret" in file.read_bytes()]


def test_somebody_elses_files_are_not_replaced(simulated_store, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(InputError, match="another folder"):
        render_site(simulated_store, Settings(), tmp_path, ["2"])
    assert (tmp_path / "index.html").read_text() == "mine"


def test_a_course_without_forums_has_no_tab_for_them(tmp_path):
    events = pd.DataFrame(
        {"user": ["Ann/../B", "é"], "time": "2025-01-06 10:00", "action": "read", "item": "x"}
    )
    events.to_csv(tmp_path / "events.csv", index=False)
    arguments = ["run", tmp_path / "events.csv", "--store", tmp_path / "store", "--out", tmp_path / "out"]
    assert CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False).exit_code == 0
    [page] = (tmp_path / "out").glob("*/overview.html")
    assert "routes.html" in page.read_text() and "collaboration.html" not in page.read_text()


@given(st.text(), st.text())
def test_file_names_are_safe_and_distinct(one, other):
    assert re.fullmatch(r"[a-z0-9_~-]{1,51}", file_name(one))
    assert (file_name(one) == file_name(other)) == (one == other)


def test_several_processes_and_kept_panels_write_what_one_plain_pass_does(
    simulated_store, tmp_path, monkeypatch
):
    def written(out):
        return {
            file.relative_to(out): file.read_bytes() for file in out.rglob("*.*") if file.name != ".umplugin"
        }

    monkeypatch.setattr(static_pages, "BATCH", 6)
    render_site(simulated_store, Settings(pages={"rows": 40}), tmp_path / "shared", ["2"])
    monkeypatch.setattr(Crawl, "_panel", lambda crawl, view, panel: render_panel(view, panel))
    monkeypatch.setattr(static_pages, "BATCH", 1000)
    render_site(simulated_store, Settings(pages={"rows": 40}), tmp_path / "plain", ["2"])
    assert written(tmp_path / "shared") == written(tmp_path / "plain")
