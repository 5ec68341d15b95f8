"""Nobody gets a name, of a person or of a part of the course, that Moodle would keep from them."""

import pytest

from tests.served import COURSE
from tests.web.test_leaks import people_named
from umplugin.sources.moodle.person_names import person_name

FILES = ("", "/model.json", "/model.owl")
QUICK = ("--course", COURSE, "--only", "recommendations,collaboration,network,attention")


def model(served, viewer="student", **claims):
    return "".join(served.get(viewer, f"students/{served.student}{file}", **claims).text for file in FILES)


def read_page(served):
    """The course module, the page and the section of something that the student has read."""
    read = served.get("student", f"students/{served.student}/model.json").json["tables"]["preferences"]
    return served.execute(
        "SELECT cm.id, instance, section FROM mdl_course_modules cm JOIN mdl_modules m ON m.id = module "
        f"WHERE m.name = 'page' AND cm.id IN ({', '.join(row['item'] for row in read)}) ORDER BY cm.id DESC"
    )[0]


@pytest.mark.parametrize(
    "hiding",
    [
        "UPDATE mdl_course_sections SET visible = 0 WHERE id = {section}",
        "UPDATE mdl_course_modules SET visible = 0 WHERE section = {section}",
        """UPDATE mdl_course_sections SET availability = '{{"op":"!&","c":[{{"type":"group","id":{group}}}]}}'
        WHERE id = {section}""",
    ],
    ids=["section", "activities", "restricted to others"],
)
def test_what_was_hidden_and_renamed_keeps_its_new_name_from_the_student(served, hiding, tmp_path):
    _, page, section = read_page(served)
    [(group,)] = served.execute(
        "SELECT groupid FROM mdl_groups_members JOIN mdl_groups g ON g.id = groupid "
        f"WHERE userid = {served.student} AND courseid = {COURSE}"
    )
    served.execute(
        f"UPDATE mdl_page SET name = 'Exam answers' WHERE id = {page}",
        f"UPDATE mdl_course_sections SET name = 'Exam week' WHERE id = {section}",
        hiding.format(section=section, group=group),
    )
    served.run(*QUICK)
    assert "Exam answers" in model(served, "teacher") and "Exam week" in model(served, "teacher")
    assert "Exam " not in model(served)
    assert "No longer available" in model(served)


def test_what_was_hidden_since_the_last_run_loses_its_name_at_once(served):
    module, page, _ = read_page(served)
    [(name,)] = served.execute(f"SELECT name FROM mdl_page WHERE id = {page}")
    others = [id for (id,) in served.execute(f"SELECT id FROM mdl_course_modules WHERE id <> {module}")]
    assert name not in model(served, openable=others)
    assert name in model(served, openable=others, unlisted=[module])


def test_legal_names_are_for_those_whom_moodle_shows_them(served):
    served.execute(
        "INSERT INTO mdl_config (name, value) VALUES ('fullnamedisplay', 'alternatename')",
        "UPDATE mdl_user SET alternatename = 'Known as ' || id",
    )
    served.run(*QUICK)
    served.post("teacher", "options", {"team_levels": "1", "show_levels": "1"})
    tables = ("students", "people", "collaboration", "positions", "attention")
    paths = ("overview", "collaboration", "students", *(f"export/{table}" for table in tables))
    for path in (*paths, f"students/{served.student}/model.json"):
        plain, privileged = (served.get("teacher", path, full_names=right).text for right in (False, True))
        assert "Known as" in plain and not people_named({path: plain}), path
        assert "Known as" not in privileged and people_named({path: privileged}), path
    assert model(served).count("Known as") > 3 and "x" + served.student + "x" not in model(served)


# The names are what fullname() gives in Moodle 4.5.6.
@pytest.mark.parametrize(
    ("config", "names"),
    [
        ({}, ("Ada Alder", "Ada Alder")),
        ({"fullnamedisplay": "lastname, firstname (middlename)"}, ("Alder, Ada", "Ada Alder")),
        ({"fullnamedisplay": "middlename"}, ("Ada", "Ada Alder")),
        (
            {"alternativefullnameformat": 'firstname "alternatename" lastname'},
            ("Ada Alder", 'Ada "Addy" Alder'),
        ),
        ({"forcelastname": "Student"}, ("Ada Student", "Ada Alder")),
    ],
)
def test_formats(config, names):
    parts = {"firstname": "Ada", "lastname": "Alder", "alternatename": "Addy"}
    user = type(
        "User", (), dict.fromkeys(("middlename", "firstnamephonetic", "lastnamephonetic"), "") | parts
    )
    assert person_name(user, config)[:2] == names
