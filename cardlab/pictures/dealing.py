"""The Dou Dizhu deal, drawn from one timeline in two ways: by matplotlib, and quickly by Pillow."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from cardlab.doudizhu import Deal
from cardlab.pictures.faces import BACK, GOLD, HEIGHT, WIDTH
from cardlab.pictures.picture import (
    FELT,
    Picture,
    in_palette,
    new_figure,
    palette_of,
    photograph,
    picture,
)
from cardlab.pictures.sprites import on_felt, sheet, sprite
from cardlab.pictures.timeline import (
    FRAMES,
    PILE,
    SCALE,
    TABLE,
    Placed,
    Point,
    Route,
    Timeline,
    checked_seats,
    glide,
    point,
)

Seats = Mapping[str, Point] | None
CHALK = "#d9efe3"


def empty_table(seats: Seats = None) -> tuple[Figure, Axes]:
    """A figure of the felt, with the pile P, the three seats and the lines between them."""
    figure = new_figure(*TABLE)
    figure.set_facecolor(FELT)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, TABLE[0]), ylim=(0, TABLE[1]), autoscale_on=False)
    ax.set_axis_off()
    for name, (x, y) in {"P": PILE, **checked_seats(seats)}.items():
        ax.plot([PILE[0], x], [PILE[1], y], "o--", color=CHALK, linewidth=1, markersize=6, zorder=0)
        beside = y + 60 if (name == "P" or y < 72) else y - 60
        across = min(max(x, 15), TABLE[0] - 15)
        ax.text(
            across, beside, name, color="white", size=15, weight="bold", ha="center", va="center"
        )
    return figure, ax


def show_trails(trails: Iterable[Sequence[Point]], alt: str, seats: Seats = None) -> Picture:
    """The table, with a dot wherever a card was at a tick of the timer."""
    figure, ax = empty_table(seats)
    for trail in trails:
        points = [point(p, "Each point of a trail") for p in trail]
        ax.plot([x for x, _ in points], [y for _, y in points], "o", color=GOLD, markersize=8)
    return picture(figure, alt)


def deal_animation(deal: Deal, seats: Seats = None, route: Route = glide) -> FuncAnimation:
    """The deal as a matplotlib animation. Save it with `.save("deal.gif", writer="pillow")`."""
    timeline = Timeline(_checked(deal), checked_seats(seats), route)
    figure, ax = empty_table(seats)
    layers = [ax.imshow(sprite(BACK, SCALE), aspect="auto", visible=False) for _ in range(60)]
    across, up = WIDTH * SCALE / 2, HEIGHT * SCALE / 2

    def update(frame: int) -> Sequence[Artist]:
        scene = timeline.at(frame)
        for i, layer in enumerate(layers):
            layer.set_visible(i < len(scene))
        for layer, (n, x, y) in zip(layers, scene, strict=False):
            layer.set_data(np.asarray(sprite(n, SCALE)))
            layer.set_extent((x - across, x + across, y - up, y + up))
        return layers

    return FuncAnimation(figure, update, frames=FRAMES, interval=50)


def deal_movie(deal: Deal, seats: Seats = None, route: Route = glide) -> Picture:
    """The same deal, made many times faster: the table is drawn once, and the cards pasted on."""
    timeline = Timeline(_checked(deal), checked_seats(seats), route)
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


def _checked(deal: Deal) -> Deal:
    if not isinstance(deal, Deal):
        raise ValueError(f"This needs the result of doudizhu.deal, not a {type(deal).__name__}.")
    return deal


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
    outline = card.getchannel("A").point(lambda level: 255 * (level > 60), "1")
    return in_palette(card, _palette()), outline
