"""Attempts at the exercises of lesson 03. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

CHI = "e = sum(counts) / len(counts)\nreturn sum((c - e) ** 2 / e for c in counts)"
RIGHT["my_chi_square(counts)"] = [
    CHI,
    "return stats.chisquare(counts).statistic",
    CHI.replace("sum(counts) / len(counts)", "Fraction(sum(counts), len(counts))"),
    "return sum(c * c for c in counts) * len(counts) / sum(counts) - sum(counts)",
]
WRONG["my_chi_square(counts)"] = {
    "no division": (CHI.replace(" / e", ""), "Divide each squared deviation by the expected"),
    "divides by count": (CHI.replace(" / e", " / max(c, 1)"), ""),
    "no square": (CHI.replace(" ** 2", ""), "Square the deviations, or they cancel out."),
    "absolute gaps": (
        CHI.replace("(c - e) ** 2", "abs(c - e)"),
        "Square the deviations. Do not only remove their",
    ),
    "floor division": (
        CHI.replace(") / len", ") // len"),
        "The expected count need not be a whole number.",
    ),
    "expects 300": (
        CHI.replace("sum(counts) / len(counts)", "300"),
        "Calculate the expected count from the counts.",
    ),
    "expects half": (CHI.replace("len(counts)", "2"), ""),
    "divides by the observed count": (
        CHI.replace("** 2 / e", "** 2 / c"),
        "Divide by the expected count, not the observed",
    ),
    "skips zeros": (CHI.replace("in counts)", "in counts if c)"), ""),
    "equal counts once": (CHI.replace("in counts)", "in set(counts))"), ""),
    "rounds": (CHI.replace("return sum", "return round(sum") + ", 2)", ""),
    "six outcomes at most": (CHI.replace("in counts)", "in counts[:6])"), ""),
}

P = "return sum(s >= score for s in fair_scores) / len(fair_scores)"
RIGHT["p_value(score, fair_scores)"] = [
    P,
    "return (np.array(fair_scores) >= score).mean()",
    "return Fraction(sum(s >= score for s in fair_scores), len(fair_scores))",
    "return 1 - np.searchsorted(sorted(fair_scores), score) / len(fair_scores)",
]
WRONG["p_value(score, fair_scores)"] = {
    "strict": (P.replace(">=", ">"), "A score that is equal counts too."),
    "other tail": (P.replace(">=", "<="), "Count the larger scores, not the smaller ones."),
    "a count": (
        P.replace(" / len(fair_scores)", ""),
        "That is the count. Divide it by the number of",
    ),
    "a percentage": (P + " * 100", "A fraction runs from 0 to 1, not to 100."),
    "over 2000": (P.replace("len(fair_scores)", "2000"), ""),
    "whole scores": (P.replace("s >= score", "int(s) >= int(score)"), ""),
    "rounds": (P.replace("return ", "return round(") + ", 3)", ""),
    "nearly equal counts": (P.replace(">= score", ">= score - 0.01"), ""),
    "adds one": ("return (1 + sum(s >= score for s in fair_scores)) / (1 + len(fair_scores))", ""),
}

SETUP = """import matplotlib.pyplot as plt
d = np.array(counts) - np.mean(counts)
x = np.arange(len(counts))
"""
BARS = "plt.bar(x, d)"
LABELS = '\nplt.xlabel("outcome")\nplt.ylabel("deviation")'
CHART = SETUP + BARS + LABELS + "\nplt.show()"
ON_AXES = "\nax.bar(x, d)\nax.set(xlabel='outcome', ylabel='deviation')"
OTHER_BARS = [
    "plt.bar([f'face {i + 1}' for i in x], list(d), color='orange', width=0.3)",
    "plt.bar(x + 1, d, align='edge')",
    "plt.barh(x, d)",
    "plt.bar(x, d, bottom=np.mean(counts))",
    "for i in reversed(x): plt.bar(i, d[i])",
    "plt.bar(x[d > 0], d[d > 0])\nplt.bar(x[d < 0], d[d < 0])",
    "plt.bar(x, np.maximum(d, 0))\nplt.bar(x, np.minimum(d, 0))",
    "plt.bar(x, d)\nplt.bar(d.argmax(), d.max(), color='red')",
    "plt.bar_label(plt.bar(x, d, yerr=2, label='d'))\nplt.axhspan(-5, 5)\nplt.legend()",
    "plt.figure()\nplt.bar(x, d)\nplt.axhline(0)\nplt.plot(x, 0 * d)",
    "plt.subplot(121)\nplt.bar(x, counts)\nplt.subplot(122)\nplt.bar(x, d)",
    "plt.hist(x, bins=len(d), weights=d)",
    "plt.stairs(d, fill=True)",
    "plt.vlines(x, 0, d, linewidth=20)",
]
RIGHT["draw_deviations(counts)"] = [
    CHART,
    SETUP + BARS + LABELS,
    CHART + "\nplt.close()",
    CHART + "\nplt.clf()",
    SETUP + "fig, ax = plt.subplots()" + ON_AXES + "\nreturn fig",
    SETUP + "fig = plt.Figure()\nax = fig.add_subplot()" + ON_AXES + "\nreturn fig",
    SETUP + BARS + "\nplt.gcf().supxlabel('outcome')\nplt.gcf().supylabel('deviation')",
    *(CHART.replace(BARS, bars) for bars in OTHER_BARS),
]
WRONG["draw_deviations(counts)"] = {
    "only numbers": (SETUP + "return d", "Draw the bars with plt.bar.", "drew nothing"),
    "a line": (CHART.replace("bar", "plot"), "Draw the bars with", "drew a line, and no bars"),
    "dots": (CHART.replace("bar", "scatter"), "Draw the bars with", "drew dots, and no bars"),
    "the counts": (
        CHART.replace("x, d", "x, counts"),
        "Those are the counts.",
        "drew 3 bars, with heights 14, 7, 9. It should draw 3 bars, with heights 4, -3, -1.",
    ),
    "upside down": (CHART.replace("x, d", "x, -d"), "A deviation is observed minus expected"),
    "no signs": (CHART.replace("x, d", "x, abs(d)"), "Keep the signs"),
    "floor": (CHART.replace("np.mean(counts)", "sum(counts) // len(counts)"), "The expected count"),
    "always 10": (CHART.replace("np.mean(counts)", "10"), "", "drew 2 bars, with heights -8, -1"),
    "sorted": (CHART.replace("x, d", "x, sorted(d)"), "Keep the bars in the order"),
    "the counts as places": (CHART.replace("x, d", "counts, d"), "Keep the bars in the order"),
    "a histogram": (CHART.replace(BARS, "plt.hist(d)"), "", "drew 10 bars"),
    "a chart for each": (
        SETUP + "for i in x:\n    plt.bar(i, d[i])\n    plt.show()",
        "Call plt.show once",
        "drew 1 bar, with height 4.",
    ),
    "no labels": (SETUP + BARS, "Call plt.xlabel(", "which is right. But its x axis has no"),
    "one label": (CHART.replace("ylabel", "title"), "Call plt.ylabel(", "its y axis has no label"),
    "labels too late": (SETUP + BARS + "\nplt.show()" + LABELS, "Call plt.xlabel("),
    "assigns a label": (CHART.replace('ylabel("deviation")', 'ylabel = "d"'), "Call it, as in"),
}

TABLE = """n = len(orders[0])
table = [[0] * n for _ in range(n)]
for order in orders:
    for position, card in enumerate(order):
        table[card][position] += 1
return table"""
RIGHT["position_table(orders)"] = [
    TABLE,
    TABLE.replace("[[0] * n for _ in range(n)]", "np.zeros((n, n))"),
    "return np.eye(len(orders[0]), dtype=int)[orders].sum(axis=0).T",
    "n = len(orders[0])\n"
    "return [[sum(o[p] == c for o in orders) for p in range(n)] for c in range(n)]",
]
WRONG["position_table(orders)"] = {
    "rows are Counters": (
        TABLE.replace("[[0] * n for _ in range(n)]", "[Counter() for _ in range(n)]"),
        "",
    ),
    "a dict": (
        TABLE.replace("[[0] * n for _ in range(n)]", "{card: [0] * n for card in range(n)}"),
        "Return a list.",
    ),
    "transposed": (
        TABLE.replace("[card][position]", "[position][card]"),
        "Rows and columns are exchanged. Each row is for",
    ),
    "shared rows": (
        TABLE.replace("[[0] * n for _ in range(n)]", "[[0] * n] * n"),
        "Every count goes into every row, as happens with",
    ),
    "sets to 1": (TABLE.replace("+=", "="), "No count is above 1. Add 1 each time."),
    "returns early": (TABLE.replace("return", "    return"), "Only the first order is counted."),
    "size from orders": (TABLE.replace("orders[0]", "orders"), ""),
    "8 bits": (TABLE.replace("[[0] * n for _ in range(n)]", "np.zeros((n, n), np.uint8)"), ""),
    "16 bits": (TABLE.replace("[[0] * n for _ in range(n)]", "np.zeros((n, n), np.int16)"), ""),
    "equal orders once": (TABLE.replace("in orders:", "in set(map(tuple, orders)):"), ""),
    "52 positions at most": (
        TABLE.replace("enumerate(order)", "enumerate(order[:52])"),
        "",
        "Its item [",
    ),
}

DOWN = """for i in range(len(cards) - 1, 0, -1):
    j = rng.integers(i + 1)
    cards[i], cards[j] = cards[j], cards[i]"""
RIGHT["mended_shuffle(cards, rng)"] = [
    DOWN,
    DOWN.replace("rng.integers(i + 1)", "rng.integers(0, i, endpoint=True)"),
    DOWN.replace("rng.integers(i + 1)", "random.randint(0, i)"),
    "random.Random().shuffle(cards)",
]
WRONG["mended_shuffle(cards, rng)"] = {
    "never stays": (DOWN.replace("i + 1", "i"), "It never leaves a card where it was, but a fair"),
    "whole deck": (
        DOWN.replace("i + 1", "len(cards)"),
        "It has the probabilities of the naive swap, which",
    ),
    "never the first": (DOWN.replace("i + 1", "1, i + 1"), "The card at position 0 never moves."),
    "fixed seed": (
        "rng = np.random.default_rng(42)\n" + DOWN,
        "It gives the same order on every call, as a fixed",
    ),
    "fixed seed in random": (
        "random.seed(0)\n" + DOWN.replace("rng.integers(i + 1)", "random.randint(0, i)"),
        "It gives the same order on every call, as a fixed",
    ),
    "never stays, with random": (
        DOWN.replace("rng.integers(i + 1)", "random.randrange(i)"),
        "It never leaves a card where it was, but a fair",
    ),
    "one too far": (DOWN.replace("i + 1", "min(i + 2, len(cards))"), ""),
    "sattolo and a cut": (DOWN.replace("i + 1", "i") + "\nshuffles.cut(cards, rng)", ""),
}

AGAINST = """n = sum(counts)
return sum((c - n * p) ** 2 / (n * p) for c, p in zip(counts, probabilities))"""
RIGHT["chi_square_against(counts, probabilities)"] = [
    AGAINST,
    "return stats.chisquare(counts, np.multiply(probabilities, sum(counts))).statistic",
    "return sum(c * c / p for c, p in zip(counts, probabilities)) / sum(counts) - sum(counts)",
]
WRONG["chi_square_against(counts, probabilities)"] = {
    "equally likely": (
        "return stats.chisquare(counts).statistic",
        "The outcomes are not equally likely. Use the",
    ),
    "no total": (
        AGAINST.replace("sum(counts)", "1"),
        "An expected count is the probability times the",
    ),
    "no division": (
        AGAINST.replace(" / (n * p)", ""),
        "Divide each squared deviation by its expected",
    ),
    "no brackets": (AGAINST.replace("/ (n * p)", "/ n * p"), ""),
    "whole expected counts": (AGAINST.replace("c - n * p", "c - round(n * p)"), ""),
    "skips zeros": (AGAINST[:-1] + " if c)", ""),
    "by index": (
        "n = sum(counts)\n"
        "e = [n * probabilities[counts.index(c)] for c in counts]\n"
        "return sum((c - x) ** 2 / x for c, x in zip(counts, e))",
        "",
    ),
}

POSITION = """n = len(table)
score = stats.chisquare(table.ravel()).statistic
return stats.chi2((n - 1) ** 2).sf(score * (n - 1) / n)"""
RIGHT["position_p_value(table)"] = [
    POSITION,
    POSITION.replace("return ", "return 1 - ").replace(".sf", ".cdf"),
    POSITION.replace("chisquare(table.ravel())", "chi2_contingency(table)"),
]
WRONG["position_p_value(table)"] = {
    "no correction": (
        POSITION.replace(" * (n - 1) / n", ""),
        "Multiply the statistic by (n - 1) / n first.",
    ),
    "upside down": (
        POSITION.replace("* (n - 1) / n", "* n / (n - 1)"),
        "The correction is (n - 1) / n, not n / (n - 1).",
    ),
    "too many degrees": (
        POSITION.replace("(n - 1) ** 2", "n**2 - 1"),
        "There are (n - 1) ** 2 degrees of freedom, not n",
    ),
    "too few degrees": (
        POSITION.replace("(n - 1) ** 2", "n - 1"),
        "There are (n - 1) ** 2 degrees of freedom, not n",
    ),
    "other tail": (
        POSITION.replace(".sf", ".cdf"),
        "That is the probability of a smaller statistic.",
    ),
    "always 54": (POSITION.replace("len(table)", "54"), ""),
    "floor": (POSITION.replace(") / n", ") // n"), ""),
    "never below 0.001": (POSITION.replace("return ", "return max(0.001, ") + ")", ""),
}

RIGHT["meaning_of_p()"] = [
    'return "(B)"',
]
WRONG["meaning_of_p()"] = {
    "a": ('return "a"', "A p-value assumes that the shuffle is fair, so it"),
    "a number": ("return 2", "", "one of these letters, in quotes"),
    "no quotes": ("return b", 'Put the letter in quotes: return "b"'),
    "a capital with no quotes": ("return B", 'Put the letter in quotes: return "B"'),
}

RIGHT["meaning_of_a_pass()"] = [
    'return "D"',
]
WRONG["meaning_of_a_pass()"] = {
    "b": ('return "b"', "A Type I error is calling a fair shuffle biased."),
    "c": ('return "c"', "Alpha is how often a fair shuffle fails. It does"),
}
