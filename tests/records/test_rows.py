"""The rules about rows, tried with labels and columns that are drawn to break them."""

import csv
import io
import random

import pytest

from cardlab import Card, read_deals, read_orders
from cardlab.records.places import HEADING_WORDS

SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 4))]

ONE_WORD = [word.title() for word in sorted(HEADING_WORDS)]
WORDS = [*ONE_WORD, "Total", "Sum", "Count", "Mean", "Average", "Kim", "Red", "D", "H", "K", "7"]
AWKWARD = [
    "None",
    "?",
    "...",
    "[]",
    "[a]",
    "(1 2)",
    "AKs",
    "=A1",
    "#4",
    "a,b",
    'a "b"',
    "x\ny",
]
CARDS = [str(Card(number)) for number in range(52)]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def any_label(rng):
    return " ".join(rng.choices(WORDS, k=rng.choice([0, 1, 1, 2, 2, 3])))


def shuffled(rng, deck):
    while (order := rng.sample(deck, len(deck))) == deck:
        pass
    return order


@pytest.mark.parametrize("seed", SEEDS)
def test_below_the_header_only_a_repeat_of_it_is_dropped(seed, file):
    rng = random.Random(seed)
    for _ in range(100):
        deck = list(range(1, rng.randint(6, 10) + 1))
        corner = rng.choice(["Name", "Pair", "Spieler", "Your name", ""])
        headings = rng.choice([deck, [f"Card {n}" for n in deck]])
        # The first records show the layout. The others are often unshuffled, under any label.
        rows = [[f"{name} Lee", *shuffled(rng, deck)] for name in ["Ann", "Bob", "Cy"]]
        rows += [[any_label(rng), *rng.choice([deck, shuffled(rng, deck)])] for _ in range(8)]
        rng.shuffle(rows)
        text = as_csv([[corner, *headings], *rows], rng.choice(",;\t"))

        orders = read_orders(file(text), header=True)
        assert 1 not in orders.lines or corner == "", text
        for line, (label, *cards) in enumerate(rows, 2):
            may_be_dropped = cards == headings and label in [corner, *ONE_WORD]
            if line in orders.lines:
                assert list(orders[list(orders.lines).index(line)] + 1) == cards, text
            else:
                assert may_be_dropped, text


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_outside_the_given_columns_matters(seed, file):
    rng = random.Random(seed)
    for _ in range(60):
        deck = rng.choice([CARDS[:6], [str(n) for n in range(1, 7)]])
        is_deals, in_one_cell = rng.random() < 0.5, rng.random() < 0.5
        size = 3 if is_deals else 6
        records = [shuffled(rng, deck)[:size] for _ in range(6)]
        before, after = rng.randint(0, 3), rng.randint(0, 3)

        def others(count, deck=deck):
            several = " ".join(rng.sample(rng.choice([deck, CARDS]), 6))
            choices = [any_label(rng), rng.choice(AWKWARD), rng.choice(deck), several, ""]
            return rng.choices(choices, k=count)

        cells = [[" ".join(cards)] if in_one_cell else cards for cards in records]
        header = ["Note"] * before + ["Mine"] * len(cells[0]) + ["Note"] * after
        rows = [header, *([*others(before), *row, *others(after)] for row in cells)]
        path = file(text := as_csv(rows))
        columns = "Mine" if in_one_cell else f"{before + 1}-{before + size}"
        if is_deals:
            found = [map(str, hand) for (hand,) in read_deals(path, size, deck, columns)]
        else:
            found = [[deck[card] for card in order] for order in read_orders(path, columns)]
        assert list(map(list, found)) == records, text


@pytest.mark.parametrize("header", ["", "Name,1,2,3,4\n"])
@pytest.mark.parametrize("label", ["Group {}", "{} team", "Total {}"])
def test_groups_that_did_not_shuffle_are_kept(header, label, file):
    decks = ["1,2,3,4", "2,4,1,3", "1,2,3,4", "3,1,4,2", "4,3,1,2", "1,2,3,4"]
    rows = [f"{label.format(letter)},{deck}" for letter, deck in zip("DEHFGK", decks, strict=True)]
    assert len(read_orders(file(header + "\n".join(rows)))) == 6


def test_a_header_that_was_sorted_in_among_the_records(file):
    orders = read_orders(file("Ann,2,4,1,3\nBob,3,1,4,2\nName,1,2,3,4\nZoë,4,3,1,2"))
    assert list(orders.lines) == [1, 2, 4]


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("Won,Hand,Prize", "yes,{} {} {},{prize}", {"hands": 3}),
        ("Game,Draw no,Drawn 1,Drawn 2,Drawn 3,Bonus", "649,{i},{},{},{},7", {}),
        ("d1,d2,d3,d4,d5,d6", "1,{},2,{},1,{}", {"columns": "2,4,6"}),
        ("Day,Mine,Board", "x,{} {} {},[1 2 3 4 5]", {"columns": "Mine"}),
        ("Day,Result", "x,{} {} {} 4", {"columns": "result:1-3"}),
        ("Day,Result", "x,4 {} {} {}", {"columns": "2:2-4"}),
        ("Day,Result", "x,[{}, {}, {}, 4]", {"columns": "result:1-3"}),
        ("Day,Result", "x,{} {} 4,{}", {"columns": "result:1-2,3", "hands": 3}),
        ("My draw", "{} {} {} 4", {"columns": "my draw:1-3"}),
        ("", "{} {} {} 4", {"columns": "1:1-3"}),
        ("", "[4, 9] -> [{}, {}, {}, 4]", {"columns": "2:1-3"}),
        ("", '{{"day": {i}, "result": [{}, {}, {}, 4]}}', {"columns": "result:1-3"}),
    ],
)
def test_draws_are_found_beside_other_numbers(header, row, options, file):
    draws = [[4, 17, 30], [9, 4, 22], [40, 2, 11], [8, 31, 5], [27, 13, 4]]
    rows = [row.format(*draw, i=i, prize=35 if i == 2 else "") for i, draw in enumerate(draws, 1)]
    deals = read_deals(file("\n".join([header, *rows])), deck="1-40", **options)
    assert list(deals) == [[draw] for draw in draws]


def test_cards_typed_into_the_first_cell_under_numbered_headings(file):
    orders = read_orders(file("Name,1,2,3,4\nAnn,2 4 1 3\nBob,3 1 4 2\nCy,4 3 1 2"))
    assert (orders.decks + 1).tolist() == [[2, 4, 1, 3], [3, 1, 4, 2], [4, 3, 1, 2]]


def test_some_rows_have_a_suit_and_others_none(file):
    text = "Name,1,2,3,4\nAnn,2H,4H,AH,3H\nBob,3,A,4,2\nCy,4,3,1,2\nDee,AS,2S,3S,4S\n"
    orders = read_orders(file(text))
    assert (orders.decks + 1).tolist() == [[2, 4, 1, 3], [3, 1, 4, 2], [4, 3, 1, 2], [1, 2, 3, 4]]


def test_a_hand_of_mostly_unknown_words_is_a_fault_and_not_a_note(file):
    with pytest.raises(ValueError, match="line 3 has 'forest'"):
        read_deals(file("land,land,spell\n" * 2 + "forest,land,forest"), 3, "land*9 spell*9")


@pytest.mark.parametrize(
    "text",
    [
        "die 1,die 2,die 3\n4,4,1\n6,2,6\n5,5,5\n",
        "4\n4\n1\n\n6\n2\n6\n\n5\n5\n5",
        "Throws\n4 4 1 6 2\n6 5 5 5",
        "4 4\n1 6\n2 6 5 5\n5",
        "Day,Numbers\n1-3-26,4-4-1\n2-3-26,6-2-6\n3-3-26,5-5-5",
        "[4, 4, 1, 6, 2, 6, 5, 5, 5]",
        "Throw,Die\n" + "\n".join(f"{i},{die}" for i, die in enumerate("441626555", 1)),
    ],
)
def test_with_replace_each_card_is_a_deal_of_its_own(text, file):
    deals = read_deals(file(text), deck="1-6", replace=True)
    assert list(deals) == [[[int(die)]] for die in "441626555"]
    assert (deals.sizes, len(deals.lines), deals.replace) == ((1,), 9, True)


def test_with_replace_the_sizes_and_the_deck_are_still_checked(file):
    with pytest.raises(ValueError, match=r"(?s)line 2 has 2 cards, not 3.*line 3 has '7'"):
        read_deals(file("4,4,1\n6,2\n7,1,1\n5,5,5\n1,2,1"), 3, "1-6", replace=True)


@pytest.mark.parametrize("row", ["{}-{}", "Ann,{}-{}", "Throw {i}: {}-{}", "{i};{}-{}"])
@pytest.mark.parametrize("hands", [None, 2])
def test_two_dice_joined_by_a_dash(row, hands, file):
    throws = [(3, 5), (6, 6), (2, 1), (4, 2)]
    text = "\n".join(row.format(*throw, i=i) for i, throw in enumerate(throws, 1))
    deals = read_deals(file(text), hands, "1-6", replace=True)
    assert list(deals) == [[[die]] for throw in throws for die in throw]


def test_card_names_joined_by_dashes(file):
    assert list(read_deals(file("Ah-Kd\n7♣-7♠"))) == list(read_deals(file("Ah Kd\n7c 7s")))


def test_the_empty_line_that_ends_a_deal_is_listed_as_skipped(file):
    deals = read_deals(file("AS KS\nQS JS\n\n2H 3H\n4H 5H"))
    assert deals.skipped == ((3, "", "empty"),)


@pytest.mark.parametrize(
    ("hands", "typo"), [("Ah Kd\n9s 9d", "2c 7x"), ("Ah,Kd,3c\n9s,9d,4h", "2c,7x,5h")]
)
def test_a_typo_in_a_short_hand_is_a_fault_and_not_a_note(hands, typo, file):
    with pytest.raises(ValueError, match="line 3 has '7x'"):
        read_deals(file(f"{hands}\n{typo}"))
