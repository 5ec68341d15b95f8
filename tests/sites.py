"""Fixtures: one simulated site, its course and a store with all its results. Leave them unchanged."""

import shutil
from datetime import UTC, datetime

import pytest

from umplugin.demo import simulate, write_sqlite
from umplugin.pipeline.request import Request
from umplugin.pipeline.run import run
from umplugin.settings import Settings
from umplugin.sources.sites import open_site
from umplugin.store import Store


@pytest.fixture(scope="session")
def simulated_site():
    """Course "2", with 60 students, at the end of its term."""
    return simulate(60)


@pytest.fixture(scope="session")
def simulated_url(simulated_site, tmp_path_factory):
    return write_sqlite(simulated_site, tmp_path_factory.mktemp("simulated") / "moodle.sqlite")


@pytest.fixture(scope="session")
def simulated_course(simulated_site, simulated_url, tmp_path_factory):
    source = open_site(simulated_url, Settings(store=tmp_path_factory.mktemp("mirror")))
    return source.load("2", simulated_site.as_of)


@pytest.fixture(scope="session")
def simulated_store(simulated_site, simulated_url, tmp_path_factory):
    settings = Settings(store=tmp_path_factory.mktemp("store"))
    report = run([simulated_url], Request(settings, as_of=datetime.fromtimestamp(simulated_site.as_of, UTC)))
    assert not report.failed
    store = Store(settings.store)
    store.results.flush()
    store.typed.flush()
    return store


@pytest.fixture
def own_store(simulated_store, tmp_path):
    """A copy of `simulated_store` that the test may change."""
    return Store(shutil.copytree(simulated_store.folder, tmp_path / "store"))
