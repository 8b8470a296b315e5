"""Text as rows of cells: CSV, words between spaces, and lists as programs print them."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise

from cardlab.records.faces import MONTH, WORD, ListCell, as_cell, is_card, is_name, items_in
from cardlab.records.table import HEAD, Row, Table

Line = tuple[int, str]  # with its number
LONGEST_ROW = 100_000  # characters
MOST_LINES_IN_A_CELL = 100
SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars"}  # the likeliest first
A_LIST = "\x01"  # stands for a list while its line is cut

# What programs print around a deck.
R_MARGIN = re.compile(r" *\[([0-9]+)\] ")  # R starts a line with the position of its first item
JSON_ESCAPE = re.compile(r"\\u([0-9a-c][0-9a-f]{3})")  # as JSON writes ♠
CARD_OBJECT = re.compile(r"\w*[({]([^(){}]*)[)}]")  # Card(rank='K', suit='S'), or ('K', 'S')
NOISE = re.compile(
    r"""
    \x1b\[[0-9;]*m                                          # a terminal's colour
    | np\.\w+\(([^()]*)\)                                   # np.int64(7), of which the 7 is kept
    | ,\ *(?:dtype|shape)=(?:\([^)]*\)|[^),]*)              # the end of array([...], dtype=int8)
    | \((?:[^\W\d]{2,}\ )*[\d.]+(?:\ [^\W\d]{2,}|\ s)+\)    # (took 6 ms)
    | (?<=\S)\ +\#\ [^:\[,;\t]*$                            # a comment at the end of a line
    """,
    re.VERBOSE,
)
CUT_SHORT = re.compile(
    r"""
    \.\.\.\ \d+\ more\ item                                     # from Node
    | ^[\W\d]*? (?:(?:^|\ )\.\.\.?(?:\ |$)|\ \.\.\.,) [\W\d]*$  # dots among numbers, as from numpy
    """,
    re.VERBOSE,
)
LABEL = re.compile(
    r"""
    [0-9]+[.)](?=\ )                                # 1. or 1)
    | [^"]*?\w[^"]*? (?:=|(?<![0-9]):|:(?![0-9]))   # "Ann:" or "deck =", but not 10:30
    """,
    re.VERBOSE,
)

# Lists.
QUOTED = re.compile(r'"[^"]*"')
BRACKETS = re.compile(r"\[([^\[\]]*+)\]|\(([^\[\]()]*+)\)")  # with no others inside
LISTED = re.compile(r"""'[^']*'|"[^"]*"|[^\s,][^,]*""")  # one item of a list, perhaps in quotes
NESTED = re.compile(r"\[\s*(array\()?[\[(]|\(\s*\(")  # the start of a list of lists
# One record of such a table: a list of hands; or else a deck, or what stands where one is missing.
DEAL = re.compile(r"\[\s*\[[^\[\]]*+\](?:[\s,]*\[[^\[\]]*+\])*+[\s,]*\]")
ITEM = re.compile(r"\[[^\[\]]*+(?:\]|$)|\([^\[\]()]*+\)|\bnull\b|\bNone\b|\.\.\.")


def read_text(lines: list[str]) -> Table:
    """Lines as rows of cells.

    >>> [row.cells for row in read_text(["Ann Lee 3 1 2", "Bob: 2 3 1", "deck = [1, 3, 2]"]).rows]
    [['Ann Lee', '3', '1', '2'], ['Bob:', '2', '3', '1'], ['[1, 3, 2]']]
    """
    first = (text for _, text in _unwrapped(enumerate(map(_tidied, lines), 1)))
    separator = _usual_separator(_without_lists(text[:LONGEST_ROW])[0] for text in first)
    joined = _unwrapped((number, _tidied(text)) for number, text in _with_quotes(lines, separator))
    format = f"text with {SEPARATORS.get(separator, 'spaces')} between the cells"
    return Table(_rows(joined, separator), format, separator=separator, lines=lines)


def read_csv(lines: list[str]) -> Iterator[Row]:
    """Lines as rows of cells, by the rules of CSV alone."""
    separator = _usual_separator(lines).strip(" ") or ","
    for number, text in _with_quotes(lines, separator):
        yield Row(number, _cut_at(separator, text), text)


def _usual_separator(lines: Iterable[str]) -> str:
    """The separator that most of the text has, or else the space. Long lines count for more."""
    votes = Counter[str]()
    filled = (line for line in lines if line.strip(' \t;,|"') and not line.startswith("# "))
    for line in islice(filled, HEAD):
        weight = len(WORD.findall(line)) + 20 * line.count(A_LIST)
        unquoted = QUOTED.sub("", line)
        marks = [mark for mark in SEPARATORS if mark in unquoted] or [" "]
        votes.update(dict.fromkeys(marks, weight))
    most = max(votes.values(), default=0)
    # A title or a header may lack it, while decimal commas are on every line.
    return next(mark for mark in [*SEPARATORS, " "] if votes[mark] >= 0.75 * most)


def _tidied(line: str) -> str:
    """A line without what printing adds, and with full-width digits and commas made plain."""
    if "\\" in line:
        line = JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)), line)
    if "(" in line or "=" in line or "\x1b" in line or "#" in line:
        line = NOISE.sub(r"\1", line)
    if ", 20" in line:
        line = re.sub(rf"(?i)({MONTH} \d\d?), (?=20\d\d)", r"\1 ", line)
    if line.isascii():
        return line
    return unicodedata.normalize("NFKC", line).replace("、", ",")


# One row may take several lines, and one line may hold several rows.


def _with_quotes(lines: Sequence[str], separator: str) -> Iterator[Line]:
    """Join the lines of a quoted cell. A quote that never closes is plain text."""
    start = 0
    while start < len(lines):
        count = 1
        if lines[start].count('"') % 2:
            following = lines[start : start + MOST_LINES_IN_A_CELL]
            reader = csv.reader(following, delimiter=separator, strict=True)
            try:
                next(reader)
                count = reader.line_num
            except csv.Error:
                pass
        yield start + 1, " ".join(lines[start : start + count])
        start += count


def _unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """Join the lines of a printed list. Programs indent the later ones, and R numbers them."""
    start = 0
    held: list[str] = []
    depth = 0
    r_items = 0
    for number, text in lines:
        margin = R_MARGIN.match(text)
        is_from_r = margin is not None and int(margin[1]) in (1, r_items + 1)
        if margin and is_from_r:
            text = text[margin.end() :]
            continues = margin[1] != "1"
            r_items = int(margin[1]) - 1 + len(text.split())
        else:
            continues = depth > 0 and text[:1] in " \t]}"
        if not continues:
            if held:
                yield start, " ".join(held)
            start, held, depth = number, [], 0
        held.append(text)
        depth += text.count("[") + text.count("{") - text.count("]") - text.count("}")
    if held:
        yield start, " ".join(held)


def _rows(lines: Iterator[Line], separator: str) -> Iterator[Row]:
    """A row for each line. But if all the lists are on one line, each of them is a row."""
    lines = ((number, _with_card_names(text)) for number, text in lines)
    first = list(islice(lines, HEAD))
    for number, text in first:
        if CUT_SHORT.search(text[:LONGEST_ROW]):
            raise ValueError(
                f"line {number} has dots in place of cards, as when a program shortens what it "
                "prints. Print each deck or hand whole, on a line of its own."
            )
    with_lists = [number for number, text in first if _without_lists(text[:LONGEST_ROW])[1]]
    for number, text in chain(first, lines):
        if with_lists == [number] and _is_a_whole_table(text):
            is_of_deals = re.search(r"\[\s*\[\s*\[", text[:200])
            for item, part in enumerate((DEAL if is_of_deals else ITEM).findall(text), 1):
                yield Row(number, _cut(" ", part), part, item)
        elif len(text) > LONGEST_ROW:
            raise ValueError(f"line {number} is over the limit of {LONGEST_ROW:,} characters.")
        else:
            yield Row(number, _cut(separator, text), text)


def _with_card_names(text: str) -> str:
    """A text with a name, such as K_of_S, in place of each card that is printed as an object."""

    def named(found: re.Match[str]) -> str:
        parts = dict(re.findall(r"""(\w+)['"]?[:=] ?['"]?([^\s,'"]+)""", found[1]))
        name = as_cell(parts) if parts else re.sub(r"['\" ]", "", found[1]).replace(",", "_of_", 1)
        return name if is_name(name) else found[0]

    return CARD_OBJECT.sub(named, text) if "(" in text or "{" in text else text


def _is_a_whole_table(text: str) -> bool:
    return bool(NESTED.search(text[:200])) or len(_without_lists(text[:LONGEST_ROW])[1]) > 2


# One line into cells.


def _cut(separator: str, text: str) -> list[str]:
    text, lists = _without_lists(text)
    if separator != " " and separator not in text:  # someone else may have typed this line
        if not lists and all(map(is_card, items_in(text))):
            return [text] if text.strip() else []
        separator = next((mark for mark in SEPARATORS if mark in text), " ")
    if separator == " ":
        return list(lists) or _cut_at_spaces(text)

    cells = _cut_at(separator, text)
    if lists:
        return _with_lists(cells, iter(lists))
    label, rest = _label_of(cells[0]) if cells else ("", "")
    if label and all(map(is_card, items_in(rest))):  # "Ann: 3" in "Ann: 3, 1, 2"
        cells[:1] = label, rest
    return cells


def _label_of(text: str) -> tuple[str, str]:
    """A label such as "Ann:", "deck=" or "1)", and the rest. "7 14 25 Bonus:" is no label."""
    found = LABEL.match(text) if re.search("[:=.)]", text) else None
    if not found or not text[found.end() :].strip():
        return "", text
    words = items_in(found[0])
    if any(is_card(one) and is_card(other) for one, other in pairwise(words)):
        return "", text
    return found[0].strip(), text[found.end() :].strip()


def _cut_at(separator: str, text: str) -> list[str]:
    """The cells of a line of CSV, without the empty ones at its end."""
    if text.count('"') % 2:
        text = text.replace('"', "")
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _cut_at_spaces(text: str) -> list[str]:
    """Each word is a cell. But a label is one cell, so that the cards keep their columns."""
    label, rest = _label_of(text)
    cells = [label] if label else []
    words = []
    for word in WORD.findall(rest):
        if word[0] in "♠♥♦♣":  # ♠AK2 is three cells, since a suit's length varies
            words += items_in(word)
        elif items_in(word):
            words.append(word)
    if sum(map(is_card, words)) < 2:
        return cells + words
    for is_label, group in groupby(words, _is_plain_word):
        run = list(group)
        cells += [" ".join(run)] if is_label else run
    return cells


def _is_plain_word(word: str) -> bool:
    return word.isalpha() and not all(map(is_card, items_in(word)))


def _without_lists(text: str) -> tuple[str, list[ListCell]]:
    """A line with a mark in place of each list, and those lists."""
    lists = []

    def marked(found: re.Match[str]) -> str:
        inside = found[1] or found[2] or ""
        items = [item.strip(" '\"") for item in LISTED.findall(inside)]
        if len(items) == 1:
            items = items_in(inside)
            if len(items) == 1 or not any(map(is_card, items)):  # as in [K♠] or (by hand)
                return found[0]
        lists.append(ListCell(items))
        return A_LIST

    return (BRACKETS.sub(marked, text) if "[" in text or "(" in text else text), lists


def _with_lists(cells: list[str], lists: Iterator[str]) -> list[str]:
    """Put the lists back in place of their marks."""
    return [part for cell in cells for part in list(islice(lists, cell.count(A_LIST))) or [cell]]
