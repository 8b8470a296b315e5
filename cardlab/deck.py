"""A deck is a list of cards, the order that they are in, and a count of those dealt."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cardlab.adapter import Shuffle, adapt, checked, name_of
from cardlab.arguments import Seed, generator, kind_of, whole_number, yes_or_no
from cardlab.cards import Card
from cardlab.shuffles import fisher_yates


class Deck:
    """52 cards, or 54 with the jokers, in order until they are shuffled.

    >>> deck = Deck()
    >>> deck.deal(4), len(deck)
    ([A♦, 2♦, 3♦, 4♦], 48)

    Or any `cards` of your own, top card first. They are dealt just as they were given.

    >>> Deck(cards=["skip", "skip", "reverse"]).deal(2)
    ['skip', 'skip']
    """

    def __init__(
        self, jokers: bool = False, seed: Seed = None, *, cards: Iterable[Any] | None = None
    ) -> None:
        size = 54 if yes_or_no(jokers, "jokers") else 52
        if cards is None:
            cards = [Card(number) for number in range(size)]
        elif jokers:
            raise ValueError("Give jokers=True or cards, not both: put the jokers among the cards.")
        elif isinstance(cards, Mapping):
            raise ValueError("The cards must be a list, with each copy in it, not a dictionary.")
        self._cards = list(kind_of(cards, Iterable, "The cards"))
        self._order = list(range(len(self._cards)))  # places in self._cards, from the top
        self._dealt = 0
        self._rng = generator(seed)

    def shuffle(self, method: Shuffle = fisher_yates) -> None:
        """Gather all the cards, in the order they last had, and shuffle them."""
        shuffled = adapt(method)
        order = shuffled(self._order.copy(), self._rng)  # a copy, in case the method fails
        self._order = checked(order, len(self._order), name_of(method))
        self._dealt = 0

    def deal(self, count: int = 1) -> list[Any]:
        """Take `count` cards off the top."""
        count = whole_number(count, "The number of cards to deal", 0)
        if count > len(self):
            raise ValueError(
                f"Cannot deal {count} from a deck with {len(self)} left: deal fewer, or shuffle."
            )
        hand = self._order[self._dealt : self._dealt + count]
        self._dealt += count
        return [self._cards[place] for place in hand]

    def __len__(self) -> int:
        return len(self._order) - self._dealt

    def __iter__(self) -> Iterator[Any]:
        """Look through the cards that are left, from the top, without taking any."""
        return (self._cards[place] for place in self._order[self._dealt :])

    def __repr__(self) -> str:
        return f"<Deck with {len(self)} of {len(self._order)} cards left>"
