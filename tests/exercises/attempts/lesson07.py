"""Attempts at the exercises of lesson 07. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RISING = "return 1 + sum(order.index(c + 1) < order.index(c) for c in range(len(order) - 1))"
RIGHT["rising_sequences(order)"] = [
    RISING,
    "return 1 + (np.diff(np.argsort(order)) < 0).sum()",
    "passes = wanted = 0\n"
    "while wanted < len(order):\n"
    "    passes += 1\n"
    "    for card in order:\n"
    "        wanted += card == wanted\n"
    "return passes",
]
WRONG["rising_sequences(order)"] = {
    "no first pass": (
        RISING.replace("1 + sum", "sum"),
        "It is always 1 too low. The first pass counts too.",
    ),
    "runs of neighbours": (
        "return 1 + sum(a > b for a, b in zip(order, order[1:]))",
        "It compares cards that lie side by side. Compare",
    ),
    "wrong way": (RISING.replace("<", ">"), ""),
    "misses the last": (RISING.replace("- 1))", "- 2))"), ""),
    "single digits": (RISING.replace("len(order) - 1", "min(9, len(order) - 1)"), ""),
    "52 cards at most": (RISING.replace("len(order) - 1", "min(51, len(order) - 1)"), ""),
}

RIGHT["looks_biased(orders)"] = [
    "return abs(odd(orders) - 50) > 10",
    "return abs(odd(orders) - 50) >= 10",
    "return stats.binomtest(odd(orders), len(orders)).pvalue < 0.05",
    "return odd(orders) < 40",
    "return not 35 <= odd(orders) <= 65",
    "return all(np.linalg.det(np.eye(8)[order]) > 0 for order in orders)",
]
WRONG["looks_biased(orders)"] = {
    "9% false alarms": (
        "return abs(odd(orders) - 50) > 8",
        "Allow more random variation: a fair shuffle may",
    ),
    "11% false alarms": (
        "return not 42 <= odd(orders) <= 57",
        "Allow more random variation: a fair shuffle may",
    ),
    "other side": ("return odd(orders) > 60", "It looks only for too many odd orders."),
    "exactly half": ("return odd(orders) != 50", "Allow more random variation: a fair shuffle may"),
    "inverted": ("return abs(odd(orders) - 50) <= 10", ""),
    "never": ("return False", ""),
    "another flaw": (
        "return sum(order[0] == 0 for order in orders) > 25",
        "",
        "even_only biased 0% of the time",
    ),
    "five orders only": ("return odd(orders[:3]) == 0", ""),
    "always": ("return True", ""),
}

DRAW = "while True:\n    x = six_coins()\n    if x < n:\n        return x"
RIGHT["draw_below(n, six_coins)"] = [
    DRAW,
    DRAW.replace("x < n", "x < 64 - 64 % n") + " % n",
    "x = six_coins()\nreturn x if x < n else draw_below(n, six_coins)",
    DRAW.replace("x = six_coins()", "x = six_coins() * 64 + six_coins()").replace(
        "x < n", "x < 4096 - 4096 % n"
    )
    + " % n",
    DRAW.replace("six_coins()", "six_coins() % 2 ** (n - 1).bit_length()"),
    DRAW.replace("x < n", "x // (64 // n) < n") + " // (64 // n)",
    DRAW.replace("x < n", "x >= 64 % n") + " % n",
    "size, x = 1, 0\n"  # it keeps what is left of a toss that it cannot use
    "while True:\n"
    "    size, x = size * 64, x * 64 + six_coins()\n"
    "    if x >= size % n:\n"
    "        return x % n\n"
    "    size %= n",
]
LIMITED = DRAW.replace("while True", "for _ in range({})") + "\n{}"
NO_LIMIT = "With a limit on the number of tosses, a draw cannot be exactly fair."
WRONG["draw_below(n, six_coins)"] = {
    "modulo": ("return six_coins() % n", "No formula can divide the tosses equally. Some"),
    "scales": ("return six_coins() * n // 64", "No formula can divide the tosses equally. Some"),
    "allows n": (DRAW.replace("<", "<="), ""),
    "sum of two": (
        "return (six_coins() + six_coins()) % n",
        "No formula can divide the tosses equally. Some",
    ),
    "twelve coins": (
        "return (six_coins() * 64 + six_coins()) % n",
        "No formula can divide the tosses equally. Some",
    ),
    "other luck": ("return random.randrange(n)", "All the randomness must come from six_coins()."),
    "tests one, returns another": (DRAW.replace("return x", "return six_coins()"), ""),
    "never draws again": (
        "x = six_coins()\nwhile x >= n:\n    pass\nreturn x",
        "It looks like a loop that never ends, or one that",
    ),
    "never the highest": (DRAW.replace("x < n", "x < max(1, n - 1)"), ""),
    "from 1": (DRAW + " + 1", ""),
    "one more try only": ("x = six_coins()\nreturn x if x < n else six_coins() % n", ""),
    "ten tries": (LIMITED.format(10, "return x % n"), NO_LIMIT, "by toss 10,"),
    "other luck after 20": (LIMITED.format(20, "return random.Random(x).randrange(n)"), NO_LIMIT),
    "nothing after 1000": (LIMITED.format(1000, ""), NO_LIMIT),
    "an error after 10,000": (LIMITED.format(10_000, "raise ValueError"), NO_LIMIT),
    "sixty coins": ("return sum(six_coins() * 64**i for i in range(10)) % n", NO_LIMIT),
    "wrong for 13": (DRAW.replace("x < n", "x < n or n == 13") + " % n", ""),
    "nothing usable for 64": (
        DRAW.replace("x < n", "x < 63 - 63 % n") + " % n",
        "It looks like a loop that never ends, or one that",
    ),
}

GUESS = """for second in range(now - 3600, now + 1):
    deck = list(range(52))
    random.Random(second).shuffle(deck)
    if deck[:5] == list(first_cards):
        return deck"""
RIGHT["guess_deck(first_cards, now)"] = [
    GUESS,
    GUESS.replace("return deck", "return tuple(deck)"),
    GUESS.replace("range(now - 3600, now + 1)", "range(now, 0, -1)"),
]
NOTHING_FOUND = "For this input, your function ends without reaching a return."
WRONG["guess_deck(first_cards, now)"] = {
    "misses now": (GUESS.replace("now + 1", "now"), "Both ends of the hour count: try now itself."),
    "misses the first second": (
        GUESS.replace("3600", "3599"),
        "Both ends of the hour count: try now - 3600.",
    ),
    "deck not reset": (
        "deck = list(range(52))\n" + GUESS.replace("deck = list(range(52))", ""),
        NOTHING_FOUND,
    ),
    "returns the second": (
        GUESS.replace("return deck", "return second"),
        "Return the deck itself, not its seed.",
    ),
    "one card": (GUESS.replace("deck[:5] == list(first_cards)", "deck[0] == first_cards[0]"), ""),
    "four cards": (
        GUESS.replace("deck[:5] == list(first_cards)", "deck[:4] == first_cards[:4]"),
        "",
        "All five must match.",
    ),
    "four cards, backwards": (
        GUESS.replace("deck[:5] == list(first_cards)", "deck[:4] == first_cards[:4]").replace(
            "now - 3600, now + 1", "now, 0, -1"
        ),
        "",
    ),
    "the last four cards": (
        GUESS.replace("deck[:5] == list(first_cards)", "deck[1:5] == first_cards[1:]"),
        "",
    ),
    "in any order": (
        GUESS.replace("deck[:5] == list(first_cards)", "set(deck[:5]) == set(first_cards)"),
        "",
    ),
    "the time written in": ("now = 1_800_000_000\n" + GUESS, NOTHING_FOUND),
    "the other 47": (
        GUESS.replace("return deck", "return deck[5:]"),
        "",
        "It has length 47, not 52.",
    ),
}

NEIGHBOURS = "return sum(b == a + 1 for a, b in pairwise(order))"
RIGHT["old_neighbours(order)"] = [
    NEIGHBOURS,
    "return (np.diff(order) == 1).sum()",
    "return sum(order.index(c) + 1 == order.index(c + 1) for c in range(len(order) - 1))",
]
WRONG["old_neighbours(order)"] = {
    "any higher card": (
        NEIGHBOURS.replace("== a + 1", "> a"),
        "The next card must be higher by exactly 1.",
    ),
    "either way": (
        NEIGHBOURS.replace("b == a + 1", "abs(a - b) == 1"),
        "3 followed by 2 does not count.",
    ),
    "round the end": (
        "return sum(order[i] == order[i - 1] + 1 for i in range(len(order)))",
        "The last card is not followed by the first.",
    ),
    "stops early": (NEIGHBOURS.replace("(order)", "(order[:-1])"), "It misses the last two cards."),
    "0 after the highest": (NEIGHBOURS.replace("a + 1", "(a + 1) % len(order)"), ""),
    "within a suit": (NEIGHBOURS.replace("a + 1", "a + 1 and b % 13 != 0"), ""),
}

RIGHT["meaning_of_many_tests()"] = [
    'return "a "',
]
WRONG["meaning_of_many_tests()"] = {
    "b": ('return "b"', "That would be true of one test, chosen in"),
    "c": ('return "c"', "Each test looks for a different flaw, so one"),
}
