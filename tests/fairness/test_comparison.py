from dataclasses import dataclass

import numpy as np
import pytest

from cardlab import assert_fair, audit, audit_deals, audit_orders, compare, read_orders, shuffles
from cardlab.fairness import many_orders

ORDERS = many_orders(shuffles.sattolo, 10, 100, seed=1)
HANDS = many_orders(shuffles.fisher_yates, 52, 40, seed=1)[:, None, :5]


def test_functions_records_and_reports_can_be_mixed(tmp_path):
    np.savetxt(tmp_path / "js.txt", ORDERS, "%d")
    record = read_orders(tmp_path / "js.txt")
    earlier = audit(shuffles.cut, 10, 50, seed=2)
    table = compare(shuffles.fisher_yates, record, earlier, ORDERS, runs=200, seed=1)
    expected = audit(shuffles.fisher_yates, 10, 200, seed=1), audit_orders(record), earlier
    assert table == (*expected, audit_orders(ORDERS))
    heading, fair, biased, *_ = repr(table).splitlines()
    assert "runs to catch" in heading
    assert (" - " in fair, "under 20" in biased) == (True, True)
    assert "js.txt: this looks like Sattolo's algorithm." in repr(table)


def test_records_of_one_game_can_be_compared_and_told_apart():
    table = compare(HANDS, HANDS[:20].tolist())
    assert table == (audit_deals(HANDS), audit_deals(HANDS[:20]))
    assert all(words in repr(table) for words in ("deals to catch", "deals (1)", "deals (2)"))


def test_alpha_is_that_of_a_finished_report():
    earlier = audit(shuffles.cut, 10, 50, seed=2, alpha=0.05)
    assert [r.alpha for r in compare(shuffles.cut, ORDERS, earlier, runs=50)] == [0.05] * 3


def test_different_tests_are_pointed_out():
    assert "same tests" in repr(compare(ORDERS, ORDERS[:10]))
    assert "same tests" not in repr(compare(ORDERS, ORDERS[:40]))


def never_run(cards):
    raise AssertionError("The refusal should have come first.")


@pytest.mark.parametrize(
    ("subjects", "options", "reason"),
    [
        ([ORDERS, HANDS], {}, "orders of 10 cards, .* deals of 5 from 52 cards"),
        ([ORDERS, [(1, 0, 2)] * 9], {}, "orders of 10 cards, .* orders of 3 cards"),
        ([HANDS, HANDS[:, :, :2]], {}, "deals of 5 from 52 cards, .* deals of 2 from"),
        ([HANDS, audit_deals(HANDS % 13, "0-12*4")], {}, "different decks"),
        ([never_run, HANDS], {}, "cannot be compared with a shuffle"),
        ([never_run, ORDERS], {"cards": 52}, "has 10 cards, not 52"),
        ([never_run, audit_orders(ORDERS)], {"alpha": 0.05}, "at alpha 0.01, not 0.05"),
        (["js.txt"], {}, "read_orders or read_deals"),
        ([[shuffles.cut, shuffles.riffle]], {}, "one by one"),
        ([never_run] * 51, {}, "at most 50"),
        ([], {}, "at least one"),
    ],
)
def test_what_cannot_be_compared_is_refused_with_the_reason(subjects, options, reason):
    with pytest.raises(ValueError, match=reason):
        compare(*subjects, **options)


def test_assert_fair_returns_a_report_that_passed():
    report = audit(shuffles.fisher_yates, runs=100, seed=1)
    assert assert_fair(shuffles.fisher_yates, runs=100, seed=1) == report
    assert assert_fair(report) is report
    assert assert_fair(HANDS, alpha=0.001) == audit_deals(HANDS, alpha=0.001)


@pytest.mark.parametrize(
    ("subject", "options", "auditor"),
    [
        (shuffles.sattolo, {"runs": 100, "seed": 1}, audit),
        (ORDERS.tolist(), {}, audit_orders),
        (np.full((50, 1, 1), 6), {"deck": "1-6"}, audit_deals),
    ],
)
def test_assert_fair_raises_with_the_whole_report(subject, options, auditor):
    report = auditor(subject, **options)
    for given in (subject, options), (report, {}):
        with pytest.raises(AssertionError) as caught:
            assert_fair(given[0], **given[1])
        assert repr(report) in str(caught.value)


def test_for_a_list_of_decks_cards_is_their_starting_order():
    start = list("jihgfedcba")
    decks = np.array(start)[ORDERS].tolist()
    with pytest.raises(AssertionError, match="No card ended where it began"):
        assert_fair(decks, cards=start, tests="fixed_points")
    assert not assert_fair(decks, tests="fixed_points").biased


class Plain:
    def __init__(self, value, suit):
        self.value = value
        self.suit = suit


@dataclass
class Fields:
    value: str
    suit: str


@pytest.mark.parametrize("kind", [Plain, Fields])
def test_decks_of_objects_without_names_get_a_line_that_works(kind):
    def new_deck():
        return [kind(value, suit) for suit in "SHDC" for value in "A23456789TJQK"]

    orders = many_orders(shuffles.fisher_yates, 52, 30, seed=1)
    decks = [np.array(new_deck())[order].tolist() for order in orders]
    for options in {}, {"cards": new_deck()}:
        with pytest.raises(ValueError, match=f"hold {kind.__name__} objects") as caught:
            assert_fair(decks, **options)
        assert str(caught.value).endswith(
            '[[f"{card.value}{card.suit}" for card in deck] for deck in decks]'
        )
    assert assert_fair([[f"{card.value}{card.suit}" for card in deck] for deck in decks]).runs == 30


def test_assert_fair_refuses_an_option_that_would_do_nothing():
    with pytest.raises(ValueError, match="start, chained, alpha, tests, not runs"):
        assert_fair(ORDERS, runs=5000)
    with pytest.raises(ValueError, match="finished, so it takes no alpha"):
        assert_fair(audit_orders(ORDERS), alpha=0.5)
