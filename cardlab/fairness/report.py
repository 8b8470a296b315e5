"""What an audit found: as text, as HTML in a notebook, and as plain data."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from cardlab.fairness.distributions import POWER
from cardlab.fairness.flaws import Flaw, classic_flaw
from cardlab.fairness.testing import BlindSpot, Sample, Test
from cardlab.fairness.wording import (
    Row,
    about,
    escape,
    html_paragraph,
    html_table,
    p_text,
    rounded,
    text_paragraph,
    text_table,
)
from cardlab.messages import counted, printable

if TYPE_CHECKING:
    from cardlab.pictures import Picture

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
    setting: str = ""  # a sentence, if the verdict depends on a setting that the name leaves out


@dataclass(frozen=True)
class Report:
    """What an audit found. `tests` holds each test's result, and `notes` what else to know."""

    name: str
    cards: int
    runs: int
    alpha: float
    tests: dict[str, Result]
    notes: tuple[str, ...] = ()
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
        """About how many runs these tests need, to find this flaw nine times in ten.

        It is None if no bias was found, or if this audit had too few runs to say.
        """
        needed = [_runs_needed(self.tests[key].test, self.bar) for key in self.failed]
        known = [runs for runs in needed if runs]
        return rounded(min(known)) if known else None

    @property
    def resembles(self) -> str:
        """The method in `cardlab.shuffles` whose flaw explains all that was seen, or ""."""
        return self.flaw.name if self.flaw else ""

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
        """The report as plain data, ready for `json.dumps`."""
        names = ["name", "cards", "runs", "alpha", "bar", "verdict", "biased", "p_value"]
        names += ["runs_to_catch", "resembles", "could_miss", "could_miss_one"]
        data = {name: getattr(self, name) for name in names}
        data["tests"] = {}
        for key, result in self.tests.items():
            names = ["statistic", "p_value", "failed", "finding"]
            data["tests"][key] = {name: getattr(result, name) for name in names}
        data["notes"] = list(self.notes)
        return data

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report as one HTML page, with pictures, for someone who knows no statistics."""
        with needing_pictures():
            from cardlab.fairness.page import save_report

        save_report(self, path)

    def picture(self, tests: Iterable[str] | None = None) -> "Picture":
        """A panel for each test that failed, or for those named."""
        with needing_pictures():
            from cardlab.fairness.panels import draw_report

        return draw_report(self, tests)

    def __bool__(self) -> bool:
        raise TypeError(
            "A report is neither true nor false. Use assert_fair(...), or ask for report.biased."
        )

    def __repr__(self) -> str:
        parts = [f"{printable(self.name)}: {self._headline()}"]
        parts.append(text_table(self._rows()))
        parts += [text_paragraph(remark) for remark in self._remarks()]
        return "\n".join(parts)

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{escape(self.name)}</b>: {escape(self._headline())}</p>"]
        parts.append(html_table(self._rows()))
        parts += [html_paragraph(remark) for remark in self._remarks()]
        return "".join(parts)

    @property
    def sample(self) -> Sample:
        """What was tested."""
        return next(iter(self.tests.values())).test.sample

    @property
    def noun(self) -> str:
        """What one run is called: a shuffle, a deal or a draw."""
        return "shuffle" if self.unit == "run" else self.unit

    @cached_property
    def flaw(self) -> Flaw | None:
        """The classic flaw that `resembles` names, with its description and its fix."""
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
        return f"{self.verdict} in {size} {self.cards} {self.sample.thing}s ({overall})"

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
            remarks = [*self._conventions(), self.limits()]
        return [*remarks, *self.notes]

    def _diagnosis(self) -> list[str]:
        """What the flaw looks like, and how easily it is found."""
        remarks = [str(self.flaw)] if self.flaw else []
        if self.runs_to_catch:
            enough = f"{about(self.runs_to_catch)} {self.unit}s".capitalize()
            remarks.append(
                f"{enough} are enough to catch this flaw nine times in ten. "
                "That says how easily these tests find it, and not how large it is."
            )
        return remarks

    def to_catch(self) -> str:
        """The runs to catch, for a table."""
        if not self.biased:
            return "-"
        return about(self.runs_to_catch) if self.runs_to_catch else "cannot say"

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

    def limits(self) -> str:
        """What could have been missed, in words."""
        if self.unit == "draw":
            large, process = "even a large bias", "draw"
        else:
            large, process = "even a large bias in where the cards go", "shuffle"
        return (
            f"This audit could have missed {self._blind_spot or large}. "
            f"No test can show that a {process} is unpredictable."
        )


def _runs_needed(test: Test, threshold: float) -> int | None:
    """The fewest runs at which the test has its power, if it had at least twice as many.

    A flaw that was only just caught was probably caught by luck, and looks easier than it is.
    """
    runs = range(test.fewest_runs(), test.runs // 2 + 1)
    fewest = bisect_left(runs, True, key=lambda n: test.power(n, threshold) >= POWER)
    return runs[fewest] if fewest < len(runs) else None


@contextmanager
def needing_pictures() -> Iterator[None]:
    """An audit needs only numpy and scipy. Say what to install if it is asked to draw."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"A page or a plot needs {error.name}. Install what they use: "
            "pip install matplotlib jinja2",
            name=error.name,
        ) from None
