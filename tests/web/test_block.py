"""The Moodle block: its syntax, its zip, and its token against the service."""

import json
import random
import re
import shutil
import subprocess
import time
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import jwt
import pytest

from tests.served import COURSE, SECRET
from tests.support import missing
from umplugin.web.block import write_zip
from umplugin.web.tokens import read_claims

BLOCK = Path(__file__).parents[2] / "moodle" / "block_umplugin"
STAND_IN = Path(__file__).with_name("moodle_stand_in.php")
OWN, CLASS, ALL_GROUPS = "block/umplugin:viewown", "block/umplugin:viewclass", "moodle/site:accessallgroups"
SEPARATE, VISIBLE = 1, 2


def php(*arguments, input=""):
    if not shutil.which("php"):
        missing("PHP is absent: install php-cli")
    done = subprocess.run(["php", *arguments], input=input, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


def block_token(**situation):
    defaults = {"user": 7, "capabilities": [CLASS], "groups": [4, 5], "modules": {}}
    return php(STAND_IN, BLOCK, SECRET, input=json.dumps(defaults | situation))


def block_claims(**situation):
    return jwt.decode(block_token(**situation), SECRET, ["HS256"])


def test_every_file_is_valid_php():
    for file in BLOCK.rglob("*.php"):
        assert php("-l", file).startswith("No syntax errors")


def test_the_zip_holds_the_plugin_under_its_name_and_is_reproducible(tmp_path):
    for name in ("first.zip", "second.zip"):
        (tmp_path / name).touch(mode=0o600)
        write_zip(tmp_path / name)
    files = {file for file in BLOCK.rglob("*") if file.is_file() and file.suffix not in (".py", ".pyc")}
    assert set(ZipFile(tmp_path / "first.zip").namelist()) == {
        f"umplugin/{f.relative_to(BLOCK)}" for f in files
    }
    assert (tmp_path / "first.zip").stat().st_mode & 0o777 == 0o644
    assert (tmp_path / "first.zip").read_bytes() == (tmp_path / "second.zip").read_bytes()


def test_both_languages_have_every_string_that_is_used():
    english, spanish = (
        set(
            re.findall(r"^\$string\['(.+?)'\]", (BLOCK / f"lang/{code}/block_umplugin.php").read_text(), re.M)
        )
        for code in ("en", "es")
    )
    source = "".join(file.read_text() for file in BLOCK.rglob("*.php"))
    settings = re.findall(r"\$(?:describe|number)\('(\w+)'", source)
    used = {
        *re.findall(r"get_string\('(\w+)', 'block_umplugin'", source),
        *re.findall(r"'block/(umplugin:\w+)'", source),
        *settings,
        *(f"{name}_desc" for name in settings),
    }
    assert used <= english == spanish


def test_the_service_accepts_the_blocks_token_and_links_back_through_the_block(served):
    signed = block_token(user=int(served.student), capabilities=[OWN])
    assert jwt.decode(signed, SECRET, ["HS256"])["exp"] <= time.time() + 60
    response = served.client().get(f"/courses/{COURSE}/", headers={"Authorization": f"Bearer {signed}"})
    assert response.status_code == 200
    assert 'action="https://moodle.example.org/blocks/umplugin/view.php?course=2&amp;path=' in response.text
    assert '<input type="hidden" name="sesskey" value="Session0Key">' in response.text
    assert 'lang="es"' in response.text


@pytest.mark.parametrize(
    ("situation", "groups"),
    [
        ({}, None),
        ({"groupmode": VISIBLE, "modules": {9: {"effectivegroupmode": VISIBLE}}}, None),
        ({"groupmode": SEPARATE}, ["4", "5"]),
        ({"groupmode": SEPARATE, "groups": []}, []),
        ({"modules": {8: {"effectivegroupmode": SEPARATE}, 9: {}}}, ["4", "5"]),
        ({"groupmode": SEPARATE, "capabilities": [CLASS, ALL_GROUPS]}, None),
        (
            {
                "capabilities": [CLASS, ALL_GROUPS],
                "modules": {8: {"effectivegroupmode": SEPARATE, "context": "overridden"}},
            },
            ["4", "5"],
        ),
    ],
)
def test_separate_groups_anywhere_in_the_course_limit_the_viewer(situation, groups):
    assert block_claims(**situation)["groups"] == groups


@pytest.mark.parametrize(
    "situation",
    [
        {"user": 1},
        {"enrolled": False},
        {"capabilities": []},
        {"loginascontext": {"contextlevel": 50, "instanceid": 3}},
    ],
    ids=["guest", "suspended", "no capability", "logged in as for another course"],
)
def test_some_get_no_token(situation):
    assert block_token(**situation) == ""


def test_the_token_tells_what_the_viewer_can_open_and_see():
    claims = block_claims(
        capabilities=[OWN, "moodle/grade:viewall"],
        modules={7: {}, 8: {"uservisible": False}, 9: {"listed": False}, 10: {"stealth": True}},
        loginascontext={"contextlevel": 50, "instanceid": 2},
    )
    assert (claims["openable"], claims["unlisted"]) == (["7"], ["9", "10"])
    assert (claims["grades"], claims["configure"], claims["logged_in_as"]) == (False, False, True)


def test_a_disabled_block_vouches_for_nobody():
    assert block_token(blocks=["html"]) == ""


def test_the_token_tells_of_a_frozen_course_and_of_the_right_to_full_names():
    assert [block_claims()[name] for name in ("frozen", "full_names")] == [False, False]
    claims = block_claims(frozen=True, capabilities=[CLASS, "moodle/site:viewfullnames"])
    assert [claims[name] for name in ("frozen", "full_names")] == [True, True]


@pytest.mark.parametrize(("count", "fits"), [(600, True), (1000, True), (6000, False)])
def test_the_token_of_a_large_course_fits_a_proxys_header(count, fits):
    ids = random.Random(0).sample(range(1_000_000, 9_000_000), count)
    signed = block_token(
        capabilities=[OWN], modules={id: {} for id in ids}, groupmode=SEPARATE, groups=ids[:300]
    )
    assert len(f"Authorization: Bearer {signed}\r\n") < 8190
    claims = read_claims(f"Bearer {signed}", SECRET)
    assert claims.openable == (set(map(str, ids)) if fits else None)
    assert claims.groups == set(map(str, ids[:300]))


def test_a_token_for_thousands_of_courses_is_posted(served):
    ids = [int(COURSE), *random.Random(0).sample(range(100, 900_000), 20_000)]
    signed = block_token(across=ids)
    assert read_claims(f"Bearer {signed}", SECRET).viewers().keys() == set(map(str, ids))
    page = served.client().post("/across/courses", data={"access_token": signed}).text
    assert "https://moodle.example.org/blocks/umplugin/view.php?course=2&amp;path=overview" in page
    assert "course=3&" not in page


def test_the_block_has_the_programs_version_and_every_file_its_licence():
    assert f"$plugin->release = '{version('umplugin')}';" in (BLOCK / "version.php").read_text()
    for file in (*BLOCK.rglob("*.php"), *BLOCK.glob("amd/src/*")):
        assert "@copyright" in file.read_text() and "GNU GPL v3 or later" in file.read_text(), file
