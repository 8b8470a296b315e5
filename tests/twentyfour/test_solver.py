from collections import Counter
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations, product
from math import comb, prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import Card, solutions, solve
from cardlab.twentyfour import Expression, all_trees, as_text, count_trees, evaluate, parse
from cardlab.twentyfour.distinct import essence
from cardlab.twentyfour.expressions import steps_of

HANDS = list(combinations_with_replacement(range(1, 14), 4))
TREES = st.recursive(st.integers(1, 13), lambda t: st.tuples(t, st.sampled_from("+-*/"), t))


def brute_force(numbers, target):
    if len(numbers) == 1:
        return numbers[0] == target
    for i, j in combinations(range(len(numbers)), 2):
        a, b = Fraction(numbers[i]), Fraction(numbers[j])
        rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
        made = {a + b, a - b, b - a, a * b} | {x / y for x, y in ((a, b), (b, a)) if y}
        if any(brute_force([*rest, value], target) for value in made):
            return True
    return False


def leaves(tree):
    return [tree] if isinstance(tree, int) else leaves(tree[0]) + leaves(tree[2])


def value_or_none(tree):
    try:
        return evaluate(tree)
    except ZeroDivisionError:
        return None


def test_the_census():
    solvable = [hand for hand in HANDS if solve(hand)]
    assert len(solvable) == 1362
    assert sum(prod(comb(4, k) for k in Counter(hand).values()) for hand in solvable) == 217_817


@pytest.mark.slow
def test_the_census_of_five_cards():
    assert (
        sum(bool(solve(h)) for h in combinations_with_replacement(range(1, 14), 5) if h[0] != h[4])
        == 6095
    )


def test_distinct_solutions():
    counts = {hand: len(solutions(hand)) for hand in HANDS}
    assert (sum(counts.values()), Counter(counts.values())[1]) == (3017, 515)
    assert [counts[h] for h in [(1, 1, 5, 5), (1, 2, 3, 4), (2, 3, 5, 9), (2, 4, 8, 10)]] == [
        2,
        3,
        4,
        11,
    ]


def test_the_simplest_solution_has_a_fraction_only_when_it_must():
    firsts = {hand: found[0].tree for hand in HANDS if (found := solutions(hand))}
    fractional = {h for h, t in firsts.items() if any(s.value.denominator > 1 for s in steps_of(t))}
    assert len(fractional) == 16
    assert fractional >= {(1, 3, 4, 6), (1, 5, 5, 5), (3, 3, 7, 7), (3, 3, 8, 8)}


@given(st.lists(st.integers(0, 13), min_size=1, max_size=4), st.sampled_from([0, 1, 2, 7, 24, 36]))
def test_the_solver_agrees_with_brute_force(hand, target):
    answer, found = solve(hand, target), solutions(hand, target)
    assert (answer is not None) == bool(found) == brute_force(hand, target)
    for expression in filter(None, [answer, *found]):
        tree = parse(str(expression))
        assert tree == expression.tree  # so the steps are those that a reader of the text takes
        assert (evaluate(tree), sorted(leaves(tree))) == (target, sorted(hand))
        assert all(step.value >= 0 for step in steps_of(tree))


@given(
    st.lists(st.integers(0, 40), min_size=6, max_size=6),
    st.lists(st.sampled_from("+-*/"), min_size=5, max_size=5),
)
def test_six_numbers_reach_any_target_that_was_built_from_them(hand, ops):
    a, b, c, d, e, f = hand
    value = value_or_none((((a, ops[0], b), ops[1], (c, ops[2], d)), ops[3], (e, ops[4], f)))
    if value is not None and value.denominator == 1 and abs(value) <= 10**6:
        answer = solve(hand, int(abs(value)))
        assert (answer.value, sorted(leaves(answer.tree))) == (abs(value), sorted(hand))


@pytest.mark.slow
@given(st.lists(st.integers(0, 6), min_size=2, max_size=5), st.sampled_from([0, 1, 6, 24]))
@settings(max_examples=50)
def test_every_tree_is_the_same_as_exactly_one_solution(hand, target):
    found = [essence(expression.tree) for expression in solutions(hand, target)]
    assert sorted(found) == sorted(set(map(essence, all_trees(hand, target))))


@pytest.mark.slow
def test_counting_every_tree():
    assert sum(map(count_trees, HANDS)) == 53_282


@given(TREES)
def test_print_then_parse_keeps_the_value(tree):
    expression = Expression(tree)
    if len(leaves(tree)) < 15 and value_or_none(tree) is not None:
        for text in str(expression), expression.pretty(), expression.latex():
            assert evaluate(parse(text)) == expression.value


@given(st.recursive(st.just(0), lambda t: st.tuples(t, st.sampled_from("+-*/"), t), max_leaves=7))
def test_no_bracket_is_needless(shape):
    unrelated = iter([101, 1013, 10007, 100003, 211, 2003, 20011])

    def fill(tree):
        return next(unrelated) if tree == 0 else (fill(tree[0]), tree[1], fill(tree[2]))

    text, opened = as_text(tree := fill(shape)), []
    assert evaluate(parse(text)) == evaluate(tree)
    for i, character in enumerate(text):
        if character == "(":
            opened.append(i)
        elif character == ")":
            start = opened.pop()
            assert evaluate(parse(text[:start] + text[start + 1 : i] + text[i + 1 :])) != evaluate(
                tree
            )


def test_the_printed_forms():
    answer = solve([3, 3, 8, 8])
    assert answer.pretty() == "8 ÷ (3 − 8 ÷ 3)"
    assert answer.latex() == r"\dfrac{8}{3 - \dfrac{8}{3}}"
    assert answer.steps() == ["8 ÷ 3 = 8/3", "3 − (8/3) = 1/3", "8 ÷ (1/3) = 24"]


def test_a_card_counts_as_its_rank():
    assert solve(map(Card.parse, ["3♠", "3♥", "8♣", "8♠"])) == solve([3, 3, 8, 8])


@pytest.mark.parametrize(
    ("hand", "target", "complaint"),
    [
        ([], 24, "1 to 6 numbers, not 0"),
        ([1] * 7, 24, "1 to 6 numbers, not 7"),
        ([1, 2.5], 24, "not 2.5"),
        ([1, "abc"], 24, "not 'abc'"),
        ([1, -1], 24, "from 0 to 1,000,000, not -1"),
        ([Card(53), 4], 24, "big joker"),
        ("3388", 24, "not '3388'"),
        ([4, 6], 1_000_001, "The target .* not 1000001"),
    ],
)
def test_bad_hands(hand, target, complaint):
    with pytest.raises(ValueError, match=complaint):
        solve(hand, target)


def every_tree(numbers):
    if len(numbers) == 1:
        return {numbers[0]}
    return {
        (left, op, right)
        for i in range(1, len(numbers))
        for left, op, right in product(every_tree(numbers[:i]), "+-*/", every_tree(numbers[i:]))
    }


@pytest.mark.parametrize("hand", [[0], [0, 0], [0, 2, 2], [1, 2, 3], [0, 0, 3, 3]])
def test_counting_trees_for_any_target(hand):
    trees = set().union(*map(every_tree, permutations(hand)))
    values = Counter(map(value_or_none, trees))
    assert [count_trees(hand, target) for target in range(7)] == [values[t] for t in range(7)]
