"""A deck is a list of card numbers and an index into it."""

from collections.abc import Iterator

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import Seed, generator, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.shuffles import fisher_yates


class Deck:
    """52 cards, or 54 with the jokers, in order until they are shuffled.

    >>> deck = Deck()
    >>> deck.deal(4), len(deck)
    ([A♦, 2♦, 3♦, 4♦], 48)
    """

    def __init__(self, jokers: bool = False, seed: Seed = None) -> None:
        size = 54 if yes_or_no(jokers, "jokers") else 52
        self._order = list(range(size))
        self._dealt = 0
        self._rng = generator(seed)

    def shuffle(self, method: Shuffle = fisher_yates) -> None:
        """Gather all the cards, in the order they last had, and shuffle them."""
        shuffled = adapt(method)
        order = shuffled(self._order.copy(), self._rng)  # a copy, in case the method fails
        self._order = checked(order, len(self._order), name_of(method))
        self._dealt = 0

    def deal(self, count: int = 1) -> list[Card]:
        """Take `count` cards off the top."""
        count = whole_number(count, "The number of cards to deal", 0)
        if count > len(self):
            raise ValueError(
                f"Cannot deal {count} from a deck with {len(self)} left: deal fewer, or shuffle."
            )
        hand = self._order[self._dealt : self._dealt + count]
        self._dealt += count
        return [Card(number) for number in hand]

    def __len__(self) -> int:
        return len(self._order) - self._dealt

    def __iter__(self) -> Iterator[Card]:
        """Look through the cards that are left, from the top, without taking any."""
        return map(Card, self._order[self._dealt :])

    def __repr__(self) -> str:
        return f"<Deck with {len(self)} of {len(self._order)} cards left>"
