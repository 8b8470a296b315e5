"""The lessons as they are saved. nbval checks that running them gives the same outputs."""

import base64
import io
import re
import runpy
from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter
from PIL import Image

from cardlab import audit_orders, read_orders, shuffles
from cardlab.classroom.course import originals
from cardlab.fairness import many_orders

FILES = {path.name: path for path in originals()}
LESSONS = [name for name in FILES if name.endswith(".ipynb")]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_saved_clean(name):
    cells = nbformat.read(FILES[name], 4).cells
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert FILES[name].stat().st_size < 1_500_000
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not any("widget" in kind for kind in output.get("data", {}))
    links = re.findall(r"\]\(([^)]+)\)", "".join(c.source for c in cells if c not in code))
    assert "glossary.md" in links
    assert set(links) <= set(FILES)


def test_an_export_has_every_picture_described_and_the_deal_moving():
    page, _ = HTMLExporter().from_filename(str(FILES["06_dealing_in_motion.ipynb"]))
    images = re.findall(r'<img alt="([^"]*)"[^>]*base64,([^"]+)"', page)
    assert len(images) == page.count("<img ")
    assert not any("No description" in alt for alt, _ in images)
    frames = [Image.open(io.BytesIO(base64.b64decode(data))).n_frames for _, data in images]
    assert sum(count > 30 for count in frames) == 2


def test_the_class_sheet_can_be_filled_in_part_and_read(tmp_path):
    lines = FILES["class_sheet.csv"].read_text(encoding="utf-8").splitlines()
    for i, deck in enumerate(many_orders(shuffles.riffle, 10, 12, seed=1) + 1, 1):
        lines[i] = f"Pair {i}," + ",".join(map(str, deck))
    (tmp_path / "filled.csv").write_text("\n".join(lines), encoding="utf-8")
    report = audit_orders(read_orders(tmp_path / "filled.csv"))
    assert (report.runs, report.cards, "rising" in report.failed) == (12, 10, True)


PLANS = (Path(__file__).parent.parent / "docs" / "plans.md").read_text(encoding="utf-8")
MATERIAL = re.findall(r'(?:\| |; )(\d\d)( Part \d| "[^(]*")? \(\d', PLANS)


def code_for(number, material):
    """The cells that a plan has a class run: the opening, and then the parts or the sections."""
    path = next(FILES[name] for name in LESSONS if name.startswith(number))
    sections, code, found, running = re.findall(r'"([^"]+)"', material), [], [], True
    for cell in nbformat.read(path, 4).cells[1:]:
        if cell.cell_type == "code" and running:
            code.append(cell.source)
        elif cell.cell_type == "markdown":
            for title in re.findall(r"(?m)^##? (.*)", cell.source):
                running = title in sections
                found.append(title if running else title.partition(":")[0])
    assert set(sections or [material.strip()]) <= {"", *found}
    return code


@pytest.mark.parametrize(("number", "material"), dict.fromkeys(MATERIAL))
def test_every_plan_runs_as_written(number, material, tmp_path):
    code = code_for(number, material)
    if '"' in material:  # a whole lesson or a part runs from the top, just as nbval runs it
        (tmp_path / "period.py").write_text("\n".join(code), encoding="utf-8")
        runpy.run_path(tmp_path / "period.py")


def test_no_period_of_the_plans_is_overlooked():
    periods = re.findall(r"(?m)^\| \d+ \| ([^|]*)", PLANS)
    assert len(MATERIAL) == len(re.findall(r"(?:^|; )\d\d ", "; ".join(periods))) > 20
