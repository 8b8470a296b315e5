"""Advice never leads to a false verdict, and speaks to its caller."""

import argparse
import random
import traceback

import pytest

from cardlab import audit_deals, audit_orders, read_deals, read_orders
from cardlab.cli import reading

pytestmark = pytest.mark.usefixtures("quietly")
GOOD, BAD = "3,1,4,2\n2,4,3,1\n4,3,1,2\n", "1,1,2,3\n"
PROGRAM = """import random

def new_deck():
    ranks = "2 3 4 5 6 7 8 9 10 J Q K A".split()
    return [rank + suit for rank in ranks for suit in "CDHS"]
"""
PROGRAM_WITH_LISTS = """import random

SUITS = ["clubs", "diamonds", "hearts", "spades"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
print(random.choice(RANKS), "of", random.choice(SUITS))
"""


def refusal(read, *args, **options):
    with pytest.raises(ValueError) as error:
        read(*args, **options)
    return str(error.value)


def command(path, *flags):
    parser = argparse.ArgumentParser()
    reading.add_arguments(parser)
    return reading.read(str(path), parser.parse_args(flags))


def test_a_message_leads_with_the_cause_and_speaks_to_its_caller(file):
    path = file(GOOD * 3 + BAD)
    cause = "10 has card 1 twice and no card 4. The deck is taken to be these 4 cards: 1-4."
    start = f"record.csv: line {cause} Fix this row; or, to go on without it, give"
    assert refusal(read_orders, path) == f"{start} skip_bad=True."
    assert refusal(command, path) == f"{start} --skip-bad."
    assert refusal(audit_orders, path.read_text().split()) == f"Row {cause}"


def test_the_deck_is_asked_for_in_the_callers_words(file):
    path = file("land spell\n" * 3)
    assert '--deck "land*N spell*N"' in refusal(command, path, "--hands", "2")
    in_a_program = refusal(audit_deals, [[["land", "spell"]]] * 3)
    assert 'deck="land*N spell*N"' in in_a_program
    assert "replace" not in in_a_program


def test_a_warning_speaks_to_its_caller_too(file):
    path = file("".join(f"5,{row}\n" for row in GOOD.split()))
    assert command(path).warnings[0].endswith("give --columns 2-5.")
    assert read_orders(path).warnings[0].endswith('give columns="2-5".')


@pytest.mark.parametrize("read", [read_orders, read_deals])
@pytest.mark.parametrize("name", ["record.csv", "absent.csv"])
def test_a_traceback_ends_in_the_function_that_was_called(read, name, file):
    with pytest.raises((ValueError, FileNotFoundError)) as error:
        read(file(GOOD + BAD).with_name(name))
    assert [frame.name for frame in traceback.extract_tb(error.tb)][1:] == [read.__name__]
    assert error.value.__suppress_context__


def test_skipping_is_suggested_and_trusted_only_up_to_a_tenth(file):
    a_tenth = file(GOOD * 3 + BAD)
    assert read_orders(a_tenth, skip_bad=True).warnings[0].startswith("1 bad row was left out")
    more = file("1,2,3,4\n" + GOOD * 5 + BAD * 2)
    assert "skip" not in refusal(read_orders, more)
    report = audit_orders(read_orders(more, skip_bad=True))
    assert repr(report).startswith("The verdict cannot be trusted, because 2 of the 18 rows")


@pytest.mark.parametrize(("row", "columns"), [("x,{} {} {} {}", "2:1-3"), ("x,{},{},{},{}", "2-4")])
def test_a_bonus_ball_gets_the_columns_that_leave_it_out_and_never_skipping(row, columns, file):
    draws = [(1 + i * 7 % 10, 11 + i * 3 % 10, 21 + i % 9, 31 + i * 5 % 9) for i in range(30)]
    path = file("\n".join(row.format(*draw) for draw in [*draws, (5, 12, 27, 5)]))
    assert "skip" not in refusal(read_deals, path, deck="1-40")
    for hands in None, 3:
        assert f'columns="{columns}"' in refusal(read_deals, path, hands, "1-40")
    assert len(read_deals(path, deck="1-40", columns=columns)) == 31


@pytest.mark.parametrize("flags", [[], ["--hands", "3"], ["--deck", "0-9"]])
def test_digits_are_pointed_to_replace(flags, file):
    path = file("4,4,1\n7,2,8\n0,9,3\n5,6,5\n1,8,2\n")
    assert "give --replace" in refusal(command, path, *flags)
    assert len(command(path, "--deck", "0-9", "--replace")) == 15


@pytest.mark.parametrize("program", [PROGRAM, PROGRAM_WITH_LISTS])
def test_a_program_is_not_a_record_of_one_deck(program, file):
    assert "no record was found: only line 4" in refusal(read_orders, file(program))


@pytest.mark.parametrize(
    ("records", "columns"),
    [("3,1,4,2\n2,4,3,1", None), ("3,1,4,2", "1-4"), ("Name,1,2,3,4\nAnn,3,1,4,2", None)],
)
def test_notes_that_outnumber_the_records_get_a_warning(records, columns, file):
    orders = read_orders(file(f"Class seven\nTwo riffles\nBy hand\n{records}"), columns)
    assert orders.warnings[0].startswith("3 lines were skipped as notes")


def test_a_typo_does_not_add_jokers_to_the_deck(file):
    typo = file("Ah Kd\n2c 7x\n9s 9d")
    for message in (
        refusal(read_deals, typo),
        refusal(read_deals, typo, 5),
        refusal(audit_deals, [["Ah", "Kd"], ["2c", "7x"]]),
    ):
        assert "the usual 52 cards" in message
        assert "54" not in message
    assert "these 54 cards" in refusal(read_deals, typo, deck="standard BJ RJ")


@pytest.mark.parametrize("prize", ["", ',"£7,000,000"', ",5,5"])
def test_a_lottery_without_its_deck_is_pointed_to_it(prize, file):
    rng = random.Random(1)
    draws = [",".join(map(str, rng.sample(range(1, 50), 6))) + prize for _ in range(30)]
    message = refusal(command, file("\n".join(draws)))
    assert message.startswith("record.csv: the rows look like parts of a deck.")
    assert "as in a lottery, give --deck" in message


def test_numbered_decks_that_a_bug_spoilt_are_not_called_hands(file):
    rng = random.Random(1)
    rows = [[run, *rng.choices(range(20), k=20)] for run in range(100, 130)]
    assert "rows are bad" in refusal(command, file("\n".join(str(row)[1:-1] for row in rows)))


def test_a_skipped_row_is_shown_as_it_was_typed(file):
    orders = read_orders(file("Ann\t3\t1\t2\nBob\t2\t3\t1\nTotal\t\t\t=SUM(D1:D2)\n"))
    assert orders.notes[0] == "Skipped line 3 (a summary): 'Total, =SUM(D1:D2)'"
