"""Attempts at the exercises of primer P2. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

RIGHT["bottom_cards(decks, k)"] = [
    "return decks[:, -k:]",
    "return [list(deck[-k:]) for deck in decks]",
    "return decks.T[decks.shape[1] - k :].T",
]
WRONG["bottom_cards(decks, k)"] = {
    "rows": ("return decks[-k:]", "Those are the last k rows. Take all the rows, and"),
    "top cards": ("return decks[:, :k]", "Those are the first k columns."),
    "one column": ("return decks[:, -k]", "That is a single column. The slice -k: has a"),
    "from k on": ("return decks[:, k:]", "It leaves out the first k columns. Keep the last"),
    "reversed": ("return decks[:, ::-1][:, :k]", "Keep the cards in their order."),
    "four cards written in": ("return decks[:, 4 - k :]", ""),
    "squeezed": ("return decks[:, -k:].squeeze()", ""),
}

RIGHT["hearts_in_each(hands)"] = [
    "return ((hands >= 26) & (hands < 39)).sum(1)",
    "return [sum(card // 13 == 2 for card in hand) for hand in hands]",
    "return np.count_nonzero(hands // 13 == 2, axis=-1)",
]
WRONG["hearts_in_each(hands)"] = {
    "no brackets": (
        "return (hands >= 26 & hands <= 38).sum(axis=1)",
        "The words and, or, in and if",
    ),
    "no axis": (
        "return (hands // 13 == 2).sum()",
        "That is the total for all the hands. Give sum an",
    ),
    "other axis": (
        "return (hands // 13 == 2).sum(axis=0)",
        "That is a count for each column. axis=1 gives one",
    ),
    "one too many": ("return ((hands >= 26) & (hands <= 39)).sum(1)", ""),
    "any": ("return (hands // 13 == 2).any(axis=1)", ""),
    "and for &": ("return (hands >= 26 and hands < 39).sum(1)", "The words and, or, in and if"),
}

RIGHT["with_ace_on_top(decks)"] = [
    "return decks[np.isin(decks[:, 0], [0, 13, 26, 39])]",
    "return [deck for deck in decks if deck[0] % 13 == 0]",
    "return np.array([deck for deck in decks.tolist() if deck[0] % 13 == 0])",
]
WRONG["with_ace_on_top(decks)"] = {
    "the mask": ("return decks[:, 0] % 13 == 0", "That is the mask. Use it to select the rows."),
    "or for |": (
        "top = decks[:, 0]\nreturn decks[(top == 0) or (top == 13) or (top == 26) or (top == 39)]",
        "The words and, or, in and if",
        "| in place of or",
    ),
    "one ace": ("return decks[decks[:, 0] == 0]", "There are four aces: cards 0, 13, 26 and 39."),
    "twos": ("return decks[decks[:, 0] % 13 == 1]", "For an ace, card % 13 is 0, not 1."),
    "an ace anywhere": ("return decks[(decks % 13 == 0).any(axis=1)]", ""),
    "ace by ace": ("return np.vstack([decks[decks[:, 0] == ace] for ace in (0, 13, 26, 39)])", ""),
}

RIGHT["suit_counts(cards)"] = [
    "return [(cards // 13 == suit).sum() for suit in range(4)]",
    "return np.histogram(cards, [0, 13, 26, 39, 52])[0]",
]
WRONG["suit_counts(cards)"] = {
    "no minlength": (
        "return np.bincount(cards // 13)",
        "The last suits need a count even when it is 0.",
    ),
    "unique": (
        "return np.unique(cards // 13, return_counts=True)[1]",
        "A suit that is missing needs a count of 0.",
    ),
    "bins from the cards": ("return np.histogram(cards, 4)[0]", ""),
    "adds only once": ("counts = np.zeros(4)\ncounts[cards // 13] += 1\nreturn counts", ""),
    "a Counter": ("return Counter(cards // 13)", "Return a list."),
}

RIGHT["comes_before(decks, a, b)"] = [
    "return ((decks == a).argmax(1) < (decks == b).argmax(1)).mean()",
    "return Fraction(sum(d.index(a) < d.index(b) for d in decks.tolist()), len(decks))",
]
WRONG["comes_before(decks, a, b)"] = {
    "cards at positions": (
        "return (decks[:, a] < decks[:, b]).mean()",
        "It compares the cards at positions a and b.",
    ),
    "after": (
        "return ((decks == a).argmax(1) > (decks == b).argmax(1)).mean()",
        "That is how often b comes before a.",
    ),
    "a count": (
        "return ((decks == a).argmax(1) < (decks == b).argmax(1)).sum()",
        "That is the count. Divide it by the number of",
    ),
    "directly before": ("return ((decks == a).argmax(1) + 1 == (decks == b).argmax(1)).mean()", ""),
    "first deck only": ("return float((decks[0] == a).argmax() < (decks[0] == b).argmax())", ""),
}
