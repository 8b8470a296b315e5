"""A line-up: one real record among fair ones. If it can be picked out, luck does not explain it."""

from collections.abc import Callable
from functools import partial

import ipywidgets as ui
from numpy.typing import ArrayLike

from cardlab.arguments import Seed, generator, kind_of
from cardlab.pictures import Picture
from cardlab.pictures.charts import small_charts
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

CHARTS = 9


class Lineup(Panel):
    """`real` is a list of numbers, and each call of `fair` makes a list like it by luck alone."""

    def __init__(
        self, real: ArrayLike, fair: Callable[[], ArrayLike], x: str, y: str, seed: Seed = None
    ) -> None:
        super().__init__()
        self.real, self.fair = real, kind_of(fair, Callable, "fair", "a function")
        self._labels, self._rng = (x, y), generator(seed)
        self.view, self.message = ui.HTML(), ui.HTML()
        self.mix()
        choices = [self.button(str(n), partial(self.pick, n)) for n in range(1, CHARTS + 1)]
        self.lay_out(self.view, row(*choices, self.button("New line-up", self.mix)), self.message)

    def mix(self) -> None:
        self.answer = int(self._rng.integers(CHARTS)) + 1
        series = [self.real if n == self.answer else self.fair() for n in range(1, CHARTS + 1)]
        alt = f"{CHARTS} numbered charts of {self._labels[1]} by {self._labels[0]}. One is real."
        self._picture = small_charts(series, *self._labels, alt)
        self.view.value, self.message.value = self._picture.html(), paragraph("Which is real?")

    def pick(self, number: int) -> None:
        words = f"No: {number} was made by luck alone. Try another."
        if number == self.answer:
            words = f"Yes: {number} is real. A blind first guess is right 1 time in {CHARTS}."
        self.message.value = paragraph(words)

    def still(self) -> Picture:
        return self._picture
