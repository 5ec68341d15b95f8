"""What `--out` may and may not do to a folder."""

import os
import shutil
import signal

import pytest

from tests.pipeline.support import Campus
from umplugin.core.errors import InputError
from umplugin.pipeline import crawl
from umplugin.pipeline import static_pages as static
from umplugin.settings import Settings
from umplugin.store import Store


@pytest.fixture
def campus(tmp_path):
    campus = Campus.on_sqlite(tmp_path)
    campus.run(course="2")
    return campus


def render(store, out):
    static.render_site(store, Settings(), out, store.results.course_ids())
    return contents(out)


def contents(out):
    return {str(file.relative_to(out)): file.read_bytes() for file in out.rglob("*") if file.is_file()}


def test_the_users_own_files_and_changes_stay(campus, tmp_path):
    ours = render(campus.store, out := tmp_path / "report")
    own = ("course-2/notes.txt", "course-2/students/meeting.html", "course-2/mine/deep/plan.csv")
    for path in (*own, "course-2/tables/students.csv"):
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        (out / path).write_text("my work")
    kept = dict.fromkeys((*own, "course-2/tables/students.kept-1.csv"), b"my work")
    assert render(campus.store, out) == ours | kept
    campus.store.results.delete("2")
    assert render(campus.store, out).keys() == {".umplugin", "index.html", *kept}


def test_a_report_whose_marker_lists_no_files_is_replaced_by_their_names(campus, tmp_path):
    ours = render(campus.store, out := tmp_path / "report")
    (out / "course-2/.umplugin").write_bytes(ours["course-2/.umplugin"].split()[0])
    for pattern in ("*/tables/*-dates-*", "*/work.html", "*/write.html"):
        for file in out.glob(pattern):
            file.unlink()
    theirs = dict.fromkeys(
        ("course-2/notes.txt", "course-2/students/notes.html", "course-2/tables/mine.csv"), b"text"
    )
    for path, content in (theirs | {"course-2/students/999.html": ours["course-2/overview.html"]}).items():
        (out / path).write_bytes(content)
    assert render(campus.store, out) == ours | theirs


def test_another_stores_report_is_not_replaced(campus, tmp_path):
    before = render(campus.store, out := tmp_path / "report")
    with pytest.raises(InputError, match="another store"):
        render(Store(shutil.copytree(campus.folder, tmp_path / "other")), out)
    assert contents(out) == before


@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_kill_leaves_the_earlier_report_whole(campus, tmp_path):
    before = render(campus.store, out := tmp_path / "report")
    if not (child := os.fork()):
        crawl.model_file = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        render(campus.store, out)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    assert contents(out) == before == render(campus.store, out)
