"""The relational index: how often each item's tags occur in a person's messages. Only counts leave here."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import pandas as pd

from umplugin.core.course import cells
from umplugin.core.keys import folded

_MARKUP = re.compile(r"<[^<>]*>")
# A letter that continues a word. Thai, Lao and East Asian letters give no such sign.
_LETTER = r"[^\W\u0e00-\u0eff\u2e80-\ud7af]"


def count_mentions(
    messages: Iterable[tuple[object, str]], tags: pd.DataFrame, level_of: Callable[[str], object]
) -> pd.DataFrame:
    """`Course.mentions` from (author, HTML) pairs: a row for each author and each item that has keywords.

    A count of 0 is an observation, and a missing row is not. Without keywords, no message is asked for.
    """
    keywords = defaultdict(set)
    for item, tag in cells(tags, "item", "tag"):
        if _plain(tag) and not level_of(tag):
            keywords[item].add(_plain(tag))
    patterns = {word: _whole(word) for words in keywords.values() for word in words}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for author, message in messages if patterns else ():
        text = _plain(html.unescape(_MARKUP.sub(" ", message)))
        found = {word: len(pattern.findall(text)) for word, pattern in patterns.items() if word in text}
        counts[str(author)].update(found)
    rows = [
        (author, item, sum(counts[author][word] for word in words))
        for author in sorted(counts)
        for item, words in keywords.items()
    ]
    return pd.DataFrame(rows, columns=["user", "item", "count"])


def _plain(text: str) -> str:
    return folded(text).strip()


def _whole(word: str) -> re.Pattern[str]:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, word[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""
    return re.compile(before + re.escape(word) + after)
