import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.served import analysed_site
from tests.support import missing

pytest_plugins = ["tests.databases", "tests.sites"]

os.environ.setdefault("OMP_NUM_THREADS", "1")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--mysql", action="store_true", help="Use the mysqld on the PATH in place of MariaDB.")


@pytest.fixture(scope="session")
def shared():
    """Real data with expected values, kept outside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing("the reference data in ../shared/data is absent")
    return folder


@pytest.fixture
def served(tmp_path_factory, tmp_path):
    return analysed_site(tmp_path_factory.getbasetemp()).copy(tmp_path / "served")
