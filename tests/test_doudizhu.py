import pytest

from cardlab import Card, Deck
from cardlab.doudizhu import Deal, bombs, deal, has_rocket, sort_hand


def test_one_card_at_a_time_and_in_blocks():
    singly, blocks = deal(range(54)), deal(range(54), blocks=True)
    assert [set(map(int, hand)) for hand in singly.hands] == [
        set(range(s, 51, 3)) for s in range(3)
    ]
    assert [set(map(int, hand)) for hand in blocks.hands] == [
        set(range(start, start + 17)) for start in (0, 17, 34)
    ]
    assert singly.landlord_cards == blocks.landlord_cards == (Card(51), Card(52), Card(53))


def test_hands_run_from_three_to_the_big_joker():
    hand = sort_hand(map(Card, [53, 52, *range(13)]))
    assert [card.rank for card in hand] == [*range(3, 14), 1, 2, None, None]
    assert hand[-1] == Card(53)


def test_rockets_and_bombs():
    hand = [Card(n) for n in (4, 17, 30, 43, 5, 52)]
    assert bombs(hand[1:]) == []
    assert (bombs(hand), has_rocket(hand), has_rocket([*hand, Card(53)])) == ([5], False, True)


def test_a_wrong_deck_is_refused_and_left_whole():
    deck = Deck()
    with pytest.raises(ValueError, match=r"all 54 cards.*not 52"):
        deal(deck)
    assert len(deck) == 52
    with pytest.raises(ValueError, match="A♦ twice and no big joker"):
        deal([0, *range(53)])


@pytest.mark.parametrize(
    "cards", [iter(range(54)), map(Card, range(54)), list(range(54)), Deck(jokers=True)]
)
def test_a_deal_keeps_its_cards_however_they_were_given(cards):
    dealt = Deal(cards)
    assert [len(hand) for hand in dealt.hands] == [17, 17, 17]
    assert dealt == deal(range(54))
