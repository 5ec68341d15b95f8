import pandas as pd
import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st

from umplugin.demo import load, simulate, write_sqlite
from umplugin.demo.schema import COLUMNS, LOG


@pytest.fixture(scope="module")
def site():
    return simulate(45, courses=2, class_size=40)


def test_the_seed_decides_the_site(site):
    again, other = (simulate(45, courses=2, class_size=40, seed=seed) for seed in (0, 1))
    assert all(site.tables[name].equals(frame) for name, frame in again.tables.items())
    assert not site.tables[LOG].equals(other.tables[LOG])


@settings(max_examples=12)
@given(st.integers(0, 25), st.integers(0, 91), st.integers(0, 99))
def test_posts_form_threads_that_the_log_records(students, days, seed):
    site = simulate(students, days=days, seed=seed)
    posts, log = site.tables["forum_posts"].set_index("id"), site.tables[LOG]
    replies = posts[posts["parent"] > 0]
    parents = posts.loc[replies["parent"]].set_axis(replies.index)
    assert (parents["discussion"] == replies["discussion"]).all()
    assert (parents["created"] <= replies["created"]).all()
    assert sorted(site.tables["forum_discussions"]["firstpost"]) == list(posts.index[posts["parent"] == 0])
    logged = log[log["eventname"] == r"\mod_forum\event\post_created"].sort_values("objectid")
    assert logged[["objectid", "userid", "timecreated"]].to_numpy().tolist() == (
        replies.reset_index()[["id", "userid", "created"]].to_numpy().tolist()
    )
    assert log["timecreated"].is_monotonic_increasing
    assert (log["timecreated"] < site.as_of).all()


def test_kinds_of_student_differ_as_planted(site):
    kinds = site.students.query("course == '2'").astype({"user": int}).set_index("user")["kind"]
    total = site.tables["grade_items"].query("courseid == 2 and itemtype == 'course'")["id"].item()
    grades = site.tables["grade_grades"].query(f"itemid == {total}").set_index("userid")["finalgrade"]
    assert list(grades.groupby(kinds).mean().sort_values().index[:2]) == ["drifter", "crammer"]
    posts = site.tables["forum_posts"]["userid"].value_counts()
    assert posts.groupby(kinds).mean().idxmax() == "collaborator"


def test_every_column_exists_in_a_real_moodle(sample_sqlite):
    real = sa.inspect(sa.create_engine(sample_sqlite, poolclass=sa.NullPool))
    shared_tables = [name for name in COLUMNS if real.has_table(f"mdl_{name}")]
    assert len(shared_tables) > 30
    for name in shared_tables:
        assert {c.name for c in COLUMNS[name]} <= {c["name"] for c in real.get_columns(f"mdl_{name}")}


@pytest.mark.parametrize("server", ["mariadb", "postgresql"])
def test_servers_hold_the_same_rows_and_moodles_log_indexes(server, request, site, sample_sqlite, tmp_path):
    url = request.getfixturevalue(server).create_database()
    load(site, url)
    urls = (url, write_sqlite(site, tmp_path / "site.sqlite"), sample_sqlite)
    loaded, plain, real = (sa.create_engine(each, poolclass=sa.NullPool) for each in urls)
    for name in ("user", "course_modules", "grade_grades", LOG):
        query = f"SELECT * FROM mdl_{name} ORDER BY id"
        pd.testing.assert_frame_equal(
            pd.read_sql(query, loaded), pd.read_sql(query, plain), check_dtype=False
        )
    ours, moodles = (
        sorted(index["column_names"] for index in sa.inspect(engine).get_indexes(f"mdl_{LOG}"))
        for engine in (loaded, real)
    )
    assert ours == moodles
    with pytest.raises(sa.exc.DBAPIError, match="already exists"):
        load(site, url)
