"""What the pages and downloads hold, for each kind of viewer."""

import csv
import re
from html import unescape
from io import BytesIO

import openpyxl
import pytest
from rdflib import RDFS, Graph

from tests.served import COURSE, FORMULA_NAME, MARKUP_NAME, text_of
from umplugin.core.catalogue import catalogue
from umplugin.store import Store
from umplugin.store.encoding import Encoded
from umplugin.views.pages import pages

ROOT = f"/courses/{COURSE}/"
ANSWER = "night shifts <b>at the harbour</b>"


def everything(served, viewer):
    """All that the viewer gets by following links, or by asking for any table or group."""
    client, headers = served.client(), served.headers(viewer)
    waiting = [
        f"{ROOT}portlet",
        *(f"{ROOT}export/{table}?format=json" for table in catalogue()),
        *(f"{ROOT}collaboration?group={group}" for group in served.site.tables["groups"]["id"]),
    ]
    guessed, seen, found = set(waiting), set(waiting), {}
    while waiting:
        response = client.get(path := waiting.pop(), headers=headers)
        assert response.status_code in ((200, 403, 404) if path in guessed else (200,)), path
        found[path] = response.text
        links = {unescape(link) for link in re.findall(f'href="({ROOT}[^"#]*)', response.text)}
        # Sorting and paging within each group would multiply the pages, and shows no new people.
        fresh = {link for link in links - seen if not ("group=" in link and "&" in link)}
        waiting += fresh
        seen |= fresh
    return found


def people_named(pages):
    return set(re.findall(r"-x(\d+)x", "".join(pages.values())))


def share(served, readers):
    fields = {"commitments": ANSWER, "readers.work": readers}
    assert (
        served.client().post(f"{ROOT}context", data=fields, headers=served.headers("student")).status_code
        == 303
    )


def test_a_tutor_meets_the_students_of_their_groups_and_no_others(served):
    assert people_named(everything(served, "tutor")) == served.tutored
    assert people_named(everything(served, "tutor without groups")) == set()


def test_a_student_meets_nobody_else_and_no_grade(served):
    pages = everything(served, "student")
    assert people_named(pages) == {served.student}
    model = served.client().get(
        f"{ROOT}students/{served.student}/model.json", headers=served.headers("student")
    )
    graded = {table.name for table in catalogue().values() if table.grades}
    assert graded and graded.isdisjoint(model.json["tables"])
    assert not re.search(r"at risk|\brank", text_of(pages[f"{ROOT}students/{served.student}"]), re.I)


def test_downloads_and_pages_do_not_disturb_each_other(served):
    client, headers = served.client(), served.headers("teacher")
    paths = [page.path for page in pages() if page.tab] + [
        f"export/{t.name}" for t in catalogue().values() if t.exported
    ]
    answers = []
    for order in (paths, paths[::-1]):
        # New results empty what the service remembers.
        results = Store(served.store).results
        results.write(results.info(COURSE), Encoded(), keep_others=True)
        texts = {path: client.get(ROOT + path, headers=headers).text for path in order}
        answers.append({path: re.sub('name="seen" value="[^,]*', "", text) for path, text in texts.items()})
    assert [path for path in paths if answers[0][path] != answers[1][path]] == []


def test_a_withheld_table_is_refused_rather_than_empty(served):
    client = served.client()
    for viewer, table in (("teacher without grades", "differences"), ("tutor", "network")):
        assert client.get(f"{ROOT}export/{table}", headers=served.headers("teacher")).status_code == 200
        assert client.get(f"{ROOT}export/{table}", headers=served.headers(viewer)).status_code == 403


@pytest.mark.parametrize(
    ("readers", "viewers"),
    [
        ("nobody", {"student"}),
        ("team", {"student"}),
        ("teachers", {"student", "student logged in as", "teacher", "tutor"}),
    ],
)
def test_an_answer_reaches_only_those_whom_the_student_chose(served, readers, viewers):
    share(served, readers)
    client = served.client()
    for file in ("", "/model.json", "/model.owl"):
        reached = {
            viewer
            for viewer in ("student", "student logged in as", "teacher", "tutor", "classmate")
            if "night shifts"
            in client.get(f"{ROOT}students/{served.student}{file}", headers=served.headers(viewer)).text
        }
        assert reached == viewers


def test_names_stay_text_in_spreadsheets(served):
    def download(query):
        return served.client().get(f"{ROOT}export/students?{query}", headers=served.headers("teacher"))

    formula = served.names[served.stranger]
    assert formula.startswith(FORMULA_NAME)
    rows = csv.DictReader(download("bom=1").data.decode("utf-8-sig").splitlines())
    assert {row["user"]: row["name"] for row in rows}[served.stranger] == f"'{formula}"
    sheet = openpyxl.load_workbook(BytesIO(download("format=xlsx").data)).active
    assert [cell.data_type for row in sheet for cell in row if cell.value == formula] == ["s"]
    assert download("format=pdf").status_code == 400


def test_the_owl_download_has_the_three_parts_and_keeps_markup_as_text(served):
    share(served, "nobody")
    response = served.client().get(
        f"{ROOT}students/{served.student}/model.owl", headers=served.headers("student")
    )
    graph = Graph().parse(data=response.data, format="xml")
    parents = {child.fragment: parent.fragment for child, parent in graph.subject_objects(RDFS.subClassOf)}
    assert len({parents[part] for part in ("Context", "Process", "Assessment")}) == 1
    assert {"Context", "Process", "Assessment"} <= set(parents.values())
    texts = set(map(str, graph.objects()))
    assert ANSWER in texts and any(MARKUP_NAME in text for text in texts)


def test_a_tutor_gets_no_figure_of_the_rest_of_the_class(served):
    def table(viewer, name):
        return served.get(viewer, f"export/{name}?format=json").json

    order = [row["user"] for row in table("teacher", "attention") if row["user"] in served.tutored]
    assert [(row["rank"], row["user"]) for row in table("tutor", "attention")] == list(enumerate(order, 1))
    assert {row["metric_1"] for row in table("tutor", "collaboration")} == {None}
    assert "Typical</th>" in served.get("teacher", f"students/{served.student}").text
    assert "Typical</th>" not in served.get("tutor", f"students/{served.student}").text
    every_group = served.site.tables["groups"]["id"].tolist()
    assert "is typical" in served.get("teacher", "export/attention").text
    assert "is typical" not in served.get("tutor", "export/attention", groups=every_group).text
