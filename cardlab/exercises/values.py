"""How the values that an attempt returns are compared, and described to the reader."""

import reprlib
from collections.abc import Mapping, Set
from decimal import Decimal
from fractions import Fraction
from math import isclose
from numbers import Real
from typing import Any

import numpy as np

from cardlab.adapter import name_of

KINDS = {bool: "True or False", Real: "a number", str: "text", list: "a list", dict: "a dict"}


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = 13
        self.maxstring = self.maxother = 60
        self.maxlevel = 10

    def repr_float(self, value: float, level: int) -> str:
        """Enough digits to show any difference that fails a check, and none of the rounding."""
        return repr(float(f"{value:.12g}"))


_SHORT = _Short()


def show(value: Any) -> str:
    """A value in a line or two.

    >>> show(0.1 + 0.2), show(np.array([4, 9])), show(np.zeros((100, 52)))
    ('0.3', 'np.array([4, 9])', 'an array of shape (100, 52)')
    """
    if hasattr(value, "integers"):
        return "rng"
    if isinstance(value, np.ndarray):
        if value.size <= 24:
            return f"np.array({value.tolist()})"
        return f"an array of shape {value.shape}"
    if hasattr(value, "alt"):
        return "a picture"
    if callable(value):
        return name_of(value)
    text = _SHORT.repr(value)
    return text if len(text) <= 200 else f"{text[:200]}...{text[-1]}"


def plain(value: Any) -> Any:
    """A result without numpy's types, and with any generator run to its end."""
    if type(value) is int:  # most are, and a check may go through millions of them
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if value.size < 1000 else value.copy()
    if isinstance(value, Decimal):
        return float(value)
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        return value
    if isinstance(value, list) and len(value) > 100:  # too long to be worth going through
        return value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if isinstance(value, set):
        return set(map(plain, value))
    return list(map(plain, value))


def same(got: Any, right: Any) -> bool:
    """Are they equal, whatever holds them? Floats may round, unless a Fraction is wanted.

    >>> same([0.1 + 0.2, 1], (0.3, 1)), same(1 / 3, Fraction(1, 3))
    (True, False)
    """
    if type(got) is type(right) is int:
        return got == right
    if isinstance(got, np.ndarray) or isinstance(right, np.ndarray):
        return np.array_equal(got, right)
    if isinstance(got, list | tuple | Set) and isinstance(right, Set):
        none_missing = all(any(same(item, wanted) for item in got) for wanted in right)
        none_extra = all(any(same(item, wanted) for wanted in right) for item in got)
        return none_missing and none_extra
    if isinstance(got, list | tuple) and isinstance(right, list | tuple):
        return len(got) == len(right) and all(map(same, got, right))
    if isinstance(got, float) and isinstance(right, int):
        return isclose(got, right, rel_tol=0, abs_tol=1e-9)
    if isinstance(got, Real) and isinstance(right, Real) and not isinstance(right, int | Fraction):
        return isclose(got, right, rel_tol=1e-9, abs_tol=1e-9)
    return bool(got == right)


def kind_of(value: Any) -> str:
    """What sort of result this is: one of the KINDS, or "" for anything else."""
    if isinstance(value, tuple | set | np.ndarray):
        return KINDS[list]
    for kind, words in KINDS.items():
        if isinstance(value, kind):
            return words
    return ""


def contrast(got: Any, right: Any) -> str:
    """A wrong result beside the right one. Where they are too long to show, what differs.

    >>> contrast([1, 2], [2, 1])
    '[1, 2], not [2, 1].'
    >>> print(contrast([0] * 52, [0] * 51 + [7]))
    [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...]. Its item [51] is 0, not 7.
    """
    is_shortened = any(
        isinstance(value, np.ndarray) or "..." in show(value) for value in (got, right)
    )
    if is_shortened and kind_of(got) == kind_of(right) != KINDS[Real]:
        return f"{show(got)}. {_first_difference(got, right)}"
    return f"{show(got)}, not {show(right)}."


def _first_difference(got: Any, right: Any, index: str = "") -> str:
    """A sentence about the first part that differs. `index` says where these parts are."""
    it = f"Its item {index}" if index else "It"
    if isinstance(got, dict) and isinstance(right, dict):
        for key in right:
            if key not in got:
                return f"{it} should have the key {show(key)}."
            if not same(got[key], right[key]):
                return _first_difference(got[key], right[key], f"{index}[{show(key)}]")
        for key in got:
            if key not in right:
                return f"{it} should not have the key {show(key)}."
    if isinstance(got, str) and isinstance(right, str) and not index:
        start = 0
        while got[start : start + 1] == right[start : start + 1] != "":
            start += 1
        return f"From character {start} it has {show(got[start:])}, not {show(right[start:])}."
    if all(isinstance(value, list | tuple | np.ndarray) for value in (got, right)):
        if len(got) != len(right):
            return f"{it} has length {len(got)}, not {len(right)}."
        for i in range(len(right)):
            if not same(got[i], right[i]):
                return _first_difference(plain(got[i]), plain(right[i]), f"{index}[{i}]")
    return f"{it} is {show(got)}, not {show(right)}."
