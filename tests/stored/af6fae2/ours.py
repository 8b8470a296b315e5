from cardlab.exercises import exercise


def is_red(n):
    return n // 13 in (0, 2)


@exercise(is_red, "Which suits are red?", "Card n has suit n // 13.")
def _(attempt):
    attempt.agrees(range(52), {"Hearts are red too.": lambda n: n < 13})
    assert not attempt(52), "A joker has no suit."
