from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from cardlab import assert_fair, audit, audit_deals, compare, shuffles
from cardlab.fairness import many_orders

# Each flaw, and the runs that docs/statistics.md gives for catching it.
SIZES = [
    (shuffles.naive_swap, 512),
    (partial(shuffles.random_swaps, swaps=100), 40),
    (partial(shuffles.riffle, times=7), 32),
    (shuffles.small_seed, 645),
]


@pytest.mark.parametrize(("shuffle", "needed"), SIZES)
def test_runs_to_catch_is_near_the_measured_power(shuffle, needed):
    estimate = audit(shuffle, runs=4000, seed=1).runs_to_catch
    assert type(estimate) is int
    assert needed / 2 < estimate < needed * 2


def test_runs_to_catch_for_deals():
    draws = many_orders(shuffles.fisher_yates, 48, 2000, seed=1)[:, None, :6]
    needed = audit_deals(draws, "0-48").runs_to_catch
    assert audit_deals(draws[:needed], "0-48").biased
    assert not audit_deals(draws[: needed // 3], "0-48").biased


@pytest.mark.parametrize("shuffle", [shuffles.sattolo, shuffles.cut, shuffles.even_only])
def test_a_glaring_flaw_is_caught_in_under_20(shuffle):
    report = audit(shuffle, runs=200, seed=1)
    assert 1 <= report.runs_to_catch < 20
    assert "Under 20 runs are enough" in repr(report)


def test_a_pass_has_no_size():
    report = audit(shuffles.fisher_yates, runs=200, seed=1)
    assert report.runs_to_catch is report.to_dict()["runs_to_catch"] is None


def test_a_flaw_that_was_only_just_caught_gets_no_estimate():
    table = compare(shuffles.naive_swap, runs=500, seed=1)
    assert (table[0].biased, table[0].runs_to_catch) == (True, None)
    assert "cannot say" in repr(table)
    assert "enough to catch" not in repr(table[0])


@pytest.mark.slow
def test_runs_to_catch_is_true_of_a_rare_count():
    def hands(deals, rng):
        made = many_orders(shuffles.fisher_yates, 52, deals, rng)[:, None, :5]
        flush = rng.random(deals) < 0.04
        made[flush] = many_orders(shuffles.fisher_yates, 13, deals, rng)[flush, None, :5]
        return made

    rng = np.random.default_rng(1)
    needed = audit_deals(hands(20_000, rng), tests="poker_hands").runs_to_catch
    caught = [audit_deals(hands(needed, rng), tests="poker_hands").biased for _ in range(200)]
    assert np.mean(caught) == pytest.approx(0.9, abs=0.08)  # 4 standard errors


@pytest.mark.parametrize("shuffle", [shuffles.cut, shuffles.fisher_yates])
def test_a_report_or_a_comparison_is_no_condition(shuffle):
    table = compare(shuffle, runs=40, seed=1)
    for result in table, table[0]:
        with pytest.raises(TypeError, match="assert_fair"):
            assert result
        with pytest.raises(AssertionError) if table[0].biased else nullcontext():
            assert assert_fair(result) is result


def test_users_words_stay_text_in_a_terminal_and_in_a_notebook():
    words = "$5 \\(x\\) <i> \x1b[2J\r\x9b $6"
    report = audit(list.reverse, ["a$", "b$", "c\x07"], 40)
    report = replace(report, name=words, notes=(words,))
    for shown in report, compare(report):
        assert all(line.isprintable() for line in repr(shown).split("\n"))
        assert "\\x1b[2J" in repr(shown)
        bare = shown._repr_html_().replace("<span>$</span>", "").replace("<span>\\</span>", "")
        assert not any(sign in bare for sign in ("$", "\\", "<i>", "\x1b"))
