import re

import pytest

from tests.served import text_of
from tests.work.test_pages import listed, rows


@pytest.mark.parametrize("order", ["marks", "-marks"])
def test_students_sort_both_ways_with_the_unknown_last(served, order):
    marks = {}
    for user, mark in served.execute(
        "SELECT userid, 100.0 * finalgrade / grademax FROM mdl_grade_grades JOIN "
        "mdl_grade_items i ON i.id = itemid "
        "WHERE courseid = 2 AND itemtype = 'mod'"
    ):
        marks.setdefault(str(user), []).append(mark)
    found = listed(served.get("teacher", f"students?roster_order={order}"))
    means = [round(sum(marks[user]) / len(marks[user]), 3) for user in found[: len(marks)]]
    assert len(found) == 36 and means == sorted(means, reverse=order == "-marks")


def test_search_ignores_accents_and_order_and_keeps_to_the_viewers_groups(served):
    first, last = served.names[served.stranger].split()
    query = f"students?roster_find={last.upper().replace('X', 'Ẍ')}+{first[-1]}"
    assert listed(served.get("teacher", query)) == [served.stranger]
    assert "No student matches" in served.get("tutor", query).text


def test_the_filter_of_flags_gives_the_attention_list(served):
    flagged = [row["user"] for row in rows(served, "attention") if row["flagged"] == "True"]
    assert listed(served.get("teacher", "students?roster_show=flagged&roster_order=rank")) == flagged != []


def test_namesakes_are_told_apart(served):
    one, other = served.student, served.stranger
    served.execute(f"UPDATE mdl_user SET firstname = 'Alex', lastname = 'Doe' WHERE id IN ({one}, {other})")
    served.run("--only", "sessions")
    assert len(set(re.findall(r"Alex Doe \(Team \w+\)", served.get("teacher", "students").text))) == 2
    served.execute(f"DELETE FROM mdl_groups_members WHERE userid = {one}")
    served.run("--only", "sessions")
    assert f"Alex Doe (#{one})" in served.get("teacher", "students").text


def test_the_timeline_runs_to_today_with_its_empty_weeks(served):
    served.execute(
        f"DELETE FROM mdl_logstore_standard_log WHERE userid = {served.student} AND timecreated > 1758490000"
    )
    served.run("--as-of", "2025-11-20T12:00", "--only", "attention")
    page = text_of(served.get("teacher", f"students/{served.student}").text)
    assert "Came in 1 of 9 weeks." in page and re.search(r"10 Nov 0 \S+ 17 Nov 0 ", page)
    assert "class's median" not in text_of(served.get("tutor", f"students/{served.student}").text)
