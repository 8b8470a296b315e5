"""An .xlsx workbook: the rows of the sheet that has the most numbers on it."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from cardlab.records.formats.text import read_text
from cardlab.records.formats.values import as_cell
from cardlab.records.messages import Remark
from cardlab.records.source import Row, Skipped, Source

DAMAGED = "this is not a sound .xlsx workbook: save it as CSV or .xlsx."


def read_workbook(data: bytes, most_bytes: int) -> Source:
    if _unpacked_size(data) > most_bytes:
        raise ValueError(
            f"the workbook unpacks to more than the limit of {most_bytes // 10**6} MB."
        )
    sheets = _sheets(data)
    numbers = {title: _count_numbers(rows) for title, rows in sheets.items()}
    best = max(sheets, key=lambda title: (numbers[title], len(sheets[title])))

    source = _source_of(sheets[best])
    source.format = f"a workbook, from its sheet {best!r}"
    source.unit = "row"
    for title in sheets:
        if title == best or not sheets[title]:
            continue
        source.skipped.append(Skipped(1, title, "another whole sheet"))
        if numbers[title] > max(numbers[best] / 10, 20):
            other = f"To test {title!r}, save it as a file of its own."
            source.warnings.append(Remark(f"Only the sheet {best!r} was read. {other}"))
    return source


def _unpacked_size(data: bytes) -> int:
    try:
        return sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile:
        raise ValueError(DAMAGED) from None


def _sheets(data: bytes) -> dict[str, list[Row]]:
    """The rows of each sheet that hold something."""
    from openpyxl import load_workbook  # slow to import, and seldom needed

    try:
        values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(io.BytesIO(data), read_only=True)
        pairs = zip(values.worksheets, formulas.worksheets, strict=True)
        sheets = {sheet.title: list(_rows(sheet, typed)) for sheet, typed in pairs}
    except MemoryError:
        raise
    except Exception:  # a damaged workbook can fail in any of the libraries that unpack it
        raise ValueError(DAMAGED) from None
    return sheets or {"": []}


def _rows(values: Any, formulas: Any) -> Iterator[Row]:
    """One sheet's rows. Where no value was saved for a formula, the cell shows the formula."""
    typed_rows = dict(_filled_rows(formulas))
    saved_rows = dict(_filled_rows(values))
    for number, typed in typed_rows.items():
        cells = [""] * (max(typed) + 1)
        for column, value in (typed | saved_rows.get(number, {})).items():
            cells[column] = " ".join(as_cell(value).split())
        yield Row.of_cells(number, cells)


def _filled_rows(sheet: Any) -> Iterator[tuple[int, dict[int, Any]]]:
    sheet.reset_dimensions()  # the size that a sheet records may be far too large, or too small
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if row and (cells := _filled_cells(row)):
            yield number, cells


def _filled_cells(row: Sequence[Any]) -> dict[int, Any]:
    """The values by column. It stops at the last, since thousands of empty cells may follow."""
    count = len(row) - row.count(None)
    cells: dict[int, Any] = {}
    for column, value in enumerate(row):
        if len(cells) == count:
            break
        if value is not None:
            cells[column] = value
    return cells


def _count_numbers(rows: list[Row]) -> int:
    return sum(len(re.findall(r"[0-9]+", row.text)) for row in rows)


def _source_of(rows: list[Row]) -> Source:
    """A sheet with one column holds lines of text, as when a CSV file was pasted into it."""
    if rows and all(len(row.cells) == 1 for row in rows):
        lines = [""] * rows[-1].number
        for row in rows:
            lines[row.number - 1] = row.text
        return read_text(lines)
    return Source(_with_gaps(rows), "a workbook")


def _with_gaps(rows: list[Row]) -> Iterator[Row]:
    """One empty row stands for each run of them, since it may end a deal."""
    expected = 1
    for row in rows:
        if row.number > expected:
            yield Row.of_cells(expected, [])
        yield row
        expected = row.number + 1
