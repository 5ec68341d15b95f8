"""Finds the columns of a Logs download: by header where the language is known, else by content."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow as pa

from umplugin.sources.files.labels import fold, is_no_person, lookup
from umplugin.sources.files.sheet import Sheet, clean
from umplugin.sources.files.vocabulary import FULL_NAME, names_people, split_context

# In Moodle's order.
_TITLES = {
    "time": "Time|Hora|Heure|Zeit|Время|Data/Ora|Tijd",
    "name": FULL_NAME,
    "affected": "Affected user|Usuario afectado|Usuário afetado|Utilisateur concerné|Betroffene/r Nutzer/in"
    "|Затронутый пользователь",
    "context": "Event context|Contexto del evento|Contexto do Evento|Contexte de l'événement|Ereigniskontext"
    "|Контекст события",
    "component": "Component|Componente|Composant|Komponente|Компонент",
    "event": "Event name|Nombre evento|Nombre del evento|Nome do evento|Nom de l'événement|Ereignisname"
    "|Название события",
    "description": "Description|Descripción|Descrição|Beschreibung|Описание",
    "origin": "Origin|Origen|Origem|Origine|Herkunft|Источник",
    "ip": "IP address|Dirección IP|endereço IP|Adresse IP|IP-Adresse|IP-адрес",
}
ROLES = lookup(_TITLES)
_TIME = re.compile(r"(?=.{5,60}$).*\d.*\d ?[:.h時] ?\d\d.{0,12}|\d{5}[.,]\d+|\d{10}")
_IP = re.compile(r"\d{1,3}(\.[\dx*]{1,3}){3}|[\da-f]{0,4}(:[\da-f]{0,4}){2,7}")
# In this order, as an address looks like a time and a description like a context.
_CONTENT: dict[str, Callable[[str], object]] = {
    "description": lambda cell: " with id " in cell.lower(),
    "origin": lambda cell: cell.lower() in ("web", "ws", "cli", "restore"),
    "ip": _IP.fullmatch,
    "context": lambda cell: split_context(cell)[1],
    "time": _TIME.fullmatch,
}
_SIGNS = {"component", "origin"}
_SAMPLES, _SAMPLE_ROWS = 100, 20


def find_columns(sheet: Sheet, person: str) -> tuple[Sheet, dict[str, int]] | None:
    """The rows below the header and the column of each role, if this is a Logs download.

    `person` is the title of the column of people, where the settings give it.
    """
    known = [
        {ROLES[title]: n for n, title in enumerate(map(fold, row)) if title in ROLES} for row in sheet.head
    ]
    header_row = max(range(len(known)), key=lambda row: len(known[row]))
    columns = known[header_row]
    if len(columns) < 3:
        dated = (
            n
            for n, row in enumerate(sheet.head)
            if sum(map(bool, row)) > 1 and any(map(_TIME.fullmatch, row))
        )
        if (first := next(dated, None)) is None:
            return None
        header_row = max((row for row in range(first) if any(sheet.head[row])), default=-1)
        columns = known[header_row] if header_row >= 0 else {}
    by_title = len(columns) >= 3
    sheet = sheet.below(header_row)
    titles = list(map(fold, sheet.header))
    if person and fold(person) in titles:
        columns["name"] = titles.index(fold(person))
    elif "name" not in columns and (named := [n for n, title in enumerate(titles) if names_people(title)]):
        columns["name"] = named[0]
    step = max(len(sheet) // _SAMPLES, _SAMPLE_ROWS)
    rows = pa.concat_tables(sheet.table.slice(start, _SAMPLE_ROWS) for start in range(0, len(sheet), step))
    unknown = len(columns) < sheet.table.num_columns
    sample = [[clean(cell) for cell in cells.to_pylist()] for cells in rows.columns] if unknown else []
    if sample:
        _by_content(sample, columns)
    # Other tables of times and texts are kept out.
    moodle = (
        by_title or "description" in columns or ("context" in columns and len(columns.keys() & _SIGNS) > 0)
    )
    return (sheet, columns) if moodle else None


def _by_content(sample: list[list[str]], columns: dict[str, int]) -> None:
    def free() -> list[int]:
        return [n for n, cells in enumerate(sample) if n not in columns.values() and any(cells)]

    def choose(role: str, score: Callable[[list[str]], float], least: float) -> None:
        scores = {} if role in columns else {n: score(sample[n]) for n in free()}
        if scores and max(scores.values()) >= least:
            columns[role] = max(scores, key=scores.__getitem__)

    for role, test in _CONTENT.items():
        choose(role, lambda cells: float(np.mean([bool(test(cell)) for cell in cells if cell])), 0.5)  # noqa: B023
    usual = {role: n for n, role in enumerate(_TITLES)}
    if len(sample) >= 6 and "context" in columns and all(usual[role] == n for role, n in columns.items()):
        columns.update({role: n for role, n in usual.items() if n < 6})
    if "context" not in columns:
        return
    sample[:] = [[] if n in free() and is_no_person(cells) else cells for n, cells in enumerate(sample)]
    kinds = [split_context(cell)[1] for cell in sample[columns["context"]]]
    choose(
        "component",
        lambda cells: float(np.mean([a == b != "" for a, b in zip(cells, kinds, strict=True)])),
        0.02,
    )
    sources = sample[columns["component"]] if "component" in columns else kinds

    def tells_source(cells: list[str]) -> float:
        """Most event names belong to one component, whereas people use them all."""
        pairs = set(zip(cells, sources, strict=True))
        return len(set(cells)) / len(pairs) if len(pairs) < len(cells) / 4 and _top_share(cells) < 0.9 else 0

    if len(set(sources)) > 1:
        choose("event", tells_source, 0.6)
    choose("affected", lambda cells: cells.count("-") / len(cells), 0.3)
    if "name" not in columns and len(free()) > 1:
        choose("affected", _top_share, 0.3)
    # The most varied column, unless it only numbers the rows.
    choose("name", lambda cells: len(set(cells)) % len(cells), 1)


def _top_share(cells: list[str]) -> float:
    return Counter(cells).most_common(1)[0][1] / len(cells)
