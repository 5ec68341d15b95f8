import re
from io import StringIO

import pandas as pd
import pytest

from tests.served import OTHER_COURSE, analysed_site, text_of

GRADE_WORDS = re.compile(r"(?i)(better|lower) results|mean course grade|cohen|study tip")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return analysed_site(tmp_path_factory.getbasetemp())


@pytest.fixture
def own_site(site, tmp_path):
    return site.copy(tmp_path / "site")


def get(site, path, viewer="teacher", **claims):
    course = claims.get("course", "2")
    response = site.client().get(f"/courses/{course}/{path}", headers=site.headers(viewer, **claims))
    assert response.status_code == 200
    return response.text


def panel(site, path, name, viewer="teacher", **claims):
    html = get(site, path, viewer, **claims)
    found = re.search(rf'id="um-{name}">(.*?)</section>', html, re.S)
    return found[1] if found else ""


def post(site, form, fields, viewer="teacher", **claims):
    path = f"/courses/{claims.get('course', '2')}/{form}"
    return site.client().post(path, data=fields, headers=site.headers(viewer, **claims)).status_code


def exported(site, table, viewer="teacher"):
    return pd.read_csv(StringIO(get(site, f"export/{table}", viewer)), dtype={"user": str})


def listed(html):
    return re.findall(r"students/(\d+)", html)


def lower_student(site):
    both = exported(site, "attention").merge(exported(site, "behaviours"))
    return (
        both.merge(exported(site, "collaboration")[["user", "level"]])
        .query("flagged and standing == 'lower' and level == 'low'")["user"]
        .iloc[0]
    )


@pytest.mark.parametrize("viewer", ["teacher", "tutor"])
def test_cards_total_the_students_whom_the_viewer_sees(site, viewer):
    table = exported(site, "behaviours")
    table = table[table["user"].isin(site.tutored)] if viewer == "tutor" else table
    html = panel(site, "habits", "clusters", viewer)
    assert sorted(listed(html)) == sorted(table["user"])
    means = [float(mean) for mean in re.findall(r"Mean course grade: ([\d.]+)", text_of(html))]
    assert means == pytest.approx(sorted(table.groupby("cluster")["outcome"].mean(), reverse=True), abs=0.501)
    for _, rows in table.groupby("cluster"):
        assert rows["way"].iloc[0].capitalize() in text_of(html)


def test_a_teacher_without_grades_learns_no_grouping_by_grade(site):
    user, blind = lower_student(site), "teacher without grades"
    places = [("habits", "clusters"), ("habits", "study_habits")]
    places += [(f"students/{user}", name) for name in ("attention_reasons", "own_habits")]
    for place in places:
        shown, hidden = (
            re.sub(r"(?s)<details.*?</details>", "", panel(site, *place, v)) for v in ("teacher", blind)
        )
        assert GRADE_WORDS.search(shown) and hidden and not GRADE_WORDS.search(hidden)
    assert "Cohen" not in panel(site, "habits", "clusters", blind)
    assert "Try " not in str(
        pd.read_json(StringIO(get(site, f"students/{user}/model.json", blind)), typ="series").get("hints")
    )
    assert exported(site, "attention", blind)["habit_reason"].isna().all()
    full, cut, columns = (
        exported(site, "behaviours"),
        exported(site, "behaviours", blind),
        ["standing", "outcome"],
    )
    assert cut[columns].isna().all(axis=None)
    pd.testing.assert_frame_equal(full.drop(columns=columns), cut.drop(columns=columns))


def test_a_student_gets_one_tip_their_own_numbers_and_no_verdict(site):
    user = lower_student(site)
    assert panel(site, "portlet", "hint", "student") == ""
    own = text_of(panel(site, f"students/{user}", "own_habits", "student", sub=user))
    assert own.count("Try ") == 1
    study = exported(site, "study_habits").set_index("user").loc[user]
    assert f"Came in {study['weeks_came']} of {study['weeks']} weeks" in own
    assert "This is wrong" in own
    everything = own + get(site, f"students/{user}/model.json", "student", sub=user)
    assert not re.search(
        r"lower results|\"lower\"|Way of working|may need|keeps_up|%\(\w+\)s|\"rank\": \d+,\s+\"reasons",
        everything,
    )


def test_a_block_has_one_thing_to_try_and_a_low_level_comes_first(own_site):
    user = lower_student(own_site)
    assert post(own_site, "options", {"show_levels": "1"}) == 303

    def tips():
        text = text_of(get(own_site, "portlet", "student", sub=user))
        return "Low" in text, "One thing to try" in text, "A study tip" in text

    assert tips() == (True, True, False)
    team = exported(own_site, "people").set_index("user").at[user, "team"]
    assert post(own_site, "options", {f"arm.{int(team)}": "process"}) == 303
    assert tips() == (False, False, True)


@pytest.mark.parametrize(
    ("form", "viewer"),
    [
        ("contacted", "tutor"),
        ("contacted", "classmate"),
        ("habit_model", "tutor"),
        ("habit_model", "teacher without grades"),
        ("gain_tests", "teacher without grades"),
        ("gain_tests", "non-editing teacher"),
    ],
)
def test_forms_need_the_right(own_site, form, viewer):
    assert post(own_site, form, {"user": own_site.stranger, "keep": "1"}, viewer) == 403


def test_only_the_teacher_who_kept_a_model_can_choose_it(own_site):
    def offered(**claims):
        return re.findall(
            r'name="model" value="(\w+)"',
            panel(own_site, "habits", "other_year", course=OTHER_COURSE, **claims),
        )

    assert offered() == []
    assert [post(own_site, "habit_model", {"keep": "1"}) for _ in range(2)] == [303, 303]
    [key] = offered()
    assert offered(sub="999") == []
    assert post(own_site, "habit_model", {"model": key}, course=OTHER_COURSE, sub="999") in (400, 422)
    assert post(own_site, "habit_model", {"model": key}, course=OTHER_COURSE) == 303
    own_site.run("--course", OTHER_COURSE)
    assert "the ways of working found in" in panel(own_site, "habits", "clusters", course=OTHER_COURSE)
    overlay = panel(own_site, "habits", "other_year", course=OTHER_COURSE)
    assert "In the earlier course" in overlay and "um-line2" in overlay
    assert post(own_site, "habit_model", {"remove": key}, course=OTHER_COURSE) == 303 and offered() == []
    assert post(own_site, "habit_model", {"restore": key}, course=OTHER_COURSE) == 303 and offered() == [key]
    assert post(own_site, "habit_model", {"model": ""}, course=OTHER_COURSE) == 303
    assert "um-line2" not in panel(own_site, "habits", "other_year", course=OTHER_COURSE)


def test_a_teacher_names_the_tests_of_a_gain(own_site):
    assert post(own_site, "gain_tests", {"pre": "Final quiz", "post": "Final quiz"}) in (400, 422)
    assert post(own_site, "gain_tests", {"pre": "Final quiz", "post": "Starting quiz"}) == 400
    assert post(own_site, "gain_tests", {"pre": "Starting quiz", "post": "Final quiz"}) == 303
    own_site.run("--course", "2")
    assert "gain from “Starting quiz” to “Final quiz”" in panel(own_site, "habits", "study_habits")
