"""Where a served page's links and forms lead."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from umplugin.sources.moodle_pages import PERSON_LINKS
from umplugin.store import CourseInfo
from umplugin.views.links import Links
from umplugin.web.tokens import Claims


class ServiceLinks(Links):
    """Through the block where the token gives Moodle's address, else straight to the service at `root`."""

    def __init__(self, course: CourseInfo, claims: Claims, root: str, site_url: str = "") -> None:
        people = PERSON_LINKS if claims.wwwroot else course.person_links
        people = {name: path for name, path in people.items() if claims.messaging or name != "message"}
        super().__init__(course.id, claims.wwwroot or course.site_url or site_url, people)
        self._sesskey = claims.sesskey
        if claims.wwwroot:
            self._start = f"{self.site_url}/blocks/umplugin/view.php?course={quote(course.id)}&path="
        else:
            self._start = f"{root}/courses/{quote(course.id)}/"

    def to(self, path: str, query: Mapping[str, str]) -> str:
        return _address(self._start, path, query)

    def form(self, name: str) -> str:
        return self._start + name

    def form_fields(self) -> Mapping[str, str]:
        return {"sesskey": self._sesskey} if self._sesskey else {}


def campus_link(claims: Claims, root: str, path: str, query: Mapping[str, str]) -> str:
    through_moodle = (
        f"{claims.wwwroot.rstrip('/')}/blocks/umplugin/across.php?category={claims.category}&path="
    )
    return _address(through_moodle if claims.wwwroot else f"{root}/across/", path, query)


def _address(start: str, path: str, query: Mapping[str, str]) -> str:
    if path.startswith("export/"):
        # Whoever clicks will open it in a spreadsheet, and Excel reads UTF-8 only after the mark.
        query = {**query, "bom": "1"}
    joint = "&" if "?" in start else "?"
    return start + path + (joint + urlencode(query) if query else "")
