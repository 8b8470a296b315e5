"""A deck's description is read rightly, or else refused."""

import pytest

from cardlab import Card, read_deals
from cardlab.records import as_orders
from cardlab.records.decks import listed_cards, read_deck

ACE, JOKER = Card.parse("AS"), Card.parse("BJ")


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        ("bomb land*59", {"bomb": 1, "land": 59}),
        ("Bolt*4, Mountain*20, Black Lotus", {"bolt": 4, "mountain": 20, "black lotus": 1}),
        (
            "Urza's Saga × 2, Area 51, Will-o-wisp",
            {"urza's saga": 2, "area 51": 1, "will-o-wisp": 1},
        ),
        ("land*2 spell*3, bomb", {"land": 2, "spell": 3, "bomb": 1}),
        ("1 - 3*2 9, A K", {1: 3, 2: 2, 3: 2, 9: 1, 13: 1}),
        ("0-2 00", {0: 1, "00": 1, 1: 1, 2: 1}),
        ("00-02", {0: 1, 1: 1, 2: 1}),
        ("1m*4 1p*4 1s*4", {"1m": 4, "1p": 4, "1s": 4}),
        ("AS, black joker, joker*2", {ACE: 1, JOKER: 1, "joker": 2}),
    ],
)
def test_a_deck_is_read_as_it_was_meant(text, copies):
    assert read_deck(text) == copies


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1m-9m*4 1p*4", "'1m-9m' is not a range"),
        ("a-z", "'a-z' is not a range"),
        ("1-KS", "'1-KS' is not a range"),
        ("9S-AS", "runs downward"),
        ("land*0 spell*2", "is none"),
        ("standard*20", "from 2 to 1,000"),
        ("", "from 2 to 1,000"),
    ],
)
def test_or_is_refused(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        read_deck(text)


def test_a_deck_of_words_has_no_spades(file):
    deals = read_deals(file("1m 2s 2p\n1s 1s 2m"), 3, "1m*2 2m*2 1p*2 2p*2 1s*2 2s*2")
    assert list(deals) == [[["1m", "2s", "2p"]], [["1s", "1s", "2m"]]]


def test_double_zero_is_a_number_of_its_own_or_the_deck_is_refused(file):
    spins = file("0\n00\n17\n00")
    assert list(read_deals(spins, deck="0-36 00", replace=True)) == [
        [[spin]] for spin in (0, "00", 17, "00")
    ]
    with pytest.raises(ValueError, match=r'both 0 and 00.*deck="0-36 00"'):
        read_deals(spins, deck="0-36", replace=True)
    assert read_deals(file("00\n07\n01"), deck="0-36", replace=True)[0] == [[0]]


def test_a_card_that_is_not_in_the_deck_shows_the_deck(file):
    with pytest.raises(ValueError, match=r"(?s)'spell'.* bomb land\*59\."):
        read_deals(file("land land bomb\nland land land\nland land spell"), 3, "bomb land*59")


def test_a_start_may_have_ranges_that_run_either_way():
    assert listed_cards("3-1 AS") == [3, 2, 1, ACE]
    orders = as_orders([[2, 4, 1, 3]])
    for start in "4-3 1-2", "4-3-1-2", "4 3 1 2":
        assert as_orders(orders, start).start.tolist() == [3, 2, 0, 1]


@pytest.mark.parametrize(
    ("start", "meant"),
    [
        ("JS-AS JH-AH", "JS QS KS AS JH QH KH AH"),
        ("A♠-J♠, j♥ - a♥", "AS KS QS JS JH QH KH AH"),
        ("2-A", "2 3 4 5 6 7 8 9 10 J Q K A"),
        ("K-A", "K Q J 10 9 8 7 6 5 4 3 2 A"),
        ("AS-3S 3H-AH", "AS 2S 3S 3H 2H AH"),
    ],
)
def test_aces_in_a_start_are_low_or_high_whichever_fills_the_deck(start, meant):
    cards = meant.split()
    orders = as_orders([cards, cards[::-1], cards[1:] + cards[:1]])
    assert as_orders(orders, start).start.tolist() == orders[0].tolist()


def test_a_start_is_spelled_with_ranges_that_run_either_way():
    assert as_orders([[1, 2, 3, 4, 6, 5]]).spelled([5, 4, 3, 0, 1, 2]) == "6 to 4, 1 to 3"


def test_a_sorted_start_with_copies_is_spelled_in_few_words():
    orders = as_orders([[1, 3, 2, 2, 1, 3]])
    assert orders.spelled(orders.start) == "1-3*2"
