"""From the tokens of a typed answer to a tree.

The reading is by recursive descent, with one function for each level of precedence.

    sum     = product, then any number of (+ or −, product)
    product = factor, then any number of (× or ÷, factor)
    factor  = a number, or a sum in brackets, perhaps with a minus in front

Each function takes its tokens off the front of a queue, and leaves the rest for its caller.
"""

from collections import deque

from cardlab.arguments import kind_of
from cardlab.twentyfour.expressions import Tree
from cardlab.twentyfour.tokens import Token, Unreadable, tokenize

DEEPEST = 30


def parse(text: str) -> Tree:
    """The tree that a text describes. Nothing in the text is ever run.

    >>> parse("2(3 + 9)")
    (2, '*', (3, '+', 9))
    """
    kind_of(text, str, "What is parsed", "text, such as '6 * 4'")
    return read_all(tokenize(text))


def read_all(tokens: list[Token]) -> Tree:
    """The tree that uses up all the tokens."""
    check_brackets(tokens)
    end = tokens[-1].end if tokens else 0
    queue = deque([*tokens, Token("end", end, end)])
    tree = read_sum(queue)
    if queue[0].kind != "end":
        raise Unreadable(f"A sign such as + or × is missing {queue[0].place}.")
    return tree


def read_sum(queue: deque[Token]) -> Tree:
    """Products, joined by + and −."""
    tree = read_product(queue)
    while queue[0].kind in ("+", "-"):
        op = queue.popleft().kind
        tree = (tree, op, read_product(queue))
    return tree


def read_product(queue: deque[Token]) -> Tree:
    """Factors, joined by × and ÷. Next to a bracket, the × may be left out."""
    bracketed = queue[0].kind == "("
    tree = read_factor(queue)
    while True:
        kind = queue[0].kind
        if kind in ("*", "/", "÷"):
            queue.popleft()
            op = "*" if kind == "*" else "/"
        elif kind == "(" or (kind == "number" and bracketed):  # 2(3 + 9) and (3 + 9)2
            op = "*"
        else:
            return tree
        bracketed = queue[0].kind == "("
        tree = (tree, op, read_factor(queue))


def read_factor(queue: deque[Token]) -> Tree:
    """A number, or a sum in brackets."""
    negative = False
    while queue[0].kind in ("+", "-"):
        if queue.popleft().kind == "-":
            negative = not negative
    token = queue.popleft()
    if token.kind == "number":
        tree = token.tree
    elif token.kind == "(":
        tree = read_sum(queue)
        closing = queue.popleft()
        if closing.kind != ")":
            raise Unreadable(f"A sign such as + or × is missing {closing.place}.")
    elif token.kind == "frac" and queue[0].kind == "(":  # typeset answers: \frac{top}{bottom}
        top = read_factor(queue)
        bottom = read_factor(queue)
        tree = (top, "/", bottom)
    else:
        raise Unreadable(f"A number is missing {token.place}.")
    return (0, "-", tree) if negative else tree


def check_brackets(tokens: list[Token]) -> None:
    """Complain, with the place, of a bracket that has no partner."""
    still_open = []
    for token in tokens:
        if token.kind == "(":
            still_open.append(token)
            if len(still_open) > DEEPEST:
                raise Unreadable(f"That is too many brackets: they can go {DEEPEST} deep at most.")
        elif token.kind == ")":
            if not still_open:
                raise Unreadable(f"The bracket {token.place} closes, but was never opened.")
            still_open.pop()
    if still_open:
        raise Unreadable(f"The bracket {still_open[-1].place} is never closed.")
