"""The editor of expected paths."""

from umplugin.features.routes import PATH_ENTRY, REMOVED_PATH, STOPS
from umplugin.features.routes.panels import stops
from umplugin.mining.path_language.automaton import build
from umplugin.mining.path_language.names import Names
from umplugin.mining.path_language.parser import MAX_NAMES, parse
from umplugin.mining.path_language.tree import PathError, atoms, quote
from umplugin.views.forms import Again, Fields, Rejected, form
from umplugin.views.pages import ROUTES_PAGE
from umplugin.views.view import View

MAX_NAME = 100
MAX_PATHS = 50
SPARE_STEPS = 4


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


def step_fields(fields: Fields) -> list[str]:
    """Of activities picked from the course's list: those up to the last that is filled, and some more."""
    filled = max((step for step in range(1, MAX_NAMES + 1) if fields.get(f"step{step}")), default=0)
    return [f"step{step}" for step in range(1, min(filled + SPARE_STEPS, MAX_NAMES) + 1)]


def as_fields(view: View, name: str, expression: str) -> dict[str, str]:
    """A path that could have been picked step by step is shown so."""
    labels = {stop["atom"]: stop["label"] for stop in stops(view)}
    steps = expression.split(" ; ")
    if set(steps) <= labels.keys():
        return {"name": name} | {f"step{number}": labels[step] for number, step in enumerate(steps, 1)}
    return {"name": name, "expression": expression}


def _expression(view: View, fields: Fields) -> str:
    by_label = {stop["label"].strip(): stop["atom"] for stop in stops(view)}
    labels = [label for field in step_fields(fields) if (label := fields.get(field, "").strip())]
    steps = [by_label.get(label) or quote(label) for label in labels]
    if text := fields.get("expression", "").strip():
        if mistake := find_mistake(view, text):
            raise Rejected(mistake.message)
        steps.insert(0, f"({text})" if steps and "|" in text else text)
    return " ; ".join(steps)


def _premise(view: View, fields: Fields) -> int:
    return view.version_of(PATH_ENTRY, fields.get("original", ""))


@form("course", ROUTES_PAGE, premise=_premise)
def path(view: View, fields: Fields) -> Again | None:
    """Adds, changes or removes an expected path, or brings back the one that was removed."""
    if fields.get("more"):
        return Again(fields)
    removed: Fields = next((entry.value for entry in view.entries(REMOVED_PATH, "")), {})
    fields = removed if fields.get("undo") else fields
    # `original` is the name of the path that is being changed, if one is.
    original, name = fields.get("original", ""), " ".join(fields.get("name", "").split())
    saved = {entry.key: entry.value for entry in view.entries(PATH_ENTRY, "")}
    if fields.get("remove"):
        if original in saved:
            view.put(REMOVED_PATH, "", {"name": original, "expression": saved[original]})
            view.put(PATH_ENTRY, original, None)
        return None
    others = saved.keys() - {original}
    if name in saved and original not in saved and saved[name] == _expression(view, fields):
        return None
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
    if name == removed.get("name"):
        view.put(REMOVED_PATH, "", None)
    return None
