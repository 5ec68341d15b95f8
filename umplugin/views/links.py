"""Where links lead. Static pages and the service each supply their own addresses."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from urllib.parse import urlencode


class Links(ABC):
    """An empty address means that the thing cannot be reached from here, and the page leaves it out."""

    def __init__(self, course: str, site_url: str, messaging: bool = True) -> None:
        self.course, self.site_url, self.messaging = course, site_url.rstrip("/"), messaging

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
        return self.site_url + url if url.startswith("/") and self.site_url.startswith("http") else ""

    def profile(self, user: str) -> str:
        return self.lms("/user/view.php?" + urlencode({"id": user, "course": self.course}))

    def message(self, user: str) -> str:
        return self.lms("/message/index.php?" + urlencode({"id": user})) if self.messaging else ""
