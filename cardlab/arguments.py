"""Checks on what callers pass in. Each refusal names the value and what is allowed."""

import reprlib
from collections.abc import Collection
from numbers import Integral

import numpy as np

MOST_CARDS = 500
Seed = int | np.random.Generator | None


def whole_number(value: object, what: str, low: int, high: int | None = None) -> int:
    """Return `value` as an int, if it is a whole number from `low` to `high`.

    >>> whole_number(2.5, "A card", 0, 53)
    Traceback (most recent call last):
    ValueError: A card must be a whole number from 0 to 53, not 2.5.
    """
    if isinstance(value, (int, Integral)) and not isinstance(value, bool):
        value = int(value)
        if low <= value and (high is None or value <= high):
            return value
    allowed = f"from {low:,} up" if high is None else f"from {low:,} to {high:,}"
    raise ValueError(f"{what} must be a whole number {allowed}, not {reprlib.repr(value)}.")


def one_of(value: object, what: str, choices: Collection[str]) -> str:
    """Return `value`, if it is one of the `choices`."""
    if isinstance(value, str) and value in choices:
        return value
    raise ValueError(f"{what} must be one of {', '.join(choices)}, not {reprlib.repr(value)}.")


def yes_or_no(value: object, what: str) -> bool:
    """Return `value` as a bool. The text "no" must not be taken for True."""
    if value in (True, False):
        return bool(value)
    raise ValueError(f"{what} must be True or False, not {reprlib.repr(value)}.")


def generator(seed: Seed) -> np.random.Generator:
    """The random generator for a seed: the same draws for the same number, fresh ones for None."""
    if seed is not None and not isinstance(seed, np.random.Generator):
        seed = whole_number(seed, "A seed", 0)
    return np.random.default_rng(seed)


def checked_cards(cards: int) -> int:
    """The size of a deck to shuffle, if it is within the limit."""
    return whole_number(cards, "The number of cards", 2, MOST_CARDS)
