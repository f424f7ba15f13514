import pytest

from rip_core.fight import sample
from tests.web.keeping.browsers import Browser


@pytest.fixture
def browser():
    return Browser()


@pytest.fixture
def shelf(browser):
    return browser.tab()


@pytest.fixture
def game(shelf):
    return shelf.add(sample())
