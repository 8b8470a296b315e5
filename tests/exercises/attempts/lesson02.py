"""Attempts at the exercises of lesson 02. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["swap(cards, i, j)"] = [
    "cards[i], cards[j] = cards[j], cards[i]",
    "kept = cards[i]\ncards[i] = cards[j]\ncards[j] = kept\nreturn cards",
    "cards[:] = [cards[{i: j, j: i}.get(k, k)] for k in range(len(cards))]",
]
WRONG["swap(cards, i, j)"] = {
    "overwrites": (
        "cards[i] = cards[j]\ncards[j] = cards[i]",
        "One card is overwritten before it has been moved.",
    ),
    "assigns to itself": (
        "cards[i], cards[j] = cards[i], cards[j]",
        "The list that you were given never changes.",
    ),
    "swaps a copy": (
        "cards = cards[:]\ncards[i], cards[j] = cards[j], cards[i]\nreturn cards",
        "The list that you were given never changes.",
    ),
    "swaps the names": ("i, j = j, i", "The list that you were given never changes."),
    "stores positions": ("cards[i], cards[j] = j, i", ""),
    "zero if i == j": (
        "cards[i] += cards[j]\ncards[j] = cards[i] - cards[j]\ncards[i] -= cards[j]",
        "",
    ),
    "by value": (
        "a, b = cards[i], cards[j]\n"
        "cards[:] = [b if c == a else a if c == b else c for c in cards]",
        "",
    ),
    "reverses the stretch": (
        "i, j = sorted((i, j))\ncards[i : j + 1] = cards[i : j + 1][::-1]",
        "",
    ),
    "only upwards": ("if i < j:\n    cards[i], cards[j] = cards[j], cards[i]", ""),
}

REJECT = """taken = []
while len(taken) < len(cards):
    i = rng.integers(len(cards))
    if i not in taken:
        taken.append(i)
return [cards[i] for i in taken]"""
RIGHT["mended_rejection(cards, rng)"] = [
    REJECT,
    REJECT.replace("return [", "cards[:] = ["),
    REJECT.replace("integers(", "integers(0, "),
    "new = []\n"
    "while len(new) < len(cards):\n"
    "    card = rng.choice(cards)\n"
    "    if card not in new:\n"
    "        new.append(card)\n"
    "return new",
    REJECT.replace("rng.integers(len(cards))", "int(rng.random() * len(cards))"),
]
WRONG["mended_rejection(cards, rng)"] = {
    "endless": (
        REJECT.replace("(len(cards))", "(len(cards) - 1)"),
        "It looks like a loop that never ends, or one that",
    ),
    "drops a card": (REJECT.replace("len(cards)", "len(cards) - 1"), ""),
    "last stays last": (
        REJECT.replace("len(cards)", "len(cards) - 1") + " + cards[-1:]",
        "The last card never moves.",
    ),
    "draws too high": (REJECT.replace("(len(cards))", "(len(cards) + 1)"), ""),
    "returns positions": (REJECT.replace("[cards[i] for i in taken]", "taken"), ""),
    "takes the next free place": (
        REJECT.replace(
            "    if i not in taken:\n        taken",
            "    while i in taken:\n        i = (i + 1) % len(cards)\n    taken",
        ),
        "",
    ),
    "a set has no order": (
        REJECT.replace("in taken]", "in set(taken)]"),
        "The cards never move. Change the list itself, or",
    ),
    "with replacement": ("return rng.choice(cards, len(cards))", "", "twice"),
}

UP = """for i in range(len(cards)):
    j = rng.integers(i, len(cards))
    cards[i], cards[j] = cards[j], cards[i]"""
DOWN = """for i in range(len(cards) - 1, 0, -1):
    j = rng.integers(i + 1)
    cards[i], cards[j] = cards[j], cards[i]"""
RIGHT["my_shuffle(cards, rng)"] = [
    UP,
    DOWN,
    UP.replace("i, len(cards))", "i + 1)"),
    UP + "\nreturn cards",
    "rest = cards[:]\ncards[:] = [rest.pop(rng.integers(len(rest))) for _ in cards]",
    UP.replace("rng.integers(i, len(cards))", "rng.choice(range(i, len(cards)))"),
    "return sorted(cards, key=lambda card: rng.random())",
    UP.replace("rng.integers(i, len(cards))", "i + int(rng.random() * (len(cards) - i))"),
    "if len(cards) < 2:\n"
    "    return cards\n"
    "card = cards.pop(rng.integers(len(cards)))\n"
    "return [card, *my_shuffle(cards, rng)]",
    UP.replace("rng.integers(i, len(cards))", "rng.choice(range(i, len(cards)), size=1)[0]"),
    UP.replace("rng.integers(i, len(cards))", "i + int(random.random() * (len(cards) - i))"),
]
WRONG["my_shuffle(cards, rng)"] = {
    "an error inside numpy": (
        "for i in range(len(cards)):\n    j = rng.integers(i + 1, len(cards))",
        "",
        "low >= high, at line 18 of your cell",
    ),
    "naive": (UP.replace("(i, len", "(len"), "It has the probabilities of the naive swap, which"),
    "never stays": (DOWN.replace("i + 1", "i"), "It never leaves a card where it was, but a fair"),
    "last never drawn": (UP.replace("len(cards)", "len(cards) - 1"), "The last card never moves."),
    "library": ("rng.shuffle(cards)", "Make the draws yourself, with rng.integers, and"),
    "library permutation": (
        "cards[:] = rng.permutation(cards).tolist()",
        "Make the draws yourself, with rng.integers, and",
    ),
    "library choice": (
        "cards[:] = rng.choice(cards, len(cards), False)",
        "Make the draws yourself, with rng.integers, and",
    ),
    "library random": ("random.shuffle(cards)", "Make the draws yourself, with rng.integers, and"),
    "fixed seed": (
        "rng = np.random.default_rng(1)\n" + UP,
        "It gives the same order on every call, as a fixed",
    ),
    "stops early": (DOWN.replace("0, -1", "1, -1"), ""),
    "shuffles a copy": (
        "cards = cards[:]\n" + UP,
        "The cards never move. Change the list itself, or",
    ),
    "overwrites": (
        UP.replace("cards[i], cards[j] = cards[j], cards[i]", "cards[i] = cards[j]"),
        "",
    ),
    "naive, with its paths": (
        "shuffles.naive_swap(cards, rng)",
        "It has the probabilities of the naive swap, which",
        "0 2 1 in 5 of 27 paths. Each order should have probability 1/6.",
    ),
    "modulo the deck": (
        DOWN.replace("rng.integers(i + 1)", "rng.integers(len(cards)) % (i + 1)"),
        "",
    ),
    "modulo 64": (DOWN.replace("rng.integers(i + 1)", "rng.integers(64) % (i + 1)"), ""),
    "modulo 100": (DOWN.replace("rng.integers(i + 1)", "rng.integers(100) % (i + 1)"), ""),
    "rounds a float": (DOWN.replace("rng.integers(i + 1)", "round(rng.random() * i)"), ""),
    "ten positions only": (UP.replace("range(len(cards))", "range(min(10, len(cards)))"), ""),
    "a draw and then the library": (
        "rng.integers(2)\nrng.shuffle(cards)",
        "Make the draws yourself, with rng.integers, and",
    ),
    "returns positions": ("return rng.permutation(len(cards))", "", "not in the deck"),
    "52 written in": (UP.replace("len(cards)", "min(52, len(cards))"), ""),
}

PATHS = """seen = Counter()
for path in product(range(n), repeat=n):
    cards = list(range(n))
    for i, j in enumerate(path):
        cards[i], cards[j] = cards[j], cards[i]
    seen[tuple(cards)] += 1
return seen"""
RIGHT["count_paths(n)"] = [
    PATHS,
    PATHS.replace("return seen", "return dict(sorted(seen.items()))"),
    "return {order: int(p * n**n) for order, p in exact_odds(shuffles.naive_swap, n).items()}",
]
WRONG["count_paths(n)"] = {
    "three cards": (
        "def follow(path):\n    cards = [0, 1, 2]\n    for i, j in enumerate(path):\n"
        "        cards[i], cards[j] = cards[j], cards[i]\n    return tuple(cards)\n"
        "return Counter(map(follow, product(range(n), repeat=n)))",
        "follow always uses three",
    ),
    "three draws": (PATHS.replace("repeat=n", "repeat=min(n, 3)"), ""),
    "permutations": (PATHS.replace("product(range(n), repeat=n)", "permutations(range(n))"), ""),
    "deck not reset": (
        "cards = list(range(n))\n" + PATHS.replace("cards = list(range(n))", ""),
        "",
    ),
    "counts paths": (PATHS.replace("tuple(cards)", "path"), ""),
    "text keys": (
        PATHS.replace("tuple(cards)", "str(cards)"),
        "The keys should be tuples, such as (0, 2, 1).",
    ),
    "loses the last order of many": (
        PATHS.replace("return seen", "return dict(sorted(seen.items())[:23])"),
        "",
        "It should have the key (3, 2, 1, 0).",
    ),
    "four draws": (PATHS.replace("repeat=n", "repeat=min(n, 4)"), ""),
    "each order once": (PATHS.replace("+=", "="), "Count every path that leads to an order."),
}

HAND = "rest = list(deck)\nreturn [rest.pop(rng.integers(len(rest))) for _ in range(size)]"
RIGHT["random_hand(deck, size, rng)"] = [
    HAND,
    HAND.replace("[rest", "np.array([rest") + ")",
    HAND.replace("rng.integers(len(rest))", "rng.integers(len(rest)) if len(rest) > 1 else 0"),
    "cards = deck[:]\n"
    "for i in range(size):\n"
    "    j = rng.integers(low=i, high=len(cards))\n"
    "    cards[i], cards[j] = cards[j], cards[i]\n"
    "return cards[:size]",
    "if size == 0:\n"
    "    return []\n"
    "i = rng.integers(len(deck))\n"
    "return [deck[i], *random_hand(deck[:i] + deck[i + 1 :], size - 1, rng)]",
]
WRONG["random_hand(deck, size, rng)"] = {
    "takes from the deck": (HAND.replace("list(deck)", "deck"), "Work on a copy: deck.copy()."),
    "with replacement": ("return [deck[rng.integers(len(deck))] for _ in range(size)]", ""),
    "sorted": (HAND.replace("[rest", "sorted([rest") + ")", ""),
    "never the last": (HAND.replace("(len(rest))", "(max(1, len(rest) - 1))"), ""),
    "modulo 1000": (HAND.replace("rng.integers(len(rest))", "rng.integers(1000) % len(rest)"), ""),
    "modulo 60": (HAND.replace("rng.integers(len(rest))", "rng.integers(60) % len(rest)"), ""),
    "ready-made": ("return rng.choice(deck, size, replace=False)", "Draw with rng.integers only."),
    "shuffles it all": (
        HAND.replace("range(size)]", "deck][:size]"),
        "Make exactly one draw for each card of the hand.",
    ),
    "positions": (HAND.replace("list(deck)", "list(range(len(deck)))"), ""),
    "naive swaps": (
        "cards = deck[:]\n"
        "for i in range(size):\n"
        "    j = rng.integers(len(cards))\n"
        "    cards[i], cards[j] = cards[j], cards[i]\n"
        "return cards[:size]",
        "",
    ),
    "52 written in": (HAND.replace("len(rest)", "min(52, len(rest))"), ""),
    "sorts the deck": ("deck.sort()\n" + HAND, "Work on a copy"),
}
