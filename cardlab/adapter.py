"""One way to call a shuffle, however its author wrote it."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import partial
from typing import Any

import numpy as np

from cardlab.cards import Card
from cardlab.messages import flaw_in

Shuffle = Callable[..., Any]
KEEP_EVERY_CARD = "a shuffle must keep every card exactly once."
HOW_TO_WRAP = (
    "A shuffle must reorder the list that it is given, or return the new order. If yours keeps a "
    "deck of its own, wrap it like this: "
    "def mine(cards): deck = Deck(); deck.shuffle(); return [int(card) for card in deck]"
)


def adapt(shuffle: Shuffle) -> Callable[[list[Any], Any], list[Any]]:
    """Wrap `shuffle` so that it takes (cards, rng) and returns the new order as a list.

    >>> adapt(list.reverse)([0, 1, 2], None), adapt(lambda cards: cards[::-1])([0, 1, 2], None)
    ([2, 1, 0], [2, 1, 0])
    """
    call = _with_rng(shuffle)

    def shuffled(cards: list[Any], rng: Any) -> list[Any]:
        try:
            result = call(cards, rng)
        except AttributeError as error:
            if error.obj is cards:  # it took the list for a deck, as Deck.shuffle would
                error.add_note(HOW_TO_WRAP)
            raise
        if result is None:
            return cards
        if isinstance(result, np.ndarray):
            result = result.tolist()
        if isinstance(result, list):
            return result
        if isinstance(result, Iterable) and not isinstance(result, (str, Set, Mapping)):
            return list(result)
        raise ValueError(
            f"{name_of(shuffle)} returned {reprlib.repr(result)}, but a shuffle must return "
            "the new order as a list or an array, or reorder the cards in place and return nothing."
        )

    return shuffled


def _with_rng(shuffle: Shuffle) -> Callable[[list[Any], Any], Any]:
    """Pass `rng` on only to a second parameter that is required, or to one that asks for it."""
    _refuse_if_no_function(shuffle)
    try:
        signature = inspect.signature(shuffle)
    except ValueError:  # some compiled functions do not say what they take
        return lambda cards, rng: shuffle(cards)
    names = list(signature.parameters)
    if isinstance(shuffle, partial) and shuffle.args and names[:1] == ["rng"]:
        raise ValueError("Options must be given by name, as in partial(riffle, times=7).")

    named = "rng" in names[1:] and _takes_a_generator(signature.parameters["rng"])
    is_second = names[1] == "rng" if named else not _accepts(signature, "cards")
    if is_second and _accepts(signature, "cards", "rng"):
        return shuffle
    if named and _accepts(signature, "cards", rng="rng"):
        return lambda cards, rng: shuffle(cards, rng=rng)
    if _accepts(signature, "cards"):
        return lambda cards, rng: shuffle(cards)
    advice = "Fill in any other options with functools.partial." if names[1:] else HOW_TO_WRAP
    raise ValueError(
        f"{name_of(shuffle)} takes ({', '.join(names)}), but a shuffle must take (cards) or "
        f"(cards, rng). {advice}"
    )


def _refuse_if_no_function(shuffle: Shuffle) -> None:
    if isinstance(shuffle, list | tuple):
        advice = HOW_TO_WRAP  # audit(Deck().shuffle) hands the cards to Deck as its method
        if all(map(callable, shuffle)):
            advice = "To compare several, give them one by one, as in compare(cut, riffle)."
        raise ValueError(f"A list was given where a shuffle should be. {advice}")
    if not callable(shuffle):
        raise ValueError(
            f"A shuffle must be a function of (cards) or (cards, rng), not {reprlib.repr(shuffle)}."
        )


def _takes_a_generator(parameter: inspect.Parameter) -> bool:
    """With a default such as `rng=random`, it calls methods that numpy's generators lack."""
    default = parameter.default
    return default is parameter.empty or default is None or isinstance(default, np.random.Generator)


def _accepts(signature: inspect.Signature, *arguments: str, **options: str) -> bool:
    try:
        signature.bind(*arguments, **options)
    except TypeError:
        return False
    return True


def name_of(shuffle: Shuffle) -> str:
    """What to call a shuffle in a report, such as "riffle(times=7)"."""
    if isinstance(shuffle, partial):
        options = ", ".join(
            f"{key}={name_of(value) if callable(value) else reprlib.repr(value)}"
            for key, value in shuffle.keywords.items()
        )
        return f"{name_of(shuffle.func)}({options})"
    return str(getattr(shuffle, "__name__", type(shuffle).__name__))


def checked(order: Sequence[Any], cards: int, who: str) -> list[int]:
    """`order` as plain ints, if it holds each of 0 to cards - 1 exactly once."""
    deck = list(range(cards))
    try:
        if sorted(order) == deck:
            return [int(card) for card in order]
    except (TypeError, ValueError):  # it holds something that cannot even be sorted
        pass
    if any(isinstance(card, Card) for card in order):
        raise ValueError(f"{who} must give each card as its number: use int(card).")
    flaw = flaw_in(order, deck, "card {}".format)
    raise ValueError(f"{who} left the deck with {flaw}; {KEEP_EVERY_CARD}")
