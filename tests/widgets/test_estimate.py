from itertools import combinations_with_replacement
from math import comb, prod

import pytest

from cardlab.widgets import RunningEstimate, estimate


@pytest.mark.parametrize("name", estimate.EVENTS)
def test_the_true_probability_counts_every_hand(name):
    event = estimate.EVENTS[name]
    hands = combinations_with_replacement(range(1, 14), 5)
    matching = [hand for hand in hands if event.happens(list(hand))]
    assert event.hands == sum(prod(comb(4, h.count(r)) for r in set(h)) for h in matching)


def test_hands_add_up_until_the_reader_starts_again(monkeypatch):
    panel = RunningEstimate(seed=1)
    panel.buttons["Deal 10"].click()
    panel.buttons["Deal 100"].click()
    panel.event.value = "at least one ace"
    with_an_ace = sum(1 in hand for hand in panel.hands)
    assert f"{with_an_ace} of 110" in panel.message.value
    assert "0.341, and two standard errors are 0.090" in panel.message.value

    monkeypatch.setattr(estimate, "MOST_HANDS", 200)
    panel.buttons["Deal 100"].click()
    assert "Start again" in panel.problem.value
    panel.buttons["Start again"].click()
    assert (panel.hands, panel.problem.value) == ([], "")


def test_the_still_is_seeded_and_near_the_truth():
    words = RunningEstimate(seed=1).still().alt
    assert words == RunningEstimate(seed=1).still().alt
    assert int(words.split()[0]) == pytest.approx(2000 * 0.4226, abs=4 * 22)
