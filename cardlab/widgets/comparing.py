"""The fairness panel: heat maps and verdicts of up to three shuffles, side by side."""

from collections.abc import Iterable
from functools import partial

import ipywidgets as ui

from cardlab import shuffles
from cardlab.adapter import Shuffle, name_of
from cardlab.arguments import Seed, kind_of
from cardlab.fairness import compare
from cardlab.fairness.batched import twin_of
from cardlab.pictures import Picture, heat_maps
from cardlab.widgets.panel import Panel, row
from cardlab.widgets.plain import paragraph

SIZES = (3, 4, 10, 26, 52, 54)
RUNS = (100, 1000, 10_000, 100_000, 1_000_000)
MOST_SLOW_RUNS = 10_000  # a button cannot be interrupted, so it must not start a long wait
MENU: list[Shuffle] = [
    *shuffles.METHODS.values(),
    partial(shuffles.random_swaps, swaps=200),
    partial(shuffles.riffle, times=7),
]


class FairnessPanel(Panel):
    """Compare shuffles. Those passed in, your own too, are chosen first and join the menus."""

    def __init__(self, *chosen: Shuffle, tests: list[str] | None = None, seed: Seed = None) -> None:
        super().__init__()
        chosen = chosen or (shuffles.fisher_yates, shuffles.naive_swap, shuffles.sattolo)
        self.methods = [*chosen, *(method for method in MENU if method not in chosen)]
        self.tests = None if tests is None else ["position", *kind_of(tests, Iterable, "tests")]
        names = [(name_of(method), i) for i, method in enumerate(self.methods)]
        self.menus = [
            self.menu(f"Shuffle {i + 1}", [("none", -1), *names], i if i < len(chosen) else -1)
            for i in range(3)
        ]
        self.cards = self.menu("Cards", SIZES, 52)
        self.runs = self.menu("Runs", [(f"{runs:,}", runs) for runs in RUNS], 10_000)
        self.status, self.view, self.verdicts = ui.HTML(), ui.HTML(), ui.HTML()
        self.measure(seed)
        go = self.button("Shuffle and test", self.measure, main=True)
        controls = row(self.cards, self.runs, go, self.status)
        self.lay_out(row(*self.menus), controls, self.problem, self.view, self.verdicts)

    def measure(self, seed: Seed = None) -> None:
        chosen = [self.methods[menu.value] for menu in self.menus if menu.value >= 0]
        if not chosen:
            raise ValueError("Choose at least one shuffle.")
        for method in chosen:
            if twin_of(method) is None and self.runs.value > MOST_SLOW_RUNS:
                raise ValueError(
                    f"{name_of(method)} shuffles one deck at a time, so the panel gives it at "
                    f"most {MOST_SLOW_RUNS:,} runs. For more, call audit in a cell."
                )
        self.status.value = paragraph("Shuffling…", style="margin-left:10px")
        try:
            size = {"cards": self.cards.value, "runs": self.runs.value}
            self.reports = compare(*chosen, **size, seed=seed, tests=self.tests)
        finally:
            self.status.value = ""
        self.tables = {
            f"{i}. {report.name}\n{report.verdict}": report.tests["position"].counts
            for i, report in enumerate(self.reports, 1)
        }
        # A picture for each, so that a narrow window stacks them and does not shrink them.
        maps = [heat_maps({title: table}).html() for title, table in self.tables.items()]
        boxes = "".join(f'<div style="flex:0 1 390px">{image}</div>' for image in maps)
        self.view.value = f'<div style="display:flex;flex-wrap:wrap;gap:8px">{boxes}</div>'
        asked = ", ".join(self.reports[0].tests)
        heading = f"{size['runs']:,} runs of {size['cards']} cards. Tests run: {asked}."
        if self.tests is not None:
            heading += " A full audit runs seven tests, and can fail a shuffle that passes here."
        verdicts = f"<div class='jp-RenderedHTMLCommon'>{self.reports._repr_html_()}</div>"
        self.verdicts.value = paragraph(heading) + verdicts

    def still(self) -> Picture:
        return heat_maps(self.tables)
