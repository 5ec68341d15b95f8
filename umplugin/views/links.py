"""Where links lead. Static pages and the service each supply their own addresses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from urllib.parse import quote


class Links(ABC):
    """An empty address means that the thing cannot be reached from here, and the page leaves it out."""

    def __init__(self, course: str, site_url: str, people: Mapping[str, str]) -> None:
        self.course, self.site_url, self._people = course, site_url.rstrip("/"), people

    @abstractmethod
    def to(self, path: str, query: Mapping[str, str]) -> str:
        """The address of a page or download, given its path under /courses/{course}/, ids quoted."""

    def form(self, name: str) -> str:
        """Where a Form is posted."""
        return ""

    def form_fields(self) -> Mapping[str, str]:
        """Hidden fields that every post must carry."""
        return {}

    def lms(self, url: str) -> str:
        """An address in the LMS, from its path."""
        return self.site_url + url if url.startswith("/") and self.site_url.startswith(("http", "/")) else ""

    def person(self, page: str, user: str) -> str:
        """Their "profile" in the LMS, or a "message" to them."""
        return self.lms(
            self._people.get(page, "").format(user=quote(user, safe=""), course=quote(self.course, safe=""))
        )
