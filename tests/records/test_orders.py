import io
import json
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
from openpyxl import Workbook

from cardlab import Card, audit_orders, read_orders, shuffles
from cardlab.fairness import many_orders
from cardlab.records import as_orders, formats

CLEAN = many_orders(shuffles.fisher_yates, 10, 6, seed=1).astype(int)
ROWS = CLEAN.tolist()
PEOPLE = ["Ann Lee", "Zoë", "JD", "Li Na", "A", "O'Neil"]
HEADER = ",".join(map(str, range(1, 11)))


def lines(form="{cards}", sep=",", card=str):
    return "".join(
        form.format(cards=sep.join(map(card, row)), i=i, run=i + 1, name=PEOPLE[i]) + "\n"
        for i, row in enumerate(ROWS)
    )


def from_one(n):
    return str(n + 1)


def club(n):
    return str(Card(13 + n))


def savetxt():
    np.savetxt(text := io.StringIO(), CLEAN, header="ten cards")
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "class.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_orders(path, **options)

    return read


FORMS = {
    "clean": lines(),
    "from 1": lines(card=from_one),
    "semicolons": lines(sep=";"),
    "tabs": lines(sep="\t"),
    "spaces": lines(sep="  "),
    "comma and space": lines(sep=", "),
    "trailing commas": lines("{cards},,"),
    "empty first column": lines(",{cards}"),
    "quoted": lines(card='"{}"'.format),
    "floats": lines(card="{:.1f}".format),
    "decimal commas": lines(sep=";", card="{},0".format),
    "symbols": lines(card=club),
    "letters": lines(sep=" ", card=lambda n: "A23456789T"[n] + "c"),
    "long names": lines(card=lambda n: Card(n).name),
    "long names and spaces": lines(sep=" ", card=lambda n: Card(n).name.title()),
    "ranks": lines("{name},{cards}", card=lambda n: "A" if n == 0 else str(n + 1)),
    "names": lines("{name},{cards}"),
    "names and symbols": lines("{name},{cards}", card=club),
    "names and spaces": lines("{name} {cards}", sep=" "),
    "numbers in a label": lines("Group {run} table 3,{cards}").replace("2 table 3", "two"),
    "bracket in a label": "Shuffles [draft\n" + lines("{name},{cards}").replace("Zoë", "Zoë [B"),
    "stray quote": '"Shuffles\n' + lines(),
    "colour codes": lines("\x1b[31m{name}\x1b[0m,{cards}"),
    "exponents": lines(card="{}E+00".format),
    "label with a colon": lines("{name}: {cards}", sep=", "),
    "label and a space": lines("{name} {cards}", sep=", "),
    "label and a space, symbols": lines("Deck {cards}", sep=", ", card=club),
    "numbered list": lines("{run}. {cards}", sep=", ", card=from_one),
    "label and equals": lines("deck={cards}"),
    "label ends in a number": lines("Pair {run},{cards}"),
    "printed dict": repr(dict(zip(PEOPLE, ROWS, strict=True))),
    "a count that could be a card": "Riffles,"
    + ",".join(f"Card {i}" for i in range(1, 11))
    + "\n"
    + lines("11,{cards}", card=from_one),
    "headings like clubs": ",".join(f"c{i}" for i in range(1, 11)) + "\n" + lines(),
    "from 2": lines(card=lambda n: str(n + 2)),
    "R wrapped": "".join(
        f" [1] {' '.join(map(str, r[:6]))}\n [7] {' '.join(map(str, r[6:]))}\n" for r in ROWS
    ),
    "json keys sorted": json.dumps(
        [{f"card{i}": c for i, c in enumerate(r, 1)} for r in ROWS], sort_keys=True
    ),
    "json seed last": "\n".join(json.dumps({"deck": row, "seed": i}) for i, row in enumerate(ROWS)),
    "names last": lines("{cards},{name}"),
    "run numbers": lines("{run},{cards}", card=from_one),
    "index from 0": lines("{i},{cards}", card=from_one),
    "run and name": lines("{run},{name},{cards},a note"),
    "run with a colon": lines("Run {run}: {cards}", sep=" "),
    "seconds last": lines("{cards},12{run}"),
    "deck in one cell": "name,deck\n" + lines('{name},"{cards}"', sep=" "),
    "list in one cell": ",deck\n" + lines('{i},"[{cards}]"', sep=", "),
    "title and header": f"Period 3, room 12\n\nName,{HEADER}\n"
    + lines("{name},{cards}", card=from_one),
    "header in words": ",".join(f"card {i}" for i in range(10)) + "\n" + lines(),
    "header over names": HEADER + "\n" + lines(card=club),
    "header that is no deck": HEADER + "\n" + lines(),
    "header on two lines": f'"Your\nname",{HEADER}\n' + lines("{name},{cards}"),
    "empty rows": lines("\n{cards}\n,,,"),
    "rows not filled in": lines("{name},{cards}") + "Kim,,,,,,,,,,\n",
    "total": lines("{name},{cards}") + "Total," + ",".join(map(str, CLEAN.sum(axis=0))),
    "comments": "# 3 1 2\n" + lines() + "Saved on 3 March\n",
    "pandas": ",0,1,2,3,4,5,6,7,8,9\n" + lines("{i},{cards}"),
    "pandas printed": "   0  1  2  3  4  5  6  7  8  9\n" + lines("{i}  {cards}", sep="  "),
    "pandas json": json.dumps({c: dict(enumerate(col)) for c, col in enumerate(CLEAN.T.tolist())}),
    "pandas records": json.dumps([dict(enumerate(row)) for row in ROWS]),
    "pandas split": json.dumps({"columns": list(range(10)), "data": ROWS}),
    "print": lines("[{cards}]", sep=", "),
    "print tuples": lines("({cards})", sep=", "),
    "print with run": lines("{i} [{cards}]", sep=", "),
    "print numpy ints": lines("[{cards}]", sep=", ", card="np.int64({})".format),
    "print strings": lines("[{cards}]", sep=", ", card=lambda n: repr(club(n))),
    "numpy": str(CLEAN),
    "numpy repr": repr(CLEAN.astype(np.uint8)),
    "numpy wrapped": np.array2string(CLEAN, max_line_width=14),
    "savetxt": savetxt(),
    "R": lines("[1] {cards}", sep=" "),
    "json": json.dumps(ROWS),
    "json indented": json.dumps(ROWS, indent=2),
    "json object": json.dumps({"seed": 1, "orders": ROWS}),
    "json by name": json.dumps(dict(zip(PEOPLE, ROWS, strict=True))),
    "json lines": "\n".join(json.dumps({"run": i, "deck": row}) for i, row in enumerate(ROWS)),
    "windows": lines("{name};{cards}", sep=";").replace("\n", "\r\n").encode("cp1252"),
    "utf-8 with a mark": lines(card=club).encode("utf-8-sig"),
    "utf-16": lines(sep="\t", card=club).encode("utf-16"),
    "utf-16 without a mark": lines().encode("utf-16-le"),
    "old mac": lines().replace("\n", "\r"),
}


FORMS |= {
    "year beside a cell": "Year,Order\n" + lines("11,{cards}", sep=" ", card=from_one),
    "dates": lines("2026-03-0{run} 10:30,{cards}", card=from_one),
    "dates in words": lines("{run} March 2026 {cards}", sep=" ", card=from_one),
    "sheets pasted": "".join(
        f"{corner},{HEADER}\nPair {i},{','.join(map(from_one, row))}\n"
        for i, (corner, row) in enumerate(zip(["Name", "name", "Pair"] * 2, ROWS, strict=True))
    ),
    "header in exponents": f"Name,1E+00,2.00,{HEADER[4:]}\n"
    + lines("{name},{cards}", card=from_one),
    "run and seed": "\n".join(
        json.dumps({"i": i, "seed": 7, "deck": r}) for i, r in enumerate(ROWS)
    ),
    "run number last": lines("{cards},{run}"),
    "header between spaces": f"Name {HEADER.replace(',', ' ')}\n"
    + lines("Pair {run} {cards}", " ", from_one),
    "header in French": f"Nom,{HEADER}\n" + lines("{name},{cards}", card=from_one),
    "own suits": "".join(
        ",".join(str(Card(13 * (i % 4) + n)) for n in row) + "\n" for i, row in enumerate(ROWS)
    ),
    "logger": lines("[2026-03-04 10:00:0{i}] [INFO] deck=[{cards}]", sep=", "),
    "list and semicolon": lines("[{cards}];", sep=", "),
    "each card in brackets": lines(card=lambda n: f"[{club(n)}]"),
    "objects": "\n".join(
        json.dumps([{"rank": n + 1, "suit": "spades"} for n in row]) for row in ROWS
    ),
    "card to place": json.dumps([{club(n): row.index(n) for n in range(10)} for row in ROWS]),
    "full-width commas": lines(sep="，"),
    "words": lines("{name}: {cards}", sep=" ", card=lambda n: "bcdefghilm"[n] + "ox"),
    "gaps": lines(card=lambda n: str(101 + n // 5 * 100 + n % 5)),
    "jokers": lines(card=lambda n: {8: "BJ", 9: "RJ"}.get(n, club(n))),
    "number, name and spaces": lines("{run} {name} {cards}", sep=" "),
    "names at both ends": lines("Ann Lee,{cards},Bob").replace("Ann Lee", "Bob", 3)[:-4]
    + "Ann Lee",
    "group and trial": "".join(
        f"{1 + i // 2},{1 + i % 2},{','.join(map(from_one, row))}\n" for i, row in enumerate(ROWS)
    ),
    "a setting above": "Period:,3\n" + lines("{name},{cards}"),
    "one row typed otherwise": lines("{name},{cards}").replace(",", ";", 10),
    "one row in one cell": lines("{name},{cards}").replace(",", " ", 10).replace("Lee ", "Lee,"),
    "words of several words": lines(card=lambda n: "red " * (n > 7) + "bcdefghilm"[n] + "ox"),
    "numbers and a word": lines(card=lambda n: "joker" if n == 9 else str(n)),
    "a space before the suit": lines("2026,{name},{cards}", card=lambda n: f"{club(n)[:-1]} ♣"),
    "dashes": lines("{name},{cards}", sep="-"),
    "an aside": lines("{name} - {cards}", sep=" ").replace("\n", " (shuffled 3 times)\n", 1),
    "a comment": lines("{name}: {cards}", sep=" ").replace("\n", "  # 2 cards stuck\n", 1),
    "headings at the ends only": "Name,Riffles,Top,,,,,,,,,Bottom\n"
    + "".join(f"Ann,{row[3]},{','.join(map(str, row))}\n" for row in ROWS),
    "slashes": lines("{name}: {cards}", sep="/"),
    "everyone's own separator": "".join(
        f"{name}: {sep.join(map(str, row))}\n"
        for name, sep, row in zip(PEOPLE, [" ", ", ", " - ", "/", ",", "."], ROWS, strict=True)
    ),
    "one row with commas": lines("Ann: {cards}", sep=" ").replace(" ", ", ", 10).replace(":,", ":"),
    "a year beside a cell between spaces": lines("11 {cards}", sep="-", card=from_one),
    "timings": lines("{cards} ({run} ms)", sep=", "),
    "timings after lists": lines("[{cards}] (0.{run} s)", sep=", "),
    "headings out of order": ",".join(f"card {10 - i}" for i in range(10))
    + "".join(f"\n{','.join(map(str, row[::-1]))}" for row in ROWS),
}
DOWN = [[str(card) for card in row] for row in ROWS]
FORMS |= {
    "a header that is a deck too": "0,1,2,3,4,5,6,7,8,9\n" + lines(),
    "a header in German": f"Spieler,{HEADER}\n" + lines("{name},{cards}", card=from_one),
    "a year": lines("2026,{cards}", card=from_one),
    "seeds": "".join(f"{7 ** (i + 5)},{line}\n" for i, line in enumerate(lines().split())),
    "seeds and words": "".join(
        f"{7 ** (i + 2)},{','.join('bcdefghilm'[n] + 'ox' for n in row)}\n"
        for i, row in enumerate(ROWS)
    ),
    "words below a number": f"Class 7\nName,card{HEADER.replace(',', ',card')}\n"
    + lines("deck,{cards}", card=lambda n: "bcdefghilm"[n] + "ox"),
    "run numbers and a title": "Year 9 results\n" + lines("{run} {cards}", " ") + "Page 1 of 2",
    "names and words": lines("{name},{cards}", card=lambda n: "bcdefghilm"[n] + "ox"),
    "notes between": lines("{cards}\nThe cards were stirred well"),
    "console.log": lines("[\n  {cards}\n]", sep=", ").replace("3, ", "3,\n  "),
    "console.log of a table": "[\n" + lines("  [\n    {cards}\n  ],", sep=", ") + "]",
    "console.log of an object": lines("{{ run: {i}, deck: [ {cards} ] }}", sep=", "),
    "printed objects": lines("[{cards}]", ", ", lambda n: f"Card(rank={n + 1}, suit='clubs')"),
    "printed pairs": lines("[{cards}]", ", ", lambda n: repr((str(n + 1), "C"))),
    "objects in Node": lines(
        "[\n  {cards}\n]", ",\n  ", lambda n: f"{{ suit: 'C', rank: {n + 1} }}"
    ),
    "a deck in an object in Node": lines("{{\n  run: {i},\n  deck: [\n    {cards}\n  ]\n}}", ", "),
    "commas in names": lines("[{cards}]", ", ", lambda n: repr(f"{'bcdefghilm'[n]}ox, the old")),
    "American dates": lines("Jan 0{run}, 2026 {cards}", sep=" "),
    "numbered with brackets": lines("{run}) {cards}.", ", ", club),
    "a note after a comma": lines(sep=" ").replace("\n", ", dropped one\n", 1),
    "down a column": lines("{cards}", sep="\n"),
    "down a column, with titles": lines("Shuffle {run}\n{cards}\n", sep="\n", card=club),
    "down a column, from pandas": ",0\n"
    + "".join(f"{i},{card}\n" for i, card in enumerate(np.ravel(ROWS))),
    "down a column, with positions": "".join(
        f"{i},{club(n)}\n" for row in ROWS for i, n in enumerate(row, 1)
    ),
    "a column each": "\n".join(map(",".join, zip(*DOWN, strict=True))),
    "a column each, below a comment": "# by hand\n"
    + "\n".join(map(",".join, zip(*DOWN, strict=True))),
    "a column each, with headings": "\n".join(
        map(
            ";".join,
            zip(
                ["Place", *HEADER.split(",")],
                *([n, *r] for n, r in zip(PEOPLE, DOWN, strict=True)),
                strict=True,
            ),
        )
    ),
}


# The forms that are refused, and the option that opens each.
OPTIONS = {
    "a year": {"columns": "2-11"},
    "seeds": {"columns": "2-11"},
    "names and words": {"columns": "2-11"},
    "seeds and words": {"columns": "2-11"},
    "group and trial": {"columns": "3-12"},
    "headings at the ends only": {"columns": "3-12"},
    "a setting above": {"header": True},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form, read):
    options = OPTIONS.get(form, {})
    for option in options:
        with pytest.raises(ValueError, match=f"give {option}="):
            read(FORMS[form])
    assert np.asarray(read(FORMS[form], **options)).tolist() == ROWS


@pytest.mark.parametrize("form", ["{cards}", "{name},{cards}", "deck: [{cards}]", "{run};{cards}"])
def test_a_file_longer_than_the_sample(form, read):
    text = lines(form) * 50
    assert np.asarray(read(text)).tolist() == ROWS * 50
    with pytest.raises(ValueError, match=r"line 301 .*has card 1 twice"):
        read(text + form.format(cards="0,1,1,3,4,5,6,7,9,8", name="Kim", run=7) + "\n" + text)


@pytest.mark.parametrize("sep", [",", " "])
def test_names_far_down_a_long_file(sep, read):
    text = lines("[{cards}]" if sep == "," else "{cards}", sep, club) * 40
    assert np.asarray(read(text)).tolist() == ROWS * 40
    first, second, *_ = lines(sep=sep, card=club).splitlines()
    shifted = f"{first}{sep}{second.replace(sep, chr(10), 1)}\n"  # a card has moved up a line
    with pytest.raises(ValueError, match=r"(?s)line 241 .*line 242 "):
        read(text + shifted + text)


@pytest.mark.parametrize(
    "row", ["0,1,2,3,4,5,6,7,8,8", "0,1,2,3,4,5,6,7,8", "0,1,2,3,4,5,6,7,8,9.5"]
)
def test_the_short_cut_for_plain_numbers_keeps_no_bad_row_and_loses_no_line(row, read):
    orders = read(lines() * 40 + f"\n{row}\n" + lines() * 40, skip_bad=True)
    assert "line 242 has" in orders.notes[0]
    assert np.asarray(orders).tolist() == ROWS * 80
    assert list(orders.lines) == [*range(1, 241), *range(243, 483)]


@pytest.mark.parametrize("card", [str, lambda n: str(100 + 3 * n), "{:.1f}".format])
def test_the_short_cut_numbers_cards_as_the_long_way_does(card, read):
    orders = read(lines(card=card) * 100 + "\n")
    assert np.asarray(orders).tolist() == ROWS * 100
    assert list(orders.lines) == list(range(1, 601))


def test_columns_are_read_in_the_order_of_their_headings(read):
    assert np.asarray(read(FORMS["headings out of order"], columns="1-10")).tolist() == ROWS


def test_a_miscopied_deck_in_a_column_is_named(read):
    text = lines("{cards}\n", sep="\n").replace("7\n", "", 1)
    with pytest.raises(ValueError, match="line 1 has no card 7"):
        read(text)


@pytest.mark.parametrize("form", ["{}", "[{}]", "Ann,{}"])
def test_decks_with_copies(form, read):
    decks = [[card // 2 for card in row] for row in ROWS]
    text = "\n".join(form.format(",".join(map(str, deck))) for deck in decks)
    assert np.asarray(read(text)).tolist() == decks
    with pytest.raises(ValueError, match=r"line 7 .*has 3 of card 0 in place of 2"):
        read(text + "\n" + form.format("0,0,0,1,2,2,3,3,4,4"))


@pytest.mark.parametrize("row", ["cabed", ["land", "spell", "spell", "land"]])
def test_words_that_always_come_in_one_order_are_decks(row, read):
    assert audit_orders([list(row) for _ in range(40)]).biased
    assert len(read(f"{' '.join(row)}\n" * 40)) == 40


def test_no_row_of_letters_is_taken_for_a_title():
    decks = [
        ["abc"[card] for card in deck] for deck in many_orders(shuffles.fisher_yates, 3, 80, 1)
    ]
    assert {len(as_orders(decks[first:])) + first for first in range(40)} == {80}


def test_a_program_that_never_shuffles_is_read_whole(read):
    assert len(read("0,1,2,3,4,5,6,7,8,9\n" * 5)) == 5


def test_headings_set_the_order_all_the_way_down(read):
    header, _, body = FORMS["headings out of order"].partition("\n")
    assert np.asarray(read("\n".join([header, *[body] * 40]))).tolist() == ROWS * 40


@pytest.mark.parametrize("form", ["deck: [{}]", "Shuffled,{}", "Run 4: {}"])
def test_a_deck_is_never_dropped_for_being_in_order(form, read):
    decks = [deck for row in ROWS for deck in (list(range(10)), row)]
    text = "\n".join(form.format(",".join(map(str, deck))) for deck in decks)
    assert np.asarray(read(text)).tolist() == decks


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (lines("11,{cards}", card=from_one), "2-11"),
        (lines("3,{cards}"), "2,3-11"),
        ("Before,After\n" + lines("0 1 2 3 4 5 6 7 8 9,{cards}", sep=" "), "after"),
        (lines("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9] -> [{cards}]"), 2),
        ("\n".join(json.dumps({"old": sorted(row), "new": row}) for row in ROWS), "new"),
    ],
)
def test_columns_settle_where_the_cards_are(text, columns, read):
    assert np.asarray(read(text, columns=columns)).tolist() == ROWS
    with pytest.raises(ValueError, match="no column 'Z'"):
        read(text, columns="Z")


def test_bad_rows_are_listed_together_and_only_a_few_can_be_left_out(read):
    text = f"Name,{HEADER}\n" + lines("{name},{cards}", card=from_one) * 5
    text += "Kim,1,1,3,4,5,6,7,8,10,9\nLee,2,1,3,4,5,6,7,8,9,\n" * 11
    with pytest.raises(ValueError, match="22 of the 52 lines are bad") as error:
        read(text)
    listed = [line.strip() for line in str(error.value).splitlines()]
    assert listed[1] == "line 32 (Kim) has card 1 twice and no card 2"
    assert listed[20:22] == ["line 51 (Lee) has no card 10", "and 2 more"]
    with pytest.raises(ValueError, match="too many to leave out"):
        read(text, skip_bad=True)
    assert len(read(text[: text.index("Lee,2")], skip_bad=True)) == 30


def test_a_repeat_names_its_lines(read):
    text = "A title\n" + lines() + lines().splitlines()[2]
    assert audit_orders(read(text)).tests["repeats"].finding.endswith("in lines 4 and 8.")


def test_a_list_is_read_as_a_file_is(read):
    ranks = [["7", "8", "9", "10", "J", "Q", "K", "A"], ["A", "9", "7", "K", "8", "Q", "10", "J"]]
    objects = [[SimpleNamespace(rank=rank, suit="hearts") for rank in row] for row in ranks]
    expected = audit_orders(read("\n".join(map(",".join, ranks)))).tests
    for table in ranks, objects, [" ".join(row) for row in ranks]:
        assert [t.p_value for t in audit_orders(table).tests.values()] == [
            t.p_value for t in expected.values()
        ]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines().encode())))
    assert np.asarray(read_orders("-")).tolist() == ROWS


def test_names_and_skipped_lines_are_kept_and_stay_text(read):
    orders = read("<script>x</script>\n\n" + lines(card=club))
    assert orders.names == [club(n) for n in range(10)]
    assert [(s.line, s.text) for s in orders.skipped] == [(1, "<script>x</script>"), (2, "")]
    assert "&lt;script&gt;" in audit_orders(orders)._repr_html_()
    assert audit_orders(orders, start=" ".join(orders.names)) == audit_orders(orders)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (lines(card=club) + "A♣,2♣,3♣,4♣,5♣,6♣,7♣,7♣,9♣,10♣", "line 7 has 7♣ twice and no 8♣"),
        (lines() + "0,1,2,3,4,5,6,7,8", "line 7 has no card 9"),
        (lines() + "0,1,2", "line 7 has 3 cards, not 10"),
        ("3,1,2\n" + lines(), "line 1 has 3 cards, not 10"),
        (lines() + "0,1,2,3,4,5,6,7,8,9,3", "line 7 has card 3 twice"),
        (lines() + "3,0,1,2,3,4,5,6,7,8,9", "line 7 has card 3 twice"),
        (lines() + "O,1,2,3,4,5,6,7,8,9", "line 7 has 'O', which is not in the deck"),
        ("O,1,2,3,4,5,6,7,9,8\n" + lines(), "line 1 has 'O', which is not in the deck"),
        (lines() + "0,1,2,,4,5,6,7,8,9", "line 7 has no card 3"),
        (lines("[{cards}]") + "[]", "line 7 has no cards"),
        (lines("deck: [{cards}]") + "deck: error", "line 7 has"),
        ("deck = []\n" + lines("deck = [{cards}]"), "line 1 has no cards"),
        (json.dumps({"before": sorted(ROWS[0]), "after": ROWS[0]}), "2 decks"),
        (lines("[{cards}]") + "null", "line 7 has 'null'"),
        (lines("{name},{cards}") + "Kim,None", "line 7 has 'None'"),
        (lines("{name} {cards}", " ") + "Kim undefined", "line 7 has 'undefined'"),
        (json.dumps([*ROWS, None]), "record 7 has 'None'"),
        (repr([*ROWS, None]), r"line 1 \(item 7\) has 'None'"),
        (json.dumps(ROWS)[:-9], "line 1 has 7 cards, not 10"),
        (lines("[{cards}, None]"), "line 1 has 'None'"),
        (
            "\n".join(
                ",".join(map(str, [0, *row])) for row in many_orders(shuffles.riffle, 51, 4, 1)
            ),
            "every deck has card 0 twice and no card 51",
        ),
        (lines("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9] -> [{cards}]"), '2 decks.*columns="1".*columns="2"'),
        (str(many_orders(shuffles.fisher_yates, 52, 9, 1)[:, :7]), "not whole decks.*read_deals"),
        ("1," * 100_000, "over the limit"),
        ("[" * 100_000 + "]" * 100_000, "over the limit"),
        ('{"a":' * 100_000, "nested too deeply"),
        (lines() + HEADER, "line 7 has '10', which is not in the deck"),
        (lines() + ",".join(map(club, range(10))), "line 7 has '10♣'"),
        (lines("{name},{cards}") + "Kim,3,1,,,,,,,,", "line 7 has 2 cards, not 10"),
        (lines("{name},{cards}") + "Total,0,1,2,3,4,5,6,7,9,8\nKim,1", "line 8 has 1 card, not 10"),
        (lines() + ",".join(["-858993460"] * 10), "line 7 has '-858993460'"),
        (",".join(["undefined"] * 10) + "\n" + lines(), "line 1 has 'undefined'"),
        (lines("[{cards}]") + "... 900 more items", "dots in place of cards"),
        ("  0 1 2\n0 3 1 2\n.. .. .. ..\n99 2 3 1", "dots in place of cards"),
        (lines("Before: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\nAfter: [{cards}]"), "every second deck"),
        ("Kim,3,1,,,x,,,,,\n" + lines("{name},{cards}"), "line 1 has 'x'"),
        (lines("{cards},undefined"), "line 1 has 'undefined'"),
        (lines("{name},{cards}") + "Kim,0-1-2-3-4-5-6-7-9", "line 7 has"),
        ("Kim,0-1-2-3-4-5-6-7-9\n" + lines("{name},{cards}"), "line 1 has"),
        ("Kim,?,4,3,?,,,,,,\n" + lines("{name},{cards}"), "line 1 has '.'"),
        (
            ",".join(f"pos{i}" for i in range(11)) + "\n" + lines("{cards},3"),
            "every deck has card 3 twice",
        ),
        (
            lines("{cards} and {cards}", sep=" "),
            '2 decks.*columns="1-10".*columns="12-21"',
        ),
        (lines("{cards},3"), 'every deck has card 3 twice.*give columns="1-10"'),
        (json.dumps([*ROWS, [0] * 10]), "record 7 has 10 of card 0"),
        (np.array2string(np.tile(CLEAN, (200, 1))), "dots in place of cards"),
        ('{"orders": [[0, 1]', "line 1 is not valid JSON"),
        ("", "no record was found"),
        (
            "".join(f"{i},{j},{n}\n" for i, row in enumerate(ROWS) for j, n in enumerate(row)),
            "not whole decks.*columns=",
        ),
        (lines('{{"run": {i}, "deck": [{cards}]}}') + '{"run": 6}', r"record 7 has no cards"),
        (lines("run {i}: [{cards}]") + "run 6: [3", "line 7 has"),
        (lines("run {i}: {cards}") + "run 6: undefined", "line 7 has 'undefined'"),
        (f"Name,{HEADER}\nAnn,,,\n", "no record was found"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "neither text nor"),
        (b"PK\x03\x04 and no more", "not a sound .xlsx"),
        (" ".join(map(str, range(501, 0, -1))), "from 2 to 500, not 501"),
    ],
    ids=lambda value: ascii(value[:24]),
)
def test_a_wrong_row_is_named(content, complaint, read):
    complaint = complaint.replace(" has", "( .*)? has")  # a line's label follows its number
    with pytest.raises(ValueError, match=f"(?s)class.csv: .*{complaint}"):
        read(content)


def test_a_workbook_that_is_damaged_inside(read):
    Workbook().save(sound := io.BytesIO())
    with zipfile.ZipFile(sound) as old, zipfile.ZipFile(damaged := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'sheetId="1"', b'sheetId="x"'))
    with pytest.raises(ValueError, match=r"not a sound \.xlsx"):
        read(damaged.getvalue())


@pytest.mark.parametrize("card", [str, club])
@pytest.mark.parametrize(
    "form",
    [
        "{cards}",
        "{name},{cards}",
        "run {i}: {cards}",
        "run {i}: [{cards}]",
        "{i} ({cards})",
        "[{cards}],",
    ],
)
def test_a_last_line_that_is_cut_short_is_never_skipped(form, card, read):
    text = lines(form, ", ", card)
    first, last = (text.rindex(f"{card(n)}") for n in (ROWS[-1][1], ROWS[-1][-1]))
    for end in range(first + len(card(ROWS[-1][1])), last):
        with pytest.raises(ValueError, match="line 6 "):
            read(text[:end])


@pytest.mark.parametrize(
    "text",
    [
        ",0,1,2,3\n0,3,1,2,4",
        "Run,Card 1,Card 2,Card 3,Card 4\n1,3,1,2,4",
        "Group,Trial,1,2,3,4\n1,1,3,1,2,4",
    ],
)
def test_a_header_settles_the_columns_of_a_single_row(text, read):
    assert np.asarray(read(text)).tolist() == [[2, 0, 1, 3]]


def test_a_top_card_that_the_deck_needs_is_no_label(read):
    assert read(lines("1,{cards}", card=lambda n: str(n + 2))).decks.shape == (6, 11)


def test_a_card_that_never_moves_is_not_lost_in_a_label(read):
    assert read("Deck AS, 3S, 2S\nDeck AS, 2S, 3S").names == ["A♠", "2♠", "3♠"]


@pytest.mark.parametrize("form", ["{cards}", "[{cards}]", "{name}: {cards}", "run {i} [{cards}]"])
@pytest.mark.parametrize("sep", [" ", ", "])
@pytest.mark.parametrize("copies", [1, 40])
def test_two_rows_that_have_run_together_are_a_fault(form, sep, copies, read):
    text = lines(form, sep) * copies + lines(form, sep).replace("\n", " ", 1)
    with pytest.raises(ValueError, match=f"line {6 * copies + 1} "):
        read(text)


def test_the_size_limit(read, monkeypatch):
    monkeypatch.setattr(formats, "MOST_BYTES", 10)
    with pytest.raises(ValueError, match="larger than the limit"):
        read(lines())
