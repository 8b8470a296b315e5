"""Stage 1: a file's format gives its rows of cells. A format is known by content, not by name."""

import hashlib
import io
import json
import os
import re
import sys
from pathlib import Path

from cardlab.arguments import kind_of
from cardlab.records.formats.json_records import read_json
from cardlab.records.formats.pbn import read_pbn
from cardlab.records.formats.text import lines_of, read_text
from cardlab.records.formats.workbook import read_workbook
from cardlab.records.source import LONGEST_ROW, Source

FilePath = str | os.PathLike[str]
MOST_BYTES = 500_000_000
ZIP = b"PK\x03\x04"  # how a workbook starts
BINARY = re.compile(r"[\x00-\x08]")
PBN = re.compile(r'(?i)\[\s*Deal\s*"')
LIN = re.compile(r"(?m)(^|\|)md\|[1-4]")
JSON_OBJECTS = re.compile(r'[\s\[]*\{\s*"')
NESTED_LISTS = re.compile(r"\s*\[\s*\[")


def name_of(path: FilePath) -> str:
    """What messages call a file."""
    kind_of(path, (str, os.PathLike), "The path", "the name of a file")
    return "standard input" if path == "-" else Path(path).name


def open_source(path: FilePath) -> Source:
    """The rows of a file, or of standard input for "-"."""
    data = _bytes_of(path)
    source = read_workbook(data, MOST_BYTES) if data.startswith(ZIP) else _read_characters(data)
    source.name = name_of(path)
    source.file_name = "" if path == "-" else source.name
    source.sha256 = hashlib.sha256(data).hexdigest()
    return source


def _bytes_of(path: FilePath) -> bytes:
    too_large = ValueError(f"the file is larger than the limit of {MOST_BYTES // 10**6} MB.")
    if path != "-":
        if Path(path).stat().st_size > MOST_BYTES:
            raise too_large
        return Path(path).read_bytes()
    if sys.stdin is None:
        raise ValueError("it is closed, so there is nothing to read.")
    data = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise too_large
    return data


def _read_characters(data: bytes) -> Source:
    file = io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data), "replace")
    start = file.read(LONGEST_ROW)
    file.seek(0)
    if BINARY.search(start[:2000].rstrip("\x00")):
        raise ValueError("this is neither text nor an .xlsx workbook: save it as CSV or as .xlsx.")
    if PBN.search(start):
        return read_pbn(file.read())
    if LIN.search(start):
        raise ValueError("this is a LIN file of bridge deals: export them as PBN, and read that.")
    if JSON_OBJECTS.match(start):
        return read_json(file.read())
    if NESTED_LISTS.match(start):
        try:
            return read_json(file.read())
        except ValueError:  # Python and numpy print lists of lists that are not JSON
            file.seek(0)
    return read_text(lines_of(file))
