"""A report or a comparison as one HTML page, for a reader who knows no statistics."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from cardlab import __version__
from cardlab.arguments import kind_of, one_of
from cardlab.fairness import Comparison, Report
from cardlab.fairness.deal_tests import Dealing
from cardlab.fairness.display import printable
from cardlab.fairness.hand_counts import Count, hand_counts
from cardlab.fairness.simulation import fair_counterparts
from cardlab.fairness.wording import about, amount, counted, listed, p_text, rounded
from cardlab.files import write_whole
from cardlab.pictures.panels import CAPTIONS, draw_beside_fair
from cardlab.pictures.picture import new_figure, picture

ENDINGS = (".html", ".htm")
PICTURES_IN_A_COMPARISON = 2  # pairs, for each report


@dataclass(frozen=True)
class Pictured:
    """One test's picture, and the same for a fair shuffle, each as an <img>."""

    key: str
    caption: str
    observed: str
    fair: str


def save_report(report: Report, path: str | os.PathLike[str]) -> None:
    path = checked_path(path)
    passed = [key for key in report.tests if key not in report.failed]
    part = _part(report.name, report, report.failed + passed)
    _write(path, title=report.name, parts=[part], comparison=None)


def save_comparison(comparison: Comparison, path: str | os.PathLike[str]) -> None:
    path = checked_path(path)
    parts = []
    for name, report in comparison._named():
        p_values = {key: report.tests[key].p_value for key in report.failed}
        clearest = sorted(p_values, key=p_values.__getitem__)
        keys = clearest[:PICTURES_IN_A_COMPARISON] or list(report.tests)[:1]
        parts.append(_part(name, report, keys))
    summary = {
        "verdict": _comparison_verdict(comparison),
        "rows": comparison._rows(),
        "warnings": comparison._warnings(),
        "remarks": comparison._remarks(),
        "biased": any(report.biased for report in comparison),
    }
    _write(path, title=listed([part["name"] for part in parts]), parts=parts, comparison=summary)


def checked_path(path: str | os.PathLike[str]) -> Path:
    path = Path(kind_of(path, (str, os.PathLike), "The path", "the name of a file"))
    one_of(path.suffix.lower(), "The ending of a report's file", ENDINGS)
    return path


def _write(path: Path, **content: Any) -> None:
    templates = Environment(
        loader=PackageLoader("cardlab.pictures", "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(amount=amount, p_text=p_text, counted=counted)
    page = templates.get_template("page.html").render(
        version=__version__, date=date.today().isoformat(), **content
    )
    write_whole({path: page.encode(errors="replace")})


def _part(name: str, report: Report, keys: Sequence[str]) -> dict[str, Any]:
    """All that the page says about one report, with pictures of these tests."""
    return {
        "name": name,
        "report": report,
        "noun": _noun(report),
        "verdict": _verdict(report),
        "diagnosis": report._diagnosis(),
        "pictures": _pictures(report, keys),
        "hands": _hands(report),
        "conventions": report._conventions(),
        "limits": report._limits(),
        "left_out": [note for note in report.notes if note not in report.origin.how_read],
    }


def _noun(report: Report) -> str:
    return "shuffle" if report.unit == "run" else report.unit


def _verdict(report: Report) -> tuple[str, str]:
    noun = _noun(report)
    sample = counted(report.runs, noun)
    if not report.biased:
        return "No sign of bias was found.", (
            f"What came up in {sample} is within what a fair {noun} gives by chance, "
            f"although a bias too small to show in {sample} could still be there."
        )
    if report.p_value < 1e-6:
        how_rare = "less than once in a million"
    else:
        how_rare = f"about once in {rounded(1 / report.p_value):,}"
    return f"The {noun} is biased.", (
        f"What came up in {sample} is so unusual that a fair {noun} would give something like it "
        f"{how_rare} checks like this one."
    )


def _comparison_verdict(comparison: Comparison) -> tuple[str, str]:
    to_catch = {name: r.runs_to_catch for name, r in comparison._named() if r.runs_to_catch}
    if not to_catch:
        return "No sign of bias was found in any of them.", (
            "What came up is within what chance gives, "
            "although a bias too small to show in this many tries could still be there."
        )
    first = f"Bias was found in {len(to_catch)} of the {len(comparison)}: {listed([*to_catch])}."
    worst = min(to_catch, key=to_catch.__getitem__)
    flaw = "Its flaw" if len(to_catch) == 1 else f"The largest flaw, that of {worst},"
    return first, f"{flaw} shows in {about(to_catch[worst])} {_noun(comparison[0])}s."


def _pictures(report: Report, keys: Sequence[str]) -> list[Pictured]:
    tests = {key: report.tests[key].test for key in keys}
    fair_tests = fair_counterparts(tests)
    pictured = []
    for key, test in tests.items():
        observed, fair = (new_figure(400, 290, layout="constrained") for _ in range(2))
        draw_beside_fair(observed.add_subplot(), test, fair.add_subplot(), fair_tests[key])
        observed_picture = picture(
            observed, printable(f"What came up. {report.tests[key].finding}")
        )
        fair_picture = picture(fair, "The same picture for a shuffle that is known to be fair.")
        pictured.append(Pictured(key, CAPTIONS[key], observed_picture.html(), fair_picture.html()))
    return pictured


def _hands(report: Report) -> dict[str, list[Count]]:
    """For deals, a table of counts for each seat."""
    sample = report._sample
    if not isinstance(sample, Dealing):
        return {}
    return dict(zip(sample.seats, hand_counts(sample, report.bar), strict=False))
