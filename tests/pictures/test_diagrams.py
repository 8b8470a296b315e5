import sys

import numpy as np
import pytest
from PIL import ImageColor

from cardlab import pictures
from cardlab.pictures.calls import record_calls
from cardlab.pictures.picture import BLUE, ORANGE


def where(picture, colour):
    """The rows and the columns of the pixels that have about this colour, as fractions."""
    pixels = np.asarray(picture.frames[0].convert("RGB"), int)
    rows, columns = np.nonzero(abs(pixels - ImageColor.getrgb(colour)).max(axis=2) < 25)
    return rows / pixels.shape[0], columns / pixels.shape[1]


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def test_calls_are_recorded_in_order_with_their_results():
    calls = record_calls(fibonacci, (3,))
    assert [(call.text[-2], call.depth, call.result) for call in calls] == [
        ("3", 0, "2"),
        ("2", 1, "1"),
        ("1", 2, "1"),
        ("0", 2, "0"),
        ("1", 1, "1"),
    ]
    assert [child.number for child in calls[0].children] == [2, 5]


def test_a_call_shows_its_arguments_as_they_were_given():
    def use_up(cards):
        return cards.pop() + use_up(cards) if cards else 0

    assert "use_up([1, 0.66…]) returns 1.66…" in pictures.show_calls(use_up, [1, 2 / 3]).alt


def test_too_many_calls_are_refused_and_python_stops_reporting_them():
    before = sys.getprofile()
    with pytest.raises(ValueError, match="Only 40 calls"):
        pictures.show_calls(fibonacci, 30)
    assert sys.getprofile() is before


def test_a_grid_fills_in_only_the_marked_cell():
    table = np.array([[1, 2], [3, 4]])
    rows, columns = where(pictures.show_grid(table, "", table == 3, numbered=False), BLUE)
    assert rows.min() > 0.45
    assert columns.max() < 0.55
    with pytest.raises(ValueError, match="the table's shape"):
        pictures.show_grid(table, "", [True, False])
    with pytest.raises(ValueError, match="1 to 13 rows"):
        pictures.show_grid([list(range(52))], "")


def test_an_interval_that_misses_is_picked_out():
    for intervals, misses_on_the_right in ([(0, 2), (3, 4)], True), ([(0, 2), (-3, -2)], False):
        rows, columns = where(pictures.interval_chart(intervals, 1, "x", ""), ORANGE)
        assert (np.median(columns[rows > 0.12]) > 0.5) == misses_on_the_right


def test_cards_have_a_label_each():
    plain, labelled = pictures.show_cards([0, 15]), pictures.show_cards([0, 15], labels=[0, 15])
    assert labelled.frames[0].height > plain.frames[0].height
    assert where(labelled, "white")[0].max() > 0.85
    with pytest.raises(ValueError, match="2 labels, not 1"):
        pictures.show_cards([0, 15], labels=[0])
