"""Whose is a file? It belongs to the student who is named in its path."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import PurePosixPath
from typing import NamedTuple

WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7a3]|\d+|[^\W\d_\u3040-\u9fff\uac00-\ud7a3]+")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
MOST_WORDS_TO_REORDER = 5
SHORTEST_ID = 4  # characters: the 01 of a lesson, or the 123 of a platform, is nobody's id


@dataclass(frozen=True)
class Student:
    """A row of the roster. `ids` has their numbers, user names and addresses."""

    name: str
    ids: tuple[str, ...] = ()


class Mention(NamedTuple):
    """The words of a path from `start` up to `end` name the student at this place in the roster."""

    student: int
    start: int
    end: int

    def is_inside(self, other: "Mention") -> bool:
        is_shorter = self.end - self.start < other.end - other.start
        return is_shorter and other.start <= self.start and self.end <= other.end


def words_in(text: str) -> list[str]:
    """The words and numbers, in lower case and without accents. A Chinese character is a word.

    >>> words_in("García-López,JoséMaría_01")
    ['garcia', 'lopez', 'jose', 'maria', '01']
    """
    letters = [c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)]
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", "".join(letters))
    return WORD.findall(unicodedata.normalize("NFC", spaced).casefold().translate(PLAIN_LETTERS))


def spellings_of(name: str) -> set[str]:
    """The ways in which a name may stand in a path, once the separators are taken out.

    >>> sorted(spellings_of("Jo Müller"))
    ['jomller', 'jomueller', 'jomuller', 'mllerjo', 'muellerjo', 'mullerjo']
    """
    name = unicodedata.normalize("NFC", name).lower()
    forms = [words_in(name), words_in(name.translate(SPELT_OUT))]
    ascii_only = words_in(name.encode("ascii", "ignore").decode())  # as some platforms have it
    if len(ascii_only) == len(forms[0]):
        forms.append(ascii_only)
    spellings: set[str] = set()
    for words in forms:
        if len(words) <= MOST_WORDS_TO_REORDER:
            spellings.update("".join(order) for order in permutations(words))
        else:
            spellings.update("".join(words[i:] + words[:i]) for i in range(len(words)))
    return spellings


def ids_of(student: Student) -> set[str]:
    """A student's ids as they would stand in a path. An address counts with or without its host."""
    forms = [form for text in student.ids for form in (text, text.partition("@")[0])]
    return {"".join(words_in(form)) for form in forms} - {""}


class Finder:
    """Finds the students of a roster in paths.

    >>> finder = Finder([Student("Lee, Ann"), Student("Bo Chen", ("s1002",))])
    >>> finder.named_in("leeann_123_456_01.ipynb"), finder.named_in("S1002/01.ipynb")
    ([0], [1])
    """

    def __init__(self, roster: Sequence[Student]) -> None:
        self.by_spelling: dict[str, set[int]] = defaultdict(set)
        self.by_id: dict[str, int] = {}
        owners = Counter(text for student in roster for text in ids_of(student))
        for number, student in enumerate(roster):
            for spelling in spellings_of(student.name):
                self.by_spelling[spelling].add(number)
            for text in ids_of(student):
                if owners[text] > 1:  # such as the number of their class
                    continue
                self.by_id[text] = number
                if len(text) >= SHORTEST_ID and text not in words_in(student.name):
                    self.by_spelling[text].add(number)

    def named_in(self, path: str) -> list[int]:
        """The place in the roster of each student who fits the path."""
        words = words_in(path)
        runs = {
            (start, end): "".join(words[start:end])
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
        }
        mentions = [
            Mention(student, start, end)
            for (start, end), text in runs.items()
            for student in self.by_spelling.get(text, ())
        ]
        # "Mary Ann Lee" does not name Ann Lee as well.
        whole = [one for one in mentions if not any(one.is_inside(other) for other in mentions)]
        students = {mention.student for mention in whole}
        if not students:
            return self._with_a_folder_of_their_own(path)
        return sorted(self._told_from_namesakes(whole, set(runs.values())) or students)

    def _told_from_namesakes(self, mentions: list[Mention], texts: set[str]) -> set[int]:
        """Of students who fit the very same words, those whose id is in the path too."""
        sharing = defaultdict(set)
        for mention in mentions:
            sharing[mention.start, mention.end].add(mention.student)
        namesakes = max(sharing.values(), key=len)
        if any(mention.student not in namesakes for mention in mentions):
            return set()
        return namesakes & {
            self.by_id[text] for text in texts if text in self.by_id and len(text) > 2
        }

    def _with_a_folder_of_their_own(self, path: str) -> list[int]:
        """An id too short to be trusted among other words will do as the name of a folder."""
        text = "".join(words_in(owner_without_roster(path)))
        is_lesson_number = text.isdigit() and len(text) <= 2
        return [self.by_id[text]] if text in self.by_id and not is_lesson_number else []


def owner_without_roster(path: str) -> str:
    """The first folder, or else the file.

    >>> owner_without_roster("Ann Lee/week 1/01.ipynb"), owner_without_roster("bo.ipynb.txt")
    ('Ann Lee', 'bo')
    """
    first, *rest = path.split("/")
    if rest:
        return first
    if ".ipynb" in first:
        return first.partition(".ipynb")[0]
    return PurePosixPath(first).stem
