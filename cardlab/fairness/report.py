"""What an audit found, in words: as text, as HTML and as plain data."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

Row = Sequence[str]
SMALLEST_P = 1e-300


class BlindSpot(NamedTuple):
    """The errors that an audit catches nine times in ten. Smaller ones it may well miss."""

    spread: float  # a typical relative error, when all the cards' chances are a little off
    single: float  # how many times too often one card goes to one place, when only it is off
    most: float  # how many times too often it would go there if it always did
    places: str
    going: str

    def __str__(self) -> str:
        spread = f"errors of about {percent(self.spread)}" if self.spread < 1 else "large errors"
        single = f"a single card {self.going} {too_often(self.single)}"
        if self.single >= self.most:
            single = f"even a single card always {self.going}"
        return f"{spread} spread over all the cards and {self.places}, or {single}"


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
        return spot.spread if spot else None

    @property
    def could_miss_one(self) -> float | None:
        """One card could go to one place this many times too often, and perhaps go unseen."""
        spot = self._blind_spot()
        return min(spot.single, spot.most) if spot else None

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, ready for `json.dumps`. Its notes open with the warnings."""
        fields = ["name", "cards", "runs", "alpha", "bar", "verdict", "biased", "p_value"]
        data = {name: getattr(self, name) for name in [*fields, "could_miss", "could_miss_one"]}
        shown = "statistic", "p_value", "failed", "finding"
        tests = {key: {f: getattr(test, f) for f in shown} for key, test in self.tests.items()}
        return data | {"tests": tests, "notes": [*self.warnings, *self.notes]}

    def __repr__(self) -> str:
        lines = [textwrap.fill(warning, 88) for warning in self.warnings]
        lines += [f"{self.name}: {self._headline()}", text_table(self._rows())]
        return "\n".join(lines + [textwrap.fill(remark, 88) for remark in self._remarks()])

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
            bar = f"a p-value of {self.bar:.2g} or less ({self.alpha:g} / {count})"
            remarks.append(f"The {count} tests share alpha, so each one fails at {bar}.")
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


def text_table(rows: Sequence[Row]) -> str:
    """Rows in columns, with the last column wrapped to fit a terminal."""
    widths = [max(len(row[i]) for row in rows) + 2 for i in range(len(rows[0]) - 1)]
    lines = []
    for *cells, last in rows:
        start = "  " + "".join(c.ljust(width) for c, width in zip(cells, widths, strict=True))
        lines.append(start + f"\n{' ' * len(start)}".join(textwrap.wrap(last, 60)))
    return "\n".join(lines)


def html_table(rows: Sequence[Row]) -> str:
    """Rows as a table under a heading row. All text is escaped, and only the last column wraps."""

    def line(row: Row, tag: str) -> str:
        *cells, last = map(escape, row)
        narrow = [f"<{tag} style='text-align:left;white-space:nowrap'>{c}</{tag}>" for c in cells]
        return f"<tr>{''.join(narrow)}<{tag} style='text-align:left'>{last}</{tag}></tr>"

    body = "".join(line(row, "td") for row in rows[1:])
    head = f"<thead>{line(rows[0], 'th')}</thead>"
    return f"<table style='margin-left:0;table-layout:auto'>{head}<tbody>{body}</tbody></table>"


# Numbers as a report says them.


def p_text(p_value: float, bar: float) -> str:
    """A p-value to two figures, or to four if it is close to the bar; never as 0.

    >>> p_text(0.03456, 0.01), p_text(0.01004, 0.01), p_text(0.0, 0.01)
    ('0.035', '0.01004', '< 1e-300')
    """
    if p_value < 10 * SMALLEST_P:  # an overall p-value is a few times its smallest test's
        return f"< {SMALLEST_P}"
    return f"{p_value:.4g}" if f"{p_value:.2g}" == f"{bar:.2g}" else f"{p_value:.2g}"


def place(position: int, cards: int) -> str:
    """A position, counted from 0 as in Python and in the pictures.

    >>> [place(position, 54) for position in (0, 1, 53)]
    ['first', 'at position 1', 'last']
    """
    return {0: "first", cards - 1: "last"}.get(position, f"at position {position}")


def how_often(seen: int, expected: float) -> str:
    """A count beside what a fair shuffle would give.

    >>> how_often(270, 200)
    'about 35% too often (270 times, against 200 by chance)'
    """
    size = f"about {too_often(seen / expected)}" if seen else "far too seldom"
    return f"{size} ({counted(seen, 'time')}, against {amount(expected)} by chance)"


def too_often(ratio: float) -> str:
    if ratio >= 2:
        return f"{amount(ratio)} times as often as it should"
    return f"{percent(abs(ratio - 1))} too {'often' if ratio > 1 else 'seldom'}"


def beside(number: float, other: float) -> str:
    """The number, with enough decimals to show how it differs from the other."""
    decimals = next((d for d in range(1, 6) if abs(number - other) >= 10 ** (1 - d)), 2)
    return f"{number:.{decimals}f}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" if number == 1 else f"{number:,} {thing}s"


def amount(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def percent(share: float) -> str:
    return f"{amount(100 * share)}%"
