"""The files that a marking leaves: which they are, and what goes into each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cardlab.arguments import one_of
from cardlab.classroom.marking.answers import answers_page
from cardlab.classroom.marking.feedback import feedback_pages
from cardlab.classroom.marking.gradebook import Gradebook
from cardlab.classroom.marking.marks import Row
from cardlab.classroom.marking.saving import Saver, try_folder
from cardlab.classroom.marking.tables import as_file, notebooks_table, students_table


@dataclass(frozen=True)
class Outputs:
    """`table` is such as marks.csv, and the other files stand beside it. `feedback` is a folder."""

    table: Path
    feedback: Path | None

    def try_now(self) -> None:
        """Make the folders, and find out before the wait whether anything stands in the way."""
        one_of(self.table.suffix.lower(), "The ending of --output", (".csv", ".xlsx"))
        try_folder(self.table.parent, self.table)
        if self.table.is_dir():
            raise ValueError(f"{self.table} is a folder: name a file for the marks.")
        if self.feedback:
            try_folder(self.feedback, self.feedback)

    def include(self, path: Path) -> bool:
        """Is this file one that an earlier marking left here?"""
        folder = path.parent.resolve()
        if self.feedback and folder == self.feedback.resolve() and path.suffix == ".html":
            return True
        stems = re.escape(self.table.stem) + r"(-students|-answers)?(-(old|new)\d+)?"
        return folder == self.table.parent.resolve() and bool(re.fullmatch(stems, path.stem))

    def save(self, rows: Sequence[Row], book: Gradebook) -> list[str]:
        """Write the files, and return the lines that say where they are."""
        saver = Saver()
        stem = self.table.stem
        ending = self.table.suffix
        written = [saver.save(self.table, as_file(notebooks_table(rows), ending))]
        by_student = as_file(students_table(book), ending)
        written.append(saver.save(self.table.with_stem(f"{stem}-students"), by_student))
        if answers := answers_page(rows):
            written.append(saver.save(self.table.with_name(f"{stem}-answers.html"), answers))
        lines = [f"Wrote {', '.join(map(str, written))}."]
        if self.feedback:
            pages = feedback_pages(book)
            for name, page in pages.items():
                saver.save(self.feedback / name, page)
            lines.append(f"Wrote a page for each student in {self.feedback}: {len(pages)} in all.")
        return lines + saver.detours
