"""What an audit found, in words: as text, as HTML and as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cardlab.fairness.base import BlindSpot
from cardlab.fairness.display import Row, escape, html_table, text_paragraph, text_table
from cardlab.fairness.wording import counted, p_text


@dataclass(frozen=True)
class Result:
    """One test's result. `finding` is the oddest thing it saw, which matters only if it failed."""

    statistic: float
    p_value: float
    failed: bool
    finding: str
    test: Any = field(repr=False, compare=False)

    @property
    def counts(self) -> Any:
        return self.test.counts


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

    @property
    def p_value(self) -> float:
        """Over all the tests: the smallest p-value times the number of tests (Bonferroni)."""
        return min(1.0, len(self.tests) * min(test.p_value for test in self.tests.values()))

    @property
    def bar(self) -> float:
        """The p-value at which one test fails. The tests share alpha between them."""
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

    @property
    def could_miss(self) -> float | None:
        """Below this typical error, a bias spread over all the cards may well go unseen."""
        spot = self._blind_spot()
        return spot.typical_error if spot else None

    @property
    def could_miss_one(self) -> float | None:
        """One card could go to one place this many times too often, and perhaps go unseen."""
        spot = self._blind_spot()
        return min(spot.one_card, spot.always) if spot else None

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, ready for `json.dumps`. Its notes open with the warnings."""
        fields = ["name", "cards", "runs", "alpha", "bar", "verdict", "biased", "p_value"]
        data = {name: getattr(self, name) for name in [*fields, "could_miss", "could_miss_one"]}
        shown = "statistic", "p_value", "failed", "finding"
        tests = {key: {f: getattr(test, f) for f in shown} for key, test in self.tests.items()}
        return data | {"tests": tests, "notes": [*self.warnings, *self.notes]}

    def __repr__(self) -> str:
        lines = [text_paragraph(warning) for warning in self.warnings]
        lines += [f"{self.name}: {self._headline()}", text_table(self._rows())]
        return "\n".join(lines + [text_paragraph(remark) for remark in self._remarks()])

    def _repr_html_(self) -> str:
        parts = [f"<p>⚠ {escape(warning)}</p>" for warning in self.warnings]
        parts.append(f"<p><b>{escape(self.name)}</b>: {escape(self._headline())}</p>")
        parts.append(html_table(self._rows()))
        return "".join(parts + [f"<p>{escape(remark)}</p>" for remark in self._remarks()])

    def _headline(self) -> str:
        size = f"{counted(self.runs, self.unit)} {'of' if self.unit == 'run' else 'from'}"
        overall = f"p-value {p_text(self.p_value, self.alpha)}, alpha {self.alpha:g}"
        return f"{self.verdict} in {size} {self.cards} cards ({overall})"

    def _rows(self) -> list[Row]:
        rows: list[Row] = [("test", "p-value", "result")]
        for key, test in self.tests.items():
            result = f"FAILED. {test.finding}" if test.failed else "passed"
            rows.append((key, p_text(test.p_value, self.bar), result))
        return rows

    def _remarks(self) -> list[str]:
        remarks = []
        if (count := len(self.tests)) > 1:
            remarks.append(
                f"A test fails if its p-value is at most {self.bar:.2g}. "
                f"That threshold is alpha divided by the {count} tests."
            )
        if any("at position" in self.tests[key].finding for key in self.failed):
            remarks.append("Positions count from 0, at the top of the deck.")
        if not self.biased:
            missed = self._blind_spot() or "even a large bias in where the cards go"
            limit = "No test can show that a shuffle is unpredictable."
            remarks.append(f"This audit could have missed {missed}. {limit}")
        return [*remarks, *self.notes]

    def _blind_spot(self) -> BlindSpot | None:
        spots = (result.test.blind_spot(self.bar) for result in self.tests.values())
        return next(filter(None, spots), None)


class Comparison(tuple[Report, ...]):
    """Several reports, shown with one row for each."""

    def to_dict(self) -> list[dict[str, Any]]:
        return [report.to_dict() for report in self]

    def __repr__(self) -> str:
        return "\n".join([text_table(self._rows()), *self._warnings()])

    def _repr_html_(self) -> str:
        return html_table(self._rows()) + "".join(f"<p>{escape(w)}</p>" for w in self._warnings())

    def _rows(self) -> Sequence[Row]:
        return [("shuffle", "verdict", "p-value", "tests failed")] + [
            (r.name, r.verdict, p_text(r.p_value, r.alpha), ", ".join(r.failed) or "none")
            for r in self
        ]

    def _warnings(self) -> list[str]:
        return [f"{report.name}: {warning}" for report in self for warning in report.warnings]
