"""The hints that every exercise gives, and the look-alikes that must not get them."""

import pytest

from cardlab.exercises.checker import mark
from cardlab.exercises.slips import CARET, LOST_RESULT, ROUNDING

pytestmark = pytest.mark.usefixtures("no_process")

ORDERS = "number_of_orders(n)"
HIGHEST = "highest_card(hand)"
SPREAD = "my_standard_deviation(values)"
SIX = "at_least_one_six(rolls)"
SEARCH = """if len(numbers) == 1:
    return numbers[0] == target
for a, b, *rest in permutations(map(Fraction, numbers)):
    for value in combine(a, b):
        can_make([value, *rest], target)
return False"""


@pytest.mark.parametrize(
    ("head", "body", "cause"),
    [
        (ORDERS, "if n == 0:\n    return 1\nn * number_of_orders(n - 1)", LOST_RESULT),
        (
            HIGHEST,
            "if len(hand) == 1:\n    return hand[0]\nmax(hand[0], highest_card(hand[1:]))",
            LOST_RESULT,
        ),
        (
            ORDERS,
            "def f(n, so_far):\n    if n == 0:\n        return so_far\n    f(n - 1, n * so_far)\n"
            "return f(n, 1)",
            LOST_RESULT,
        ),
        ("can_make(numbers, target)", SEARCH, LOST_RESULT),
        (SIX, "return 1 - (5 / 6) ^ rolls", CARET),
        (SIX, "return 1 - (5 ^ rolls) / (6 ^ rolls)", CARET),
        (SPREAD, "return np.mean((values - np.mean(values)) ^ 2) ** 0.5", CARET),
        (SIX, "return round(1 - (5 / 6) ** rolls, 2)", ROUNDING),
        (SPREAD, "return np.std(values).round(3)", ROUNDING),
        ("expected_higher(sides)", "return np.round((4 * sides + 3 - 1 / sides) / 6, 2)", ROUNDING),
        (SIX, "print(round(rolls / 7, 2))\nreturn rolls / 7", ""),
        (SIX, "return round(rolls / 7, 12)", ""),
        (SIX, "return round(1 / 0, 2)", "It raises ZeroDivisionError."),
        ("is_face_card(card)", "return (card > 9) ^ (card > 13)", ""),
        (
            ORDERS,
            "found = [1]\nif n:\n    found.append(number_of_orders(n - 1))\nreturn len(found)",
            "",
        ),
    ],
)
def test_a_slip_is_named(head, body, cause, attempt_from):
    result = mark(attempt_from(head, body))
    assert (result.status, result.cause) == ("failed", cause)


def test_a_slip_in_a_helper_is_named(attempt_from):
    helper = attempt_from("no_six(rolls)", "return round((5 / 6) ** rolls, 2)")
    names = {"no_six": helper}
    function = type(helper)((lambda rolls: 1 - no_six(rolls)).__code__, names)  # noqa: F821
    assert mark(function, "at_least_one_six").cause == ROUNDING
