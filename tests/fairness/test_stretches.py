import numpy as np
import pytest

from cardlab import audit_deals, shuffles
from cardlab.fairness import many_orders


def draws(balls, count, seed=1):
    return 1 + many_orders(shuffles.fisher_yates, balls, count, seed)[:, None, :5]


@pytest.mark.parametrize(
    ("step", "words"),
    [(1, "Numbers 41 to 50 come only from draw 20"), (-1, "Numbers 41 to 50 come only up to draw")],
)
@pytest.mark.parametrize("seed", range(3))
def test_balls_that_were_added_or_removed_are_named(step, words, seed):
    record = np.concatenate([draws(40, 200, seed), draws(50, 200, seed + 10)])[::step]
    (warning,) = audit_deals(record, "1-50").warnings
    assert warning.startswith(words)
    assert "rules may have changed" in warning


def test_one_ball_in_the_middle_gets_both_warnings():
    record = np.concatenate([draws(20, 400), draws(21, 400, 2), draws(20, 400, 3)])
    first, second = audit_deals(record, "1-21").warnings
    assert first.startswith("Number 21 comes only from draw 4")
    assert second.startswith("Number 21 comes only up to draw")


def test_a_ball_that_is_only_rare_or_never_comes_is_no_change_of_rules():
    record = draws(49, 1000)
    record[[700, 800, 950], 0, 0] = 50
    report = audit_deals(record, "1-51")
    assert (report.biased, report.warnings) == (True, ())


@pytest.mark.parametrize("count", [10, 30, 300])
def test_fair_draws_get_no_warning(count):
    for record in np.split(draws(50, 20 * count), 20):
        assert not audit_deals(record, "1-50", tests="repeats").warnings
