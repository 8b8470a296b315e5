"""The results of an audit, as text, as HTML and as plain data."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from cardlab.fairness.counting import Counts
from cardlab.fairness.laws import visible_bias
from cardlab.fairness.phrases import p_text, percent

Row = Sequence[str]


@dataclass(frozen=True)
class Result:
    """One test's result. `finding` is the oddest thing it saw, which matters only if it failed."""

    statistic: float
    p_value: float
    failed: bool
    finding: str
    counts: Counts = field(repr=False, compare=False)


@dataclass(frozen=True)
class Report:
    """What an audit found. `tests` holds each test's result, and `notes` what else to know."""

    name: str
    cards: int
    runs: int
    alpha: float
    tests: dict[str, Result]
    notes: tuple[str, ...] = ()

    @property
    def p_value(self) -> float:
        """Over all the tests: the smallest p-value times the number of tests (Bonferroni)."""
        return min(1.0, len(self.tests) * min(test.p_value for test in self.tests.values()))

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
        """Below this typical error in the cards' chances, the position test may see nothing."""
        if "position" not in self.tests:
            return None
        return visible_bias(self.cards, self.runs, self.alpha / len(self.tests))

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, ready for `json.dumps`."""
        fields = ("name", "cards", "runs", "alpha", "verdict", "biased", "p_value", "could_miss")
        shown = ("statistic", "p_value", "failed", "finding")
        tests = {key: {f: getattr(test, f) for f in shown} for key, test in self.tests.items()}
        return {f: getattr(self, f) for f in fields} | {"tests": tests, "notes": list(self.notes)}

    def __repr__(self) -> str:
        remarks = [textwrap.fill(remark, 88) for remark in self._remarks()]
        return "\n".join([f"{self.name}: {self._headline()}", text_table(self._rows()), *remarks])

    def _repr_html_(self) -> str:
        return "".join(
            [
                f"<p><b>{escape(self.name)}</b>: {escape(self._headline())}</p>",
                html_table(self._rows()),
                *(f"<p>{escape(remark)}</p>" for remark in self._remarks()),
            ]
        )

    def _headline(self) -> str:
        size = f"{self.runs:,} {'run' if self.runs == 1 else 'runs'} of {self.cards} cards"
        return f"{self.verdict} in {size} (p-value {overall_p(self)}, alpha {self.alpha:g})"

    def _rows(self) -> Sequence[Row]:
        return [("test", "p-value", "result")] + [
            (key, p_text(test.p_value), f"FAILED. {test.finding}" if test.failed else "passed")
            for key, test in self.tests.items()
        ]

    def _remarks(self) -> list[str]:
        if self.biased:
            return list(self.notes)
        size = self.could_miss
        if size is None or size >= 1:
            missed = "even a large bias in where the cards land"
        else:
            missed = f"errors of up to about {percent(size)} in how often cards land in each place"
        warning = "No test can show that a shuffle is unpredictable."
        return [f"This audit could have missed {missed}. {warning}", *self.notes]


class Comparison(tuple[Report, ...]):
    """Several reports, shown with one row for each."""

    def to_dict(self) -> list[dict[str, Any]]:
        return [report.to_dict() for report in self]

    def __repr__(self) -> str:
        return text_table(self._rows())

    def _repr_html_(self) -> str:
        return html_table(self._rows())

    def _rows(self) -> Sequence[Row]:
        return [("shuffle", "verdict", "p-value", "tests failed")] + [
            (r.name, r.verdict, overall_p(r), ", ".join(r.failed) or "none") for r in self
        ]


def overall_p(report: Report) -> str:
    """The overall p-value as text. If one test's is too small to represent, then so is this."""
    return p_text(report.p_value if report.p_value > 1e-299 else 0)


def text_table(rows: Sequence[Row]) -> str:
    """Rows in columns, with the last column wrapped to fit a terminal."""
    widths = [max(len(row[i]) for row in rows) + 2 for i in range(len(rows[0]) - 1)]
    lines = []
    for *cells, last in rows:
        start = "  " + "".join(c.ljust(width) for c, width in zip(cells, widths, strict=True))
        lines.append(start + f"\n{' ' * len(start)}".join(textwrap.wrap(last, 60)))
    return "\n".join(lines)


def html_table(rows: Sequence[Row]) -> str:
    """Rows as a table under a heading row. All text is escaped."""

    def line(row: Row, tag: str) -> str:
        styles = ["text-align:left;white-space:nowrap"] * (len(row) - 1) + ["text-align:left"]
        pairs = zip(row, styles, strict=True)
        return f"<tr>{''.join(f'<{tag} style={s!r}>{escape(c)}</{tag}>' for c, s in pairs)}</tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    head = f"<thead>{line(rows[0], 'th')}</thead>"
    return f"<table style='margin-left:0;table-layout:auto'>{head}<tbody>{body}</tbody></table>"
