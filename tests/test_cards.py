import numpy as np
import pytest

from cardlab import Card


def test_a_number_holds_a_rank_and_a_suit():
    assert [(Card(n).rank, Card(n).suit) for n in (0, 2, 15, 51)] == [
        (1, 0),
        (3, 0),
        (3, 1),
        (13, 3),
    ]
    assert (str(Card(35)), int(Card(35))) == ("10♥", 35)
    assert [(Card(n).rank, Card(n).suit) for n in (52, 53)] == [(None, None)] * 2
    assert type(Card(np.uint8(7)).number) is int


@pytest.mark.parametrize(
    "text", ["Th", "10H", "10♥", "♥10", "ten of hearts", "TEN OF HEARTS", "10♥️"]
)
def test_the_usual_notations(text):
    assert Card.parse(text) == Card(35)


def test_every_card_reads_back_from_both_its_names():
    for card in map(Card, range(54)):
        assert Card.parse(str(card)) == Card.parse(card.name) == card


@pytest.mark.parametrize("number", [-1, 54, 2.5, "abc", True, None])
def test_a_bad_number_is_named(number):
    with pytest.raises(ValueError, match=f"from 0 to 53, not {number!r}"):
        Card(number)


@pytest.mark.parametrize("text", ["", "14♥", "10", "hearts", "joker", 35])
def test_a_bad_name_is_named(text):
    with pytest.raises(ValueError, match=f"{text!r} is not a card"):
        Card.parse(text)


def test_every_way_to_write_a_suit():
    for suit, signs in enumerate(["♦♢d", "♣♧c", "♥♡h", "♠♤s"]):
        assert [Card.parse(f"K{sign}").suit for sign in signs] == [suit] * 3
