"""What the routes share: the settings, the store, and the way to a View."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from flask import Response, request
from werkzeug.exceptions import NotFound, ServiceUnavailable

from umplugin.phrases import N_
from umplugin.settings import Settings
from umplugin.store import Store
from umplugin.views.view import View
from umplugin.web.links import ServiceLinks
from umplugin.web.tokens import Claims


@dataclass(frozen=True)
class Route:
    method: Literal["GET", "POST", "DELETE"]
    path: str
    # The roles that reach the handler. What each then sees is for views/access.py to decide.
    roles: frozenset[str]
    # Called with the Service, the Claims and the path's parts other than the course.
    handler: Callable[..., Response]
    # The rate limit that it counts against. Moodle's privacy tasks work in bulk, and have none.
    limit: Literal["reads", "downloads", "writes"] | None = "reads"


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._store = Store(settings.store)
        self._files = self._identity()

    @property
    def store(self) -> Store:
        """Opened again after a rebuild has replaced its files, since open connections keep the old ones."""
        if self._identity() != self._files:
            if not Store.exists(self.settings.store):
                raise ServiceUnavailable("The store is gone. Run `umplugin run` to rebuild it.")
            self._store = Store(self.settings.store)
            self._files = self._identity()
        return self._store

    @contextmanager
    def view(self, claims: Claims, query: Mapping[str, str], subject: str = "") -> Iterator[View]:
        """All that is read through it comes from one run."""
        store = self.store
        with store.results.reading(claims.course or "") as snapshot:
            if snapshot is None:
                raise NotFound(N_("This course has not been analysed yet. This fills after the next update."))
            links = ServiceLinks(snapshot.info, claims, request.script_root)
            yield View(snapshot, store.typed, claims.viewer(), self.settings, links, query, subject)

    def _identity(self) -> tuple[int, int] | None:
        try:
            return self._store.results.path.stat().st_ino, self._store.typed.path.stat().st_ino
        except FileNotFoundError:
            return None
