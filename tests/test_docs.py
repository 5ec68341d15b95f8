"""The manual's examples run, its links lead somewhere, and its reference is current."""

import doctest
import inspect
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pandas as pd
import pytest
from distributed import LocalCluster
from sqlalchemy import make_url

import umplugin
from tests.reference import APPENDIX, PAGE, appendix, reference
from tests.served import SECRET
from umplugin.demo import load, simulate
from umplugin.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^(?:    |sudo -u umplugin )?(umplugin .*)", re.M)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    examples = [*blocks(page, "sh"), *re.findall(r"^    .*", page.read_text(), re.M)]
    return COMMAND.findall("\n".join(examples))


def pages_with(find):
    return pytest.mark.parametrize("page", list(filter(find, PAGES)), ids=lambda page: page.name)


def test_the_reference_is_current():
    assert (PAGE.read_text(), APPENDIX.read_text()) == (reference(), appendix()), "run `make reference`"


def test_every_public_name_is_in_the_manual():
    text = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in umplugin.__all__ if name not in text] == []


@pytest.mark.parametrize("name", sorted(set(umplugin.__all__) - {"InputError", "Unavailable", "Settings"}))
def test_a_docstring_names_the_parameters_and_its_example_runs(name, sample):
    public = getattr(umplugin, name)
    if inspect.isfunction(public):
        assert all(word in public.__doc__ for word in [*inspect.signature(public).parameters, "Returns:"])
    names = {each: getattr(umplugin, each) for each in umplugin.__all__} | sample
    test = doctest.DocTestParser().get_doctest(public.__doc__, names, name, None, 0)
    assert test.examples and not doctest.DocTestRunner().run(test).failed


@pytest.fixture(scope="module")
def sample():
    return dict(zip(("events", "posts", "people", "grades"), umplugin.sample_tables(30), strict=True), pd=pd)


@pages_with(bool)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pages_with(lambda page: blocks(page, "toml"))
def test_settings_examples_are_valid(page):
    for block in blocks(page, "toml"):
        assert Settings.model_validate(tomllib.loads(block)) != Settings()


@pages_with(lambda page: blocks(page, "python"))
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    assert capsys.readouterr().out


@pytest.fixture(scope="module")
def materials(shared, mariadb, tmp_path_factory):
    """The files and servers that the examples name."""
    folder, site = tmp_path_factory.mktemp("materials"), simulate(20)
    url = mariadb.create_database()
    load(site, url)
    address = make_url(url)
    values = {"dbtype": "mariadb", "dbhost": address.host, "dbname": address.database}
    values |= {"dbuser": address.username, "dbpass": address.password or "", "prefix": "mdl_"}
    lines = [f"$CFG->{name} = '{value}';" for name, value in values.items()]
    options = f"$CFG->dboptions = ['dbport' => {address.port}];"
    (folder / "config.php").write_text("\n".join(["<?php", *lines, options]))
    (folder / "site.toml").write_text(f'source = "{url}"\nsecret = "{SECRET}"\n')
    downloads = shared / "moodle-site" / "downloads"
    copies = {
        "logs.csv": downloads / "logs_course2.csv",
        "discussion.csv": downloads / "forum_export_general.csv",
        "grades.csv": downloads / "grades_course2.csv",
        "access.log": downloads / "access_combined.log",
        "sessions.txt": shared / "sequences" / "UEF_context.spmf",
        "students.txt": shared / "sequences" / "UEF.owners",
        **{f"canvas/{file.name}": file for file in (shared / "ubc-canvas").glob("*.csv")},
        **{f"this-year/{file.name}": file for file in (shared / "uef").iterdir()},
    }
    for name, source in copies.items():
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, folder / name)
    [canvas] = [block for block in blocks(ROOT / "docs" / "files.md", "toml") if "Canvas" in block]
    (folder / "canvas.toml").write_text(canvas)
    (folder / "my-queries").mkdir()
    (folder / "my-queries" / "courses.sql").write_text("SELECT id AS course FROM mdl_course")
    (folder / "my-queries" / "events.sql").write_text(
        "SELECT userid AS user, timecreated AS time FROM mdl_logstore_standard_log WHERE courseid = :course"
    )
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as dask:
        yield (
            folder,
            {
                "/var/www/moodle/config.php": "config.php",
                "/etc/umplugin.toml": "site.toml",
                " --store /var/lib/umplugin": "",
                "/backups/": "",
                "/var/log/apache2/": "",
                "discussions.csv enrollments.csv gradebook.csv": "canvas",
                "postgresql://reader@localhost/lms": "$DATABASE",
                "SOURCE": "$DATABASE",
                "--scheduler tcp://10.0.0.1:8786": "--scheduler $SCHEDULER",
                "1234": site.students["user"].iloc[0],
            },
            {"DATABASE": url, "SCHEDULER": dask.scheduler_address},
        )


# What a page takes for granted.
BEFORE = {"dashboard.md": "umplugin run this-year", "privacy.md": "umplugin run config.php"}
BEFORE["python.md"] = "umplugin run logs.csv discussion.csv"


@pages_with(commands)
def test_commands_run(page, materials, tmp_path):
    folder, stand_ins, variables = materials
    here = shutil.copytree(folder, tmp_path / "here")
    variables = os.environ | variables | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command in filter(None, [BEFORE.get(page.name), *commands(page)]):
        for example, stand_in in stand_ins.items():
            command = command.replace(example, stand_in)
        assert not re.search(r"://| /", command.partition("#")[0]), f"needs a stand-in: {command}"
        if page.name == "files.md":
            shutil.rmtree(here / "umplugin-store", ignore_errors=True)
        if command.startswith("umplugin open"):
            # It serves until it is stopped.
            serving = ["bash", "-c", f"exec {command} --no-browser"]
            with subprocess.Popen(serving, cwd=here, env=variables, stdout=subprocess.PIPE) as server:
                ready = any(line.startswith(b"Open http") for line in server.stdout)
                server.kill()
            assert ready, command
            continue
        done = subprocess.run(
            ["bash", "-c", command], cwd=here, env=variables, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, f"{command}\n{done.stderr}"
