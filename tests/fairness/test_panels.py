"""Each panel of a report shows a planted flaw where it is, beside the right distribution."""

from itertools import pairwise, permutations

import numpy as np
import pytest
from matplotlib.figure import Figure

from cardlab import audit, audit_deals, audit_orders, pictures, shuffles
from cardlab.fairness import many_orders, panels
from cardlab.fairness.deal_tests import DEAL_TESTS
from cardlab.fairness.order_tests import ORDER_TESTS
from cardlab.fairness.panels import PANELS, draw_beside_fair, ring_the_extreme
from cardlab.fairness.player_tests import PLAYER_TESTS
from cardlab.fairness.testing import fair_counterparts

EVERY_ORDER = np.array(list(permutations(range(5))))


def panel(report, key):
    PANELS[key].draw(ax := Figure().add_subplot(), report.tests[key].test)
    return ax


def bars(ax):
    return {round(bar.get_center()[0]): bar.get_height() for bar in ax.patches}


def test_every_test_has_a_panel():
    keys = {test.key for test in (*ORDER_TESTS, *DEAL_TESTS, *PLAYER_TESTS)}
    assert keys == set(PANELS)
    assert [key for key, panel in PANELS.items() if not panel.caption] == ["repeats"]


@pytest.mark.parametrize(("key", "row", "column"), [("position", "4", 0), ("neighbours", "4", 1)])
def test_a_table_is_reddest_at_the_planted_cell_and_names_the_cards_as_recorded(key, row, column):
    favoured = [order for order in EVERY_ORDER + 1 if order[0] == 4 or (4, 2) in pairwise(order)]
    report = audit_orders([*EVERY_ORDER + 1, *favoured])
    ax = panel(report, key)
    ratios = ax.images[0].get_array()
    y, x = np.unravel_index(ratios.argmax(), ratios.shape)
    assert (ax.get_yticklabels()[y].get_text(), x) == (row, column)
    ring_the_extreme(ax, report.tests[key].test)
    assert ax.lines[0].get_xydata().tolist() == [[x, y]]
    assert ratios.mean() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("key", ["rising", "fixed_points", "parity"])
def test_when_every_order_comes_once_the_dots_sit_on_the_bars(key):
    ax = panel(audit_orders(EVERY_ORDER), key)
    assert ax.lines[0].get_ydata() == pytest.approx(list(bars(ax).values()))
    assert sum(bars(ax).values()) == 120


def test_the_bars_show_what_was_seen():
    report = audit(shuffles.sattolo, 6, 120, seed=1)
    assert bars(panel(report, "fixed_points"))[0] == bars(panel(report, "parity"))[1] == 120
    repeats = panel(audit_orders([(1, 0, 2)] * 30), "repeats")
    assert (bars(repeats)[0], *repeats.lines[0].get_ydata()) == pytest.approx((435, 435 / 6))


def test_steps_shows_where_a_position_goes():
    deck = many_orders(shuffles.fisher_yates, 8, 1, seed=1)[0]
    ax = panel(audit_orders([np.roll(deck, k) for k in range(40)]), "steps")
    assert ax.images[0].get_array().argmax(axis=1).tolist() == [1, 2, 3, 4, 5, 6, 7, 0]


@pytest.mark.slow
def test_a_report_draws_the_tests_that_failed():
    report = audit(shuffles.sattolo, runs=500, seed=1)
    failed, every = pictures.show_report(report), pictures.show_report(report, report.tests)
    assert all(f"{key}: " in failed.alt for key in report.failed)
    assert every.frames[0].height > failed.frames[0].height


def test_drift_slopes_the_way_that_the_cards_move():
    _, trend, fair = panel(audit_orders([[4, 3, 2, 1, 0]]), "drift").lines
    assert (*trend.get_ydata(), *fair.get_ydata()) == pytest.approx([4, 3, 2, 1, 0, 2, 2], abs=1e-9)


def test_seats_and_pairs_show_a_favoured_hand():
    deals = many_orders(shuffles.fisher_yates, 52, 100, seed=1)
    deals = np.array([np.roll(deal, 13 - deal.tolist().index(39)) for deal in deals])
    report = audit_deals(deals.reshape(-1, 4, 13))
    seats, suits = panel(report, "seats"), panel(report, "suits")
    assert seats.images[0].get_array()[:, 39].tolist() == [0, 4, 0, 0]
    assert seats.get_yticklabels()[1].get_text() == "East"
    average, fair = (line.get_xdata()[0] for line in suits.lines)
    middles, heights = zip(
        *((bar.get_center()[0], bar.get_height()) for bar in suits.patches), strict=True
    )
    assert average == pytest.approx(np.average(middles, weights=heights))
    assert fair == pytest.approx(100 * 12 / 51)
    ring_the_extreme(seats, report.tests["seats"].test)
    assert seats.lines[0].get_xydata().tolist() == [[39, 1]]


def test_a_players_panels_show_what_came():
    report = audit_deals([[[6]]] * 90 + [[[face]] for face in range(1, 7)] * 5, "1-6")
    counts = panel(report, "rank_counts")
    assert list(bars(counts).values()) == [5] * 5 + [95]
    assert counts.lines[0].get_ydata() == pytest.approx([20] * 6)
    assert panel(report, "strength").lines[0].get_xdata()[0] == pytest.approx(645 / 120)
    assert panel(report, "overlap").lines[0].get_xdata()[0] == 89
    even = audit_deals([[[face]] for face in range(1, 7)] * 20, "1-6")
    assert bars(panel(even, "evenness"))[0] == 6


@pytest.mark.parametrize("key", ["seats", "suits", "rank_counts", "strength"])
def test_a_fair_counterpart_has_as_many_runs_and_the_same_scale(key):
    test = audit_deals([[["AS", "KS"]] for _ in range(200)], "standard").tests[key].test
    fair = fair_counterparts({key: test})[key]
    ax, fair_ax = Figure().subplots(1, 2)
    draw_beside_fair(ax, test, fair_ax, fair)
    assert fair.counts.sum() == test.counts.sum()
    assert fair.p_value() > 0.001 > test.p_value()
    assert (ax.get_xlim(), ax.get_ylim()) == (fair_ax.get_xlim(), fair_ax.get_ylim())
    assert [im.get_clim() for im in ax.images] == [im.get_clim() for im in fair_ax.images]


def test_a_pass_is_drawn_beside_a_fair_shuffle(monkeypatch):
    monkeypatch.setattr(panels, "picture", lambda figure, alt: figure)
    figure = pictures.show_report(audit(shuffles.fisher_yates, 10, 100, seed=1))
    titles = [ax.get_title() for ax in figure.axes if ax.images]
    assert titles == ["position: passed", "a fair shuffle,\nwith the same number of runs"]
