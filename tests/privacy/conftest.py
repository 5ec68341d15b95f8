import pytest

from tests.served import analysed_site


@pytest.fixture
def served(tmp_path_factory, tmp_path):
    return analysed_site(tmp_path_factory.getbasetemp()).copy(tmp_path / "served")
