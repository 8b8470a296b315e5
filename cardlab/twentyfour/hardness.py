"""How long will a person take over a hand?

Every tree that makes the target is one more way to find the answer, and an awkward tree is less
likely to be found. So give each tree a cost, add up exp(-cost), and call that the hand's ease:

    seconds = FLOOR + exp(the hand's own cost) / ease ** POWER

The weights are fitted, by tools/fit_difficulty.py, for four cards and the target 24 only. The
solving times behind them were collected by 4nums.com from its players, and republished in
princeton-nlp/tree-of-thought-llm (MIT licence, © 2023 Shunyu Yao).
"""

import math

from cardlab.twentyfour.expressions import Tree, steps_of
from cardlab.twentyfour.solver import Hand, Numbers, all_trees, numbers_of

TREE_WEIGHTS = {"fraction": 4.506, "divisions": 1.063, "size": 0.538, "ones_made": -1.372}
HAND_WEIGHTS = {"base": -0.914, "different_cards": 0.596, "aces": -0.595}
FLOOR = 5.001
POWER = 0.581
LEVELS = {"easy": 7.0, "medium": 11.0, "hard": math.inf}  # each level ends at so many seconds


class Difficulty(float):
    """A number of seconds that also knows its `level`, and `why`."""

    why: str

    @property
    def level(self) -> str | None:
        """Easy, medium or hard; None for a hand with no solution."""
        for level, limit in LEVELS.items():
            if self < limit:
                return level
        return None


def difficulty(hand: Hand, target: int = 24) -> Difficulty:
    """The seconds that a player is expected to need; math.inf if there is no solution.

    >>> seconds = difficulty([3, 3, 8, 8])
    >>> seconds.level, seconds.why
    ('hard', 'There is only one route to 24, and it goes through a fraction.')
    """
    numbers = numbers_of(hand)
    routes = [tree_features(tree) for tree in all_trees(numbers, target)]
    if routes:
        ease = sum(math.exp(-cost(route, TREE_WEIGHTS)) for route in routes)
        own_cost = cost(hand_features(numbers), HAND_WEIGHTS)
        seconds = Difficulty(FLOOR + math.exp(own_cost) / ease**POWER)
    else:
        seconds = Difficulty(math.inf)
    seconds.why = _explain(numbers, target, routes)
    return seconds


def tree_features(tree: Tree) -> dict[str, float]:
    """What makes one route to the answer easy or hard to see."""
    steps = list(steps_of(tree))
    # Multiplying or dividing by 1 takes no thought.
    real_steps = [step for step in steps if step.op in ("+", "-") or step.right != 1]
    return {
        "fraction": any(step.value.denominator != 1 for step in steps),
        "divisions": sum(step.op == "/" and step.value != 1 for step in real_steps),
        "size": sum(math.log(1 + step.value) for step in steps[:-1]),
        "ones_made": sum(step.value == 1 for step in real_steps),
    }


def hand_features(numbers: Numbers) -> dict[str, float]:
    """What makes a hand slow to search: different cards give more to try, and aces less."""
    return {"base": 1, "different_cards": len(set(numbers)), "aces": numbers.count(1)}


def cost(features: dict[str, float], weights: dict[str, float]) -> float:
    """Each feature times its weight, added up."""
    return sum(weights[name] * amount for name, amount in features.items())


def _explain(numbers: Numbers, target: int, routes: list[dict[str, float]]) -> str:
    if not routes:
        return f"There is no route to {target}."
    best = min(routes, key=lambda route: cost(route, TREE_WEIGHTS))
    if best["fraction"]:
        kind = "goes through a fraction"
    elif best["ones_made"]:
        kind = "gets rid of cards by making a 1"
    elif best["size"] > (len(numbers) - 2) * math.log(1 + target):
        kind = "goes through large numbers"
        if best["divisions"]:
            kind += " and needs a division"
    else:
        kind = "needs a division" if best["divisions"] else "keeps to small whole numbers"
    if len(routes) == 1:
        why = f"There is only one route to {target}, and it {kind}."
    else:
        why = f"There are {len(routes):,} routes to {target}, and the easiest {kind}."
    if 1 in numbers:
        return f"{why} An ace leaves less to try."
    if len(numbers) > 2 and len(set(numbers)) == len(numbers):
        return f"{why} No two cards are alike, so there is a lot to try."
    return why
