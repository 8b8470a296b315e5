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
