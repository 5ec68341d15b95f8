import hashlib
import json
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sources.files.made import download, events, logged, notes, read, roles, write
from umplugin.core.errors import InputError

TIME = "20/03/24, 10:00:00"
COURSE = "Course: Invented"
# Model-labelled from their events: they edit the course, grade or enrol, and hand nothing in.
LORRAINE_STAFF = {"196", "462", "707", "818", "863"}
HOME = "viewed the course with id '9'."


def test_rows_that_are_not_the_persons_own_doing(tmp_path):
    rows = [
        logged(TIME, 7, "Ana as Lee"),
        logged(TIME, 8, "Bo Chen"),
        logged(TIME, 8, "Tess Cher en tant que Bo Chen"),
        logged(TIME, 8, "Admin User", "has submitted the attempt with id '1' for the quiz.", origin="cli"),
        logged(TIME, 8, "Tess Cher", "has submitted the attempt with id '2' for the quiz."),
        logged(TIME, 3, "Tess Cher"),
        logged(TIME, 1, "Guest user"),
        logged(TIME, -1, "-", "updated the grade with id '1' for the user with id '8'."),
    ]
    course = read(download(tmp_path / "logs.csv", rows))
    assert Counter(course.events["user"]) == {"3": 2, "7": 1, "8": 1}
    assert sorted(course.dropped.values()) == [1, 1, 1, 1]


def test_staff_are_known_by_what_only_staff_do(tmp_path):
    grades = "updated the grade with id '1' for the user with id '{}' for the grade item with id '2'."
    rows = [
        logged(TIME, 3, "Editor", "updated the 'page' activity with course module id '5'."),
        logged(TIME, 4, "Marker", grades.format(7), affected="Rater"),
        logged(TIME, 7, "Rater", grades.format(8), affected="Quiz taker"),
        logged(TIME, 8, "Quiz taker", grades.format(8), affected="Quiz taker"),
        logged(TIME, 8, "Quiz taker", "updated a grade item with id '1' of type 'course'."),
        logged(TIME, 3, "Editor", "assigned the role with id '5' to the user with id '9'.", context=COURSE),
    ]
    path = download(tmp_path / "logs.csv", rows)
    course = read(path)
    assert roles(course) == {"3": "staff", "4": "staff", "7": "student", "8": "student", "9": "student"}
    assert "Editor (3), who edited the course; Marker (4), who graded others" in notes(course)
    corrected = roles(read(path, files__staff=["quiz taker"], files__students=["4"]))
    assert (corrected["8"], corrected["4"]) == ("staff", "student")
    with pytest.raises(InputError, match="none of the files"):
        read(path, files__staff=["Nobody"])


def test_a_course_begins_again_at_its_reset(tmp_path):
    reset = logged("15/03/24, 10:00:00", 3, "Tess", context=COURSE)
    reset[6] = "The reset of the course with id '9' has ended."
    course = read(
        download(tmp_path / "logs.csv", [logged(TIME, 7, "New"), reset, logged("14/03/24, 10:00", 8, "Old")])
    )
    assert list(course.students) == list(course.events["user"]) == ["7"]


def test_nothing_follows_from_rows_after_the_as_of_time(tmp_path):
    edit = logged("21/03/24, 10:00:00", 7, "Ana", "updated the 'page' activity with course module id '6'.")
    path = download(
        tmp_path / "logs.csv", [edit, logged("21/03/24, 09:00:00", 8, "Bo"), logged(TIME, 7, "Ana")]
    )
    course = read(path, as_of=1710928800)
    assert (roles(course), course.items["item"].tolist()) == ({"7": "student"}, ["course", "5"])
    with pytest.raises(InputError, match="later --as-of"):
        read(path, as_of=1710928799)


def test_two_courses_are_not_mixed(tmp_path):
    download(tmp_path / "a.csv", [logged(TIME, 7, "Ana", HOME, context=COURSE)])
    download(tmp_path / "b.csv", [logged(TIME, 8, "Bo", HOME.replace("9", "10"), context=COURSE)])
    with pytest.raises(InputError, match="several courses"):
        read(tmp_path)
    assert list(read(tmp_path, course="10").students) == ["8"]


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(7, 8)), min_size=1, max_size=25), st.data())
def test_overlapping_downloads_keep_each_event_once(tmp_path, deeds, data):
    def rows(last, first=0, seconds=":30"):
        chosen = [deed for deed in sorted(deeds, reverse=True) if first <= deed[0] <= last]
        return [logged(f"20/03/24, 10:0{minute}{seconds}", user, f"Person {user}") for minute, user in chosen]

    cut = data.draw(st.sampled_from(deeds))[0]
    earlier = download(tmp_path / "a.csv", rows(cut, seconds=data.draw(st.sampled_from(["", ":30"]))))
    later = download(tmp_path / "b.csv", rows(5, data.draw(st.integers(0, cut))))
    found = [(time // 60 % 60, int(user)) for user, time in events(read(earlier, later), "user time")]
    assert sorted(found) == sorted(deeds)


def test_downloads_from_two_zones_are_not_counted_twice(shared):
    folder = shared / "moodle-site" / "downloads"
    with pytest.raises(InputError, match="6 hours apart"):
        read(folder / "logs_course2.csv", folder / "logs_course2_teacher2_new_york_tz.csv.gz")


def in_an_unknown_language(log):
    """Every header, type and event name is replaced, and the descriptions are gone."""

    def word(text):
        return "".join(chr(0x10D0 + byte % 32) for byte in hashlib.sha1(text.encode()).digest()[:7])

    log = log.drop(columns="Description")
    log["Event context"] = log["Event context"].str.replace(r"^[^:]+", lambda kind: word(kind[0]), regex=True)
    for column in ("Component", "Event name"):
        log[column] = log[column].map({text: word(text) for text in log[column].unique()})
    return log.rename(columns=word)


@pytest.mark.parametrize("order", [1, -1])
def test_structure_alone_tells_events_and_staff(shared, tmp_path, order):
    path = shared / "moodle-site" / "downloads" / "logs_course2.csv"
    in_an_unknown_language(pd.read_csv(path, dtype=str)).iloc[:, ::order].to_csv(
        tmp_path / "logs.csv", index=False
    )
    described, inferred = read(path), read(tmp_path / "logs.csv")
    assert described.events["time"].equals(inferred.events["time"])
    told = pd.crosstab(described.events["action"], inferred.events["action"], normalize="index")
    for action in (
        "view_course",
        "read_thread",
        "start_thread",
        "reply",
        "submit",
        "submit_quiz",
        "attempt_quiz",
    ):
        assert told.loc[action, action] > 0.95, action
    assert (described.events["echo"] == inferred.events["echo"]).mean() > 0.97
    staff = {name for name, role in roles(inferred).items() if role == "staff"}
    assert (
        {"Marta Ibáñez", "Admin User"}
        <= staff
        <= {"Marta Ibáñez", "Admin User", "Priya Ramanathan", "Henrik Sørlund"}
    )


def test_lorraine_in_french_and_in_no_known_language(shared, tmp_path):
    course = read(shared / "lorraine")
    assert len(course.events) + sum(course.dropped.values()) == 26_574
    assert (len(course.students), len(course.grades)) == (140, 130)
    log = pd.read_csv(shared / "lorraine" / "logs_anonymes.csv", dtype=str)
    log.columns = ["Time", "Name", "Affected", "Event context", "Component", "Event name"]
    in_an_unknown_language(log.assign(Description="")).to_csv(tmp_path / "logs.csv", index=False)
    for found in (course, read(tmp_path / "logs.csv")):
        actions = Counter(found.events["action"])
        assert actions["view_course"] == (log["Event name"] == "Cours consulté").sum()
        assert actions["submit"] >= (log["Event name"] == "Travail de devoir remis").sum()
        assert {user for user, role in roles(found).items() if role == "staff"} == LORRAINE_STAFF


@pytest.mark.parametrize("name", ["module1-f19", "module1-sp18", "module2-sp18"])
def test_oman_has_people_without_names(shared, name):
    path = shared / "oman" / f"{name}.csv"
    log = pd.read_csv(path, encoding="cp1252")
    ids = log["Description"][log["Origin"] == "web"].str.extract(r"^The user with id '(\d+)'")[0]
    assert Counter(read(path).events["user"]) == Counter(ids.dropna())


def test_a_managers_download_gives_what_a_teachers_does(shared):
    folder = shared / "moodle-site" / "downloads"
    managers = read(folder / "logs_course2_manager_with_anonymous.csv.gz")
    truth = json.loads((folder.parent / "truth.json").read_text("utf-8"))
    assert managers.dropped["anonymous"] == truth["courses"]["2"]["totals"]["log_anonymous"]
    teachers = events(read(folder / "logs_course2.csv"))
    assert events(managers)[: len(teachers)] == teachers


def test_no_survey_has_respondents_whatever_its_name(tmp_path):
    answer = "submitted response for 'feedback' activity with course module id '{}'."
    rows = [
        logged(TIME, 7, "Ana", answer.format(5), context="Encuesta: Opinión anónima"),
        logged(TIME, 7, "Ana", answer.format(6), context="Encuesta: Tu grupo"),
        logged(
            TIME, 7, "Ana", "viewed the 'page' activity with course module id '8'.", context="Page: Anonymity"
        ),
    ]
    rows.append(
        logged(
            TIME,
            7,
            "Ana",
            "viewed the 'questionnaire' activity with course module id '9'.",
            context="Questionnaire: Wishes",
        )
    )
    assert sorted(read(download(tmp_path / "logs.csv", rows)).events["item"]) == ["8"]


def test_nor_has_a_survey_in_an_unmarked_dump_or_an_access_log(tmp_path):
    dump = [["eventname", "userid", "courseid", "timecreated", "contextinstanceid"]]
    dump += [
        [f"\\mod_{kind}\\event\\course_module_viewed", 7, 2, 1710928801, id]
        for id, kind in enumerate(("feedback", "page"), 5)
    ]
    line = '192.0.2.1 - ana [20/Mar/2024:10:00:00 +0000] "GET /mod/{}.php?id={} HTTP/1.1" 200 5\n'
    access = line.format("feedback/complete", 5) + line.format("page/view", 6)
    for file in (write(tmp_path / "dump.csv", dump), write(tmp_path / "access.log", access)):
        assert read(file).events["item"].tolist() == ["6"]


@pytest.mark.parametrize(
    ("updated", "role"),
    [([(15, 8)], "other"), ([(15, 8), (16, 8)], "student"), ([(15, 8), (15, 7)], "student")],
    ids=["suspended", "and let back in", "everyone's dates changed"],
)
def test_a_change_of_enrolment_after_which_nobody_returns(tmp_path, updated, role):
    update = "updated the enrolment for the user with id '{}' using the enrolment method 'manual'."
    rows = [
        logged(f"{day}/03/24, 10:00", 3, "Tess", update.format(user), context=COURSE) for day, user in updated
    ]
    rows += [logged("14/03/24, 10:00", 8, "Bo"), *[logged(TIME, 7, "Ana")] * 9]
    assert roles(read(download(tmp_path / "logs.csv", rows))) == {"3": "staff", "7": "student", "8": role}


def test_logged_in_as_without_spaces(tmp_path):
    names = [(3, "王明"), (8, "李华"), (8, "王明作为李华"), (9, "Bo Chen"), (9, "Bo Chen Li")]
    course = read(download(tmp_path / "logs.csv", [logged(TIME, *person) for person in names]))
    assert Counter(course.events["user"]) == {"3": 1, "8": 1, "9": 2}


def test_two_courses_without_ids_are_not_mixed(tmp_path):
    for name in ("Algebra", "Botany"):
        write(tmp_path / name, f"Time,User full name,Event context\n20/03/24 10:00,Ana,Course: {name}\n")
    assert not read(tmp_path / "Botany").has_posts
    with pytest.raises(InputError, match="several courses: Algebra"):
        read(tmp_path)


def test_one_log_in_two_languages_counts_once(shared, tmp_path):
    path = shared / "moodle-site" / "downloads" / "logs_course2.csv"
    log = pd.read_csv(path, dtype=str)
    log[:20_000].to_csv(tmp_path / "new.csv", index=False)
    in_an_unknown_language(log[10_000:]).to_csv(tmp_path / "old.csv", index=False)
    whole = read(path)
    # Without ids, the two students who share a name cannot be told apart.
    students = [user for user in whole.students if user not in ("15", "16")]
    found, expected = (Counter(course.events["user"]) for course in (read(tmp_path), whole))
    assert [found[user] for user in students] == [expected[user] for user in students]


def test_time_and_description_are_enough_in_any_letter_case(tmp_path):
    row = logged(TIME, 7, "Ana")
    course = read(write(tmp_path / "logs.csv", [["Time", "Description"], [TIME, row[6].upper()]]))
    assert events(course, "user action item") == [("7", "read", "5")]


def test_a_module_with_two_names(tmp_path):
    rows = [[TIME, name, "Corso: Uno", "Sistema", "a"] for name in ("Ana", "Bo")]
    rows += [[TIME, "Ana", "File: Due", "Risorsa", "b"], [TIME, "Bo", "Pagina: Tre", "Pagina", "b"]]
    header = ["Time", "User full name", "Event context", "Component", "Event name"]
    course = read(write(tmp_path / "logs.csv", [header, *rows]))
    assert Counter(course.events["action"]) == {"view_course": 2, "download": 1, "read": 1}
