"""Tasks and states from each source, against that source's own tables."""

import io
import shutil

import pandas as pd
import pytest

import umplugin
from tests.databases import SAMPLE_AS_OF
from tests.sources.files.made import as_csv, download, logged, notes, read, write
from tests.sources.moodle.helpers import course_at, execute
from tests.work.made import states, table
from umplugin.analysis.frames import FrameInputs
from umplugin.core.errors import InputError

# Each assignment and quiz of the sample that students can hand in to, with each hand-in and mark.
MOODLES_OWN = """
SELECT cm.id, w.due, u.id, h.time, g.finalgrade * 100.0 / i.grademax
FROM (SELECT 'assign' AS kind, id, duedate AS due FROM mdl_assign WHERE course = 2
      UNION ALL SELECT 'quiz', id, timeclose FROM mdl_quiz WHERE id <= 3) w
JOIN mdl_modules m ON m.name = w.kind JOIN mdl_course_modules cm ON cm.module = m.id AND cm.instance = w.id
JOIN mdl_grade_items i ON i.itemmodule = w.kind AND i.iteminstance = w.id
CROSS JOIN mdl_user u
LEFT JOIN (SELECT 'assign' AS kind, assignment AS id, userid, timemodified AS time FROM mdl_assign_submission
           UNION ALL SELECT 'quiz', quiz, userid, MIN(timefinish) FROM mdl_quiz_attempts
           WHERE state = 'finished' AND preview = 0 GROUP BY quiz, userid) h
  ON h.kind = w.kind AND h.id = w.id AND h.userid = u.id
LEFT JOIN mdl_grade_grades g ON g.itemid = i.id AND g.userid = u.id
"""


@pytest.mark.parametrize("source", ["sample_sqlite", "sample_mariadb", "sample_postgresql", "backup"])
def test_every_state_and_mark_of_the_sample_site(source, request, sample_sqlite, shared, tmp_path):
    if source == "backup":
        course = read(shared / "moodle-site/downloads/backup_course2.mbz", as_of=SAMPLE_AS_OF)
    else:
        course = course_at(request.getfixturevalue(source), tmp_path)
    students = set(pd.read_csv(shared / "moodle-site/expected-course-2.csv").iloc[:, 0])
    expected = {
        (str(user), str(item)): (
            "missing" if not time else "late" if time > due else "done",
            None if mark is None else round(mark, 2),
        )
        for item, due, user, time, mark in execute(sample_sqlite, MOODLES_OWN)
        if user in students
    }
    work = table(course, "work")
    found = {
        (row.user, row.task): (row.state, None if pd.isna(row.mark) else round(row.mark, 2))
        for row in work.itertuples()
    }
    assert len(expected) == 5 * 57 and {key: found.get(key) for key in expected} == expected
    # A forum's ratings and a grade item of the teacher's own are marks that nobody owes.
    assert {(task, state) for (_, task), (state, _) in found.items() - expected.items()} == {
        ("2", "done"),
        ("grade:13", "done"),
    }


def test_exclusions_completion_and_graded_tools(own_sample, tmp_path):
    execute(
        own_sample,
        "UPDATE mdl_grade_grades SET excluded = 1 WHERE itemid = 6 AND userid = 58",
        f"UPDATE mdl_grade_grades SET excluded = {SAMPLE_AS_OF + 1} WHERE itemid = 4 AND userid = 58",
        "UPDATE mdl_course_modules SET completion = 1, completionexpected = 1762000000 WHERE id = 4",
        "CREATE TABLE IF NOT EXISTS mdl_course_modules_completion (coursemoduleid, userid, "
        "completionstate, timemodified)",
        "DELETE FROM mdl_course_modules_completion",
        "INSERT INTO mdl_course_modules_completion (coursemoduleid, userid, completionstate, timemodified) "
        "SELECT 4, id, id <> 9, 1761999993 + id FROM mdl_user",
        "UPDATE mdl_grade_items SET itemtype = 'mod', itemmodule = 'url', iteminstance = "
        "(SELECT instance FROM mdl_course_modules WHERE id = 6) WHERE id = 13",
        "UPDATE mdl_grade_grades SET timemodified = 1762000000 + userid WHERE itemid = 13",
        "UPDATE mdl_grade_grades SET finalgrade = NULL WHERE itemid = 13 AND userid = 8",
    )
    course = course_at(own_sample, tmp_path)
    assert (states(course, "38")["58"], states(course, "36")["58"]) == ("excused", "missing")
    assert [states(course, "4")[user] for user in "789"] == ["done", "late", "missing"]
    assert [states(course, "6")[user] for user in "78"] == ["done", "missing"]


def test_lorraine_has_seven_exercises(shared):
    course = read(shared / "lorraine")
    tasks = table(course, "tasks")
    assert tasks["items"].map(len).tolist() == [4, 2, 2, 3, 2, 2, 3]
    log = pd.read_csv(shared / "lorraine/logs_anonymes.csv", dtype=str)
    sent = log[log["Nom de l'événement"] == "Travail de devoir remis"]
    sent = sent[sent.iloc[:, 1].isin(course.students)]
    exercise = sent["Contexte de l'événement"].str.extract(r"TD#?(\d)")[0]
    assert tasks["done"].tolist() == sent.iloc[:, 1].groupby(exercise).nunique().tolist()
    suggested = FrameInputs(course).table_of("recommendations", "recommendations")
    done = set(zip(sent.iloc[:, 1], exercise, strict=True))
    offered = suggested[suggested["item"].str.startswith("Devoir")]
    assert len(offered) and done.isdisjoint(
        zip(offered["user"], offered["name"].str.extract(r"TD#?(\d)")[0], strict=True)
    )


def test_the_grades_download_gives_marks_from_the_time_of_the_download(shared):
    files = [shared / "moodle-site/downloads" / name for name in ("logs_course2.csv", "grades_course2.csv")]
    work = table(read(*files, timezone="Europe/Madrid"), "work")
    own = work[work["name"] == "Xenia Alder"].set_index("task_name")["mark"]
    assert own[["Quiz week 4", "Project report", "Essay (blind marking)"]].tolist() == [10, 95, 81]
    assert read(*files, timezone="Europe/Madrid", as_of=1764000000).marks.empty


def test_oulad_by_its_own_tables(shared):
    folder, now = shared / "oulad/aaa-2013j", pd.Timestamp("2013-12-01", tz="UTC")
    given = {name: pd.read_csv(folder / f"{name}.csv.gz") for name in ("people", "deadlines", "submissions")}
    work = umplugin.work_states(**given, as_of=now).query("task == 'TMA 2'").set_index("user")
    people = given["people"][~(given["people"]["left"] <= "2013-12-01")]
    sent = given["submissions"].query("item == 'TMA 2' and time <= '2013-12-01'").set_index("user")
    expected = (
        (sent["time"] > "2013-11-24T23:59")
        .map({True: "late", False: "done"})
        .reindex(people["user"], fill_value="missing")
    )
    assert work["state"].to_dict() == expected.to_dict()
    assert (
        work["mark"].dropna().to_dict()
        == sent["score"][(sent["marked"] <= "2013-12-01") & sent.index.isin(work.index)].to_dict()
    )


NAMES = {"21": "Ana Vale", "22": "Bo Reed", "23": "Cy Moss"}


@pytest.fixture
def log(tmp_path):
    rows = [logged(f"{day}/03/21, 10:05", user, name) for day in (26, 14) for user, name in NAMES.items()]
    return download(tmp_path / "log.csv", rows)


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["", "Email address", "Résumé", "2021-03-20 00:00:00", "Map", ""],
            ["Ana Vale", "a@example.org", "Completed", "2021-03-15 10:06:00", "Not completed", ""],
            [
                "Bo Reed",
                "b@example.org",
                "Completed (set by T. Eacher)",
                "2021-03-21 10:06:00",
                "Not completed",
                "",
            ],
            ["Cy Moss", "c@example.org", "Not completed", "2021-03-16 10:06:00", "Not completed", ""],
        ],
        [
            ["ID", "Nimi", "Résumé", "Résumé - Suorituspäivä", "Kurssi suoritettu"],
            ["21", "A. Vale", "Suoritettu", "2021-03-15 10:06:00", ""],
            ["22", "B. Reed", "Suoritettu", "2021-03-21 10:06:00", ""],
            ["23", "C. Moss", "Ei suoritettu", "", ""],
        ],
    ],
    ids=["activity completion", "course completion"],
)
@pytest.mark.parametrize(("title", "delimiter"), [([], ","), ([["My course"], []], ";")])
def test_a_completion_report(log, tmp_path, rows, title, delimiter):
    course = read(log, write(tmp_path / "report.csv", as_csv(title + rows, delimiter=delimiter)))
    assert states(course, "5") == {
        "21": "done",
        "22": "late" if rows[0][3][0] == "2" else "done",
        "23": "missing",
    }


def test_plain_work_joins_the_log_by_name_and_a_day_is_due_by_its_end(log, tmp_path):
    deadlines = write(
        tmp_path / "a.csv", "Task;Due date;Student\nRÉSUMÉ;20/03/2021;\nRÉSUMÉ;30/03/2021;Cy Moss\n"
    )
    work = write(
        tmp_path / "b.csv", "user,item,time\nAna Vale,résumé,2021-03-20 18:00\n22,résumé,2021-03-21 00:01\n"
    )
    course = read(log, deadlines, work)
    assert states(course, "5") == {"21": "done", "22": "late", "23": "due"}
    assert len(course.events) == 6


def test_hand_ins_alone_make_a_course_and_a_list():
    given = pd.read_csv(
        io.StringIO("user,item,time,score\n1,A,2021-03-01,7\n2,A,2021-03-02,8\n3,A,,\n1,B,2021-04-01,")
    )
    deadlines = pd.DataFrame({"item": ["A"], "due": ["2021-03-05"]})
    work = umplugin.work_states(submissions=given, deadlines=deadlines).query("task == 'A'")
    assert work[["user", "state"]].to_numpy().tolist() == [[1, "done"], [2, "done"], [3, "missing"]]
    assert work["mark"].tolist()[:2] == [7, 8]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("item,due\nA,2021-03-20\nA,2021-03-21\n", "several deadlines"),
        ("item,due\nA,2021-03-20\nB,soon\n", "line 3"),
    ],
)
def test_unclear_deadlines_are_refused(log, tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(log, write(tmp_path / "due.csv", content))


@pytest.mark.parametrize(
    ("content", "grades", "words"),
    [
        ("user,grade\n21,DISTINCTION\n22,withdrawn\n23,Pass\n", [3, 0, 1], True),
        ("user,grade\n21,A-\n22,F\n23,c+\n", [3.7, 0, 2.3], False),
        ("Student,Grade,Mark\nAna Vale,A,81\nBo Reed,F,33\nCy Moss,C,58\n", [81, 33, 58], False),
    ],
)
def test_grades_may_be_words_or_letters(log, tmp_path, content, grades, words):
    course = read(log, write(tmp_path / "grades.csv", content))
    assert (course.grades.sort_values("user")["grade"].tolist(), course.pass_or_fail) == (grades, words)
    assert ("count as points" in notes(course)) == (grades[0] < 5)


def test_a_student_counts_from_enrolling_until_leaving(log, tmp_path):
    rows = "user,enrolled,left\n21,,\n22,,2021-03-20\n23,,\n24,2021-03-22,\n"
    course = read(log, write(tmp_path / "people.csv", rows))
    assert course.students.tolist() == ["21", "23", "24"]
    assert course.until(1615900000).students.tolist() == ["21", "22", "23"]


def test_a_restriction_by_grade_is_known_as_such(sample_sqlite, tmp_path):
    url = f"sqlite:///{shutil.copy(sample_sqlite.removeprefix('sqlite:///'), tmp_path)}"
    rule = '{"op":"&","c":[{"type":"grade","id":3,"max":50}]}'
    execute(url, f"UPDATE mdl_course_modules SET availability = '{rule}' WHERE id = 38")
    items = course_at(url, tmp_path).items
    assert items["item"][items["by_marks"]].tolist() == ["38"]


def test_scores_as_fractions_or_words_and_a_deadline_on_the_day_that_clocks_change(tmp_path):
    write(tmp_path / "deadlines.csv", "item,due\nEssay,2024-10-27\n")
    for score, mark in (("7/10", 70), ("Pass", 1)):
        write(tmp_path / "submissions.csv", f"user,item,time,score\na,Essay,2024-10-27 23:30,{score}\n")
        [row] = table(read(tmp_path, timezone="Europe/Madrid"), "work").to_dict("records")
        assert (row["state"], row["mark"], str(row["due"])) == ("done", mark, "2024-10-27 23:59:59+01:00")
