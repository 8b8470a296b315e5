"""Attempts at the exercises of lesson 09. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

FAVOURITES = """runs = 50_000
counts = np.bincount(many_orders(shuffle, 54, runs, seed=1)[:, position], minlength=54)
return [card for card in range(54) if counts[card] >= 1.3 * runs / 54]"""
RIGHT["favourites(shuffle, position)"] = [
    FAVOURITES,
    FAVOURITES.replace("50_000", "20_000").replace("[card for", "{card for")[:-1] + "}",
    FAVOURITES.replace("50_000", "200_000").replace("[card for", "[Card(card) for"),
    "runs, rng, seen = 20_000, np.random.default_rng(5), Counter()\n"
    "for _ in range(runs):\n"
    "    cards = list(range(54))\n"
    "    shuffle(cards, rng)\n"
    "    seen[cards[position]] += 1\n"
    "return [card for card, count in seen.items() if count >= 1.3 * runs / 54]",
    "table = audit(shuffle, 54, 20_000, seed=1).tests['position'].counts\n"
    "return np.flatnonzero(table[:, position] >= 1.3 * 20_000 / 54)",
]
WRONG["favourites(shuffle, position)"] = {
    "another shuffle": ("many_orders(shuffles.cut, 54, 9)\nreturn []", "Give many_orders your"),
    "threshold 1.6": (
        FAVOURITES.replace("1.3", "1.6"),
        "It misses cards that come over 1.3 times as often",
    ),
    "threshold 1": (
        FAVOURITES.replace("1.3", "1"),
        "It includes cards that come less than 1.3 times",
    ),
    "threshold 1.1": (
        FAVOURITES.replace("1.3", "1.1"),
        "It includes cards that come less than 1.3 times",
    ),
    "500 runs": (
        FAVOURITES.replace("50_000", "500"),
        "Use more runs, or random variation will put fair",
    ),
    "3000 runs": (
        FAVOURITES.replace("50_000", "3000"),
        "Use more runs, or random variation will put fair",
    ),
    "always the last position": (FAVOURITES.replace(":, position", ":, 53"), ""),
    "a row": (FAVOURITES.replace(":, position", "position"), ""),
    "fair for 52": (
        FAVOURITES.replace("runs / 54", "runs / 52"),
        "It misses cards that come over 1.3 times as often",
    ),
    "shuffles 52": (FAVOURITES.replace("shuffle, 54", "shuffle, 52"), "This deck has 54 cards."),
    "no jokers": (FAVOURITES.replace("range(54)", "range(52)"), ""),
    "cards from 1": (FAVOURITES.replace("range(54)", "range(1, 54)"), ""),
    "the likeliest only": (
        FAVOURITES + "[-1:]",
        "It misses cards that come over 1.3 times as often",
    ),
}

ROCKETS = """jokers = many_orders(shuffle, 54, runs, seed=1) >= 52
return [(jokers[:, s : s + 17].sum(axis=1) == 2).mean() for s in (0, 17, 34)]"""
LOOP = """rng, cards, rockets = np.random.default_rng(1), list(range(54)), np.zeros(3)
for _ in range(runs):
    cards.sort()
    shuffle(cards, rng)
    rockets += [{52, 53} <= set(cards[s : s + 17]) for s in (0, 17, 34)]
return rockets / runs"""
RIGHT["rocket_shares(shuffle, runs)"] = [
    ROCKETS,
    ROCKETS.replace("return [", "return np.array([") + ")",
    LOOP,
]
WRONG["rocket_shares(shuffle, runs)"] = {
    "a dict": (ROCKETS.replace("return [", 'return dict(zip("ABC", [') + "))", "Return a list."),
    "percentages": (
        ROCKETS.replace(".mean()", ".mean() * 100"),
        "A fraction runs from 0 to 1, not to 100.",
    ),
    "counts": (ROCKETS.replace(".mean()", ".sum()"), "Divide each count by the number of runs."),
    "either joker": (ROCKETS.replace("== 2", ">= 1"), ""),
    "in turn": (ROCKETS.replace("s : s + 17", "s:51:3").replace("0, 17, 34", "0, 1, 2"), ""),
    "blocks of 16": (ROCKETS.replace("s + 17", "s + 16"), ""),
    "blocks of 18": (ROCKETS.replace("s + 17", "s + 18").replace("17, 34", "18, 36"), ""),
    "king as joker": (ROCKETS.replace(">= 52", ">= 51"), ""),
    "deck not reset": (LOOP.replace("cards.sort()", "pass"), ""),
    "one deal": (ROCKETS.replace("54, runs", "54, 1"), ""),
    "C takes the last three": (
        ROCKETS.replace("s + 17", "s + 17 + s // 34 * 3"),
        "",
        "jokers at 50 and 51",
    ),
    "small joker first": (
        LOOP.replace(
            "{52, 53} <= set(cards[s : s + 17])", "s <= cards.index(52) < cards.index(53) < s + 17"
        ),
        "",
    ),
}

DEALER = "from cardlab.exercises import dealer_for\ndealer = dealer_for({!r})\ndealer(cards, rng)\n"
JOKER, CLUMP, JAM = (DEALER.format(f"Student {n}") for n in (4, 9, 3))  # at positions 24, 19 and 2
MOVE = """for card in {0}:
    cards.remove(card)
for card in {0}:
    cards.insert(rng.integers(len(cards) + 1), card)"""
ONE_BY_ONE = "for card in {0}:\n    cards.remove(card)\n    cards.insert(rng.integers(54), card)"
RIGHT["repaired_dealer(cards, rng)"] = [
    JOKER + "cards.remove(53)\ncards.insert(int(rng.random() * 54), 53)\nreturn np.array(cards)",
    CLUMP
    + MOVE.format([53, 49, 51, 50, 52]).replace(
        "rng.integers", "random.Random(rng.random()).randrange"
    ),
    JAM + MOVE.format("range(54)"),
    JAM + "rng.shuffle(cards)",
]
STILL_BIASED = "Do you move every card that the dealer fails to shuffle"
WRONG["repaired_dealer(cards, rng)"] = {
    "no repair": (JOKER, STILL_BIASED),
    "another dealer's cards": (CLUMP + MOVE.format([53]), STILL_BIASED),
    "four of the five": (CLUMP + MOVE.format("range(50, 54)"), STILL_BIASED),
    "one by one": (CLUMP + ONE_BY_ONE.format("range(49, 54)"), STILL_BIASED),
    "all one by one": (JAM + ONE_BY_ONE.format("range(54)"), STILL_BIASED),
    "never at the bottom": (JOKER + MOVE.format([53]).replace(" + 1", ""), STILL_BIASED),
    "a cut": (JAM + "shuffles.cut(cards, rng)", STILL_BIASED),
    "only when it shows": (
        JOKER + "if cards[24] != 53:\n    return cards\n" + MOVE.format([53]),
        "A fair shuffle can put a card anywhere",
    ),
    "shuffles everything": (JOKER + "rng.shuffle(cards)", "Move only the cards that are a"),
    "a new machine": ("rng.shuffle(cards)", "Begin with dealer(cards, rng)."),
    "runs it again": (JOKER + "while cards[24] == 53:\n    dealer(cards, rng)", "", "just once"),
    "loses the card": (JOKER + "cards.remove(53)", "", "left the deck with"),
}

RIGHT["meaning_of_an_interval()"] = [
    'return "c."',
]
WRONG["meaning_of_an_interval()"] = {
    "b": ('return "b"', "About one estimate in twenty is more than two"),
    "d": ('return "d"', "A second estimate has its own random variation,"),
}
