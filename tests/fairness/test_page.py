"""The page that a report or a comparison saves."""

import hashlib
import html
import re
from dataclasses import replace
from datetime import date
from functools import partial

import numpy as np
import pytest

import cardlab
from cardlab import audit, audit_deals, compare, read_deals, shuffles
from cardlab.fairness import many_orders
from cardlab.fairness.page import _clearest_sign


def saved(result, folder):
    result.save(folder / "page.html")
    return (folder / "page.html").read_text(encoding="utf-8")


def text_of(page):
    body = page.split("<body>")[1]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def test_a_page_of_hands_holds_all_that_a_sceptic_needs(tmp_path):
    hands = many_orders(shuffles.fisher_yates, 52, 300, seed=1)[:, :5]
    hands = hands[(hands % 13 != 0).all(axis=1)][:100]
    lines = [" ".join(str(cardlab.Card(card)) for card in hand) for hand in hands]
    path = tmp_path / "mine.txt"
    path.write_text("\n".join(lines), encoding="utf-8")
    record = read_deals(path, hands=[5], deck="standard")
    page = saved(audit_deals(record, tests=["rank_counts", "overlap"]), tmp_path)
    text = text_of(page)

    opening = text[: text.index("What is wrong")]
    assert "The deal looks biased. If it were fair, a check of 100 deals would" in opening
    assert "The clearest sign: Aces came up 0 times in 100 deals, against 38 expected." in opening
    assert not re.search("p-value|alpha", opening)
    in_order = [
        "The tests allow for that.",
        "How often each rank came Bias found. Aces came up 0 times",
        "How easily the flaw is found",
        "aces (too few) 0 38 ",
        "What the other tests found",
        "No clear sign of bias. A card came again",
        "could have missed",
        *record.how_read,
        f"cardlab {cardlab.__version__}",
        date.today().isoformat()[:4],
        hashlib.sha256(path.read_bytes()).hexdigest(),
    ]
    assert re.search(".*".join(map(re.escape, in_order)), text)
    assert not re.search("not enough to fail|looks fair|Seed", text)
    assert page.count("<img") == 2 * page.count("The same number of fair deals") == 4
    assert not re.search(r'(src|href)="(?!data:)|url\(|<script|<link', page)


def test_a_pass_says_so_and_gives_its_seed(tmp_path):
    report = audit(shuffles.fisher_yates, 10, 100, seed=4321, tests="parity")
    text = text_of(saved(report, tmp_path))
    assert text.startswith("Is it fair? fisher_yates No sign of bias was found.")
    assert "Seed 4321" in text
    assert "What is wrong" not in text


@pytest.mark.parametrize(("deals", "missed"), [(10, "even a large"), (1000, "a small or rare")])
def test_a_pass_opens_with_how_much_it_could_have_missed(deals, missed, tmp_path):
    hands = many_orders(shuffles.fisher_yates, 52, deals, seed=1)[:, None, :5]
    report = audit_deals(hands, tests=["seats", "repeats"])
    for result in report, compare(report):
        first_box = text_of(saved(result, tmp_path).split("</div>")[0])
        assert first_box.endswith(f"could have missed {missed} bias.")


def test_the_typical_error_that_is_explained_is_the_one_quoted(tmp_path):
    report = audit(shuffles.fisher_yates, runs=1000, seed=1, tests="position")
    text = text_of(saved(report, tmp_path))
    quoted, explained = re.findall(r"typical error of (?:about )?([\d.]+)%", text)
    assert quoted == explained
    assert f"about {1000 - 10 * float(quoted):.0f} or " in text


@pytest.mark.slow
def test_a_page_of_dice_speaks_of_numbers_and_says_what_it_assumes(tmp_path):
    rolls = np.random.default_rng(1).integers(1, 7, (200, 1, 1))
    rolls[:25] = 6
    page = saved(audit_deals(rolls, "1-6"), tmp_path)
    text = text_of(page)
    assert text.index("every number is equally likely") < text.index("What is wrong")
    assert text.count("equally likely") == 1
    findings = text[text.index("The draw looks biased") : text.index("How the record was read")]
    assert not re.search(r"(?i)\b(card|hand|deal|shuffle)s?\b", findings)
    assert "Identical draws" in text
    assert page.count("<img") == 2 * 5  # of six tests


def test_users_words_stay_text(tmp_path):
    words = "<script>$^$\x1b"
    report = audit_deals([[[words]], [["b"]]] * 10, [words, "b"], tests="rank_counts")
    report = replace(report, name=words)
    for result in report, compare(report):
        page = saved(result, tmp_path)
        assert "<script" not in page
        assert "\x1b" not in page
        text = text_of(page)
        assert "<script>$^$\\x1b" in text


@pytest.mark.slow
def test_a_comparison_opens_with_its_verdict_and_then_has_each_report(tmp_path):
    table = compare(shuffles.fisher_yates, shuffles.sattolo, cards=10, runs=300, seed=1)
    text = text_of(saved(table, tmp_path))
    assert "Bias was found in 1 of the 2: sattolo." in text
    assert text.index("needed to find") < text.index("No sign of") < text.index("The usual fix")
    assert not re.search("p-value|e-[0-9]|fixed_points", text[: text.index("All the tests")])


def test_a_page_does_not_replace_a_record(tmp_path):
    with pytest.raises(ValueError, match=r"\.html, \.htm, not '\.csv'"):
        audit_deals(np.ones((10, 1, 1), int), "1-6").save(tmp_path / "rolls.csv")
    assert not list(tmp_path.iterdir())


def test_a_count_is_marked_only_if_its_test_ran_and_failed(tmp_path):
    hands = many_orders(shuffles.fisher_yates, 52, 300, seed=1)[:, None, :5]
    hands[np.ptp(hands[:, 0] // 13, axis=1) == 0] = [0, 2, 4, 6, 20]  # no flush but ours
    hands[::25] = many_orders(shuffles.fisher_yates, 13, 12, seed=1)[:, None, :5]
    text = text_of(saved(audit_deals(hands, tests=["suits", "poker_hands"]), tmp_path))
    assert (
        "The clearest sign: Flushes came up 12 times in 300 deals, against 0.59 expected." in text
    )
    assert "flushes (too many) 12 0.59 0 to " in text
    text = text_of(saved(audit_deals(hands, tests="rank_counts"), tmp_path))
    assert "No sign of bias" in text
    assert not re.search(r"flushes|\(too ", text)


@pytest.mark.slow
def test_a_lotterys_page_speaks_of_balls_and_draws(tmp_path):
    draws = 1 + many_orders(shuffles.fisher_yates, 48, 400, seed=1)[:, None, :6]
    text = text_of(saved(audit_deals(draws, "1-49"), tmp_path))
    assert "The clearest sign: Ball 49 came up 0 times in 400 draws, against 49 expected." in text
    findings = text[text.index("The draw looks biased") : text.index("How the record was read")]
    assert not re.search(r"(?i)\b(card|hand|deal|shuffle)s?\b", findings)


@pytest.mark.parametrize(
    ("shuffle", "sign"),
    [
        (shuffles.sattolo, "No card ended where it began in 300 decks"),
        (partial(shuffles.riffle, times=7), "Too many cards keep the order that they had: a deck"),
    ],
)
def test_the_clearest_sign_is_one_that_a_player_could_notice(shuffle, sign):
    assert re.match(sign, _clearest_sign(audit(shuffle, runs=300, seed=1)))
