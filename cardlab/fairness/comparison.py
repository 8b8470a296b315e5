"""Audit any kind of subject: several in one table, or one in a test suite."""

import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from cardlab.arguments import Seed
from cardlab.fairness.audits import audit, audit_deals, audit_orders, list_or_size
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.refusals import first_of
from cardlab.fairness.report import Report, needing_pictures
from cardlab.fairness.testing import Keys
from cardlab.fairness.wording import (
    Row,
    html_paragraph,
    html_table,
    p_text,
    text_paragraph,
    text_table,
)
from cardlab.records import Deals

MOST_SUBJECTS = 50


class Comparison(tuple[Report, ...]):
    """Several reports, shown with one row for each."""

    def to_dict(self) -> list[dict[str, Any]]:
        return [report.to_dict() for report in self]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML page: the table, and then each report with its pictures."""
        with needing_pictures():
            from cardlab.fairness.page import save_comparison

        save_comparison(self, path)

    def __bool__(self) -> bool:
        raise TypeError(
            "A comparison is neither true nor false. Use assert_fair(...), or ask for "
            "any(report.biased for report in comparison)."
        )

    def __repr__(self) -> str:
        parts = [text_table(self._rows())]
        parts += [text_paragraph(remark) for remark in self._remarks()]
        return "\n".join(parts)

    def _repr_html_(self) -> str:
        parts = [html_table(self._rows())]
        parts += [html_paragraph(remark) for remark in self._remarks()]
        return "".join(parts)

    def named(self) -> list[tuple[str, Report]]:
        """Each report with its name, which is numbered if another has the same."""
        uses = Counter(report.name for report in self)
        return [
            (report.name if uses[report.name] == 1 else f"{report.name} ({i})", report)
            for i, report in enumerate(self, 1)
        ]

    def _unit(self) -> str:
        return f"{self[0].unit}s" if len(self) else "runs"

    def _rows(self) -> list[Row]:
        runs = self._unit()
        subject = "shuffle" if runs == "runs" else "record"
        rows: list[Row] = [
            (subject, "verdict", runs, f"{runs} to catch", "p-value", "tests failed")
        ]
        for name, report in self.named():
            to_catch = report.to_catch()
            p_value = p_text(report.p_value, report.alpha)
            failed = ", ".join(report.failed) or "none"
            rows.append((name, report.verdict, f"{report.runs:,}", to_catch, p_value, failed))
        return rows

    def have_the_same_tests(self) -> bool:
        """But for the one test that only a record needs."""
        return len({frozenset(report.tests) - {"rising_steps"} for report in self}) <= 1

    def _remarks(self) -> list[str]:
        remarks = []
        for name, report in self.named():
            said = [f"This looks like {report.flaw.title}."] if report.flaw else []
            if report.origin.setting:
                said.append(report.origin.setting)
            if said:
                words = " ".join(said)
                remarks.append(f"{name}: {words[0].lower()}{words[1:]}")
        runs = self._unit()
        if any(report.biased for report in self):
            remarks.append(
                f"{runs.capitalize()} to catch is how many {runs} these tests need, to find a flaw "
                "nine times in ten. Neither it nor the p-value says how large a flaw is."
            )
        if not self.have_the_same_tests():
            remarks.append("They were not all given the same tests. Each report lists its own.")
        return remarks


def compare(
    *shuffles: Any,
    cards: int | Iterable[Any] | None = None,
    runs: int = 10_000,
    seed: Seed = None,
    alpha: float | None = None,
    tests: Keys = None,
) -> Comparison:
    """Audit shuffles and records alike, and show them in one table with any finished reports.

    The options are those of `audit`. Unless `cards` and `alpha` are given, they are those of the
    records and reports, or else 52 and 0.01. The result is a tuple of reports.

    >>> from cardlab.shuffles import fisher_yates, sattolo
    >>> [report.runs_to_catch for report in compare(fisher_yates, sattolo, runs=500, seed=1)]
    [None, 8]
    """
    check_how_many(shuffles)
    if isinstance(tests, Iterator):
        tests = list(tests)
    reports = {i: report for i, report in enumerate(shuffles) if isinstance(report, Report)}
    if alpha is None:
        alpha = next(iter(reports.values())).alpha if reports else 0.01

    # Records come first, so that a mismatch is refused before any long wait for a shuffle.
    functions = {}
    for i, subject in enumerate(shuffles):
        if i not in reports:
            auditor = auditor_for(subject)
            if auditor is audit:
                functions[i] = subject
            else:
                reports[i] = auditor(subject, alpha=alpha, tests=tests)
    given = list(reports.values())
    if cards is None:
        cards = given[0].cards if given else 52
    deck = list_or_size(cards)
    _check_comparable(given, deck if isinstance(deck, int) else len(deck), alpha)
    if functions and given and given[0].unit != "run":
        raise ValueError(
            f"{given[0].name} holds deals, which cannot be compared with a shuffle's whole decks. "
            "Deal hands from the shuffle, and compare those."
        )

    for i, shuffle in functions.items():
        reports[i] = audit(shuffle, deck, runs, seed, alpha, tests)
    return Comparison(reports[i] for i in range(len(shuffles)))


def assert_fair(subject: Any, **options: Any) -> Any:
    """For a test suite: raise an AssertionError that holds the whole report, if bias is found.

    `subject` is a shuffle, a record, a report or a comparison. The options are those of its audit,
    whose report is returned.

    >>> import random
    >>> assert_fair(random.shuffle, runs=1000, seed=1).verdict
    'no bias found'
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if isinstance(subject, Report | Comparison):
        if options:
            raise ValueError(f"A report is finished, so it takes no {', '.join(options)}.")
        report = subject
    else:
        auditor = audit_deals if "deck" in options else auditor_for(subject)
        if auditor is audit_orders and np.iterable(options.get("cards")) and "start" not in options:
            options["start"] = options.pop("cards")  # both are the cards in their starting order
        _, *allowed = inspect.signature(auditor).parameters
        for option in options:
            if option not in allowed:
                raise ValueError(f"The options here are {', '.join(allowed)}, not {option}.")
        report = auditor(subject, **options)
    if any(each.biased for each in (report if isinstance(report, Comparison) else [report])):
        raise AssertionError(f"The audit found bias.\n{report}")
    return report


def auditor_for(subject: Any) -> Callable[..., Report]:
    """`audit`, `audit_orders` or `audit_deals`, whichever suits the subject."""
    if isinstance(subject, str | os.PathLike):
        raise ValueError(
            f"{os.fspath(subject)!r:.60} is only a name. Give the shuffle itself or, for a file, "
            "what read_orders or read_deals returns."
        )
    if isinstance(subject, Deals):
        return audit_deals
    if callable(subject) or not isinstance(subject, Iterable):
        return audit  # which says what is wrong with anything that is no shuffle
    first_row = first_of(subject)
    if callable(first_row):
        return audit
    if isinstance(first_of(first_row), list | np.ndarray):  # it holds hands, and not cards
        return audit_deals
    return audit_orders


def check_how_many(subjects: Sequence[Any]) -> None:
    if not subjects:
        raise ValueError("compare needs at least one shuffle, such as shuffles.naive_swap.")
    if len(subjects) > MOST_SUBJECTS:
        raise ValueError(f"compare takes at most {MOST_SUBJECTS} subjects, not {len(subjects)}.")


def _check_comparable(reports: Sequence[Report], cards: int, alpha: float) -> None:
    """How many runs catch a flaw depends on the game and on alpha, so those must be the same."""
    for report in reports:
        first = reports[0]
        if _game(report) != _game(first):
            raise ValueError(
                f"{first.name} holds {_game(first)}, and {report.name} holds {_game(report)}. "
                "Only records of the same kind and size can be compared."
            )
        if _copies(report) != _copies(first):
            raise ValueError(f"{first.name} and {report.name} were dealt from different decks.")
        if report.cards != cards:
            raise ValueError(f"{report.name} has {report.cards} cards, not {cards}.")
        if report.alpha != alpha:
            raise ValueError(
                f"{report.name} was audited at alpha {report.alpha:g}, not {alpha!r}. "
                "Verdicts can be compared only at the same alpha."
            )


def _game(report: Report) -> str:
    sample = report.sample
    if isinstance(sample, Dealing):
        return f"deals of {' + '.join(map(str, sample.sizes))} from {report.cards} cards"
    return f"orders of {report.cards} cards"


def _copies(report: Report) -> list[int]:
    """What the deck is made of, whatever its cards are called."""
    sample = report.sample
    return sorted(sample.deck.values()) if isinstance(sample, Dealing) else []
