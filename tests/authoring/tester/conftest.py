import pytest

from tests.authoring.tester.author import Author


@pytest.fixture
def author(game):
    """This author has opened room 1 of their own copy of Gull Point."""
    return Author(game, 1)
