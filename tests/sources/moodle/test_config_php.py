import pytest
import sqlalchemy as sa

from tests.databases import SAMPLE_AS_OF
from umplugin.core.errors import InputError
from umplugin.settings import Settings
from umplugin.sources.moodle import MoodleSite
from umplugin.sources.moodle.config_php import read_config_php

TEMPLATE = """<?php  // Moodle's configuration
unset($CFG);
$CFG = new stdClass();
$CFG->dbtype    = '{dbtype}';
$CFG->dbhost    = '{host}';
// $CFG->dbhost = 'old.invalid';
/* $CFG->dbname = 'it's old'; */
$CFG->dbname    = "{name}";
$CFG->dbuser    = '{user}'; # the owner
$CFG->dbpass    = {password};
$CFG->prefix    = '{prefix}';
$CFG->dboptions = array (
  'dbpersist' => 0,
  {options}
);
$CFG->wwwroot   = 'https://moodle.example/';
require_once(__DIR__ . '/lib/setup.php');
"""
USUAL = {
    "dbtype": "mariadb",
    "host": "localhost",
    "name": "m",
    "user": "u",
    "password": "''",
    "prefix": "mdl_",
}


@pytest.fixture
def written(tmp_path):
    def write(options="", **values):
        (tmp_path / "config.php").write_text(TEMPLATE.format(options=options, **USUAL | values))
        return tmp_path / "config.php"

    return write


@pytest.mark.parametrize(
    ("code", "password"),
    [
        (r"'a;b//c#d\'e\\f\n@/*'", r"a;b//c#d'e\f\n@/*"),
        (r'"p\$ss\"1$"', 'p$ss"1$'),
        ("getenv('SITE_PASSWORD')", "from outside"),
        ("getenv('SITE_UNSET') ?: 'otherwise'", "otherwise"),
    ],
)
def test_passwords_as_php_reads_them(code, password, written, monkeypatch):
    monkeypatch.setenv("SITE_PASSWORD", "from outside")
    config = read_config_php(written(password=code))
    assert config.url.password == password and password not in config.values.values()


@pytest.mark.parametrize("code", ["getenv('SITE_UNSET')", "secret('db')", '"pre$fix"', "'a' . $b"])
def test_computed_values_are_refused(code, written):
    with pytest.raises(InputError, match="works out dbpass"):
        read_config_php(written(password=code))
    assert read_config_php(written(password=code), account_given=True).url.database == "m"


@pytest.mark.parametrize(
    ("values", "url"),
    [
        ({"options": "'dbport' => '', 'dbsocket' => false"}, "mysql://u:@localhost/m"),
        ({"host": "db:3307"}, "mysql://u:@db:3307/m"),
        (
            {"options": "'dbport' => 1, 'readonly' => ['instance' => [['dbhost' => 'b', 'dbport' => 2]]]"},
            "mysql://u:@localhost:1/m",
        ),
        ({"dbtype": "pgsql", "options": "'dbsocket' => '/run/pg',"}, "postgresql://u:@/m?host=/run/pg"),
        ({"dbtype": "pgsql", "options": "'ssl' => 'require'"}, "postgresql://u:@localhost/m?sslmode=require"),
    ],
)
def test_connection_options(values, url, written):
    assert read_config_php(written(**values)).url == sa.make_url(url)


def test_other_files_and_databases_are_named(written, tmp_path):
    with pytest.raises(InputError, match="sqlsrv"):
        read_config_php(written(dbtype="sqlsrv"))
    with pytest.raises(InputError, match="No such file"):
        read_config_php(tmp_path / "absent.php")


def test_a_site_through_its_config_and_socket(written, mariadb, sample_mariadb, tmp_path):
    options = f"'dbsocket' => '{mariadb.folder}/socket',"
    path = written(options, name=sa.make_url(sample_mariadb).database, user="root")
    course = MoodleSite(str(path), Settings(store=tmp_path)).load("2", SAMPLE_AS_OF)
    assert (len(course.students), course.site_url) == (57, "https://moodle.example")
    with pytest.raises(InputError, match="no table old_config"):
        MoodleSite(
            str(written(options, name=sa.make_url(sample_mariadb).database, user="root", prefix="old_")),
            Settings(),
        )
