"""CSV, workbooks, JSON and PBN are read as their standards say."""

import hashlib
import io
import json
import zipfile

import pytest
from openpyxl import Workbook

from cardlab import audit_orders, read_deals, read_orders
from cardlab.records import as_orders, formats
from cardlab.records.formats import open_record

DEAL = "N:AKQJT98765432... .AKQJT98765432.. ..AKQJT98765432. ...AKQJT98765432"


def cells(path):
    return [(row.number, row.cells) for row in open_record(path).rows]


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def test_a_quoted_cell_may_hold_separators_quotes_and_line_breaks(file):
    text = 'Ann,"we; dropped\n# one,\n\n""it""",2,1\n"Bob\nLee","a\nb",1,2\nCy,,2,1'
    assert cells(file(text)) == [
        (1, ["Ann", 'we; dropped # one,  "it"', "2", "1"]),
        (5, ["Bob Lee", "a b", "1", "2"]),
        (8, ["Cy", "", "2", "1"]),
    ]


@pytest.mark.parametrize("last", ["Cy", '"Lee, Cy"', 'Cy "the ace"'])
def test_a_quote_that_never_closes_is_plain_text(last, file):
    orders = read_orders(file(f'"Ann,3,1,2\nBob,2,3,1\n{last},1,3,2\n'))
    assert orders.decks.tolist() == [[2, 0, 1], [1, 2, 0], [0, 2, 1]]


def test_a_separator_inside_quotes_has_no_vote(file):
    assert cells(file('Ann,"3;1;2"\nBob,"2;3;1"'))[0] == (1, ["Ann", "3;1;2"])


def test_brackets_in_labels_do_not_join_or_split_rows(file):
    text = "Ann [x,3,1,2\nBob y],2,3,1\nCy (x y) (y z) (z x),1,3,2\n"
    assert list(read_orders(file(text)).lines) == [1, 2, 3]


@pytest.mark.parametrize("text", ["[3, 1,\n 2]\n[2,\n 3, 1]", "['c' 'a'\n 'b']\n[\n\tb, c, a\n]"])
def test_a_list_that_wraps_is_one_row(text, file):
    text = text.replace("a", "ash").replace("b", "elm").replace("c", "oak")
    assert read_orders(file(text)).decks.tolist() == [[2, 0, 1], [1, 2, 0]]


@pytest.mark.slow
def test_empty_cells_far_away_add_no_rows_and_no_cells(file):
    book = Workbook()
    book.active.append([3, 1, 2])
    book.active["A3"] = "two\nlines"
    for far in "XFD1", "XFD1048576":
        book.active[far].number_format = "0.0"
    assert cells(file(saved(book))) == [(1, ["3", "1", "2"]), (2, []), (3, ["two lines"])]
    assert cells(file("3,1,2" + "," * 16_000)) == [(1, ["3", "1", "2"])]


def test_a_workbook_is_refused_for_its_size_before_it_is_unpacked(file, monkeypatch):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", " " * 2_000_000)
    monkeypatch.setattr(formats, "MOST_BYTES", 1_000_000)
    with pytest.raises(ValueError, match="once unpacked, the file is larger"):
        read_orders(file(data.getvalue()))


def test_the_open_sheet_is_read_unless_another_is_named(file):
    book = Workbook()
    for title, decks in ("Monday", [[3, 1, 2]] * 9), ("Tuesday", [[2, 3, 1]] * 2):
        sheet = book.create_sheet(title)
        for deck in decks:
            sheet.append(deck)
    with pytest.raises(ValueError, match=r'no record was found.*sheet="Monday"'):
        read_orders(file(saved(book)))
    book.active = 2
    path = file(saved(book))
    assert (len(read_orders(path)), len(read_orders(path, sheet="monday"))) == (2, 9)
    assert "'Tuesday' was read" in repr(read_orders(path))
    with pytest.raises(ValueError, match="only 'Sheet', 'Monday', 'Tuesday'"):
        read_orders(path, sheet="Friday")


def test_a_formula_with_no_saved_value_is_not_an_empty_cell(file):
    book = Workbook()
    for row in ["Ann", 3, 1, 2], ["Bob", 2, 3, 1], ["Cy", "=B1", "=C1", "=D1"]:
        book.active.append(row)
    assert "Cy, =B1, =C1, =D1" in repr(read_orders(file(saved(book))))


def test_pbn_boards_that_are_played_again_on_another_day_count_once(file):
    days = [f'[Event "{day}"]\n[Date "{day}"]\n[Board "1"]\n[Deal "{DEAL}"]\n\n' for day in "12"]
    assert len(read_deals(file("".join(days)))) == 1


def test_a_table_that_is_not_of_cards_keeps_its_cells_as_they_are(file):
    rows = formats.read_table(file('Name;Id\n"Lee; Ann (2 b)";[1, 2]\n\nBob Ray'))
    assert [row.cells for row in rows] == [
        ["Name", "Id"],
        ["Lee; Ann (2 b)", "[1, 2]"],
        [],
        ["Bob Ray"],
    ]


def test_a_csv_file_pasted_into_one_column_of_a_workbook(file):
    book = Workbook()
    for line in "Name,1,2,3", "Ann,3,1,2", "Bob,2,3,1":
        book.active.append([line])
    assert read_orders(file(saved(book))).decks.tolist() == [[2, 0, 1], [1, 2, 0]]


def test_the_items_of_a_json_list_are_never_cut_again(file):
    hands = [["Hill, the old", "Red Bolt"], ["Red Bolt", "Red Bolt"]]
    deck = {"Hill, the old": 9, "Red Bolt": 9}
    for document in hands, [{"hand": hand} for hand in hands]:
        deals = read_deals(file(json.dumps(document, separators=(",", ":"))), 2, deck)
        assert list(deals) == [[[card.lower() for card in hand]] for hand in hands]


def test_positions_may_be_written_with_a_point(file):
    orders = read_orders(file('[{"AH": 2.0, "2H": 0.0, "3H": 1.0}, {"AH": 1, "2H": 0, "3H": 2}]'))
    assert orders.decks.tolist() == [[1, 2, 0], [1, 0, 2]]


def test_a_json_record_is_never_a_title(file):
    with pytest.raises(ValueError, match="record 1 has 'failed'"):
        read_orders(file('{"deck": "failed"}\n{"deck": [3, 1, 2]}\n{"deck": [2, 3, 1]}'))


def test_a_json_key_stands_for_all_its_hands(file):
    record = {"board": ["2C", "3C", "4C"], "hands": [["AS", "KS"], ["QH", "JH"]]}
    deals = read_deals(file(json.dumps([record] * 2)), deck="standard", columns="hands")
    assert (deals.sizes, deals.seats) == ((2, 2), ("seat 1", "seat 2"))


@pytest.mark.parametrize(
    "game",
    [
        '[Board "{}"]\n[Deal\t"{}"]\n\n',
        '[Board "{}"] [ Deal  "{}" ]\n\n',
        '[Board "{}"][Deal"{}"]\n',
        '[Board "{}"]\n[Deal\n"{}"]\n[Table "x"]\n"Ann {{" ; [Deal "?"]\n\n{{ x }}',
    ],
)
def test_pbn_allows_any_white_space_and_several_tags_on_a_line(game, file):
    assert len(read_deals(file("".join(game.format(board, DEAL) for board in range(4))))) == 4


@pytest.mark.parametrize("read", [read_orders, read_deals])
def test_lin_is_named(read, file):
    with pytest.raises(ValueError, match=r"a LIN file.*PBN"):
        read(file("pn|Ann,Bob|md|3S2H3D4C5,SAHKDQCJ,|sv|o|\n"))


def test_a_record_knows_its_file_and_how_it_was_read(file):
    path = file("Riffles\nName;1;2;3\nAnn;3;1;2\nBob;2;3;1\n")
    orders = read_orders(path)
    assert orders.file_name == "record.csv"
    assert orders.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()
    assert orders.how_read == (
        "The record was read as text with semicolons between the cells.",
        "The cards are in columns 2-4 ('1, 2, 3').",
        "Not read as cards: 'Name'.",
        "The header is line 2.",
        "Skipped: 1 line (a title), 1 line (a header).",
    )
    table = as_orders([["Ann", 3, 1, 2], ["Bob", 2, 3, 1]])
    assert (table.file_name, table.sha256) == ("", "")
    assert audit_orders(table).p_value == audit_orders(orders).p_value
