"""Checks on what callers pass in. Each refusal names the value and what is allowed."""

import reprlib
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

MOST_CARDS = 500
LISTS = (Iterable, Sequence)
Value = TypeVar("Value")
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


def yes_or_no(value: Any, what: str) -> bool:
    """Return `value` as a bool. The text "no" must not be taken for True."""
    if isinstance(value, bool) or (np.ndim(value) == 0 and value in (True, False)):
        return bool(value)
    raise ValueError(f"{what} must be True or False, not {reprlib.repr(value)}.")


def kind_of(value: Value, kind: Any, what: str, wanted: str = "a list") -> Value:
    """Return `value`, if it is of the `kind` that `wanted` puts into words. Text is no list."""
    text_for_a_list = kind in LISTS and isinstance(value, (str, bytes))
    if isinstance(value, kind) and not text_for_a_list:
        return value
    raise ValueError(f"{what} must be {wanted}, not {reprlib.repr(value)}.")


def numbers(value: Any, what: str, dimensions: int = 1) -> NDArray[np.float64]:
    """Return `value` as an array, if it is a number (0 dimensions), a list (1) or a table (2)."""
    with suppress(TypeError, ValueError):
        array = np.asarray(value, float)
        if array.ndim == dimensions and array.size and not np.isnan(array).all():
            return array
    wanted = ("a number", "a list of numbers", "a table of numbers")[dimensions]
    raise ValueError(f"{what} must be {wanted}, not {reprlib.repr(value)}.")


def generator(seed: Seed) -> np.random.Generator:
    """The random generator for a seed: the same draws for the same number, fresh ones for None."""
    if seed is not None and not isinstance(seed, np.random.Generator):
        seed = whole_number(seed, "A seed", 0)
    return np.random.default_rng(seed)


def checked_cards(cards: int) -> int:
    """The size of a deck to shuffle, if it is within the limit."""
    return whole_number(cards, "The number of cards", 2, MOST_CARDS)
