"""What an audit found: as text, as HTML in a notebook, and as plain data."""

import os
import warnings
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any

from cardlab.fairness.base import BlindSpot, Sample, Test
from cardlab.fairness.display import (
    Row,
    escape,
    html_paragraph,
    html_table,
    printable,
    text_paragraph,
    text_table,
)
from cardlab.fairness.distributions import POWER
from cardlab.fairness.flaws import Flaw, classic_flaw
from cardlab.fairness.wording import about, counted, p_text, rounded

NOT_ENOUGH = " That was not enough to fail the test."  # ends the finding of a test that passed


@dataclass(frozen=True)
class Result:
    """One test's result. `finding` is the most extreme thing it saw, which matters if it failed."""

    statistic: float
    p_value: float
    failed: bool
    finding: str
    test: Test = field(repr=False, compare=False)

    @property
    def counts(self) -> Any:
        return self.test.counts


@dataclass(frozen=True)
class Origin:
    """Where the audited decks or deals came from, so that someone else can repeat the audit."""

    file_name: str = ""
    sha256: str = ""
    how_read: tuple[str, ...] = ()
    seed: str = ""
    command: str = ""
    mystery: bool = False  # a lesson's puzzle, whose flaw must not be named


@dataclass(frozen=True)
class Report:
    """What an audit found. `tests` holds each test's result, and `notes` what else to know.

    A doubt that could change the verdict is one of the `warnings`, and is shown before it.
    """

    name: str
    cards: int
    runs: int
    alpha: float
    tests: dict[str, Result]
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    unit: str = "run"
    origin: Origin = field(default=Origin(), compare=False)

    @property
    def p_value(self) -> float:
        """Over all the tests: the smallest p-value times the number of tests (Bonferroni)."""
        return min(1.0, len(self.tests) * min(test.p_value for test in self.tests.values()))

    @property
    def bar(self) -> float:
        """The threshold: the p-value at which one test fails. The tests share alpha."""
        return self.alpha / len(self.tests)

    @property
    def failed(self) -> list[str]:
        """The keys of the tests that found bias."""
        return [key for key, test in self.tests.items() if test.failed]

    @property
    def biased(self) -> bool:
        return bool(self.failed)

    @property
    def verdict(self) -> str:
        return "biased" if self.biased else "no bias found"

    @cached_property
    def runs_to_catch(self) -> int | None:
        """About how many runs catch this flaw nine times in ten. None if no bias was found."""
        if not self.biased:
            return None
        return rounded(min(_runs_needed(self.tests[key].test, self.bar) for key in self.failed))

    @property
    def resembles(self) -> str:
        """The method in `cardlab.shuffles` whose flaw explains all that was seen, or ""."""
        return self._flaw.name if self._flaw else ""

    @property
    def could_miss(self) -> float | None:
        """Below this typical error, a bias spread over all the cards may well go unseen."""
        spot = self._blind_spot
        return spot.typical_error if spot and spot.typical_error < inf else None

    @property
    def could_miss_one(self) -> float | None:
        """One card could go to one place this many times too often, and perhaps go unseen."""
        spot = self._blind_spot
        return min(spot.one_card, spot.always) if spot else None

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, ready for `json.dumps`. Its notes open with the warnings."""
        names = ["name", "cards", "runs", "alpha", "bar", "verdict", "biased", "p_value"]
        names += ["runs_to_catch", "resembles", "could_miss", "could_miss_one"]
        data = {name: getattr(self, name) for name in names}
        data["tests"] = {}
        for key, result in self.tests.items():
            names = ["statistic", "p_value", "failed", "finding"]
            data["tests"][key] = {name: getattr(result, name) for name in names}
        data["notes"] = [*self.warnings, *self.notes]
        return data

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report as one HTML page, with pictures, for someone who knows no statistics."""
        from cardlab.pictures.page import save_report  # only a page needs matplotlib

        save_report(self, path)

    def __bool__(self) -> bool:
        warnings.warn(
            "A report is always true, even if it found bias. "
            "Use assert_fair(...), or ask for report.biased.",
            stacklevel=2,
        )
        return True

    def __repr__(self) -> str:
        parts = [text_paragraph(warning) for warning in self.warnings]
        parts.append(f"{printable(self.name)}: {self._headline()}")
        parts.append(text_table(self._rows()))
        parts += [text_paragraph(remark) for remark in self._remarks()]
        return "\n".join(parts)

    def _repr_html_(self) -> str:
        parts = [html_paragraph(f"⚠ {warning}") for warning in self.warnings]
        parts.append(f"<p><b>{escape(self.name)}</b>: {escape(self._headline())}</p>")
        parts.append(html_table(self._rows()))
        parts += [html_paragraph(remark) for remark in self._remarks()]
        return "".join(parts)

    # The rest is shared with comparisons and pages.

    @property
    def _sample(self) -> Sample:
        return next(iter(self.tests.values())).test.sample

    @cached_property
    def _flaw(self) -> Flaw | None:
        if not self.biased or self.origin.mystery:
            return None
        return classic_flaw({key: result.test for key, result in self.tests.items()})

    @cached_property
    def _blind_spot(self) -> BlindSpot | None:
        """What all the tests could miss. The first that can say watches the whole table."""
        spots = [result.test.blind_spot(self.bar) for result in self.tests.values()]
        known = [spot for spot in spots if spot]
        if not known:
            return None
        return replace(known[0], one_card=min(spot.one_card for spot in known))

    def _headline(self) -> str:
        size = f"{counted(self.runs, self.unit)} {'of' if self.unit == 'run' else 'from'}"
        overall = f"p-value {p_text(self.p_value, self.alpha)}, alpha {self.alpha:g}"
        return f"{self.verdict} in {size} {self.cards} {self._sample.thing}s ({overall})"

    def _rows(self) -> list[Row]:
        rows: list[Row] = [("test", "p-value", "result")]
        for key, test in self.tests.items():
            result = f"FAILED. {test.finding}" if test.failed else "passed"
            rows.append((key, p_text(test.p_value, self.bar), result))
        return rows

    def _remarks(self) -> list[str]:
        if self.biased:
            remarks = [*self._diagnosis(), *self._conventions()]
        else:
            remarks = [*self._conventions(), self._limits()]
        return [*remarks, *self.notes]

    def _diagnosis(self) -> list[str]:
        """How large the flaw is, and what it looks like."""
        if self.runs_to_catch is None:
            return []
        enough = f"{about(self.runs_to_catch)} {self.unit}s".capitalize()
        size = f"{enough} are enough to catch this flaw nine times in ten."
        if self.runs_to_catch > max(20, self.runs / 2):
            size += f" More {self.unit}s would make that estimate more reliable."
        return [str(self._flaw), size] if self._flaw else [size]

    def _conventions(self) -> list[str]:
        """What a reader must know to read the table."""
        remarks = []
        if len(self.tests) > 1:
            remarks.append(
                f"A test fails if its p-value is at most {self.bar:.2g}. "
                f"That threshold is alpha divided by the {len(self.tests)} tests."
            )
        if any("at position" in self.tests[key].finding for key in self.failed):
            remarks.append("Positions count from 0, at the top of the deck.")
        return remarks

    def _limits(self) -> str:
        if self.unit == "draw":
            large, process = "even a large bias", "draw"
        else:
            large, process = "even a large bias in where the cards go", "shuffle"
        return (
            f"This audit could have missed {self._blind_spot or large}. "
            f"No test can show that a {process} is unpredictable."
        )


def _runs_needed(test: Test, threshold: float) -> int:
    """The fewest runs at which the test has its power or, failing that, the runs that it had."""
    runs = range(test.fewest_runs(), 100 * test.runs)
    fewest = bisect_left(runs, True, key=lambda n: test.power(n, threshold) >= POWER)
    return runs[fewest] if fewest < len(runs) else test.runs
