"""Exercises that check the reader's own functions. Each module holds one lesson's."""

from cardlab.exercises import (  # noqa: F401 (importing a module registers its exercises)
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson08,
    primer1,
    primer2,
    primer3,
)
from cardlab.exercises.checker import exercise
from cardlab.exercises.feedback import check, hide_solutions
from cardlab.exercises.lesson07 import SUSPECTS
from cardlab.exercises.lesson09 import dealer, dealer_for
from cardlab.exercises.lesson10 import DEALERS

__all__ = ["DEALERS", "SUSPECTS", "check", "dealer", "dealer_for", "exercise", "hide_solutions"]
