"""The block's outbox and digest against a stand-in, with the service's real answers."""

import json
from html import escape
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.contact.test_writing import flagged, ticks
from tests.served import text_of
from tests.web.test_block import BLOCK, CLASS, block_claims, php
from tests.work.test_pages import rows

CLAIMS = {"sub": "2", "sends": True, "logged_in_as": False, "frozen": False, "groups": ["1"]}


@pytest.fixture
def moodle(tmp_path):
    (tmp_path / "message").mkdir()
    (tmp_path / "message/lib.php").touch()
    stand_in = Path(__file__).with_name("messaging_stand_in.php")
    return lambda **situation: json.loads(php(stand_in, BLOCK, tmp_path, input=json.dumps(situation)))


def test_each_gets_one_message_and_those_not_reached_are_named(served, moodle):
    users = [served.student, *sorted(set(served.students) - {served.student})[:4]]
    fields = {"text": "Hello {first_name},\r\nbye", "do": "send", **ticks(users)}
    outbox = served.post("teacher", "message", fields, sends=True).json
    assert rows(served, "contacts") == []
    troubles = dict(
        zip(
            ("blocking", "suspended", "unenrolled", "moved"), ([int(user)] for user in users[1:]), strict=True
        )
    )
    done = moodle(outbox=outbox, claims=CLAIMS, **troubles)
    first_name = served.names[served.student].rpartition(" ")[0]
    assert done["messages"] == [[int(served.student), f"Hello {escape(first_name)},<br>\nbye"]]
    for report in done["reports"]:
        page = served.post("teacher", "sent", dict(parse_qsl(report)), sends=True).location
    assert sorted(row["kind"] for row in rows(served, "contacts")) == ["message"] + ["unreached"] * 4
    reached, unreached = text_of(served.get("teacher", page.partition("/2/")[2]).text).split(
        "could not be reached"
    )
    assert served.names[users[0]] in reached and all(served.names[user] in unreached for user in users[1:])
    again = served.post("teacher", "message", fields, sends=True).json
    assert [message["user"] for message in again["messages"]] == users[1:]


@pytest.mark.parametrize("claim", [{"logged_in_as": True}, {"frozen": True}, {"sends": False}])
def test_some_send_nothing(moodle, claim):
    done = moodle(
        outbox={"batch": "", "template": "", "messages": [{"user": "7", "text": "Hello"}]},
        claims=CLAIMS | claim,
    )
    assert (done["refused"], done["messages"]) == ("nopermissions", [])


def test_writing_to_several_takes_moodles_capability():
    able = [CLASS, "moodle/site:sendmessage", "moodle/course:bulkmessaging"]
    assert [block_claims(capabilities=held)["sends"] for held in (able, able[:2], able[::2])] == [
        True,
        False,
        False,
    ]


def test_the_digest_comes_once_with_counts_and_no_name_and_only_with_news(served, moodle):
    served.run("--as-of", "2025-10-28T12:00", "--only", "attention")
    served.post("student", "dispute", {"inference": "level"})
    listed = served.client().get("/courses", headers=served.headers("site")).text
    news = {
        viewer: served.get(viewer, "digest").text for viewer in ("teacher", "tutor", "tutor without groups")
    }
    answers = {
        "0 /courses": listed,
        **{f"{id} /courses/2/digest": text for id, text in enumerate(news.values(), 5)},
    }
    sent = dict(moodle(teachers=[5, 6, 7], answers=answers)["notifications"])
    assert len(moodle(teachers=[5, 6, 7], answers=answers)["notifications"]) == len(sent) == 2
    new = flagged(served, "new")
    assert f"Course 2 {len(new)} students are new on your list." in text_of(sent[5])
    assert "1 student disputes" in sent[6] and f"{len(new)} students are new" not in sent[6]
    assert not any(name.split()[-1] in sent[5] for name in served.names.values())
