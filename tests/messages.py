"""Brings the translation catalogues up to date with the code and templates: `make messages`."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted((ROOT / "templates" / "locale").glob("*.po"))
KEYWORDS = DEFAULT_KEYWORDS | {"phrase": None, "counted": (1, 2)}
JINJA = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}


def used_messages():
    catalog = Catalog()
    for folder, pattern, method in (("umplugin", "**.py", "python"), ("templates", "**.html", "jinja2")):
        for _, _, message, _, _ in extract_from_dir(
            ROOT / folder, [(pattern, method)], {pattern: JINJA}, KEYWORDS
        ):
            catalog.add(message)
    return catalog


def read(file):
    with file.open("rb") as source:
        return read_po(source)


def write(file, catalog):
    with file.open("wb") as target:
        write_po(target, catalog, width=0, no_location=True, sort_output=True, ignore_obsolete=True)


if __name__ == "__main__":
    for file in CATALOGUES:
        catalog = read(file)
        catalog.update(used_messages(), no_fuzzy_matching=True, update_creation_date=False)
        write(file, catalog)
