"""Give each notebook to its student, and add up each student's marks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cardlab.classroom.course import Lesson, course
from cardlab.classroom.marking.marks import Row
from cardlab.classroom.marking.rerun import FAILED, NOT_MARKED, NOT_TRIED, PASSED, Result
from cardlab.classroom.marking.students import Finder, Student, owner_without_roster, words_in


@dataclass(frozen=True)
class Score:
    """The results of one notebook that count towards one lesson."""

    row: Row
    results: dict[str, Result]

    def count(self, status: str) -> int:
        return sum(result.status == status for result in self.results.values())

    @property
    def passed(self) -> int:
        return self.count(PASSED)

    @property
    def homework(self) -> list[str]:
        return [name for name in self.results if self.row.is_homework(name)]

    @property
    def homework_passed(self) -> int:
        return sum(self.results[name].status == PASSED for name in self.homework)


@dataclass
class Record:
    """One student's work. The lesson None stands for notebooks of the teacher's own.

    `uncounted` has the lesson of each file that may be theirs and has no marks, or None where
    that is not known. The remarks are for the teacher, and may name another student.
    """

    name: str
    id: str = ""
    rows: list[Row] = field(default_factory=list)
    scores: dict[Lesson | None, Score] = field(default_factory=dict)  # the best copy of each
    copies: dict[Lesson | None, list[Score]] = field(default_factory=dict)
    uncounted: set[Lesson | None] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(score.passed for score in self.scores.values())

    @property
    def homework(self) -> int:
        return sum(score.homework_passed for score in self.scores.values())

    def count(self, status: str) -> int:
        return sum(score.count(status) for score in self.scores.values())

    def choices_of_copy(self) -> list[str]:
        """A sentence about each lesson that was handed in more than once."""
        sentences = []
        for lesson, scores in self.copies.items():
            if len(scores) > 1:
                best, *rest = (f"{score.row.notebook} ({score.passed} passed)" for score in scores)
                copies = f"{len(scores)} copies of {name_of(lesson)}"
                sentences.append(f"Of {copies}, the best counts: {best}, not {' or '.join(rest)}.")
        return sentences

    def why_no_score(self, lesson: Lesson | None) -> str:
        """Work is called missing only if nothing that was handed in could be it."""
        if any(row.is_interrupted and _lesson_of(row) in (lesson, None) for row in self.rows):
            return "interrupted"
        if self.uncounted & {lesson, None}:
            return NOT_MARKED
        return "missing"


@dataclass(frozen=True)
class Gradebook:
    """`lessons` has each lesson that anyone handed in, with its longest list of exercises."""

    records: list[Record]
    lessons: dict[Lesson | None, Score]
    strays: list[str]  # a sentence about each notebook that has no student

    def out_of(self, record: Record) -> int:
        return sum(len(score.results) for score in (self.lessons | record.scores).values())

    def homework_out_of(self, record: Record) -> int:
        return sum(len(score.homework) for score in (self.lessons | record.scores).values())


def make_gradebook(
    rows: Sequence[Row], others: Mapping[str, str], roster: Sequence[Student] | None
) -> Gradebook:
    """Fill in each row's student. `others` has the files that are not notebooks, with why not."""
    register = _Register(roster, [row.notebook for row in rows], list(others))
    strays = []
    for row in rows:
        fitting, is_certain = register.fitting(row.notebook)
        if is_certain:
            row.student = fitting[0].name
            fitting[0].rows.append(row)
        else:
            strays.append(_note_stray(row, fitting))
    for path, reason in others.items():
        fitting, _ = register.fitting(path)
        lesson = _lesson_named_in(path)
        for record in fitting:
            record.remarks.append(f"{path} {reason}.")
            if lesson or not record.rows:  # beside a notebook, it is probably data or a picture
                record.uncounted.add(lesson)
    for record in register.records:
        _add_up(record)
    return Gradebook(register.records, _lessons_in(rows), strays)


class _Register:
    """A record for each student: those of the roster, or else those that the paths give."""

    def __init__(
        self, roster: Sequence[Student] | None, notebooks: list[str], others: list[str]
    ) -> None:
        self.finder = Finder(roster) if roster else None
        if not roster:
            paths = notebooks + [path for path in others if "/" in path]
            names = {owner_without_roster(path) for path in paths}
            roster = [Student(name) for name in sorted(names, key=str.casefold)]
        self.records = _records_of(roster)

    def fitting(self, path: str) -> tuple[list[Record], bool]:
        """Whose a file may be, and whether that is certain."""
        if self.finder:
            fit = self.finder.fit(path)
            return [self.records[number] for number in fit.students], fit.is_certain
        owner = owner_without_roster(path)
        return [record for record in self.records if record.name == owner], True


def _records_of(roster: Sequence[Student]) -> list[Record]:
    """Two students with one name are told apart by their ids, or else by their places."""
    with_name = Counter(student.name for student in roster)
    records = []
    for place, student in enumerate(roster, 1):
        record = Record(student.name, student.ids[0] if student.ids else "")
        if with_name[student.name] > 1:
            record.name += f" ({record.id or place})"
        records.append(record)
    return records


def _note_stray(row: Row, fitting: list[Record]) -> str:
    if fitting:
        why = f"Its path may mean {' or '.join(record.name for record in fitting)}."
    else:
        why = "Its path fits no student of the roster."
    row.remarks.append(why)
    for record in fitting:
        record.remarks.append(f"{row.notebook} may be theirs, and is not counted.")
        record.uncounted.update(_by_lesson(row) or [_lesson_of(row)])
    return f"{row.notebook}: {why}"


def _lesson_of(row: Row) -> Lesson | None:
    return row.lesson or _lesson_named_in(row.notebook)


def _lesson_named_in(path: str) -> Lesson | None:
    """The lesson of a file that could not be read, if it kept its name, as P3_recursion.pdf has."""
    text = "".join(words_in(path))
    for lesson in course():
        if "".join(words_in(lesson.name.removesuffix(".ipynb"))) in text:
            return lesson
    return None


def _add_up(record: Record) -> None:
    for row in record.rows:
        if not row.is_marked:
            record.remarks.append(f"{row.notebook}: {' '.join(row.remarks)}")
            record.uncounted.add(_lesson_of(row))
        for lesson, results in _by_lesson(row).items():
            record.copies.setdefault(lesson, []).append(Score(row, results))
    for lesson, scores in record.copies.items():
        scores.sort(key=_merit, reverse=True)
        best = scores[0]
        record.scores[lesson] = best
        for name, result in best.results.items():
            if result.status == NOT_MARKED:
                record.remarks.append(f"{name} could not be marked, and is not counted.")


def _merit(score: Score) -> tuple[int, ...]:
    """What makes one copy better than another, the weightiest first."""
    return score.passed, score.homework_passed, score.count(NOT_MARKED), score.count(FAILED)


def _by_lesson(row: Row) -> dict[Lesson | None, dict[str, Result]]:
    """A notebook's results, under the lessons that set them: it may be two lessons in one file."""
    parts: dict[Lesson | None, dict[str, Result]] = {}
    for name, result in row.results.items():
        parts.setdefault(row.lesson_of(name), {})[name] = result
    for lesson, results in parts.items():
        if lesson and lesson != row.lesson:  # only a part of it may have been copied in
            for name in lesson.exercises:
                results.setdefault(name, Result(NOT_TRIED, "It is missing from the notebook."))
    return parts


def _lessons_in(rows: Sequence[Row]) -> dict[Lesson | None, Score]:
    parts = [(row, _by_lesson(row)) for row in rows]
    longest = {}
    for lesson in [*course(), None]:
        if scores := [Score(row, part[lesson]) for row, part in parts if lesson in part]:
            longest[lesson] = max(scores, key=lambda score: len(score.results))
    return longest


def name_of(lesson: Lesson | None) -> str:
    return f"lesson {lesson.number}" if lesson else "other exercises"
