"""A file saved again as people do gives the same course, and a bad one a message."""

import csv
import gzip
import io
import json
import tarfile
import zipfile
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.files.made import HEADER, as_csv, download, events, logged, notes, read, write
from umplugin.core.errors import InputError

NAMES = ["José Núñez", 'Zoë "Z" Müller, Jr.', "Françoise Lefèvre"]
ROWS = [logged(f"{20 - n // 10}/03/24, 10:{59 - n:02}:07", 7 + n % 3, NAMES[n % 3]) for n in range(60)]
TABLE = [HEADER.split(","), *ROWS]
TEXT = as_csv(TABLE)
EXPECTED = [
    (str(7 + n % 3), 1710892800 - n // 10 * 86400 + 36000 + (59 - n) * 60 + 7, "read", "5", False)
    for n in reversed(range(60))
]


def with_times(layout):
    times = [layout(datetime.strptime(row[0], "%d/%m/%y, %H:%M:%S")) for row in ROWS]
    return [TABLE[0], *([time, *row[1:]] for time, row in zip(times, ROWS, strict=True))]


def workbook(rows):
    content = io.BytesIO()
    pd.DataFrame(rows).to_excel(content, header=False, index=False, startrow=2, startcol=1)
    return content.getvalue()


def open_document(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    sheet = f'<office:spreadsheet><table:table table:name="Logs">{body}</table:table></office:spreadsheet>'
    body = f"<office:body>{sheet}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


SAVED = {
    "semicolons": lambda: as_csv(TABLE, delimiter=";").encode(),
    "tabs in UTF-16": lambda: as_csv(TABLE, delimiter="\t").encode("utf-16"),
    "Windows code page": lambda: TEXT.encode("cp1252"),
    "byte-order mark": lambda: as_csv(TABLE, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "bare CR": lambda: as_csv(TABLE, lineterminator="\r").encode(),
    "upper case": lambda: as_csv([HEADER.upper().split(","), *ROWS]).encode(),
    "title and empty rows": lambda: as_csv(
        [["Logs, March"], [], *TABLE[:9], [""] * 9, *TABLE[9:], []]
    ).encode(),
    "spaces": lambda: as_csv(TABLE, quoting=csv.QUOTE_ALL).replace('","', '", "').encode(),
    "no header": lambda: as_csv(ROWS).encode(),
    "columns reversed": lambda: as_csv(row[::-1] for row in TABLE).encode(),
    "unknown headers": lambda: as_csv(row[::-1] for row in [list("abcdefghi"), *ROWS]).encode(),
    "oldest first": lambda: as_csv([TABLE[0], *ROWS[::-1]]).encode(),
    "American dates": lambda: as_csv(with_times(lambda time: time.strftime("%m/%d/%Y %I:%M:%S %p"))).encode(),
    "gzip": lambda: gzip.compress(TEXT.encode()),
    "JSON": lambda: json.dumps([[dict(zip(TABLE[0], row, strict=True)) for row in ROWS]]).encode(),
    "XLSX with date cells": lambda: workbook(with_times(lambda time: time)),
    "ODS": lambda: open_document(TABLE),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_same_course_however_it_is_saved(tmp_path, way):
    (path := tmp_path / "download").write_bytes(SAVED[way]())
    course = read(path)
    assert events(course) == EXPECTED
    assert course.people["name"].tolist() == NAMES
    assert course.items["name"].tolist()[1:] == ["Résumé"]


def test_unreadable_rows_are_shown_by_line(tmp_path):
    spanning = logged("21/03/24, 10:00:00", 7, NAMES[0], 'searched the course for "a\nb".')
    course = read(download(tmp_path / "logs.csv", [spanning, logged("soon", 7, NAMES[0]), *ROWS]))
    assert "left out: 1 (no readable time at line 4 ('soon'))" in notes(course)
    assert len(course.events) == 61


def tar_claiming(size):
    member = tarfile.TarInfo("files/video")
    member.size = size
    return gzip.compress(member.tobuf(tarfile.USTAR_FORMAT) + bytes(1024))


REFUSED = {
    "header but no rows": lambda: HEADER.encode(),
    "has no rows": lambda: b"[[]]",
    "is empty": lambda: b"",
    "truncated: the row at line 61": lambda: TEXT.encode()[:-40],
    "truncated or damaged": lambda: gzip.compress(TEXT.encode())[:-30],
    "truncated or damaged. Check": lambda: workbook(TABLE)[:-200],
    "2 of 62 rows cannot be read": lambda: as_csv([*TABLE, *[logged("", 7, "Al")] * 2]).encode(),
    "quotation mark that never closes": lambda: b'user,time,item\n1,1700000000,"a\n2,1700000001,b\n',
    "no column Time": lambda: as_csv(row[1:] for row in TABLE).encode(),
    r"its columns \(city, rain\)": lambda: b"city,rain\nLima,0\n",
    "not a table": lambda: b"Dear all\nSee you on Monday\n",
    "not text": lambda: b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "web page": lambda: b"<!DOCTYPE html><title>Log in</title>",
    "neither a spreadsheet nor": lambda: zipped({"essay.txt": "words"}),
    "size limit is 2,000 MB": lambda: tar_claiming(3 * 10**9),
    "150 times its packed size": lambda: gzip.compress(b"a" * 60_000_000),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_gets_its_cause(tmp_path, message):
    (path := tmp_path / "download").write_bytes(REFUSED[message]())
    with pytest.raises(InputError, match=message):
        read(path)


@given(st.integers(0, len(TEXT)), st.integers(0, 40), st.text('",;\n\r 0-/:é', max_size=4))
def test_damage_never_crashes_or_invents_events(tmp_path, start, length, insert):
    path = write(tmp_path / "logs.csv", TEXT[:start] + insert + TEXT[start + length :])
    try:
        found = events(read(path))
    except InputError:
        return
    assert len(set(EXPECTED) - set(found)) <= 2
    assert len(found) <= len(EXPECTED)
