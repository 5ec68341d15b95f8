"""Follows the architecture page's recipe, on a copy of the package."""

import os
import re
import shutil
from pathlib import Path

from tests.support import umplugin

ROOT = Path(__file__).parents[1]
LOG = "user,time,action\nana,2025-01-06 02:00,read\nana,2025-01-06 12:00,read\nben,2025-01-06 13:00,read\n"


def test_a_feature_needs_its_own_folders_and_one_list(tmp_path):
    package = shutil.copytree(ROOT / "umplugin", tmp_path / "umplugin")
    for name in ("templates", "sql"):
        shutil.copytree(ROOT / name, package / name, dirs_exist_ok=True)
    recipe = (
        (ROOT / "docs" / "architecture.md")
        .read_text()
        .partition("## Adding a feature\n")[2]
        .partition("\n## ")[0]
    )
    assert len(recipe.strip().splitlines()) < 20
    for path, text in re.findall(r"^# (\S+)\n((?:[^#`].*\n)+)", recipe, re.M):
        file = package / path.removeprefix("umplugin/")
        file.parent.mkdir(exist_ok=True)
        file.write_text(text)
    listed = package / "features" / "__init__.py"
    listed.write_text(listed.read_text().replace("FEATURES = (", 'FEATURES = ("starts",'))
    (tmp_path / "log.csv").write_text(LOG)

    def command(*arguments):
        done = umplugin(*arguments, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)})
        assert done.returncode == 0, done.stderr
        return done.stdout

    command("run", "log.csv", "--only", "starts", "--out", "pages")
    assert command("export", "starts").split() == [
        "user,time",
        "ana,2025-01-06T02:00:00+00:00",
        "ben,2025-01-06T13:00:00+00:00",
    ]
    assert "2 students have started" in next(tmp_path.glob("pages/*/overview.html")).read_text()
    command("person", "erase", "ana")
    assert "ana" not in command("export", "starts")
