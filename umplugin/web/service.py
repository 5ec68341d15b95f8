"""What the routes share: the settings, the store, and the way to a View."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

from flask import Response, has_request_context, request
from werkzeug.exceptions import NotFound

from umplugin.core.errors import Stopped
from umplugin.core.phrases import N_
from umplugin.settings import Settings
from umplugin.store import Store
from umplugin.store.health import RESULTS_FILE, TYPED_FILE, damage_in
from umplugin.views.campus import Campus
from umplugin.views.view import View
from umplugin.web.helpers import Helpers
from umplugin.web.links import ServiceLinks, campus_link
from umplugin.web.tokens import Claims

Answer = TypeVar("Answer")

QUICKLY_CHECKED_BYTES = 50_000_000
_NO_RESULTS = f"{RESULTS_FILE} is gone. `umplugin run` rebuilds it."
_GONE = "The store is gone. Bring back what people typed with `umplugin restore`, then run `umplugin run`."


@dataclass(frozen=True)
class Route:
    method: Literal["GET", "POST", "DELETE"]
    path: str
    # The roles that reach the handler. What each then sees is for views/access.py to decide.
    roles: frozenset[str]
    # Called with the Service, the Claims and the path's parts other than the course.
    handler: Callable[..., Response]
    # The limits that it counts against.
    kind: Literal["reads", "downloads", "writes", "privacy"] = "reads"
    # A token for thousands of courses is too long for a header, so it may be posted as RFC 6750 says.
    posted_token: bool = False


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._store = Store(settings.store)
        self._files = self._identity()
        self._helpers = Helpers(2, niceness=10)
        self._checked: tuple[object, str] = None, ""

    def damage(self, suspected: bool = False) -> str:
        """What is wrong with the store. Its files are looked into again only once they have changed."""
        folder = self.settings.store
        files = [file.stat() for name in (TYPED_FILE, RESULTS_FILE) if (file := folder / name).exists()]
        state = [(file.st_ino, file.st_size, file.st_mtime_ns) for file in files]
        if not files:
            return _GONE
        if state != self._checked[0] or (suspected and not self._checked[1]):
            thorough = sum(file.st_size for file in files) < QUICKLY_CHECKED_BYTES
            lost = len(files) < 2 or not files[-1].st_size
            self._checked = state, damage_in(folder, thorough) or (_NO_RESULTS if lost else "")
        return self._checked[1]

    def aside(self, work: Callable[..., Answer], *arguments: object) -> Answer:
        """Have another process do long work, which here would keep blocks waiting for the interpreter."""
        return self._helpers.submit(_with_service, self.settings, work, *arguments).result()

    @property
    def store(self) -> Store:
        """Opened again after a rebuild has replaced its files, since open connections keep the old ones."""
        if self._identity() != self._files or not all(self._files):
            if not Store.exists(self.settings.store):
                raise Stopped(_GONE)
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
            root = request.script_root if has_request_context() else ""
            links = ServiceLinks(snapshot.info, claims, root, self.settings.moodle.url)
            yield View(snapshot, store.typed, claims.viewer(), self.settings, links, query, subject)

    @contextmanager
    def campus(self, claims: Claims, query: Mapping[str, str]) -> Iterator[Campus]:
        store, root = self.store, request.script_root if has_request_context() else ""
        links = partial(ServiceLinks, claims=claims, root=root, site_url=self.settings.moodle.url)
        own_link = partial(campus_link, claims, root)
        with store.results.transaction(write=False):
            yield Campus(store, self.settings, claims.viewers(), claims.lang, links, own_link, query)

    def _identity(self) -> list[int]:
        files = (self.settings.store / name for name in (TYPED_FILE, RESULTS_FILE))
        return [stat.st_ino if file.exists() and (stat := file.stat()).st_size else 0 for file in files]


def _with_service(settings: Settings, work: Callable[..., Answer], *arguments: object) -> Answer:
    return work(Service(settings), *arguments)
