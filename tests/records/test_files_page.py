"""Each example in docs/files.md gives what its comment says."""

import re
from pathlib import Path

import pytest

import cardlab
from cardlab.cli import main

PAGE = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
FILES = re.findall(r"(?ms)^`(\w+\.\w+)` .*?^```text\n(.*?)^```", PAGE)
COMMANDS = re.findall(r"(?m)^- `cardlab audit (\S+)(.*)`", PAGE)
CALLS = re.findall(r'(?m)^(read_\w+)\("(.+?)"(.*)\)(?:\.(\w+))?  # (.*)', PAGE)


@pytest.mark.parametrize(("function", "name", "options", "attribute", "expected"), CALLS)
def test_an_example(function, name, options, attribute, expected, file):
    pairs = re.findall(r'(\w+)=(?:"(.*?)"|True)', options)
    arguments = {option: value or True for option, value in pairs}
    try:
        record = getattr(cardlab, function)(file(dict(FILES)[name]), **arguments)
        result = getattr(record, attribute) if attribute else record
    except ValueError as error:
        result = error
    assert expected in str(result)


def test_every_file_has_an_example():
    assert [name for name, _ in FILES] == [name for _, name, *_ in CALLS] != []
    assert COMMANDS


def test_the_lines_that_are_kept_skipped_and_bad(file):
    block = re.search(r"(?s)each line\n\n```text\n(.*?)\n```", PAGE)[1]
    lines, fates = zip(*(re.split(" {2,}", line) for line in block.splitlines()), strict=True)
    path = file("\n".join(lines))
    orders = cardlab.read_orders(path, skip_bad=True)
    found = {line: f"skipped: {reason}" for line, _, reason in orders.skipped}
    found |= dict.fromkeys(orders.lines.tolist(), "kept")
    with pytest.raises(ValueError, match="is bad") as error:
        cardlab.read_orders(path)
    for line, flaw in re.findall(r"line (\d+) \(\w+\) has (.*)", str(error.value)):
        found[int(line)] = f"bad: {flaw}"
    assert [found[line] for line in sorted(found)] == [fate.split(",")[0] for fate in fates]


@pytest.mark.parametrize(("name", "flags"), COMMANDS)
def test_a_command(name, flags, file):
    assert main(["audit", str(file(dict(FILES)[name])), *flags.split()]) == 0
