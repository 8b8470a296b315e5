"""Answers such as learners give, model-written from the lessons' text alone.

Each row has a function's body and, for a wrong one, the true cause of its fault.
A few rows were added later, for faults that were found in the checks.
"""

import runpy
import textwrap

import pytest

PRELUDE = """
import random, re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import comb, prod
import numpy as np
from scipy import stats
from cardlab import Card, solve
from cardlab.fairness import many_orders
from cardlab.twentyfour import as_text
def combine(a, b):
    return {a + b, a - b, b - a, a * b, *[x / y for x, y in [(a, b), (b, a)] if y != 0]}
def odd(orders):
    return sum(sum(a > b for a, b in combinations(order, 2)) % 2 for order in orders)
"""
ROWS = []


def answers(head, *right, wrong):
    ROWS.extend((head, body, None) for body in right)
    ROWS.extend((head, body, cause) for cause, body in wrong.items())


answers(
    "rank_and_suit(n)",
    "return n % 13 + 1, n // 13",
    "return [n % 13 + 1, int(n / 13)]",
    "return np.array([n % 13 + 1, n // 13])",
    wrong={
        "no +1": "return n % 13, n // 13",
        "swapped": "return n // 13, n % 13 + 1",
        "true division": "return n % 13 + 1, n / 13",
        "suit from 1": "return n % 13 + 1, n // 13 + 1",
        "king is 0": "return (n + 1) % 13, n // 13",
        "suit by % 4": "return n % 13 + 1, n % 4",
        "prints": "print(n % 13 + 1, n // 13)",
    },
)
answers(
    "card_number(rank, suit)",
    "return suit * 13 + rank - 1",
    "return np.arange(52).reshape(4, 13)[suit, rank - 1]",
    wrong={
        "no -1": "return suit * 13 + rank",
        "suit from 1": "return (suit - 1) * 13 + rank - 1",
        "four to a row": "return (rank - 1) * 4 + suit",
        "twelve to a row": "return suit * 12 + rank - 1",
    },
)
CROP = "x, y = n % 13 * 80, n // 13 * 105\nreturn sheet[y : y + 105, x : x + 80]"
answers(
    "crop(sheet, n)",
    CROP,
    CROP + ".copy()",
    CROP + ".tolist()",
    wrong={
        "x first": CROP.replace("y : y + 105, x : x + 80", "x : x + 80, y : y + 105"),
        "a pixel short": CROP.replace("+ 105", "+ 104").replace("+ 80", "+ 79"),
        "sizes swapped": CROP.replace("y + 105", "y + 80").replace("x + 80", "x + 105"),
        "% and // swapped": CROP.replace("n % 13 * 80, n // 13", "n // 13 * 80, n % 13"),
        "rank for column": CROP.replace("n % 13", "(n % 13 + 1)"),
        "two slices of rows": CROP.replace("105, x", "105][x"),
        "size for end": CROP.replace("y + 105", "105").replace("x + 80", "80"),
    },
)
answers(
    "hand_at(deck, k)",
    "return deck[4 * k : 4 * k + 4]",
    "return tuple(deck[4 * k + i] for i in range(4))",
    "return (deck[4 * k + i] for i in range(4))",
    wrong={
        "both bugs": "return deck[k : k + 3]",
        "starts at k": "return deck[k : k + 4]",
        "three cards": "return deck[4 * k : 4 * k + 3]",
        "counts from 1": "return deck[4 * k - 4 : 4 * k]",
        "ignores the deck": "return list(range(4 * k, 4 * k + 4))",
        "changes the deck": "return [deck.pop(4 * k) for _ in range(4)]",
    },
)
REJECT = """taken = []
while len(taken) < len(cards):
    i = rng.integers(len(cards))
    if i not in taken:
        taken.append(i)
return [cards[i] for i in taken]"""
answers(
    "mended_rejection(cards, rng)",
    REJECT,
    REJECT.replace("return [", "cards[:] = ["),
    REJECT.replace("integers(", "integers(0, "),
    wrong={
        "endless": REJECT.replace("(len(cards))", "(len(cards) - 1)"),
        "drops a card": REJECT.replace("len(cards)", "len(cards) - 1"),
        "last stays last": REJECT.replace("len(cards)", "len(cards) - 1") + " + cards[-1:]",
        "draws too high": REJECT.replace("(len(cards))", "(len(cards) + 1)"),
        "returns positions": REJECT.replace("[cards[i] for i in taken]", "taken"),
    },
)
answers(
    "swap(cards, i, j)",
    "cards[i], cards[j] = cards[j], cards[i]",
    "kept = cards[i]\ncards[i] = cards[j]\ncards[j] = kept\nreturn cards",
    wrong={
        "overwrites": "cards[i] = cards[j]\ncards[j] = cards[i]",
        "assigns to itself": "cards[i], cards[j] = cards[i], cards[j]",
        "swaps a copy": "cards = cards[:]\ncards[i], cards[j] = cards[j], cards[i]\nreturn cards",
        "swaps the names": "i, j = j, i",
        "stores positions": "cards[i], cards[j] = j, i",
        "zero if i == j": "cards[i] += cards[j]\ncards[j] = cards[i] - cards[j]\n"
        "cards[i] -= cards[j]",
    },
)
PATHS = """seen = Counter()
for path in product(range(n), repeat=n):
    cards = list(range(n))
    for i, j in enumerate(path):
        cards[i], cards[j] = cards[j], cards[i]
    seen[tuple(cards)] += 1
return seen"""
answers(
    "count_paths(n)",
    PATHS,
    PATHS.replace("return seen", "return dict(sorted(seen.items()))"),
    wrong={
        "three draws": PATHS.replace("repeat=n", "repeat=min(n, 3)"),
        "permutations": PATHS.replace("product(range(n), repeat=n)", "permutations(range(n))"),
        "deck not reset": "cards = list(range(n))\n" + PATHS.replace("cards = list(range(n))", ""),
        "counts paths": PATHS.replace("tuple(cards)", "path"),
        "text keys": PATHS.replace("tuple(cards)", "str(cards)"),
    },
)
UP = """for i in range(len(cards)):
    j = rng.integers(i, len(cards))
    cards[i], cards[j] = cards[j], cards[i]"""
DOWN = """for i in range(len(cards) - 1, 0, -1):
    j = rng.integers(i + 1)
    cards[i], cards[j] = cards[j], cards[i]"""
answers(
    "my_shuffle(cards, rng)",
    UP,
    DOWN,
    UP.replace("i, len(cards))", "i + 1)"),
    UP + "\nreturn cards",
    "rest = cards[:]\ncards[:] = [rest.pop(rng.integers(len(rest))) for _ in cards]",
    UP.replace("rng.integers(i, len(cards))", "rng.choice(range(i, len(cards)))"),
    wrong={
        "naive": UP.replace("(i, len", "(len"),
        "never stays": DOWN.replace("i + 1", "i"),
        "last never drawn": UP.replace("len(cards)", "len(cards) - 1"),
        "library": "rng.shuffle(cards)",
        "library permutation": "cards[:] = rng.permutation(cards).tolist()",
        "library choice": "cards[:] = rng.choice(cards, len(cards), False)",
        "library random": "random.shuffle(cards)",
        "fixed seed": "rng = np.random.default_rng(1)\n" + UP,
        "stops early": DOWN.replace("0, -1", "1, -1"),
        "shuffles a copy": "cards = cards[:]\n" + UP,
        "overwrites": UP.replace("cards[i], cards[j] = cards[j], cards[i]", "cards[i] = cards[j]"),
    },
)
answers(
    "mended_shuffle(cards, rng)",
    DOWN,
    DOWN.replace("rng.integers(i + 1)", "rng.integers(0, i, endpoint=True)"),
    DOWN.replace("rng.integers(i + 1)", "random.randint(0, i)"),
    wrong={
        "never stays": DOWN.replace("i + 1", "i"),
        "whole deck": DOWN.replace("i + 1", "len(cards)"),
        "never the first": DOWN.replace("i + 1", "1, i + 1"),
        "fixed seed": "rng = np.random.default_rng(42)\n" + DOWN,
        "fixed seed in random": "random.seed(0)\n"
        + DOWN.replace("rng.integers(i + 1)", "random.randint(0, i)"),
    },
)
CHI = "e = sum(counts) / len(counts)\nreturn sum((c - e) ** 2 / e for c in counts)"
answers(
    "my_chi_square(counts)",
    CHI,
    "return stats.chisquare(counts).statistic",
    CHI.replace("sum(counts) / len(counts)", "Fraction(sum(counts), len(counts))"),
    wrong={
        "no division": CHI.replace(" / e", ""),
        "divides by count": CHI.replace(" / e", " / max(c, 1)"),
        "no square": CHI.replace(" ** 2", ""),
        "absolute gaps": CHI.replace("(c - e) ** 2", "abs(c - e)"),
        "floor division": CHI.replace(") / len", ") // len"),
        "expects 300": CHI.replace("sum(counts) / len(counts)", "300"),
        "expects half": CHI.replace("len(counts)", "2"),
    },
)
P = "return sum(s >= score for s in fair_scores) / len(fair_scores)"
answers(
    "p_value(score, fair_scores)",
    P,
    "return (np.array(fair_scores) >= score).mean()",
    "return Fraction(sum(s >= score for s in fair_scores), len(fair_scores))",
    wrong={
        "strict": P.replace(">=", ">"),
        "other tail": P.replace(">=", "<="),
        "a count": P.replace(" / len(fair_scores)", ""),
        "a percentage": P + " * 100",
        "over 2000": P.replace("len(fair_scores)", "2000"),
    },
)
TABLE = """n = len(orders[0])
table = [[0] * n for _ in range(n)]
for order in orders:
    for position, card in enumerate(order):
        table[card][position] += 1
return table"""
answers(
    "position_table(orders)",
    TABLE,
    TABLE.replace("[[0] * n for _ in range(n)]", "np.zeros((n, n))"),
    wrong={
        "rows are Counters": TABLE.replace(
            "[[0] * n for _ in range(n)]", "[Counter() for _ in range(n)]"
        ),
        "a dict": TABLE.replace(
            "[[0] * n for _ in range(n)]", "{card: [0] * n for card in range(n)}"
        ),
        "transposed": TABLE.replace("[card][position]", "[position][card]"),
        "shared rows": TABLE.replace("[[0] * n for _ in range(n)]", "[[0] * n] * n"),
        "sets to 1": TABLE.replace("+=", "="),
        "returns early": TABLE.replace("return", "    return"),
        "size from orders": TABLE.replace("orders[0]", "orders"),
    },
)
answers(
    "my_combine(a, b)",
    "return combine(a, b)",
    "return list(combine(a, b))",
    "return combine(Fraction(a), Fraction(b))",
    "return combine(float(a), float(b))",
    "yield from combine(a, b)",
    wrong={
        "one order": "return {a + b, a - b, a * b} | ({a / b} if b else set())",
        "no b - a": "return {a + b, a - b, a * b, *[x / y for x, y in [(a, b), (b, a)] if y]}",
        "zero": "return {a + b, a - b, b - a, a * b, a / b, b / a}",
        "floor": "return {a + b, a - b, b - a, a * b, *[x // y for x, y in [(a, b), (b, a)] if y]}",
        "no product": "return {a + b, a - b, b - a, *[x / y for x, y in [(a, b), (b, a)] if y]}",
    },
)
MAKE = """numbers = [Fraction(n) for n in numbers]
if len(numbers) == 1:
    return numbers[0] == target
for i, j in combinations(range(len(numbers)), 2):
    rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
    for value in combine(numbers[i], numbers[j]):
        if can_make([value, *rest], target):
            return True
return False"""
answers(
    "can_make(numbers, target)",
    MAKE,
    "return solve(numbers, target) is not None",
    MAKE.replace("Fraction(n)", "n").replace(
        "numbers[0] == target", "abs(numbers[0] - target) < 1e-9"
    ),
    wrong={
        "floats": MAKE.replace("Fraction(n)", "n"),
        "truncates": MAKE.replace("Fraction(n)", "int(n)"),
        "always 24": MAKE.replace("== target", "== 24"),
        "first pair only": MAKE.replace("return False", "    return False"),
        "drops equal cards": MAKE.replace("k not in (i, j)", "n not in (numbers[i], numbers[j])"),
        "no two pairs": "for first, *rest in permutations(map(Fraction, numbers)):\n"
        "    made = {first}\n    for n in rest:\n"
        "        made = {v for m in made for v in combine(m, n)}\n"
        "    if target in made:\n        return True\nreturn False",
        "need not use all": MAKE.replace("if len(n", "if target in numbers or len(n").replace(
            "numbers[0] == target", "target in numbers"
        ),
    },
)
DEALS = "return prod(comb(4, k) for k in Counter(hand).values())"
answers(
    "deals_of(hand)",
    DEALS,
    "return np.prod([float(comb(4, hand.count(rank))) for rank in set(hand)])",
    wrong={
        "adds": DEALS.replace("prod", "sum"),
        "each card": "return prod(comb(4, hand.count(rank)) for rank in hand)",
        "ranks for counts": DEALS.replace(".values()", ""),
        "four for each rank": "return 4 ** len(set(hand))",
    },
)
FIND = """def search(items):
    if len(items) == 1:
        return items[0][1] if items[0][0] == 24 else None
    for i, j in permutations(range(len(items)), 2):
        (a, s), (b, t) = items[i], items[j]
        rest = [item for k, item in enumerate(items) if k not in (i, j)]
        made = {"+": a + b, "-": a - b, "*": a * b}
        if b:
            made["/"] = a / b
        for op, value in made.items():
            if found := search([(value, f"({s} {op} {t})"), *rest]):
                return found
return search([(Fraction(n), str(n)) for n in numbers])"""
answers(
    "find_answer(numbers)",
    FIND,
    "found = solve(numbers)\nreturn as_text(found.tree) if found else None",
    wrong={
        "floats": FIND.replace("Fraction(n)", "n"),
        "no brackets": FIND.replace("({s} {op} {t})", "{s} {op} {t}"),
        "operands swapped in the text": FIND.replace("{s} {op} {t}", "{t} {op} {s}"),
        "floor": FIND.replace("a / b", "a // b"),
        "no division": FIND.replace("if b:", "if False:"),
        "says no solution": FIND.replace("Fraction(n)", "n") + ' or "no solution"',
        "always says no solution": 'return "no solution" if solve(numbers) else None',
        "only adds": 'return " + ".join(map(str, numbers)) if solve(numbers) else None',
        "gives up on one": "s = solve(numbers)\nreturn None if 10 in numbers else s and str(s)",
        "a bool": "return solve(numbers) is not None",
    },
)
VALUE = """if isinstance(tree, int):
    return Fraction(tree)
a, op, b = value_of(tree[0]), tree[1], value_of(tree[2])
return a + b if op == "+" else a - b if op == "-" else a * b if op == "*" else a / b"""
answers(
    "value_of(tree)",
    VALUE,
    VALUE.replace("Fraction(tree)", "tree").replace("a / b", "Fraction(a, b)"),
    wrong={
        "floats": VALUE.replace("Fraction(tree)", "tree"),
        "floor": VALUE.replace("a / b", "a // b"),
        "sides swapped": VALUE.replace("a, op, b =", "b, op, a ="),
        "fraction of a float": VALUE.replace("Fraction(tree)", "tree").replace(
            "a / b", "Fraction(a / b)"
        ),
        "no base case": VALUE.replace("isinstance(tree, int)", "False"),
    },
)
TEXT = """if isinstance(tree, int):
    return str(tree)
level = lambda t: 3 if isinstance(t, int) else 1 if t[1] in "+-" else 2
left, op, right = tree
a, b = to_text(left), to_text(right)
if level(left) < level(tree):
    a = f"({a})"
if level(right) < level(tree) or (level(right) == level(tree) and op in "-/"):
    b = f"({b})"
return f"{a} {op} {b}"
"""
answers(
    "to_text(tree)",
    TEXT,
    TEXT.replace("{a} {op} {b}", "{a}{op}{b}"),
    wrong={
        "hasty": TEXT.replace('op in "-/"', "False"),
        "forgets division": TEXT.replace('"-/"', '"-"'),
        "all on the right": TEXT.replace('op in "-/"', "True"),
        "equal on the left": TEXT.replace("level(left) <", "level(left) <="),
        "never on the left": TEXT.replace("level(left) < level(tree)", "False"),
        "outer brackets": 'return f"({as_text(tree)})"',
    },
)
TERMS = """if isinstance(tree, int):
    return [sign * tree]
left, op, right = tree
return sorted([*terms_of(left, sign), *terms_of(right, sign if op == "+" else -sign)])"""
answers(
    "terms_of(tree, sign=1)",
    TERMS,
    TERMS.replace("sorted(", "np.sort("),
    wrong={
        "unmended": TERMS.replace('sign if op == "+" else -sign', '1 if op == "+" else -1'),
        "half mended": TERMS.replace("-sign", "-1"),
        "unsorted": TERMS.replace("sorted", "list"),
        "drops copies": TERMS.replace("([*", "({*").replace(")])", ")})"),
    },
)
LINE = "k = (a[1] - p[1]) / (a[0] - p[0])\nb = p[1] - k * p[0]\nreturn k, b"
answers(
    "line_through(p, a)",
    LINE,
    "return np.polyfit([p[0], a[0]], [p[1], a[1]], 1)",
    LINE.replace("(a[1] - p[1]) / (a[0] - p[0])", "Fraction(a[1] - p[1]) / Fraction(a[0] - p[0])"),
    wrong={
        "b first": LINE.replace("k, b", "b, k"),
        "slope upside down": LINE.replace(
            "(a[1] - p[1]) / (a[0] - p[0])", "(a[0] - p[0]) / (a[1] - p[1] or 1)"
        ),
        "sign of b": LINE.replace("- k", "+ k"),
        "floor": LINE.replace(" / ", " // "),
        "b is y": LINE.replace(" - k * p[0]", ""),
    },
)
ROUTE = "return [s + t * (e - s) for s, e in zip(start, end)]"
answers(
    "my_route(start, end, t)",
    ROUTE,
    "return np.array(start) * (1 - t) + np.array(end) * t",
    "return (s + t * (e - s) for s, e in zip(start, end))",
    ROUTE.replace("(e - s)", "(e - s) + 80 * np.sin(np.pi * t)"),
    ROUTE.replace("t * ", "t**2 * "),
    wrong={
        "backwards": ROUTE.replace("start, end", "end, start"),
        "no start": ROUTE.replace("s + t", "t"),
        "adds the end": ROUTE.replace("(e - s)", "e"),
        "sign": ROUTE.replace("e - s", "s - e"),
        "jumps": "return start if t < 1 else end",
        "only x": ROUTE + "[0]",
    },
)
T = "(frame - start) / flight"
answers(
    "progress(frame, start, flight)",
    f"return min(1, max(0, {T}))",
    f"return np.clip({T}, 0, 1)",
    wrong={
        "unmended": f"return {T}",
        "no top": f"return max(0, {T})",
        "no bottom": f"return min(1, {T})",
        "min and max swapped": f"return max(1, min(0, {T}))",
        "floor": "return min(1, max(0, (frame - start) // flight))",
        "None outside": f"if start <= frame <= start + flight:\n    return {T}",
    },
)
RISING = "return 1 + sum(order.index(c + 1) < order.index(c) for c in range(len(order) - 1))"
answers(
    "rising_sequences(order)",
    RISING,
    "return 1 + (np.diff(np.argsort(order)) < 0).sum()",
    wrong={
        "no first pass": RISING.replace("1 + sum", "sum"),
        "runs of neighbours": "return 1 + sum(a > b for a, b in zip(order, order[1:]))",
        "wrong way": RISING.replace("<", ">"),
        "misses the last": RISING.replace("- 1))", "- 2))"),
    },
)
answers(
    "looks_biased(orders)",
    "return abs(odd(orders) - 50) > 10",
    "return abs(odd(orders) - 50) >= 10",
    "return stats.binomtest(odd(orders), len(orders)).pvalue < 0.05",
    "return odd(orders) < 40",
    "return not 35 <= odd(orders) <= 65",
    wrong={
        "9% false alarms": "return abs(odd(orders) - 50) > 8",
        "11% false alarms": "return not 42 <= odd(orders) <= 57",
        "other side": "return odd(orders) > 60",
        "exactly half": "return odd(orders) != 50",
        "inverted": "return abs(odd(orders) - 50) <= 10",
        "never": "return False",
    },
)
GUESS = """for second in range(now - 3600, now + 1):
    deck = list(range(52))
    random.Random(second).shuffle(deck)
    if deck[:5] == list(first_cards):
        return deck"""
answers(
    "guess_deck(first_cards, now)",
    GUESS,
    GUESS.replace("return deck", "return tuple(deck)"),
    wrong={
        "misses now": GUESS.replace("now + 1", "now"),
        "misses the first second": GUESS.replace("3600", "3599"),
        "deck not reset": "deck = list(range(52))\n" + GUESS.replace("deck = list(range(52))", ""),
        "returns the second": GUESS.replace("return deck", "return second"),
        "one card": GUESS.replace("deck[:5] == list(first_cards)", "deck[0] == first_cards[0]"),
    },
)
TOKENS = 'return [int(t) if t.isdigit() else t for t in re.findall(r"\\d+|\\S", text)]'
answers(
    "tokens_of(text)",
    TOKENS,
    TOKENS.replace("[", "(").replace("]", ")"),
    wrong={
        "single digits": TOKENS.replace("d+", "d"),
        "numbers as text": TOKENS.replace("int(t)", "t"),
        "keeps spaces": TOKENS.replace("\\S", "."),
        "joins over spaces": TOKENS.replace("text)", 'text.replace(" ", ""))'),
        "drops 0": TOKENS.replace("text)]", 'text) if t != "0"]'),
        "drops the last number": TOKENS.replace("text)", 'text.rstrip("0123456789"))'),
        "known signs only": TOKENS.replace("\\S", "[-+*/()]"),
    },
)
READ = """tree = tokens.pop(0)
while tokens and tokens[0] in ["*", "/"]:
    op = tokens.pop(0)
    tree = (tree, op, tokens.pop(0))
return tree"""
answers(
    "my_read_product(tokens)",
    READ,
    READ.replace("(tree, op, tokens.pop(0))", "[tree, op, tokens.pop(0)]"),
    wrong={
        "only once": READ.replace("while", "if"),
        "leans right": READ.replace("op, tokens.pop(0)", "op, my_read_product(tokens)"),
        "reads sums": READ.replace('"*", "/"', '"+", "-"'),
        "reads everything": READ.replace(' and tokens[0] in ["*", "/"]', ""),
        "works on a copy": "tokens = tokens[:]\n" + READ,
        "no division": READ.replace(', "/"', ""),
    },
)
OPEN = """stack = []
for i, token in enumerate(tokens):
    if token == "(":
        stack.append(i)
    elif token == ")" and stack:
        stack.pop()
return stack"""
answers(
    "unclosed(tokens)",
    OPEN,
    OPEN.replace("return stack", "return tuple(stack)"),
    OPEN.replace("return stack", "return set(stack)"),
    OPEN + "[::-1]",
    wrong={
        "closes the oldest": OPEN.replace("pop()", "pop(0)"),
        "no guard": OPEN.replace(" and stack", ""),
        "never closes": OPEN.replace("stack.pop()", "pass"),
        "a count": OPEN.replace("return stack", "return len(stack)"),
        "first only": OPEN + "[:1]",
    },
)
N = "numbers = [t for t in tokens if isinstance(t, int)]\nreturn "
answers(
    "uses_the_cards(tokens, hand)",
    N + "sorted(numbers) == sorted(hand)",
    N + "Counter(numbers) == Counter(hand)",
    N + "np.array_equal(np.sort(numbers), np.sort(hand))",
    wrong={
        "sets": N + "set(numbers) == set(hand)",
        "set and length": N + "set(numbers) == set(hand) and len(numbers) == len(hand)",
        "set and sum": N + "set(numbers) == set(hand) and sum(numbers) == sum(hand)",
        "set, sum and length": N + "all(f(numbers) == f(hand) for f in (set, sum, len))",
        "in order": N + "numbers == hand",
        "hand unsorted": N + "sorted(numbers) == hand",
        "allows extras": N + "not Counter(hand) - Counter(numbers)",
        "sort gives None": N + "numbers.sort() == hand.sort()",
    },
)
FAVOURITES = """runs = 50_000
counts = np.bincount(many_orders(shuffle, 54, runs, seed=1)[:, position], minlength=54)
return [card for card in range(54) if counts[card] >= 1.3 * runs / 54]"""
answers(
    "favourites(shuffle, position)",
    FAVOURITES,
    FAVOURITES.replace("50_000", "20_000").replace("[card for", "{card for")[:-1] + "}",
    FAVOURITES.replace("50_000", "200_000").replace("[card for", "[Card(card) for"),
    "runs, rng, seen = 20_000, np.random.default_rng(5), Counter()\nfor _ in range(runs):\n"
    "    cards = list(range(54))\n    shuffle(cards, rng)\n    seen[cards[position]] += 1\n"
    "return [card for card, count in seen.items() if count >= 1.3 * runs / 54]",
    wrong={
        "threshold 1.6": FAVOURITES.replace("1.3", "1.6"),
        "threshold 1": FAVOURITES.replace("1.3", "1"),
        "threshold 1.1": FAVOURITES.replace("1.3", "1.1"),
        "500 runs": FAVOURITES.replace("50_000", "500"),
        "3000 runs": FAVOURITES.replace("50_000", "3000"),
        "always the last position": FAVOURITES.replace(":, position", ":, 53"),
        "a row": FAVOURITES.replace(":, position", "position"),
    },
)
ROCKETS = """jokers = many_orders(shuffle, 54, runs, seed=1) >= 52
return [(jokers[:, s : s + 17].sum(axis=1) == 2).mean() for s in (0, 17, 34)]"""
answers(
    "rocket_shares(shuffle, runs)",
    ROCKETS,
    ROCKETS.replace("return [", "return np.array([") + ")",
    wrong={
        "a dict": ROCKETS.replace("return [", 'return dict(zip("ABC", [') + "))",
        "percentages": ROCKETS.replace(".mean()", ".mean() * 100"),
        "counts": ROCKETS.replace(".mean()", ".sum()"),
        "either joker": ROCKETS.replace("== 2", ">= 1"),
        "in turn": ROCKETS.replace("s : s + 17", "s:51:3").replace("0, 17, 34", "0, 1, 2"),
        "blocks of 16": ROCKETS.replace("s + 17", "s + 16"),
        "blocks of 18": ROCKETS.replace("s + 17", "s + 18").replace("17, 34", "18, 36"),
        "king as joker": ROCKETS.replace(">= 52", ">= 51"),
    },
)
DRAW = "while True:\n    x = six_coins()\n    if x < n:\n        return x"
answers(
    "draw_below(n, six_coins)",
    DRAW,
    DRAW.replace("x < n", "x < 64 - 64 % n") + " % n",
    "x = six_coins()\nreturn x if x < n else draw_below(n, six_coins)",
    DRAW.replace("x = six_coins()", "x = six_coins() * 64 + six_coins()").replace(
        "x < n", "x < 4096 - 4096 % n"
    )
    + " % n",
    wrong={
        "modulo": "return six_coins() % n",
        "scales": "return six_coins() * n // 64",
        "allows n": DRAW.replace("<", "<="),
        "sum of two": "return (six_coins() + six_coins()) % n",
        "twelve coins": "return (six_coins() * 64 + six_coins()) % n",
        "other luck": "return random.randrange(n)",
        "tests one, returns another": DRAW.replace("return x", "return six_coins()"),
        "never draws again": "x = six_coins()\nwhile x >= n:\n    pass\nreturn x",
    },
)

# How each diagnosis begins. A fault that is not here must get the counterexample alone.
NAMED = {
    "rank_and_suit": {
        "no +1": "Remainders start at 0, but the",
        "swapped": "The rank comes first.",
        "true division": "/ keeps the fraction; // counts",
        "king is 0": "Add the 1 after the remainder,",
        "prints": "Nothing is returned. Did you forget",
    },
    "card_number": {
        "no -1": "Ranks count from 1, but card",
        "suit from 1": "Suits already count from 0.",
        "four to a row": "Each suit's 13 cards lie together.",
    },
    "crop": {
        "x first": "Rows (y) come first in an",
        "a pixel short": "A slice stops before its end:",
        "rank for column": "The column is n % 13,",
    },
    "hand_at": {
        "both bugs": "A slice stops before its end,",
        "starts at k": "Each earlier hand has used up",
        "three cards": "The start is right, but a",
        "counts from 1": "Hands count from 0.",
        "changes the deck": "Look at the cards; do not",
    },
    "mended_rejection": {
        "endless": "It looks like a loop that",
        "last stays last": "The last card never moves.",
    },
    "swap": {
        "overwrites": "One card is overwritten before it",
        "assigns to itself": "The list that you were given",
        "swaps a copy": "The list that you were given",
        "swaps the names": "The list that you were given",
    },
    "count_paths": {"text keys": "The keys should be tuples, such"},
    "my_shuffle": {
        "naive": "You pick from the whole deck",
        "never stays": "You never leave a card where",
        "last never drawn": "The last card never moves.",
        "library": "Make the draws yourself, with rng.integers,",
        "library permutation": "Make the draws yourself, with rng.integers,",
        "library choice": "Make the draws yourself,",
        "library random": "Make the draws yourself, with rng.integers,",
        "fixed seed": "A fixed seed gives the same",
        "shuffles a copy": "The cards never move. Change the",
    },
    "mended_shuffle": {
        "never stays": "You never leave a card where",
        "whole deck": "You pick from the whole deck",
        "never the first": "The card at position 0 never",
        "fixed seed": "A fixed seed gives the same",
        "fixed seed in random": "A fixed seed gives the same",
    },
    "my_chi_square": {
        "expects 300": "Work the expected count out",
        "no division": "Divide each squared gap by the",
        "no square": "Square the gaps, or they cancel",
        "absolute gaps": "Square the gaps; do not just",
        "floor division": "The expected count need not be",
    },
    "p_value": {
        "strict": "A score that ties counts too.",
        "other tail": "Count the larger scores.",
        "a count": "That is the count. Turn it",
        "a percentage": "A share runs from 0 to",
    },
    "position_table": {
        "a dict": "Return a list.",
        "transposed": "Rows and columns are the wrong",
        "shared rows": "[[0] * n] * n is",
        "sets to 1": "Add 1 each time; do not",
        "returns early": "Only the first order is counted.",
    },
    "my_combine": {
        "one order": "Subtraction and division can each be",
        "zero": "Leave out a division by 0.",
        "floor": "Divide with /, since // throws",
    },
    "can_make": {
        "floats": "Floats round, and so miss an",
        "truncates": "It rounds, as dividing with //",
        "always 24": "Use the target that you were",
        "no two pairs": "It never combines two pairs, as",
    },
    "deals_of": {
        "adds": "Do not add the choices: multiply.",
        "each card": "Take each rank only once.",
    },
    "find_answer": {
        "floats": "Floats round, and so miss an",
        "no brackets": "The numbers and signs are right,",
        "says no solution": "Return a sum as text, or",
        "always says no solution": "Return a sum as text, or",
        "a bool": "Return a sum as text, or",
    },
    "value_of": {
        "floats": "Floats round. Turn each number into",
        "sides swapped": "The left side and the right",
        "fraction of a float": "Floats round. Turn each number into",
    },
    "to_text": {
        "hasty": "After - and /, a part",
        "forgets division": "After /, a part of equal",
        "all on the right": "After + and *, a part",
    },
    "terms_of": {
        "unmended": "A minus turns round every sign",
        "unsorted": "Sort the terms, from the smallest.",
    },
    "line_through": {
        "b first": "k comes first, and then b.",
        "sign of b": "The slope is right, but b",
        "floor": "Divide with /, since // rounds.",
        "b is y": "The slope is right, but b",
    },
    "progress": {
        "unmended": "A card waits on the pile",
        "no top": "Past t = 1 the card",
        "no bottom": "Before its turn a card waits",
        "floor": "t is rounded down, so the",
    },
    "rising_sequences": {
        "no first pass": "It is always one short: the",
        "runs of neighbours": "Compare the places of consecutive cards,",
    },
    "looks_biased": {
        "9% false alarms": "Leave more room for luck, to",
        "11% false alarms": "Leave more room for luck, to",
        "other side": "It looks only for too many",
        "exactly half": "Leave more room for luck, to",
    },
    "guess_deck": {
        "misses now": "Both ends of the hour count:",
        "misses the first second": "Both ends of the hour count:",
        "returns the second": "Return the deck itself, not its",
    },
    "tokens_of": {
        "single digits": "Neighbouring digits make one number.",
        "numbers as text": "Turn each number into an int.",
        "joins over spaces": "A space ends a number.",
        "drops 0": "0 is a number too.",
        "drops the last number": "A number at the very end",
    },
    "my_read_product": {
        "only once": "Keep going for as long as",
        "leans right": "8 / 4 / 2 means",
        "works on a copy": "Take off the tokens that you",
    },
    "unclosed": {
        "closes the oldest": "A ) closes the latest open",
        "never closes": "A bracket that is closed does",
        "a count": "Return a list.",
        "first only": "There may be more than one.",
    },
    "uses_the_cards": {
        "sort gives None": "It always says True",
        "sets": "It ignores how often a card",
        "set and length": "The same set and length can",
        "set and sum": "The same set and sum can",
        "in order": "The cards may be used in",
    },
    "favourites": {
        "threshold 1.6": "Your bar is above 1.3 times",
        "threshold 1": "Your bar is below 1.3 times",
        "threshold 1.1": "Your bar is below 1.3 times",
        "500 runs": "Luck would put innocent cards on",
        "3000 runs": "Luck would put innocent cards on",
    },
    "rocket_shares": {
        "a dict": "Return a list.",
        "percentages": "A share runs from 0 to",
        "counts": "Divide each count by the runs.",
    },
    "draw_below": {
        "modulo": "No formula shares tosses out evenly:",
        "scales": "No formula shares tosses out evenly:",
        "sum of two": "No formula shares tosses out evenly:",
        "twelve coins": "No formula shares tosses out evenly:",
        "other luck": "The machine has no other luck:",
        "never draws again": "It looks like a loop that",
    },
}


@pytest.mark.parametrize(
    ("head", "body", "fault"), ROWS, ids=[f"{head}-{fault or 'right'}" for head, _, fault in ROWS]
)
def test_an_answer_is_judged_rightly_and_never_blamed_wrongly(
    head, body, fault, tmp_path, quick_mark
):
    name, cell = head.partition("(")[0], tmp_path / "cell.py"
    cell.write_text(f"{PRELUDE}def {head}:\n{textwrap.indent(body, '    ')}", encoding="utf-8")
    cause = NAMED.get(name, {}).get(fault, "")
    result = quick_mark(runpy.run_path(cell)[name], name, endless="looks like a loop" in cause)
    assert result.status == ("failed" if fault else "passed"), result.message
    if cause:
        assert result.cause.startswith(cause)
    else:
        assert not result.cause or result.cause.startswith("It raises")
