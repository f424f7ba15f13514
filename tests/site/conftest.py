import pytest

from tests.site.building import build, copy_checkout


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("site"))


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")
