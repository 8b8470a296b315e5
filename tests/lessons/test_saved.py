"""The lessons as they are saved. nbval checks that running them gives the same outputs."""

import base64
import io
import re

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
    assert all(cell.metadata["deletable"] is False for cell in cells)
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not any("widget" in kind for kind in output.get("data", {}))
        if "image/png" in output.get("data", {}) and "text/html" not in output.data:
            assert output.metadata["image/png"]["alt"]
    links = re.findall(r"\]\(([^)]+)\)", "".join(c.source for c in cells if c not in code))
    assert "glossary.md" in links
    assert set(links) <= set(FILES)


def test_an_export_has_every_picture_described_and_the_deal_moving():
    exporter = HTMLExporter(template_name="basic")  # the one that handouts use
    page, _ = exporter.from_filename(str(FILES["06_dealing_in_motion.ipynb"]))
    images = re.findall(r'<img alt="([^"]*)"[^>]*base64,([^"]+)"', page)
    assert len(images) == page.count("<img ")
    assert not any("No description" in alt for alt, _ in images)
    frames = [Image.open(io.BytesIO(base64.b64decode(data))).n_frames for _, data in images]
    assert sum(count > 20 for count in frames) == 2


def test_the_class_sheet_can_be_filled_in_part_and_read(tmp_path):
    lines = FILES["class_sheet.csv"].read_text(encoding="utf-8").splitlines()
    for i, deck in enumerate(many_orders(shuffles.riffle, 10, 12, seed=1) + 1, 1):
        lines[i] = f"Pair {i}," + ",".join(map(str, deck))
    (tmp_path / "filled.csv").write_text("\n".join(lines), encoding="utf-8")
    report = audit_orders(read_orders(tmp_path / "filled.csv"))
    assert (report.runs, report.cards, "rising" in report.failed) == (12, 10, True)
