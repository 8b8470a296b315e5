"""Stage 4: what to tell the person is data until here, where it is put into the caller's words.

>>> doubt = Remark("Column 1 never changes.", "If it is a label,", [Option("columns", "2-11")])
>>> in_words([doubt], Caller.COMMAND)
'Column 1 never changes. If it is a label, give --columns 2-11.'
>>> in_words([doubt], Caller.READ_ORDERS)
'Column 1 never changes. If it is a label, give columns="2-11".'
>>> in_words([doubt], Caller.AUDIT_ORDERS)  # it has no such argument
'Column 1 never changes.'
"""

import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

SWITCHES = {"skip_bad", "replace"}  # the options that take no value
FOR_DEALS = {"hands", "deck", "replace"}
LONGEST_QUOTE = 60  # characters


class Caller(Enum):
    """Who asked for the record to be read."""

    COMMAND = auto()
    READ_ORDERS = auto()
    READ_DEALS = auto()
    AUDIT_ORDERS = auto()
    AUDIT_DEALS = auto()


@dataclass(frozen=True)
class Option:
    """An argument of `read_orders` or `read_deals`, which is also a flag of the command."""

    name: str
    value: str = ""


@dataclass(frozen=True)
class Remark:
    """A fact; and, if an option can settle it, when to give that option or one of several."""

    fact: str
    when: str = ""
    options: Sequence[Option] = ()


class Refusal(ValueError):
    """Why a record cannot be read, and what could be done about it."""

    def __init__(self, *remarks: Remark) -> None:
        super().__init__(remarks[0].fact)
        self.remarks = remarks


def advice(when: str, option: str, value: str = "") -> Remark:
    """A remark that only suggests an option."""
    return Remark("", when, [Option(option, value)])


IF_PUT_BACK = advice("If each card is put back before the next, as with dice or digits,", "replace")


def in_words(remarks: Iterable[Remark], caller: Caller) -> str:
    """The remarks as sentences. Advice that this caller cannot follow is left out."""
    sentences = []
    for remark in remarks:
        sentences.append(remark.fact)
        if remark.options and (action := _action(remark.options, caller)):
            full_stop = "" if action.endswith("...") else "."
            sentences.append(f"{remark.when} {action}{full_stop}")
    text = " ".join(filter(None, sentences))
    return text.replace("\n\n ", "\n").rstrip()  # an empty line ends a list of faults


def each_in_words(warnings: Iterable[Remark], caller: Caller) -> tuple[str, ...]:
    texts = [in_words([warning], caller) for warning in warnings]
    return tuple(filter(None, texts))


def explained(error: ValueError, caller: Caller, name: str = "") -> ValueError:
    """A new error in the caller's words, which starts with the file's name if there is a file."""
    text = in_words(error.remarks, caller) if isinstance(error, Refusal) else str(error)
    return ValueError(f"{name}: {text}" if name else text[:1].upper() + text[1:])


def warn_of(texts: Iterable[str]) -> None:
    """Give each warning at the line that called `read_orders` or `read_deals`."""
    for text in texts:
        warnings.warn(text, stacklevel=3)


def counted(count: int, noun: str) -> str:
    """A number with its noun: "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(text: str) -> str:
    """Someone's text as they would know it, cut short if it is long. Tabs separate its cells.

    >>> print(quoted("Total\\t\\t\\t16"))
    'Total, 16'
    """
    text = re.sub(r"\t+", ", ", text.strip())
    text = "".join(filter(str.isprintable, text))
    return f"'{text}'" if len(text) <= LONGEST_QUOTE else f"'{text[:LONGEST_QUOTE]}...'"


def _action(options: Sequence[Option], caller: Caller) -> str:
    """What this caller must do to give one of the options, or "" if it has no way to."""
    if caller is Caller.COMMAND:
        return "give " + " or ".join(map(_flag, options))
    arguments = " or ".join(map(_argument, options))
    name = options[0].name
    if caller is Caller.READ_ORDERS and name in FOR_DEALS:
        return f"use read_deals with {arguments}"
    if caller is Caller.AUDIT_ORDERS:
        return "use audit_deals" if name == "hands" else ""
    if caller is Caller.AUDIT_DEALS and name != "deck":
        return ""
    return f"give {arguments}"


def _flag(option: Option) -> str:
    flag = "--" + option.name.replace("_", "-")
    needs_quotes = re.search(r"[^\w,:-]", option.value)
    return f'{flag} "{option.value}"' if needs_quotes else f"{flag} {option.value}".strip()


def _argument(option: Option) -> str:
    if option.name in SWITCHES:
        return f"{option.name}=True"
    if not option.value:
        return f"{option.name}=..."
    if option.name == "hands":
        return f"hands=[{option.value.replace(',', ', ')}]"
    return f'{option.name}="{option.value}"'
