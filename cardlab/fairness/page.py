"""A report or a comparison as one HTML page, for a reader who knows no statistics."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

from cardlab import __version__
from cardlab.arguments import kind_of, one_of
from cardlab.fairness.comparison import Comparison
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.panels import PANELS, draw_beside_fair, ring_the_extreme
from cardlab.fairness.player_tests import Count, CountsTest
from cardlab.fairness.report import NOT_ENOUGH, Report
from cardlab.fairness.testing import Test, fair_counterparts
from cardlab.fairness.wording import amount, p_text, rounded, sentence
from cardlab.files import write_whole
from cardlab.messages import counted, listed, printable
from cardlab.pages import render
from cardlab.pictures.picture import new_figure, picture

ENDINGS = (".html", ".htm")
PICTURES_IN_A_COMPARISON = 2  # pairs, for each report
LARGE_ERROR = 0.25  # if a typical error of this size could be missed, the verdict says so


@dataclass(frozen=True)
class Section:
    """What one test found. Its picture and that of a fair shuffle are each an <img>."""

    heading: str
    finding: str
    failed: bool
    caption: str = ""
    observed: str = ""
    fair: str = ""


def save_report(report: Report, path: str | os.PathLike[str]) -> None:
    path = checked_path(path)
    passed = [key for key in report.tests if key not in report.failed]
    part = _part(report.name, report, _clearest_first(report) + passed)
    _write(path, title=f"Is it fair? {report.name}", parts=[part], comparison=None)


def save_comparison(comparison: Comparison, path: str | os.PathLike[str]) -> None:
    path = checked_path(path)
    parts = []
    for name, report in comparison.named():
        keys = _clearest_first(report)[:PICTURES_IN_A_COMPARISON] or list(report.tests)[:1]
        parts.append(_part(name, report, keys))
    names = listed([part["name"] for part in parts])
    _write(
        path,
        title=f"Is it fair? {names}",
        parts=parts,
        verdict=_comparison_verdict(comparison),
        comparison=comparison,
    )


def checked_path(path: str | os.PathLike[str]) -> Path:
    path = Path(kind_of(path, (str, os.PathLike), "The path", "the name of a file"))
    one_of(path.suffix.lower(), "The ending of a report's file", ENDINGS)
    return path


def _write(path: Path, **content: Any) -> None:
    wording = {"amount": amount, "p_text": p_text, "counted": counted}
    about = {"version": __version__, "date": date.today().isoformat()}
    write_whole({path: render("fairness/page.html", **wording, **about, **content)})


def _part(name: str, report: Report, keys: Sequence[str]) -> dict[str, Any]:
    """All that the page says about one report, with a section for each of these tests."""
    assumption = report.sample.assumption()
    said_elsewhere = (assumption, report.origin.setting, *report.origin.how_read)
    return {
        "name": name,
        "report": report,
        "verdict": _verdict(report),
        "clearest_sign": _clearest_sign(report),
        "sections": _sections(report, keys),
        "hands": _hands(report),
        "typical_error": _typical_error(report),
        "left_out": [note for note in report.notes if note not in said_elsewhere],
    }


def _clearest_first(report: Report) -> list[str]:
    """The tests that failed: first those that a player could notice, and then by p-value."""
    results = report.tests
    return sorted(report.failed, key=lambda k: (not results[k].test.is_plain(), results[k].p_value))


def _verdict(report: Report) -> tuple[str, str]:
    noun = report.noun
    sample = counted(report.runs, noun)
    if not report.biased:
        return "No sign of bias was found.", (
            f"The results could well come from a fair {noun}, "
            f"but this check of {sample} could have missed {_missed([report])}."
        )
    if report.p_value < 1e-6:
        how_rare = "less than once in a million"
    else:
        how_rare = f"at most about once in {rounded(1 / report.p_value):,}"
    return f"The {noun} looks biased.", (
        f"If it were fair, a check of {sample} would give such an unusual result {how_rare} tries."
    )


def _missed(reports: Iterable[Report]) -> str:
    if all(report.could_miss and report.could_miss < LARGE_ERROR for report in reports):
        return "a small or rare bias"
    return "even a large bias"


def _clearest_sign(report: Report) -> str:
    """What the first of the page's sections has counted."""
    if not report.biased:
        return ""
    return sentence(report.tests[_clearest_first(report)[0]].test.sign())


def _comparison_verdict(comparison: Comparison) -> tuple[str, str]:
    biased = [name for name, report in comparison.named() if report.biased]
    if not biased:
        return "No sign of bias was found in any of them.", (
            f"The results could well come from fair {comparison[0].noun}s, "
            f"but this check could have missed {_missed(comparison)}."
        )
    return f"Bias was found in {len(biased)} of the {len(comparison)}: {listed(biased)}.", ""


def _typical_error(report: Report) -> str:
    """What the typical error that could have been missed means, if the report quotes one."""
    if report.could_miss is None or report.could_miss >= 1:
        return ""
    percentage = float(amount(100 * report.could_miss))
    gap = 10 * percentage
    return (
        f"A typical error of {percentage:g}% means that something which should happen 1,000 times "
        f"on average happens about {1000 - gap:,g} or {1000 + gap:,g} times on average."
    )


def _sections(report: Report, keys: Sequence[str]) -> list[Section]:
    fair_tests = fair_counterparts({key: report.tests[key].test for key in keys})
    sections = []
    for key in keys:
        result = report.tests[key]
        finding = result.finding.removesuffix(NOT_ENOUGH)  # the page says it in other words
        section = Section(result.test.heading(), finding, result.failed)
        if PANELS[key].caption:
            section = _with_pictures(section, result.test, fair_tests[key])
        sections.append(section)
    return sections


def _with_pictures(section: Section, test: Test, fair_test: Test) -> Section:
    observed, fair = (new_figure(400, 290, layout="constrained") for _ in range(2))
    ax, fair_ax = observed.add_subplot(), fair.add_subplot()
    draw_beside_fair(ax, test, fair_ax, fair_test)
    ring_the_extreme(ax, test)
    ring_the_extreme(fair_ax, fair_test)
    return replace(
        section,
        caption=PANELS[test.key].caption.format(thing=test.sample.thing),
        observed=picture(observed, printable(f"What came up. {section.finding}")).html(),
        fair=picture(fair, "The same picture for results that are known to be fair.").html(),
    )


def _hands(report: Report) -> dict[str, list[Count]]:
    """For deals, a table for each seat. It holds only counts that the verdict rests on."""
    sample = report.sample
    tests = [result.test for result in report.tests.values() if isinstance(result.test, CountsTest)]
    if not isinstance(sample, Dealing) or not tests:
        return {}
    return {
        seat: [row for test in tests for row in test.table(hand, report.bar)]
        for hand, seat in enumerate(sample.seats)
    }
