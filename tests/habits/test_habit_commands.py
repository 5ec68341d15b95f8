from io import StringIO
from xml.etree import ElementTree

import pandas as pd
import pytest
from click.testing import CliRunner

from tests.habit_classes import DAY, START, two_kinds
from umplugin.cli import cli

ONLY = ("--only", "sessions,behaviours,attention")


def command(store, *arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--store", str(store)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def exported(store, table):
    return pd.read_csv(StringIO(command(store, "export", table)), dtype={"user": str})


def run(folder, *options, **frames):
    (folder / "in").mkdir(parents=True)
    for name, frame in frames.items():
        frame.to_csv(folder / "in" / f"{name}.csv", index=False)
    command(folder / "store", "run", folder / "in", *ONLY, *options)
    return folder / "store"


def assert_rules_can_be_recomputed(store):
    rules = exported(store, "rules")
    students = exported(store, "features").merge(exported(store, "behaviours"))
    assert rules["cluster"].nunique() > 1
    for cluster, own in rules.groupby("cluster"):
        members, held = students["cluster"] == cluster, 0
        for rule in own.itertuples():
            covered = students.eval(rule.rule)
            expected = members[covered].mean(), covered[members].mean()
            assert (rule.confidence, rule.coverage) == pytest.approx(expected, nan_ok=True)
            held += covered * rule.weight
        assert students["score"][members].tolist() == pytest.approx(
            (held / own["weight"].sum())[members].tolist()
        )


@pytest.mark.parametrize("name", ["epm", "uef"])
def test_rules_and_scores_can_be_recomputed_from_the_exports(shared, tmp_path, name):
    command(tmp_path, "run", shared / name, *ONLY)
    assert_rules_can_be_recomputed(tmp_path)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    events, grades = two_kinds()
    return run(tmp_path_factory.mktemp("planted"), events=events, grades=grades)


def test_an_exported_model_classifies_the_next_year(planted, tmp_path):
    model = tmp_path / "last year.json"
    model.write_text(command(planted, "export", "habit_model", "--format", "json"))
    events = two_kinds(days=3, seed=2, start=START + 364 * DAY)[0]
    store = run(tmp_path, "--set", f"behaviours.model={model}", events=events)
    placed = exported(store, "behaviours")
    assert (placed["user"].str.startswith("hasty") == (placed["standing"] == "lower")).all()
    assert_rules_can_be_recomputed(store)


def test_later_events_and_grades_change_nothing(shared, tmp_path):
    events, grades = (pd.read_csv(shared / "uef" / name) for name in ("events.csv.gz", "grades.csv"))
    as_of = "2019-09-22 00:00:00"
    early = run(tmp_path / "early", "--as-of", as_of, events=events[events["time"] <= as_of])
    whole = run(tmp_path / "whole", "--as-of", as_of, events=events)
    assert command(early, "export", "attention") == command(whole, "export", "attention")
    # A grades file is also the roster, so both runs get one.
    roster = run(tmp_path / "roster", "--as-of", as_of, events=events, grades=grades.assign(grade=1))
    graded = run(tmp_path / "graded", "--as-of", as_of, events=events, grades=grades)
    assert command(roster, "export", "attention") == command(graded, "export", "attention")


def test_evaluate_behaviours_prints_every_method_and_draws_the_chart(planted, tmp_path):
    folds = ("--set", "behaviours.max_left_out=0", "--set", "behaviours.folds=3")
    text = command(planted, "evaluate", "behaviours", *folds, "--chart", tmp_path / "chart.svg")
    labels = [node.text for node in ElementTree.parse(tmp_path / "chart.svg").findall(".//{*}text")]
    for method in ("rules", "majority class", "rule count", "random subspace", "median-split tree"):
        assert f"{method}, mean" in text and method in labels
    assert "majority class, mean" + " " * 6 + "  0.50" * 12 in text


def test_evaluate_attention(planted):
    assert "10 of 30 did poorly" in command(planted, "evaluate", "attention")
    table = pd.read_csv(StringIO(command(planted, "evaluate", "attention", "--format", "csv")))
    # Everybody clicks as often as everybody else, up to the hour of the cut.
    assert table.query("method == 'click count'")["auc"].tolist() == pytest.approx([0.5, 0.5], abs=0.2)


def test_evaluations_explain_what_they_lack(tmp_path):
    store = run(tmp_path, events=two_kinds(3, 3)[0])
    assert "So far 6 have" in command(store, "evaluate", "behaviours")
    assert "needs final grades" in command(store, "evaluate", "attention")
