"""Exercises for lesson 06, dealing in motion."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, isclose
from numbers import Real

import numpy as np

from cardlab.deck import Deck
from cardlab.doudizhu import deal
from cardlab.exercises.checker import Attempt, Wrong, exercise
from cardlab.pictures import Picture, deal_movie
from cardlab.pictures.deal import PILE

PAIR = (tuple, list, np.ndarray)
SEATS = {
    "a seat on a slant": (160, 200),
    "a seat straight below the pile": (400, 80),
    "a seat level with the pile": (700, 360),
    "a seat above the pile": (520, 440),
}


def line_through(p: Sequence[float], a: Sequence[float]) -> tuple[float, float]:
    """k and b of the line y = kx + b through two points."""
    k = (a[1] - p[1]) / (a[0] - p[0])
    return k, p[1] - k * p[0]


@exercise(
    line_through,
    "The slope k is the change in y divided by the change in x.",
    "The line passes through p, so b = y - k * x at p.",
)
def _(attempt: Attempt) -> str:
    for p, a in ((1, 5), (3, 9)), ((4, 1), (2, 2)), (PILE, (160, 200)), ((1, 3), (5, 3)):
        got, (k, b) = attempt(p, a, returns=PAIR, wanted="a pair (k, b)"), line_through(p, a)
        if len(got) != 2 or not np.allclose(got, (k, b)):
            cause = "The slope is the change in y over the change in x, both in the same direction."
            if isclose(got[0], k):
                cause = "The slope is right. b is the height at x = 0, which is y - k * x."
            raise attempt.differs(tuple(got), (k, b), cause)
    return "Two points fix the line."


def my_route(start: Sequence[float], end: Sequence[float], t: float) -> tuple[float, float]:
    """Where a card is at time t: at the start when t is 0, and at the end when t is 1."""
    x = start[0] + t * (end[0] - start[0])
    y = start[1] + t * (end[1] - start[1])
    return x, y


@exercise(
    my_route,
    "Treat x and y alike. Each goes the share t of its own way.",
    "x is the start's x, plus t times the change in x. Nothing is divided.",
)
def _(attempt: Attempt) -> tuple[str, Picture]:
    for seat, end in SEATS.items():
        try:
            trail = [
                attempt(PILE, end, t / 100, returns=PAIR, wanted="a point (x, y)")
                for t in range(101)
            ]
        except Wrong as fault:
            if isinstance(fault.__cause__, ZeroDivisionError):
                raise Wrong(
                    f"Your card never reaches {seat}: {fault}\nDo without the slope."
                ) from None
            raise
        if not dist(trail[0], PILE) <= 0.5:
            raise Wrong(f"At t = 0 your card is at {tuple(trail[0])}, not at the start, {PILE}.")
        if not dist(trail[-1], end) <= 0.5:
            raise Wrong(
                f"Your card never reaches {seat}: at t = 1 it is at {tuple(trail[-1])}, not {end}. "
                "Add a share of end - start to the start."
            )
        if not all(dist(a, b) <= dist(PILE, end) / 4 for a, b in pairwise(trail)):
            raise Wrong(f"On the way to {seat} your card jumps. Let it move a little at a time.")
    deck = Deck(jokers=True, seed=0)
    deck.shuffle()
    film = deal_movie(deal(deck), {"C": SEATS["a seat level with the pile"]}, route=attempt)
    return "Your function is moving these cards. Try a curve: only the two ends are fixed.", film


def progress(frame: int, start: int, flight: int) -> float:
    """A card's t at this frame, if it sets off at frame `start` and flies for `flight` frames."""
    return min(1, max(0, (frame - start) / flight))


@exercise(
    progress,
    "Try the buggy version for frame 0 and for frame 30, with start 10 and flight 5.",
    "max(0, t) is never below 0, and min(1, t) is never above 1.",
)
def _(attempt: Attempt) -> str:
    for frame, start, flight in (
        (12, 10, 4),
        (10, 10, 4),
        (14, 10, 4),
        (0, 10, 4),
        (30, 10, 4),
        (1, 0, 5),
    ):
        got, right = (
            attempt(frame, start, flight, returns=Real, wanted="a number"),
            progress(frame, start, flight),
        )
        if not isclose(got, right):
            cause = "t is the frames since the start, as a share of the flight."
            if got < 0:
                cause = "Before its turn a card waits on the pile."
            elif got > 1 and right == 1:
                cause = "Past t = 1 the card flies on beyond its seat."
            raise attempt.differs(got, right, cause)
    return "Each card waits, flies, and stays."
