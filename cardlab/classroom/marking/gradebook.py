"""Add up each student's marks, and set them out in tables."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from cardlab.classroom.course import Lesson
from cardlab.classroom.marking.assignment import Assignment, Task
from cardlab.classroom.marking.marks import INTERRUPTED, Work, lesson_named_in
from cardlab.classroom.marking.owners import Claim, own_name
from cardlab.classroom.marking.rerun import NOT_MARKED, NOT_TRIED, PASSED, Result, not_marked
from cardlab.classroom.marking.roster import Student

Table = list[list[str | int]]
MISSING = "missing"


@dataclass
class Record:
    """One student's marks, for each lesson that they have any in. Each is their best of that task.

    `doubts` has the lesson of each file that may be theirs and has no marks, or None where that is
    not known. The remarks are for the teacher, and may name another student.
    """

    student: Student
    name: str
    works: list[Work] = field(default_factory=list)
    results: dict[Task, Result] = field(default_factory=dict)
    doubts: set[Lesson | None] = field(default_factory=set)
    remarks: list[str] = field(default_factory=list)

    def count(self, tasks: list[Task], status: str = PASSED) -> int:
        return sum(self.results[task].status == status for task in tasks if task in self.results)

    def works_with(self, tasks: list[Task]) -> list[Work]:
        return [work for work in self.works if work.results.keys() & tasks]

    def score(self, lesson: Lesson | None) -> int | str:
        """How many they passed, or why there is no number. Work that may be here is not missing."""
        if tasks := [task for task in self.results if task.lesson == lesson]:
            return self.count(tasks)
        if any(w.why_not_marked == INTERRUPTED and w.lesson == lesson for w in self.works):
            return "interrupted"
        return NOT_MARKED if self.doubts & {lesson, None} else MISSING

    def repeats(self) -> list[str]:
        """A sentence about each lesson, or part of one, that was handed in more than once."""
        copies = defaultdict(list)
        for work in self.works:
            if work.results and work.sheet:
                copies[work.lesson, work.sheet.part].append(f"{work.path} ({work.passed} passed)")
        return [
            f"{len(paths)} copies of {name_of(lesson)} count: {', '.join(paths)}."
            for (lesson, _), paths in copies.items()
            if len(paths) > 1
        ]


@dataclass(frozen=True)
class Gradebook:
    """`others` has the files that are no notebooks, with what to tell the teacher about each."""

    records: list[Record]
    works: list[Work]
    others: dict[str, str]
    assignment: Assignment

    def owner(self, work: Work) -> str:
        return self.records[work.claim.students[0]].name if work.claim.is_certain else ""

    def why_nobodys(self, work: Work) -> str:
        names = [self.records[place].name for place in work.claim.students]
        if not names:
            return "Its path fits no student of the roster."
        if len(names) > 5:
            names[5:] = ["others"]
        return f"Its path may mean {' or '.join(names)}."


def make_gradebook(
    students: list[Student],
    works: list[Work],
    others: dict[str, str],
    claims: dict[str, Claim],
    assignment: Assignment,
) -> Gradebook:
    records = _records_of(students)
    for work in works:
        for record in (records[place] for place in work.claim.students):
            if work.claim.is_certain:
                record.works.append(work)
                record.remarks += [f"{work.path}: {sentence}" for sentence in work.shortfalls]
            else:
                record.remarks.append(f"{work.path} may be theirs, and is not counted.")
            if work.why_not_marked or not work.claim.is_certain:
                record.doubts.add(work.lesson)

    others = {path: why for path, why in others.items() if _is_the_students(path, assignment)}
    for path, why in others.items():
        lesson = lesson_named_in(path)
        for record in (records[place] for place in claims[path].students):
            record.remarks.append(f"{path} {why}.")
            if lesson or not record.works:  # beside a notebook, it is probably data or a picture
                record.doubts.add(lesson)
    for record in records:
        _add_up(record, assignment)
    return Gradebook(records, works, others, assignment)


def _is_the_students(path: str, assignment: Assignment) -> bool:
    """Not if it was handed out, or is Blackboard's receipt, whose name is only an ending."""
    name = own_name(path).name
    return name not in assignment.files and not name.startswith(".")


def _records_of(students: list[Student]) -> list[Record]:
    """Two students with one name are told apart by their ids, or else by their places."""
    with_name = Counter(student.name for student in students)
    records = [Record(student, student.name) for student in students]
    for place, record in enumerate(records, 1):
        if with_name[record.name] > 1:
            record.name += f" ({next(iter(record.student.ids), place)})"
    return records


def _add_up(record: Record, assignment: Assignment) -> None:
    for lesson, tasks in assignment.lessons.items():
        if not record.works_with(tasks):
            continue
        absent = Result(NOT_TRIED, "It is in none of your notebooks.")
        if record.doubts & {lesson, None}:  # it may be in another part, which has no marks
            absent = not_marked("")
        for task in tasks:
            results = [work.results[task] for work in record.works if task in work.results]
            record.results[task] = max(results, key=lambda result: result.merit, default=absent)


def name_of(lesson: Lesson | None) -> str:
    return f"lesson {lesson.number}" if lesson else "other exercises"


def notebooks_table(book: Gradebook) -> Table:
    names = list(dict.fromkeys(task.name for task in book.assignment.tasks))
    table: Table = [["notebook", "lesson", "passed", "out of", *names, "remarks", "why", "student"]]
    for work in book.works:
        path = f"./{work.path}" if work.path[0] in "=+-@ " else work.path  # or it is a formula
        lesson = work.lesson.number if work.lesson else ""
        results = {task.name: result for task, result in work.results.items()}
        score: list[str | int] = [work.passed, len(work.results)] if results else ["", ""]
        marks = [results[name].status if name in results else "" for name in names]
        remarks = work.shortfalls + work.notes + work.remarks
        if not work.claim.is_certain:
            remarks.append(book.why_nobodys(work))
        why = [f"{name}: {result.cause}" for name, result in results.items() if result.cause]
        table.append(
            [path, lesson, *score, *marks, " ".join(remarks), " ".join(why), book.owner(work)]
        )
    return table


def students_table(book: Gradebook) -> Table:
    lessons = book.assignment.lessons
    tasks = book.assignment.tasks
    homework = book.assignment.homework
    totals = ["total", "out of", "homework", "homework out of"]
    table: Table = [["student", "id", *map(name_of, lessons), *totals, "remarks"]]
    for record in book.records:
        line: list[str | int] = [record.name, next(iter(record.student.ids), "")]
        line += [record.score(lesson) for lesson in lessons]
        line += [record.count(tasks), len(tasks), record.count(homework), len(homework)]
        table.append([*line, " ".join(record.repeats() + record.remarks)])
    return table


def upload_table(book: Gradebook, headings: list[str]) -> Table:
    """The roster's identifying columns, and then numbers. One that may yet rise is left blank."""
    lessons = book.assignment.lessons
    columns = {name_of(lesson): tasks for lesson, tasks in lessons.items()}
    columns |= {"total": book.assignment.tasks, "homework": book.assignment.homework}
    columns = {heading: tasks for heading, tasks in columns.items() if tasks}
    table: Table = [[*headings, *columns]]
    for record in book.records:
        line: list[str | int] = list(record.student.cells)
        for tasks in columns.values():
            scores = {record.score(task.lesson) for task in tasks} - {MISSING}
            is_final = scores and all(isinstance(score, int) for score in scores)
            line.append(
                record.count(tasks) if is_final and not record.count(tasks, NOT_MARKED) else ""
            )
        table.append(line)
    return table
