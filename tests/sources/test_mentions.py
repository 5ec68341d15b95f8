import pandas as pd
import pytest

from umplugin.features.reading.settings import PreferenceSettings
from umplugin.sources.mentions import count_mentions


def counted(messages, *tags):
    frame = count_mentions(
        messages, pd.DataFrame(tags, columns=["item", "tag"]), PreferenceSettings().level_of
    )
    return {(user, item): count for user, item, count in frame.itertuples(index=False)}


@pytest.mark.parametrize(
    ("tag", "message", "count"),
    [
        ("Graph", "<p>graph</p><p>GRAPH, not paragraph or graphs</p>", 2),
        ("graph", '<a href="/graph" class="graph">here</a>', 0),
        ("linear model", "a linear&nbsp;<b>model</b>", 1),
        ("C++", "c++ and C++17, but not c", 2),
        ("función", "La funcio\u0301n", 1),
        ("回归", "线性回归很难", 1),
    ],
)
def test_a_keyword_counts_as_a_reader_would_see_it(tag, message, count):
    assert counted([(7, message)], ("1", tag)) == {("7", "1"): count}


def test_an_item_sums_its_keywords_and_levels_are_none():
    tags = [("1", "tree"), ("1", "decision tree"), ("1", "Advanced"), ("2", "beginner")]
    messages = [(7, "An advanced decision tree"), (7, "tree"), (8, "I am a beginner")]
    assert counted(messages, *tags) == {("7", "1"): 3, ("8", "1"): 0}


def test_without_keywords_no_message_is_read():
    messages = iter([(7, "unread")])
    assert counted(messages, ("1", "advanced")) == {}
    assert next(messages) == (7, "unread")
