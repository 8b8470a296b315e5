"""Exercises that check the reader's own functions. Each module holds one lesson's."""

from cardlab.exercises import (  # noqa: F401 (importing a module registers its exercises)
    encoding,
    measuring,
    moving,
    parsing,
    shuffling,
    solving,
    writing,
)
from cardlab.exercises.capstone import dealer
from cardlab.exercises.detecting import SUSPECTS
from cardlab.exercises.feedback import check

__all__ = ["SUSPECTS", "check", "dealer"]
