import json
import subprocess
import sys
from datetime import datetime
from io import BytesIO

import pandas as pd
import pytest
from click.testing import CliRunner

from umplugin.cli import cli
from umplugin.core.errors import InputError

PROMISED = {
    "students": "user name events sessions active_days minutes last_seen",
    "collaboration": "user n_thrd l_msg m_reply_msg metric_1 metric_2 metric_3 grade level",
    "replies": "sender receiver count",
    "network": "measure value",
    "patterns": "pattern students support",
    "paths": "name strict_students weak_students pattern_support",
    "differences": "comparison pattern category i_support_left i_support_right p q",
    "behaviours": "user cluster score",
    "rules": "cluster rule confidence coverage",
    "attention": "user rank reasons",
    "recommendations": "user rank item reason",
}


def run(store, *arguments):
    return (
        CliRunner()
        .invoke(cli, [*arguments, "--store", str(store.folder)], catch_exceptions=False)
        .stdout_bytes
    )


@pytest.mark.parametrize("table", PROMISED)
def test_the_three_formats_hold_the_promised_columns_and_the_same_rows(simulated_store, table):
    as_csv = pd.read_csv(BytesIO(run(simulated_store, "export", table)))
    as_xlsx = pd.read_excel(
        BytesIO(run(simulated_store, "export", table, "--format", "xlsx")), engine="openpyxl"
    )
    as_json = pd.DataFrame(json.loads(run(simulated_store, "export", table, "--format", "json")))
    assert set(PROMISED[table].split()) <= set(as_csv)
    assert list(as_csv) == list(as_xlsx) == list(as_json)
    assert len(as_csv) == len(as_xlsx) == len(as_json) > 0
    pd.testing.assert_frame_equal(
        as_csv.select_dtypes("number"), as_xlsx.select_dtypes("number"), check_dtype=False
    )


def test_times_are_iso_with_an_offset(simulated_store, simulated_course):
    row = next(
        row
        for row in json.loads(run(simulated_store, "export", "students", "--format", "json"))
        if row["events"]
    )
    events = simulated_course.events
    assert (
        datetime.fromisoformat(row["last_seen"]).timestamp()
        == events["time"][events["user"] == row["user"]].max()
    )
    assert row["last_seen"][-6] in "+-"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["studnets"], "did you mean students"), (["students", "--course", "9"], "no course 9")],
)
def test_a_mistake_is_named(simulated_store, arguments, message):
    with pytest.raises(InputError, match=message):
        run(simulated_store, "export", *arguments)


def test_evaluate_levels_counts_every_student(simulated_store):
    levels = pd.read_csv(BytesIO(run(simulated_store, "export", "collaboration")))["level"].value_counts()
    lines = [line.split() for line in run(simulated_store, "evaluate", "levels").decode().splitlines()[1:4]]
    assert {level: int(size) for level, size, _ in lines} == levels.to_dict()


@pytest.mark.parametrize("arguments", [["--help"], ["export", "students"], ["serve", "--port", "-1"]])
def test_light_commands_start_without_the_heavy_libraries(simulated_store, arguments):
    script = (
        "import sys, umplugin.cli\n"
        "if 'serve' in sys.argv: import umplugin.web.app\n"
        "try: umplugin.cli.main()\n"
        "finally: print('loaded:', *{'numba', 'sklearn', 'pandas'} & set(sys.modules), file=sys.stderr)"
    )
    command = [sys.executable, "-c", script, *arguments, "--store", simulated_store.folder]
    assert "loaded:\n" in subprocess.run(command, capture_output=True, text=True, check=False).stderr
