"""How the cards look: each as filled shapes, all of them on a sprite sheet, and cut out again.

A card is 80 × 105 with (0, 0) at its centre and y upwards, so a half turn maps top to bottom.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from cardlab.arguments import kind_of, whole_number
from cardlab.cards import BIG_JOKER, RANKS, SUITS, Card
from cardlab.pictures.picture import FELT, INK, Picture, new_figure, photograph

WIDTH, HEIGHT = 80, 105
BACK = 54
RED, NAVY, GOLD = "#c8202f", "#23477f", "#eab53b"
SKIN, PAPER, GREY = "#f8dcbc", "#fffefa", "#8b919c"

# The pips above the middle of a card, which are repeated upside down, and those that are not.
CORNERS = [(-13, 33), (13, 33)]
SIDES = [(-13, 0), (13, 0)]
EIGHT = [*CORNERS, (-13, 11), (13, 11)]
PIPS: dict[int, tuple[list[tuple[int, int]], list[tuple[int, int]]]] = {
    2: ([(0, 33)], []),
    3: ([(0, 33)], [(0, 0)]),
    4: (CORNERS, []),
    5: (CORNERS, [(0, 0)]),
    6: (CORNERS, SIDES),
    7: (CORNERS, [*SIDES, (0, 17)]),
    8: ([*CORNERS, (0, 17)], SIDES),
    9: (EIGHT, [(0, 0)]),
    10: ([*EIGHT, (0, 22)], []),
}


class Shape(NamedTuple):
    path: Path
    fill: str
    edge: str = "none"


def shapes_of(number: int) -> list[Shape]:
    """A card from 0 to 53, or the back, from the bottom layer up."""
    blank = Shape(rounded(WIDTH - 1.2, HEIGHT - 1.2, 6), PAPER, GREY)
    if number == BACK:
        return [blank, *back()]
    card = Card(number)
    if card.rank is None or card.suit is None:
        return [blank, *joker(big=number == BIG_JOKER)]
    suit = SUITS[card.suit]
    colour = RED if suit in "♦♥" else INK
    index = [glyph(RANKS[card.rank - 1], -31, 41, 12, colour, 13), glyph(suit, -31, 27, 10, colour)]
    if card.rank == 1:
        middle = [glyph(suit, 0, 0, 38, colour)]
    elif card.rank > 10:
        frame = Shape(rounded(44, 86, 2), "#fdf3d8", GOLD)
        middle = [frame, *both_ways(list(courtier(card.rank, suit, colour)))]
    else:
        paired, single = PIPS[card.rank]
        middle = both_ways([glyph(suit, x, y, 16, colour) for x, y in paired])
        middle += [glyph(suit, x, y, 16, colour) for x, y in single]
    return [blank, *middle, *both_ways(index)]


def courtier(rank: int, suit: str, colour: str) -> Iterator[Shape]:
    """The upper half of a jack, a queen or a king."""
    robe, trim = (RED, NAVY) if colour == RED else (NAVY, RED)
    yield polygon(robe, (-21, 0), (-19, 9), (-8, 15), (8, 15), (19, 9), (21, 0))
    yield polygon(trim, (-10, 14), (10, 14), (4, 0), (-4, 0))
    yield from (oval(x, 5, 1.6, 1.6, GOLD) for x in (-15, -10, 10, 15))
    hair = {11: "#8a5426", 12: "#c9792b", 13: "#d5d7dc"}[rank]
    yield oval(0, 21, 11.5, 11.5, hair) if rank == 12 else oval(0, 24, 10, 8, hair)
    yield oval(0, 22, 7.5, 9, SKIN)
    if rank == 13:
        yield polygon(hair, (-7.5, 21), (0, 19), (7.5, 21), (5, 12), (0, 7), (-5, 12))
        peaks = (-11, 39), (-5, 34), (0, 41), (5, 34), (11, 39)
        yield polygon(GOLD, (-9, 28), *peaks, (9, 28))
        yield oval(0, 31.5, 1.6, 1.6, trim)
    elif rank == 12:
        yield polygon(GOLD, (-7, 29), (-9, 36), (-4, 33), (0, 38), (4, 33), (9, 36), (7, 29))
        yield from (oval(x, y, 1.6, 1.6, trim) for x, y in ((-9, 37), (0, 39), (9, 37)))
    else:
        yield polygon(GOLD, (3, 33), (10, 41), (18, 41), (13, 35))
        yield polygon(robe, (-9, 27), (-12, 32), (-6, 36), (7, 36), (11, 31), (9, 27))
    yield from (Shape(oval(x, 23.5, 1, 1.2, INK).path, INK) for x in (-3, 3))
    yield Shape(oval(0, 17, 2.2, 0.9, RED).path, RED)
    yield glyph(suit, -16, 19, 7, colour)


def joker(big: bool) -> Iterator[Shape]:
    """A jester: in colour with two stars for the big joker, in grey with one for the small."""
    one, other, bell = (RED, NAVY, GOLD) if big else (INK, GREY, PAPER)
    yield from both_ways([glyph(c, -31, 43 - 10.5 * i, 8, one) for i, c in enumerate("JOKER")])
    yield polygon(other, (-9, -10), (-21, -20), (-9, -19), (0, -29), (9, -19), (21, -20), (9, -10))
    yield oval(0, -2, 12, 14, SKIN if big else PAPER)
    yield polygon(one, (-13, 5), (-15, 15), (-20, 12), (-17, 25), (-7, 22), (0, 7))
    yield polygon(one, (13, 5), (15, 15), (20, 12), (17, 25), (7, 22), (0, 7))
    yield polygon(other, (-8, 6), (0, 35), (8, 6))
    yield polygon(bell, (-13, 4), (-13, 8), (13, 8), (13, 4))
    yield from (oval(x, y, 2.8, 2.8, bell) for x, y in ((-20, 10), (0, 36), (20, 10)))
    yield from (oval(x, -1, 1.2, 1.5, INK) for x in (-4.5, 4.5))
    yield polygon(one, (-6, -7), (0, -8.5), (6, -7), (3, -11.5), (-3, -11.5))
    yield from (glyph("★", x, -39, 11, one) for x in ((-7, 7) if big else (0,)))


def back() -> Iterator[Shape]:
    yield Shape(rounded(70, 95, 3), NAVY)
    for row in range(-6, 7):
        for x in range(-28 + 7 * (row % 2), 29, 14):
            yield glyph("◆", x, 6.8 * row, 8, "#4d76b3" if row % 2 else "#36609f")
    yield oval(0, 0, 15, 15, GOLD)
    yield oval(0, 0, 12.5, 12.5, NAVY)
    yield glyph("◆", 0, 0, 16, GOLD)


def both_ways(shapes: list[Shape]) -> list[Shape]:
    """The shapes, and the same again upside down."""
    half_turn = Affine2D().scale(-1)
    return shapes + [shape._replace(path=shape.path.transformed(half_turn)) for shape in shapes]


def glyph(text: str, x: float, y: float, height: float, fill: str, widest: float = 99) -> Shape:
    """Letters or a symbol, centred on (x, y)."""
    path = _outline(text)
    width, tall = path.vertices.max(axis=0) - path.vertices.min(axis=0)  # type: ignore[union-attr]
    across = min(height / tall * (0.9 if text.isalnum() else 1), widest / width)
    return Shape(path.transformed(Affine2D().scale(across, height / tall).translate(x, y)), fill)


@cache
def _outline(text: str) -> Path:
    font = FontProperties(family="DejaVu Sans", weight="bold" if text.isalnum() else "normal")
    path = TextPath((0, 0), text, size=100, prop=font)
    box = path.get_extents()
    corners = path.vertices - box.get_points().mean(axis=0)
    corners[path.codes == Path.CLOSEPOLY] = 0  # these points are never drawn
    return Path(corners, path.codes)


def polygon(fill: str, *corners: tuple[float, float]) -> Shape:
    return Shape(Path([*corners, corners[0]], closed=True), fill, INK)


def oval(x: float, y: float, across: float, up: float, fill: str) -> Shape:
    into_place = Affine2D().scale(across, up).translate(x, y)
    return Shape(Path.unit_circle().transformed(into_place), fill, INK)


def rounded(width: float, height: float, radius: float) -> Path:
    return BoxStyle.Round(pad=0, rounding_size=radius)(-width / 2, -height / 2, width, height, 1)


def corner(n: int) -> tuple[int, int]:
    """Where card n starts on the sheet, in pixels from the top left.

    >>> corner(15)
    (160, 105)
    """
    return n % 13 * WIDTH, n // 13 * HEIGHT


@cache
def sheet(scale: float = 1) -> Image.Image:
    """Thirteen cards across and five down, on a clear ground. The back follows the jokers."""
    figure = new_figure(13 * WIDTH, 5 * HEIGHT, frameon=False)
    figure.set_dpi(100 * scale + 1e-6)  # a hair more, so that the size is not rounded down
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, 13 * WIDTH), ylim=(5 * HEIGHT, 0))
    ax.set_axis_off()
    paths, fills, edges = [], [], []
    for n in range(BACK + 1):
        x, y = corner(n)
        into_place = Affine2D().scale(1, -1).translate(x + WIDTH / 2, y + HEIGHT / 2)
        for path, fill, edge in shapes_of(n):
            paths.append(path.transformed(into_place))
            fills.append(fill)
            edges.append(edge)
    shapes = PathCollection(paths, facecolors=fills, edgecolors=edges, linewidths=0.45)
    ax.add_collection(shapes, autolim=False)
    return photograph(figure)


@cache
def sprite(n: int, scale: float = 1) -> Image.Image:
    """Card n, or the back, cut out of the sheet."""
    x, y = corner(n)
    left, top = round(x * scale), round(y * scale)
    return sheet(scale).crop((left, top, left + round(WIDTH * scale), top + round(HEIGHT * scale)))


def sprite_sheet() -> NDArray[np.uint8]:
    """The sheet as an array of pixels: [y, x] holds red, green, blue and opacity.

    >>> sprite_sheet().shape
    (525, 1040, 4)
    """
    return np.array(sheet())


def card_pixels(card: Card | int = BACK) -> NDArray[np.uint8]:
    """One card as an array of pixels, ready for `imshow`; by default, the back."""
    return np.array(sprite(number_of(card)))


def number_of(card: Card | int) -> int:
    return int(card) if isinstance(card, Card) else whole_number(card, "A card's picture", 0, BACK)


def name_of(n: int) -> str:
    return "a card face down" if n == BACK else Card(n).name


def on_felt(image: Image.Image, margin: int = 0) -> Image.Image:
    felt = Image.new("RGB", (image.width + 2 * margin, image.height + 2 * margin), FELT)
    felt.paste(image, (margin, margin), image.convert("RGBA"))
    return felt


def show_pixels(pixels: Any, alt: str = "Part of the sprite sheet.") -> Picture:
    """An array of pixels as a picture."""
    pixels = np.asarray(pixels)
    if pixels.ndim != 3 or not pixels.size or pixels.dtype != np.uint8:
        raise ValueError(
            f"An array of shape {pixels.shape} is no picture: it needs rows, columns and "
            "colours as uint8. Does the slice lie inside the sheet?"
        )
    return Picture([on_felt(Image.fromarray(pixels), margin=8).quantize()], alt)


def show_cards(cards: Iterable[Card | int], labels: Iterable[object] | None = None) -> Picture:
    """Cards side by side, thirteen to a row. `labels` gives a few characters to write under each.

    >>> show_cards([0, 15], labels=[0, 15])
    0: ace of diamonds, 15: three of clubs
    """
    numbers = [number_of(card) for card in kind_of(cards, Iterable, "The cards")]
    names = [name_of(n) for n in numbers]
    texts = []
    if labels is not None:
        texts = [str(label) for label in kind_of(labels, Iterable, "The labels")]
        if len(texts) != len(numbers):
            raise ValueError(f"There must be {len(numbers)} labels, not {len(texts)}.")
        names = [f"{text}: {name}" for text, name in zip(texts, names, strict=True)]

    # Everything is drawn at twice its size, to be sharp on any screen.
    across = max(1, min(len(numbers), 13))
    down = max(1, ceil(len(numbers) / 13))
    step = 2 * (WIDTH + 8) if len(numbers) <= 8 else 100  # many cards overlap
    row_height = 2 * (HEIGHT + (34 if texts else 8))
    image = Image.new("RGBA", (step * (across - 1) + 2 * WIDTH, row_height * down - 16))
    font = ImageFont.truetype(findfont("DejaVu Sans:bold"), 34)
    for i, n in enumerate(numbers):
        x = i % 13 * step
        y = i // 13 * row_height
        image.alpha_composite(sprite(n, 2), (x, y))
        if texts:
            middle = (x + min(step, 2 * WIDTH) / 2, y + 2 * HEIGHT + 26)
            ImageDraw.Draw(image).text(middle, texts[i], "white", font, anchor="mm")
    alt = ", ".join(names) or "no cards"
    return Picture([on_felt(image, margin=24).quantize()], alt, density=2)
