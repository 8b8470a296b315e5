"""Exercises for lesson 06, dealing in motion."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import dist
from random import Random
from unittest.mock import ANY

from cardlab.deck import Deck
from cardlab.doudizhu import deal
from cardlab.exercises.checker import Attempt, Function, Mistakes, Wrong, exercise, show
from cardlab.pictures import Picture, deal_movie
from cardlab.pictures.deal import PILE

# On a slant, straight below the pile, level with it, and above it.
SEATS = (160, 200), (400, 80), (700, 360), (520, 440)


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
    mistakes: Mistakes = {
        "k comes first, and then b.": lambda p, a: line_through(p, a)[::-1],
        "The slope is right, but b is not.": lambda p, a: (line_through(p, a)[0], ANY),
        "k is the change in y over that in x.": lambda p, a: (1 / line_through(p, a)[0], ANY),
        "Divide with /, since // rounds.": lambda p, a: (line_through(p, a)[0] // 1, ANY),
    }
    inputs = ((1, 5), (3, 9)), ((4, 1), (2, 2)), (PILE, SEATS[0]), ((1, 3), (5, 3))
    attempt.agrees(inputs, mistakes)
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
    for seat in SEATS:
        for t, goal in (0, PILE), (1, seat):
            if not dist(point := attempt(PILE, seat, t, wanted="a list"), goal) <= 0.5:
                raise Wrong(f"{attempt.last} gave {show(point)}, not {goal}.")
        trail = [attempt(PILE, seat, t / 100, wanted="a list") for t in range(101)]
        if not all(dist(a, b) <= dist(PILE, seat) / 4 for a, b in pairwise(trail)):
            raise Wrong(f"On the way to {seat} your card jumps. Let it move a little at a time.")
    deck = Deck(jokers=True, seed=0)
    deck.shuffle()
    film = deal_movie(deal(deck), {"C": SEATS[2]}, route=attempt)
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
    mistakes: Mistakes = {
        "A card waits on the pile at t = 0, and stays at t = 1.": lambda f, s, n: (f - s) / n,
        "Before its turn a card waits on the pile.": lambda f, s, n: min(1, (f - s) / n),
        "Past t = 1 the card flies on beyond its seat.": lambda f, s, n: max(0, (f - s) / n),
        "t is rounded down, so the card jumps.": lambda f, s, n: progress(f, s, n) // 1,
    }
    attempt.agrees([(frame, 10, 4) for frame in (12, 10, 14, 0, 30)] + [(1, 0, 5)], mistakes)
    return "Each card waits, flies, and stays."


def by_way_of(
    start: Sequence[float], middle: Sequence[float], end: Sequence[float], t: float
) -> tuple[float, float]:
    """Where a card is at time t. It is at start at 0, at middle at 0.5, and at end at 1."""
    if t <= 0.5:
        a, b = start, middle
        fraction = 2 * t
    else:
        a, b = middle, end
        fraction = 2 * (t - 0.5)
    x = a[0] + fraction * (b[0] - a[0])
    y = a[1] + fraction * (b[1] - a[1])
    return x, y


@exercise(
    by_way_of,
    "There are two straight lines. Use an if to find which one the card is on at time t.",
    "While t runs from 0 to 0.5, the fraction of the first line must run from 0 to 1.",
    "On the first line the fraction is 2 * t. On the second it is 2 * (t - 0.5).",
)
def _(attempt: Attempt) -> str:
    def moving(first: Function, second: Function) -> Function:
        return lambda start, middle, end, t: (
            my_route(start, middle, first(t)) if t <= 0.5 else my_route(middle, end, second(t))
        )

    mistakes: Mistakes = {
        "It goes straight to the end, and misses the middle point.": (
            lambda start, middle, end, t: my_route(start, end, t)
        ),
        "Each line takes only half of the time, so the card must move twice as fast.": moving(
            lambda t: t, lambda t: t - 0.5
        ),
        "On the second line, the fraction must start again from 0.": moving(
            lambda t: 2 * t, lambda t: 2 * t
        ),
        "On the second line, the fraction must run from 0 to 1.": moving(
            lambda t: 2 * t, lambda t: t - 0.5
        ),
    }
    inputs = [((0, 0), (8, 4), (8, 20), t) for t in (0.25, 0.75, 0, 0.5, 1)]
    rng = Random(0)
    for _ in range(12):
        start, middle, end = ((rng.randint(-200, 800), rng.randint(-200, 450)) for _ in range(3))
        times = 0, 0.01, 0.49, 0.5, 0.51, 0.99, 1, *(rng.randrange(100) / 100 for _ in range(8))
        inputs += [(start, middle, end, t) for t in times]
    inputs += [((3, 4), (3, 4), (9, 4), t) for t in (0.25, 0.75)]
    attempt.agrees(inputs, mistakes)
    return "The card passes through the middle point at exactly half time."


def frames_needed(cards: int, gap: int, flight: int) -> int:
    """How many frames there are, from frame 0 up to and including the last card's arrival."""
    last_start = (cards - 1) * gap
    last_arrival = last_start + flight
    return last_arrival + 1


@exercise(
    frames_needed,
    "Cards count from 0. At which frame does the last card leave, and at which does it arrive?",
    "Frames count from 0 too. Frames 0 to 42 are 43 frames.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "That is the number of the last frame. Frame 0 counts too.": (
            lambda cards, gap, flight: (cards - 1) * gap + flight
        ),
        "The last card is card number cards - 1.": lambda n, gap, flight: n * gap + flight + 1,
        "The last card is card number cards - 1, and frame 0 counts too.": (
            lambda cards, gap, flight: cards * gap + flight
        ),
    }
    inputs = [(9, 4, 10), *product(range(1, 5), range(5), range(1, 5)), (54, 5, 12), (51, 20, 7)]
    attempt.agrees(inputs, mistakes)
    return "The last frame shows the last card in its place."
