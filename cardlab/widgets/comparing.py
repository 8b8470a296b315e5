"""The fairness panel: heat maps and verdicts of up to four shuffles, side by side."""

import textwrap
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import ipywidgets as ui
from matplotlib.cm import ScalarMappable

from cardlab import shuffles
from cardlab.adapter import Shuffle, name_of
from cardlab.arguments import Seed, kind_of
from cardlab.pictures.bias import SCALE, heat_map, heat_maps
from cardlab.pictures.picture import Picture, new_figure, photograph
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

SIZES = (3, 4, 10, 26, 52, 54)
RUNS = (100, 1000, 10_000, 100_000, 1_000_000)
MOST_SLOW_RUNS = 10_000  # a button cannot be interrupted, so it must not start a long wait
NONE = -1  # the choice of no shuffle
OUTDATED = "The results below are for the old settings. Press Shuffle and test to update them."
FADED = "<style>.cardlab-outdated { opacity: 0.35; }</style>"
FOUR_SHUFFLES = (  # those of lesson 02
    shuffles.naive_swap,
    shuffles.library_shuffle,
    shuffles.rejection,
    shuffles.random_swaps,
)
MENU: list[Shuffle] = [
    *shuffles.METHODS.values(),
    partial(shuffles.random_swaps, swaps=200),
    partial(shuffles.riffle, times=7),
]


class FairnessPanel(Panel):
    """Compare shuffles. Those passed in, your own too, are chosen first and join the menus."""

    def __init__(self, *chosen: Shuffle, tests: list[str] | None = None, seed: Seed = None) -> None:
        super().__init__()
        cards = 52 if chosen else 54  # the lessons test their four shuffles with the jokers
        chosen = chosen or FOUR_SHUFFLES
        others = [method for method in MENU if method not in chosen]
        self.methods = [*chosen, *others]
        self.tests = None
        if tests is not None:  # the maps are drawn from the position test
            self.tests = ["position", *kind_of(tests, Iterable, "tests")]

        names = [(name_of(method), i) for i, method in enumerate(self.methods)]
        self.menus = []
        for i in range(4):
            first_choice = i if i < len(chosen) else NONE
            self.menus.append(self.menu(f"Shuffle {i + 1}", [("none", NONE), *names], first_choice))
        self.cards = self.menu("Cards", SIZES, cards)
        self.runs = self.menu("Runs", [(f"{runs:,}", runs) for runs in RUNS], 10_000)
        self.status = ui.HTML()
        self.outdated = ui.HTML()
        self.view = ui.HTML()
        self.verdicts = ui.HTML()
        self.results = ui.VBox([self.view, self.verdicts])
        self.measure(seed)

        go = self.button("Shuffle and test", self.measure, main=True)
        controls = row(*self.menus, self.cards, self.runs, go, self.status)
        self.lay_out(controls, self.problem, self.outdated, self.results)

    def settings(self) -> list[int]:
        return [menu.value for menu in [*self.menus, self.cards, self.runs]]

    def measure(self, seed: Seed = None) -> None:
        # The auditor needs scipy, which is slow to load, and no other widget should wait for it.
        from cardlab.fairness import compare
        from cardlab.fairness.batched import twin_of

        cards = self.cards.value
        runs = self.runs.value
        chosen = [self.methods[menu.value] for menu in self.menus if menu.value != NONE]
        if not chosen:
            raise ValueError("Choose at least one shuffle.")
        for method in chosen:
            if twin_of(method) is None and runs > MOST_SLOW_RUNS:
                raise ValueError(
                    f"{name_of(method)} shuffles one deck at a time, so the panel gives it at "
                    f"most {MOST_SLOW_RUNS:,} runs. For more, call audit in a cell."
                )
        self.status.value = paragraph("Shuffling…", style="margin-left:10px")
        try:
            self.reports = compare(*chosen, cards=cards, runs=runs, seed=seed, tests=self.tests)
        finally:
            self.status.value = ""
        self._measured = self.settings()
        self._show_maps()
        self._show_verdicts()

    def _show_maps(self) -> None:
        self.tables: dict[str, Any] = {}
        for number, report in enumerate(self.reports, start=1):
            title = f"{number}. {report.name}\n{report.verdict}"
            self.tables[title] = report.tests["position"].counts
        # A picture for each, so that a narrow window stacks them and does not shrink them.
        boxes = "".join(f"<div>{image.html()}</div>" for image in _small_maps(self.tables))
        self.view.value = f'<div style="display:flex;flex-wrap:wrap">{boxes}</div>'

    def _show_verdicts(self) -> None:
        tests = ", ".join(self.reports[0].tests)
        heading = f"{self.runs.value:,} runs of {self.cards.value} cards. Tests run: {tests}."
        if self.tests is not None:
            heading += " A full audit runs seven tests, and can fail a shuffle that passes here."
        verdicts = f"<div class='jp-RenderedHTMLCommon'>{self.reports._repr_html_()}</div>"
        self.verdicts.value = paragraph(heading) + verdicts

    def draw(self) -> None:
        """Mark the results as old if the menus have changed since they were measured."""
        if self.settings() == self._measured:
            self.outdated.value = ""
            self.results.remove_class("cardlab-outdated")
        else:
            self.outdated.value = FADED + paragraph(OUTDATED, style="font-weight:bold")
            self.results.add_class("cardlab-outdated")

    def still(self) -> Picture:
        return heat_maps(self.tables)


def _small_maps(tables: dict[str, Any]) -> Iterator[Picture]:
    """A heat map of each table, and then their key. Four fit across a laptop's screen."""
    for title, counts in tables.items():
        figure = new_figure(212, 270)
        ax = figure.add_axes((0.24, 0.16, 0.74, 0.6))
        colours = heat_map(ax, counts / counts.mean(), span=0.5)
        name, verdict = title.replace("(", " (").rsplit("\n", 1)  # a line may break at the space
        name = "\n".join(textwrap.wrap(name, 20)[:2])
        ax.set_title(f"{name}\n{verdict}", fontsize=9.5, x=0.45, parse_math=False)
        ax.set(xlabel="position", ylabel="card")
        figure.set_dpi(200)
        yield Picture([photograph(figure)], f"A heat map of card against position: {title}", 2)
    key = new_figure(80, 270)
    scale = ScalarMappable(colours.norm, colours.cmap)
    key.colorbar(scale, key.add_axes((0.1, 0.16, 0.15, 0.6)), label=SCALE, extend="both")
    key.set_dpi(200)
    yield Picture([photograph(key)], f"The key: {SCALE}, from 0.5 in blue to 1.5 in red.", 2)
