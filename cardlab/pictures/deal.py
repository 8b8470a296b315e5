"""The Dou Dizhu deal in motion.

A `Timeline` says where every card is at every moment. It is drawn in two ways: by matplotlib, as
the lesson does it, and many times faster by Pillow.
"""

import math
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from cardlab.arguments import kind_of
from cardlab.cards import Card
from cardlab.doudizhu import HAND_SIZE, SEATS, Deal, seat_of
from cardlab.files import write_whole
from cardlab.pictures.cards import BACK, GOLD, HEIGHT, WIDTH, on_felt, sheet, sprite
from cardlab.pictures.picture import (
    FELT,
    REST,
    Picture,
    in_palette,
    new_figure,
    palette_of,
    photograph,
    picture,
)

Point = tuple[float, float]
Route = Callable[[Point, Point, float], Point]
Seats = Mapping[str, Point] | None

CHALK = "#d9efe3"
TABLE = (800, 450)  # pixels, with (0, 0) at the bottom left
PILE: Point = (400, 360)
SEAT_PLACES: dict[str, Point] = {"A": (160, 200), "B": (400, 80), "C": (640, 200)}
SCALE = 0.8  # a card's size on the table, against its size on the sprite sheet
FAN = 14  # pixels of each card that show in a hand
GAP = 2  # frames from one card's start to the next's
FLIGHT = 8  # frames from the pile to a seat
SLIDE = 3  # frames from the seat into the hand
INTERVAL = 50  # milliseconds from one frame to the next
DEALT = 3 * HAND_SIZE
FRAMES = (DEALT - 1) * GAP + FLIGHT + SLIDE + 2


class Placed(NamedTuple):
    """A picture from the sprite sheet, and where its centre is."""

    sprite: int
    x: float
    y: float


def glide(start: Point, end: Point, t: float) -> Point:
    """The point on the line from start to end at time t, from 0 to 1, slow at both ends.

    >>> glide((0, 0), (100, 40), 0.5)
    (50.0, 20.0)
    """
    eased = t * t * (3 - 2 * t)
    return start[0] + eased * (end[0] - start[0]), start[1] + eased * (end[1] - start[1])


@dataclass(frozen=True)
class Timeline:
    """A deal, the places of the seats, and the route that each card flies."""

    deal: Deal
    seats: Mapping[str, Point] = field(default_factory=SEAT_PLACES.copy)
    route: Route = glide

    def __post_init__(self) -> None:
        kind_of(self.deal, Deal, "The deal", "the result of doudizhu.deal")
        kind_of(self.route, Callable, "The route", "a function of (start, end, t)")

    def at(self, frame: int) -> list[Placed]:
        """What is on the table in this frame, from the bottom layer up."""
        ages = [frame - 1 - i * GAP for i in range(DEALT)]  # frames since each card set off
        settled = sum(age >= FLIGHT + SLIDE for age in ages)
        scene = self.after(settled)
        for i in range(settled, DEALT):
            seat, in_hand = self._destination(i)
            if ages[i] > FLIGHT:
                x, y = glide(seat, (in_hand.x, in_hand.y), (ages[i] - FLIGHT) / SLIDE)
                scene.append(Placed(in_hand.sprite, x, y))
            elif ages[i] > 0:
                x, y = point(self.route(PILE, seat, ages[i] / FLIGHT), "A card's position")
                scene.append(Placed(BACK, x, y))
        return scene

    def after(self, dealt: int) -> list[Placed]:
        """The table at rest, once so many cards have arrived. At the end, the hands are sorted."""
        if dealt < DEALT:
            x, y = PILE
            pile = [Placed(BACK, x - 2 * i, y + 2 * i) for i in range(1 + (54 - dealt) // 14)]
            return pile + [self._destination(i)[1] for i in range(dealt)]
        scene = _fan(self.deal.landlord_cards, PILE, WIDTH * SCALE + 6)
        for name, hand in zip(SEATS, self.deal.hands, strict=True):
            scene += _fan(hand, self.seats[name], FAN)
        return scene

    def _destination(self, i: int) -> tuple[Point, Placed]:
        """The seat that card i goes to, and the card in its place in that seat's hand."""
        seat = self.seats[SEATS[seat_of(i, self.deal.blocks) or 0]]
        left, y = _left_end(HAND_SIZE, seat, FAN)
        held = i % HAND_SIZE if self.deal.blocks else i // 3
        return seat, Placed(int(self.deal.order[i]), left + held * FAN, y)


def _fan(cards: Sequence[Card], centre: Point, step: float) -> list[Placed]:
    left, y = _left_end(len(cards), centre, step)
    return [Placed(int(card), left + i * step, y) for i, card in enumerate(cards)]


def _left_end(cards: int, centre: Point, step: float) -> Point:
    """Where a fan of cards starts, nudged inwards if it would hang off the table."""
    half_fan = step * (cards - 1) / 2
    x = _within(centre[0], TABLE[0], margin=half_fan + WIDTH * SCALE / 2 + 4)
    y = _within(centre[1], TABLE[1], margin=HEIGHT * SCALE / 2)
    return x - half_fan, y


def _within(value: float, size: float, margin: float) -> float:
    """The nearest number to `value` that is at least `margin` from both 0 and `size`."""
    return min(max(value, margin), size - margin)


def point(value: Any, what: str) -> Point:
    """`value` as (x, y), if it is a pair of ordinary numbers."""
    try:
        x, y = value
        if isinstance(x, Real) and isinstance(y, Real) and math.isfinite(float(x) + float(y)):
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{what} must be a pair of numbers (x, y), not {reprlib.repr(value)}.")


def checked_seats(seats: Seats) -> dict[str, Point]:
    """All three seats' places, with those in `seats` moved."""
    if seats is not None and not (isinstance(seats, Mapping) and set(seats) <= set(SEATS)):
        raise ValueError(f"seats must map A, B or C to a point, not {reprlib.repr(seats)}.")
    places = SEAT_PLACES.copy()
    for name, place in (seats or {}).items():
        places[name] = point(place, f"Seat {name}")
    for name, (x, y) in places.items():
        if not (0 <= x <= TABLE[0] and 0 <= y <= TABLE[1]):
            raise ValueError(
                f"Seat {name} at ({x:g}, {y:g}) is off the table: use (0, 0) to {TABLE}."
            )
    return places


def empty_table(seats: Seats = None) -> tuple[Figure, Axes]:
    """A figure of the felt, with the pile P, the three seats and the lines between them."""
    figure = new_figure(*TABLE)
    figure.set_facecolor(FELT)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, TABLE[0]), ylim=(0, TABLE[1]), autoscale_on=False)
    ax.set_axis_off()
    for name, (x, y) in {"P": PILE, **checked_seats(seats)}.items():
        ax.plot([PILE[0], x], [PILE[1], y], "o--", color=CHALK, linewidth=1, markersize=6, zorder=0)
        beside = y + 60 if (name == "P" or y < 72) else y - 60
        across = _within(x, TABLE[0], margin=15)
        ax.text(
            across, beside, name, color="white", size=15, weight="bold", ha="center", va="center"
        )
    return figure, ax


def show_trails(trails: Iterable[Sequence[Point]], alt: str, seats: Seats = None) -> Picture:
    """The table and its axes, with a dot wherever a card was at a tick of the timer."""
    figure, ax = empty_table(seats)
    ax.set_axis_on()
    ax.patch.set_visible(False)
    ax.set(xticks=range(0, TABLE[0] + 1, 100), yticks=range(0, TABLE[1], 100), frame_on=False)
    ax.grid(color=CHALK, alpha=0.2)
    ax.tick_params(colors="white", labelsize=13)
    ax.set_xlabel("x", color="white", size=15)
    ax.set_ylabel("y", color="white", size=15, rotation=0)
    for trail in kind_of(trails, Iterable, "The trails"):
        points = [point(p, "Each point of a trail") for p in kind_of(trail, Iterable, "A trail")]
        ax.plot([x for x, _ in points], [y for _, y in points], "o", color=GOLD, markersize=8)
    return picture(figure, alt, dpi=100)


def deal_animation(deal: Deal, seats: Seats = None, route: Route = glide) -> FuncAnimation:
    """The deal as a matplotlib animation. Save it with `.save("deal.gif", writer="pillow")`."""
    timeline = Timeline(deal, checked_seats(seats), route)
    figure, ax = empty_table(seats)
    layers = [ax.imshow(sprite(BACK, SCALE), aspect="auto", visible=False) for _ in range(60)]
    across = WIDTH * SCALE / 2
    up = HEIGHT * SCALE / 2

    def update(frame: int) -> Sequence[Artist]:
        scene = timeline.at(frame)
        for i, layer in enumerate(layers):
            layer.set_visible(i < len(scene))
        for layer, (n, x, y) in zip(layers, scene, strict=False):
            layer.set_data(np.asarray(sprite(n, SCALE)))
            layer.set_extent((x - across, x + across, y - up, y + up))
        return layers

    rest = [FRAMES - 1] * (REST // INTERVAL - 1)  # time to read the finished hands
    return _SafeAnimation(figure, update, frames=[*range(FRAMES), *rest], interval=INTERVAL)


class _SafeAnimation(FuncAnimation):
    """A failed save leaves the old file alone. matplotlib's own would write the frames so far."""

    def save(self, filename: str | os.PathLike[str], *args: Any, **options: Any) -> None:
        path = Path(filename)
        if path.suffix in (".htm", ".html"):  # a page may come with a folder of frames
            super().save(path, *args, **options)
            return
        with TemporaryDirectory() as folder:
            draft = Path(folder, path.name)
            super().save(draft, *args, **options)
            write_whole({path: draft.read_bytes()})


def deal_movie(deal: Deal, seats: Seats = None, route: Route = glide) -> Picture:
    """The same deal, made many times faster: the table is drawn once, and the cards pasted on."""
    timeline = Timeline(deal, checked_seats(seats), route)
    frames = [paste(timeline.at(frame), timeline.seats) for frame in range(FRAMES)]
    return Picture(frames, "Cards fly from the pile to seats A, B and C, and three are left over.")


def paste(scene: Iterable[Placed], seats: Mapping[str, Point]) -> Image.Image:
    """One frame."""
    frame = _felt(tuple(seats.items())).copy()
    for n, x, y in scene:
        card, outline = _small_card(n)
        if abs(x) + abs(y) < 10_000:  # a route of the reader's own may leave the table far behind
            corner = round(x - card.width / 2), round(TABLE[1] - y - card.height / 2)
            frame.paste(card, corner, outline)
    return frame


@lru_cache(maxsize=1)
def _palette() -> Image.Image:
    sample = Image.new("RGB", (TABLE[0], 2 * TABLE[1]), FELT)
    sample.paste(photograph(empty_table()[0]))
    sample.paste(on_felt(sheet(SCALE)), (0, TABLE[1]))
    return palette_of(sample)


@lru_cache(maxsize=8)
def _felt(seats: tuple[tuple[str, Point], ...]) -> Image.Image:
    return in_palette(photograph(empty_table(dict(seats))[0]), _palette())


@lru_cache(maxsize=BACK + 1)
def _small_card(n: int) -> tuple[Image.Image, Image.Image]:
    card = sprite(n, SCALE)
    outline = card.getchannel("A").point(lambda level: 255 if level > 60 else 0, "1")
    return in_palette(card, _palette()), outline
