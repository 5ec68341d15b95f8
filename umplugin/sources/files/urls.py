"""URL equivalence classes: requests that differ only in volatile parts are one page."""

import re
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umplugin.core.errors import InputError
from umplugin.settings.files import FileSettings
from umplugin.sources.files.labels import Mask, labelled
from umplugin.sources.moodle_events import action_of

_ACTIVITY = re.compile(r".*/mod/(\w+)/view\.php\?(?:chapterid=(\d+)&)?id=(\d+)")
_MOODLE_PAGES = {
    "/course/view.php": "view_course",
    "/course/section.php": "view_course",
    "/mod/forum/discuss.php": "read_thread",
    "/mod/quiz/attempt.php": "attempt_quiz",
    "/mod/quiz/review.php": "review_quiz",
    "/grade/report/user/index.php": "check_grades",
    "/user/index.php": "view_people",
    "/user/view.php": "view_people",
    "/search.php": "search",
}


def page_classes(requests: pa.ChunkedArray, settings: FileSettings) -> tuple[pd.Categorical, Mask]:
    """Each request's page ("" if it asks for none), and whether it is an asset.

    Session keys make most requests distinct, so Arrow drops them before Python sees any.
    """
    encoded = pc.dictionary_encode(requests).combine_chunks()
    pieces = pc.split_pattern(
        pc.replace_substring(pc.replace_substring(encoded.dictionary, "?", " "), "&", " "), " "
    )
    words, starts = pieces.values, pieces.offsets.to_numpy()
    keep = matching(words, f"^({'|'.join(map(re.escape, settings.url_keys))})=", "url_keys")
    keep[starts[:-1]] = keep[np.minimum(starts[:-1] + 1, len(keep) - 1)] = True
    kept_starts = np.concatenate([[0], np.cumsum(keep)])[starts].astype(np.int32)
    reduced = pc.binary_join(
        pa.ListArray.from_arrays(kept_starts, words.filter(keep)), " "
    ).dictionary_encode()
    urls = [
        _canonical(text.decode(errors="replace")) for text in reduced.dictionary.cast(pa.binary()).to_pylist()
    ]
    assets = matching(
        pa.array([url.partition("?")[0] for url in urls], pa.string()), settings.assets, "assets"
    )
    codes = reduced.indices.to_numpy()[encoded.indices.to_numpy()]
    return labelled(codes, urls), assets[codes]


def matching(texts: pa.Array, pattern: str, setting: str) -> Mask:
    try:
        found: Mask = pc.match_substring_regex(texts, pattern, ignore_case=True).to_numpy(False, True)
    except pa.ArrowInvalid as error:
        raise InputError(f"files.{setting} is not a regular expression ({error}). Correct it.") from None
    return found & bool(pattern)


def _canonical(request: str) -> str:
    method, target, *parameters = [*request.split(" "), ""]
    if method not in ("GET", "POST") or not target:
        return ""
    path = re.sub(r"^https?://[^/]*|[;#].*", "", target)
    path = re.sub(r"/index\.html?$", "/", re.sub("/+", "/", "/" + unquote(path)))
    query = sorted({unquote(parameter.partition("#")[0]) for parameter in parameters if parameter})
    return f"{path}?{'&'.join(query)}" if query else path


def understand_page(url: str) -> tuple[str, str, str]:
    """The action, the item and its kind. Moodle's activities go by their course-module id."""
    if found := _ACTIVITY.fullmatch(url):
        module, chapter, id = found.groups()
        action = action_of(f"mod_{module}/course_module_viewed")
        return (action, f"{id}:{chapter}", "chapter") if chapter else (action, id, module)
    path = url.partition("?")[0]
    action = next((action for page, action in _MOODLE_PAGES.items() if path.endswith(page)), "read")
    if url == "/" or action == "view_course":
        return "view_course", url, "course"
    return action, url, ""
