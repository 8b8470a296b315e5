import json

import numpy as np
import pytest

from cardlab import Card, Deck, audit_deals, doudizhu, read_deals, shuffles
from cardlab.cli import main
from cardlab.fairness import many_orders

DECKS = many_orders(shuffles.fisher_yates, 52, 12, seed=1)
POKER = [[[Card(n) for n in hand] for hand in deck[:6].reshape(3, 2)] for deck in DECKS]
BRIDGE = [[[Card(n) for n in hand] for hand in deck.reshape(4, 13)] for deck in DECKS]
DRAWS = [[sorted(deck[deck < 49][:6] + 1)] for deck in DECKS]


@pytest.fixture
def read(tmp_path):
    def read(text, *args, **options):
        (tmp_path / "deals.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_deals(tmp_path / "deals.csv", *args, **options)

    return read


def rows(deals, form="{cards}", within=",", between=",", end="\n"):
    return "".join(
        form.format(i=i + 1, cards=between.join(within.join(map(str, h)) for h in deal)) + end
        for i, deal in enumerate(deals)
    )


@pytest.mark.parametrize(
    "text",
    [
        rows(POKER),
        rows(POKER, within=" ", between=" "),
        rows(POKER, within=" ", between=" | "),
        rows(POKER, '"Game","{cards}"', within=" ", between='","'),
        rows(POKER, "Game {i};{cards};won", within=" ", between=";"),
        "My games\n\nDate,Ann,Bob,Cy\n" + rows(POKER, "{i}/3/2026,{cards}", within=" "),
        rows(POKER, within=" ", between="\n", end="\n\n"),
        rows(POKER, "Deal {i}\nSeat: {cards}", within=" ", between="\nSeat: ", end="\n\n"),
        rows(POKER, "2025-01-{i:02},{cards}", within=""),
        rows(POKER, "Deal {i}\n{cards}", within=" ", between="\n"),
        json.dumps([{"hands": [[*map(str, hand)] for hand in deal]} for deal in POKER]),
        rows(POKER, "[[{cards}]]", within=", ", between="], ["),
        json.dumps([[[str(card) for card in hand] for hand in deal] for deal in POKER]),
    ],
)
def test_hands_however_they_are_laid_out(text, read):
    assert list(read(text, [2, 2, 2])) == POKER


@pytest.mark.parametrize("between", [",", "\n"])
def test_hands_that_the_file_marks_off_need_no_sizes(between, read):
    assert list(read(rows(POKER, within=" ", between=between, end="\n\n"))) == POKER


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("day,numbers,bonus\n" + rows(DRAWS, "{i}/1/2025,{cards},7", within="|"), None),
        ("day,numbers,bonus\n" + rows(DRAWS, "{i}/1/2025,{cards},7", within="-"), "Numbers"),
        ("Date,1,2,3,4,5,6,Bonus\n" + rows(DRAWS, "2025-01-{i:02},{cards},7"), None),
        ("Draw,Ball 1,Ball 2,Ball 3,Ball 4,Ball 5,Ball 6\n" + rows(DRAWS, "{i},{cards}"), None),
        (rows(DRAWS, "{i},{cards}"), None),
        (rows(DRAWS, "200{i};{cards}", within=";"), None),
        (rows(DRAWS, "{cards},7"), "1-6"),
    ],
)
def test_draws_beside_dates_and_bonus_numbers(text, columns, read):
    assert list(read(text, 6, "1-49", columns)) == DRAWS


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (rows(DRAWS, "2026,{cards}"), "2-7"),
        (rows(DRAWS, "{cards},x,3,1"), "1-6"),
        (
            "".join(
                rows([draw], f"Game {5 * i % 12 + 1},{{cards}}") for i, draw in enumerate(DRAWS)
            ),
            "2-7",
        ),
    ],
)
def test_draws_beside_numbers_that_could_be_balls_need_their_columns(text, columns, read):
    with pytest.raises(ValueError, match="give columns="):
        read(text, 6, "1-49")
    assert list(read(text, 6, "1-49", columns)) == DRAWS


def test_a_header_names_the_seats(read):
    assert read("Ann,Bob,Cy\n" + rows(POKER, within=" ")).seats == ("Ann", "Bob", "Cy")


@pytest.mark.parametrize(
    ("text", "hands", "deck", "complaint"),
    [
        (rows(DRAWS) + "1,2,3,4,5,50", 6, "1-49", "line 13 has '50', which is not in the deck"),
        (rows(DRAWS) + "9,2,3,4,5,9", 6, "1-49", "line 13 has 2 of card 9, but the deck has 1"),
        (rows(DRAWS) + "9,2,3,4,5", 6, "1-49", "line 13 has 5 cards, not 6"),
        (rows(DRAWS) + "9,2,3,4,5,6,7", 6, "1-49", "line 13 has 7 cards, not 6"),
        (rows(POKER, within=" ") + "AS,KS QS JS,2H 3H", "2,2,2", None, r"1 \+ 3 \+ 2 cards, not"),
        (
            rows(POKER, "{cards}\n", " ", "\n") + "AS KS\nQS JS",
            "2,2,2",
            None,
            "line 49 has 4 cards",
        ),
        (rows(POKER, within=" ") + "AKs,QQ,72o", "2,2,2", None, "line 13 has 'AKs'"),
        ("1/2/25,Ax Kx\n" + "1/3/25,AS KS\n" * 3, 2, None, "line 1 .1/2/25. has 'Ax'"),
        (
            "land spell land\n" * 3,
            3,
            "lands*9 spells*9",
            "No column holds cards of the deck: lands",
        ),
        ("", 5, None, "no record was found"),
        ("Date,Hand\n1/2/25,\n1/3/25,\n", 5, "standard", "no record was found"),
        (rows(DRAWS), 6, None, r'deck="\d+-4\d"'),
        ("land spell land\n" * 3, 3, None, "deck is not known"),
        (rows(DRAWS, "{cards},7"), 6, "1-49", "hold 7 cards.*hands need 6.*columns="),
        (rows(DRAWS), 6, "49-1", "'49-1' runs downward"),
        (rows(DRAWS), 6, "1-49*x", "is none"),
        (rows(DRAWS), 6, "1-999999999", "from 2 to 1,000"),
        (rows(DRAWS), "6,0", "1-49", "size of a hand"),
    ],
    ids=lambda value: ascii(value)[-20:],
)
def test_faults(text, hands, deck, complaint, read):
    with pytest.raises(ValueError, match=complaint):
        read(text, hands, deck)


def test_bad_deals_can_be_left_out(read):
    deals = read(rows(DRAWS) + "9,9,3,4,5,6", 6, "1-49", skip_bad=True)
    assert list(deals) == DRAWS
    assert "Left out 1 bad row" in repr(audit_deals(deals))


def test_the_deck_is_never_just_the_cards_that_came(read):
    assert read("AS KS\nQS JS", 2).deck.total() == 52
    assert audit_deals(read(rows(POKER) + "AS,KS,QS,JS,TS,BJ", "2,2,2")).cards == 54
    assert "the 52 cards" in repr(audit_deals(POKER))


def pbn(board, deal, first=0):
    hands = [
        ".".join(
            "".join("A23456789TJQK"[c.rank - 1] for c in h if c.suit == s) for s in (3, 2, 0, 1)
        )
        for h in deal[first:] + deal[:first]
    ]
    return f'[Event "Équipes"]\n[Board "{board}"]\n[Deal "{"NESW"[first]}:{" ".join(hands)}"]\n\n'


def test_pbn_seats_its_hands_and_counts_a_board_once(read):
    text = '% PBN 2.1\n{ [Deal "N:A... - - -"]\n\n}\n'
    for board, deal in enumerate(BRIDGE, 1):
        text += pbn(board, deal, board % 4) + pbn(board, deal) + '[Board "#"]\n[Deal "#"]\n\n'
    deals = read((text + '[Board "13"]\n[Deal "?"]').encode("latin-1"))
    assert [[*map(set, deal)] for deal in deals] == [[*map(set, deal)] for deal in BRIDGE]
    assert "36 plays of 12 boards" in repr(audit_deals(deals))
    assert deals.skipped[0].reason == "its deal is unknown"


def test_the_same_deal_on_another_board_is_a_finding(tmp_path, capsys):
    boards = [pbn(i, deal) for i, deal in enumerate([*BRIDGE, BRIDGE[0]], 1)]
    (tmp_path / "club.txt").write_text("".join(boards), encoding="utf-8")
    assert main(["audit", str(tmp_path / "club.txt"), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["tests"]["repeats"]["finding"].endswith("3 and 51.")


def test_a_pbn_hand_that_is_unseen(read):
    whole = [pbn(i, deal) for i, deal in enumerate(BRIDGE)]
    three = read("".join(board.rpartition(" ")[0] + ' -"]\n\n' for board in whole))
    assert [set(deal[3]) for deal in three] == [set(deal[3]) for deal in BRIDGE]
    two = read("".join(board.rsplit(" ", 2)[0] + ' - -"]\n\n' for board in whole))
    assert two.seats == ("North", "East")


def test_deals_in_a_program():
    expected = audit_deals(POKER).tests
    numbers = np.array([[[int(card) for card in hand] for hand in deal] for deal in POKER])
    names = [[" ".join(map(str, hand)) for hand in deal] for deal in POKER]
    for deals, deck in (numbers, None), (numbers.tolist(), Deck()), (names, "standard"):
        assert audit_deals(deals, deck).tests == expected
    orders = many_orders(shuffles.fisher_yates, 54, 12, seed=1)
    assert audit_deals(map(doudizhu.deal, orders)).cards == 54


@pytest.mark.parametrize(
    ("deals", "complaint"),
    [
        ([], "empty"),
        ("deals.csv", "use read_deals"),
        ([1, 2], "each deal must be"),
        ([{"AS": 2}], "not a dict"),
        ([[{"AS": 2}, {"KS": 2}]], "not a dict"),
        (np.array([[[1, 2]], [[3, 3]]]), "deal 2 has 2 of 4♦"),
        (np.array([[[1, 2]], [[3, -1]]]), "deck is not known"),
        ([[[60, 61]]], "deck is not known"),
    ],
)
def test_bad_deals_in_a_program(deals, complaint):
    with pytest.raises(ValueError, match=complaint):
        audit_deals(deals)


@pytest.mark.parametrize("deals", [POKER, [deal[:1] for deal in BRIDGE]])
def test_lists_need_no_sizes(deals, read):
    assert list(read(json.dumps([[[*map(str, hand)] for hand in deal] for deal in deals]))) == deals


def test_lines_that_name_their_seats_may_come_in_any_order(read):
    text = ""
    for i, deal in enumerate(POKER):
        lines = [
            f"{who}: {a} {b}\n" for who, (a, b) in zip(["Ann", "Bob", "Cy"], deal, strict=True)
        ]
        text += "".join(lines[i % 3 :] + lines[: i % 3]) + "\n"
    assert (list(deals := read(text)), deals.seats) == (POKER, ("Ann", "Bob", "Cy"))


def test_names_of_several_words(read):
    deals = read("Hill,Red Bolt\nRed Bolt,Red Bolt", 2, "Hill*24, Red Bolt*36")
    assert list(deals) == [[["hill", "red bolt"]], [["red bolt", "red bolt"]]]


def test_a_dict_gives_the_copies_of_each_card():
    hands = [[["land"] * lands + ["spell"] * (7 - lands)] for lands in [1, 2, 3, 3, 4, 5] * 9]
    expected = audit_deals(hands, "land*24 spell*36")
    assert audit_deals(hands, {"land": 24, "spell": 36, "trap": 0}) == expected
    with pytest.raises(ValueError, match="copies must be a whole number"):
        audit_deals(hands, {"land": 0.4, "spell": 0.6})


@pytest.mark.parametrize("name", ["0", "7", "digit"])
def test_the_name_above_a_pandas_series_is_no_draw(name, read):
    digits = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]
    text = f",{name}\n" + "".join(f"{i},{digit}\n" for i, digit in enumerate(digits))
    assert read(text, deck="0-9", replace=True).cards.ravel().tolist() == digits
