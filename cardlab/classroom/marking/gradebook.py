"""Give each notebook to its student, and add up each student's marks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from cardlab.classroom.course import Lesson, course
from cardlab.classroom.marking.marks import Row
from cardlab.classroom.marking.rerun import FAILED, NOT_MARKED, NOT_TRIED, PASSED, Result
from cardlab.classroom.marking.students import Finder, Student, owner_without_roster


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
    """One student's work. The lesson None stands for notebooks of the teacher's own."""

    name: str
    id: str = ""
    rows: list[Row] = field(default_factory=list)
    scores: dict[Lesson | None, Score] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)
    has_other_files: bool = False  # such as a zip file or a PDF
    doubts: list[str] = field(default_factory=list)  # remarks that may name another student

    @property
    def total(self) -> int:
        return sum(score.passed for score in self.scores.values())

    @property
    def homework(self) -> int:
        return sum(score.homework_passed for score in self.scores.values())

    def why_no_score(self, lesson: Lesson | None) -> str:
        """Work is called missing only if nothing that was handed in could be it."""
        unmarked = [row for row in self.rows if not row.is_marked and row.lesson in (lesson, None)]
        if any(row.is_interrupted for row in unmarked):
            return "interrupted"
        if unmarked or self.doubts or (self.has_other_files and not self.rows):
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
        fitting = register.fitting(row.notebook)
        if len(fitting) == 1:
            row.student = fitting[0].name
            fitting[0].rows.append(row)
        else:
            strays.append(_note_stray(row, fitting))
    for path, reason in others.items():
        fitting = register.fitting(path)
        if len(fitting) == 1:
            fitting[0].has_other_files = True
            fitting[0].remarks.append(f"{path} {reason}.")
    for record in register.records:
        _add_up(record)
    return Gradebook(register.records, _lessons_in(register.records), strays)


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

    def fitting(self, path: str) -> list[Record]:
        if self.finder:
            return [self.records[number] for number in self.finder.named_in(path)]
        owner = owner_without_roster(path)
        return [record for record in self.records if record.name == owner]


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
        why = f"Its path fits {' and '.join(record.name for record in fitting)}."
    else:
        why = "Its path fits no student of the roster."
    row.remarks.append(why)
    for record in fitting:
        record.doubts.append(f"{row.notebook} may be theirs, and is not counted.")
    return f"{row.notebook}: {why}"


def _add_up(record: Record) -> None:
    copies: dict[Lesson | None, list[Score]] = {}
    for row in record.rows:
        if not row.is_marked:
            record.remarks.append(f"{row.notebook}: {' '.join(row.remarks)}")
        for lesson, results in _by_lesson(row).items():
            copies.setdefault(lesson, []).append(Score(row, results))
    for lesson, scores in copies.items():
        best = max(scores, key=_merit)
        record.scores[lesson] = best
        if len(scores) > 1:
            copies_of = f"{len(scores)} copies of {name_of(lesson)}"
            record.remarks.append(f"Of {copies_of}, the best counts: {best.row.notebook}.")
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


def _lessons_in(records: list[Record]) -> dict[Lesson | None, Score]:
    longest = {}
    for lesson in [*course(), None]:
        if scores := [record.scores[lesson] for record in records if lesson in record.scores]:
            longest[lesson] = max(scores, key=lambda score: len(score.results))
    return longest


def name_of(lesson: Lesson | None) -> str:
    return f"lesson {lesson.number}" if lesson else "other exercises"
