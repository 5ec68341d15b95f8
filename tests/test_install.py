"""The wheel holds everything that the demo needs."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGED = {
    "umplugin": "umplugin",
    "sql": "umplugin/sql",
    "templates": "umplugin/templates",
    "moodle/block_umplugin": "umplugin/block",
}


def test_the_wheel_has_every_module_query_template_and_block_file(tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "umplugin-*")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True, capture_output=True
    )
    [wheel] = (source / "dist").glob("*.whl")
    expected = {
        f"{inside}/{file.relative_to(source / folder)}"
        for folder, inside in PACKAGED.items()
        for file in (source / folder).rglob("*.*")
    }
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()
