"""A small table drawn cell by cell, to show an array or a sample space."""

from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from cardlab.arguments import yes_or_no
from cardlab.pictures.picture import BLUE, INK, Picture, new_figure, picture

MOST_ACROSS = 13
CELL_HEIGHT = 38


def show_grid(table: Any, alt: str, marked: Any = None, numbered: bool = True) -> Picture:
    """A table of up to 13 rows and columns. Cells are filled in where `marked` is True.

    >>> decks = np.array([[2, 0, 1], [1, 2, 0]])
    >>> show_grid(decks, "Card 0 is marked in each deck.", marked=decks == 0)
    Card 0 is marked in each deck.
    """
    cells = np.array(table, dtype=object)
    if cells.ndim != 2 or not cells.size or max(cells.shape) > MOST_ACROSS:
        limit = f"1 to {MOST_ACROSS} rows and columns"
        raise ValueError(f"The table must have {limit}, not the shape {cells.shape}.")
    filled = np.zeros(cells.shape) if marked is None else np.array(marked)
    if filled.shape != cells.shape:
        raise ValueError(f"marked must have the table's shape, {cells.shape}, not {filled.shape}.")

    rows, columns = cells.shape
    longest = max(len(str(cell)) for cell in cells.flat)
    cell_width = max(54, 20 + 12 * longest)
    figure = new_figure(cell_width * columns, CELL_HEIGHT * rows)
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    for (row, column), cell in np.ndenumerate(cells):
        fill, ink = (BLUE, "white") if filled[row, column] else ("white", INK)
        ax.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, facecolor=fill, edgecolor=INK))
        ax.text(column, row, str(cell), color=ink, size=12, ha="center", va="center")

    ax.set(xticks=[], yticks=[])
    if yes_or_no(numbered, "numbered"):
        ax.set(xticks=range(columns), yticks=range(rows), xlabel="column", ylabel="row")
        ax.tick_params(length=0, labeltop=True, labelbottom=False)
        ax.xaxis.set_label_position("top")
    return picture(figure, alt, cropped=True)
