"""Attempts at the exercises of primer P3. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["number_of_orders(n)"] = [
    "return 1 if n < 2 else n * number_of_orders(n - 1)",
    "return prod(range(1, n + 1))",
    "return len(list(permutations(range(n))))",
]
WRONG["number_of_orders(n)"] = {
    "base case 1": (
        "return 1 if n == 1 else n * number_of_orders(n - 1)",
        "It calls itself without end. Each call needs a",
    ),
    "base case gives 0": (
        "return n * number_of_orders(n - 1) if n else 0",
        "Every result is 0, as happens if the base case",
    ),
    "gives n": (
        "return n if n < 2 else n * number_of_orders(n - 1)",
        "An empty deck has exactly one order, so the",
    ),
    "adds": ("return n + number_of_orders(n - 1) if n else 1", "Multiply by n. Do not add it."),
    "64 bits": ("return np.prod(np.arange(1, n + 1))", ""),
}

RIGHT["highest_card(hand)"] = [
    "return hand[0] if len(hand) == 1 else max(hand[0], highest_card(hand[1:]))",
    "return max(hand[0], highest_card(hand[1:])) if hand else -float('inf')",
    "return max(hand[0], highest_card(hand[1:])) if hand else 0",
    "return max(hand[0], highest_card(hand[1:])) if hand else 1",
    "half = len(hand) // 2\n"
    "return max(highest_card(hand[:half]), highest_card(hand[half:])) if half else hand[0]",
]
WRONG["highest_card(hand)"] = {
    "no base case": (
        "return max(hand[0], highest_card(hand[1:]))",
        "It goes on until the hand is empty. Stop earlier,",
    ),
    "loses the last": (
        "return 0 if len(hand) == 1 else max(hand[0], highest_card(hand[1:]))",
        "It never looks at the last card.",
    ),
    "stops at two": (
        "return max(hand) if len(hand) == 2 else max(hand[0], highest_card(hand[1:]))",
        "",
    ),
}

RIGHT["count_cards(pile)"] = [
    "return 1 if isinstance(pile, int) else sum(map(count_cards, pile))",
    "if not pile:\n    return 0\nreturn 1 if type(pile) is int else sum(map(count_cards, pile))",
    "return len(re.findall('[0-9]+', str(pile)))",
    "if not isinstance(pile, list):\n"
    "    return 1\n"
    "return count_cards(pile[0]) + count_cards(pile[1:]) if pile else 0",
]
WRONG["count_cards(pile)"] = {
    "adds the cards": (
        "return pile if isinstance(pile, int) else sum(map(count_cards, pile))",
        "It adds up the cards' numbers. Each card counts",
    ),
    "one level": (
        "return 1 if isinstance(pile, int) else len(pile)",
        "A part of the list may hold many cards. Count",
    ),
    "lists only": ("return sum(1 if isinstance(p, int) else count_cards(p) for p in pile)", ""),
    "commas": ("return str(pile).count(',') + 1", "An empty list holds no cards."),
}

WAYS = """if target == 0:
    return 1
if not hand:
    return 0
return ways_to_make(hand[1:], target - hand[0]) + ways_to_make(hand[1:], target)"""
RIGHT["ways_to_make(hand, target)"] = [
    WAYS,
    "return sum(sum(cards) == target for n in range(len(hand) + 1) for "
    "cards in combinations(hand, n))",
    "return sum((c == target) + ways_to_make(hand[i + 1 :], target - c) "
    "for i, c in enumerate(hand))",
]
WRONG["ways_to_make(hand, target)"] = {
    "whether": (
        WAYS.replace(") + ways", ") or ways"),
        "It finds whether there is a way. Count all the",
    ),
    "empty hand first": (
        "if not hand:\n    return 0\n" + WAYS,
        "It misses the selections that use the last card.",
    ),
    "takes the hand as sorted": (
        WAYS.replace("if not hand", "if not hand or hand[0] > target"),
        "",
    ),
    "equal ranks once": (
        "return len({c for n in range(11) for c in "
        "combinations(sorted(hand), n) if sum(c) == target})",
        "Two cards of the same rank are different cards.",
    ),
    "five cards at most": (
        "return sum(sum(cards) == target for n in range(6) for cards in combinations(hand, n))",
        "",
    ),
}
