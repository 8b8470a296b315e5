"""What a check is doing just now, noted so that it can be told even after the check is killed."""

import ctypes
import inspect
import linecache
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

LIBRARIES = (
    str(Path(__file__).parents[1]) + os.sep,
    str(Path(os.__file__).parent),
    str(Path(np.__file__).parents[1]),
    "<frozen",
)


class Notes(ctypes.Structure):
    """A fixed layout, so that the check's process and the kernel can share it through a file."""

    _fields_ = (
        ("pid", ctypes.c_int64),  # 0 until the check begins
        ("done", ctypes.c_bool),  # set once the result has been written whole
        ("started", ctypes.c_double),  # the processor time used before the check began
        ("memory", ctypes.c_int64),  # the bytes in use before the check began
        ("calls", ctypes.c_int64),  # how many calls of the reader's code have begun
        ("call_seconds", ctypes.c_double),  # this call's own limit, or 0 between calls
        ("cell", ctypes.c_wchar * 2000),  # the file name of the code that is being checked
        ("call", ctypes.c_wchar * 2000),
        ("place", ctypes.c_wchar * 2000),
        ("printed", ctypes.c_wchar * 4000),
    )

    def __init__(self) -> None:
        super().__init__(place=".")


def cell_of(function: Callable[..., Any]) -> str:
    """The name of the cell or file that defines a function."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_filename if code else ""


def is_library(file: str) -> bool:
    """Is this file part of Python or of an installed package, and so not the reader's own?"""
    if file.endswith((".pyx", ".pxd", ".pxi")):  # compiled code, whose file has no full path
        return True
    return file.startswith(LIBRARIES) or "site-packages" in file or "dist-packages" in file


def place(frames: Iterable[tuple[FrameType, int]], cell: str) -> str:
    """The reader's own line among these frames, which run from the innermost outwards."""
    for frame, number in frames:
        file = frame.f_code.co_filename
        name = frame.f_code.co_qualname.partition(".")[0]
        if number and name != "<module>" and not is_library(file):
            home = "your cell" if file == cell else f"another cell, in your helper {name}"
            line = linecache.getline(file, number).strip()[:200]
            ending = f":\n    {line}" if line else "."
            return f", at line {number} of {home}{ending}"
    return "."
