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
        ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "umplugin-*")
    )
    shutil.rmtree(source / "build", ignore_errors=True)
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


def test_the_kernels_load_where_nothing_can_be_cached():
    """As root, no folder is read-only, so numba is made to find none."""
    program = (
        "import numba.core.caching as caching; caching.CacheImpl._locator_classes = []\n"
        "import numpy as np; from umplugin.mining.sessions import number_sessions\n"
        "print(number_sessions(np.zeros(3, np.int32), np.array([0, 10, 5000]), 1800.0))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert done.stdout == "[0 0 1]\n", done.stderr
