"""The 24 game: make 24 from four cards with + − × ÷, using each card once.

Read `expressions` and `solver` first. An answer that a player types goes through `parser` and
`working` to `answers`. `game` keeps the score, gives hints and plays the opponent.
"""

from cardlab.twentyfour.answers import Verdict, judge
from cardlab.twentyfour.counting import count_trees
from cardlab.twentyfour.distinct import same_solution, solutions
from cardlab.twentyfour.expressions import PRECEDENCE, Expression, as_text, evaluate, needs_brackets
from cardlab.twentyfour.game import Game, Match, hints
from cardlab.twentyfour.hardness import LEVELS, TREE_WEIGHTS, difficulty, tree_features
from cardlab.twentyfour.parser import parse
from cardlab.twentyfour.solver import all_trees, solve

__all__ = [
    "LEVELS",
    "PRECEDENCE",
    "TREE_WEIGHTS",
    "Expression",
    "Game",
    "Match",
    "Verdict",
    "all_trees",
    "as_text",
    "count_trees",
    "difficulty",
    "evaluate",
    "hints",
    "judge",
    "needs_brackets",
    "parse",
    "same_solution",
    "solutions",
    "solve",
    "tree_features",
]
