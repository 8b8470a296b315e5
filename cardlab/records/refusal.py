"""Why a record gets no verdict, and the option that settles it, for Python or for the command.

>>> refusal = Refusal("Column 1 never changes.", Advice("If it is a label,", "columns", "2-11"))
>>> print(refusal)
Column 1 never changes. If it is a label, give columns="2-11".
>>> print(refusal.for_the_command())
Column 1 never changes. If it is a label, give --columns 2-11.
"""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cardlab.messages import printable

BY_CHANCE = 0.001  # how seldom a fair record may be refused for looking like something else
LONGEST_QUOTE = 60  # characters


@dataclass(frozen=True)
class Advice:
    """When to give an option. `function` is the one that takes it, if the caller's does not."""

    when: str
    option: str
    value: str | bool | list[int] = "..."
    function: str = ""
    is_only_a_flag: bool = False

    def argument(self) -> str:
        is_text = isinstance(self.value, str) and self.value != "..."
        argument = f'{self.option}="{self.value}"' if is_text else f"{self.option}={self.value}"
        return f"{argument} to {self.function}" if self.function else argument

    def flag(self) -> str:
        name = self.option.replace("_", "-")
        if self.value is False:
            return f"--no-{name}"
        if self.value in (True, "..."):
            return f"--{name}"
        if isinstance(self.value, list):
            return f"--{name} {','.join(map(str, self.value))}"
        value = str(self.value)
        if re.fullmatch(r"[\w,:-]*[ *][\w,:* -]*", value):
            return f'--{name} "{value}"'  # Windows knows only these quotes
        return f"--{name} {shlex.quote(value)}"


class Refusal(ValueError):
    """A fact about a record, and advice for each thing that it could mean."""

    def __init__(self, fact: str, *advice: Advice) -> None:
        super().__init__(fact, *advice)
        self.fact = fact
        self.advice = advice

    def __str__(self) -> str:
        advice = [each for each in self.advice if not each.is_only_a_flag]
        return self._with([f"{each.when} give {each.argument()}" for each in advice])

    def for_the_command(self) -> str:
        return self._with([f"{each.when} give {each.flag()}" for each in self.advice])

    def _with(self, sentences: list[str]) -> str:
        sentences = [text if text.endswith("...") else f"{text}." for text in sentences]
        separator = "\n" if "\n" in self.fact else " "
        return separator.join([self.fact, *sentences])


@contextmanager
def about(name: str, options: Collection[str] | None = None) -> Iterator[None]:
    """Start any error with the record's name, and advise only the `options` that the caller has.

    The error is raised afresh, so that its traceback is short.
    """
    try:
        yield
    except Refusal as refusal:
        advice = [each for each in refusal.advice if options is None or each.option in options]
        raise Refusal(f"{name}: {refusal.fact}", *advice) from None
    except ValueError as error:
        raise Refusal(f"{name}: {error}") from None


def quoted(text: str) -> str:
    """Someone's text in a message, cut short if it is long."""
    text = printable(re.sub(r"\t+", ", ", text.strip()))
    return f"'{text}'" if len(text) <= LONGEST_QUOTE else f"'{text[:LONGEST_QUOTE]}...'"
