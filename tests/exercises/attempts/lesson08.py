"""Attempts at the exercises of lesson 08. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

TOKENS = 'return [int(t) if t.isdigit() else t for t in re.findall(r"\\d+|\\S", text)]'
RIGHT["tokens_of(text)"] = [
    TOKENS,
    TOKENS.replace("[", "(").replace("]", ")"),
    "tokens = []\n"
    "for is_number, group in groupby(text, str.isdigit):\n"
    "    piece = ''.join(group)\n"
    "    tokens += [int(piece)] if is_number else piece.replace(' ', '')\n"
    "return tokens",
]
WRONG["tokens_of(text)"] = {
    "single digits": (TOKENS.replace("d+", "d"), "Neighbouring digits make one number."),
    "numbers as text": (TOKENS.replace("int(t)", "t"), "Turn each number into an int."),
    "keeps spaces": (TOKENS.replace("\\S", "."), ""),
    "joins over spaces": (
        TOKENS.replace("text)", 'text.replace(" ", ""))'),
        "A space ends a number.",
    ),
    "drops 0": (TOKENS.replace("text)]", 'text) if t != "0"]'), "0 is a number too."),
    "drops the last number": (
        TOKENS.replace("text)", 'text.rstrip("0123456789"))'),
        "A number at the very end is lost.",
    ),
    "known signs only": (TOKENS.replace("\\S", "[-+*/()]"), ""),
    "three digits at most": (TOKENS.replace("d+", "d{1,3}"), ""),
    "joins letters": (TOKENS.replace("d+|", "d+|[a-z]+|"), ""),
    "two stars are one": (TOKENS.replace("d+|", "d+|[*]+|"), ""),
    "drops points": (TOKENS.replace("\\S", "[^ .]"), ""),
}

READ = """tree = tokens.pop(0)
while tokens and tokens[0] in ["*", "/"]:
    op = tokens.pop(0)
    tree = (tree, op, tokens.pop(0))
return tree"""
RIGHT["my_read_product(tokens)"] = [
    READ,
    READ.replace("(tree, op, tokens.pop(0))", "[tree, op, tokens.pop(0)]"),
    "end = next((i for i in range(1, len(tokens), 2) if tokens[i] not in '*/'), len(tokens))\n"
    "text = ' '.join(map(str, tokens[:end]))\n"
    "del tokens[:end]\n"
    "return parse(text)",
]
WRONG["my_read_product(tokens)"] = {
    "only once": (READ.replace("while", "if"), "Continue for as long as a * or a / comes next."),
    "leans right": (
        READ.replace("op, tokens.pop(0)", "op, my_read_product(tokens)"),
        "8 / 4 / 2 means (8 / 4) / 2: the tree so far",
    ),
    "reads sums": (READ.replace('"*", "/"', '"+", "-"'), ""),
    "reads everything": (READ.replace(' and tokens[0] in ["*", "/"]', ""), ""),
    "works on a copy": (
        "tokens = tokens[:]\n" + READ,
        "Remove the tokens that you use from the list.",
    ),
    "no division": (READ.replace(', "/"', ""), ""),
    "never takes": (
        READ.replace("op = tokens.pop(0)", "op = tokens[0]")
        .replace("op, tokens.pop(0)", "op, tokens[1]")
        .replace("(tree, op", "(0, op"),
        "It looks like a loop that never ends, or one that",
    ),
    "stops at 0": (READ.replace('"/"]', '"/"] and tokens[1]'), ""),
    "stops at plus only": (READ.replace('in ["*", "/"]', 'not in ["+", ")"]'), ""),
    "four numbers at most": (
        READ.replace("while tokens", 'while str(tree).count("(") < 3 and tokens'),
        "",
    ),
}

N = "numbers = [t for t in tokens if isinstance(t, int)]\nreturn "
RIGHT["uses_the_cards(tokens, hand)"] = [
    N + "sorted(numbers) == sorted(hand)",
    N + "Counter(numbers) == Counter(hand)",
    N + "np.array_equal(np.sort(numbers), np.sort(hand))",
    N + "tuple(numbers) in permutations(hand)",
]
WRONG["uses_the_cards(tokens, hand)"] = {
    "sets": (N + "set(numbers) == set(hand)", "It ignores how often a card is used, as a set"),
    "set and length": (
        N + "set(numbers) == set(hand) and len(numbers) == len(hand)",
        "Different hands can have the same set and the",
    ),
    "set and sum": (
        N + "set(numbers) == set(hand) and sum(numbers) == sum(hand)",
        "Different hands can have the same set and the",
    ),
    "set, sum and length": (N + "all(f(numbers) == f(hand) for f in (set, sum, len))", ""),
    "in order": (N + "numbers == hand", "The cards may be used in any order."),
    "hand unsorted": (N + "sorted(numbers) == hand", ""),
    "allows extras": (N + "not Counter(hand) - Counter(numbers)", ""),
    "sort gives None": (
        N + "numbers.sort() == hand.sort()",
        "It always says True, as it would if it compared",
    ),
    "sum and product": (N + "sum(numbers) == sum(hand) and prod(numbers) == prod(hand)", ""),
    "digits": (N + "sorted(str(numbers)) == sorted(str(hand))", ""),
    "ignores 0": (N + "sorted(filter(None, numbers)) == sorted(hand)", ""),
    "zip stops early": (N + "all(a == b for a, b in zip(sorted(numbers), sorted(hand)))", ""),
}

OPEN = """stack = []
for i, token in enumerate(tokens):
    if token == "(":
        stack.append(i)
    elif token == ")" and stack:
        stack.pop()
return stack"""
RIGHT["unclosed(tokens)"] = [
    OPEN,
    OPEN.replace("return stack", "return tuple(stack)"),
    OPEN.replace("return stack", "return set(stack)"),
    OPEN + "[::-1]",
    "def is_open(i):\n"
    "    parts = (tokens[i : j + 1] for j in range(i, len(tokens)))\n"
    "    return all(part.count('(') > part.count(')') for part in parts)\n"
    "return [i for i in range(len(tokens)) if is_open(i)]",
]
WRONG["unclosed(tokens)"] = {
    "closes the oldest": (
        OPEN.replace("pop()", "pop(0)"),
        "A ) closes the latest open bracket, not the",
    ),
    "no guard": (OPEN.replace(" and stack", ""), ""),
    "never closes": (
        OPEN.replace("stack.pop()", "pass"),
        "A bracket that is closed does not count.",
    ),
    "a count": (OPEN.replace("return stack", "return len(stack)"), "Return a list."),
    "first only": (OPEN + "[:1]", "There may be more than one."),
    "two at most": (OPEN + "[-2:]", ""),
    "closes them all": (OPEN.replace("stack.pop()", "stack.clear()"), ""),
    "gives up at a stray bracket": (
        OPEN.replace(
            "    elif", '    elif token == ")" and not stack and i > 1:\n        break\n    elif'
        ),
        "",
    ),
    "by counting": (
        "return [i for i, t in enumerate(tokens) if t == '('][: "
        "tokens.count('(') - tokens.count(')')]",
        "",
    ),
}
