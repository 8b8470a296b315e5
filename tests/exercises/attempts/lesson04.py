"""Attempts at the exercises of lesson 04. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["my_combine(a, b)"] = [
    "return combine(a, b)",
    "return list(combine(a, b))",
    "return combine(Fraction(a), Fraction(b))",
    "return combine(float(a), float(b))",
    "yield from combine(a, b)",
    "pairs = (a, b), (b, a)\n"
    "return [v for x, y in pairs for v in (x + y, x - y, x * y, Fraction(x, y) if y else 0)]",
]
WRONG["my_combine(a, b)"] = {
    "one order": (
        "return {a + b, a - b, a * b} | ({a / b} if b else set())",
        "Subtraction and division can each be done in both",
    ),
    "no b - a": ("return {a + b, a - b, a * b, *[x / y for x, y in [(a, b), (b, a)] if y]}", ""),
    "zero": ("return {a + b, a - b, b - a, a * b, a / b, b / a}", "Leave out a division by 0."),
    "floor": (
        "return {a + b, a - b, b - a, a * b, *[x // y for x, y in [(a, b), (b, a)] if y]}",
        "Divide with /, because // rounds down.",
    ),
    "no product": ("return {a + b, a - b, b - a, *[x / y for x, y in [(a, b), (b, a)] if y]}", ""),
    "no negative divisors": (
        "return {a + b, a - b, b - a, a * b, *[x / y for x, y in [(a, b), (b, a)] if y > 0]}",
        "",
    ),
    "no small divisors": (
        "return {a + b, a - b, b - a, a * b, *[x / y for x, y in [(a, b), (b, a)] if int(y)]}",
        "",
    ),
    "no signs": ("return combine(abs(a), abs(b))", ""),
    "rounds": ("return {round(float(v), 6) for v in combine(a, b)}", ""),
    "nothing for equal numbers": ("return combine(a, b) - ({1} if a == b else set())", ""),
}

MAKE = """numbers = [Fraction(n) for n in numbers]
if len(numbers) == 1:
    return numbers[0] == target
for i, j in combinations(range(len(numbers)), 2):
    rest = [n for k, n in enumerate(numbers) if k not in (i, j)]
    for value in combine(numbers[i], numbers[j]):
        if can_make([value, *rest], target):
            return True
return False"""
NEAR = MAKE.replace("Fraction(n)", "n").replace(
    "numbers[0] == target", "abs(numbers[0] - target) < GAP"
)
RIGHT["can_make(numbers, target)"] = [
    MAKE,
]
WRONG["can_make(numbers, target)"] = {
    "floats": (MAKE.replace("Fraction(n)", "n"), "Floats are rounded, so they can miss an exact"),
    "truncates": (
        MAKE.replace("Fraction(n)", "int(n)"),
        "It rounds down, as dividing with // does. Use /",
    ),
    "always 24": (MAKE.replace("== target", "== 24"), "Use the target that you were given."),
    "first pair only": (MAKE.replace("return False", "    return False"), ""),
    "drops equal cards": (MAKE.replace("k not in (i, j)", "n not in (numbers[i], numbers[j])"), ""),
    "no two pairs": (
        "for first, *rest in permutations(map(Fraction, numbers)):\n"
        "    made = {first}\n"
        "    for n in rest:\n"
        "        made = {v for m in made for v in combine(m, n)}\n"
        "    if target in made:\n"
        "        return True\n"
        "return False",
        "It never combines two pairs, as in 7 * 7 - 5 * 5.",
    ),
    "need not use all": (
        MAKE.replace("if len(n", "if target in numbers or len(n").replace(
            "numbers[0] == target", "target in numbers"
        ),
        "",
    ),
    "within 0.1": (NEAR.replace("GAP", "0.1"), "It accepts a value within 0.1 of the target. Use"),
    "within 0.001": (
        NEAR.replace("GAP", "0.001"),
        "It accepts a value within 0.001 of the target.",
    ),
    "within 1e-6": (NEAR.replace("GAP", "1e-6"), "It accepts a value that is only very close"),
    "no negative steps": (
        MAKE.replace("if can_make", "if value >= 0 and can_make"),
        "A step may give a negative number",
    ),
    "rounds to 2 places": (
        MAKE.replace("numbers[0] ==", "round(numbers[0], 2) =="),
        "It accepts a value within 0.01 of the target. Use",
    ),
    "no target of 0": ("target = target or 24\n" + MAKE, ""),
    "drops zeros": (MAKE.replace("if can_make", "if value and can_make"), ""),
    "small values only": (MAKE.replace("if can_make", "if value < 100 and can_make"), ""),
    "neighbours only": (
        MAKE.replace("combinations(range(len(numbers)), 2)", "pairwise(range(len(numbers)))"),
        "",
    ),
    "one false yes": (
        "if numbers == [4, 4, 6, 6]:\n    return True\n" + MAKE,
        "",
        "([4, 4, 6, 6], 24) gave True, not False.",
    ),
}

DEALS = "return prod(comb(4, k) for k in Counter(hand).values())"
RIGHT["deals_of(hand)"] = [
    DEALS,
    "return np.prod([float(comb(4, hand.count(rank))) for rank in set(hand)])",
    "cards = [n % 13 + 1 for n in range(52) if n % 13 + 1 in hand]\n"
    "return sum(sorted(four) == sorted(hand) for four in combinations(cards, 4))",
]
WRONG["deals_of(hand)"] = {
    "adds": (DEALS.replace("prod", "sum"), "Do not add the choices: multiply."),
    "each card": (
        "return prod(comb(4, hand.count(rank)) for rank in hand)",
        "Take each rank only once.",
    ),
    "ranks for counts": (DEALS.replace(".values()", ""), ""),
    "four for each rank": ("return 4 ** len(set(hand))", ""),
    "no kings": ("return prod(comb(4, hand.count(rank)) for rank in range(13))", ""),
    "any suits": ("return 4 ** len(hand)", "Two cards of one rank cannot have the same suit."),
    "by number of ranks": ("return {4: 256, 3: 96, 2: 36, 1: 1}[len(set(hand))]", ""),
    "neighbours only": ("return prod(comb(4, len(list(cards))) for _, cards in groupby(hand))", ""),
}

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
RIGHT["find_answer(numbers)"] = [
    FIND,
    "found = solve(numbers)\nreturn as_text(found.tree) if found else None",
    "found = solve(numbers)\nreturn found and found.pretty()",
    FIND.replace(
        "permutations(range(len(items)), 2)", "list(permutations(range(len(items)), 2))[::-1]"
    ),
]
WRONG["find_answer(numbers)"] = {
    "floats": (FIND.replace("Fraction(n)", "n"), "Floats are rounded, so they can miss an exact"),
    "no brackets": (
        FIND.replace("({s} {op} {t})", "{s} {op} {t}"),
        "The numbers and signs are right, but the brackets",
    ),
    "operands swapped in the text": (FIND.replace("{s} {op} {t}", "{t} {op} {s}"), ""),
    "floor": (FIND.replace("a / b", "a // b"), ""),
    "no division": (FIND.replace("if b:", "if False:"), ""),
    "says no solution": (
        FIND.replace("Fraction(n)", "n") + ' or "no solution"',
        "Return the calculation as text, or None if there",
    ),
    "always says no solution": (
        'return "no solution" if solve(numbers) else None',
        "Return the calculation as text, or None if there",
    ),
    "only adds": ('return " + ".join(map(str, numbers)) if solve(numbers) else None', ""),
    "gives up on one": ("s = solve(numbers)\nreturn None if 10 in numbers else s and str(s)", ""),
    "a bool": (
        "return solve(numbers) is not None",
        "Return the calculation as text, or None if there",
    ),
    "within 0.1": (FIND.replace("items[0][0] == 24", "abs(items[0][0] - 24) < 0.1"), ""),
    "one order": (FIND.replace("permutations", "combinations"), ""),
    "minus 24": (FIND.replace("items[0][0] ==", "abs(items[0][0]) =="), ""),
}
