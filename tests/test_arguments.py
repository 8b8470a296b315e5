"""Every public name refuses an argument of the wrong kind with a ValueError that says so."""

import inspect
from collections import Counter
from functools import partial
from importlib import import_module

import numpy as np
import pytest

from cardlab import Deck, audit, compare, doudizhu, exercises, pictures, shuffles, solve

TREE, HAND, SHUFFLE = (6, "*", 4), [4, 6], shuffles.cut
DEAL = doudizhu.deal(Deck(jokers=True))
LABELS = {"x": "x", "y": "y", "alt": "A chart."}
# A call that works, for each name. Any of its arguments, given or left out, is then spoiled.
CALLS = {
    "Card": {"number": 1},
    "Deck": {},
    "audit": {"shuffle": SHUFFLE, "cards": 3, "runs": 2},
    "audit_orders": {"orders": [[1, 0], [0, 1]]},
    "audit_deals": {"deals": [[["AS", "KH", "QD"]], [["2C", "3S", "7H"]]]},
    "exact_odds": {"shuffle": SHUFFLE},
    **{name: {"hand": HAND} for name in ("difficulty", "hints", "solutions", "solve")},
    "judge": {"answer": "6*4", "hand": HAND},
    "doudizhu.Deal": {"order": DEAL.order},
    "doudizhu.deal": {"cards": range(54)},
    "doudizhu.bombs": {"hand": HAND},
    "doudizhu.has_rocket": {"hand": HAND},
    "doudizhu.sort_hand": {"cards": HAND},
    "doudizhu.seat_of": {"position": 1},
    "fairness.many_orders": {"shuffle": SHUFFLE, "cards": 3, "runs": 2},
    "fairness.naive_swap_chances": {"cards": 3},
    "fairness.riffle_distance": {"times": 1},
    "twentyfour.Game": {},
    "twentyfour.Match": {},
    "twentyfour.needs_brackets": {"child": TREE, "parent_op": "*", "on_right": True},
    "twentyfour.parse": {"text": "6*4"},
    "twentyfour.same_solution": {"first": TREE, "second": TREE},
    **{f"twentyfour.{name}": {"hand": HAND} for name in ("all_trees", "count_trees")},
    **{
        f"twentyfour.{name}": {"tree": TREE}
        for name in ("Expression", "as_text", "evaluate", "tree_features")
    },
    "classroom.show_progress": {},
    "exercises.exercise": {"solution": SHUFFLE},
    "pictures.bar_chart": {"bars": {"a": 1}, **LABELS},
    "pictures.line_chart": {"xs": HAND, "lines": {"a": HAND}, **LABELS},
    "pictures.histogram": {"values": HAND, "x": "x", "alt": "A chart."},
    "pictures.heat_maps": {"tables": {"a": np.eye(2)}},
    "pictures.show_report": {"report": audit(SHUFFLE, 3, 2)},
    "pictures.card_pixels": {},
    "pictures.show_cards": {"cards": HAND},
    "pictures.show_pixels": {"pixels": pictures.card_pixels()},
    "pictures.show_trails": {"trails": [], "alt": "A table."},
    "pictures.empty_table": {},
    "pictures.deal_movie": {"deal": DEAL},
    "pictures.deal_animation": {"deal": DEAL},
    "pictures.Picture": {"frames": pictures.show_cards([]).frames, "alt": "Felt."},
    "widgets.CropSlider": {},
    "widgets.DouDizhuTable": {},
    "widgets.FairnessPanel": {},
    "widgets.HiddenAnswer": {"answer": "Yes."},
    "widgets.Lineup": {"real": HAND, "fair": lambda: HAND, "x": "x", "y": "y"},
    "widgets.RunningEstimate": {},
    "widgets.StepThrough": {"shuffle": SHUFFLE},
    "widgets.TwentyFourTable": {},
    "widgets.show_source": {"function": SHUFFLE},
}
REFUSAL = "must|needs|is no picture|list was given|not in the deck|a label for each"
TEXTS = {"alt", "answer", "text"}


def public(name):
    module, _, last = f"cardlab.{name}".rpartition(".")
    return getattr(import_module(module), last)


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        (name, parameter.name)
        for name in CALLS
        for parameter in inspect.signature(public(name)).parameters.values()
        if parameter.name not in ("x", "y", "options", "chosen", "hints")  # any label will do
        and (name, parameter.name) != ("Deck", "cards")  # and anything can be a card
    ],
)
def test_an_argument_of_the_wrong_kind(name, argument):
    for junk in [object()] if argument in TEXTS else [object(), "no", "6*4", [object()]]:
        with pytest.raises(ValueError, match=REFUSAL):
            public(name)(**CALLS[name] | {argument: junk})


@pytest.mark.parametrize(
    "call",
    [
        lambda: pictures.show_trees("6*4"),
        lambda: pictures.show_trees((6, "^", 4)),
        lambda: pictures.bar_chart([1, 2], **LABELS),
        lambda: pictures.bar_chart({"a": "b"}, **LABELS),
        lambda: pictures.histogram([], "x", "Nothing."),
        lambda: pictures.movie("deal.gif"),
        lambda: pictures.heat_maps({"a": np.eye(2)}, span=0),
        lambda: exercises.exercise(SHUFFLE, ["One hint.", "Another."]),
        lambda: solve({3: 2, 8: 2}),
        lambda: audit(partial(shuffles.riffle, 7)),
    ],
)
def test_near_misses(call):
    with pytest.raises(ValueError, match="must be"):
        call()


def test_card_numbers_count_as_their_cards():
    assert doudizhu.has_rocket([52, 53])
    assert doudizhu.bombs([0, 13, 26, 39]) == [1]


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: audit(lambda cards: list(Deck())), r"use int\(card\)"),
        (lambda: compare([shuffles.cut, shuffles.riffle]), "one by one"),
        (lambda: exercises.check(SHUFFLE, ["swap"]), "no exercise called"),
    ],
)
def test_a_likely_slip_gets_its_own_advice(call, advice):
    with pytest.raises(ValueError, match=advice):
        call()


@pytest.mark.parametrize("shuffle", [Deck.shuffle, lambda deck: deck.shuffle()])
def test_a_shuffle_that_expects_a_deck_keeps_its_error_and_is_shown_how_to_wrap(shuffle):
    with pytest.raises(AttributeError, match="wrap it like this"):
        audit(shuffle)


def test_a_counter_of_cards_keeps_its_copies():
    assert solve(Counter([3, 3, 8, 8])) == solve([3, 3, 8, 8]) is not None
