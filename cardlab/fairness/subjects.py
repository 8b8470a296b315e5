"""Audit whatever is given: a shuffle, a record of orders or of deals, or a finished report."""

import inspect
import os
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from cardlab.fairness.audits import audit, audit_deals, audit_orders, first_of
from cardlab.fairness.report import Report
from cardlab.records import Deals


def assert_fair(subject: Any, **options: Any) -> Report:
    """For a test suite: raise an AssertionError that holds the whole report, if bias is found.

    `subject` is a shuffle, a record or a report, and the options are those of its audit.

    >>> import random
    >>> assert_fair(random.shuffle, runs=1000, seed=1).verdict
    'no bias found'
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    if isinstance(subject, Report):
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
    if report.biased:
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
