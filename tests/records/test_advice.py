"""A record that could be read in two ways is refused, and its advice leads to the right verdict."""

import json
import re
import shlex
import traceback

import numpy as np
import pytest

from cardlab import Card, audit_deals, audit_orders, read_deals, read_orders, shuffles
from cardlab.cli import main
from cardlab.fairness import many_orders

FAIR = "no bias found"


def fair(cards, runs=200):
    return many_orders(shuffles.fisher_yates, cards, runs, seed=1).astype(int)


def text(rows, form="{cards}", card=str, between=","):
    lines = [form.format(i=i, cards=between.join(map(card, row))) for i, row in enumerate(rows, 1)]
    return "\n".join(lines) + "\n"


def name(number):
    return str(Card(int(number)))


TEN = fair(10) + 1
STUCK = np.column_stack([TEN, np.full(len(TEN), 11)])  # card 11 never moves
IN_ORDER = [list(range(1, 11))]
DICE = np.random.default_rng(1).integers(1, 7, (200, 2))
TABLES = np.column_stack([np.arange(200) % 3 + 1, DICE[:, 0]])
BALLS = np.sort(fair(40)[:, :5]) + 1
BONUS = np.column_stack([BALLS, DICE[:, 0]])
UNMATCHED = [row for row in BONUS if row[5] not in row[:5]]
PAIRS = fair(52)[:, :10].reshape(-1, 5)
EUCHRE = np.array([n for n in range(52) if not 1 <= n % 13 <= 7])[fair(24)[:, :5]]
NO_KING = fair(51)[:, :5]
SORTED_HANDS = np.sort(fair(52).reshape(-1, 4, 13)).reshape(-1, 52)
LANDS = np.where(fair(60) < 24, "land", "spell")
WHEEL = np.random.default_rng(1).choice([*map(str, range(37)), "00"], (1500, 1))

# The file and its flags; the words of the advice that is true of it; a value, where the advice
# can name only the flag; and the verdict.
CASES = {
    "a label that could be a card": (text(STUCK), "", "is a label", "", FAIR),
    "a card that could be a label": (text(STUCK), "", "is a card", "", "biased"),
    "before and after": (text([IN_ORDER[0] + [*row] for row in TEN]), "", "11-20", "", FAIR),
    "two lists": (text(TEN, f"{IN_ORDER[0]} -> [{{cards}}]"), "", "column 2", "", FAIR),
    "two packs never mixed": (text(np.hstack([TEN, TEN[::-1]])), "", "one deck", "", "biased"),
    "unshuffled decks": (text([*IN_ORDER, *TEN[:9], *IN_ORDER]), "", "not shuffled", "", "biased"),
    "a first deck in order": (
        text([*IN_ORDER, *TEN[:3]], "run {i}: {cards}"), "", "result of a shuffle", "", None,
    ),
    "a column under a 0": ("0\n" + text(fair(10).reshape(-1, 1)), "", "is a header", "", FAIR),
    "one card short": (text(fair(51), card=name), "", "really is so", "", FAIR),
    "a deck of 51": (text(fair(51), card=name), "", "Or", "", FAIR),
    "uneven copies": (text(LANDS), "", "really is so", "", FAIR),
    "sorted hands": (text(SORTED_HANDS, card=name), "", "test the deals", "", FAIR),
    "hands as orders": (text(fair(52)[:, :5], card=name), "", "one hand", "", FAIR),
    "a miscopied row": (text([*TEN, [1] * 10]), "", "miscopied", "", FAIR),
    "a table's number": (
        "Table,Roll\n" + text(TABLES), "--deck 1-6 --replace", "which", "Roll", FAIR,
    ),
    "the same, with no header": (text(TABLES), "--deck 1-6 --replace", "which", "2", FAIR),
    "a bonus ball under words": (
        "1st,2nd,3rd,4th,5th,Bonus\n" + text(BONUS), "--deck 1-40", "which", "1-5", FAIR,
    ),
    "a bonus ball in a cell": (
        text(BONUS, "x,{cards}", between=" "), "--deck 1-40 --skip-bad", "bonus", "", FAIR,
    ),
    "a bonus ball that never clashed": (
        text(UNMATCHED[:40]), "--deck 1-40", "bonus", "", FAIR,
    ),
    "a label of two words under one heading": (
        "Name b1 b2 b3 b4 b5\n" + text(BALLS, "Draw {i} {cards}", between=" "),
        "--deck 1-40", "which", "3-7", FAIR,
    ),
    "an odd header": ("Top,2,3,4,5,6,7,8,9,End\n" + text(TEN), "", "header,", "", FAIR),
    "a ball in the label": (text(BALLS, "Drawn {cards}"), "--deck 1-40", "was dealt", "", FAIR),
    "a score": (text(BALLS, "3-2,{cards}"), "--deck 1-40", "columns 2-6", "", FAIR),
    "dice": (text(DICE), "--deck 1-6", "put back", "", FAIR),
    "a lottery's deck": (text(fair(49)[:, :6] + 1), "--hands 6", "1 to 49", "", FAIR),
    "two hands of a deal": (text(PAIRS, card=name), "--hands 5", "hands of one", "", FAIR),
    "euchre": (text(EUCHRE, card=name), "--hands 5", "only 24", "", FAIR),
    "a king that never comes": (text(NO_KING, card=name), "--hands 5", "all 52", "", "biased"),
    "blocks of hands": (
        "\n".join(text(LANDS[i : i + 2, :7]) for i in range(0, 200, 2)),
        "--deck 'land*24 spell*36'", "new shuffle", "", FAIR,
    ),
    "double zero": (text(WHEEL), "--deck 0-36 --replace", "American", "", FAIR),
}  # fmt: skip


def run(capsys, path, flags):
    status = main(["audit", str(path), "--json", *flags])
    printed = capsys.readouterr()
    return printed.err if status == 2 else json.loads(printed.out)["verdict"]


@pytest.mark.parametrize("case", CASES)
def test_the_advice_that_fits_leads_to_the_right_verdict(case, file, capsys):
    content, flags, words, value, verdict = CASES[case]
    path = file(content)
    message = run(capsys, path, shlex.split(flags))
    advice = re.search(rf'{words}.*? give (--[\w-]+(?: "[^"]*"| [\w,:-]+)?)', message)
    assert advice, message
    result = run(capsys, path, shlex.split(f"{flags} {advice[1]} {value}"))
    assert result in ([verdict] if verdict else [FAIR, "biased"])


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        ("Table,Roll\n" + text(TABLES), "--hands 2 --deck 1-6 --replace"),
        (text(BONUS), "--hands 6 --deck 1-40"),
        (text(np.column_stack([np.zeros(200, int), fair(51)])), "--columns 2-52"),
        (text([*TEN, *[[1] * 10] * 30]), "--skip-bad"),
    ],
)
def test_advice_that_does_not_fit_is_refused_again(content, flags, file, capsys):
    assert run(capsys, file(content), flags.split()).startswith("cardlab: record.csv:")


@pytest.mark.parametrize(
    "content",
    [
        "side,count\n" + text([[side, 3 + side % 4] for side in range(1, 7)]) + "Total,27",
        text([[side, 100 + side] for side in (3, 1, 6, 2, 5, 4)]),
        "1,2,3,4,5,6\n3,5,4,2,6,4",
        "Face,1,2,3,4,5,6\nAnn,3,5,4,2,6,4\nBob,4,4,6,5,2,3",
    ],
)
def test_counts_are_not_draws(content, file):
    with pytest.raises(ValueError, match=r"counts.*scipy\.stats\.chisquare"):
        read_deals(file(content), deck="1-6", replace=True)


def test_the_start_above_the_shuffles_is_no_shuffle_even_if_it_is_stated(file, capsys):
    path = file(text([*IN_ORDER, *TEN[:9]], "deck {i}: {cards}"))
    assert "first deck is in order" in run(capsys, path, ["--start", "1-10"])


def test_a_files_words_stay_text_in_a_flag(file, capsys):
    message = run(capsys, file("$a,b,b,c\nb,$a,c,b\nc,b,b,$a"), [])
    assert "--start '$a b*2 c'" in message


def test_a_new_pack_above_the_shuffles_is_no_shuffle(file):
    pack = [*range(13, 26), *range(13), *range(51, 25, -1)]
    with pytest.raises(ValueError, match="first deck is in order"):
        read_orders(file(text([pack, *fair(52, 12)], card=name)))


@pytest.mark.parametrize("form", ["{cards} Bonus: 7", "{i}. {cards}", "{i},{cards}"])
def test_the_balls_are_read_beside_other_numbers(form, file):
    content = text(BALLS[:30], form, between="," if "," in form else " ")
    assert (read_deals(file(content), deck="1-40").cards + 1 == BALLS[:30]).all()


def test_all_the_columns_of_names_can_be_the_hands(file):
    deals = read_deals(file("Hole,Flop,Turn,River\n9C JH,10S 5C 4D,8C,6H"), hands=[2, 3, 1, 1])
    assert (len(deals), deals.seats) == (1, ("Hole", "Flop", "Turn", "River"))


def test_fair_single_cards_are_not_taken_for_groups(file):
    for cards in fair(52, 40 * 60)[:, :1].reshape(40, 60, 1):
        assert len(read_deals(file(text(cards, card=name)), deck="standard")) == 60


def test_a_dealer_who_never_repeats_a_card_is_not_taken_for_hands_of_one_deal(file):
    rng = np.random.default_rng(1)
    hands = [rng.permutation(52)[:5]]
    for _ in range(100):
        hands.append(rng.permutation(np.setdiff1d(range(52), hands[-1]))[:5])
    assert audit_deals(read_deals(file(text(hands, card=name)))).failed == ["overlap"]


@pytest.mark.parametrize("weak", [shuffles.riffle, shuffles.cut, shuffles.overhand])
def test_a_weak_shuffle_is_not_taken_for_sorted_hands(weak):
    assert audit_orders([map(Card, deck) for deck in many_orders(weak, 52, 8, 1)]).biased


@pytest.mark.parametrize("lost", [0, 20, 51])
def test_a_deck_of_numbers_that_always_loses_a_card_needs_its_start(lost):
    cards = np.delete(np.arange(52), lost)
    with pytest.raises(ValueError, match=r"51 cards, and no card.*start=.* to audit_orders\.$"):
        audit_orders(cards[fair(51)])
    assert audit_orders(cards[fair(51)], start=cards).verdict == FAIR


def test_advice_is_in_the_callers_words_and_names_only_what_the_caller_has(file):
    rows = [*TEN[:9].tolist(), [1] * 10]
    with pytest.raises(ValueError, match=r"give skip_bad=True\.$"):
        read_orders(file(text(rows)))
    with pytest.raises(ValueError, match=r"row 10 has .*\n.*cards: 1-10\.$"):
        audit_orders(rows)


@pytest.mark.parametrize("read", [read_orders, read_deals])
def test_a_traceback_is_short(read, file):
    with pytest.raises(ValueError, match=r"record\.csv") as error:
        read(file("nothing here"))
    assert len(traceback.extract_tb(error.tb)) <= 4


@pytest.mark.parametrize(
    "program",
    [
        'def new_deck():\n    ranks = "2 3 4 5 6 7 8 9 10 J Q K A".split()\n    return ranks\n',
        'import random\n\nSUITS = ["club", "heart"]\nRANKS = ["2", "3", "4", "J"]\nprint(RANKS)\n',
    ],
)
def test_a_program_is_not_a_record_of_one_deck(program, file):
    with pytest.raises(ValueError, match=r"record\.csv"):
        read_orders(file(program))


def test_a_lottery_that_is_read_as_orders_is_sent_to_the_deals(file):
    draws = np.sort(fair(49, 10)[:, :7]) + 1
    rows = [f"2025-01-1{i},{' '.join(map(str, row[:6]))},{row[6]}" for i, row in enumerate(draws)]
    with pytest.raises(ValueError, match=r"not whole decks.*hands=\[6\] to read_deals"):
        read_orders(file("\n".join(["date,numbers,bonus", *rows])))
