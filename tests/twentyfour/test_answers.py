import math
import re
from itertools import chain, combinations_with_replacement, count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardlab import difficulty, hints, judge, solutions
from cardlab.twentyfour import Expression, all_trees, distinct, evaluate, parse

HAND = [12, 6, 1, 13]
HANDS = st.lists(st.integers(1, 13), min_size=4, max_size=4)


@pytest.mark.parametrize(
    "answer",
    [
        "(13-1)*12/6",
        "(K-A)×Q÷6",
        "(k − a) x q : 6",
        "(k–a)·q∕6",
        "（１３－１）＊１２／６＝２４",
        "{[13 - 1] * 12} / 6",
        "【13—1】✕12÷6。",
        "((((13 - 1))) * (12) / 6)",
        "12(13-1)/6",
        "(13-1)12/6",
        "(12/6)(13-1)",
        "-(1-13)*12/6",
        "(1-13)*-12/6",
        "24 = (13-1)*12/6",
        "(13-1)*12/6 = 24!",
        "= (13-1)*12/6 =",
        "\u200b(13\xa0-\u20091)\t*12/6\n",
        "(K♠-A♥)xQ♦/6♣",
        "(king minus ace) times queen divided by six",
        "13-1=12, 12*12=144, 144/6=24",
        "13-1=12; 12/6=2; 12*2",
        "13-1=12\n12/6=2\n2x12=24",
        "13-1=12 12*12=144 144/6=24",
        "13-1 is 12, then 12/6 = 2 and 12*2 makes 24.",
        "K-A, Q/6, 12*2",
        "12=13-1，2=12/6，24=12*2",
        "13-1=12*12=144/6=24",
        "(13-1)*12/6 = 12*12/6 = 144/6 = 24",
        "1-13=-12, 12/6=2, -(-12)*2=24",
        "6/12=0.5, 13-1=12, 12/0.5=24",
        "6/12=1/2, 13-1=12, 12÷1/2=24",
        "(13-1)*12/6\n= 12*12/6 =\n144/6\n= 24",
        "13-1=12, 12/6=2, 12*2=24, so (13-1)*12/6=24",
        "(13-1)*12/6=24; 13-1=12; 12*2=24",
        "13-1=12, 12/6=2, 12*2=24, so 12*2=24",
        "1. 13-1=12\n2. 12/6=2\n3) 12*2=24",
        "13-1=12, x12=144, then ÷6=24",
        "1-13=-12  -12/6=-2  -(-2)*12=24",
        "6/12=½, 13-1=12, 12÷½=24",
        "6/12=0,5; 13-1=12; 12:0,5=24",
        "(13-1)÷(6÷12) = 12÷1/2 = 24",
        r"$\frac{(13-1) \cdot 12}{6}$",
    ],
)
def test_answers_as_people_type_them(answer):
    verdict = judge(answer, HAND)
    assert verdict.correct, verdict.message
    assert evaluate(verdict.tree) == 24


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("13+12+6+1", "That makes 32, not 24."),
        ("(13+1)/(12*6)", "That makes 7/36, not 24."),
        ("(1-13)*12/6", "That makes -24, not 24."),
        ("13+12-1", "makes 24, but you left out the 6"),
        ("12+12", "You used 12 twice, but you have only one."),
        ("6*4", "4 is not one of your cards (1, 6, 12, 13)."),
        ("24", "24 is not one of your cards"),
        ("16+12-13", "You cannot join 1 and 6"),
        ("1.6+12-13", "You cannot join 1 and 6"),
        ("13-1=11, 11*12=132", "13-1 makes 12, not 11."),
        ("13-1=12, 12*12=142, 142/6=24", "12*12 makes 144, not 142."),
        ("13+12+6+1=24", "13+12+6+1 makes 32, not 24."),
        ("13/6=2.17, 2.17*12", "13/6 makes 13/6, not 2.17. Keep fractions"),
        ("12/6=2, 13+1=14, 14*2*2", "You made 2 only once"),
        ("6/1=6, 13-12=1", "you left out the 6 that you made"),
        ("1-13=-12, 12*12=144, 144/6=24", "You used 12 twice"),
        ("13-1=12*2=24", "2 is not one of your cards"),
        ("(13-1)*12/6=24, 5*5=24", "5*5 makes 25, not 24."),
        ("(13-1)*12/6=24, 99-75=24", "99-75 does not come from your cards"),
        ("(13-1)*12/6=24, 6+6+6+6=24", "6+6+6+6 does not come from your cards"),
        ("13+12+6+1=32, 32-8=24", "8 is not one of your cards"),
        ("6/(13-12-1)", "divides by zero"),
        ("12*(13-1/6", "The bracket at character 4 is never closed."),
        ("13-1)*12/6", "The bracket at character 5 closes, but was never opened."),
        ("13-1*", "A number is missing at character 6."),
        ("13 1 12 6", "A sign such as + or × is missing at character 4."),
        ("12**1+6", "Powers are not allowed"),
        ("12^1+6", "Powers are not allowed"),
        ("12²/6", "Powers are not allowed"),
        ("(12-6-1)!", "Factorials are not allowed"),
        ("⌊13/6⌋*12*1", "Rounding is not allowed"),
        ("⌈13-1⌉*12/6", "Rounding is not allowed"),
        ("24 = (13-1) / 6/12", "(13-1) / 6/12 makes 1/6, not 24."),
        ("13-1=12, 12 / 6/12 = 24", "12 / 6/12 makes 1/6, not 24."),
        ("13//6*12*1", "// rounds down"),
        ("__import__('os')", "I cannot read '_' at character 1."),
        ("banana", "I cannot read 'banana'"),
        ("", "Type an answer"),
        ("no solution", "There is a way"),
        ("1+" * 251, "up to 500 characters"),
        ("(" * 31 + "1" + ")" * 31, "30 deep"),
    ],
)
def test_a_wrong_answer_is_told_why(answer, why):
    verdict = judge(answer, HAND)
    assert not verdict.correct
    assert why in verdict.message


@pytest.mark.parametrize(
    "answer",
    [
        "No solution",
        "no solution!",
        "IMPOSSIBLE",
        "there's no way",
        "无解",
        "It can't be done",
        "not solvable",
        "no,solution",
        "No solution found",
        "no solution for 24",
        "There isn't a solution",
        "No, impossible",
        "There is no way to make 24",
    ],
)
def test_no_solution_is_right_only_when_there_is_none(answer):
    assert judge(answer, [1, 1, 1, 1]).correct
    assert not judge(answer, [1, 1, 1, 1], target=4).correct


@pytest.mark.parametrize("answer", ["No, solution exists", "no - way possible", "can't make 4"])
def test_saying_something_else_is_not_saying_no_solution(answer):
    assert not judge(answer, [1, 1, 1, 1]).correct


@pytest.mark.slow
@given(HANDS, st.lists(st.sampled_from(["+", "-", "*", "/", " / "]), min_size=3, max_size=3))
def test_an_equals_sign_does_not_change_what_a_line_makes(hand, signs):
    line = "{}{}{}{}{}{}{}".format(*chain(*zip(hand, signs, strict=False)), hand[-1])
    grouped = re.sub(r"(\d+/\d+)", r"(\1)", line)
    value = evaluate(parse(line))
    for target in {max(0, int(value)), max(0, int(evaluate(parse(grouped))))}:
        for answer in line, f"{target} = {line}", f"{line} = {target}", f"= {line}":
            assert judge(answer, hand, target).correct is (value == target)


def test_a_restated_fraction_is_known_by_its_spacing():
    assert judge("6 / (10 / 8) * 5 = 6 / 5/4 * 5 = 24", [5, 6, 8, 10]).correct


def test_a_mixed_number():
    assert judge("5-1/5=4 4/5, 4 4/5*5=24", [1, 5, 5, 5]).correct
    assert not judge("5-1/5=4 3/5, 4 3/5*5=24", [1, 5, 5, 5]).correct


@pytest.mark.parametrize("stride", [20, pytest.param(1, marks=pytest.mark.slow)])
def test_every_solution_in_every_printed_form_is_accepted(stride):
    for hand in list(combinations_with_replacement(range(1, 14), 4))[::stride]:
        for found in solutions(hand):
            for text in str(found), found.pretty(), found.latex(), ", ".join(found.steps()):
                assert judge(text, hand).correct, text


@pytest.mark.slow
@given(st.lists(st.integers(0, 9), min_size=1, max_size=5), st.integers(0, 12))
@settings(max_examples=60)
def test_so_is_any_tree_for_any_target(hand, target):
    for found in map(Expression, all_trees(hand, target)[:20]):
        assert judge(found, hand, target).correct
        assert judge("\n".join(found.steps()) or found, hand, target).correct, found.steps()


@given(HANDS, st.integers(0, 3), st.integers(1, 12))
def test_a_changed_card_or_value_is_refused(hand, place, change):
    other = [(n + change - 1) % 13 + 1 if i == place else n for i, n in enumerate(hand)]
    for found in solutions(hand):
        for text in str(found), ", ".join(found.steps()):
            assert not judge(text, other).correct
            assert not judge(text, hand, 24 + change).correct


@given(
    st.text()
    | st.lists(st.sampled_from([*"+-*/()=,. !÷0", "1", "6", "12", "13", r"\frac"])).map("".join)
)
@settings(max_examples=500)
def test_any_text_gets_a_verdict(text):
    verdict = judge(text, [1, 1, 6, 13], target=1000)
    assert verdict.message.encode()
    assert not verdict.correct or not re.search(r"\d", text)


def test_hints_go_from_a_nudge_to_the_answer():
    nudge, step, answer = hints([7, 8, 8, 13])
    assert not re.search(r"\d", nudge)
    assert step == "Start with 13 + 8 = 21."
    assert evaluate(parse(answer.split("=")[0])) == 24
    assert "fraction" in hints([1, 5, 5, 5])[0]
    assert hints([1, 1, 1, 1])[-1] == "There is no way to make 24."
    assert hints([24])[-1] == "24 = 24"


@pytest.mark.slow
def test_hints_on_six_numbers_look_at_only_so_many_trees(monkeypatch):
    seen = count()
    monkeypatch.setattr(distinct, "plainly_grouped", lambda tree: next(seen) >= 0)
    answer = hints([0, 3, 5, 7, 11, 13], 0)[-1]
    assert judge(answer, [0, 3, 5, 7, 11, 13], 0).correct
    assert next(seen) == distinct.MOST_COMPARED


@given(HANDS)
def test_the_last_hint_is_the_first_solution(hand):
    assert all(hints(hand)[-1] == f"{found.pretty()} = 24" for found in solutions(hand)[:1])


def test_difficulty_orders_hands_as_people_do():
    hands = [1, 1, 4, 6], [2, 3, 5, 9], [7, 8, 8, 13], [3, 3, 8, 8], [1, 1, 1, 1]
    seconds = [difficulty(hand) for hand in hands]
    assert seconds == sorted(seconds)
    assert [s.level for s in seconds] == ["easy", "medium", "hard", "hard", None]
    assert seconds[-1] == math.inf
    assert "division" in seconds[2].why
