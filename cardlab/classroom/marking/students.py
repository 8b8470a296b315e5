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
HYPHEN = re.compile(r"(?<=[^\W\d_]{2})-(?=[^\W\d_]{2})")  # as in Lee-Smith, but not in Lee-P3
MOST_WORDS_TO_REORDER = 5
SHORTEST_ID = 4  # characters: the 01 of a lesson, or the 123 of a platform, is nobody's id


@dataclass(frozen=True)
class Student:
    """A row of the roster. `ids` has their numbers, user names and addresses."""

    name: str
    ids: tuple[str, ...] = ()


class Fit(NamedTuple):
    """The places in the roster of those whose a file may be. If it is certain, there is one."""

    students: list[int]
    is_certain: bool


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
    >>> finder.fit("leeann_123_456_01.ipynb")
    Fit(students=[0], is_certain=True)
    >>> finder.fit("Bo - 01.ipynb")
    Fit(students=[1], is_certain=False)
    """

    def __init__(self, roster: Sequence[Student]) -> None:
        self.names = [_without_initials(student.name) for student in roster]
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

    def fit(self, path: str) -> Fit:
        """A file is certainly a student's if its path names them, and suggests nobody else."""
        words = words_in(path)
        found = [_part_in(words, name) for name in self.names]
        mentions = self._mentions_in(words)
        named = {mention.student for mention in mentions} or self._with_their_own_folder(path)
        if not named:
            most = max(map(len, found))
            closest = [student for student, part in enumerate(found) if part and len(part) == most]
            return Fit(closest, is_certain=False)

        explained = {word for student in named for word in self.names[student]}
        rivals = {
            student
            for student, part in enumerate(found)
            if len(part) > max(len(self.names[student]) / 2, 1) and not part <= explained
        }
        students = sorted(named | rivals)
        goes_on = bool(mentions) and all(self._goes_on(mention, path) for mention in mentions)
        return Fit(students, is_certain=len(students) == 1 and not goes_on)

    def _mentions_in(self, words: list[str]) -> list[Mention]:
        """Each whole name, and each id, among the words of a path."""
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
        if whole and (chosen := self._told_from_namesakes(whole, set(runs.values()))):
            return [mention for mention in whole if mention.student in chosen]
        return whole

    def _goes_on(self, mention: Mention, path: str) -> bool:
        """Is this the Ann Lee of "Ann Lee-Smith"? In ann-lee-homework, hyphens are only spaces."""
        path = unicodedata.normalize("NFC", path)
        words = words_in(path)[mention.start : mention.end]
        if len(words) == 1 or "".join(words) in self.by_id:
            return False
        hyphens = {len(words_in(path[: hyphen.start()])) for hyphen in HYPHEN.finditer(path)}
        only_hyphens = hyphens.issuperset(range(mention.start + 1, mention.end))
        return not only_hyphens and (mention.start in hyphens or mention.end in hyphens)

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

    def _with_their_own_folder(self, path: str) -> set[int]:
        """An id too short to be trusted among other words will do as the name of a folder."""
        text = "".join(words_in(owner_without_roster(path)))
        is_lesson_number = text.isdigit() and len(text) <= 2
        return {self.by_id[text]} if text in self.by_id and not is_lesson_number else set()


def _without_initials(name: str) -> set[str]:
    return {word for word in words_in(name) if len(word) > 1 or not word.isascii()}


def _part_in(words: list[str], name: set[str]) -> set[str]:
    """The words of a name that are among these. Two may be run together, as in garciajose."""
    part = name.intersection(words)
    for first, second in permutations(name, 2):
        if first + second in words:
            part |= {first, second}
    return part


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
