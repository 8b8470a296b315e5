"""Deal more and more poker hands, and watch an estimated probability approach the true one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import comb, sqrt

import ipywidgets as ui
import numpy as np

from cardlab.arguments import Seed, generator
from cardlab.pictures.charts import PLAIN_NUMBERS, label, new_chart
from cardlab.pictures.picture import INK, ORANGE, SKY, Picture, picture
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

MOST_HANDS = 100_000
HANDS_IN_THE_STILL = 2000


@dataclass(frozen=True)
class Event:
    """Something that can be true of a hand's five ranks, and how many hands it is true of."""

    happens: Callable[[list[int]], bool]
    hands: int

    @property
    def probability(self) -> float:
        return self.hands / comb(52, 5)


EVENTS = {
    "one pair": Event(lambda ranks: len(set(ranks)) == 4, 13 * comb(4, 2) * comb(12, 3) * 4**3),
    "at least one ace": Event(lambda ranks: 1 in ranks, comb(52, 5) - comb(48, 5)),
    "five different ranks": Event(lambda ranks: len(set(ranks)) == 5, comb(13, 5) * 4**5),
}


class RunningEstimate(Panel):
    """The proportion of hands with an event, as more are dealt. The seed fixes only the still."""

    def __init__(self, seed: Seed = None) -> None:
        super().__init__()
        self.hands: list[list[int]] = []
        self._still_hands = _deal(HANDS_IN_THE_STILL, seed)
        self.event = self.menu("Event", list(EVENTS), "one pair")
        self.view = ui.HTML()
        self.message = ui.HTML()
        buttons = [
            self.button(f"Deal {count:,}", partial(self.deal, count), main=count == 10)
            for count in (1, 10, 100, 1000, 10_000)
        ]
        again = self.button("Start again", self.hands.clear)
        self.lay_out(row(self.event, *buttons, again), self.problem, self.message, self.view)

    def deal(self, count: int) -> None:
        if len(self.hands) + count > MOST_HANDS:
            raise ValueError(f"The chart holds up to {MOST_HANDS:,} hands. Press Start again.")
        self.hands += _deal(count, seed=None)

    def draw(self) -> None:
        chart = self._chart(self.hands)
        self.view.value = chart.html()
        self.message.value = paragraph(chart.alt)

    def still(self) -> Picture:
        return self._chart(self._still_hands)

    def _chart(self, hands: list[list[int]]) -> Picture:
        event = EVENTS[self.event.value]
        happened = [event.happens(ranks) for ranks in hands]
        y = f"proportion with {self.event.value}"
        words = _in_words(happened, event.probability)
        return estimate_chart(happened, event.probability, "hands dealt", y, words)


def estimate_chart(happened: list[bool], p: float, x: str, y: str, alt: str) -> Picture:
    """The proportion of trials so far in which an event happened, and its true probability p."""
    figure, ax = new_chart()
    trials = np.arange(len(happened)) + 1
    right = max(100, 2 * len(happened))
    sizes = np.geomspace(1, right, 200)
    margin = 2 * np.sqrt(p * (1 - p) / sizes)
    ax.fill_between(sizes, p - margin, p + margin, color=SKY, alpha=0.4, label="2 standard errors")
    ax.axhline(p, color=INK, linestyle=":", label="true probability")
    marker = "o" if len(happened) <= 20 else ""
    ax.plot(trials, np.cumsum(happened) / trials, color=ORANGE, marker=marker, label="estimate")
    ax.set(xscale="log", xlim=(0.9, right), ylim=(-0.03, 1.03))
    ax.xaxis.set_major_formatter(PLAIN_NUMBERS)
    label(ax, x, y)
    return picture(figure, alt)


def _deal(count: int, seed: Seed) -> list[list[int]]:
    """The ranks of so many hands of five, each from a freshly shuffled deck of 52."""
    decks = generator(seed).permuted([list(range(52))] * count, axis=1)
    ranks: list[list[int]] = (decks[:, :5] % 13 + 1).tolist()
    return ranks


def _in_words(happened: list[bool], p: float) -> str:
    if not happened:
        return f"No hand has been dealt yet. The true probability is {p:.3f}."
    hands = len(happened)
    margin = 2 * sqrt(p * (1 - p) / hands)
    return (
        f"{sum(happened):,} of {hands:,}, so the estimate is {sum(happened) / hands:.3f}. "
        f"The true probability is {p:.3f}, and two standard errors are {margin:.3f}."
    )
