"""Brings the translation catalogues up to date with the code and templates: `make messages`."""

import ast
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
CATALOGUES = sorted((ROOT / "templates" / "locale").glob("*.po"))
# Each marking function, with the number of texts that it takes.
MARKERS = {"N_": 1, "gettext": 1, "phrase": 1, "counted": 2}
MARKERS |= dict.fromkeys(("Unavailable", "Rejected", "Outdated", "Forbidden"), 1)
JINJA = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}


def is_marked_elsewhere(text):
    """A variable or an N_ call is; a text that is put together here could never be looked up."""
    if isinstance(text, ast.BoolOp):
        return all(map(is_marked_elsewhere, text.values))
    return isinstance(text, ast.Name | ast.Subscript | ast.Attribute) or ast.unparse(text).startswith(
        ("N_(", "counted(", "no_posts(", "_too_few(")
    )


def python_messages(source):
    """From the syntax tree, since Babel's token scanner loses some calls."""
    for call in ast.walk(ast.parse(source)):
        name = isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2]
        texts = call.args[: MARKERS[name]] if name in MARKERS else []
        if texts and all(isinstance(text, ast.Constant) for text in texts):
            yield texts[0].value if len(texts) == 1 else tuple(text.value for text in texts)
        elif not all(map(is_marked_elsewhere, texts)):
            raise ValueError(f"Give this a literal text, or one marked with N_: {ast.unparse(call)}")


def used_messages():
    catalog = Catalog()
    for file in sorted((ROOT / "umplugin").rglob("*.py")):
        for message in python_messages(file.read_text("utf-8")):
            catalog.add(message)
    for _, _, message, _, _ in extract_from_dir(
        ROOT / "templates", [("**.html", "jinja2.ext:babel_extract")], {"**.html": JINJA}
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
