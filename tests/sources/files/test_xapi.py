import json

import pytest

from tests.sources.files.made import read, roles, write
from umplugin.core.errors import InputError


def activity(id, type, name=""):
    return {
        "id": f"https://lms.test/{id}",
        "definition": {"type": f"http://types.test/{type}", "name": {"en-US": name}},
    }


def said(id, user, verb, target, course="1", **more):
    context = {
        "contextActivities": {
            "parent": more.pop("parent", []),
            "grouping": activity(f"course/{course}", "course", "Tides"),
        }
    }
    return {
        "id": str(id),
        "actor": {"mbox": f"mailto:{user}@lms.test", "name": user.title()},
        "verb": {"id": f"http://adlnet.gov/expapi/verbs/{verb}"},
        "object": target,
        "timestamp": f"2024-03-21T10:0{id}:00.123+01:00",
        "context": context | more.pop("context", {}),
        **more,
    }


NOTES, QUIZ = activity("notes", "page", "Notes"), activity("quiz", "assessment", "Knots")
STATEMENTS = [
    said(1, "ana", "experienced", NOTES),
    said(1, "ana", "experienced", NOTES),
    said(
        2,
        "ana",
        "answered",
        activity("q1", "cmi.interaction"),
        parent=[QUIZ],
        result={"score": {"scaled": 0}},
    ),
    said(3, "ana", "passed", QUIZ, result={"score": {"raw": 8, "max": 10}}),
    said(4, "bo", "viewed", NOTES),
    said(5, "tess", "voided", {"objectType": "StatementRef", "id": "4"}),
    said(
        6,
        "bo",
        "scored",
        QUIZ,
        result={"score": {"scaled": 0.5}},
        context={"instructor": {"mbox": "mailto:tess@lms.test"}},
    ),
]
SAVED = {
    "list": lambda: json.dumps(STATEMENTS, indent=1),
    "result": lambda: json.dumps({"statements": STATEMENTS, "more": ""}, indent=1),
    "result on one line": lambda: json.dumps({"statements": STATEMENTS}),
    "lines": lambda: "\r\n\r\n".join(map(json.dumps, STATEMENTS[::-1])),
    "records": lambda: "\ufeff" + json.dumps([{"_id": 1, "statement": each} for each in STATEMENTS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_statements_in_each_container(tmp_path, way):
    course = read(write(tmp_path / "lrs.json", SAVED[way]()))
    assert (course.id, course.name, course.dropped) == ("1", "Tides", {"voided": 2, "repeated": 1})
    assert roles(course) == {"ana@lms.test": "student", "bo@lms.test": "student", "tess@lms.test": "staff"}
    assert course.events["action"].tolist() == ["read", "attempt_quiz", "submit_quiz"]
    assert course.events["time"].tolist() == [1711011660, 1711011720, 1711011780]
    assert course.items[["name", "kind"]].to_numpy().tolist() == [["Notes", "page"], ["Knots", "quiz"]]
    assert course.marks[["points", "maximum"]].to_numpy().tolist() == [[8, 10], [50, 100]]
    assert course.submissions["user"].tolist() == ["ana@lms.test"]


def test_each_course_is_apart(tmp_path):
    file = write(tmp_path / "lrs.json", json.dumps([*STATEMENTS, said(7, "cy", "viewed", NOTES, course="2")]))
    assert read(file, course="2").students.tolist() == ["cy@lms.test"]


def test_statements_without_times_are_refused(tmp_path):
    with pytest.raises(InputError, match="no readable time"):
        read(write(tmp_path / "lrs.json", json.dumps([each | {"timestamp": None} for each in STATEMENTS])))
