"""Each exercise passes its model solution and another right answer, and diagnoses wrong ones."""

import json
import random
import re
import runpy
from collections import Counter
from fractions import Fraction
from itertools import groupby, pairwise
from math import comb, pi, prod, sin

import numpy as np
import pytest
from scipy import stats

from cardlab import Card, audit, exact_odds, shuffles, solve
from cardlab.classroom.course import originals
from cardlab.exercises import check, dealer, dealer_for
from cardlab.exercises.checker import EXERCISES, mark
from cardlab.exercises.feedback import source_of
from cardlab.exercises.limits import ENDLESS
from cardlab.fairness import many_orders
from cardlab.twentyfour import as_text, evaluate, parse


def model(name):
    return EXERCISES[name].solution


def swap_by_hand(cards, i, j):
    cards[i], cards[j] = [cards[j], cards[i]]


def overwrite(cards, i, j):
    cards[i] = cards[j]
    cards[j] = cards[i]


def never_ends(cards, rng):
    taken = set()
    while len(taken) < len(cards):
        taken.add(rng.integers(len(cards) - 1))


def stops_early(cards, rng):
    for i in range(len(cards) - 1, 1, -1):
        swap_by_hand(cards, i, rng.integers(1, i + 1))


def sattolo_on_random(cards):
    for i in range(1, len(cards)):
        swap_by_hand(cards, i, random.Random().randrange(i))


def shared_rows(orders):
    table = [[0] * len(orders[0])] * len(orders[0])
    for order in orders:
        for position, card in enumerate(order):
            table[card][position] += 1
    return table


def solver(number, divide):
    def search(numbers, target):
        if len(numbers) == 1:
            return numbers[0] == target
        for i, j in np.ndindex(len(numbers), len(numbers)):
            a, b = number(numbers[i]), number(numbers[j])
            rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
            values = [a + b, a - b, a * b] + ([divide(a, b)] if b else [])
            if i != j and any(search([value, *rest], target) for value in values):
                return True
        return False

    return search


def bare(tree):
    return re.sub("[()]", "", as_text(tree))


def bracketed(tree):
    return (
        str(tree)
        if isinstance(tree, int)
        else f"({bracketed(tree[0])}{tree[1]}{bracketed(tree[2])})"
    )


def one_level(tree, sign=1):
    if isinstance(tree, int):
        return [sign * tree]
    return sorted(one_level(tree[0], sign) + one_level(tree[2], 1 if tree[1] == "+" else -1))


def by_slope(start, end, t):
    k = (end[1] - start[1]) / (end[0] - start[0])
    y = start[1] + t * (end[1] - start[1])
    return start[0] + (y - start[1]) / k, y


def passes(order):
    count, wanted = 0, 0
    while wanted < len(order):
        count += 1
        for card in order:
            wanted += card == wanted
    return count


def shuffled_at(second):
    return (deck := list(range(52)), random.Random(second).shuffle(deck))[0]


def guesses(first, seconds):
    return (s for s in seconds if shuffled_at(s)[:5] == first)


def product_at_once(tokens):
    end = next((i for i in range(1, len(tokens), 2) if tokens[i] not in "*/"), len(tokens))
    text, tokens[:end] = " ".join(map(str, tokens[:end])), []
    return parse(text)


def leans_right(tokens):
    first = tokens.pop(0)
    return (first, tokens.pop(0), leans_right(tokens)) if tokens and tokens[0] in "*/" else first


def never_pops(tokens):
    tree = tokens.pop(0)
    while tokens and tokens[0] in "*/":
        tree = tokens[1]
    return tree


def favourites_in(runs):
    def favourites(shuffle, position):
        table = audit(shuffle, 54, runs, seed=1).tests["position"].counts
        return np.flatnonzero(table[:, position] >= 1.3 * runs / 54)

    return favourites


def rockets_at(*seats):
    def shares(shuffle, runs):
        orders = many_orders(shuffle, 54, runs, seed=1).tolist()
        return [sum({52, 53} <= set(order[seat]) for order in orders) / runs for seat in seats]

    return shares


def numbers_in(tokens):
    return [token for token in tokens if isinstance(token, int)]


def redraw(n, six_coins):
    return toss if (toss := six_coins()) < n else next(t for t in iter(six_coins, None) if t < n)


# For each exercise: another right answer, and then wrong ones with what the reader must be told.
ATTEMPTS = {
    "rank_and_suit": [
        lambda n: [Card(n).rank, Card(n).suit],
        (lambda n: (n % 13, n // 13), "the ace has rank 1"),
        (lambda n: (n % 13 + 1, n / 13), "// counts whole suits"),
        (lambda n: ((n + 1) % 13, n // 13), "kings become 0"),
    ],
    "card_number": [
        lambda rank, suit: np.arange(52).reshape(4, 13)[suit, rank - 1],
        (lambda rank, suit: 13 * suit + rank, "card numbers count from 0"),
        (lambda rank, suit: 4 * (rank - 1) + suit, "13 cards lie together"),
    ],
    "crop": [
        lambda sheet, n: np.hsplit(np.vsplit(sheet, 5)[n // 13], 13)[n % 13],
        (
            lambda sheet, n: sheet[n % 13 * 80 :][:80, :105],
            "(80, 105, 4), not",
        ),
        (lambda sheet, n: model("crop")(sheet, n + 1), "not the right one"),
    ],
    "hand_at": [
        lambda deck, k: [deck[4 * k + i] for i in range(4)],
        (lambda deck, k: deck[k : k + 3], "A slice stops before its end"),
        (lambda deck, k: deck[k : k + 4], "used up four cards"),
        (lambda deck, k: [deck.pop(0) for _ in range(4)], "changed the deck"),
    ],
    "swap": [
        swap_by_hand,
        (overwrite, "overwritten"),
        (lambda cards, i, j: cards[::-1], "never changes"),
    ],
    "mended_rejection": [
        shuffles.rejection,
        (never_ends, ENDLESS),
        (lambda cards, rng: rng.choice(cards, len(cards)), "twice"),
    ],
    "my_shuffle": [
        lambda cards, rng: sorted(cards, key=lambda card: rng.random()),
        (
            shuffles.naive_swap,
            "0 2 1 in 5 of 27 paths; each order should have 1/6.\nYou pick from the whole deck",
        ),
        (shuffles.sattolo, "You never leave a card where it was"),
        (stops_early, "position 0 never moves"),
        (lambda cards, rng: rng.shuffle(cards.copy()), "never move"),
        (lambda cards, rng: rng.permutation(len(cards)), "not in the deck"),
    ],
    "count_paths": [
        lambda n: {order: int(p * n**n) for order, p in exact_odds(shuffles.naive_swap, n).items()},
        (lambda n: dict.fromkeys(model("count_paths")(n), 1), "Count every path"),
        (
            lambda n: {str(order): 1 for order in model("count_paths")(n)},
            "not {(0, 1): 2, (1, 0): 2}",
        ),
    ],
    "my_chi_square": [
        lambda counts: stats.chisquare(counts).statistic,
        (lambda c: sum((x - np.mean(c)) ** 2 for x in c), "Divide each squared gap"),
        (lambda c: sum((x - sum(c) / len(c)) ** 2 / x for x in c), "not the one seen"),
        (lambda c: sum((x - np.mean(c)) / np.mean(c) for x in c), "cancel out"),
    ],
    "p_value": [
        lambda score, fair: 1 - (np.array(fair) < score).mean(),
        (lambda score, fair: np.mean([x > score for x in fair]), "ties"),
        (lambda score, fair: sum(x >= score for x in fair), "Turn it into a share"),
    ],
    "position_table": [
        lambda orders: np.eye(len(orders[0]), dtype=int)[orders].sum(axis=0).T,
        (lambda orders: np.eye(len(orders[0]))[orders].sum(axis=0), "wrong way round"),
        (shared_rows, "the same row"),
    ],
    "mended_shuffle": [
        lambda cards: random.Random().shuffle(cards),
        (shuffles.sattolo, "never leave a card"),
        (sattolo_on_random, "never leave a card"),
        (shuffles.naive_swap, "whole deck"),
    ],
    "my_combine": [
        lambda a, b: [
            v
            for x, y in [(a, b), (b, a)]
            for v in (x + y, x - y, x * y, Fraction(x, y) if y else 0)
        ],
        (lambda a, b: {a + b, a - b, a * b, a / b}, "not {-6, 0.25,"),
        (lambda a, b: {a + b, a - b, b - a, a * b, a / b, b / a}, "ZeroDivisionError"),
        (lambda a, b: {a + b, a - b, b - a, a * b, a // b, b // a}, "not {-6, 0.25,"),
    ],
    "can_make": [
        solver(Fraction, lambda a, b: a / b),
        (
            solver(float, lambda a, b: a / b),
            "([3, 3, 8, 8], 24) gave False, not True.\nFloats round",
        ),
        (solver(int, lambda a, b: a // b), "dividing with //"),
        (
            lambda numbers, target: bool(solve(numbers, target)) or numbers == [4, 4, 6, 6],
            "([4, 4, 6, 6], 24) gave True",
        ),
        (lambda numbers, target: bool(solve(numbers)), "the target that you were given"),
    ],
    "deals_of": [
        lambda hand: prod(comb(4, hand.count(rank)) for rank in range(1, 14)),
        (lambda hand: 4 ** len(hand), "cannot have the same suit"),
        (lambda hand: sum(comb(4, k) for k in Counter(hand).values()), "multiply"),
    ],
    "find_answer": [
        lambda numbers: (answer := solve(numbers)) and answer.pretty(),
        (lambda numbers: (answer := solve(numbers)) and bare(answer.tree), "the brackets are not"),
        (lambda numbers: bool(solve(numbers)), "as text, or else None"),
    ],
    "value_of": [
        evaluate,
        (lambda tree: float(evaluate(tree)), "Turn each number into a Fraction"),
        (
            lambda tree: evaluate(tree if isinstance(tree, int) else tree[::-1]),
            "not Fraction(5, 1)",
        ),
    ],
    "to_text": [
        lambda tree: as_text(tree).replace(" ", "").replace("*", "×"),
        (bare, "gave '8-3-1', not '8-(3-1)'"),
        (bracketed, "gave '(8+3)', not '8+3'"),
    ],
    "terms_of": [
        lambda t: sorted(Counter([t]) if isinstance(t, int) else model("terms_of")(t)),
        (one_level, "turns round every sign"),
        (lambda tree: model("terms_of")(tree)[::-1], "Sort the terms"),
    ],
    "line_through": [
        lambda p, a: np.polyfit(*zip(p, a, strict=True), 1),
        (lambda p, a: ((a[0] - p[0]) / (a[1] - p[1]), 0), "change in y over"),
        (lambda p, a: ((a[1] - p[1]) / (a[0] - p[0]), p[1]), "The slope is right"),
    ],
    "my_route": [
        lambda start, end, t: (1 - t) * np.array(start) + t * np.array(end) + 30 * sin(pi * t),
        (by_slope, "(400, 80), 0) raised ZeroDivisionError"),
        (lambda s, e, t: (s[0] + t * e[0], s[1] + t * e[1]), "not (160, 200)"),
        (lambda start, end, t: end if t > 0.5 else start, "jumps"),
    ],
    "progress": [
        lambda frame, start, flight: np.interp(frame, [start, start + flight], [0, 1]),
        (lambda frame, start, flight: (frame - start) / flight, "waits on the pile"),
        (lambda frame, start, flight: max(0, frame - start) / flight, "beyond its seat"),
    ],
    "rising_sequences": [
        passes,
        (lambda order: 1 + sum(a > b for a, b in pairwise(order)), "places of consecutive cards"),
        (lambda order: passes(order) - 1, "first pass counts"),
    ],
    "looks_biased": [
        lambda orders: all(np.linalg.det(np.eye(8)[order]) > 0 for order in orders),
        (
            lambda orders: sum(np.linalg.det(np.eye(8)[o]) > 0 for o in orders) != 50,
            "room for luck",
        ),
        (lambda orders: abs(sum(np.linalg.det(np.eye(8)[orders]) > 0) - 50) > 5, "room for luck"),
        (lambda orders: sum(order[0] == 0 for order in orders) > 25, "caught even_only 0%"),
    ],
    "guess_deck": [
        lambda first, now: shuffled_at(next(guesses(first, range(now, 0, -1)))),
        (
            lambda first, now: next(guesses(first, range(now - 3600, now))),
            "gave 1799999000, not [10,",
        ),
        (
            lambda first, now: next(map(shuffled_at, guesses(first, range(now - 3600, now))), None),
            "Both ends",
        ),
    ],
    "tokens_of": [
        lambda text: [
            token
            for digits, group in groupby(text, str.isdigit)
            for token in ([int("".join(group))] if digits else "".join(group).replace(" ", ""))
        ],
        (lambda text: [int(c) if c.isdigit() else c for c in text], "not [12, '+', 12]"),
        (lambda text: re.findall(r"\d+|\S", text), "into an int"),
    ],
    "my_read_product": [
        product_at_once,
        (leans_right, "means (8 / 4) / 2"),
        (never_pops, ENDLESS),
        (lambda tokens: product_at_once(tokens.copy()), "Take off the tokens"),
    ],
    "unclosed": [
        lambda t: [
            i
            for i, token in enumerate(t)
            if token == "("
            and all(t[i:j].count("(") > t[i:j].count(")") for j in range(i + 1, len(t) + 1))
        ],
        (
            lambda t: [i for i, token in enumerate(t) if token == "("][t.count(")") :],
            "gave [1], not [0]",
        ),
        (lambda t: [i for i, token in enumerate(t) if token == "("], "closed does not count"),
    ],
    "uses_the_cards": [
        lambda tokens, hand: Counter(numbers_in(tokens)) == Counter(hand),
        (lambda tokens, hand: set(numbers_in(tokens)) == set(hand), "a set cannot see"),
        (lambda tokens, hand: numbers_in(tokens) == hand, "any order"),
    ],
    "favourites": [
        favourites_in(20_000),
        (favourites_in(500), "use more runs"),
        (
            lambda shuffle, position: favourites_in(20_000)(shuffle, 53),
            "gave [53]",
        ),
    ],
    "rocket_shares": [
        rockets_at(slice(17), slice(17, 34), slice(34, 51)),
        (rockets_at(slice(0, 51, 3), slice(1, 51, 3), slice(2, 51, 3)), "jokers at 0 and 16"),
        (rockets_at(slice(17), slice(17, 34), slice(34, 54)), "jokers at 50 and 51"),
    ],
    "draw_below": [
        redraw,
        (lambda n, six_coins: six_coins() % n, "must be thrown away"),
        (lambda n, six_coins: six_coins() * n // 64, "must be thrown away"),
        (lambda n, six_coins: (64 * six_coins() + six_coins()) % n, "more than 1/48"),
        (lambda n, six_coins: random.randrange(n), "no other luck"),
    ],
    "half_gap": [
        lambda means: np.mean(means[:6]) - np.mean(means[6:]),
        (lambda means: np.mean(means[6:]) - np.mean(means[:6]), "first half minus the second"),
        (lambda means: sum(means[:6]) - sum(means[6:]), "not their sums"),
    ],
    "two_sided_p": [
        lambda real, fair: np.mean(np.abs([real, *fair]) >= abs(real)),
        (lambda real, fair: np.mean(np.abs(fair) >= abs(real)), "real lottery counts too"),
        (lambda real, fair: np.mean(np.array([real, *fair]) >= real), "Both sides"),
    ],
    "longest_drought": [
        lambda hands: max(map(len, "".join("B" if h else "." for h in hands).split("B"))),
        (lambda hands: len(hands) - sum(hands), "start counting again"),
        (
            lambda hands: max(np.diff(np.flatnonzero([True, *hands])), default=1) - 1,
            "still going on at the end",
        ),
    ],
    "interval": [
        lambda k, n: (
            (k + 2) / (n + 4)
            + np.array([-2, 2]) * stats.bernoulli((k + 2) / (n + 4)).std() / (n + 4) ** 0.5
        ),
        (
            lambda k, n: k / n + np.array([-2, 2]) * (k * (n - k) / n**3) ** 0.5,
            "four pretend hands",
        ),
        (lambda k, n: model("interval")(k, n)[::-1], "low end comes first"),
    ],
    "meaning_of_p": [lambda: "(B)", (lambda: "a", "cannot say how likely"), (lambda: 2, "letters")],
    "meaning_of_a_pass": [lambda: "D", (lambda: "b", "nobody was"), (lambda: "c", "Alpha is how")],
    "meaning_of_many_tests": [lambda: "a ", (lambda: "b", "best of"), (lambda: "c", "do not vote")],
    "meaning_of_an_interval": [lambda: "c.", (lambda: "b", "in twenty"), (lambda: "d", "own luck")],
    "meaning_of_looking_first": [lambda: "C", (lambda: "a", "before"), (lambda: "d", "misleading")],
}
CELLS = {
    path.name[:2]: [
        "".join(cell["source"])
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]
        if "exercise" in cell["metadata"].get("tags", [])
    ]
    for path in originals()
    if path.suffix == ".ipynb"
}
STUBS = {re.search(r"def (\w+)", cell)[1]: cell for cells in CELLS.values() for cell in cells}


def run_cell(code, tmp_path):
    (tmp_path / "cell.py").write_text(code, encoding="utf-8")
    return runpy.run_path(tmp_path / "cell.py", {"check": check})


def test_every_lesson_has_three_exercises_and_every_exercise_has_a_lesson():
    assert all(len(cells) >= 3 for lesson, cells in CELLS.items() if lesson != "00")
    assert set(STUBS) == set(EXERCISES) == set(ATTEMPTS)
    assert all(len(attempts) >= 3 for attempts in ATTEMPTS.values())


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_as_it_is_shown(name, tmp_path):
    result = mark(run_cell(source_of(model(name)), tmp_path)[name])
    assert result.status == "passed", result.message


@pytest.mark.parametrize("name", EXERCISES)
def test_the_stub_is_not_tried_yet(name, tmp_path):
    assert f"check({name})" in STUBS[name]
    assert mark(run_cell(STUBS[name], tmp_path)[name]).status == "not tried"


@pytest.mark.parametrize("name", ATTEMPTS)
def test_another_right_answer_passes(name, quick_mark):
    result = quick_mark(ATTEMPTS[name][0], name)
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    ("name", "attempt", "diagnosis"),
    [(name, *wrong) for name, (_, *wrongs) in ATTEMPTS.items() for wrong in wrongs],
)
def test_a_wrong_answer_is_diagnosed(name, attempt, diagnosis, quick_mark):
    result = quick_mark(attempt, name, endless=diagnosis == ENDLESS)
    assert result.status == "failed"
    assert diagnosis in result.message


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize(
    "value", [None, "abc", 1.5, [], [[]], ("a", "b"), {}, np.zeros(2)], ids=repr
)
def test_a_result_of_any_kind_gets_a_sentence(name, value, quick_mark):
    assert quick_mark(lambda *args: print(end="") or value, name).status == "failed"


def test_an_unknown_exercise():
    with pytest.raises(ValueError, match="no exercise called 'len'"):
        check(len)
    with pytest.raises(ValueError, match="Pass the function itself"):
        check((3, 1))


def test_what_the_capstone_says_of_its_dealer():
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
    assert len({(d.flaw, d.share, d.position) for d in dealers}) >= 58
    assert "position" not in repr(dealers[0])


@pytest.mark.parametrize("flaw", ["joker", "clump", "jam"])
def test_even_the_smallest_flaw_can_be_found_and_its_key_is_true(flaw):
    dealers = (dealer_for(f"Student {n}") for n in range(60))
    mine = min((d for d in dealers if d.flaw == flaw), key=lambda d: d.share)
    assert audit(mine, 54, 30_000, seed=1).biased
    orders = many_orders(mine, 54, 100_000, seed=1)
    shares = np.bincount(orders[:, mine.position]) * 54 / 100_000
    assert np.flatnonzero(shares >= 1.3).tolist() == [{"joker": 53, "clump": 49, "jam": 52}[flaw]]
    assert shares.max() == pytest.approx(float(re.search(r"([\d.]+) times", mine.key)[1]), rel=0.1)
    rockets = ((orders[:, :51] >= 52).reshape(-1, 3, 17).sum(axis=2) == 2).mean(axis=0)
    seat, *said = re.search(r"Seat (.) .* in (.*)% of deals.* in (.*)%", mine.key).groups()
    assert "ABC"[rockets.argmax()] == seat
    assert 100 * np.sort(rockets)[[2, 0]] == pytest.approx([*map(float, said)], abs=0.45)
