"""All the cards in one picture, the sprite sheet, and single cards cut out of it."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from cardlab.arguments import whole_number
from cardlab.cards import Card
from cardlab.pictures.faces import BACK, GOLD, HEIGHT, WIDTH, shapes_of
from cardlab.pictures.picture import FELT, Picture, new_figure, photograph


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
    figure.set_dpi(
        100 * scale + 1e-6
    )  # a hair more, so that the size in pixels is not rounded down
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
    if pixels.ndim != 3 or not pixels.size:
        raise ValueError(
            f"An array of shape {pixels.shape} is no picture: it needs rows, columns and colours. "
            "Does the slice lie inside the sheet?"
        )
    return Picture([on_felt(Image.fromarray(pixels), margin=8).quantize()], alt)


def show_cards(cards: Iterable[Card | int]) -> Picture:
    """Cards side by side, thirteen to a row, overlapping if there are many."""
    numbers = [number_of(card) for card in cards]
    across, step = max(1, min(len(numbers), 13)), 2 * (WIDTH + 8) if len(numbers) <= 8 else 100
    rows = max(1, -(-len(numbers) // 13))
    image = Image.new("RGBA", (step * (across - 1) + 2 * WIDTH, 2 * (HEIGHT + 8) * rows - 16))
    for i, n in enumerate(numbers):
        image.alpha_composite(sprite(n, 2), (i % 13 * step, i // 13 * 2 * (HEIGHT + 8)))
    alt = ", ".join(map(name_of, numbers)) or "no cards"
    return Picture([on_felt(image, margin=24).quantize()], alt, density=2)


def show_crop(n: int) -> Picture:
    """The sheet with a frame round card n, and beside it the card that the frame cuts out."""
    x, y = corner(number_of(n))
    whole = Image.new("RGBA", (15 * WIDTH + 24, 5 * HEIGHT))
    whole.paste(sheet().point(lambda level: level * 7 // 8))
    whole.alpha_composite(sprite(n), (x, y))
    ImageDraw.Draw(whole).rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), outline=GOLD, width=5)
    whole.alpha_composite(sprite(n, 2), (13 * WIDTH + 24, 3 * HEIGHT // 2))
    alt = f"The sprite sheet, with a frame at x = {x}, y = {y} round {name_of(n)}."
    return Picture([on_felt(whole, margin=12).quantize(method=Image.Quantize.FASTOCTREE)], alt, 1.7)
