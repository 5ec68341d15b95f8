"""Keys by which ids are sorted, names are matched and contents are compared."""

import hashlib
import re
import unicodedata


def natural(id: str) -> tuple[int, str]:
    """Numbers in order of size, then other ids."""
    return (len(id) if id.isdecimal() else 1 << 30, id)


def folded(text: str) -> str:
    """Without letter case, compatibility forms or runs of white space."""
    return re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text).casefold())


def digest(*parts: object) -> str:
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()
