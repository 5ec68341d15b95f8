import csv
import re

import pytest

from tests.served import text_of
from tests.web.forms import open_form

QUIZ = "Quiz 2: Describing data"


def rows(served, name, viewer="teacher"):
    return list(csv.DictReader(served.get(viewer, f"export/{name}").text.splitlines()))


def task(served, name=QUIZ):
    return next(row for row in rows(served, "tasks") if row["name"] == name)


def missing(served):
    query = (
        "SELECT userid FROM mdl_quiz_attempts JOIN mdl_quiz q ON q.id = quiz WHERE course = 2 AND name = '{}'"
    )
    return set(served.students) - {str(user) for (user,) in served.execute(query.format(QUIZ))}


def listed(response):
    return re.findall(r'<th scope="row"[^>]*><a href="[^"]*students/(\d+)', response.text)


def test_the_grid_filters_and_a_tutor_counts_only_their_own(served):
    path = f"work?grid_show=missing:{task(served)['task']}"
    assert set(listed(served.get("teacher", "work"))) == set(served.students)
    assert set(listed(served.get("teacher", path))) == missing(served) != set()
    assert set(listed(served.get("tutor", path))) == missing(served) & served.tutored
    own = next(row for row in rows(served, "tasks", "tutor") if row["name"] == QUIZ)
    assert (int(own["asked"]), int(own["missing"])) == (
        len(served.tutored),
        len(missing(served) & served.tutored),
    )


def test_the_latest_task_that_went_much_worse_leads(served):
    served.execute(
        "UPDATE mdl_grade_grades SET finalgrade = 1 WHERE itemid IN (SELECT id FROM mdl_grade_items "
        "WHERE itemname = 'Final quiz')",
        "UPDATE mdl_grade_items SET grademax = 10 WHERE itemname = 'Final quiz'",
    )
    served.run()
    assert "“Final quiz” went worse than the other tasks" in text_of(served.get("teacher", "work").text)
    assert "median mark" not in served.get("teacher without grades", "work").text


@pytest.mark.parametrize(
    "change",
    ["SET finalgrade = 0", "SET finalgrade = (userid * 7) % 10", "SET finalgrade = NULL"],
)
def test_changing_every_mark_changes_nothing_for_a_viewer_who_may_not_see_them(served, change):
    def seen(viewer):
        paths = [
            "portlet",
            "overview",
            "work",
            "students",
            "students?roster_order=marks",
            "work?grid_show=to_mark",
        ]
        paths += [f"students/{user}" for user in (served.student, *sorted(missing(served)))]
        paths += [f"export/{name}" for name in ("attention", "tasks", "work")]
        return {path: text_of(served.get(viewer, path).text) for path in paths}

    # Work on paper, and a grade item that is no activity.
    served.execute(
        "INSERT INTO mdl_grade_items (id, courseid, itemtype, itemname, grademax) VALUES "
        "(900, 2, 'manual', 'Oral', 10)",
        "INSERT INTO mdl_grade_grades (itemid, userid, finalgrade, timemodified) SELECT i.id, u.id, 5, 1 "
        "FROM mdl_grade_items i, mdl_user u WHERE itemtype <> 'course' "
        "AND NOT EXISTS (SELECT 1 FROM mdl_grade_grades WHERE itemid = i.id AND userid = u.id)",
    )
    moment = ["--as-of", "2025-11-20T12:00", "--only", "attention"]
    served.run(*moment)
    before = seen("teacher without grades"), seen("teacher")
    served.execute(f"UPDATE mdl_grade_grades {change}")
    served.run(*moment)
    assert seen("teacher without grades") == before[0] and "Oral" not in str(before[0])
    assert seen("teacher")["export/attention"] != before[1]["export/attention"]


def test_a_students_block_leads_with_their_own_deadlines_and_shows_no_mark(served):
    user = min(missing(served))
    quiz = f"(SELECT id FROM mdl_quiz WHERE course = 2 AND name = '{QUIZ}')"
    served.execute(
        f"INSERT INTO mdl_quiz_overrides (quiz, userid, timeclose) VALUES ({quiz}, {user}, 1763726400)"
    )

    def block(time, **claims):
        served.run("--as-of", time, "--only", "work")
        return text_of(served.get("student", "portlet", sub=user, timezone="UTC", **claims).text)

    assert block("2025-11-20T12:00").startswith(f"Your work {QUIZ} Due 21 Nov 2025, 12:00")
    assert f"{QUIZ} Overdue It was due on 21 Nov 2025. It has closed" in block("2025-11-22T12:00")
    assert QUIZ not in block("2025-11-22T12:00", openable=[])
    own = served.get("student", f"students/{served.student}/model.json").json["tables"]
    assert own["work"] and {(row["mark"], row["points"], row["marked"]) for row in own["work"]} == {
        (None, None, None)
    }
    assert {row["marks"] for row in own["work_states"]} == {None}


@pytest.mark.parametrize(("hidden", "state"), [(0, "done"), (1, "missing")])
def test_only_a_mark_that_the_student_can_see_tells_them_that_paper_work_is_in(served, hidden, state):
    user = min(missing(served))
    served.execute(
        "INSERT INTO mdl_grade_grades (itemid, userid, finalgrade, timemodified, hidden) "
        f"SELECT id, {user}, 5, 1, {hidden} FROM mdl_grade_items WHERE courseid = 2 AND itemname = '{QUIZ}'"
    )
    served.run("--only", "work")
    own = served.get("student", f"students/{user}/model.json", sub=user).json["tables"]["work"]
    assert [row["state"] for row in own if row["task_name"] == QUIZ] == [state]


def test_a_teachers_corrections_show_at_once_and_can_be_undone(served):
    before, quiz, user = rows(served, "tasks"), task(served)["task"], min(missing(served))
    open_form(served, "teacher", f"students/{user}", "excuse", task=quiz)()
    assert (task(served)["excused"], int(task(served)["missing"])) == ("1", len(missing(served)) - 1)
    open_form(served, "teacher", f"students/{user}", "excuse", task=quiz, undo="1")()
    other = task(served, "Final quiz")["task"]
    assert open_form(served, "teacher", "work", "tasks")({"task": quiz, "change": "split"}).status_code == 400
    open_form(served, "teacher", "work", "tasks")({"task": quiz, "change": "join", "other": other})
    assert len(rows(served, "tasks")) == len(before) - 1
    open_form(served, "teacher", "work", "tasks", change="reset")()
    assert rows(served, "tasks") == before
