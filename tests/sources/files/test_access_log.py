import gzip
import pickle

import pytest

from tests.sources.files.made import events, notes, read, write
from umplugin.core.errors import InputError

NOON = 1_758_794_400


def line(url, second=0, user="-", status=200, host="192.0.2.1", agent="Firefox/128.0"):
    common = f'{host} - {user} [25/Sep/2025:12:00:{second:02} +0200] "GET {url} HTTP/1.1" {status} 512'
    return f'{common} "-" "{agent}"\n' if agent else f"{common}\n"


def names(course):
    return course.items["name"].take(course.events["item"].cat.codes).tolist()


def test_volatile_parts_go_and_identifying_ones_stay(tmp_path):
    pages = {
        "/mod/page/view.php?sesskey=x1&id=5": "/mod/page/view.php?id=5",
        "/mod/page/view.php?id=6&utm_source=mail": "/mod/page/view.php?id=6",
        "/mod/book/view.php?id=7&chapterid=2": "/mod/book/view.php?chapterid=2&id=7",
        "/mod/book/view.php?chapterid=2&id=7": "/mod/book/view.php?chapterid=2&id=7",
        "/notes/index.html;jsessionid=9": "/notes/",
        "http://example.org//notes/caf%C3%A9.pdf?q=private": "/notes/café.pdf",
    }
    course = read(write(tmp_path / "access.log", "".join(map(line, pages))))
    assert names(course) == list(pages.values())
    assert events(course, "time action item")[0] == (NOON, "read", "5")


def test_assets_failures_and_robots_are_dropped(tmp_path):
    lines = [line("/a"), line("/a.css?v=2"), line("/lib/ajax/service.php"), line("/b", status=404)]
    lines += [line("/a", agent="Googlebot/2.1"), line("/robots.txt", host="::1"), line("/a", host="::1")]
    course = read(write(tmp_path / "access.log", "".join(lines)))
    assert names(course) == ["/a"]
    assert course.dropped == {"asset": 2, "failed request": 1, "robot": 3}


def test_visitors_are_address_and_browser_and_neither_is_kept(tmp_path):
    lines = [line("/a"), line("/b"), line("/a", agent=r"Odd \"browser\""), line("/a", host="192.0.2.2")]
    course = read(write(tmp_path / "access.log", "".join(lines)))
    assert (course.visitors, len(course.students)) == (True, 3)
    assert b"192.0.2" not in pickle.dumps(course)


def test_rotated_logs_in_both_formats(tmp_path):
    old = line("/a", 1, "ana", agent="") * 2 + line("/b", 2, "bo chen", agent="") + line("/c", 3, "ana")
    (tmp_path / "access.log.2.gz").write_bytes(gzip.compress(old.encode()))
    write(tmp_path / "access.log.2", old)
    write(
        tmp_path / "access.log.1",
        "example.org:443 " + line("/d", 4, "ana") + "example.org:443 " + line("/d", 5),
    )
    write(tmp_path / "access.log", line("/login", 6))
    write(tmp_path / "access.log.3", "")
    course = read(*tmp_path.iterdir())
    assert events(course, "user item") == [
        ("ana", "/a"),
        ("ana", "/a"),
        ("bo chen", "/b"),
        ("ana", "/c"),
        ("ana", "/d"),
    ]
    assert not course.visitors


def test_bad_lines_are_shown_and_many_refuse_the_file(tmp_path):
    lines = line("/a") * 3 + "\nnoise\n" + line("/a", second=77) + line("/b") * 100
    assert "lines 5, 6" in notes(read(write(tmp_path / "access.log", lines)))
    with pytest.raises(InputError, match="5 of 6 rows"):
        read(write(tmp_path / "access.log", line("/a") + "noise\n" * 5))


def test_a_line_that_is_cut_short_loses_no_other(tmp_path):
    course = read(write(tmp_path / "access.log", line("/a") * 60 + line("/b")[:-5] + "\n" + line("/c")))
    assert names(course) == ["/a"] * 60 + ["/c"]
    assert "at line 61" in notes(course)


def test_the_second_field_need_not_be_a_dash(tmp_path):
    course = read(write(tmp_path / "access.log", line("/a", user="ana").replace(" - ", " example.org ")))
    assert events(course, "user item") == [("ana", "/a")]
