"""Long tables: searched, filtered, sorted and paged without JavaScript."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any
from unicodedata import combining, normalize

from umplugin.core.table import Row
from umplugin.views.campus import Campus
from umplugin.views.view import View

# Fewer rows are taken in at a glance.
SORTABLE_FROM = 12
SORTED_STATIC_PAGES = 2


@dataclass(frozen=True)
class Listing:
    view: View | Campus
    name: str
    rows: list[Row]
    total: int
    orders: Sequence[str]
    order: str
    page: int
    pages: int

    @property
    def choice(self) -> dict[str, str]:
        """What its rows are searched for, and filtered by."""
        return {key: self.view.query.get(f"{self.name}_{key}", "") for key in ("find", "show")}

    def order_link(self, column: str) -> str:
        """The other way round for the current order. Empty for a column that cannot be sorted."""
        usual = next((order for order in self.orders if order.lstrip("-") == column), "")
        # Each order of each filter would be too many static files.
        if not usual or self.total < SORTABLE_FROM or (any(self.choice.values()) and not self.view.is_live):
            return ""
        return self._link(_reversed(usual) if self.order == usual else usual, 1)

    def page_link(self, page: int) -> str:
        """Empty for the later pages of a static table in another order, which would be too many files."""
        offered = self.view.is_live or page <= SORTED_STATIC_PAGES or self.order in ("", *self.orders[:1])
        return self._link(self.order, page) if offered and 1 <= page <= self.pages else ""

    def _link(self, order: str, page: int) -> str:
        query = self.choice | {
            "order": order if self.orders and order != self.orders[0] else "",
            "page": str(page) if page > 1 else "",
        }
        named = {f"{self.name}_{key}": value for key, value in query.items()}
        return f"{self.view.link(self.view.path, **named)}#um-{self.name}"


def listing(
    view: View | Campus, name: str, rows: Sequence[Row], orders: Sequence[str] = (), size: int = 0
) -> Listing:
    """One page of a panel's rows. `orders` are columns, "-column" if it first descends, the default first."""
    rows = found(rows, view.query.get(f"{name}_find", ""))
    order = view.query.get(f"{name}_order", "")
    order = order if order in orders or _reversed(order) in orders else next(iter(orders), "")
    if column := order.lstrip("-"):
        known = (row for row in rows if row[column] is not None)
        ordered = sorted(known, key=lambda row: _sort_key(row[column]), reverse=order.startswith("-"))
        rows = ordered + [row for row in rows if row[column] is None]
    size = size or view.settings.pages.rows
    pages = max(1, ceil(len(rows) / size))
    page = min(page_asked(view, name), pages)
    return Listing(
        view, name, list(rows[(page - 1) * size : page * size]), len(rows), orders, order, page, pages
    )


def page_asked(view: View | Campus, name: str) -> int:
    asked = view.query.get(f"{name}_page", "")[:9]
    return max(int(asked) if asked.isdecimal() else 1, 1)


def found(rows: Sequence[Row], search: str) -> Sequence[Row]:
    """Those whose name or id holds each of the words."""
    if not search.strip():
        return rows
    fits = matcher(search)
    return [row for row in rows if fits(f"{row.get('name', '')} {row.get('user', '')}")]


def search_words(search: str) -> list[str]:
    return _plain(search).split()


def matcher(search: str) -> Callable[[str], bool]:
    words = search_words(search)
    return lambda text: all(map(_plain(text).__contains__, words))


def _reversed(order: str) -> str:
    return order[1:] if order.startswith("-") else f"-{order}"


def _plain(text: str) -> str:
    """Without accents or letter case."""
    if not text.isascii():
        text = "".join(letter for letter in normalize("NFKD", text) if not combining(letter))
    return text.casefold()


def _sort_key(value: object) -> Any:
    """So that "Student 2" comes before "Student 10"."""
    return (
        re.sub(r"\d+", lambda digits: digits[0].zfill(12), _plain(value)) if isinstance(value, str) else value
    )
