import pytest

from shapes import area


def test_oblong():
    assert area(2, 3) == 6


class TestSquare:
    def test_three(self):
        assert area(3, 3) == 9


@pytest.mark.parametrize("side", [0, 2])
def test_lucky(side):
    assert area(side, side) == side * side


def test_nothing():
    assert 1 + 1 == 2


@pytest.mark.skip
def test_later():
    assert area(1, 1) == 1
