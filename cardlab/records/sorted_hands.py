"""Hands that were each sorted and written side by side look like a very biased order."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardlab.cards import Card
from cardlab.records.messages import Option, Remark


def look_like_sorted_hands(decks: NDArray[np.int16], faces: Sequence[Any]) -> list[Remark]:
    """A warning, if every row is in order but for breaks that come at the same positions."""
    decks = decks[:60]
    different = len(np.unique(decks, axis=0))
    for key in _ways_to_sort(faces):
        for direction in 1, -1:
            breaks = (direction * np.diff(key[decks]) < 0).mean(axis=0)  # how often, at each gap
            sizes = np.diff([-1, *np.flatnonzero(breaks), len(faces) - 1])
            is_beyond_chance = different > 2 and different * (len(faces) - len(sizes)) >= 30
            are_hands = len(sizes) > 1 and sizes.min() > 1 and breaks[breaks > 0].min() > 0.5
            if is_beyond_chance and are_hands:
                fact = (
                    "These rows look like sorted hands, and any such record is biased as an order."
                )
                hands = Option("hands", ",".join(map(str, sizes)))
                return [Remark(fact, "To test the deals,", [hands])]
    return []


def _ways_to_sort(faces: Sequence[Any]) -> Iterator[NDArray[Any]]:
    """Sort keys for the cards. Players sort by rank or by suit, from the ace, the 2 or the 3."""
    yield np.arange(len(faces))
    if not isinstance(faces[0], Card):
        return
    suits = np.array([card.suit or 0 for card in faces])
    for lowest in 1, 2, 3:
        ranks = np.array([(card.rank - lowest) % 13 if card.rank else 99 for card in faces])
        yield ranks
        for order_of_suits in permutations(range(4)):
            yield ranks + 13 * np.array(order_of_suits)[suits]
