"""Lesson 02's tree shows what the reader's own function does."""

from cardlab.pictures import paths
from cardlab.pictures.picture import ORANGE


def follow(draws):
    cards = [0, 1, 2]
    for i, j in enumerate(draws):
        cards[i], cards[j] = cards[j], cards[i]
    return cards


def test_the_counts_come_from_the_function():
    assert "get 4, 5, 5, 5, 4, 4 of them" in paths.show_paths(follow).alt
    assert "get 0, 0, 0, 0, 0, 27 of them" in paths.show_paths(lambda draws: [2, 1, 0]).alt


def test_the_marked_path_is_the_one_that_was_followed_by_hand(monkeypatch):
    monkeypatch.setattr(paths, "picture", lambda figure, alt: figure.axes[0])
    ax = paths.show_paths(follow, marked=[1, 1, 0])
    bold = [text.get_text() for text in ax.texts if text.get_weight() == "bold"]
    assert bold == ["0 1 2", "1 0 2", "1 0 2", "2 0 1"]
    rows = [list(line.get_ydata()) for line in ax.lines if line.get_color() == ORANGE]
    assert rows == [[13, 13], [13, 13], [13, 12]]
    dots = [line.get_xydata()[0].tolist() for line in ax.lines if line.get_marker() == "o"]
    assert len(dots) == 27
    assert dots[12] == [paths.FIRST_COLUMN + paths.ORDERS.index((2, 0, 1)), 12]
