"""Attempts at the exercises of lesson 01. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["rank_and_suit(n)"] = [
    "return n % 13 + 1, n // 13",
    "return [n % 13 + 1, int(n / 13)]",
    "return np.array([n % 13 + 1, n // 13])",
    "return Card(n).rank, Card(n).suit",
    "suit, rest = divmod(n, 13)\nreturn rest + 1.0, suit",
]
WRONG["rank_and_suit(n)"] = {
    "no +1": ("return n % 13, n // 13", "Remainders start at 0, but the ace has rank 1."),
    "swapped": ("return n // 13, n % 13 + 1", "The rank comes first."),
    "true division": (
        "return n % 13 + 1, n / 13",
        "The suit must be a whole number. Use //, not /.",
    ),
    "suit from 1": ("return n % 13 + 1, n // 13 + 1", ""),
    "king is 0": (
        "return (n + 1) % 13, n // 13",
        "Add the 1 after the remainder, or kings get rank",
    ),
    "suit by % 4": ("return n % 13 + 1, n % 4", ""),
    "prints": ("print(n % 13 + 1, n // 13)", "Nothing is returned. Did you forget return?"),
    "rounds the suit": ("return n % 13 + 1, round(n / 13)", ""),
    "kings in the next suit": ("return n % 13 + 1, (n + 1) // 13", ""),
}

RIGHT["card_number(rank, suit)"] = [
    "return suit * 13 + rank - 1",
    "return np.arange(52).reshape(4, 13)[suit, rank - 1]",
    "return [(n % 13 + 1, n // 13) for n in range(52)].index((rank, suit))",
]
WRONG["card_number(rank, suit)"] = {
    "no -1": ("return suit * 13 + rank", "Ranks count from 1, but card numbers count from 0."),
    "suit from 1": ("return (suit - 1) * 13 + rank - 1", "Suits already count from 0."),
    "four to a row": ("return (rank - 1) * 4 + suit", "Each suit's 13 cards lie together."),
    "twelve to a row": ("return suit * 12 + rank - 1", ""),
    "king wraps": ("return suit * 13 + rank % 13 - 1", ""),
}

CROP = "x, y = n % 13 * 80, n // 13 * 105\nreturn sheet[y : y + 105, x : x + 80]"
RIGHT["crop(sheet, n)"] = [
    CROP,
    CROP + ".copy()",
    CROP + ".tolist()",
    "return np.hsplit(np.vsplit(sheet, 5)[n // 13], 13)[n % 13]",
    "from PIL import Image\n"
    "x, y = n % 13 * 80, n // 13 * 105\n"
    "return np.array(Image.fromarray(sheet).crop((x, y, x + 80, y + 105)))",
]
WRONG["crop(sheet, n)"] = {
    "a picture": (
        "from cardlab.pictures import show_pixels\nreturn show_pixels(sheet[:105, :80])",
        "",
        "gave a picture",
    ),
    "x first": (
        CROP.replace("y : y + 105, x : x + 80", "x : x + 80, y : y + 105"),
        "Rows (y) come first in an array, then columns (x).",
    ),
    "a pixel short": (
        CROP.replace("+ 105", "+ 104").replace("+ 80", "+ 79"),
        "A slice stops before its end, so do not subtract",
    ),
    "sizes swapped": (CROP.replace("y + 105", "y + 80").replace("x + 80", "x + 105"), ""),
    "% and // swapped": (CROP.replace("n % 13 * 80, n // 13", "n // 13 * 80, n % 13"), ""),
    "rank for column": (
        CROP.replace("n % 13", "(n % 13 + 1)"),
        "The column is n % 13, with no + 1.",
    ),
    "two slices of rows": (CROP.replace("105, x", "105][x"), ""),
    "size for end": (CROP.replace("y + 105", "105").replace("x + 80", "80"), ""),
    "a pixel to the right": (
        CROP.replace("* 80,", "* 80 + 1,"),
        "",
        "took rows 0 to 104 and columns 1 to 80. Card 0 has rows 0 to 104 and columns 0 to 79.",
    ),
    "no jokers": (CROP.replace("n // 13", "n // 13 % 4"), "", "crop(sheet, 52) took rows 0 to 104"),
    "one colour": (CROP + "[:, :, 0]", "", "Its item [0][0] is"),
    "upside down": (CROP + "[::-1]", "", "Its item ["),
}

RIGHT["hand_at(deck, k)"] = [
    "return deck[4 * k : 4 * k + 4]",
    "return tuple(deck[4 * k + i] for i in range(4))",
    "return (deck[4 * k + i] for i in range(4))",
    "return np.reshape(deck[: len(deck) // 4 * 4], (-1, 4))[k]",
    "return deck[4 * k :][:4]",
]
WRONG["hand_at(deck, k)"] = {
    "both bugs": ("return deck[k : k + 3]", "A slice stops before its end, so this one has"),
    "starts at k": ("return deck[k : k + 4]", "Each earlier hand has used up four cards."),
    "three cards": (
        "return deck[4 * k : 4 * k + 3]",
        "The start is right, but a slice stops before its",
    ),
    "counts from 1": ("return deck[4 * k - 4 : 4 * k]", "Hands count from 0."),
    "ignores the deck": ("return list(range(4 * k, 4 * k + 4))", ""),
    "changes the deck": (
        "return [deck.pop(4 * k) for _ in range(4)]",
        "Copy the cards. Do not remove them.",
    ),
    "sorts the hand": ("return sorted(deck[4 * k : 4 * k + 4], reverse=True)", ""),
    "thirteen hands only": ("return deck[k % 13 * 4 :][:4]", ""),
    "drops card 0": ("return [card for card in deck[4 * k : 4 * k + 4] if card]", ""),
}
