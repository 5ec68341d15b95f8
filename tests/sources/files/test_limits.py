"""Small files that would unpack to gigabytes, and damaged ones."""

import gzip
import io
import json
import re
import subprocess
import sys
import tarfile
import zipfile
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

from tests.sources.files.made import log_text, read, write
from tests.sources.files.test_misreadings import EDIT, VISITS
from tests.sources.files.test_xapi import STATEMENTS
from umplugin.core.errors import InputError

MEASURE = """
import resource, sys
from pathlib import Path
from umplugin.settings import Settings
from umplugin.sources.files import read_courses
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
for file in sys.argv[1:]:
    try:
        read_courses([Path(file)], Settings())
    except ValueError as error:
        print(type(error).__name__, error)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def packed(path, members):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_each_is_refused_before_the_memory_is_spent(tmp_path):
    with zipfile.ZipFile(tmp_path / "repeated.ods", "w") as ods:
        cell = '<table:table-cell table:number-columns-repeated="1000" '
        cell += 'office:value-type="float" office:value="1"/>'
        ods.writestr(
            "content.xml", f'<table:table><table:table-row table:number-rows-repeated="999999">{cell}'
        )
    with Workbook(tmp_path / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "user")
        sheet.write("XFD5001", 1)
    packed(tmp_path / "deep.mbz", {"users.xml": b"<a>" * 5_000_000})
    (tmp_path / "huge.csv.gz").write_bytes(gzip.compress(b"a,b,c\n" * 2_000_000) * 250)
    (tmp_path / "sparse.csv.gz").write_bytes(
        gzip.compress(b"user,time,item" + b"," * 1500 + b"\n" + b"a\n" * 5_000_000)
    )
    files = list(tmp_path.iterdir())
    *refusals, kilobytes = subprocess.check_output(
        [sys.executable, "-c", MEASURE, *files], text=True
    ).splitlines()
    assert len(refusals) == len(files) and all(re.match("InputError .* too large", line) for line in refusals)
    assert int(kilobytes) < 500_000


def test_a_number_of_any_length_is_only_text(tmp_path):
    file = write(tmp_path / "log.json", f'[{{"user": {"7" * 5000}, "time": 1711011660, "item": "a"}}]')
    assert read(file).students.tolist() == ["7" * 5000]


@pytest.fixture(scope="module")
def backup(shared):
    with tarfile.open(shared / "moodle-site/downloads/backup_course2.mbz") as archive:
        wanted = (
            each
            for each in archive
            if each.name.endswith(".xml") and "log" not in each.name.rpartition("/")[2]
        )
        return {each.name: archive.extractfile(each).read() for each in wanted}


def test_a_backup_without_logs_gives_work_and_posts_and_a_name_may_be_null(backup, tmp_path):
    users = re.sub(rb"<lastname>[^<]*", b"<lastname>$@NULL@$", backup["users.xml"])
    course = read(packed(tmp_path / "course.mbz", backup | {"users.xml": users}))
    assert (
        (len(course.students), course.has_log) == (57, False)
        and len(course.posts)
        and len(course.submissions)
    )
    bare = {name: content for name, content in backup.items() if not name.startswith("activities/")}
    assert len(read(packed(tmp_path / "course.mbz", bare)).students) == 57


SAMPLES = [
    log_text(*VISITS, EDIT),
    json.dumps(STATEMENTS),
    "user,Date,Time,item\na,21/03/2024,14:05,x\nb,22/03/2024,14:05,y\n",
    "user,item,time,score\na,Essay,21 Mar 2024 14:05 +0100,7/10\n",
    "Course,Time,IP address,Name,Action,Information\nG,2012 May 14 9:00,::1,Ana,page view "
    "(/mod/page/view.php?id=4),Map\n",
    '192.0.2.1 - ana [21/Mar/2024:10:00:00 +0100] "GET /mod/page/view.php?id=4 HTTP/1.1" 200 1 "-" "Fx"\n',
]
SCRAPS = [
    '"',
    ",",
    "\n",
    "\r",
    "\\",
    "\x00",
    "9" * 30,
    "0",
    "-",
    ":",
    "[",
    "{}",
    "null",
    "²",
    "٣",
    "\\ud800",
    " ",
    "",
]


@settings(max_examples=150)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SCRAPS)), max_size=3),
)
@example(SAMPLES[0], [])
def test_a_spoilt_file_is_read_or_refused(tmp_path_factory, text, edits):
    for share, length, scrap in edits:
        place = int(share * len(text))
        text = text[:place] + scrap + text[place + length :]
    with suppress(InputError):
        course = read(write(tmp_path_factory.getbasetemp() / "spoilt", text))
        assert course.as_of > 0 and course.events["time"].is_monotonic_increasing


def test_a_binary_workbook_is_not_laid_out_unmeasured(tmp_path):
    with zipfile.ZipFile(tmp_path / "log.xlsb", "w") as book:
        book.writestr("xl/workbook.bin", "")
    with pytest.raises(InputError, match="Save it as XLSX or CSV"):
        read(tmp_path / "log.xlsb")
