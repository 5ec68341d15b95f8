"""What researchers take out: frames, events, pseudonyms, the network, moves and figures."""

from io import StringIO
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import umplugin
from tests.databases import SAMPLE_AS_OF
from tests.served import COURSE
from umplugin.core.catalogue import catalogue


def exported(served, table, *options):
    return pd.read_csv(
        StringIO(served.command("export", table, "--course", COURSE, *options)), dtype={"user": str}
    )


@pytest.mark.parametrize("source", ["database", "backup"])
def test_the_frames_of_a_source_give_its_known_figures(shared, sample_sqlite, source):
    given = sample_sqlite if source == "database" else shared / "moodle-site/downloads/backup_course2.mbz"
    tables = umplugin.read(given, course=2, as_of=SAMPLE_AS_OF)
    expected = pd.read_csv(shared / "moodle-site/expected-course-2.csv", dtype={"user": str}, index_col=0)
    totals = umplugin.student_totals(tables.events, people=tables.people).set_index("user")
    assert totals["sessions"].tolist() == expected["sessions"].tolist()
    model = umplugin.collaboration_model(tables.posts, people=tables.people)
    assert model["n_msg"].tolist() == expected["n_msg"].tolist()
    work = umplugin.work_states(tables.submissions, deadlines=tables.deadlines, people=tables.people)
    assert work.query("task_name == 'Project report'")["state"].eq("missing").sum() == 4


def test_exported_events_hold_each_students_events_and_sessions(served):
    events, students = (
        exported(served, "events"),
        exported(served, "students").set_index("user").query("events > 0"),
    )
    counts = events[events["role"] == "student"].groupby("user")["session"].agg(["size", "nunique"])
    assert (
        counts.loc[students.index].to_numpy().tolist() == students[["events", "sessions"]].to_numpy().tolist()
    )


def test_no_export_with_pseudonyms_has_a_name_an_id_or_a_note(served):
    served.post("teacher", "note", {"user": served.student, "note": "A private matter"})
    tables = [table for table in catalogue().values() if table.exported and table.people]
    for table in tables:
        text = served.command("export", table.name, "--course", COURSE, "--pseudonyms")
        assert not any(secret in text for secret in (*served.names.values(), "private matter")), table.name
        assert pd.read_csv(StringIO(text), dtype=str)[table.people[0]].str.fullmatch("p[0-9a-f]{12}").all()
    events, people = (exported(served, name, "--pseudonyms") for name in ("events", "people"))
    assert set(events["user"]) <= set(people["user"]) and people["user"].is_unique


def test_the_network_as_graphml(served):
    graph = nx.parse_graphml(served.command("export", "replies", "--course", COURSE, "--format", "graphml"))
    replies = exported(served, "replies").astype({"sender": str, "receiver": str})
    assert sorted(graph.edges(data="weight")) == sorted(replies.itertuples(index=False, name=None))
    assert len(graph) == len(exported(served, "positions"))


def test_the_transition_matrix_by_hand(served):
    events = pd.DataFrame(
        {"user": "a", "time": [1_700_000_000 + step for step in (1, 2, 3, 4, 9999)], "item": list("xxyxy")}
    )
    assert umplugin.transition_matrix(events).to_numpy().tolist() == [[0.5, 0.5], [1, 0]]
    assert umplugin.transition_matrix(events, probabilities=False).to_numpy().sum() == 3
    moves = exported(served, "transition_matrix")
    assert moves.groupby("source")["probability"].sum().tolist() == pytest.approx(
        [1] * moves["source"].nunique()
    )


def test_each_chart_is_a_document_of_its_own(served, tmp_path):
    served.command("charts", "--course", COURSE, "--out", tmp_path / "class")
    served.command("charts", "--course", COURSE, "--out", tmp_path / "one", "--student", served.student)
    texts = {
        file.stem: " ".join(ElementTree.parse(file).getroot().itertext()) for file in tmp_path.glob("*/*.svg")
    }
    assert {"activity", "network", "progress", "study_habits", "timeline"} <= texts.keys()
    first = exported(served, "progress").iloc[0]
    assert (
        first["name"] in texts["progress"]
        and f"{first['this_far']} of {first['students']}" in texts["progress"]
    )
    task = exported(served, "tasks").query("missing > 0").iloc[0]
    words = " ".join(texts["tasks"].split())
    assert f"{task['name']}: Handed in {task['done']} of {task['asked']}" in words
    assert not any("var(" in text for text in texts.values())
