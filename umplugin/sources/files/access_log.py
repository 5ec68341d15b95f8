"""Web servers' access logs in Common and Combined format (after Donnellan and Pahl)."""

import hashlib
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from umplugin.core.phrases import N_, Phrase
from umplugin.sources.files.anonymity import SURVEYS
from umplugin.sources.files.dates import read_times
from umplugin.sources.files.formats import open_text, read_options
from umplugin.sources.files.labels import combinations, first_reason, labelled, relabel, where
from umplugin.sources.files.log_rows import ANONYMOUS
from umplugin.sources.files.opening import Content, damaged
from umplugin.sources.files.part import CoursePart, Person, Reading
from umplugin.sources.files.sheet import fault_at, numbered, unreadable
from umplugin.sources.files.urls import matching, page_classes, understand_page

_QUOTED = r'(?:[^"\\\r\n]|\\.)*'
_LINE = re.compile(
    r"^(?P<before>(?:\S+ ){0,6}?)(?P<host>\S+) (?:-|\S+(?= \S+ \[)) (?P<user>[^[\r\n]+?) "
    r"(?P<time>\[\d\d/\w+/\d{4}:[\d:]+) "
    rf'(?P<zone>[+-]\d{{4}}\]) "(?P<request>{_QUOTED})" (?P<status>\d{{3}}) \S+'
    rf'(?P<after>(?: "{_QUOTED}" "(?P<agent>{_QUOTED})")?(?:[^"\r\n]|"{_QUOTED}")*)',
    re.MULTILINE,
)
_SURVEY_PAGE = re.compile(rf"/mod/({'|'.join(SURVEYS)})/")
_WANTED = ("host", "user", "time", "zone", "request", "status", "agent")
_FIELD = re.compile(rf' (?:"{_QUOTED}"|\S*)')
_FIELDS = ("host", "ident", "user", "time", "zone", "request", "status", "size", "referrer", "agent")


def is_access_log(start: str) -> bool:
    return bool(_LINE.search(start[:10_000].replace("\r", "\n")))


def read_access_log(name: str, content: Content, encoding: str, start: str, reading: Reading) -> CoursePart:
    settings = reading.settings.files
    table, ragged = _split(name, content, encoding, start)
    times = read_times(pc.binary_join_element_wise(table["time"], table["zone"], " "), name, reading, False)
    status = _column(table["status"])
    bad = times.bad | ~where(status, re.compile(r"\d{3}").fullmatch)
    faults = []
    if ragged or bad.any():
        shown = (table.select(["time", "zone"]).filter(bad)[:20]).to_pylist()
        faults = [_fault(content, encoding, ragged, [" ".join(row.values()) for row in shown])]
    notes = unreadable(
        name, ragged.total() + int(bad.sum()), ragged.total() + len(bad), faults, settings.bad_share
    )
    page, asset = page_classes(table["request"], settings)
    agent = _column(table["agent"])
    visitor, visitors = combinations(_column(table["host"]), agent)
    robot = matching(pa.array(agent.categories), settings.robots, "robots")[agent.codes]
    robot |= np.bincount(visitor, page == "/robots.txt")[visitor] > 0
    reasons = {
        "unreadable": bad,
        "asset": asset,
        "failed request": where(status, lambda code: not "200" <= code < "400") | (page == ""),
        "robot": robot,
        ANONYMOUS: where(page, _SURVEY_PAGE.search),
    }
    reason = first_reason(len(bad), reasons)
    user = relabel(_column(table["user"]), lambda user: "" if user == "-" else user)
    kept = (reason == "") & ~times.late
    anonymous = bool(kept.any() and (user != "")[kept].mean() < settings.login_share)
    if anonymous:
        user = labelled(
            visitor, [_pseudonym(host, agent, reading.settings.secret) for host, agent in visitors]
        )
    page, user = page[kept].remove_unused_categories(), user[kept].remove_unused_categories()
    pages = {url: understand_page(url) for url in page.categories.tolist()}
    events = pd.DataFrame(
        {
            "user": user,
            "time": times.seconds[kept],
            "action": relabel(page, lambda url: pages[url][0]),
            "item": relabel(page, lambda url: pages[url][1]),
        },
        copy=False,
    )
    items = pd.DataFrame(
        [(item, url, kind, url) for url, (_, item, kind) in sorted(pages.items())],
        columns=["item", "name", "kind", "url"],
    )
    counts = Counter(
        dict(zip(reason.categories[1:], np.bincount(reason.codes[~times.late])[1:].tolist(), strict=False))
    )
    people = {id: Person() for id in user.categories.tolist() if id}
    course = {"visitors": anonymous} if kept.any() else {}
    return CoursePart(
        name, {"events": events, "items": items}, people, course=course, dropped=counts, notes=notes
    )


def _split(name: str, content: Content, encoding: str, start: str) -> tuple[pa.Table, Counter[str]]:
    """A log is a CSV file with spaces. Also returns the lines that are in no known format."""
    lines = _LINE.finditer(start.replace("\r", "\n"))
    # A virtual host may come first, and anything may follow the browser.
    layouts = Counter((line["before"].count(" "), len(_FIELD.findall(line["after"]))) for line in lines)
    (before, after), _ = layouts.most_common(1)[0]
    names = [f"before{n}" for n in range(before)] + [*_FIELDS, *map(str, range(after))][: 8 + after]
    ragged: Counter[str] = Counter()

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        # A quotation mark that never closes takes in the next line too.
        ragged.update(row.text.splitlines())
        return "skip"

    parsing = pyarrow.csv.ParseOptions(
        delimiter=" ", double_quote=False, escape_char="\\", invalid_row_handler=set_aside
    )
    converting = pyarrow.csv.ConvertOptions(
        include_columns=_WANTED,
        include_missing_columns=True,
        column_types=dict.fromkeys(_WANTED, pa.string()),
        check_utf8=False,
    )
    try:
        with content() as stream:
            table = pyarrow.csv.read_csv(stream, read_options(names, encoding), parsing, converting)
    except pa.ArrowInvalid:
        raise damaged(name) from None
    # Lines in the other format, or with a space in the user's name, take the slow way.
    others = []
    for text in sorted(ragged):
        if line := _LINE.fullmatch(text):
            others += [line.groupdict()] * ragged.pop(text)
        elif not text.strip():
            del ragged[text]
    table = pa.concat_tables([table, pa.Table.from_pylist(others, table.schema)])
    return table.set_column(len(_WANTED) - 1, "agent", table["agent"].fill_null("")), ragged


def _fault(content: Content, encoding: str, ragged: Counter[str], times: list[str]) -> Phrase:
    """Arrow's threads do not count lines, so the few to show are looked for afresh."""
    found = []
    with open_text(content, encoding, "replace") as lines:
        for number, line in enumerate(lines, 1):
            if (line := line.rstrip("\r\n")) in ragged or any(time in line for time in times):
                found.append(number)
            if len(found) > 10:
                break
    return fault_at(N_("not in Common or Combined format"), numbered("line", found))


def _column(cells: pa.ChunkedArray) -> pd.Categorical:
    encoded = pc.dictionary_encode(cells).combine_chunks()
    texts = [text.decode(errors="replace") for text in encoded.dictionary.cast(pa.binary()).to_pylist()]
    return labelled(encoded.indices.to_numpy(), texts)


def _pseudonym(address: str, agent: str, secret: str) -> str:
    return "visitor-" + hashlib.blake2s(f"{secret}\n{address}\n{agent}".encode(), digest_size=6).hexdigest()
