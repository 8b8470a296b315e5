"""An answer that is made by clicking: two piles and an operation merge into one pile."""

from dataclasses import dataclass, replace

from cardlab.twentyfour.expressions import Tree, evaluate


@dataclass(frozen=True)
class Board:
    """The piles in their places (None where one has gone), and the move that is half made.

    >>> board = Board((13, 1, 2)).pick(0).choose("-").pick(1)
    >>> board.piles
    (None, (13, '-', 1), 2)
    >>> board.choose("*").pick(2).answer
    ((13, '-', 1), '*', 2)
    """

    piles: tuple[Tree | None, ...]
    picked: int | None = None
    op: str | None = None
    before: "Board | None" = None

    @property
    def answer(self) -> Tree | None:
        """The one pile that is left, once all the cards have merged."""
        left = [pile for pile in self.piles if pile is not None]
        return left[0] if len(left) == 1 else None

    def pick(self, place: int) -> "Board":
        """Pick a pile up, put it down again, or merge it with the one picked before."""
        second = self.piles[place]
        if second is None or place == self.picked:
            return replace(self, picked=None, op=None)
        if self.picked is None or self.op is None:
            return replace(self, picked=place)
        if self.op == "/" and evaluate(second) == 0:
            raise ValueError("Nothing can be divided by zero. Pick another card or operation.")

        first = self.piles[self.picked]
        assert first is not None  # an empty place cannot be picked
        piles = list(self.piles)
        piles[self.picked] = None
        piles[place] = (first, self.op, second)
        return Board(tuple(piles), picked=place, before=self)

    def choose(self, op: str) -> "Board":
        """Choose the operation that comes after the picked pile."""
        if self.picked is None:
            raise ValueError("Pick a card first, then an operation, then another card.")
        return replace(self, op=op)

    def undo(self) -> "Board":
        """Take back a half-made move, or else the last merge."""
        if self.op or self.before is None:
            return replace(self, picked=None, op=None)
        return replace(self.before, picked=None, op=None)
