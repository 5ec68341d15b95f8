"""Long tables, sorted and paged by links so that they need no JavaScript."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from unicodedata import normalize

from umplugin.core.table import Row
from umplugin.views.view import View

# Fewer rows are taken in at a glance.
SORTABLE_FROM = 12


@dataclass(frozen=True)
class Listing:
    view: View
    name: str
    rows: list[Row]
    total: int
    orders: Sequence[str]
    order: str
    page: int
    pages: int

    def order_link(self, column: str) -> str:
        """Empty for the current order, and for a column that cannot be sorted."""
        wanted = [order for order in self.orders if order.lstrip("-") == column and order != self.order]
        return self._link(wanted[0], 1) if wanted and self.total >= SORTABLE_FROM else ""

    def page_link(self, page: int) -> str:
        return self._link(self.order, page) if 1 <= page <= self.pages else ""

    def _link(self, order: str, page: int) -> str:
        query = {
            f"{self.name}_order": order if self.orders and order != self.orders[0] else "",
            f"{self.name}_page": str(page) if page > 1 else "",
        }
        return f"{self.view.link(self.view.path, **query)}#um-{self.name}"


def listing(view: View, name: str, rows: Sequence[Row], orders: Sequence[str] = (), size: int = 0) -> Listing:
    """One page of a panel's rows. `orders` are columns, "-column" for descending, the default first."""
    order = view.query.get(f"{name}_order", "")
    order = order if order in orders else next(iter(orders), "")
    if order:
        column = order.lstrip("-")
        rows = sorted(rows, key=lambda row: _sort_key(row[column]), reverse=order.startswith("-"))
    size = size or view.settings.pages.rows
    pages = max(1, ceil(len(rows) / size))
    asked = view.query.get(f"{name}_page", "")[:9]
    page = min(max(int(asked) if asked.isdecimal() else 1, 1), pages)
    return Listing(
        view, name, list(rows[(page - 1) * size : page * size]), len(rows), orders, order, page, pages
    )


def _sort_key(value: object) -> tuple[bool, object]:
    """Names sort without regard to accents or case, and "Student 2" before "Student 10"."""
    if isinstance(value, str):
        value = re.sub(r"\d+", lambda digits: digits[0].zfill(12), normalize("NFKD", value).casefold())
    return value is not None, value
