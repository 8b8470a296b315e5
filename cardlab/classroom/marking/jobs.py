"""What passes between the marking and a kernel: a job one way, and events the other."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

JOB = "job.pickle"
EVENTS = "events.jsonl"
START_SECONDS = 300  # to start a kernel, on the busiest of machines


class Place(NamedTuple):
    """A statement of a notebook. Code cells, and the statements in each, count from 0."""

    cell: int
    statement: int


@dataclass(frozen=True)
class Job:
    """A notebook's code cells, and how to run them."""

    cells: tuple[str, ...]
    exercises: tuple[str, ...]
    seconds: int  # for one statement
    module: Path | None = None  # the teacher's own exercises
    lost_statements: frozenset[Place] = frozenset()  # each has ended an earlier kernel
    lost_checks: frozenset[str] = frozenset()
    essentials_only: bool = False  # run only imports, definitions, assignments and checks
    error_ends_cell: bool = False  # as in Jupyter


class Kind(StrEnum):
    STATEMENT = "a statement begins"
    ERROR = "it raised an error"
    INSTALL = "it tried to install something"
    SALVAGE = "it ran, though Jupyter would have stopped earlier in its cell"
    CHECK = "a check begins"
    MARK = "the check gave a mark"
    KEY = "dealer_for was called"
    END = "the last cell has run"


@dataclass(frozen=True)
class Event:
    """Something that happened in a kernel. `name` is an exercise's, or a type of error's."""

    kind: Kind
    cell: int
    statement: int
    seconds: int = 0  # unless it is 0, the time that the kernel has from now on
    name: str = ""
    message: str = ""
    status: str = ""
    cause: str = ""

    @property
    def place(self) -> Place:
        return Place(self.cell, self.statement)
