"""The signed token in which Moodle vouches for the viewer."""

import zlib
from base64 import b64decode
from itertools import accumulate
from typing import Literal
from zoneinfo import ZoneInfo

import jwt
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from umplugin.core.errors import InputError
from umplugin.views.viewer import Viewer

ALGORITHM = "HS256"
# RFC 7518 asks for a key as long as the hash. The count of characters catches "aaaa..." and "abcabc...".
SECRET_LENGTH = 32
SECRET_CHARACTERS = 8


class Rights(BaseModel):
    """What may differ from course to course. One that is left out grants nothing."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    # Those that these are for, in a request across courses.
    courses: frozenset[str] = frozenset()
    groups: frozenset[str] | None = frozenset()
    grades: bool = False
    full_names: bool = False
    openable: frozenset[str] | None = None
    unlisted: frozenset[str] = frozenset()

    @field_validator("courses", "groups", "openable", "unlisted", mode="before")
    @classmethod
    def _unpacked(cls, ids: object) -> object:
        """A long list comes as the steps between its ids, with commas, deflated and in base64."""
        if not isinstance(ids, str):
            return ids
        try:
            steps = zlib.decompress(b64decode(ids), wbits=-zlib.MAX_WBITS)
        except zlib.error:
            raise ValueError("not deflated") from None
        return list(map(str, accumulate(map(int, steps.split(b",")))))


class Claims(Rights):
    """A claim that is left out grants nothing, except that a teacher of the whole class may configure it."""

    sub: str = Field(min_length=1)
    # None in a request across courses, or about the whole site.
    course: str | None
    role: Literal["teacher", "student", "manager", "privacy", "site"]
    across: tuple[Rights, ...] = ()
    # The LMS's category that a manager's links stay in; 0 for the site.
    category: int = 0
    lang: str = "en"
    logged_in_as: bool = False
    configure: bool = True
    frozen: bool = False
    timezone: str = ""
    messaging: bool = True
    sends: bool = False
    wwwroot: str = Field("", pattern="^(https?://.+)?$")
    sesskey: str = ""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        """PHP may know a zone that this machine does not; the course's own then serves."""
        try:
            return zone and ZoneInfo(zone).key
        except (KeyError, ValueError, OSError):
            return ""

    def viewers(self) -> dict[str, Viewer]:
        """For each course that a request across courses is about."""
        return {
            course: viewer
            for rights in self.across
            for viewer in [self.viewer(rights)]
            for course in sorted(rights.courses)
        }

    def viewer(self, rights: Rights | None = None) -> Viewer:
        assert self.role in ("teacher", "student", "manager")
        rights = rights or self
        return Viewer(
            user=self.sub,
            role="student" if self.role == "student" else "teacher",
            groups=rights.groups,
            grades=rights.grades,
            configure=self.configure,
            logged_in_as=self.logged_in_as,
            lang=self.lang,
            names_in=self.lang.lower().replace("-", "_"),
            timezone=self.timezone,
            openable=rights.openable,
            unlisted=rights.unlisted,
            frozen=self.frozen,
            sends=self.sends,
            full_names=rights.full_names,
        )


def strong_secret(secret: str) -> str:
    """Without the spaces that pasting adds, which the block drops too."""
    secret = secret.strip()
    if len(secret) < SECRET_LENGTH or len(set(secret)) < SECRET_CHARACTERS:
        cause = "The secret is too easy to guess" if secret else "The service has no secret"
        raise InputError(
            f"{cause}. Set UMPLUGIN_SECRET to at least {SECRET_LENGTH} random characters, "
            "such as the output of `openssl rand -hex 32`."
        )
    return secret


def read_claims(authorization: str, secret: str) -> Claims:
    scheme, _, token = authorization.partition(" ")
    if scheme.lower() != "bearer":
        raise _refusal("There is no token. Send the header Authorization: Bearer TOKEN.")
    try:
        return Claims.model_validate(jwt.decode(token, secret, [ALGORITHM], {"require": ["exp"]}))
    except jwt.ExpiredSignatureError:
        raise _refusal("The token has expired. Check that Moodle's clock and this one agree.") from None
    except jwt.InvalidTokenError:
        raise _refusal("The token is not valid. Check that Moodle has this service's secret.") from None
    except ValidationError as error:
        raise _refusal(f"The token's claim {error.errors()[0]['loc'][0]} is missing or not valid.") from None


def _refusal(reason: str) -> Unauthorized:
    return Unauthorized(reason, www_authenticate=WWWAuthenticate("Bearer"))
