"""Exercises for lesson 06, dealing in motion."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import dist
from random import Random
from typing import Any
from unittest.mock import ANY

import matplotlib.pyplot as plt
from matplotlib.animation import AbstractMovieWriter, Animation, FuncAnimation
from matplotlib.figure import Figure

from cardlab.deck import Deck
from cardlab.doudizhu import deal
from cardlab.exercises.attempt import NO_RETURN, Attempt, Function, Mistakes, Wrong, first_true
from cardlab.exercises.registry import exercise
from cardlab.exercises.values import show
from cardlab.pictures import Picture, card_pixels, deal_movie
from cardlab.pictures.deal import PILE, Point

# On a slant, straight below the pile, level with it, and above it.
SEATS = (160, 200), (400, 80), (700, 360), (520, 440)


def _point(rng: Random) -> tuple[int, int]:
    return rng.randint(-200, 800), rng.randint(-200, 450)


def line_through(p: Sequence[float], a: Sequence[float]) -> tuple[float, float]:
    """k and b of the line y = kx + b through two points."""
    k = (a[1] - p[1]) / (a[0] - p[0])
    b = p[1] - k * p[0]
    return k, b


@exercise(
    line_through,
    "The slope k is the change in y divided by the change in x.",
    "The line passes through p, so b = y - k * x at p.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "k comes first, and then b.": lambda p, a: line_through(p, a)[::-1],
        "The slope is right, but b is not.": lambda p, a: (line_through(p, a)[0], ANY),
        "k is the change in y divided by the change in x.": lambda p, a: (
            1 / line_through(p, a)[0],
            ANY,
        ),
        "Divide with /, because // rounds down.": lambda p, a: (line_through(p, a)[0] // 1, ANY),
    }
    pairs: list[Any] = [((1, 5), (3, 9)), ((4, 1), (2, 2)), (PILE, SEATS[0]), ((1, 3), (5, 3))]
    pairs += product(product((0, 2, -1), repeat=2), repeat=2)
    rng = Random(0)
    pairs += [(_point(rng), _point(rng)) for _ in range(40)]
    attempt.agrees([(p, a) for p, a in pairs if p[0] != a[0]], mistakes)
    return "Two points are enough to find the line."


def my_route(start: Sequence[float], end: Sequence[float], t: float) -> tuple[float, float]:
    """Where a card is at time t: at the start when t is 0, and at the end when t is 1."""
    x = start[0] + t * (end[0] - start[0])
    y = start[1] + t * (end[1] - start[1])
    return x, y


@exercise(
    my_route,
    "Treat x and y in the same way. At time t, each has made the fraction t of its change.",
    "x is the start's x, plus t times the change in x. Nothing is divided.",
)
def _(attempt: Attempt) -> tuple[str, Picture]:
    journeys: list[Any] = [(PILE, seat) for seat in SEATS]
    journeys += [((0, 0), (300, 400)), (SEATS[0], PILE), (SEATS[1], SEATS[2])]
    rng = Random(0)
    journeys += [(_point(rng), _point(rng)) for _ in range(12)]
    for start, end in journeys:
        for t, goal in (0, start), (1, end):
            _must_be_at(goal, attempt, start, end, t)
        trail = [attempt(start, end, t / 100, wanted="a list") for t in range(101)]
        longest_step = max(dist(start, end), 200) / 4
        if not all(dist(a, b) <= longest_step for a, b in pairwise(trail)):
            raise Wrong(f"From {start} to {end} your card jumps. Let it move a little at a time.")
    deck = Deck(jokers=True, seed=0)
    deck.shuffle()
    film = deal_movie(deal(deck), {"C": SEATS[2]}, route=attempt)
    return "Your route reaches every seat. Try a curve: only the two ends are fixed.", film


def _must_be_at(goal: Point, attempt: Attempt, start: Point, end: Point, t: float) -> None:
    """Fail unless the route is at its goal at time t."""
    try:
        point = attempt(start, end, t, wanted="a list")
    except Wrong as fault:
        if isinstance(fault.__cause__, TypeError) and "'tuple'" in str(fault.__cause__):
            fault.cause = "Tuples cannot do arithmetic. Calculate x and y separately."
        raise
    if len(point) != 2 or not dist(point, goal) <= 0.5:
        only_the_change = t == 0 and list(point) == [0, 0]
        cause = "Add the change to the start's own x and y." if only_the_change else ""
        raise Wrong(f"{attempt.last} gave {show(point)}, not {goal}.", cause)


def progress(frame: int, start: int, flight: int) -> float:
    """A card's t at this frame, if it leaves at frame `start` and flies for `flight` frames."""
    t = (frame - start) / flight
    if t < 0:
        return 0
    if t > 1:
        return 1
    return t


@exercise(
    progress,
    "Try the broken version for frame 0 and for frame 30, with start 10 and flight 5.",
    "t must stay between 0 and 1. Return 0 if it is below 0, and 1 if it is above 1.",
)
def _(attempt: Attempt) -> str:
    mistakes: Mistakes = {
        "t must never be below 0 or above 1.": lambda f, s, n: (f - s) / n,
        "Before the card leaves, t must be 0.": lambda f, s, n: min(1, (f - s) / n),
        "After the card arrives, t must stay at 1.": lambda f, s, n: max(0, (f - s) / n),
        "t is rounded down, so the card jumps.": lambda f, s, n: progress(f, s, n) // 1,
    }
    inputs = [(frame, 10, 4) for frame in (12, 10, 14, 0, 30, 13, 11)] + [(1, 0, 5)]
    inputs += product(range(10), range(4), range(1, 6))
    for start, flight in (7, 12), (250, 30), (40, 101):
        inputs += [(frame, start, flight) for frame in range(start - 2, start + flight + 3)]
    attempt.agrees(inputs, mistakes)
    return "Each card waits for its turn, moves, and then stays at its seat."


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
        "On each line, the fraction must run from 0 to 1, so it cannot be t itself.": moving(
            lambda t: t, lambda t: t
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
        start, middle, end = _point(rng), _point(rng), _point(rng)
        times = 0, 0.01, 0.49, 0.5, 0.51, 0.99, 1, *(rng.randrange(100) / 100 for _ in range(8))
        inputs += [(start, middle, end, t) for t in times]
    # At exactly 0.5, the same mistake gives different results with < and with <=.
    attempt.agrees([case for case in inputs if case[3] != 0.5], mistakes)
    left_out: Mistakes = {"When t is exactly 0.5, no return is reached.": lambda *case: None}
    attempt.agrees([case for case in inputs if case[3] == 0.5], left_out)
    return "The card passes through the middle point when t is exactly 0.5."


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


def there_and_back(start: Sequence[float], end: Sequence[float]) -> Any:
    """An animation of a card that goes from start to end, and back."""
    figure, ax = plt.subplots()
    ax.set(xlim=(0, 800), ylim=(0, 450))
    card = ax.imshow(card_pixels())

    def move_card(frame: int) -> Any:
        t = min(frame, 20 - frame) / 10
        x = start[0] + t * (end[0] - start[0])
        y = start[1] + t * (end[1] - start[1])
        card.set_extent((x - 30, x + 30, y - 40, y + 40))

    plt.close(figure)
    return FuncAnimation(figure, move_card, frames=21)


@exercise(
    there_and_back,
    "Copy the cell that made one_card into your function, and return the FuncAnimation.",
    "Only t is different. It must be 0 in frame 0, 1 in frame 10, and 0 again in frame 20.",
    "Up to frame 10, t is frame / 10. After that, it is (20 - frame) / 10.",
)
def _(attempt: Attempt) -> str:
    for start, end in (PILE, SEATS[0]), ((100, 100), (700, 300)), (SEATS[1], PILE):
        trail = _trail(attempt, start, end)
        for frame, place in enumerate(trail):
            right = my_route(start, end, min(frame, 20 - frame) / 10)
            if dist(place, right) > 1:
                raise Wrong(
                    f"From {start} to {end}, the card's centre in frame {frame} is at "
                    f"({place[0]:.0f}, {place[1]:.0f}), not ({right[0]:.0f}, {right[1]:.0f}).",
                    _why_off_course(trail, start, end),
                )
    return "Your card reaches the end in frame 10, and is back at the start in frame 20."


def _trail(attempt: Attempt, start: Point, end: Point) -> list[Point]:
    """Play the reader's animation, and give the centre of its card in each frame."""
    animation = attempt(start, end)
    call = attempt.last
    if not isinstance(animation, Animation):
        cause = NO_RETURN if animation is None else "Return the FuncAnimation itself."
        raise Wrong(f"{call} gave {show(animation)}, not an animation.", cause)
    watcher = _Watcher()
    try:
        attempt.run(lambda *_: animation.save("unused", writer=watcher), start, end)
    finally:
        plt.close("all")

    if len(watcher.centres) != 21:
        seen = f"{call} has {len(watcher.centres)} frames, not 21."
        raise Wrong(seen, "Frames 0 to 20 are 21 frames.")
    for frame, centres in enumerate(watcher.centres):
        if len(centres) != 1:
            raise Wrong(
                f"Frame {frame} of {call} shows {len(centres)} cards, not 1.",
                "Call imshow once, on a new figure, and move that image with set_extent.",
            )
    if len(watcher.views) > 1:
        raise Wrong(
            f"In {call}, the axes move with the card, so it seems to stand still.",
            "Fix their range before you draw: ax.set(xlim=(0, 800), ylim=(0, 450)).",
        )
    return [centres[0] for centres in watcher.centres]


def _why_off_course(trail: list[Point], start: Point, end: Point) -> str:
    causes = {
        "The card never moves. Give it new edges in each frame.": len(set(trail)) == 1,
        "The card must begin at start.": dist(trail[0], start) > 1,
        "The card must reach the end in frame 10, so t must be 1 there.": dist(trail[10], end) > 1,
        "After frame 10, t must fall from 1 back to 0.": dist(trail[20], start) > 1,
    }
    return first_true(causes) or "The card must move in a straight line, at a steady speed."


class _Watcher(AbstractMovieWriter):
    """A movie writer that writes nothing, and notes where the images are in each frame.

    It needs no pixels, so it stops the figure from drawing itself, which is slow.
    """

    def setup(self, fig: Figure, outfile: Any, dpi: float | None = None) -> None:
        self.fig = fig
        fig.canvas.draw_idle = lambda: None  # type: ignore[method-assign, misc]
        self.centres: list[list[Point]] = []
        self.views: set[tuple[Any, ...]] = set()  # the axes' ranges

    def grab_frame(self, **_: Any) -> None:
        if len(self.centres) == 100:  # it may have no end
            raise Wrong("The animation has more than 100 frames.", "Give it frames=21.")
        centres = []
        for ax in self.fig.axes:
            for image in ax.images:
                if image.get_visible():
                    on_screen = image.get_window_extent().get_points().mean(axis=0)
                    x, y = ax.transData.inverted().transform(on_screen)
                    centres.append((x, y))
        self.centres.append(centres)
        self.views.add(tuple(ax.axis() for ax in self.fig.axes))

    def finish(self) -> None:
        """There is no file to close."""
