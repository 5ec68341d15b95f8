import os
import sys

import pytest

from tests.pipeline.support import Campus
from umplugin.cli import main


@pytest.fixture
def campus(tmp_path):
    return Campus.on_sqlite(tmp_path)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """Calls the command in this process, in an empty folder, for its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["umplugin", *map(str, arguments)])
        umask = os.umask(0o022)
        with pytest.raises(SystemExit) as end:
            main()
        os.umask(umask)
        return end.value.code, *capsys.readouterr()

    return call
