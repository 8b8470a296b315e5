"""Whose is a file? A platform's pattern says; any other path must name one student in full."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice, permutations
from os.path import commonprefix
from pathlib import PurePosixPath
from typing import NamedTuple

from cardlab.classroom.course import ORDER, course
from cardlab.classroom.marking.roster import Roster, Student, words_in

# How each platform names a download, or its folder. A `serial` tells students apart, but it
# is the platform's own, and in no roster.
PLATFORMS = [
    # Moodle, Blackboard, Brightspace and Canvas
    re.compile(r"(?P<name>.+?)_(?P<serial>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)"),
    re.compile(r".+?_(?P<user>.+)_attempt_\d{4}(-\d\d){5}_?(?P<file>.*)"),
    re.compile(r"(?P<serial>\d+)-\d+ - (?P<name>.+?) - [^-]*\d{4}[^-]*?( - (?P<file>.+))?"),
    # Canvas's numbers are neither padded nor years, unlike those of lesson_01_2026_final.
    re.compile(r"(?P<name>[^_ .]+)(_LATE|_late)?_(?P<id>[1-9]\d*)_(?!20\d\d_)\d{3,}_(?P<file>.+)"),
]
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
HYPHEN = re.compile(r"(?<=[^\W\d_]{2})-(?=[^\W\d_]{2})")  # as in Lee-Smith, but not in Lee-P3
# Among other words, a shorter id could be a year, a time or the number of a lesson.
LONG_ID = re.compile(r"\d{5,}|(?!\d+$).{4,}")
MOST_ORDERS = 120  # of the words of a name: all, for up to five


class Claim(NamedTuple):
    """The places in the roster of those whose a file may be. If it is certain, there is one."""

    students: list[int]
    is_certain: bool


class Download(NamedTuple):
    """A path in a platform's pattern, taken apart. `file` is what the student called it."""

    above: str
    file: str
    name: str = ""
    user: str = ""
    id: str = ""
    serial: str = ""


def as_download(path: str) -> Download | None:
    """None for a path that follows no pattern.

    >>> as_download("week 1/leeann_LATE_123_456_data.csv")
    Download(above='week 1', file='data.csv', name='leeann', user='', id='123', serial='')
    """
    steps = path.split("/")
    for index, step in enumerate(steps):
        for pattern in PLATFORMS:
            if match := pattern.fullmatch(step):
                file = "/".join(filter(None, [match["file"], *steps[index + 1 :]]))
                return Download("/".join(steps[:index]), **match.groupdict() | {"file": file})
    return None


def own_name(path: str) -> PurePosixPath:
    """A file's path as its student knew it, before a platform renamed it."""
    download = as_download(path)
    return PurePosixPath(download.file if download else path)


def find_owners(
    notebooks: Sequence[str], others: Sequence[str], roster: Roster | None
) -> tuple[list[Student], dict[str, Claim]]:
    """The class, and whose each path is. Without a roster, the paths say who is in the class."""
    if roster:
        finder = Finder(roster.students)
        return roster.students, {path: finder.claim(path) for path in [*notebooks, *others]}
    owners = _names_in_paths(notebooks, others)
    names = sorted(set(owners.values()), key=lambda name: (name.casefold(), name))
    claims = {path: Claim([names.index(name)], True) for path, name in owners.items()}
    return [Student(name) for name in names], dict.fromkeys(others, Claim([], False)) | claims


def _names_in_paths(notebooks: Sequence[str], others: Sequence[str]) -> dict[str, str]:
    """The name that each path gives: the platform's, or else its first folder's, or the file's.

    A folder that holds the whole class does not count. A loose file that is no notebook has none.

    >>> _names_in_paths(["submissions/bo.ipynb", "submissions/Ann Lee/01.ipynb"], [])
    {'submissions/bo.ipynb': 'bo', 'submissions/Ann Lee/01.ipynb': 'Ann Lee'}
    """
    shared = _folder_of_the_class(notebooks)
    names = {}
    for path in [*notebooks, *others]:
        first, slash, _ = path.removeprefix(shared).partition("/")
        if download := as_download(path):
            names[path] = download.name or download.user
        elif slash:
            names[path] = first
        elif path in notebooks:
            names[path] = _stem(first)
    # A platform's number tells namesakes apart.
    ids = {path: found.id or found.serial for path in names if (found := as_download(path))}
    with_name = Counter(name for name, _ in {(names[path], ids[path]) for path in ids})
    return names | {p: f"{names[p]} ({ids[p]})" for p in ids if with_name[names[p]] > 1}


def _folder_of_the_class(notebooks: Sequence[str]) -> str:
    """The folders that all the paths share, but for one that holds a copy each of some lessons."""
    folders = [path.split("/")[:-1] for path in notebooks]
    shared = commonprefix(folders)  # noqa: RUF071 (these are lists of whole names)
    below = [path.split("/", len(shared))[-1] for path in notebooks]
    starts = [(f"{lesson.number}.", lesson.name.removesuffix(".ipynb")) for lesson in course()]
    copies = [sum(path.startswith(start) for path in below if "/" not in path) for start in starts]
    if sum(map(bool, copies)) == len(notebooks):
        shared = shared[:-1]
    return "".join(f"{step}/" for step in shared)


def _stem(file: str) -> str:
    return file.partition(".ipynb")[0] if ".ipynb" in file else PurePosixPath(file).stem


class Finder:
    """Finds the students of a roster in paths.

    >>> finder = Finder([Student("Lee, Ann"), Student("Bo Chen", ("s1002",))])
    >>> finder.claim("leeann_123_456_01.ipynb"), finder.claim("Bo - 01.ipynb")
    (Claim(students=[0], is_certain=True), Claim(students=[1], is_certain=False))
    """

    def __init__(self, roster: Sequence[Student]) -> None:
        self.words = [_without_initials(student.name) for student in roster]
        self.by_word: dict[str, set[int]] = defaultdict(set)
        self.by_name: dict[str, set[int]] = defaultdict(set)
        by_id: dict[tuple[str, ...], set[int]] = defaultdict(set)
        for place, student in enumerate(roster):
            for word in self.words[place]:
                self.by_word[word].add(place)
            for spelling in _spellings(student.name):
                self.by_name[spelling].add(place)
            for text in student.ids:  # an address counts with or without its host
                by_id[_key(text)].add(place)
                by_id[_key(text.partition("@")[0])].add(place)
        # What several share, such as the number of their class, is no id.
        self.by_id = {key: min(places) for key, places in by_id.items() if key and len(places) == 1}

    def claim(self, path: str) -> Claim:
        download = as_download(path)
        if download is None:
            return self._named_in(path)
        if students := self._meant_by(download):
            return Claim(sorted(students), len(students) == 1)
        above = self._named_in(download.above)
        return above if above.is_certain else self._closest(path)

    def _meant_by(self, download: Download) -> set[int]:
        if download.user:  # the assignment's title may have had a _, and so may the user's name
            steps = download.user.split("_")
            ends = [_key("_".join(steps[start:])) for start in range(len(steps))]
            by_id = {self.by_id[end] for end in ends if end in self.by_id}
            return by_id or self.by_name.get("".join(ends[-1]), set())
        name = "".join(_key(download.name))
        named = self.by_name.get(name, set())
        # The roster's ids need not be the platform's, so the name must bear an id out.
        place = self.by_id.get(_key(download.id))
        if place is None or (named and place not in named):
            return named
        return {place} if any(word in name for word in self.words[place]) else named

    def _named_in(self, path: str) -> Claim:
        """A file is certainly a student's if its path names them, and suggests nobody else."""
        words = _key(path)
        spans = [(a, b) for a in range(len(words)) for b in range(a + 1, len(words) + 1)]
        found = [span for span in spans if "".join(words[slice(*span)]) in self.by_name]
        # "Mary Ann Lee" does not name Ann Lee as well.
        names = [(a, b) for a, b in found if sum(c <= a and b <= d for c, d in found) == 1]
        named = {place for a, b in names for place in self.by_name["".join(words[a:b])]}
        ids = {words[a:b] for a, b in spans if words[a:b] in self.by_id}
        by_id = {self.by_id[key] for key in ids if self._is_plainly_an_id(key, path)}

        namesakes = named & {self.by_id[key] for key in ids if len("".join(key)) > 2}
        if len(names) == 1 and len(namesakes) == 1:
            named = namesakes
        students = named | by_id
        if not students:
            return self._closest(path)
        explained = {word for place in students for word in self.words[place]}
        for place, part in self._parts_of_names(words).items():
            if len(part) > max(len(self.words[place]) / 2, 1) and not part <= explained:
                students.add(place)
        is_cut_short = not by_id and all(_goes_on(path, *span) for span in names)
        return Claim(sorted(students), len(students) == 1 and not is_cut_short)

    def _is_plainly_an_id(self, key: tuple[str, ...], path: str) -> bool:
        """Is it the whole name of a folder or a file, or too long to be there by accident?"""
        text = "".join(key)
        if text.upper().zfill(2) in ORDER:
            return False
        is_whole = key in [_key(step) for step in (*path.split("/"), _stem(path.split("/")[-1]))]
        is_part_of_name = text in self.words[self.by_id[key]]  # as in james@school.org
        return is_whole or (bool(LONG_ID.fullmatch(text)) and not is_part_of_name)

    def _parts_of_names(self, words: Sequence[str]) -> dict[int, set[str]]:
        """The words of each student's name that are here. Two may be run together: garciajose."""
        pairs = [(word[:cut], word[cut:]) for word in words for cut in range(1, len(word))]
        parts: dict[int, set[str]] = defaultdict(set)
        for group in [(word,) for word in words] + pairs:
            for place in set.intersection(*(self.by_word.get(word, set()) for word in group)):
                parts[place].update(group)
        return parts

    def _closest(self, text: str) -> Claim:
        """Those with the most words of their name in a text that names nobody in full."""
        parts = self._parts_of_names(_key(text))
        most = max(map(len, parts.values()), default=0)
        return Claim(sorted(place for place in parts if len(parts[place]) == most), False)


def _key(text: str) -> tuple[str, ...]:
    return tuple(words_in(text))


def _without_initials(name: str) -> set[str]:
    return {word for word in words_in(name) if len(word) > 1 or not word.isascii()}


def _goes_on(path: str, start: int, end: int) -> bool:
    """Are these words the Ann Lee of "Ann Lee-Smith"? In ann-lee-homework, hyphens are spaces."""
    path = unicodedata.normalize("NFC", path)
    hyphens = {len(words_in(path[: hyphen.start()])) for hyphen in HYPHEN.finditer(path)}
    return not hyphens.issuperset(range(start + 1, end)) and (start in hyphens or end in hyphens)


def _spellings(name: str) -> set[str]:
    """The ways in which a name may stand in a path, once the separators are taken out.

    >>> sorted(_spellings("Jo Müller"))
    ['jomller', 'jomueller', 'jomuller', 'mllerjo', 'muellerjo', 'mullerjo']
    """
    name = unicodedata.normalize("NFC", name).lower()
    forms = [words_in(name), words_in(name.translate(SPELT_OUT))]
    ascii_only = words_in(name.encode("ascii", "ignore").decode())  # as some platforms have it
    if len(ascii_only) == len(forms[0]):
        forms.append(ascii_only)
    return {"".join(order) for words in forms for order in islice(permutations(words), MOST_ORDERS)}
