"""A line-up: one real record among fair ones. If it stands out, chance does not explain it."""

from collections.abc import Callable
from functools import partial

import ipywidgets as ui
import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cardlab.arguments import Seed, generator, kind_of, numbers
from cardlab.pictures.picture import BLUE, Picture, new_figure, picture
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

CHARTS = 9
NUMBERS = range(1, CHARTS + 1)


class Lineup(Panel):
    """`real` is a list of numbers, and each call of `fair` simulates a list like it."""

    def __init__(
        self, real: ArrayLike, fair: Callable[[], ArrayLike], x: str, y: str, seed: Seed = None
    ) -> None:
        super().__init__()
        self.real = real
        self.fair = kind_of(fair, Callable, "fair", "a function")
        self._x = x
        self._y = y
        self._rng = generator(seed)
        self.view = ui.HTML()
        self.message = ui.HTML()
        self.mix()
        choices = [self.button(str(number), partial(self.pick, number)) for number in NUMBERS]
        for choice in choices:
            choice.layout.min_width = "44px"
        again = self.button("New line-up", self.mix)
        self.lay_out(row(*choices, again), self.problem, self.message, self.view)

    def mix(self) -> None:
        self.answer = int(self._rng.integers(CHARTS)) + 1
        series = [self.real if number == self.answer else self.fair() for number in NUMBERS]
        alt = f"{CHARTS} numbered charts of {self._y} by {self._x}. One is real."
        self._picture = small_charts(series, self._x, self._y, alt)
        self.view.value = self._picture.html()
        self.message.value = paragraph("Which is real?")

    def pick(self, number: int) -> None:
        if number == self.answer:
            words = f"Yes: {number} is real. A random first guess is right 1 time in {CHARTS}."
        else:
            words = f"No: {number} is a simulation, and shows only random variation. Try another."
        self.message.value = paragraph(words)

    def still(self) -> Picture:
        return self._picture


def small_charts(series: list[ArrayLike], x: str, y: str, alt: str) -> Picture:
    """Nine numbered line charts on one scale, three to a row."""
    figure = new_figure(660, 420, layout="constrained")
    grid = figure.subplots(3, 3, sharex=True, sharey=True)
    for number, (ax, ys) in enumerate(zip(grid.flat, series, strict=True), 1):
        ax.plot(np.arange(np.size(ys)) + 1, numbers(ys, "Each series"), "o-", color=BLUE, ms=4)
        ax.set_title(str(number), fontsize=14, weight="bold")
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    figure.supxlabel(x, fontsize=12)
    figure.supylabel(y, fontsize=12)
    return picture(figure, alt)
