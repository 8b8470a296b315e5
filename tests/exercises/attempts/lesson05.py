"""Attempts at the exercises of lesson 05. conftest.py says how to read them."""

RIGHT = {}
WRONG = {}

VALUE = """if isinstance(tree, int):
    return Fraction(tree)
a, op, b = value_of(tree[0]), tree[1], value_of(tree[2])
return a + b if op == "+" else a - b if op == "-" else a * b if op == "*" else a / b"""
RIGHT["value_of(tree)"] = [
    VALUE,
    VALUE.replace("Fraction(tree)", "tree").replace("a / b", "Fraction(a, b)"),
    "return evaluate(tree)",
]
WRONG["value_of(tree)"] = {
    "floats": (
        VALUE.replace("Fraction(tree)", "tree"),
        "Floats are rounded. Turn each number into a",
    ),
    "floor": (VALUE.replace("a / b", "a // b"), ""),
    "sides swapped": (
        VALUE.replace("a, op, b =", "b, op, a ="),
        "The left side and the right have changed places.",
    ),
    "fraction of a float": (
        VALUE.replace("Fraction(tree)", "tree").replace("a / b", "Fraction(a / b)"),
        "Floats are rounded. Turn each number into a",
    ),
    "no base case": (VALUE.replace("isinstance(tree, int)", "False"), ""),
    "never below zero": (VALUE.replace("a - b", "abs(a - b)"), ""),
    "nearest simple fraction": (VALUE.replace("a / b", "(a / b).limit_denominator(1000)"), ""),
    "positive divisors": (VALUE.replace("a / b", "a / b if b > 0 else 0"), ""),
    "shallow on the left": (
        VALUE.replace("a, op, b =", 'if str(tree).startswith("((("):\n    return 0\na, op, b ='),
        "",
    ),
}

TEXT = """if isinstance(tree, int):
    return str(tree)
level = lambda t: 3 if isinstance(t, int) else 1 if t[1] in "+-" else 2
left, op, right = tree
a, b = to_text(left), to_text(right)
if level(left) < level(tree):
    a = f"({a})"
if level(right) < level(tree) or (level(right) == level(tree) and op in "-/"):
    b = f"({b})"
return f"{a} {op} {b}"
"""
RIGHT["to_text(tree)"] = [
    TEXT,
    TEXT.replace("{a} {op} {b}", "{a}{op}{b}"),
    'return as_text(tree).replace(" ", "").replace("*", "×")',
]
WRONG["to_text(tree)"] = {
    "hasty": (
        TEXT.replace('op in "-/"', "False"),
        "After - and /, a right side of equal precedence needs",
    ),
    "forgets division": (
        TEXT.replace('"-/"', '"-"'),
        "After /, a right side of equal precedence needs",
    ),
    "all on the right": (
        TEXT.replace('op in "-/"', "True"),
        "After + and *, a right side of equal precedence needs",
    ),
    "equal on the left": (TEXT.replace("level(left) <", "level(left) <="), ""),
    "never on the left": (TEXT.replace("level(left) < level(tree)", "False"), ""),
    "outer brackets": ('return f"({as_text(tree)})"', ""),
    "no brackets": ('return re.sub("[()]", "", as_text(tree))', "", "gave '8-3-2', not '8-(3-2)'"),
    "flat inside a left side": (
        TEXT.replace("to_text(left),", 're.sub("[()]", "", to_text(left)),'),
        "",
    ),
    "never twice on the left": (
        TEXT.replace("level(left) < level(tree)", 'level(left) < level(tree) and a[0] != "("'),
        "",
    ),
    "never twice on the right": (
        TEXT.replace('    b = f"({b})"', '    b = b if b[0] + b[-1] == "()" else f"({b})"'),
        "",
    ),
}

TERMS = """if isinstance(tree, int):
    return [sign * tree]
left, op, right = tree
return sorted([*terms_of(left, sign), *terms_of(right, sign if op == "+" else -sign)])"""
RIGHT["terms_of(tree, sign=1)"] = [
    TERMS,
    TERMS.replace("sorted(", "np.sort("),
    "todo, terms = [(tree, 1)], []\n"
    "for part, s in todo:\n"
    "    if isinstance(part, int):\n"
    "        terms.append(s * part)\n"
    "    else:\n"
    "        todo += [(part[0], s), (part[2], s if part[1] == '+' else -s)]\n"
    "return sorted(terms)",
]
WRONG["terms_of(tree, sign=1)"] = {
    "unmended": (
        TERMS.replace('sign if op == "+" else -sign', '1 if op == "+" else -1'),
        "A minus changes every sign inside the part that",
    ),
    "half mended": (TERMS.replace("-sign", "-1"), ""),
    "unsorted": (TERMS.replace("sorted", "list"), "Sort the terms, from the smallest."),
    "drops copies": (TERMS.replace("([*", "({*").replace(")])", ")})"), ""),
    "left sides lose the sign": (TERMS.replace("(left, sign)", "(left)"), ""),
    "by size": (TERMS[:-1] + ", key=abs)", "Sort the terms, from the smallest."),
    "as text": (TERMS[:-1] + ", key=str)", "Sort the terms, from the smallest."),
}

LEAVES = """if isinstance(tree, int):
    return [tree]
return leaves_of(tree[0]) + leaves_of(tree[2])"""
RIGHT["leaves_of(tree)"] = [
    LEAVES,
    "return tuple(map(int, re.findall('[0-9]+', str(tree))))",
    "if isinstance(tree, int):\n"
    "    yield tree\n"
    "else:\n"
    "    yield from leaves_of(tree[0])\n"
    "    yield from leaves_of(tree[2])",
]
WRONG["leaves_of(tree)"] = {
    "right first": (
        LEAVES.replace("[0]) + leaves_of(tree[2]", "[2]) + leaves_of(tree[0]"),
        "The left side comes first.",
    ),
    "adds": (LEAVES.replace("[tree]", "tree"), "The base case must return a list"),
    "single digits": ("return [int(c) for c in str(tree) if c.isdigit()]", ""),
    "each number once": (
        "return list(dict.fromkeys(map(int, re.findall('[0-9]+', str(tree)))))",
        "",
    ),
    "level by level": (
        "todo = [tree]\n"
        "for part in todo:\n"
        "    todo += [] if isinstance(part, int) else part[::2]\n"
        "return [part for part in todo if isinstance(part, int)]",
        "",
    ),
}

POSTFIX = """if isinstance(tree, int):
    return str(tree)
return f'{to_postfix(tree[0])} {to_postfix(tree[2])} {tree[1]}'"""
RIGHT["to_postfix(tree)"] = [
    POSTFIX,
    "return str(tree) if type(tree) is int else ' '.join([*map(to_postfix, tree[::2]), tree[1]])",
]
WRONG["to_postfix(tree)"] = {
    "no spaces": (POSTFIX.replace("} {", "}{"), "Put one space between the parts."),
    "a number by itself": (
        POSTFIX.replace("str(tree)", "tree"),
        "The base case must return text. Use str.",
    ),
    "a space at the end": (POSTFIX.replace("[1]}", "[1]} "), ""),
    "right first": (
        POSTFIX.replace("[0]", "[-1]").replace("[2]", "[0]"),
        "The left side comes first.",
    ),
    "splits numbers": (POSTFIX.replace("str(tree)", "' '.join(str(tree))"), ""),
}

BUTTON = """import ipywidgets as widgets
def add_one(clicked):
    clicked.description = str(int(clicked.description) + 1)
button = widgets.Button(description="0")
button.on_click(add_one)
return button"""
NEW_SCORE = "str(int(clicked.description) + 1)"
COUNTING = BUTTON.replace("def add_one(clicked):", "n = 0\ndef add_one(clicked):\n    n += 1")
COUNTING = COUNTING.replace(NEW_SCORE, 'f"{n}"')
RIGHT["score_button()"] = [
    BUTTON,
    BUTTON.replace("clicked.", "button.").replace("(clicked)", "(*_)"),
    COUNTING.replace("n += 1", "nonlocal n\n    n += 1"),
    BUTTON.replace("(add_one)", "(lambda b: add_one(b))\nbutton.on_click(lambda b: print('+1'))"),
    BUTTON.replace('description="0")', 'button_style="info")\nbutton.description = "0"'),
]
WRONG["score_button()"] = {
    "not returned": (BUTTON.replace("return button", "button"), "Nothing is returned."),
    "returns on_click": (BUTTON.replace("button.on_", "return button.on_"), "Nothing is returned."),
    "in a box": (BUTTON.replace("n button", "n widgets.HBox([button])"), "Return the button"),
    "no callback": (BUTTON.replace("button.on_click(add_one)", ""), "Call button.on_click("),
    "replaces on_click": (BUTTON.replace("(add_one)", " = add_one"), "Call button.on_click("),
    "called at once": (
        BUTTON.replace("(add_one)", "(add_one(button))"),
        "Call button.on_click(callback), with no brackets",
    ),
    "starts at 1": (BUTTON.replace('"0"', '"1"'), "", "Before any click, the button says '1'"),
    "no argument": (BUTTON.replace("(clicked)", "()"), "A callback must take one argument"),
    "a number": (BUTTON.replace("str(", "("), "A description must be text.", "A click raised"),
    "text plus 1": (BUTTON.replace("int(", "("), "A description is text."),
    "joins texts": (
        BUTTON.replace(NEW_SCORE, 'clicked.description + "1"'),
        "+ joins texts.",
        "Click 1 changed '0' to '01'",
    ),
    "returns the score": (
        BUTTON.replace("clicked.description =", "return"),
        "The callback must work out",
        "After click 1, the button still says '0'",
    ),
    "always 1": (BUTTON.replace(NEW_SCORE, '"1"'), "The callback must work out", "After click 2"),
    "one digit": (BUTTON.replace("description) +", "description[-1]) +"), "", "Click 11 changed"),
    "an outer variable": (COUNTING, "Keep the score in button.description"),
    "one button for all": (
        BUTTON.replace("return button", 'return globals().setdefault("only", button)'),
        "Make the button inside the function",
    ),
    "one score for all": (
        COUNTING.replace("n = 0", 'globals().setdefault("n", 0)').replace("n +=", "global n; n +="),
        "Each button needs its own score.",
        "Click 1 changed '0' to '13'",
    ),
    "disabled": (BUTTON.replace('"0"', '"0", disabled=True'), "", "is disabled"),
}
