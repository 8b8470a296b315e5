"""Random files, written in every style. The reader may refuse one, but never misread it."""

import random

import pytest

from cardlab import Card, read_orders

pytestmark = pytest.mark.slow
SEEDS = range(4)
WORDS = ["air", "earth", "fire", "ice", "light", "metal", "rock", "sand", "smoke", "water", "wood"]
NOTATIONS = [
    lambda n: [str(k) for k in range(n)],
    lambda n: [str(k + 1) for k in range(n)],
    lambda n: [str(101 + k // 4 * 100 + k % 4) for k in range(n)],
    lambda n: [str(Card(5 * k)) for k in range(n)],
    lambda n: [Card(k).name for k in range(n)],
    lambda n: ["A23456789TJ"[k] + "h" for k in range(n)],
    lambda n: WORDS[:n],
]
LABELS = [
    lambda i: "",
    lambda i: "deck:",
    lambda i: f"Run {i + 1}:",
    lambda i: f"Pair {i + 1}",
    lambda i: str(i + 1),
    lambda i: ["Ann Lee", "Bob", "Zoë", "Li Na", "O'Neil"][i % 5],
    lambda i: f"2026-03-{i + 1:02} 10:30",
    lambda i: f"{i + 1}/4/2026",
]
TITLES = ["", "Shuffles\n", "Period 3, room 12\n\n", "# by hand\n", "Saved on 4 March 2026\n"]


def random_file(rng):
    """The decks, how each row is written, and what stands above the rows."""
    cards = rng.choice(NOTATIONS)(rng.randint(3, 11))
    decks = [rng.sample(cards, len(cards)) for _ in range(rng.randint(4, 14))]
    for _ in range(rng.randint(0, 2)):
        decks[rng.randrange(len(decks))] = rng.choice([cards, rng.choice(decks)])
    label, mark = rng.choice(LABELS), rng.choice([",", ";", "\t", ", ", " ", "|"])
    form = rng.choice(["columns", "columns", "list"] + ["cell"] * (mark != " "))

    def write(i, deck):
        text = {"columns": mark.join(deck), "list": f"[{', '.join(deck)}]", "cell": " ".join(deck)}
        return mark.join(filter(None, [label(i), text[form]]))

    top = rng.choice(TITLES)
    if rng.random() < 0.4 and form != "list":
        headings = [f"{rng.choice(['Card', 'pos'])}{{}}", "{}"][
            bool(label(0)) and rng.random() < 0.5
        ]
        columns = [headings.format(k + 1) for k in range(len(cards))]
        top += (
            mark.join(["Name"] * bool(label(0)) + (["Order"] if form == "cell" else columns)) + "\n"
        )
    return cards, decks, write, top


def read(text, tmp_path):
    (tmp_path / "decks.txt").write_text(text, encoding="utf-8")
    return read_orders(tmp_path / "decks.txt")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_result_is_those_very_decks_or_an_error(seed, tmp_path):
    rng, refused = random.Random(seed), 0
    for _ in range(150):
        cards, decks, write, top = random_file(rng)
        text = top + "\n".join(write(i, deck) for i, deck in enumerate(decks))
        try:
            orders = read(text, tmp_path)
        except ValueError:
            refused += 1
        else:
            expected = [[*map(cards.index, deck)] for deck in decks]
            is_header = decks[0] == cards and orders.skipped[-1:] and len(orders) < len(decks)
            assert orders.decks.tolist() == expected[bool(is_header) :], text
    assert refused < 30  # refusing everything would be no answer


@pytest.mark.parametrize("seed", SEEDS)
def test_a_bad_row_is_reported(seed, tmp_path):
    rng, named = random.Random(seed), 0
    for _ in range(150):
        _, decks, write, top = random_file(rng)
        a, *rest = decks[bad := rng.randrange(len(decks))]
        spoilt = [rest, [*rest, rest[0]], [a, *rest, a], [a, "None", *rest], [*rest, "999"]]
        decks[bad] = rng.choice(spoilt)
        text = top + "\n".join(write(i, deck) for i, deck in enumerate(decks))
        with pytest.raises(ValueError, match=r"decks\.txt") as error:
            print(text, read(text, tmp_path), sep="\n")
        named += f"line {top.count(chr(10)) + bad + 1} " in str(error.value)
    assert named > 135  # the others are refused for another reason
