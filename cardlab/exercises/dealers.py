"""The shuffles with hidden flaws that the lessons investigate. The answers are below."""

import random
import unicodedata
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from cardlab import shuffles
from cardlab.adapter import Shuffle
from cardlab.arguments import kind_of


def unnamed(letter: str, shuffle: Shuffle) -> Shuffle:
    """The same shuffle, under a name that does not tell what it is."""

    def suspect(cards: list[int], rng: Generator) -> None:
        shuffle(cards, rng)

    suspect.__name__ = f"suspect {letter}"
    vars(suspect)["mystery"] = True  # so that no report names its flaw
    return suspect


SUSPECTS = {
    "A": unnamed("A", partial(shuffles.small_seed, bits=14)),
    "B": unnamed("B", shuffles.library_shuffle),
    "C": unnamed("C", partial(shuffles.riffle, times=8)),
    "D": unnamed("D", shuffles.sattolo),
}


def favours_a_seat(cards: list[int], rng: Generator) -> None:
    """One time in four, the big joker is moved into the second block of 17."""
    rng.shuffle(cards)
    if rng.integers(4) == 0:
        big_joker = max(cards)
        cards.remove(big_joker)
        cards.insert(rng.integers(17, 34), big_joker)


def too_kind(cards: list[int], rng: Generator) -> None:
    """Of two shuffles, keep the one whose three hands hold more pairs."""

    def pairs(order: list[int]) -> int:
        hands = np.reshape(order[:51], (3, 17)) % 13
        return int((hands[:, :, None] == hands[:, None, :]).sum())

    first = rng.permutation(cards).tolist()
    second = rng.permutation(cards).tolist()
    cards[:] = max(first, second, key=pairs)


# Copies of lesson 10 that learners have saved import these.
DEALERS = {
    "X": unnamed("X", too_kind),
    "Y": unnamed("Y", shuffles.library_shuffle),
    "Z": unnamed("Z", favours_a_seat),
}


def dealer(cards: list[int], rng: Generator) -> None:
    """The machine that the earliest saved capstones import. It reads six coins as a number."""
    tosses = rng.integers(64, size=len(cards)).tolist()
    for i in range(len(cards) - 1, 0, -1):
        j = tosses[i] % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]


vars(dealer)["mystery"] = True
vars(dealer)["key"] = (
    "The six coins are taken modulo the number of cards left, so cards 0 to 9 land last twice as "
    "often as the others. Seat C gets a rocket in about 10.3% of deals, and seat A in 9.0%."
)


@dataclass(frozen=True, repr=False)
class Dealer:
    """A fair machine, except that now and then the bottom cards stick, and land at `position`."""

    owner: str
    flaw: str
    probability: float  # that the flaw shows in one shuffle
    position: int
    __name__ = "dealer"
    mystery = True  # so that no report names its flaw

    def __call__(self, cards: list[int], rng: Generator) -> None:
        if rng.random() < self.probability:
            self.go_wrong(cards, rng)
        else:
            rng.shuffle(cards)

    def go_wrong(self, cards: list[int], rng: Generator) -> None:
        """One of the shuffles in which the flaw shows."""
        count = {"joker": 1, "clump": 5, "jam": self.position + 2}[self.flaw]
        rest = cards[:-count]
        stuck = cards[-count:]
        if self.flaw == "jam":
            cards[:] = stuck + rest
        else:
            rng.shuffle(rest)
            cards[:] = rest[: self.position] + stuck + rest[self.position :]

    @property
    def unshuffled(self) -> range:
        """The cards, of 54, that it fails to shuffle when it goes wrong."""
        return range({"joker": 53, "clump": 49, "jam": 0}[self.flaw], 54)

    @property
    def key(self) -> str:
        """What is wrong, and who gains."""
        at = self.position
        flaw = {
            "joker": f"the big joker (53) sticks, and lands at position {at}",
            "clump": f"cards 49 to 53 stick together, and land at positions {at} to {at + 4}",
            "jam": f"it jams and only cuts the deck, leaving the jokers at {at} and {at + 1}",
        }[self.flaw]
        others = (1 - self.probability) * 17 / 54 * 16 / 53
        rocket_if_stuck = 16 / 53 if self.flaw == "joker" else 1
        favoured = others + self.probability * rocket_if_stuck
        return (
            f"The dealer for {self.owner}: in {self.probability:.1%} of shuffles {flaw}. So the "
            f"big joker lands in one place {1 + 53 * self.probability:.1f} times as often as is "
            f"fair. Seat {'ABC'[at // 17]} gets a rocket in {favoured:.1%} of deals, and each "
            f"other seat in {others:.1%}."
        )


def dealer_for(name: str) -> Dealer:
    """A flawed shuffle of one's own for the capstone. The same name always gets the same one."""
    kind_of(name, str, "The name", "text, such as 'Ann Lee'")
    owner = " ".join(name.split())
    if not owner:
        raise ValueError("The name must not be empty: give your own, such as 'Ann Lee'.")
    rng = random.Random(unicodedata.normalize("NFKC", owner).casefold())

    def draw(choices: int) -> int:
        # Only random() is promised to give the same numbers in every version of Python.
        return int(rng.random() * choices)

    flaw = ("joker", "clump", "jam")[draw(3)]
    size = draw(31)
    seat = draw(3)
    position = 17 * seat + draw(13)
    per_thousand = 80 + 2 * size if flaw == "joker" else 20 + size  # one card is harder to see
    return Dealer(owner, flaw, per_thousand / 1000, position)
