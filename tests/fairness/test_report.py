from dataclasses import replace
from functools import partial

import pytest

from cardlab import audit, audit_deals, audit_orders, compare, shuffles
from cardlab.fairness import many_orders

# Each flaw, and the runs that docs/statistics.md gives for catching it.
SIZES = [
    (shuffles.naive_swap, 512),
    (partial(shuffles.random_swaps, swaps=100), 25),
    (partial(shuffles.riffle, times=7), 25),
    (shuffles.small_seed, 645),
]


@pytest.mark.parametrize("runs", [4000, pytest.param(40_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("shuffle", "needed"), SIZES)
def test_runs_to_catch_is_near_the_measured_power_whatever_the_runs(shuffle, needed, runs):
    estimate = audit(shuffle, runs=runs, seed=1, alpha=0.05).runs_to_catch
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


def test_a_report_is_true_but_warns():
    report = audit(shuffles.cut, runs=40, seed=1)
    with pytest.warns(UserWarning, match="assert_fair") as caught:
        assert report
    assert caught[0].filename == __file__


def test_users_words_stay_text_in_a_terminal_and_in_a_notebook():
    words = "$5 \\(x\\) <i> \x1b[2J\r\x9b $6"
    report = audit_orders([["a$", "b$", "c\x07"]] * 40)
    report = replace(report, name=words, notes=(words,), warnings=(words,))
    for shown in report, compare(report):
        assert all(line.isprintable() for line in repr(shown).split("\n"))
        assert "\\x1b[2J" in repr(shown)
        bare = shown._repr_html_().replace("<span>$</span>", "").replace("<span>\\</span>", "")
        assert not any(sign in bare for sign in ("$", "\\", "<i>", "\x1b"))
