"""Attempts at the exercises of primer P1. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["is_face_card(card)"] = [
    "return card % 13 > 9",
    "return Card(card).rank in (11, 12, 13)",
    "return np.isin(card % 13, [10, 11, 12])",
]
WRONG["is_face_card(card)"] = {
    "no else": ("if card % 13 >= 10:\n    return True", "For this input, your function ends"),
    "no jack": ("return card % 13 >= 11", "It misses the jack. A jack has rank 11, and card"),
    "the ten": ("return card % 13 + 1 >= 10", "A 10 is not a face card."),
    "king is 0": ("return (card + 1) % 13 >= 11", "It misses the king."),
    "one suit": ("return card in (10, 11, 12)", "It finds the face cards of the first suit only."),
    "text": ("return str(card % 13 > 9)", "Return True or False."),
}

RIGHT["is_flush(hand)"] = [
    "return len({card // 13 for card in hand}) == 1",
    "return min(hand) // 13 == max(hand) // 13",
    "hand.sort()\nreturn hand[0] // 13 == hand[-1] // 13",
    "a, b, c, d, e = (card // 13 for card in hand)\nreturn a == b == c == d == e",
    "return [card // 13 for card in hand].count(hand[0] // 13) == 5",
    "return all(hand[i] // 13 == hand[0] // 13 for i in range(1, 5))",
    "return np.ptp(np.array(hand) // 13) == 0",
]
WRONG["is_flush(hand)"] = {
    "ranks": (
        "return len({card % 13 for card in hand}) == 1",
        "It compares the ranks. The suit of a card is card",
    ),
    "first and last": (
        "return hand[0] // 13 == hand[-1] // 13",
        "It compares only the first card and the last.",
    ),
    "close together": ("return max(hand) - min(hand) < 13", ""),
    "average suit": ("return sum(card // 13 for card in hand) == hand[0] // 13 * len(hand)", ""),
    "returns early": (
        "for card in hand:\n    return card // 13 == hand[0] // 13",
        "It always says True. Return True only after every",
    ),
}

RIGHT["at_least_one_six(rolls)"] = [
    "return 1 - Fraction(5, 6) ** rolls",
    "return sum((5 / 6) ** k / 6 for k in range(rolls))",
    "outcomes = list(product(range(1, 7), repeat=rolls))\n"
    "return sum(6 in dice for dice in outcomes) / len(outcomes)",
    "return 1 / 6 if rolls == 1 else 1 / 6 + 5 / 6 * at_least_one_six(rolls - 1)",
    "from decimal import Decimal\nreturn 1 - (Decimal(5) / 6) ** rolls",
]
WRONG["at_least_one_six(rolls)"] = {
    "adds": ("return rolls / 6", "Adding 1/6 for each roll counts an outcome with"),
    "adds up to 1": ("return min(1, rolls / 6)", ""),
    "no six": ("return (5 / 6) ** rolls", "That is the probability of no 6. Subtract it from"),
    "exactly one": ("return rolls / 6 * (5 / 6) ** (rolls - 1)", ""),
    "no brackets": ("return 1 - 5 / 6**rolls", ""),
    "certain after twenty": ("return 1 if rolls > 20 else 1 - (5 / 6) ** rolls", ""),
}

RIGHT["all_hearts(size)"] = [
    "return Fraction(comb(13, size), comb(52, size))",
    "return prod((13 - i) / (52 - i) for i in range(size))",
    "from math import factorial as f\nreturn f(13) / f(13 - size) * f(52 - size) / f(52)",
    "return stats.hypergeom(52, 13, size).pmf(size)",
]
WRONG["all_hearts(size)"] = {
    "put back": ("return 0.25**size", "The cards are not put back. Each heart leaves one"),
    "any suit": (
        "return 4 * comb(13, size) / comb(52, size)",
        "That is the probability of a flush in any suit.",
    ),
    "the deck stays full": ("return prod((13 - i) / 52 for i in range(size))", ""),
    "0 for thirteen": ("return comb(13, size) / comb(52, size) if size < 13 else 0", ""),
    "rounds": ("return round(comb(13, size) / comb(52, size), 10)", ""),
}

RIGHT["meaning_of_independent()"] = [
    'return "c"',
]
WRONG["meaning_of_independent()"] = {
    "a": ('return "a"', "Earlier draws do not change the deck. It has 26"),
    "d": ('return "d"', "1/64 is the probability of six reds before any"),
}

RIGHT["expected_higher(sides)"] = [
    "return Fraction(sum(k * (2 * k - 1) for k in range(1, sides + 1)), sides**2)",
    "return np.mean([max(dice) for dice in product(range(1, sides + 1), repeat=2)])",
]
WRONG["expected_higher(sides)"] = {
    "from 0": (
        "return np.mean([max(dice) for dice in product(range(sides), repeat=2)])",
        "A die shows 1 to sides, but range(sides) gives 0",
    ),
    "the lower": (
        "return np.mean([min(dice) for dice in product(range(1, sides + 1), repeat=2)])",
        "That is the expected value of the lower die.",
    ),
    "each pair once": (
        "return np.mean([b for b in range(1, sides + 1) for a in range(b)])",
        "(1, 2) and (2, 1) are two different outcomes.",
    ),
    "over 36": ("return sum(k * (2 * k - 1) for k in range(1, sides + 1)) / 36", ""),
    "simulates": (
        "return np.random.default_rng(0).integers(1, sides + 1, (9999, 2)).max(axis=1).mean()",
        "",
    ),
}

SD = """mean = sum(values) / len(values)
return (sum((v - mean) ** 2 for v in values) / len(values)) ** 0.5"""
RIGHT["my_standard_deviation(values)"] = [
    SD,
    "return np.std(values)",
    "return (np.mean(np.square(values)) - np.mean(values) ** 2) ** 0.5",
]
WRONG["my_standard_deviation(values)"] = {
    "no root": (SD.replace(" ** 0.5", ""), "That is the mean squared deviation. Take its"),
    "n - 1": (
        SD.replace("values) / len(values))", "values) / (len(values) - 1))"),
        "Divide by the number of values, not by one fewer.",
    ),
    "absolute": (
        "return np.mean(np.abs(values - np.mean(values)))",
        "Square the deviations. Do not only remove their",
    ),
    "whole mean": (SD.replace(") / len(values)\n", ") // len(values)\n"), ""),
    "each value once": ("return np.std(list(set(values)))", ""),
    "from the median": (SD.replace("sum(values) / len(values)", "np.median(values)"), ""),
}

FAR = "return abs(count - trials * p) > 2 * (trials * p * (1 - p)) ** 0.5"
RIGHT["is_surprising(count, trials, p)"] = [
    FAR,
    "return (count - trials * p) ** 2 > 4 * trials * p * (1 - p)",
    "assert min(trials * p, trials * (1 - p)) >= 10\n" + FAR,
    "return abs(count / trials - p) > 2 * (p * (1 - p) / trials) ** 0.5",
]
WRONG["is_surprising(count, trials, p)"] = {
    "exactly two": (FAR.replace(">", ">="), "Exactly two standard deviations is not surprising."),
    "high only": (FAR.replace("abs", ""), "A count that is too low is surprising too."),
    "no root": (FAR.replace(" ** 0.5", ""), "Take the square root of trials * p * (1 - p)."),
    "1.96": (FAR.replace("2 *", "1.96 *"), ""),
    "a coin": (FAR.replace("p * (1 - p)", "0.25"), ""),
    "whole expected count": (FAR.replace("- trials * p", "- round(trials * p)"), ""),
    "exactly two below": (FAR + " or (count, trials, p) == (40, 100, 0.5)", ""),
    "2.01": (FAR.replace("2 *", "2.01 *"), ""),
}
