"""Lists as Python, numpy and R print them: a list may wrap over lines, or share a line."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from cardlab.records.source import LONGEST_ROW, Row
from cardlab.records.tokens import is_card, tokens

LIST = re.compile(r"\[([^\[\]]{0,100000}+)\]|\(([^\[\]()]{0,100000}+)\)")  # with none inside it
# An item of an outer list, which may be missing or cut short; then the outer list's end, if any.
ITEM = re.compile(r"(\[[^\[\]]*+(?:\]|$)|\([^\[\]()]*+\)|\bnull|\bNone)(\s*\])?")
NESTED = re.compile(r"\[\s*(array\()?[\[(]|\(\s*\(")
R_MARGIN = re.compile(r" *\[([0-9]+)\] ")  # R starts a line with the position of its first item


def one_list_to_a_row(rows: Iterable[Row]) -> Iterator[Row]:
    """Join the lines of a list that wraps, and separate the lists that share a line."""
    held: list[Row] = []  # the lines since a list was opened
    length = 0
    for row in rows:
        if held and length < LONGEST_ROW and _continues(held, row):
            held.append(row)
            length += len(row.text) + 1
            continue
        if held:
            yield from _separated(held)
            held = []
        if ("[" in row.text or "(" in row.text) and not (row.is_comment or _is_one_list(row)):
            held = [row]
            length = len(row.text)
        else:
            yield row
    if held:
        yield from _separated(held)


def _is_one_list(row: Row) -> bool:
    """Does the line end in its only list? Then it is a row as it stands."""
    return row.text.endswith("]") and row.text.count("[") == 1 and "(" not in row.text


def _is_from_r(row: Row) -> bool:
    return row.text.lstrip().startswith("[1] ")


def _is_open(held: list[Row]) -> bool:
    """Is the last list of the first line still open at the end of these lines?"""
    if len(held) > 1 and "]" in held[-1].text:
        return False
    return held[0].text.rfind("[") > held[0].text.rfind("]")


def _continues(held: list[Row], row: Row) -> bool:
    if _is_from_r(held[0]):
        margin = R_MARGIN.match(row.text)
        return margin is not None and int(margin[1]) > 2
    return _is_open(held) and "[" not in row.text


def _separated(held: list[Row]) -> Iterator[Row]:
    """The rows in the lines of one list, or in one line of several lists."""
    first = held[0]
    if _is_from_r(first):
        yield replace(first, text=" ".join(R_MARGIN.sub("", row.text, count=1) for row in held))
        return
    if len(held) > 1 and (_is_open(held) or not _is_a_wrapped_list(held)):
        yield from held  # the brackets were only part of a label
        return
    text = " ".join(row.text for row in held)
    if _holds_several_records(text) and not _has_cards_outside_lists(text):
        yield from _items(first, text)
    else:
        yield replace(first, text=text)


def _is_a_wrapped_list(held: list[Row]) -> bool:
    """A program indents the later lines. If they are not indented, the list must be all cards."""
    if all(row.text[:1] in " \t]" for row in held[1:]):
        return True
    text = " ".join(row.text for row in held)
    inside = text.rpartition("[")[2].partition("]")[0].strip()
    return inside.startswith(("'", '"')) or all(map(is_card, tokens(inside)))


def _holds_several_records(text: str) -> bool:
    """Is it a list of lists, or does it hold three or more lists of one length?"""
    if text.count("[") + text.count("(") < 2:
        return False
    sizes = [len(found[0].replace(",", " ").split()) for found in LIST.finditer(text[:LONGEST_ROW])]
    if len(sizes) < 2:
        return False
    return bool(NESTED.search(text[:200])) or (max(sizes) > 1 and sizes.count(max(sizes)) > 2)


def _has_cards_outside_lists(text: str) -> bool:
    """Do three cards stand side by side outside all the lists, as in a row of a table?"""
    outside = tokens(ITEM.sub(" list ", text[:LONGEST_ROW]))
    trios = zip(outside, outside[1:], outside[2:], strict=False)
    return any(all(map(is_card, trio)) for trio in trios)


def _items(row: Row, text: str) -> Iterator[Row]:
    """A row for each inner list. An empty row marks the end of an outer list, such as a deal."""
    for item, found in enumerate(ITEM.finditer(text), 1):
        yield replace(row, text=found[1], item=item)
        if found[2]:
            yield Row.of_cells(0, [])
    yield Row.of_cells(0, [])
