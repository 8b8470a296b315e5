"""Keep a student's accidents from the teacher's machine. It does not stop someone who means harm.

An audit hook refuses every change outside the scratch folder, and every program. The commonest
calls are also wrapped, so that they go on without the change, and the accident costs no mark.
"""

import builtins
import io
import os
import shutil
import sys
import zlib
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Python's audit events that change files, each with the arguments that name those files.
CHANGES = {
    "os.chflags": [0],
    "os.chmod": [0],
    "os.chown": [0],
    "os.link": [0, 1],
    "os.mkdir": [0],
    "os.remove": [0],
    "os.rename": [0, 1],
    "os.rmdir": [0],
    "os.symlink": [1],
    "os.truncate": [0],
    "os.utime": [0],
    "shutil.rmtree": [0],
    "sqlite3.connect": [0],
    "_winapi.CopyFile2": [1],
}
PROGRAMS = {"os.exec", "os.forkpty", "os.posix_spawn", "os.spawn", "os.startfile", "os.system"}
SKIPPED_IN_OS = ("chmod", "mkdir", "remove", "rename", "replace", "rmdir", "system", "unlink")

accidents: list[str] = []  # what the wrapped calls have left undone


class Refused(PermissionError):
    """Libraries expect a PermissionError from a folder that they may not use, and do without it."""


def install(scratch: Path, allowed_command: list[str]) -> None:
    """From now on this process writes only below `scratch`, and starts only the one command."""
    scratch = scratch.resolve()
    sys.addaudithook(partial(_audit, scratch, allowed_command))
    for name in SKIPPED_IN_OS:
        setattr(os, name, _skipping(getattr(os, name)))
    shutil.rmtree = _skipping(shutil.rmtree)  # type: ignore[assignment]
    builtins.open = io.open = _diverting(io.open, scratch)


def _audit(scratch: Path, allowed_command: list[str], event: str, args: tuple[Any, ...]) -> None:
    if event == "open":
        paths = [args[0]] if args[2] & WRITING else []
    elif event in CHANGES:
        paths = [args[index] for index in CHANGES[event]]
    elif event == "subprocess.Popen" or event in PROGRAMS:
        # Windows has joined the words of a command by now.
        if len(args) > 1 and args[1] in (allowed_command, list2cmdline(allowed_command)):
            return
        raise Refused("starts a program, which marking does not allow")
    else:
        return
    if any(_is_outside(path, scratch) for path in paths):
        raise Refused("changes a file outside its own folder, which marking does not allow")


def _is_outside(path: Any, scratch: Path) -> bool:
    if isinstance(path, int) or os.fsdecode(path) == os.devnull:  # a number is an open file
        return False
    real = Path(os.path.realpath(os.fsdecode(path)))
    return not real.is_relative_to(scratch) and "__pycache__" not in real.parts[-2:]


def _skipping(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def wrapper(*args: Any, **options: Any) -> Any:
        try:
            return function(*args, **options)
        except Refused as refusal:
            accidents.append(str(refusal))
            return 0

    return wrapper


def _diverting(real_open: Callable[..., Any], scratch: Path) -> Callable[..., Any]:
    """An `open` that writes a file from outside as a stand-in, and from then on reads that."""

    @wraps(real_open)
    def wrapper(file: Any, *args: Any, **options: Any) -> Any:
        stand_in = scratch / f"stand-in-{zlib.crc32(ascii(str(file)).encode())}"
        try:
            return real_open(stand_in if stand_in.exists() else file, *args, **options)
        except Refused as refusal:
            accidents.append(str(refusal))
            return real_open(stand_in, *args, **options)

    return wrapper
