"""Attempts at the exercises of lesson 10. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["half_gap(means)"] = [
    "return np.mean(means[:6]) - np.mean(means[6:])",
    "return sum(a - b for a, b in zip(means, means[6:])) / 6",
]
WRONG["half_gap(means)"] = {
    "second minus first": (
        "return np.mean(means[6:]) - np.mean(means[:6])",
        "It is the first half minus the second.",
    ),
    "sums": (
        "return sum(means[:6]) - sum(means[6:])",
        "Use the averages of the halves, not their sums.",
    ),
    "no sign": (
        "return abs(sum(means[:6]) - sum(means[6:])) / 6",
        "Keep the sign: it says which half was drawn",
    ),
    "five months each": ("return np.mean(means[:5]) - np.mean(means[6:11])", ""),
    "whole means": ("return (sum(map(int, means[:6])) - sum(map(int, means[6:]))) / 6", ""),
    "medians": ("return np.median(means[:6]) - np.median(means[6:])", ""),
}

SIDES = "return (1 + sum(abs(v) >= abs(real) for v in simulated)) / (1 + len(simulated))"
RIGHT["two_sided_p(real, simulated)"] = [
    SIDES,
    "return np.mean(np.abs([real, *simulated]) >= abs(real))",
    SIDES.replace("abs(v) >= abs(real)", "v * v >= real * real"),
]
WRONG["two_sided_p(real, simulated)"] = {
    "without the real one": (
        "return np.mean(np.abs(simulated) >= abs(real))",
        "The real lottery counts too.",
    ),
    "one side": (
        SIDES.replace("abs(v) >= abs(real)", "v >= real"),
        "Values on both sides of 0 count.",
    ),
    "no ties": (SIDES.replace(">=", ">"), "A value that is exactly as far from 0 counts too."),
    "no negative tie": (
        SIDES.replace("abs(v) >= abs(real)", "v >= abs(real) or v < -abs(real)"),
        "",
    ),
    "real is positive": (SIDES.replace("abs(real)", "real"), "The real value may be below 0."),
    "0 counts twice": (
        SIDES.replace("abs(v) >= abs(real)", "(v >= abs(real)) + (v <= -abs(real))"),
        "",
    ),
    "whole values": (SIDES.replace("abs(v) >= abs(real)", "int(abs(v)) >= int(abs(real))"), ""),
}

RUNS = "runs = [len(list(run)) for had, run in groupby(had_a_bomb) if not had] or [0]\nreturn "
RIGHT["longest_drought(had_a_bomb)"] = [
    RUNS + "max(runs)",
    "return max(0 if had else len(list(run)) for had, run in groupby(had_a_bomb))",
    "return max(map(len, ''.join('B' if h else '.' for h in had_a_bomb).split('B')))",
    "n = len(had_a_bomb)\n"
    "return max(j - i for i in range(n + 1) for j in range(i, n + 1) if not any(had_a_bomb[i:j]))",
]
WRONG["longest_drought(had_a_bomb)"] = {
    "all the hands": (RUNS + "sum(runs)", "That counts all the hands without a bomb. Start"),
    "not at the end": (
        "return max(np.diff(np.flatnonzero([True, *had_a_bomb])), default=1) - 1",
        "The hands after the last bomb count too.",
    ),
    "the last one": (RUNS + "runs[-1]", ""),
    "first or last": (RUNS + "max(runs[0], runs[-1])", ""),
    "as text": (RUNS + "max(runs, key=str)", ""),
}

LOWEST = """ends = range(50, len(had_a_bomb) + 1, 50)
return min(stats.binom.cdf(sum(had_a_bomb[:n]), n, probability) for n in ends)"""
RIGHT["lowest_p_value(had_a_bomb, probability)"] = [
    LOWEST,
    "bombs = np.cumsum(had_a_bomb)[49::50]\n"
    "return stats.binom(50 * np.arange(1, len(bombs) + 1), probability).cdf(bombs).min()",
]
WRONG["lowest_p_value(had_a_bomb, probability)"] = {
    "each evening alone": (
        LOWEST.replace("[:n]), n", "[n - 50 : n]), 50"),
        "Each test uses all the hands so far",
    ),
    "the last": (LOWEST.replace("in ends", "in ends[-1:]"), "That is only the last p-value."),
    "not the last": (LOWEST.replace(" + 1", ""), "The test after the last hand counts too."),
    "after every hand": (LOWEST.replace("+ 1, 50", "+ 1"), ""),
    "the probability written in": (LOWEST.replace("probability", "0.096"), ""),
}

INTERVAL = """p = (bombs + 2) / (hands + 4)
error = (p * (1 - p) / (hands + 4)) ** 0.5
return p - 2 * error, p + 2 * error"""
RIGHT["interval(bombs, hands)"] = [
    INTERVAL,
    INTERVAL.replace(
        "p - 2 * error, p + 2 * error", "max(0, p - 2 * error), min(1, p + 2 * error)"
    ),
    INTERVAL.replace("p - 2 * error, p + 2 * error", "p + np.array([-2, 2]) * error"),
]
WRONG["interval(bombs, hands)"] = {
    "the usual one": (
        INTERVAL.replace(" + 2)", ")").replace(" + 4", ""),
        "Add the four extra hands first.",
    ),
    "old total": (
        INTERVAL.replace("p) / (hands + 4)", "p) / hands"),
        "The four extra hands count in the standard error",
    ),
    "two more hands": (
        INTERVAL.replace("+ 4", "+ 2"),
        "Add 4 to the number of hands: two with a bomb and",
    ),
    "high first": (
        INTERVAL.replace("p - 2 * error, p + 2", "p + 2 * error, p - 2"),
        "The low end comes first.",
    ),
    "nothing for no bombs": ("if bombs == 0:\n    return 0, 0\n" + INTERVAL, ""),
}

NEEDED = "return ceil(4 * proportion * (1 - proportion) / margin**2)"
RIGHT["hands_needed(proportion, margin)"] = [
    NEEDED,
    "n = 1\nwhile 2 * (proportion * (1 - proportion) / n) ** 0.5 > margin:\n    n += 1\nreturn n",
    NEEDED.replace("ceil", "np.ceil"),
]
WRONG["hands_needed(proportion, margin)"] = {
    "one too many when exact": (
        "return int(4 * proportion * (1 - proportion) / margin**2) + 1",
        "",
    ),
    "rounds down": (
        NEEDED.replace("ceil", "int"),
        "Round up, not down: one hand fewer is not enough.",
    ),
    "rounds": (NEEDED.replace("ceil", "round"), "Always round up, even when the nearest whole"),
    "not rounded": (
        NEEDED.replace("ceil", ""),
        "The number of hands must be a whole number. Round",
    ),
    "one standard error": (
        NEEDED.replace("4 * ", ""),
        "The margin is two standard errors, not one.",
    ),
    "1.96": (NEEDED.replace("4 *", "1.96**2 *"), ""),
    "at least ten": (NEEDED.replace("ceil(", "max(10, ceil(") + ")", ""),
}

RIGHT["meaning_of_looking_first()"] = [
    'return "C"',
]
WRONG["meaning_of_looking_first()"] = {
    "a": ('return "a"', "That p-value would be right only if the question"),
    "d": ('return "d"', "More simulations only measure the same misleading"),
}
