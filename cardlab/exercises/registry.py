"""What an exercise is, how one is set, and how it is found by its name."""

from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from cardlab.adapter import name_of
from cardlab.exercises.attempt import Attempt, Function, Wrong
from cardlab.exercises.values import show

if TYPE_CHECKING:
    from cardlab.pictures.picture import Picture

# A name is looked for in this order, so the modules that are slow to load come last.
PRIMERS = ["primer1", "primer2", "primer3"]
WITHOUT_SCIPY = ["lesson01", "lesson04", "lesson05", "lesson06", "lesson08"]
WITH_SCIPY = ["lesson02", "lesson03", "lesson07", "lesson09", "lesson10"]

# A test fails by Wrong or by assert. It may return praise, or praise and a picture.
Test = Callable[[Attempt], str | tuple[str, "Picture"] | None]


@dataclass(frozen=True)
class Exercise:
    solution: Function
    hints: tuple[str, ...]
    test: Test


class Exercises(MutableMapping[str, Exercise]):
    """Every exercise, by name. A lesson's module is imported only when it is needed."""

    def __init__(self, modules: list[str]) -> None:
        self._not_loaded = modules
        self._known: dict[str, Exercise] = {}

    def __getitem__(self, name: str) -> Exercise:
        self._load(until=name)
        return self._known[name]

    def __setitem__(self, name: str, exercise: Exercise) -> None:
        self._known[name] = exercise

    def __delitem__(self, name: str) -> None:
        del self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.copy())

    def __len__(self) -> int:
        return len(self.copy())

    def copy(self) -> dict[str, Exercise]:
        self._load()
        return self._known.copy()

    def _load(self, until: str | None = None) -> None:
        """Import modules, which set their exercises, until one has this name."""
        for module in self._not_loaded:
            if until in self._known:
                return
            set_earlier = self._known.copy()
            import_module(f"cardlab.exercises.{module}")
            self._known.update(set_earlier)  # a teacher's exercise of the same name stays
            self._not_loaded = [other for other in self._not_loaded if other != module]


EXERCISES = Exercises(PRIMERS + WITHOUT_SCIPY + WITH_SCIPY)


def exercise(solution: Function, *hints: str) -> Callable[[Test], Test]:
    """Set an exercise, named for its model solution. `check` then marks functions of that name.

    For example::

        def is_red(n):
            return n // 13 in (0, 2)

        @exercise(is_red, "Which suits are red?", "Card n has suit n // 13.")
        def _(attempt):
            attempt.agrees(range(52), {"Hearts are red too.": lambda n: n < 13})
            assert not attempt(52), "A joker has no suit."
    """
    if not callable(solution) or not hasattr(solution, "__name__"):
        raise ValueError(f"The solution must be a function with a name, not {show(solution)}.")
    if not all(isinstance(hint, str) for hint in hints):
        raise ValueError(f"Each hint must be a text of its own, not {show(hints)}.")

    def register(test: Test) -> Test:
        EXERCISES[solution.__name__] = Exercise(solution, hints, test)
        return test

    return register


def question(solution: Function, hint: str, **reasons: str) -> None:
    """Set a question of meaning. Its function returns a letter, and each letter has a reason."""

    @exercise(solution, hint)
    def _(attempt: Attempt) -> str:
        try:
            choice = str(attempt()).lower().strip("(). ")
        except Wrong as fault:
            error = fault.__cause__
            if isinstance(error, NameError) and str(error.name).lower() in reasons:
                seen = f"Without quotes, Python reads {error.name} as the name of a variable."
                raise Wrong(seen, f'Put the letter in quotes: return "{error.name}"') from None
            raise
        if choice not in reasons:
            letters = ", ".join(f'"{letter}"' for letter in reasons)
            raise Wrong(f"Return one of these letters, in quotes: {letters}.")
        if choice != solution():
            raise Wrong(f"It is not ({choice}).", reasons[choice])
        lines = [f"({letter}) {reason}" for letter, reason in reasons.items()]
        return "\n".join([f"It is ({choice}).", *lines])


def find(function: Function, name: str | None = None) -> Exercise:
    """The exercise with this name, which by default is the function's own."""
    if not callable(function):
        raise ValueError(f"Pass the function itself, as in check(swap), not {show(function)}.")
    name = name or name_of(function)
    if not isinstance(name, str) or name not in EXERCISES:
        raise ValueError(
            f"There is no exercise called {name!r}. Keep the function's name as it was given, "
            "or say which exercise you mean, as in check(mine, 'swap')."
        )
    return EXERCISES[name]
