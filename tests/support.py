"""Helpers that many tests use."""

import os
import subprocess
import sys

import pytest


def missing(reason):
    """Skip for want of a program or of data, except in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def umplugin(*arguments, **options):
    """Run the command as a user would. It costs a start-up: prefer click's CliRunner for many calls."""
    command = [sys.executable, "-m", "umplugin", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
