"""The editor of expected paths."""

from umplugin.features.routes import PATH_ENTRY, STOPS
from umplugin.features.routes.panels import stops
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.names import Names
from umplugin.mining.path_language.parser import parse
from umplugin.mining.path_language.tree import PathError, atoms, quote
from umplugin.views.forms import Fields, Rejected, form
from umplugin.views.pages import ROUTES_PAGE
from umplugin.views.view import View

MAX_NAME = 100
MAX_PATHS = 50
# Activities picked from the course's list, which follow whatever was written.
CHOSEN_FIELDS = ("step1", "step2", "step3", "step4")


def find_mistake(view: View, expression: str) -> PathError | None:
    """The first thing wrong with an expression, such as a name that the course lacks."""
    try:
        tree = parse(expression)
        build(tree)
    except PathError as error:
        return error
    rows = view.rows(STOPS)
    names = Names([row["id"] for row in rows], [row["name"] for row in rows])
    unknown = next((atom for atom in atoms(tree) if not names.find(atom)), None)
    return PathError(names.complaint(unknown), unknown.start, unknown.stop) if unknown else None


def _expression(view: View, fields: Fields) -> str:
    by_label = {stop["label"].strip(): stop["atom"] for stop in stops(view)}
    labels = [label for field in CHOSEN_FIELDS if (label := fields.get(field, "").strip())]
    steps = [by_label.get(label) or quote(label) for label in labels]
    if text := fields.get("expression", "").strip():
        if mistake := find_mistake(view, text):
            raise Rejected(mistake.message)
        steps.insert(0, f"({text})" if steps and "|" in text else text)
    return " ; ".join(steps)


def _premise(view: View, fields: Fields) -> int:
    return view.version_of(PATH_ENTRY, fields.get("original", ""))


@form("course", ROUTES_PAGE, premise=_premise)
def path(view: View, fields: Fields) -> None:
    """Adds, changes or removes an expected path."""
    # `original` is the name of the path that is being changed, if one is.
    original, name = fields.get("original", ""), " ".join(fields.get("name", "").split())
    if fields.get("remove"):
        view.put(PATH_ENTRY, original, None)
        return
    saved = {entry.key: entry.value for entry in view.entries(PATH_ENTRY, "")}
    others = saved.keys() - {original}
    if name in saved and original not in saved and saved[name] == _expression(view, fields):
        return
    if not 0 < len(name) <= MAX_NAME:
        raise Rejected("Give the path a name of up to %(most)s characters.", most=MAX_NAME)
    if name in others or name in view.settings.paths:
        raise Rejected("There is already a path called “%(name)s”. Choose another name.", name=name)
    if len(others) >= MAX_PATHS:
        raise Rejected("A course can have %(most)s paths. Remove one first.", most=MAX_PATHS)
    expression = _expression(view, fields)
    if mistake := find_mistake(view, expression):
        raise Rejected(mistake.reason)
    view.put(PATH_ENTRY, name, expression)
    if original not in ("", name):
        view.put(PATH_ENTRY, original, None)
