"""The shuffles with hidden flaws do what their keys say."""

import re
import zlib

import numpy as np
import pytest

from cardlab import audit
from cardlab.exercises import DEALERS, SUSPECTS, dealer, dealer_for
from cardlab.fairness import many_orders


def test_no_report_may_name_their_flaws():
    assert all(s.mystery for s in [*SUSPECTS.values(), *DEALERS.values(), dealer, dealer_for("A")])


@pytest.mark.slow
def test_what_the_earliest_capstones_say_of_their_dealer():
    orders = many_orders(dealer, 54, 60_000, seed=1)
    last = np.bincount(orders[:, 53]) / 60_000 * 64
    assert last.round().tolist() == [2] * 10 + [1] * 44
    a, _, c = ((orders[:, :51] >= 52).reshape(-1, 3, 17).sum(axis=2) == 2).mean(axis=0)
    assert (a, c) == pytest.approx((0.090, 0.103), abs=0.005)  # 4 standard errors


def test_a_dealer_depends_on_the_name_alone_and_they_vary():
    assert dealer_for(" ann  LEE").key.split(":")[1] == dealer_for("Ann Lee").key.split(":")[1]
    assert dealer_for("Ann Lee").key.startswith(  # saved capstones rely on this
        "The dealer for Ann Lee: in 2.9% of shuffles it jams and only cuts the deck, leaving the"
    )
    dealers = [dealer_for(f"Student {n}") for n in range(60)]
    assert len({(d.flaw, d.position // 17) for d in dealers}) == 9
    assert len({(d.flaw, d.probability, d.position) for d in dealers}) >= 58
    assert "position" not in repr(dealers[0])


@pytest.mark.parametrize(
    ("name", "checksum"),
    [("Student 4", 3989335520), ("Student 9", 1785486718), ("Student 3", 44067189)],
)
def test_a_name_keeps_its_seeded_decks_for_saved_capstones(name, checksum):
    orders = many_orders(dealer_for(name), 54, 300, seed=1)
    assert zlib.crc32(orders.astype(np.uint8).tobytes()) == checksum


@pytest.mark.slow
@pytest.mark.parametrize("flaw", ["joker", "clump", "jam"])
def test_even_the_smallest_flaw_can_be_found_and_its_key_is_true(flaw):
    dealers = (dealer_for(f"Student {n}") for n in range(60))
    mine = min((d for d in dealers if d.flaw == flaw), key=lambda d: d.probability)
    assert audit(mine, 54, 15_000, seed=1, tests=["position"]).biased  # as the capstone plans it
    orders = many_orders(mine, 54, 100_000, seed=1)
    table = np.array([np.bincount(cards_there) for cards_there in orders.T]) * 54 / 100_000
    assert np.flatnonzero(table.max(axis=0) >= 1.3).tolist() == list(mine.unshuffled)
    shares = table[mine.position]
    assert np.flatnonzero(shares >= 1.3).tolist() == [{"joker": 53, "clump": 49, "jam": 52}[flaw]]
    assert shares.max() == pytest.approx(float(re.search(r"([\d.]+) times", mine.key)[1]), rel=0.1)
    rockets = ((orders[:, :51] >= 52).reshape(-1, 3, 17).sum(axis=2) == 2).mean(axis=0)
    seat, *said = re.search(r"Seat (.) .* in (.*)% of deals.* in (.*)%", mine.key).groups()
    assert "ABC"[rockets.argmax()] == seat
    assert 100 * np.sort(rockets)[[2, 0]] == pytest.approx([*map(float, said)], abs=0.45)
