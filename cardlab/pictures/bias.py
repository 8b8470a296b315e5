"""Pictures of bias: heat maps, and what each test of an audit saw."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from cardlab.arguments import one_of
from cardlab.fairness import Report
from cardlab.fairness.laws import chance_of_a_match, fixed_points_law, rising_law
from cardlab.fairness.seven import odder_side
from cardlab.pictures.charts import label
from cardlab.pictures.picture import INK, SKY, Picture, new_figure, picture

TABLES = {
    "position": ("position after the shuffle", "card"),
    "neighbours": ("the card that follows", "card"),
    "steps": ("position in the next deck", "position in one deck"),
}
SCALE = "times the fair share"


def heat_maps(tables: Mapping[str, ArrayLike], alt: str = "", span: float = 0.5) -> Picture:
    """Tables of [card, position] counts or chances, on one scale from 1 - span to 1 + span."""
    if not tables:
        raise ValueError("heat_maps needs at least one table, as in {'title': counts}.")
    across = 2 if len(tables) == 4 else min(len(tables), 3)
    down = -(-len(tables) // across)
    width, height = {1: (430, 340), 2: (680, 300), 3: (740, 265)}[across]
    figure = new_figure(width, height * down, layout="constrained")
    for i, (title, table) in enumerate(tables.items()):
        ax = figure.add_subplot(down, across, i + 1)
        image = _heat_map(ax, np.asarray(table, float), span)
        ax.set_title(title, fontsize=11)
        ax.set(xlabel="position", ylabel="" if i % across else "card")
    figure.colorbar(image, ax=figure.axes, label=SCALE, extend="both", shrink=0.9 / down**0.5)
    return picture(figure, alt or f"Heat maps of card against position: {', '.join(tables)}.")


def show_report(report: Report, tests: Iterable[str] | None = None) -> Picture:
    """A panel for each test that failed, or for the first test if none did, or for those named."""
    keys = [one_of(key, "A test to draw", report.tests) for key in tests or report.failed]
    keys = keys or list(report.tests)[:1]
    across = min(len(keys), 2)
    down = -(-len(keys) // across)
    figure = new_figure(460 if across == 1 else 740, 40 + 300 * down, layout="constrained")
    figure.suptitle(textwrap.fill(f"{report.name}: {report.verdict}", 48), parse_math=False)
    for i, key in enumerate(keys):
        ax = figure.add_subplot(down, across, i + 1)
        counts, n = report.tests[key].counts, report.cards
        if key in TABLES:
            table = counts[:n, :n].astype(float)
            if key == "neighbours":
                np.fill_diagonal(table, np.nan)  # no card can follow itself
            image = _heat_map(ax, table, 0.5, fair=report.runs / n)
            figure.colorbar(image, ax=ax, label=SCALE, extend="both")
            ax.set(xlabel=TABLES[key][0], ylabel=TABLES[key][1])
        else:
            _against_chance(ax, key, report)
        outcome = "failed" if report.tests[key].failed else "passed"
        ax.set_title(f"{key}: {outcome}", fontsize=11, pad=6 if key in TABLES else 30)
    findings = [f"{key}: {report.tests[key].finding}" for key in keys if key in report.failed]
    return picture(figure, " ".join([f"{report.name}: {report.verdict}.", *findings]))


def _heat_map(ax: Axes, table: Any, span: float, fair: float | None = None) -> AxesImage:
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    share = table / (fair or table.mean())
    return ax.imshow(share, cmap="RdBu_r", vmin=1 - span, vmax=1 + span, interpolation="nearest")


def _against_chance(ax: Axes, key: str, report: Report) -> None:
    """Bars for what was counted, and dots for what a fair shuffle would give."""
    counts, n, runs = report.tests[key].counts, report.cards, report.runs
    places: Any
    if key == "parity":
        places, fair, x = ["even", "odd"], np.full(2, runs / 2), "kind of order"
    elif key == "repeats":
        places, counts, x = ["identical decks"], counts[:1], ""
        fair = np.array([runs * (runs - 1) / 2 * chance_of_a_match(n)])
        ax.set_xlim(-1.5, 1.5)
    else:
        if key == "rising":
            side = odder_side(counts)
            counts, fair = counts[side], runs * rising_law(n)
            x = ("rising sequences in a deck", "ascending runs in a deck")[side]
        else:
            fair, x = runs * fixed_points_law(n), "cards left in place"
        places = np.flatnonzero((counts > 0) | (fair > runs / 1000))
        counts, fair = counts[places], fair[places]
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    ax.bar(places, counts, color=SKY, label="seen")
    ax.plot(places, fair, "o", color=INK, markersize=4, label="by chance", clip_on=False)
    ax.yaxis.set_major_formatter("{x:,.10g}")
    label(ax, x, "pairs" if key == "repeats" else "decks")
