import random

import numpy as np
import pytest

from cardlab import Card, Deck, shuffles


def test_thirteen_hands_and_then_it_runs_out():
    deck = Deck(seed=1)
    deck.shuffle()
    dealt = [card for _ in range(13) for card in deck.deal(4)]
    assert sorted(dealt) == [Card(n) for n in range(52)] != dealt
    with pytest.raises(ValueError, match="Cannot deal 4 from a deck with 0 left"):
        deck.deal(4)
    deck.shuffle()
    assert len(deck) == 52


def test_a_shuffle_starts_from_the_order_that_all_the_cards_last_had():
    deck = Deck(jokers=True)
    deck.shuffle(list.reverse)
    assert deck.deal(2) == [Card(53), Card(52)]
    deck.shuffle(lambda cards: cards[1:] + cards[:1])
    assert deck.deal(2) == [Card(52), Card(51)]


def test_a_seed_fixes_the_order_and_global_state_is_untouched():
    state = random.getstate()
    decks = Deck(seed=7), Deck(seed=np.random.default_rng(7))
    for deck in decks:
        deck.shuffle(shuffles.small_seed)
    assert list(decks[0]) == list(decks[1])
    assert random.getstate() == state


def test_a_discard_pile_becomes_a_deck_and_is_left_as_it_was():
    discards = Deck().deal(10) * 2
    deck = Deck(cards=discards, seed=1)
    assert list(deck) == discards
    deck.shuffle()
    dealt = deck.deal(20)
    assert sorted(dealt) == sorted(discards) and dealt != discards
    assert discards == Deck().deal(10) * 2


@pytest.mark.parametrize("cards", [[], ["only"], [7, 7, 99], [{"cost": 1}, ["a"], None]])
@pytest.mark.parametrize("method", [shuffles.fisher_yates, shuffles.riffle, random.shuffle])
def test_any_cards_come_back_as_they_were_given(cards, method):
    deck = Deck(cards=iter(cards))
    deck.shuffle(method)
    assert sorted(map(id, deck.deal(len(cards)))) == sorted(map(id, cards))


def half_done(cards):
    cards.reverse()
    raise ValueError("gave up")


@pytest.mark.parametrize(
    ("act", "complaint"),
    [
        (lambda deck: deck.deal(50), "Cannot deal 50 from a deck with 49 left"),
        (lambda deck: deck.deal(2.5), "not 2.5"),
        (lambda deck: deck.deal("abc"), "not 'abc'"),
        (lambda deck: deck.deal(-1), "not -1"),
        (lambda deck: deck.shuffle(lambda cards: cards[1:]), "no card 0"),
        (lambda deck: deck.shuffle(set), "must return the new order"),
        (lambda deck: deck.shuffle("riffle"), "not 'riffle'"),
        (lambda deck: deck.shuffle(lambda cards, rng, times: 0), "takes .cards, rng, times., but"),
        (lambda deck: Deck(jokers="no"), "True or False, not 'no'"),
        (lambda deck: Deck(cards="AS KH"), "must be a list, not 'AS KH'"),
        (lambda deck: Deck(cards=40), "must be a list, not 40"),
        (lambda deck: Deck(cards={"land": 24}), "not a dictionary"),
        (lambda deck: Deck(jokers=True, cards=deck), "not both"),
        (lambda deck: deck.shuffle(half_done), "gave up"),
    ],
)
def test_bad_input_leaves_the_deck_as_it_was(act, complaint):
    deck = Deck()
    deck.deal(3)
    with pytest.raises(ValueError, match=complaint):
        act(deck)
    assert list(deck) == [Card(n) for n in range(3, 52)]


def test_rng_goes_only_to_a_parameter_that_asks_for_it():
    seen = []
    for shuffle in (
        lambda cards, source: seen.append(source),
        lambda cards, rng=None: seen.append(rng),
        lambda cards, times=3, *, rng: seen.append(rng),
        lambda cards, times=3: seen.append(times),
    ):
        Deck().shuffle(shuffle)
    assert [type(value) for value in seen] == [np.random.Generator] * 3 + [int]
