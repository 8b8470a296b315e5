"""Copying a reader's function to another Python, with the variables and functions that it uses."""

import io
import linecache
import marshal
import os
import pickle
import random
import sys
import threading
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType, NoneType
from typing import Any

import cloudpickle

from cardlab.exercises.notes import cell_of, is_library

CACHED_FUNCTION = type(cache(len))


def pack(thing: Any) -> bytes:
    """Two pickles: this Python's surroundings, and then the thing, which may need them to load.

    >>> double = unpack(pack(lambda n: 2 * n))
    >>> double(12)
    24
    """
    cells = {file: entry for file, entry in linecache.cache.items() if not is_library(file)}
    sources = {file: entry for file, entry in cells.items() if len(entry) > 1}
    file = io.BytesIO()
    pickle.dump((Path.cwd(), sys.path, sources), file)
    with ExitStack() as stack:
        # Importing the reader's own modules there would run them again, perhaps after an edit.
        for module in _own_modules():
            cloudpickle.register_pickle_by_value(module)
            stack.callback(cloudpickle.unregister_pickle_by_value, module)
        _Pickler(file).dump(thing)
    return file.getvalue()


def unpack(packed: bytes) -> Any:
    """The copy. Its functions have a new namespace, so they change nothing in the original's."""
    file = io.BytesIO(packed)
    folder, path, sources = pickle.load(file)
    os.chdir(folder)
    sys.path[:] = path
    linecache.clearcache()
    linecache.cache.update(sources)  # so that a message can quote a line of a cell
    return pickle.load(file)


def _own_modules() -> list[ModuleType]:
    found = []
    for name, module in list(sys.modules.items()):
        names = vars(module) if type(module) is ModuleType else {}
        file = names.get("__file__") or ""
        if names.get("__name__") == name and file.endswith(".py") and not is_library(file):
            found.append(module)
    return found


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Knows what to put in place of the things in a notebook that cloudpickle cannot copy."""

    def reducer_override(self, thing: Any) -> Any:
        kind = type(thing)
        if kind is CodeType:  # cloudpickle would forget which cell it came from
            return marshal.loads, (marshal.dumps(thing),)
        if kind is CACHED_FUNCTION and not is_library(cell_of(thing)):
            return cache, (thing.__wrapped__,)
        if kind is random.SystemRandom:  # secrets.choice is a method of one
            return random.SystemRandom, ()
        if kind is type(threading.Lock()):
            return threading.Lock, ()
        if kind.__name__ in ("Comm", "BaseComm"):  # a widget's link to the browser
            return NoneType, ()
        if kind.__name__ in ("ExitAutocall", "ZMQExitAutocall"):  # a notebook's exit and quit
            return getattr, (sys, "exit")
        return super().reducer_override(thing)
