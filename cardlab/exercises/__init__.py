"""Exercises that check the reader's own functions. Each lesson has a module of them."""

from cardlab.exercises.dealers import DEALERS, SUSPECTS, dealer, dealer_for
from cardlab.exercises.feedback import check, hide_solutions
from cardlab.exercises.registry import exercise

__all__ = ["DEALERS", "SUSPECTS", "check", "dealer", "dealer_for", "exercise", "hide_solutions"]
