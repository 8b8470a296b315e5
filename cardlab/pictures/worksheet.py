"""Printable 24 puzzles: a different sheet for each student, all alike in difficulty, and a key."""

import io
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from cardlab.arguments import generator, one_of, whole_number
from cardlab.cards import RANKS, Card
from cardlab.pictures.cards import sprite
from cardlab.twentyfour import difficulty, solutions
from cardlab.twentyfour.hardness import LEVELS

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # millimetres
MARGIN = 18
PUZZLES = 8
MOST_STUDENTS = 200
SHEETS_IN_A_KEY_PAGE = 10
RULES = """Use each card once, with + − × ÷ and brackets. Every puzzle has an answer.
A is 1, J is 11, Q is 12 and K is 13. For example: (K − A) × (5 − 3) = 24."""
Sheet = list[list[Card]]


def deal_sheets(students: int, level: str | None, seed: int) -> list[Sheet]:
    """Sort the hands by difficulty into bands, and give every student one hand from each band."""
    students = whole_number(students, "The number of students", 1, MOST_STUDENTS)
    levels = LEVELS if level is None else [one_of(level, "The level", LEVELS)]
    rng = generator(seed)
    every_hand = combinations_with_replacement(range(1, 14), 4)
    timed = sorted((difficulty(hand), hand) for hand in every_hand)
    hands = [hand for seconds, hand in timed if seconds.level in levels]
    # The last tenth take far longer than the rest, and would make their sheets unfair.
    hands = hands[: len(hands) * 9 // 10]
    bands = np.array_split(np.array(hands), PUZZLES)
    sheets: list[Sheet] = []
    while len(sheets) < students:  # no hand comes up twice until its band has been used up
        shuffled_bands = [rng.permutation(band) for band in bands]
        for one_of_each in zip(*shuffled_bands, strict=False):
            sheets.append([_with_suits(hand, rng) for hand in one_of_each])
    return sheets[:students]


def _with_suits(ranks: Iterable[int], rng: np.random.Generator) -> list[Card]:
    shuffled_ranks = rng.permutation(list(ranks))
    suits = rng.permutation(4)
    return [Card(13 * suit + rank - 1) for rank, suit in zip(shuffled_ranks, suits, strict=True)]


def puzzles_pdf(sheets: list[Sheet], seed: int, paper: str = "a4") -> bytes:
    """A page for each sheet."""
    return _pdf(_puzzle_page(sheet, n, seed, paper) for n, sheet in enumerate(sheets, 1))


def key_pdf(sheets: list[Sheet], seed: int, paper: str = "a4") -> bytes:
    """One answer to every puzzle, ten sheets to a page."""
    return _pdf(_key_pages(sheets, seed, paper))


def _puzzle_page(sheet: Sheet, number: int, seed: int, paper: str) -> Figure:
    figure, ax, width, height = _page(paper, "Make 24", f"Sheet {number}, seed {seed}")
    ax.text(width, 6, "Name ______________________", ha="right", fontsize=11)
    ax.text(0, 21, RULES, fontsize=11, linespacing=1.6)
    for i, hand in enumerate(sheet):
        y = 28 + i * (height - 30) / PUZZLES
        ax.text(0, y + 13, f"{i + 1}.", fontsize=12)
        for k, card in enumerate(hand):
            box = (9 + 20 * k, 27.3 + 20 * k, y + 24, y)
            grey = sprite(int(card), 2).convert("LA").convert("RGBA")
            ax.imshow(grey, extent=box, interpolation="none")
        ax.plot([94, width - 14], [y + 20, y + 20], color="black", linewidth=0.6)
        ax.text(width, y + 20, "= 24", ha="right", fontsize=12)
    return figure


def _key_pages(sheets: list[Sheet], seed: int, paper: str) -> Iterator[Figure]:
    for first in range(0, len(sheets), SHEETS_IN_A_KEY_PAGE):
        figure, ax, width, height = _page(paper, "Answer key", f"Seed {seed}")
        ax.text(0, 14, "Other answers may be right too: cardlab solve CARDS --all lists them.")
        for i, sheet in enumerate(sheets[first : first + SHEETS_IN_A_KEY_PAGE]):
            row, column = divmod(i, 2)
            x = column * width / 2
            y = 24 + row * (height - 24) / 5
            ax.text(x, y, f"Sheet {first + i + 1}", weight="bold")
            for k, hand in enumerate(sheet, 1):
                ranks = " ".join(RANKS[int(card) % 13] for card in hand)
                ax.text(x, y + 4.4 * k, f"{k}.  {ranks}", fontsize=9)
                ax.text(x + 32, y + 4.4 * k, solutions(hand)[0].pretty(), fontsize=9)
        yield figure


def _page(paper: str, title: str, footer: str) -> tuple[Figure, Axes, float, float]:
    """A page whose axes measure millimetres, right and down from the corner of the margins."""
    width, height = PAPERS[one_of(paper, "The paper", PAPERS)]
    figure = Figure(figsize=(width / 25.4, height / 25.4))
    ax = figure.add_axes((0, 0, 1, 1), autoscale_on=False)
    ax.set(xlim=(-MARGIN, width - MARGIN), ylim=(height - MARGIN, -MARGIN))
    ax.set_axis_off()
    width -= 2 * MARGIN
    height -= 2 * MARGIN
    ax.text(0, 6, title, fontsize=22, weight="bold")
    ax.text(width, height + 3, footer, ha="right", fontsize=9)
    return figure, ax, width, height


def _pdf(pages: Iterable[Figure]) -> bytes:
    file = io.BytesIO()
    with PdfPages(file, metadata={"CreationDate": None}) as pdf:
        for page in pages:
            pdf.savefig(page)
    return file.getvalue()
